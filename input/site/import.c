#include <string.h>

#include "base/system/output.h"
#include "base/system/path.h"
#include "input/derive/derive.h"
#include "input/site/import.h"
#include "input/site/steps.h"

static const struct derive_file *derive_files_of(struct import *import,
                                                 const struct file_list *list)
{
    struct derive_file *files = arena_alloc(&import->arena, list->files.count, sizeof *files);

    for (size_t i = 0; i < list->files.count; i++) {
        files[i].path = list->files.items[i].path;
        files[i].written =
            path_from_scenario(&import->arena, import->request->scenario_path, files[i].path);
    }
    return files;
}

/* Jobs with no configuration. */
static char *derive_from_tables(struct import *import, struct error *error)
{
    const struct import_request *request = import->request;
    size_t count = import->tables.files.count;
    struct derive_request derivation = {.traces = derive_files_of(import, &import->tables),
                                        .trace_count = count,
                                        .readings = derive_files_of(import, &import->readings),
                                        .reading_count = import->readings.files.count,
                                        .settings = request->settings,
                                        .setting_count = request->setting_count,
                                        .warn = request->warn};

    if (count == 0) {
        (void)error_input(error,
                          "%s%s no site's configuration and no jobs; the manual's pages on "
                          "sites and traces give the commands that export them",
                          request->paths[0],
                          request->path_count > 1 ? " and the other paths hold" : " holds");
        return NULL;
    }
    return scenario_derive(&derivation, error);
}

static void begin_scenario(struct import *import)
{
    static const char *const keys[] = {"name",   "timezone",  "start",   "duration", "measure",
                                       "pools",  "scheduler", "modules", "quotas",   "workloads",
                                       "events", "variants",  "site"};

    import->scenario = draft_create(&import->arena);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        draft_map(import->scenario, keys[i]);

    import->for_export = draft_find(import->scenario, "site");
    draft_text(import->for_export, "kind", import->site->name);
    draft_comment(import->for_export,
                  "What `quotasim export` needs to take a policy back to the site. No run "
                  "depends on it.");
}

/* The paths in a printed scenario start from the working directory, and not from /dev. */
static const char *trial_path(const struct import *import)
{
    return output_is_stdout(import->request->scenario_path) ? "-" : import->request->scenario_path;
}

/* The scenario is not saved when it does not load, so a place in it would be of no use. */
static bool explain_refusal(const struct import *import, struct error *error)
{
    const char *path = trial_path(import);
    const char *cause = error->text + strlen(path);

    if (strncmp(error->text, path, strlen(path)) != 0 || *cause != ':')
        return false;
    return error_input(error, "these exports do not make a valid scenario:%s",
                       cause + strspn(cause, ":0123456789"));
}

/* Load the scenario as `run` will, and keep what the loader says of its files. */
static bool try_scenario(struct import *import, struct error *error)
{
    const char *text = draft_to_text(import->scenario, DRAFT_SCENARIO);
    struct source *source = source_open_text(trial_path(import), text, error);
    struct scenario *loaded = source ? source_load(source, &(struct load_options){0}, error) : NULL;

    for (uint32_t i = 0; loaded && i < loaded->note_count; i++)
        account_add(&import->account, loaded->notes[i].is_warning ? ACCOUNT_WARNING : ACCOUNT_READ,
                    NULL, "%s", loaded->notes[i].text);
    if (loaded && !draft_list(import->scenario, "workloads")->first)
        import_make_up_workloads(import, loaded);
    if (loaded)
        source_unload(source, loaded);
    source_close(source);
    return loaded || explain_refusal(import, error);
}

/* The file may be in a folder of the exports too. */
static void add_named_readings(struct import *import, const char *path)
{
    for (size_t i = 0; i < import->readings.files.count; i++)
        if (path_is_same_file(path, import->readings.files.items[i].path))
            return;
    vec_push(&import->readings.files, (struct listed_file){.path = path});
}

char *import_scenario(struct import *import, struct error *error)
{
    if (!import_sort_files(import, error))
        return NULL;
    if (import->request->utilization)
        add_named_readings(import, import->request->utilization);
    if (!import->site)
        return derive_from_tables(import, error);
    begin_scenario(import);

    bool is_read = import->site->import(import, error);
    account_note_copies(&import->account);
    if (!is_read || !import_finish_trace(import, error) || !try_scenario(import, error))
        return NULL;
    draft_comment(import->scenario, "A scenario imported from %s by `quotasim init --from`.%s",
                  import->site->title, account_paragraphs(&import->account, &import->arena));
    return memory_copy_text(draft_to_text(import->scenario, DRAFT_SCENARIO));
}

void import_free(struct import *import)
{
    file_list_free(&import->all_files);
    file_list_free(&import->files);
    file_list_free(&import->tables);
    file_list_free(&import->readings);
    account_clear(&import->account);
    intern_free(&import->quota_ids);
    intern_free(&import->quota_names);
    free(import->quotas.items);
    arena_free(&import->arena);
}

struct place import_place(const struct import *import)
{
    const struct import_request *request = import->request;

    return (struct place){.file = request->path_count == 1 ? request->paths[0] : "--from"};
}

const char *import_hint(struct import *import, const char *opening)
{
    const char *hint = import->site ? import->site->export_hint : NULL;

    return hint ? arena_printf(&import->arena, "%s%s", opening, hint) : "";
}

/* The entry of `workloads` that refers to the job history of an import, and its readings. */
#include <string.h>

#include "base/zone.h"
#include "input/derive/derive.h"
#include "input/derive/survey.h"
#include "input/site/import.h"
#include "input/site/steps.h"

enum { MOST_LISTED_FILES = 8 };

/* Write the paths of some files under `key`. With `may_use_folders`, many files of one folder
 * become that folder. That suits only a site's own formats, whose readers pass over the folder's
 * other files. */
static void write_paths(struct import *import, struct draft *map, const char *key,
                        const struct file_list *files, bool may_use_folders)
{
    struct intern paths = {0};

    for (size_t i = 0; i < files->files.count; i++) {
        const struct listed_file *file = &files->files.items[i];
        bool uses_folder =
            may_use_folders && file->folder && files->files.count > MOST_LISTED_FILES;
        const char *path = uses_folder ? file->folder : file->path;

        intern_add_text(&paths, path);
    }
    for (size_t i = 0; i < paths.keys.count; i++) {
        const char *path = path_from_scenario(&import->arena, import->request->scenario_path,
                                              paths.keys.items[i].bytes);

        if (paths.keys.count == 1)
            draft_text(map, key, path);
        else
            draft_text(draft_list(map, key), NULL, path);
    }
    intern_free(&paths);
}

void import_add_readings(struct import *import, const struct file_list *files, const char *hint)
{
    if (files->files.count > 0) {
        struct draft *utilization = draft_map(import->trace, "utilization");

        write_paths(import, utilization, "file", files, true);
        draft_text(utilization, "format", import->site->name);
        draft_value(utilization, "align", "recorded");
    } else if (import->readings.files.count == 0) {
        account_add(&import->account, ACCOUNT_WARNING, NULL,
                    "no file has readings, so idle GPUs cannot be found; %s", hint);
    }
}

struct draft *import_add_trace(struct import *import, const struct file_list *files,
                               const char *format)
{
    struct draft *entry = draft_row(import->scenario, "workloads");
    struct yaml *paths = arena_alloc(&import->arena, files->files.count, sizeof *paths);

    write_paths(import, entry, "trace", files, format != NULL);
    if (format)
        draft_text(entry, "format", format);
    draft_value(entry, "carry_over", "true");
    if (format && import->request->gpu_resource)
        draft_text(entry, "gpu_resource", import->request->gpu_resource);
    for (size_t i = 0; i < files->files.count; i++)
        paths[i] = (struct yaml){.key = "trace", .text = files->files.items[i].path};
    import->trace_paths = files->files.count == 1
                              ? paths[0]
                              : (struct yaml){.key = "trace",
                                              .items = paths,
                                              .count = (uint32_t)files->files.count,
                                              .kind = YAML_LIST};
    import->uses_tables = !format;
    return import->trace = entry;
}

static const struct yaml *apply_settings(struct import *import, struct error *error)
{
    const struct import_request *request = import->request;
    const struct yaml *settings =
        trace_settings_read(request->settings, request->setting_count, &import->arena, error);

    for (uint32_t i = 0; settings && i < settings->count; i++) {
        const struct yaml *item = &settings->items[i];

        draft_copy(strcmp(item->key, "timezone") == 0 ? import->scenario : import->trace, item->key,
                   item);
    }
    return settings;
}

const struct yaml *import_trace_entry(struct import *import, const char **path, struct error *error)
{
    const struct yaml *settings = apply_settings(import, error);

    if (!settings)
        return NULL;

    const char *text = draft_to_text(import->trace, DRAFT_MANIFEST);
    const struct yaml *read = yaml_read_value("--from", text, &import->arena, error);
    if (!read)
        return NULL;

    struct yaml *entry = arena_copy(&import->arena, read, 1, sizeof *read);
    struct yaml *items = arena_alloc(&import->arena, read->count + 1, sizeof *items);
    memcpy(items, read->items, read->count * sizeof *items);
    if (yaml_get(settings, "timezone"))
        items[entry->count++] = *yaml_get(settings, "timezone");
    items[0] = import->trace_paths;
    entry->items = items;
    *path = yaml_as_list(items).items[0].text;
    return entry;
}

static bool join_readings(struct import *import, struct error *error)
{
    size_t count = import->readings.files.count;
    const char **readings = arena_alloc(&import->arena, count, sizeof *readings), *path;

    for (size_t i = 0; i < count; i++)
        readings[i] = import->readings.files.items[i].path;

    const struct yaml *entry = import_trace_entry(import, &path, error), *advice = NULL;
    struct trace_survey survey = {0};
    const struct zone *zone;

    if (entry && survey_read_zone(entry, &import->arena, &zone, error))
        survey.series = series_trial_open(zone, readings, count, error);
    if (survey.series && survey_take(&survey, path, entry, error))
        advice = yaml_read_value(
            "--from",
            arena_printf(&import->arena, "{file: none%s}", series_trial_advise(survey.series).keys),
            &import->arena, error);
    if (advice)
        write_paths(import, draft_copy(import->trace, "utilization", advice), "file",
                    &import->readings, false);
    survey_free(&survey);
    series_trial_destroy(survey.series);
    return advice != NULL;
}

bool import_finish_trace(struct import *import, struct error *error)
{
    if (!draft_list(import->scenario, "workloads")->first && import->tables.files.count > 0)
        import_add_trace(import, &import->tables, NULL);

    bool takes_readings = import->trace && !draft_find(import->trace, "utilization");

    for (size_t i = 0; !import->uses_tables && i < import->tables.files.count; i++)
        account_add(
            &import->account, ACCOUNT_WARNING, import->tables.files.items[i].path,
            "this table of jobs is not used; to replay it, add it to `workloads` as a `trace`");
    for (size_t i = 0; !takes_readings && i < import->readings.files.count; i++)
        account_add(&import->account, ACCOUNT_WARNING, import->readings.files.items[i].path,
                    "these readings are not used, because %s",
                    import->trace
                        ? "the site's own are; to use them, change the `utilization` of the trace"
                        : "there is no job history to join them to; add one");
    if (!import->trace)
        return import->request->setting_count == 0 ||
               error_input(error, "--set is about a job history, and these files hold none");
    return apply_settings(import, error) &&
           (import->readings.files.count == 0 || !takes_readings || join_readings(import, error));
}

void import_set_span(struct import *import, struct interval span)
{
    int64_t length_s = max64(span.to_s - span.from_s, 1);
    struct draft *measure = draft_map(import->scenario, "measure");

    draft_value(import->scenario, "start", "%s", date_rfc3339(NULL, span.from_s).text);
    draft_comment(measure, "The figures cover the time of the job history.");
    draft_value(measure, "to", "%s", date_rfc3339(NULL, span.from_s + length_s).text);
    if (length_s < 2 * WEEK_S)
        account_add(&import->account, ACCOUNT_WARNING, NULL,
                    "the job history covers only %.1f %s, which is too short to judge a policy "
                    "by. Use two weeks or more%s",
                    (double)length_s / (double)(length_s < DAY_S ? HOUR_S : DAY_S),
                    length_s < DAY_S ? "hours" : "days", import_hint(import, "; to export them, "));
}

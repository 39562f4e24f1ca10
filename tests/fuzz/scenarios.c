/* The targets that end in a scenario: its own file, a trace, and the exports of a site. */
#include <assert.h>
#include <ctype.h>
#include <string.h>

#include "input/derive/derive.h"
#include "input/site/export.h"
#include "input/site/import.h"
#include "tests/fuzz/folder.h"
#include "tests/fuzz/targets.h"
#include "tests/support/scratch.h"

static bool load_variant(struct source *source, const char *variant, struct error *error)
{
    struct scenario *scenario =
        source_load(source, &(struct load_options){.variant = variant}, error);

    for (uint32_t id = 0; scenario && id < scenario->table.count; id++) {
        const struct job *job = scenario_job(scenario, id);

        assert(job->submit_s >= (id ? job[-1].submit_s : 0) && job->submit_s <= MAX_TIME_S);
        assert(job->duration_s > 0 && job->profile < scenario->table.profile_count);
        assert(job->spec < scenario->spec_count && scenario_spec(scenario, id)->demand_count > 0);
    }
    bool is_loaded = scenario != NULL;

    source_unload(source, scenario);
    return is_loaded;
}

/* Only an export reads the mapping `site`. */
static void export_to_its_site(struct source *source)
{
    const struct site *site = site_of_source(source);
    struct export export = {.target = site ? site->target : NULL};
    struct error error = {0};

    if (export.target)
        explained(export_policy(&export, source, &(struct load_options){0}, &error), &error);
    export_free(&export);
}

/* The base, and then each variant. */
static bool load(const char *path, const char *text, struct error *error)
{
    struct source *source = source_open_text(path, text, error);
    size_t count = 0;
    const struct variant *variants = source ? source_variants(source, &count) : NULL;
    bool ok = source && load_variant(source, NULL, error);

    if (ok)
        export_to_its_site(source);
    for (size_t i = 0; ok && i < count; i++)
        ok = load_variant(source, variants[i].name, error);
    source_close(source);
    return ok;
}

/* A scenario that `init` writes always loads. */
static void check_written(const char *path, const char *scenario)
{
    struct error error = {0};

    if (!load(path, scenario, &error)) {
        fprintf(stderr, "%s\nfuzz: this scenario does not load: %s\n", scenario, error.text);
        abort();
    }
}

/* An absolute path, a path that goes up, or an escape in YAML that could spell one. */
static bool could_leave_folder(const char *scenario)
{
    for (const char *slash = scenario; (slash = strchr(slash, '/')); slash++)
        if (slash == scenario || !(isalnum((unsigned char)slash[-1]) || slash[-1] == '*'))
            return true;
    return strstr(scenario, "..") || strchr(scenario, '\\');
}

/* The scenario comes first, and the files that it names follow it. */
bool fuzz_scenario(const char *text, size_t size)
{
    struct fuzz_folder folder = fuzz_folder_create(text, size);
    struct error error = {0};
    bool is_loaded = !could_leave_folder(folder.preface) &&
                     explained(load(folder.scenario_path, folder.preface, &error), &error);

    fuzz_folder_destroy(&folder);
    return is_loaded;
}

/* The size picks how the trace is read. */
bool fuzz_trace(const char *text, size_t size)
{
    static const struct setting settings[] = {{"skip_bad_rows", "true"}, {"from", "1s"}};
    struct scratch file = scratch_create(text, size);
    struct derive_request request = {.traces = &(struct derive_file){file.path, file.path},
                                     .trace_count = 1,
                                     .settings = settings,
                                     .setting_count = size % 3};
    struct error error = {0};
    char *derived = scenario_derive(&request, &error);

    /* A count may ask for more jobs than a fuzzer has time for. */
    if (derived && !strcasestr(text, "count"))
        check_written("fuzz.yaml", derived);
    free(derived);
    scratch_destroy(file);
    return explained(derived, &error);
}

/* `init --from` on a folder. The files decide which importer reads them. */
bool fuzz_site(const char *text, size_t size)
{
    struct fuzz_folder folder = fuzz_folder_create(text, size);
    struct import_request request = {
        .paths = &folder.path, .path_count = 1, .scenario_path = folder.scenario_path};
    struct import import = {.request = &request};
    struct error error = {0};
    char *scenario = import_scenario(&import, &error);
    bool is_accepted = scenario;

    if (scenario)
        check_written(folder.scenario_path, scenario);
    free(scenario);
    import_free(&import);
    fuzz_folder_destroy(&folder);
    return explained(is_accepted, &error);
}

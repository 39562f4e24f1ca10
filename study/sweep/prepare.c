/* Prepare a sweep: count its runs, check that it can run, and work out what identifies it. */
#include <string.h>

#include "base/random/random.h"
#include "base/version.h"
#include "input/expect.h"
#include "report/format/words.h"
#include "report/store/archive.h"
#include "study/base_error.h"
#include "study/sweep/sweep.h"
#include "study/unjudged.h"

/* How many combinations, evenly spread, must be invalid before the whole sweep is refused. */
enum { MOST_TRIES = 1000 };

static bool check_axes(const struct sweep_request *request, struct error *error)
{
    double run_count = request->seed_count;

    for (size_t i = 0; i < request->axis_count; i++) {
        const char *path = request->axes[i].path;

        run_count *= (double)request->axes[i].value_count;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(request->axes[earlier].path, path) == 0)
                return error_input(error, "--vary: %s is given twice; put its values in one list",
                                   path);
        if (strcmp(path, "seed") == 0 &&
            (request->seed_count > 1 || request->subject.options.has_seed))
            return error_input(error, "--vary seed goes with neither --seed nor --seeds; drop one");
    }
    return run_count <= MAX_SWEEP_RUNS ||
           error_input(error, "that is %s runs, and the limit of a sweep is %s; vary fewer values",
                       word_count(run_count).text, word_count(MAX_SWEEP_RUNS).text);
}

static bool load_with(struct simulation *simulation, const struct subject *subject,
                      const struct setting *settings, size_t count, struct error *error)
{
    struct arena arena = {0};
    struct subject changed = subject_with(subject, settings, count, &arena);
    bool is_loaded = simulation_load(simulation, &changed, error);

    arena_free(&arena);
    return is_loaded;
}

/* Leaves its settings in `settings`. Where there is none, the error is that of the first. */
static bool load_valid_point(struct simulation *sample, const struct sweep_request *request,
                             const struct sweep_design *design, struct setting *settings,
                             struct error *error)
{
    size_t point_count = sweep_point_count(design);
    size_t tries = point_count < MOST_TRIES ? point_count : MOST_TRIES;
    struct error later;

    for (size_t i = 0; i < tries; i++) {
        sweep_settings(design, i ? i * (point_count - 1) / (tries - 1) : 0, settings);
        if (load_with(sample, &request->subject, settings, design->axis_count, i ? &later : error))
            return true;
    }
    if (point_count > 1)
        error_append(error, "\nNo other combination is valid either, so nothing was run.");
    return false;
}

/* A setting replaces all that stands at its path. So every file that a run reads is named either in
 * the sample, whose values of the axes are `settings`, or in another value of an axis.
 */
static void list_files(const struct sweep_request *request, const struct setting *settings)
{
    struct arena arena = {0};
    struct subject sample = subject_with(&request->subject, settings, request->axis_count, &arena);

    source_list_files(sample.source, &sample.options, request->files);
    for (const struct axis *axis = request->axes; axis < request->axes + request->axis_count;
         axis++)
        for (size_t i = 0; i < axis->value_count; i++)
            named_files_add_setting(request->files, (struct setting){axis->path, axis->values[i]});
    arena_free(&arena);
}

static uint64_t fingerprint_of(const struct sweep_request *request, const struct scenario *sample)
{
    uint64_t hash = seed_with_name(scenario_fingerprint(sample), QUOTASIM_VERSION);

    hash = seed_with_number(hash, request->files->fingerprint);
    hash = seed_with_number(hash, request->seed_count);
    hash = seed_with_number(hash, request->keeps_jobs);
    hash = seed_with_name(hash, grouping_names[request->grouping]);
    for (const struct axis *axis = request->axes; axis < request->axes + request->axis_count;
         axis++) {
        hash = seed_with_name(hash, axis->path);
        for (size_t i = 0; i < axis->value_count; i++)
            hash = seed_with_name(hash, axis->values[i]);
    }
    for (size_t i = 0; i < request->goal_count; i++)
        hash = seed_with_name(hash, request->goal_texts[i]);
    return hash;
}

/* Warnings are about the workloads' files and how they are read, which a plain number leaves alone.
 */
static bool may_bring_warnings(const char *path, const char *value)
{
    return strncmp(path, "workloads", strlen("workloads")) == 0 &&
           value[strspn(value, "0123456789.%/dhms")] != '\0';
}

/* The sample has only one value of each axis, so the others are loaded for their warnings. That is
 * done here and not by the runs, so that every shard and a resumed sweep have the same.
 */
static void note_provenance(struct sweep *sweep, const struct sweep_request *request,
                            const struct scenario *sample, struct setting *settings)
{
    struct provenance provenance =
        provenance_of_study(sample, request->subject.options.setting_count);

    sweep->provenance = provenance_copy(&provenance, &sweep->arena);
    for (size_t place = 0; place < request->axis_count; place++) {
        const struct axis *axis = &request->axes[place];
        const char *sample_value = settings[place].value;

        for (size_t i = 0; i < axis->value_count; i++) {
            struct simulation other = {0};
            struct error error;

            settings[place].value = axis->values[i];
            if (axis->values[i] != sample_value &&
                may_bring_warnings(axis->path, axis->values[i]) &&
                load_with(&other, &request->subject, settings, request->axis_count, &error))
                provenance_add_warnings(&sweep->provenance, other.scenario, &sweep->arena);
            simulation_end(&other);
        }
        settings[place].value = sample_value;
    }
}

struct sweep *sweep_prepare(struct sweep_request *request, struct simulation *sample,
                            struct error *error)
{
    struct sweep_design design = {.axes = request->axes,
                                  .axis_count = request->axis_count,
                                  .seed_count = request->seed_count,
                                  .shard_count = request->shard_count,
                                  .grouping = request->grouping};
    struct setting *settings = memory_zeroed(request->axis_count, sizeof *settings);
    struct sweep *sweep = NULL;

    *sample = (struct simulation){0};
    if (check_axes(request, error) && load_valid_point(sample, request, &design, settings, error)) {
        design.name = sample->scenario->name;
        design.first_seed = sample->scenario->seed;
        list_files(request, settings);
        design.fingerprint = fingerprint_of(request, sample->scenario);
        sweep = sweep_create(&design);
        note_provenance(sweep, request, sample->scenario, settings);
    }
    free(settings);
    if (!sweep || !goals_parse(request->goal_texts, request->goal_count, sample->scenario,
                               &sweep->arena, &request->goals, error)) {
        sweep_destroy(sweep);
        return NULL;
    }
    note_unjudged_goals(&sweep->provenance, request->goals, sample->scenario, &sweep->arena);
    /* It takes a run of its own, which every shard would repeat. */
    if (request->shard_count == 1)
        sweep->provenance.base_error = base_error_measure(&request->subject, sample->scenario);
    return sweep;
}

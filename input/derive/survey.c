#include "input/derive/survey.h"

#include <inttypes.h>
#include <string.h>

#include "base/zone.h"

static uint32_t find_team(struct trace_survey *survey, const char *name)
{
    uint32_t id = intern_add_text(&survey->team_names, name);

    if (id == survey->teams.count)
        vec_push(&survey->teams,
                 (struct surveyed_team){.name = survey->team_names.keys.items[id].bytes});
    return id;
}

bool key_needs_pools(enum job_field key)
{
    return key == JOB_POOL || key == JOB_GPU_MEMORY || key == JOB_TOPOLOGY || key == JOB_SLICES ||
           key == JOB_RETRY_ON_FAILURE;
}

/* The scenario can do without any column but those of sizes and times, so the others never fail. */
static bool parse(void *context, enum job_field key, const char *text, int64_t *value,
                  struct error *error)
{
    struct trace_survey *survey = context;

    if (key == JOB_QUOTA) {
        *value = find_team(survey, text);
        return *value < MAX_QUOTAS - 1 ||
               error_input(error, "the trace has more teams than the limit of 100,000 quotas");
    }
    if (!key_needs_pools(key) &&
        job_value_parse(&survey->terms, &survey->load, key, text, value, error))
        return true;
    if (key == JOB_GPUS || key == JOB_SUBMIT || key == JOB_DURATION)
        return false;
    survey->unusable |= KEY_BIT(key);
    *value = 1;
    return true;
}

static bool check_row(struct trace_survey *survey, struct job_row *row, struct error *error)
{
    static const struct pool flat = {.kind = POOL_FLAT};
    const struct job_values *values = &row->values;
    int64_t mgpus = job_values_or(values, JOB_GPUS, GPU_MGPUS);
    struct gang gang;

    if (!job_values_have(values, JOB_DURATION))
        return job_row_lacks_duration(row, error);
    if (gang_divide(&flat, mgpus, job_values_or(values, JOB_WORKERS, 0), &gang))
        return true;
    survey->unusable |= values->given & KEY_BIT(JOB_WORKERS);
    row->faulty_key = JOB_GPUS;
    return gang_divide(&flat, mgpus, 0, &gang) ||
           error_input(error, "%g GPUs are neither whole nor below 1; round them",
                       mgpus_to_gpus(mgpus));
}

/* Without recorded runs, a job is taken to have started at its recorded start or its submit. */
static void add_use(struct trace_survey *survey, struct surveyed_team *team,
                    const struct job_row *row, int64_t mgpus)
{
    int64_t start = max64(job_values_or(&row->values, JOB_SUBMIT, 0), row->recorded_start);
    struct interval whole = {start, start + row->values.of[JOB_DURATION]};
    /* A job of one run holds its GPUs for its duration, which may not be from its start to its end.
     */
    const struct interval *runs = row->run_count > 1 ? row->runs : &whole;

    if (row->run_count == 1 && row->runs->from_s == row->runs->to_s && whole.to_s == start + 1)
        whole.to_s = start;
    for (uint32_t i = 0; i < max64(row->run_count, 1); i++) {
        vec_push(&team->changes, (struct point){runs[i].from_s, mgpus});
        vec_push(&team->changes, (struct point){runs[i].to_s, -mgpus});
        survey->last_end = max64(survey->last_end, max64(runs[i].to_s, start + 1));
    }
    survey->has_recorded_starts |= row->recorded_start != NO_TIME_S;
}

static void count_twins(struct trace_survey *survey, const struct job_row *row, int64_t team)
{
    if (!row->name || !job_values_have(&row->values, JOB_SUBMIT))
        return;

    const int64_t facts[] = {(int64_t)hash_bytes(row->name, row->name_length),
                             team,
                             row->values.of[JOB_SUBMIT],
                             row->recorded_start,
                             row->values.of[JOB_DURATION],
                             job_values_or(&row->values, JOB_GPUS, 0)};
    uint64_t hash = hash_bytes(facts, sizeof facts);
    size_t known = survey->job_hashes.keys.count;

    survey->twins += intern_add(&survey->job_hashes, &hash, sizeof hash) < known;
}

static bool add(void *context, struct job_row *row, struct error *error)
{
    struct trace_survey *survey = context;
    const struct job_values *values = &row->values;

    if (!check_row(survey, row, error))
        return false;

    int64_t mgpus = job_values_or(values, JOB_GPUS, GPU_MGPUS);
    int64_t count = job_values_or(values, JOB_COUNT, 1);
    int64_t all_mgpus =
        min64(mgpus * min64(count, MAX_GPUS * GPU_MGPUS / mgpus + 1), MAX_GPUS * GPU_MGPUS);
    int64_t submit = job_values_or(values, JOB_SUBMIT, 0);
    int64_t id = job_values_have(values, JOB_QUOTA) ? values->of[JOB_QUOTA] : find_team(survey, "");
    struct surveyed_team *team = &survey->teams.items[id];

    team->jobs += (uint64_t)count;
    team->work += gpu_time_of(all_mgpus, values->of[JOB_DURATION]);
    team->largest_mgpus = max64(team->largest_mgpus, mgpus);
    add_use(survey, team, row, all_mgpus);
    count_twins(survey, row, id);
    vec_push(&survey->submits, (struct point){submit, 0});
    survey->given |= values->given;
    if (survey->series) {
        struct job_identity identity = job_row_identity(row, row->name, team->name);

        series_trial_add(survey->series, &identity);
    }
    return true;
}

static void note(void *context, bool is_warning, const char *text)
{
    struct trace_survey *survey = context;

    vec_push(&survey->notes,
             (struct note){.text = arena_string(&survey->arena, text), .is_warning = is_warning});
}

static void measure_team(struct surveyed_team *team)
{
    struct track levels = {0}; /* GPUs held in place of a time, and for how long */
    int64_t held_mgpus = 0, busy_s = 0, covered_s = 0;

    track_sort(&team->changes);
    for (size_t i = 0; i + 1 < team->changes.count; i++) {
        int64_t length_s = team->changes.items[i + 1].at_s - team->changes.items[i].at_s;

        held_mgpus += team->changes.items[i].value;
        if (held_mgpus > 0 && length_s > 0) {
            vec_push(&levels, (struct point){held_mgpus, length_s});
            busy_s += length_s;
        }
        if (length_s > 0 && held_mgpus > team->peak_mgpus) {
            team->peak_mgpus = held_mgpus;
            team->peak_time = team->changes.items[i].at_s;
        }
    }
    track_sort(&levels);
    for (size_t i = 0; i < levels.count && covered_s * 100 < busy_s * USUAL_PERCENT; i++) {
        team->usual_mgpus = levels.items[i].at_s;
        covered_s += levels.items[i].value;
    }
    free(levels.items);
}

static bool refuse_empty(const struct trace_survey *survey, struct error *error)
{
    (void)error_input(error, "%s", "");
    for (size_t i = 0; i < survey->notes.count; i++)
        error_append(error, "%s. ", survey->notes.items[i].text);
    error_append(error, "No job is left to derive a scenario from");
    return false;
}

/* Only dates can be this far apart. The submits must be sorted. */
static bool check_span(const struct trace_survey *survey, const char *path, struct error *error)
{
    int64_t first = survey->submits.items[0].at_s;
    int64_t last = survey->submits.items[survey->submits.count - 1].at_s;

    return last - first <= MAX_TIME_S ||
           error_at(error, (struct place){.file = path},
                    "one job is submitted at %s and another at %s, which is over 100 years later; "
                    "correct whichever is wrong",
                    date_rfc3339(survey->zone, first - DATED_S).text,
                    date_rfc3339(survey->zone, last - DATED_S).text);
}

bool survey_read_zone(const struct yaml *entry, struct arena *arena, const struct zone **zone,
                      struct error *error)
{
    const struct yaml *node = yaml_get(entry, "timezone");
    const char *name = "UTC";

    return field_text(node, &name, error) &&
           zone_load(arena, name, (struct place){.file = "--set timezone"}, zone, error);
}

bool survey_take(struct trace_survey *survey, const char *path, const struct yaml *entry,
                 struct error *error)
{
    struct replay_request request = {
        path, entry, NULL, NO_TIME_S, {survey, parse, add, .note = note}, NULL};

    request.sink.defaults = survey->series ? KEY_BIT(JOB_UTILIZATION) : 0;
    request.sink.optional_keys = survey->optional_keys;
    survey->load.scenario = scenario_create();
    if (!survey_read_zone(entry, &survey->arena, &survey->zone, error))
        return false;
    request.zone = survey->zone;
    if (!trace_replay(&request, &survey->facts, error))
        return false;
    if (survey->submits.count == 0)
        return refuse_empty(survey, error);
    if (survey->twins > 0)
        note(survey, true,
             arena_printf(&survey->arena,
                          "%.200s: in %" PRIu64 " of the rows, the name, team, size and times are "
                          "those of another row, and both count; if exports were joined, keep the "
                          "header of each, or give each file to --from",
                          basename(path), survey->twins));
    track_sort(&survey->submits);
    if (!check_span(survey, path, error))
        return false;
    for (size_t i = 0; i < survey->teams.count; i++) {
        measure_team(&survey->teams.items[i]);
        track_append(&survey->cluster.changes, &survey->teams.items[i].changes);
    }
    measure_team(&survey->cluster);
    return true;
}

void survey_free(struct trace_survey *survey)
{
    for (size_t i = 0; i < survey->teams.count; i++)
        free(survey->teams.items[i].changes.items);
    free(survey->teams.items);
    free(survey->cluster.changes.items);
    intern_free(&survey->job_hashes);
    free(survey->submits.items);
    free(survey->notes.items);
    arena_free(&survey->arena);
    intern_free(&survey->team_names);
    job_terms_free(&survey->terms);
    if (survey->load.scenario)
        scenario_destroy(survey->load.scenario);
}

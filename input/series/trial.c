#include "input/series/trial.h"

#include "input/series/match/match.h"
#include "input/yaml.h"

struct series_trial {
    struct series_set *set;
    struct job_identities list;
    struct arena arena;
};

/* Counts of the jobs that found a series. */
struct trial_outcome {
    size_t found;
    size_t in_time; /* it has readings in their recorded runs */
    size_t far;     /* both have dates, which are further apart than time zones are */
    const struct match *example;
};

struct series_trial *series_trial_open(const struct zone *zone, const char *const *paths,
                                       size_t count, struct error *error)
{
    struct yaml *items = memory_zeroed(count, sizeof *items);
    struct yaml list = {.key = "file", .items = items, .count = (uint32_t)count, .kind = YAML_LIST};
    struct yaml entry = {
        .key = "utilization", .items = &list, .count = count > 1, .kind = YAML_MAP};

    for (size_t i = 0; i < count; i++)
        items[i] = (struct yaml){.key = "file", .text = paths[i]};

    struct series_set *set = series_set_read(paths[0], &entry, zone, error);
    free(items);

    struct series_trial *trial = set ? memory_zeroed(1, sizeof *trial) : NULL;

    if (trial)
        trial->set = set;
    return trial;
}

void series_trial_destroy(struct series_trial *trial)
{
    if (!trial)
        return;
    series_set_destroy(trial->set);
    job_identities_free(&trial->list);
    arena_free(&trial->arena);
    free(trial);
}

void series_trial_add(struct series_trial *trial, const struct job_identity *job)
{
    job_identities_add(&trial->list, job);
}

static struct trial_outcome try_matching(struct series_trial *trial, bool is_aligned)
{
    const struct series_set *set = trial->set;
    const struct match *matches = match_jobs(set, &trial->list, is_aligned, &trial->arena);
    struct trial_outcome outcome = {0};

    for (size_t i = 0; i < trial->list.jobs.count; i++) {
        const struct job_identity *job = &trial->list.jobs.items[i];

        if (matches[i].source_count == 0)
            continue;
        outcome.found++;
        outcome.example = outcome.example ? outcome.example : &matches[i];
        outcome.in_time +=
            match_can_compare(set, job, is_aligned) && match_is_near(set, &matches[i], job, 0);
        outcome.far += match_can_compare(set, job, false) &&
                       !match_is_near(set, &matches[i], job, MAX_ZONE_ERROR_S);
    }
    return outcome;
}

struct series_advice series_trial_advise(struct series_trial *trial)
{
    static const char align[] = ", align: recorded";
    struct trial_outcome outcome = try_matching(trial, true);

    if (outcome.in_time == 0)
        outcome = try_matching(trial, false);
    if (!outcome.example)
        return (struct series_advice){
            "    # No series is known to be a job's, so no job has readings. Name the label that\n"
            "    # holds the jobs' names with `columns: {series: LABEL}`. To deal the series out "
            "at\n"
            "    # random instead, add `series: any, repeat: true`.\n",
            ""};
    if (outcome.example->is_for_all)
        return (struct series_advice){
            "    # The file has one series, which names no job, so every job takes it.\n",
            outcome.in_time > 0 ? align : ", repeat: true"};

    bool is_far = outcome.far == outcome.found;
    return (struct series_advice){
        arena_printf(
            &trial->arena, "    # %zu of the %zu jobs have a series of their own.\n%s",
            outcome.found, trial->list.jobs.count,
            is_far ? "    # None was measured while its job ran, so they give no readings.\n" : ""),
        outcome.in_time > 0 || is_far ? align : ""};
}

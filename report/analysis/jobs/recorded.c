#include "report/analysis/jobs/recorded.h"

#include <math.h>

#include "report/analysis/common/measured.h"
#include "report/analysis/common/percentile.h"

static bool is_comparable(const struct record *record, uint32_t job)
{
    return record->scenario->table.recorded_start_s[job] != NO_TIME_S &&
           record->jobs[job].outcome != OUTCOME_REJECTED;
}

static struct wait_figures figures_of(const uint32_t *waits_s, uint32_t count)
{
    int64_t sum_s = 0;
    uint32_t max_s = 0;

    if (count == 0)
        return (struct wait_figures){NAN, NAN, NAN};
    for (uint32_t i = 0; i < count; i++) {
        sum_s += waits_s[i];
        max_s = (uint32_t)max64(max_s, waits_s[i]);
    }
    return (struct wait_figures){(double)sum_s / count,
                                 select_rank(waits_s, count, percentile_rank(count, 50), max_s),
                                 select_rank(waits_s, count, percentile_rank(count, 95), max_s)};
}

/* By quota, and one more: how many comparable jobs it and the quotas before it have. */
static uint32_t *count_through(const struct record *record, struct job_interval jobs)
{
    const struct scenario *scenario = record->scenario;
    uint32_t *counts = memory_zeroed(scenario->quota_count + 1, sizeof *counts);

    for (uint32_t job = jobs.first; job < jobs.end; job++)
        counts[scenario_spec(scenario, job)->quota] += is_comparable(record, job);
    for (uint32_t quota = 0; quota < scenario->quota_count; quota++)
        counts[quota + 1] += counts[quota];
    return counts;
}

/* List both waits quota by quota, moving each of `places` back to where its quota begins. */
static void list_waits(const struct record *record, struct job_interval jobs, uint32_t *places,
                       uint32_t *recorded_s, uint32_t *simulated_s)
{
    const struct scenario *scenario = record->scenario;

    for (uint32_t job = jobs.first; job < jobs.end; job++) {
        if (!is_comparable(record, job))
            continue;
        uint32_t place = --places[scenario_spec(scenario, job)->quota];
        int64_t wait_s =
            scenario->table.recorded_start_s[job] - scenario_job(scenario, job)->submit_s;

        recorded_s[place] = (uint32_t)max64(0, min64(wait_s, MAX_TIME_S));
        simulated_s[place] = record->jobs[job].wait_s;
    }
}

struct recorded_waits *recorded_waits_of(const struct record *record)
{
    const struct scenario *scenario = record->scenario;

    if (!scenario->table.recorded_start_s)
        return NULL;

    struct job_interval jobs = measured_jobs(record);
    uint32_t *places = count_through(record, jobs);
    size_t total = places[scenario->quota_count];
    uint32_t *waits_s = memory_zeroed(2 * total, sizeof *waits_s);
    struct recorded_waits *waits =
        total ? memory_zeroed(scenario->quota_count, sizeof *waits) : NULL;

    list_waits(record, jobs, places, waits_s, waits_s + total);
    for (uint32_t quota = 0; waits && quota < scenario->quota_count; quota++) {
        uint32_t count = places[scenario->quotas[quota].end] - places[quota];

        waits[quota] = (struct recorded_waits){count, figures_of(waits_s + places[quota], count),
                                               figures_of(waits_s + total + places[quota], count),
                                               record->measured.to_s - record->measured.from_s};
    }
    free(waits_s);
    free(places);
    return waits;
}

bool wait_is_close(double simulated_s, double recorded_s)
{
    return fabs(simulated_s - recorded_s) <= fmax(0.25 * recorded_s, MINUTE_S);
}

bool recorded_waits_are_close(const struct recorded_waits *waits)
{
    return wait_is_close(waits->simulated.mean_s, waits->recorded.mean_s) &&
           wait_is_close(waits->simulated.p95_s, waits->recorded.p95_s);
}

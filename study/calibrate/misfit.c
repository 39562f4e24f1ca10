#include "study/calibrate/misfit.h"

#include <math.h>

#include "report/analysis/common/measured.h"
#include "report/results/calibration.h"
#include "report/results/result.h"
#include "study/calibrate/clues.h"

enum { STRETCHES = 8 };

/* What it costs to reject a job that really ran, beside the distance of other jobs. */
#define REJECTED_DISTANCE 10.0

struct wait_sums {
    double jobs, simulated_s, recorded_s;
};

static void add_job(struct wait_sums *sums, double simulated_s, double recorded_s)
{
    sums->jobs++;
    sums->simulated_s += simulated_s;
    sums->recorded_s += recorded_s;
}

/* A group is weighted by the square root of its size, so that small teams matter, but less. */
static double distance_of_groups(const struct wait_sums *groups, size_t count)
{
    double sum = 0, weights = 0;

    for (const struct wait_sums *group = groups; group < groups + count; group++) {
        if (group->jobs == 0)
            continue;
        sum += sqrt(group->jobs) *
               wait_distance(group->simulated_s / group->jobs, group->recorded_s / group->jobs);
        weights += sqrt(group->jobs);
    }
    return weights > 0 ? sum / weights : 0;
}

static double distance_of_whole(const struct record *record)
{
    struct recorded_waits *waits = recorded_waits_of(record);
    double distance = waits ? recorded_waits_distance(waits) / 2 : 0;

    free(waits);
    return distance;
}

double misfit_of(const struct record *record)
{
    const struct scenario *scenario = record->scenario;
    struct job_interval jobs = measured_jobs(record);
    struct wait_sums *teams = memory_zeroed(scenario->quota_count, sizeof *teams);
    struct wait_sums stretches[STRETCHES] = {0};
    double of_jobs = 0, count = 0;

    for (uint32_t job = jobs.first; job < jobs.end; job++) {
        if (!job_has_recorded_start(scenario, job))
            continue;

        double simulated_s = record->jobs[job].wait_s,
               recorded_s = (double)job_recorded_wait_s(scenario, job);
        count++;
        if (record->jobs[job].outcome == OUTCOME_REJECTED) {
            of_jobs += REJECTED_DISTANCE;
            continue;
        }
        of_jobs += wait_distance(simulated_s, recorded_s);
        add_job(&teams[scenario_spec(scenario, job)->quota], simulated_s, recorded_s);
        add_job(&stretches[(uint64_t)(job - jobs.first) * STRETCHES / (jobs.end - jobs.first)],
                simulated_s, recorded_s);
    }

    double misfit = of_jobs / fmax(count, 1) + distance_of_whole(record) +
                    (distance_of_groups(teams, scenario->quota_count) +
                     distance_of_groups(stretches, STRETCHES)) /
                        2;
    free(teams);
    return misfit;
}

uint32_t misfit_count_rejected(const struct record *record)
{
    struct job_interval jobs = measured_jobs(record);
    uint32_t count = 0;

    for (uint32_t job = jobs.first; job < jobs.end; job++)
        count += job_has_recorded_start(record->scenario, job) &&
                 record->jobs[job].outcome == OUTCOME_REJECTED;
    return count;
}

/* The mean of the simulated less the recorded wait, over the jobs of a quota and those below it.
 * `errors_s` is room for one number for each job.
 */
static struct mean mean_error(const struct record *record, uint32_t quota, double *errors_s)
{
    const struct scenario *scenario = record->scenario;
    struct job_interval jobs = measured_jobs(record);
    size_t count = 0;

    for (uint32_t job = jobs.first; job < jobs.end; job++) {
        uint32_t own = scenario_spec(scenario, job)->quota;

        if (quota <= own && own < scenario->quotas[quota].end &&
            job_has_recorded_start(scenario, job))
            errors_s[count++] =
                record->jobs[job].wait_s - (double)job_recorded_wait_s(scenario, job);
    }
    return mean_of(errors_s, count);
}

bool misfit_is_noise(const struct record *record, int64_t resolution_s)
{
    struct recorded_waits *waits = recorded_waits_of(record);
    double *errors_s = memory_zeroed(record->job_count, sizeof *errors_s);
    bool is_noise = waits && misfit_count_rejected(record) == 0 && recorded_waits_are_close(waits);

    for (uint32_t id = 0; is_noise && id < record->scenario->quota_count; id++) {
        if (waits[id].job_count == 0)
            continue;

        /* One job gives no interval, so it can show only an error that is not small. */
        struct mean error = mean_error(record, id, errors_s);
        is_noise =
            wait_is_close(waits[id].simulated.mean_s, waits[id].recorded.mean_s) &&
            (isnan(error.margin) || fabs(error.value) <= (double)resolution_s + error.margin);
    }
    free(errors_s);
    free(waits);
    return is_noise;
}

double *misfit_by_quota(const struct record *record)
{
    const struct scenario *scenario = record->scenario;
    struct job_interval jobs = measured_jobs(record);
    double *errors = memory_zeroed(scenario->quota_count, sizeof *errors);

    for (uint32_t job = jobs.first; job < jobs.end; job++)
        if (job_has_recorded_start(scenario, job))
            errors[scenario_spec(scenario, job)->quota] +=
                record->jobs[job].outcome == OUTCOME_REJECTED
                    ? REJECTED_DISTANCE
                    : wait_distance(record->jobs[job].wait_s,
                                    (double)job_recorded_wait_s(scenario, job));
    for (uint32_t id = scenario->quota_count; id-- > 1;)
        errors[scenario->quotas[id].parent] += errors[id];
    for (uint32_t id = scenario->quota_count; id-- > 0;)
        errors[id] = errors[ROOT_QUOTA] > 0 ? sqrt(errors[id] / errors[ROOT_QUOTA]) : 0;
    return errors;
}

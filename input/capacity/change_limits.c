#include "input/capacity/change_limits.h"

#include <math.h>

#include "input/capacity/availability.h"
#include "input/run_size.h"
#include "model/capacity/calendar.h"
#include "model/capacity/outage.h"

#define MAX_NODE_CHANGES 1e8
#define MAX_RESTARTS 1e8
#define YEAR_S (365 * DAY_S)

/* What the jobs that come back after an interruption ask of one pool. */
struct pool_demand {
    double intervals; /* of its calendar */
    double job_s;     /* their durations, added up */
    double most_jobs; /* that it can hold at once */
    double failed_starts;
};

static const struct yaml *pool_key(const struct yaml *top, uint32_t pool, const char *key)
{
    return yaml_get(&yaml_as_list(yaml_get(top, "pools")).items[pool], key);
}

static bool check_calendars(const struct scenario *scenario, const struct yaml *top,
                            int64_t length_s, struct pool_demand *pools, double *intervals,
                            struct error *error)
{
    for (uint32_t pool = 0; pool < scenario->pool_count; pool++) {
        const struct calendar *calendar = scenario->pools[pool].calendar;

        if (!calendar)
            continue;

        struct timetable_size size =
            calendar_size(calendar, (struct interval){0, length_s}, change_horizon_s(scenario));
        pools[pool].intervals = size.intervals;
        size.intervals = *intervals += size.intervals;
        if (!timetable_size_check(size, error))
            return field_failed(pool_key(top, pool, "availability"), error);
    }
    return true;
}

/* Each node of an outage counts, and so does each host that may fail and each of its failures. The
 * hosts' first failures are drawn at once, and a run with no set end counts as a year at least.
 */
static double count_node_changes(const struct scenario *scenario, int64_t length_s,
                                 double *failures)
{
    const struct change_plan *plan = &scenario->changes;
    double count = 0;

    for (size_t i = 0; i < plan->outage_count; i++)
        count += plan->outages[i].where.node_count;
    for (size_t i = 0; i < plan->failure_count; i++) {
        const struct failure_process *process = &plan->failures[i];
        double hosts = (double)process->where.node_count * __builtin_popcount(process->where.hosts);
        double rate = hosts / ((double)process->mtbf_s + distribution_mean(&process->repair_s));
        struct interval run = {0, length_s};

        *failures += rate * (double)interval_overlap_s(run, process->when);
        run.to_s = scenario->duration_s < NEVER_S ? length_s : max64(length_s, YEAR_S);
        count += hosts + rate * (double)interval_overlap_s(run, process->when);
    }
    return count;
}

/* A scheduler that has no such key is counted as if a job came back at once. */
static int64_t requeue_delay_s(const struct scenario *scenario)
{
    const struct param_value *delay = policy_list_value(scenario->scheduler, "requeue_delay");

    return delay ? delay->number : 1;
}

/* How often forming a slice fails before it works, or before the run ends. */
static double count_failed_starts(const struct scenario *scenario, const struct pool *pool,
                                  int64_t left_s)
{
    double most = (double)left_s / (double)(pool->activation_s + requeue_delay_s(scenario));

    if (pool->creation_failure_ppm == PPM)
        return scenario->duration_s < NEVER_S ? most : 0; /* else the run stops by itself */
    return fmin((double)pool->creation_failure_ppm / (double)(PPM - pool->creation_failure_ppm),
                most);
}

/* Each job is taken to run in its first pool. */
static void add_up_demand(const struct scenario *scenario, int64_t length_s,
                          struct pool_demand *pools)
{
    for (uint32_t id = 0; id < scenario->table.count; id++) {
        const struct job *job = scenario_job(scenario, id);
        const struct job_spec *spec = &scenario->specs[job->spec];
        const struct demand *demand = &scenario->demands[spec->first_demand];
        const struct pool *pool = &scenario->pools[demand->pool];
        struct pool_demand *sum = &pools[demand->pool];
        int64_t left_s = max64(length_s - job->submit_s, 0), room = pool->mgpus / demand->mgpus;

        if (spec->requeues && room > 0) {
            sum->job_s += (double)min64(job->duration_s, left_s);
            sum->most_jobs = fmax(sum->most_jobs, (double)room);
        }
        if (spec->retry_on_failure && room > 0)
            sum->failed_starts += count_failed_starts(scenario, pool, left_s);
    }
}

static bool check_restarts(const struct scenario *scenario, const struct yaml *top,
                           int64_t length_s, struct pool_demand *pools, double *restarts,
                           struct error *error)
{
    add_up_demand(scenario, length_s, pools);
    for (uint32_t pool = 0; pool < scenario->pool_count; pool++) {
        const struct pool_demand *sum = &pools[pool];
        double interrupted =
            sum->intervals * fmin(sum->job_s / (double)max64(length_s, 1), sum->most_jobs);
        bool is_calendar = interrupted > sum->failed_starts;

        if ((*restarts += interrupted + sum->failed_starts) > MAX_RESTARTS)
            return field_error(
                error, pool_key(top, pool, is_calendar ? "availability" : "creation_failure_rate"),
                "this would restart jobs more than 100 million times, which is the limit; %s, or "
                "shorten the run",
                is_calendar ? "use longer windows" : "lower it");
    }
    return true;
}

static bool has_changes(const struct scenario *scenario)
{
    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        if (scenario->pools[pool].calendar || scenario->pools[pool].creation_failure_ppm > 0)
            return true;
    return scenario->changes.outage_count > 0 || scenario->changes.failure_count > 0;
}

/* `*changes` gets the number of those that the run's record will hold. */
static bool check_changes(const struct scenario *scenario, const struct yaml *top, double *changes,
                          struct error *error)
{
    int64_t length_s = run_size_length_s(scenario);
    double intervals = 0, failures = 0, restarts = 0;

    if (count_node_changes(scenario, length_s, &failures) > MAX_NODE_CHANGES)
        return field_error(error, yaml_get(top, "events"),
                           "these take a node down more than 100 million times, which is the "
                           "limit; name fewer nodes, raise `mtbf`, or shorten the run");

    struct pool_demand *pools = memory_zeroed(scenario->pool_count, sizeof *pools);
    bool ok = check_calendars(scenario, top, length_s, pools, &intervals, error) &&
              check_restarts(scenario, top, length_s, pools, &restarts, error);

    *changes = intervals + failures + restarts;
    free(pools);
    return ok;
}

bool change_limits_check(struct load *load, const struct yaml *top, struct error *error)
{
    const struct scenario *scenario = load->scenario;
    struct run_size size = run_size_of_jobs(scenario);

    if (has_changes(scenario) && !check_changes(scenario, top, &size.changes, error))
        return false;
    if (!run_size_check_memory(size, error))
        return error_at(error, (struct place){.file = load->path}, "%s", error->text);
    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        if (scenario->pools[pool].calendar)
            availability_warn_if_never_usable(load, &scenario->pools[pool]);
    return true;
}

/* The limits that bound the time and memory of a run: on the workers that it places, and on the
 * steps of utilization that it reads one by one.
 */
#include "input/jobs/specs.h"

#include <math.h>

#include "model/usage.h"

#define MAX_WORKERS_AT_ONCE 5e6 /* in one pool */
#define MAX_WORKERS_IN_ALL 1e9
#define MAX_STEPS_READ 2e9

/* What the specs so far ask of one pool. */
struct pool_workers {
    double at_once; /* if each spec had the pool to itself */
    double room;    /* for the smallest workers */
};

static double counted_workers(const struct scenario *scenario, const struct demand *demand)
{
    const struct pool *pool = &scenario->pools[demand->pool];

    return pool->kind == POOL_FLAT || demand->mgpus > pool->mgpus
               ? 0
               : (double)(demand->gang.workers - 1);
}

/* An error names no file or line. */
static bool add_spec(const struct scenario *scenario, const struct job_spec *spec, double job_count,
                     struct pool_workers *pools, double *in_all, struct error *error)
{
    double most = 0;

    for (uint32_t i = spec->first_demand; i < spec_demand_end(spec); i++) {
        const struct demand *demand = &scenario->demands[i];
        const struct pool *pool = &scenario->pools[demand->pool];
        struct pool_workers *sum = &pools[demand->pool];
        double workers = job_count * counted_workers(scenario, demand);
        double room = (double)pool->mgpus / (double)demand->gang.worker_mgpus;

        if (workers == 0)
            continue;
        most = fmax(most, workers);
        sum->at_once += fmin(workers, room);
        sum->room = fmax(sum->room, room);
        if (fmin(sum->at_once, sum->room) > MAX_WORKERS_AT_ONCE)
            return error_input(error,
                               "pool \"%s\" could have more than 5 million workers at once, which "
                               "is the limit; ask for fewer and larger %s",
                               pool->name, pool->kind == POOL_CUBES ? "`slices`" : "`workers`");
    }
    return (*in_all += most) <= MAX_WORKERS_IN_ALL ||
           error_input(error, "the jobs have more than 1,000 million workers in all, which is the "
                              "limit; ask for fewer and larger `workers`, or make the pool flat");
}

static bool worker_limits_check(const struct scenario *scenario, const struct job_store *store,
                                struct error *error)
{
    double most = 0, in_all = 0;

    for (uint32_t i = 0; i < scenario->demand_count; i++)
        most = fmax(most, counted_workers(scenario, &scenario->demands[i]));
    if (most * scenario->table.count <= MAX_WORKERS_AT_ONCE)
        return true;

    uint32_t *job_counts = memory_zeroed(scenario->spec_count, sizeof *job_counts), id = 0;
    struct pool_workers *pools = memory_zeroed(scenario->pool_count, sizeof *pools);

    for (uint32_t job = 0; job < scenario->table.count; job++)
        job_counts[scenario_job(scenario, job)->spec]++;
    while (id < scenario->spec_count &&
           add_spec(scenario, &scenario->specs[id], job_counts[id], pools, &in_all, error))
        id++;
    free(job_counts);
    free(pools);
    return id == scenario->spec_count ||
           error_at(error, store->requests.places.items[id], "%s", error->text);
}

static double steps_read(const struct scenario *scenario, const struct job *job)
{
    const struct job_spec *spec = &scenario->specs[job->spec];
    const struct profile *profile = &scenario->table.profiles[job->profile];
    const struct pool *pool = &scenario->pools[scenario->demands[spec->first_demand].pool];
    bool has_speed = pool->speed_ppm != PPM && !spec_is_service(spec);
    int64_t lap_s = max64(profile->period_s, profile->steps[profile->count - 1].from_s + 1);

    if ((!has_speed && spec->idle_timeout_s == 0) || job->submit_s >= scenario->duration_s)
        return 0;
    return (double)profile->count * fmin((double)job->duration_s / (double)lap_s,
                                         has_speed && profile->period_s ? FEW_LAPS : 1);
}

static bool reading_limit_check(const struct scenario *scenario, const struct job_store *store,
                                struct error *error)
{
    const struct job_table *table = &scenario->table;
    double longest = 0, steps = 0;

    for (uint32_t i = 0; i < table->profile_count; i++)
        longest = fmax(longest, (double)table->profiles[i].count);
    if (longest * FEW_LAPS * table->count <= MAX_STEPS_READ)
        return true;
    for (const struct job *job = table->jobs; job < table->jobs + table->count; job++)
        if ((steps += steps_read(scenario, job)) > MAX_STEPS_READ)
            return error_at(error, store->requests.places.items[job->spec],
                            "with an `idle_timeout` or a pool's `speed`, the jobs go through more "
                            "than 2,000 million steps of utilization, which is the limit; use "
                            "longer steps");
    return true;
}

bool spec_limits_check(const struct scenario *scenario, const struct job_store *store,
                       struct error *error)
{
    return worker_limits_check(scenario, store, error) &&
           reading_limit_check(scenario, store, error);
}

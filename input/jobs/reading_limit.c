/* The limit on the steps of utilization that a run goes through one by one. */
#include "input/jobs/specs.h"

#include <math.h>

#include "model/usage.h"

#define MAX_STEPS_READ 2e9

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

bool reading_limit_check(const struct scenario *scenario, const struct job_store *store,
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

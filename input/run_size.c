#include "input/run_size.h"

#include <math.h>

#include "base/memory_limit.h"

/* These are a little below what runs were measured to take, so that no run is refused that fits. */
enum { JOB_BYTES = 100, QUEUED_BYTES = 200, QUEUED_POOL_BYTES = 64, CHANGE_BYTES = 40 };

#define MEGABYTE 1e6
#define ALWAYS_FITS_BYTES (32 * MEGABYTE)

bool run_size_check_memory(struct run_size size, struct error *error)
{
    double job_bytes = size.jobs * JOB_BYTES + size.name_bytes + size.queued * QUEUED_BYTES +
                       size.queued_pools * QUEUED_POOL_BYTES;
    double bytes = job_bytes + size.changes * CHANGE_BYTES;

    if (bytes < ALWAYS_FITS_BYTES)
        return true;

    struct memory_limit limit = memory_limit_find("");
    bool is_jobs = job_bytes > bytes / 2;
    return bytes <= (double)limit.bytes ||
           error_input(
               error,
               "about %.3g million %s need at least %.0f MB of memory, and this process may have "
               "%.0f MB (%s); %s, or give it more memory",
               (is_jobs ? size.jobs : size.changes) / 1e6,
               is_jobs ? "jobs" : "restarts and changes of capacity", bytes / MEGABYTE,
               (double)limit.bytes / MEGABYTE, limit.source,
               is_jobs ? "lower the count, rate or scale, shorten the run" : "shorten the run");
}

struct run_size run_size_of_jobs(const struct scenario *scenario)
{
    const struct job_table *table = &scenario->table;
    struct run_size size = {table->count, .name_bytes = (double)table->names_size};

    for (uint32_t first = 0, end = 0; first < table->count; first = end) {
        uint64_t pools = 0;

        for (; end < table->count && table->jobs[end].submit_s == table->jobs[first].submit_s;
             end++)
            pools += scenario_spec(scenario, end)->demand_count - 1;
        size.queued = end - first > size.queued ? end - first : size.queued;
        size.queued_pools = (double)pools > size.queued_pools ? (double)pools : size.queued_pools;
    }
    return size;
}

/* The seconds for which a job is sure to want GPUs in its first pool. */
static double least_length_s(const struct scenario *scenario, const struct job *job)
{
    const struct job_spec *spec = &scenario->specs[job->spec];
    const struct demand *demand = &scenario->demands[spec->first_demand];
    const struct pool *pool = &scenario->pools[demand->pool];

    if (demand->mgpus > pool->mgpus || !spec->requeues || spec->idle_timeout_s ||
        spec->max_runtime_s)
        return 0;
    return spec_is_service(spec) ? job->duration_s
                                 : (double)job->duration_s * PPM / (double)pool->speed_ppm;
}

/* The run lasts until its longest job can end, and until all its GPUs can have done all the work.
 */
int64_t run_size_length_s(const struct scenario *scenario)
{
    double end_s = 0, work = 0, mgpus = (double)scenario_capacity_mgpus(scenario);

    if (scenario->duration_s < NEVER_S)
        return scenario->duration_s;
    for (uint32_t id = 0; id < scenario->table.count; id++) {
        const struct job *job = scenario_job(scenario, id);
        const struct job_spec *spec = &scenario->specs[job->spec];
        double length_s = least_length_s(scenario, job);

        end_s = fmax(end_s, (double)job->submit_s + length_s);
        if (!spec_is_service(spec))
            work += length_s * (double)scenario->demands[spec->first_demand].mgpus;
    }
    return (int64_t)fmin(fmax(end_s, work / fmax(mgpus, 1)), (double)MAX_TIME_S);
}

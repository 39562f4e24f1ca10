/* specs.h - a job's request, resolved against one scenario's pools and module defaults. */
#ifndef INPUT_JOBS_SPECS_H
#define INPUT_JOBS_SPECS_H

#include "input/jobs/modules.h"
#include "input/jobs/store.h"

/* Would a job with these values resolve, as a new request? It adds to the store's `demand_count`.
 * An error names no file or line.
 */
bool specs_check(const struct load *load, const struct modules *modules, struct job_store *store,
                 const struct job_values *values, struct error *error);

/* Fill in the scenario's specs and demands, in time that goes with the requests, not the jobs. */
bool specs_resolve(struct load *load, const struct modules *modules, const struct job_store *store,
                   struct error *error);

/* The limits on workers and on steps of utilization, which specs_resolve checks.
 *
 * A flat pool places no workers, and neither does a job that is larger than its pool. The first
 * worker of each job is not counted. A job's steps count if it has an `idle_timeout`, or if its
 * first pool has a `speed` other than 1.
 */
bool spec_limits_check(const struct scenario *scenario, const struct job_store *store,
                       struct error *error);

#endif

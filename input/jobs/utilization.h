/* utilization.h - a job's `utilization`, in any of its forms, as a profile of the job table.
 *
 * The key's value is a share in millionths, or NO_READING, or below that a form that was read here.
 */
#ifndef INPUT_JOBS_UTILIZATION_H
#define INPUT_JOBS_UTILIZATION_H

#include "base/random/random.h"
#include "input/jobs/series_cache.h"
#include "input/jobs/store.h"
#include "input/series/identity.h"

/* Drawn utilization is this fine, so that a million jobs share a thousand profiles. */
#define UTILIZATION_STEP_PPM (PERCENT_PPM / 10)

struct utilization *utilization_create(struct load *load, struct series_cache *series,
                                       struct job_store *store);
void utilization_destroy(struct utilization *utilization);

/* A number, `{gpu, memory}`, a list of steps or `{file, ...}`. */
bool utilization_read(struct utilization *utilization, const struct yaml *node, int64_t *value,
                      struct error *error);

/* Does a value's profile differ from job to job? */
bool utilization_varies(const struct utilization *utilization, int64_t value);

/* For a value that does not vary. */
uint32_t utilization_shared_profile(struct utilization *utilization, int64_t value);

/* For one that does. Where it depends on the other jobs, this is a stand-in until
 * utilization_finish. */
uint32_t utilization_own_profile(struct utilization *utilization, int64_t value,
                                 const struct job_identity *job, struct random *random);

/* Once the store has all its jobs, match them to their readings, and tell the user what share of
 * the GPU-hours found a series, and by what.
 */
void utilization_finish(struct utilization *utilization);

#endif

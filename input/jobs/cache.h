/* cache.h - the job tables of one scenario file, each built once and shared.
 *
 * Two loads get the same table if they agree on the workloads, the names of the pools and quotas,
 * the clock, and the seed where anything is drawn. A table that falls out of use is kept for a
 * while, since a sweep loads and unloads one scenario after another. Any thread may call any of
 * this.
 */
#ifndef INPUT_JOBS_CACHE_H
#define INPUT_JOBS_CACHE_H

#include "input/jobs/modules.h"
#include "input/jobs/store.h"

struct job_cache *job_cache_create(void);
void job_cache_destroy(struct job_cache *cache);

/* Give the scenario its job table and the notes on it, and settle its start. `changes` is any text
 * that differs whenever `workloads` does. NULL on failure.
 */
const struct job_store *job_cache_take(struct job_cache *cache, struct load *load,
                                       const struct modules *modules, const struct yaml *workloads,
                                       const char *changes, struct error *error);

/* Release a table. One that did not come from the cache is ignored. */
void job_cache_release(struct job_cache *cache, const struct job_table *table);

#endif

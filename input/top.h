/* top.h - a scenario from the top mapping of its YAML, each part in the order of load.h. */
#ifndef INPUT_TOP_H
#define INPUT_TOP_H

#include "input/jobs/cache.h"

/* Is it a mapping of a scenario's keys? Their values are not looked at. */
bool top_check_keys(const struct yaml *top, struct error *error);

/* The error for a file that is no scenario at all. `what` says what it is. It returns false. */
bool top_refuse_file(struct place place, const char *what, struct error *error);

/* `seed` replaces the file's, unless it is NULL. `workload_changes` tells this tree's `workloads`
 * from others of the same file; see jobs/cache.h. Even after a failure, the scenario may hold a
 * table of the cache. */
bool top_read(struct load *load, const struct yaml *top, const uint64_t *seed,
              struct job_cache *cache, const char *workload_changes, struct error *error);

#endif

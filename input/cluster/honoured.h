/* honoured.h - refuse each setting that the scenario's scheduler would otherwise ignore. */
#ifndef INPUT_CLUSTER_HONOURED_H
#define INPUT_CLUSTER_HONOURED_H

#include "input/jobs/store.h"

/* Check the keys of every quota, pool, module and workload, and the columns of every trace, against
 * the scheduler's `honours`. Then call its `validate`. The quotas and the jobs must have been read.
 */
bool honoured_check(struct load *load, const struct yaml *top, const struct job_store *store,
                    struct error *error);

bool honoured_allows_overcommit(const struct scenario *scenario);

/* The scheduler's own keys on one quota. Those of another scheduler are an error. One that is
 * named `cpus` or `memory` makes the scenario count that resource.
 */
bool honoured_read_own_keys(struct load *load, const struct yaml *map, struct quota *quota,
                            struct error *error);

#endif

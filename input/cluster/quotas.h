/* quotas.h - a scenario's `quotas`. */
#ifndef INPUT_CLUSTER_QUOTAS_H
#define INPUT_CLUSTER_QUOTAS_H

#include "input/load.h"

/* The root's name, where the file has no one entry at the top. */
#define DEFAULT_ROOT "cluster"

/* Fill in the scenario's tree from the file's `top` mapping. `default_pool`, unless it is NULL,
 * gets the root's size. The result has each quota's own `modules` node or NULL, and the caller
 * frees it. It is NULL on failure. */
const struct yaml **quotas_read(struct load *load, const struct yaml *top,
                                struct pool *default_pool, struct error *error);

/* The mapping of a root named DEFAULT_ROOT that has the list `quotas` as its children. */
const struct yaml *quotas_default_root(const struct yaml *quotas, struct arena *arena);
bool quotas_is_default_root(const struct yaml *map);

#endif

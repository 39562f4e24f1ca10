/* pools.h - a scenario's `pools`. */
#ifndef INPUT_CLUSTER_POOLS_H
#define INPUT_CLUSTER_POOLS_H

#include "input/load.h"

#define DEFAULT_POOL "default"

/* Some equal nodes. `gpus` and `host` are what each of them has. */
struct node_group {
    int64_t count, gpus;
    struct host host;
};

/* Fill in the scenario's pools, and return them so that the caller can add what is known only
 * later: their calendars, and the size of the default pool if `node` lists none. It is NULL on
 * failure. */
struct pool *pools_read(struct load *load, const struct yaml *node, struct error *error);

/* Add their calendars, once the start is settled. */
bool pools_read_calendars(struct load *load, const struct yaml *node, struct pool *pools,
                          struct error *error);

#endif

/* targets.h - the pool, nodes, cubes and hosts that an event names. */
#ifndef INPUT_CAPACITY_TARGETS_H
#define INPUT_CAPACITY_TARGETS_H

#include "input/load.h"
#include "model/capacity/outage.h"

#define TARGET_KEYS "pool", "nodes", "cube", "hosts"

/* The event's `pool`, which may be left out where there is only one. */
bool targets_read_pool(const struct load *load, const struct yaml *event, uint32_t *pool,
                       struct error *error);

/* In order, and none touching another. */
struct targets {
    struct host_range *ranges;
    size_t count;
};

/* Each of `nodes`, `cube` and `hosts` is a number, a range such as 0-7, or a list of those, and
 * means all of them when left out. The ranges live in the scenario's arena.
 */
bool targets_read(struct load *load, const struct yaml *event, struct targets *targets,
                  struct error *error);

#endif

/* outages.h - the events that take nodes or hosts out of use, as planned or at random. */
#ifndef INPUT_CAPACITY_OUTAGES_H
#define INPUT_CAPACITY_OUTAGES_H

#include "input/load.h"
#include "model/capacity/outage.h"

/* All zeroes is empty. The caller frees both lists. */
struct outage_plan {
    VEC(struct outage) outages;
    VEC(struct failure_process) failures;
    uint64_t last_seeds[MAX_POOLS]; /* of each pool's latest failure event, or 0 */
};

/* An event with that kind's name as a key: {at, pool, nodes, down} or {at, pool, cube, hosts,
 * down}. */
bool outages_read(struct load *load, const struct yaml *event, enum outage_kind kind,
                  struct outage_plan *plan, struct error *error);

/* An event with `failures: {mtbf, repair}`. */
bool outages_read_failures(struct load *load, const struct yaml *event, struct outage_plan *plan,
                           struct error *error);

#endif

/* kept.h - refuse children that keep more GPUs than their parent has. */
#ifndef INPUT_CAPACITY_KEPT_H
#define INPUT_CAPACITY_KEPT_H

#include "input/load.h"

/* Where the sizes first go wrong. */
struct kept_excess {
    uint32_t quota;             /* the parent */
    const struct resize *cause; /* one of the scenario's, or NULL for the sizes as written */
};

/* Check the sizes as written, and again after each second that has resizes. A failure fills in
 * `excess`, and has no place. It takes time in proportion to the quotas, and to the resizes times
 * the depth of the tree.
 */
bool kept_check(const struct scenario *scenario, struct kept_excess *excess, struct error *error);

#endif

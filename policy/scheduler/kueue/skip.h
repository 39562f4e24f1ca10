/* skip.h - an accelerator: pass over heads that are sure to fail, and cycles that have no other.
 *
 * After each release of quota, Kueue tries every inadmissible shape of the tree again, one of each
 * queue in each cycle. Most of those cycles do nothing but set their heads aside once more.
 */
#ifndef POLICY_SCHEDULER_KUEUE_SKIP_H
#define POLICY_SCHEDULER_KUEUE_SKIP_H

#include "policy/scheduler/kueue/search.h"

/* How many cycles are sure to do nothing but set heads aside, and are not the last. */
size_t skip_count_cycles(const struct kueue_cache *cache);

/* Set aside the heads of that many cycles, and those of the next that are sure to fail with no
 * effect on any other. List the queues whose heads that cycle must still plan. Returns whether it
 * has set aside any head of that cycle.
 */
bool skip_to_next_heads(struct target_search *search, size_t cycles, queue_list *offering);

#endif

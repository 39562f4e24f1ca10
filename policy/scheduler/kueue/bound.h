/* bound.h - an accelerator: a quick upper bound on what a job could get, even by evicting.
 *
 * An eviction frees no more than its victim uses, and another queue loses jobs only while it is
 * over. So the bound is the free quota, plus the use of the job's own queue and of the queues that
 * are over, at the priorities that the job may evict.
 */
#ifndef POLICY_SCHEDULER_KUEUE_BOUND_H
#define POLICY_SCHEDULER_KUEUE_BOUND_H

#include "policy/scheduler/kueue/cache.h"

/* It is NULL under ACCEL_OFF, and lasts as long as the cache. */
struct kueue_bound *bound_create(struct kueue_cache *cache);

/* Tell it that a job of a queue has started or stopped, or that the forest has new sizes. */
void bound_note_use(struct kueue_bound *bound, struct cluster_queue *queue, uint32_t flavor);
void bound_note_sizes(struct kueue_bound *bound);

/* These hold only between cycles, and in a cycle before its first hold. */

/* Is it sure that a request neither fits nor finds victims? */
bool bound_rules_out(struct kueue_bound *bound, const struct cluster_queue *queue, int priority,
                     const struct flavor_request *request);

/* The same, for every option of a shape. */
bool bound_rules_out_shape(struct kueue_bound *bound, const struct job_shape *shape);

/* A quicker and looser test. It returns the first of a queue's slots from `at` that
 * it does not rule out, or else `end`.
 */
size_t bound_find_chance(struct kueue_bound *bound, struct cluster_queue *queue, size_t at,
                         size_t end);

#endif

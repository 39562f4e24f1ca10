/* queue_ops.h - a queue policy's interface, which says which of a quota's jobs are offered.
 *
 * A queue is ordered by priority, then `sort_key`, then submit time and input order. With no
 * function at all, it offers every job.
 */
#ifndef POLICY_QUEUE_OPS_H
#define POLICY_QUEUE_OPS_H

#include "policy/hooks.h"
#include "policy/scheduler.h"

struct job_key;
struct offer;
struct queue;

/* Asked about an ordinary offer that can start now by evicting `victims`, who are chosen in
 * `youngest` order. Returns NEVER_S if the job may start. Otherwise it returns the second by which
 * the attempt would have to end to be allowed, and explains that in `why`, unless `why` is NULL.
 * Later-ranked offers that do not end by then are taken to be held back too, if they have the same
 * victims, and differ only in their user, module, `preemptible` or in a lower priority.
 */
typedef int64_t hold_back_function(struct policy_instance *self, const struct offer *offer,
                                   const struct victims *victims, struct wait *why);

struct queue_ops {
    struct policy_spec spec; /* its keys stand under `scheduler` */
    struct policy_hooks hooks;

    /* Optional. The key of the last entry that a queue offers, or ALL_OFFERED. The queue is not
     * empty. The answer may depend only on the queue's classes and their first entries.
     */
    uint64_t (*last_offered)(const struct queue *queue);
    /* Optional. Hold back an offer that could otherwise start. */
    hold_back_function *hold_back;
    /* Optional. A term of the rank, between priority and submit time. It is 0 or more, and depends
     * only on the quota and the user. */
    int64_t (*rank_term)(struct policy_instance *self, const struct job_key *key);

    /* For the accelerators: the offered jobs of one class stand in order of submit time, so only
     * the first need be tested. That is so unless `sort_key` reorders several offered jobs.
     */
    bool offers_in_submit_order;
};

static inline const struct queue_ops *queue_ops_of(const struct quota *quota)
{
    return (const struct queue_ops *)quota->queue;
}

#endif

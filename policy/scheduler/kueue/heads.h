/* heads.h - the jobs that the queues offer in one cycle, and the order in which they are handled.
 */
#ifndef POLICY_SCHEDULER_KUEUE_HEADS_H
#define POLICY_SCHEDULER_KUEUE_HEADS_H

#include "policy/scheduler/kueue/plan.h"

struct queue_head {
    struct pending_job *pending;
    struct cluster_queue *queue;
    struct flavor_plan plan;
    size_t first_target, target_count; /* among the cycle's targets */
    int64_t order;                     /* the job's pending_order */
};

/* Under fair sharing: the head that a node passes up, and the node's share with that head. */
struct match_winner {
    struct queue_head *head; /* or NULL */
    struct flavor_request added;
    bool is_over;
    struct dominant_share share;
};

struct heads {
    const struct kueue_cache *cache;
    VEC(struct queue_head) list;
    VEC(struct queue_head *) sorted; /* in classical sharing */
    size_t next; /* in `sorted`, or else in `list`: all before it have been taken */
    struct match_winner *winners; /* by node; NULL in classical sharing */
    const struct queue_head *last_taken;
};

struct heads heads_make(const struct kueue_cache *cache);
void heads_free(struct heads *heads);

/* Call it once `list` has the planned heads. Then take every one of them. */
void heads_begin(struct heads *heads);

/* The next to handle, or NULL. Between two calls, only the use of the last one's queue may change.
 */
struct queue_head *heads_take(struct heads *heads);

#endif

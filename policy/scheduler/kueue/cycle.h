/* cycle.h - one of Kueue's scheduling cycles. docs/kueue.md states its rules.
 *
 * A cycle sets jobs aside as inadmissible, sets their bookmarks, and makes some of them sticky. It
 * leaves the quota's use as it found it, and lists the evictions and admissions for the engine to
 * carry out.
 */
#ifndef POLICY_SCHEDULER_KUEUE_CYCLE_H
#define POLICY_SCHEDULER_KUEUE_CYCLE_H

#include "policy/scheduler/kueue/heads.h"

/* Quota that counts as a queue's use until the cycle ends. */
struct quota_hold {
    struct quota_node *queue;
    struct flavor_request request;
};

typedef VEC(const struct queue_head *) head_list;

struct cycle {
    struct kueue_cache *cache;
    struct target_search search;
    queue_list offering; /* the ready queues that the accelerator has not left out */
    struct heads heads;
    target_list planned; /* the targets of all the heads */
    target_list evicted;
    VEC(struct quota_hold) holds;

    /* The outcome. */
    head_list preemptors, admitted;
    bool has_set_aside;
    uint64_t bookmarks; /* a hash of the bookmarks, to tell whether cycles repeat themselves */
};

struct cycle cycle_make(struct kueue_cache *cache);
void cycle_free(struct cycle *cycle);

/* The cache's `ready_queues` are up to date. `skipped_cycles` is from skip_count_cycles, or 0. */
void cycle_run(struct cycle *cycle, size_t skipped_cycles);

#endif

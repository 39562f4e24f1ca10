/* queue.h - the one queue of all accounts and partitions.
 *
 * A job whose QOS may preempt another's goes before it. Otherwise the order is (1) the higher
 * partition tier, (2) the higher priority, (3) the earlier submit, (4) the lower id. Where these
 * rules form a circle, the next job is the best of those that no remaining job may preempt.
 *
 * Under multifactor priority, a requeued job's submit time is the time of its requeue. It keeps its
 * old priority until the next period. Under basic priority it keeps its place.
 *
 * Jobs that differ only in their age and time limit form an equivalence class, and never change
 * places in it. So a new period sorts only the classes, and a pass skips a whole class at once. No
 * cost grows with the number of waiting jobs, but for the logarithm of an insertion.
 */
#ifndef POLICY_SCHEDULER_SLURM_QUEUE_H
#define POLICY_SCHEDULER_SLURM_QUEUE_H

#include "base/slab.h"
#include "policy/scheduler/slurm/limits.h"
#include "policy/scheduler/slurm/priority.h"

/* A job's place in the queue. The lower goes first. */
struct queue_rank {
    uint64_t major, minor;
    struct pending *pending;
};

struct job_class {
    const struct job_kind *kind;
    struct treap jobs;       /* by submit and id */
    struct queue_rank first; /* as its lane lists it */
    double priority_parts;   /* all but the age */
    uint32_t kept_priority;  /* for the class of one requeued job, until the next period; else 0 */
};

/* What the jobs of one shape, account and user share. */
struct job_kind {
    const struct shape *shape;
    struct limit_checks *checks; /* by request */
    uint32_t user, association;
    double fixed_priority;
    struct job_class fresh, requeued; /* a requeued job is eligible later than its submit */
};

struct pending {
    struct treap_node in_class;
    struct job_state *job;
    struct job_kind *kind;
    struct job_class *job_class;
    int64_t eligible_s, limit_s;
    int64_t may_evict_s;
};

struct queue_ranks {
    struct queue_rank *items;
    size_t count, room;
};

/* The classes of one QOS that takes part in preemption, or those of all the other QOS. */
struct lane {
    struct queue_ranks firsts; /* the first job of each class, in order */
    VEC(struct lane *) victims;

    /* During a walk. */
    size_t next_first;
    struct queue_ranks followers; /* a heap of the next job of each class that has been met */
    uint32_t preemptor_count;     /* of the lanes that are not finished */
    bool is_finished;
};

struct slurm_queue {
    struct slurm_site *site;
    struct limits *limits;
    const struct priorities *priorities;
    struct intern kind_ids;
    VEC(struct job_kind *) kinds;
    struct lane *lanes, **lane_of_qos;
    uint32_t lane_count;
    size_t job_count, *job_counts; /* the second is by partition */
    struct slab pendings, kept_classes;
    struct arena arena;

    struct pending *last_met; /* in a walk, unless its class is skipped */
};

void slurm_queue_start(struct slurm_queue *queue, struct slurm_site *site, struct limits *limits,
                       const struct priorities *priorities);
void slurm_queue_end(struct slurm_queue *queue);

struct job_kind *slurm_queue_kind_of(struct slurm_queue *queue, const struct job_state *job);

/* `old_priority` is what a requeued job had when it last started. The result is `job->queued`. */
void slurm_queue_add(struct slurm_queue *queue, struct job_state *job, uint32_t old_priority);
void slurm_queue_remove(struct slurm_queue *queue, struct pending *pending);
/* Call it after each period. */
void slurm_queue_reorder(struct slurm_queue *queue);

uint32_t slurm_queue_priority(const struct slurm_queue *queue, const struct pending *pending);

/* Meet the jobs in order. The queue must not change during a walk. NULL is the end. */
void slurm_queue_begin_walk(struct slurm_queue *queue);
struct pending *slurm_queue_next(struct slurm_queue *queue);

/* Leave the other jobs of the last job's class out of this walk. */
static inline void slurm_queue_skip_class(struct slurm_queue *queue)
{
    queue->last_met = NULL;
}

#endif

/* queue.h - a ClusterQueue's pending jobs, in the order in which it offers them.
 *
 * Jobs of one priority with equal requests have one shape, and they become inadmissible and ready
 * together. So the queue keeps its shapes in order, each at the place of its first job. No step
 * costs more than the number of shapes and the logarithm of the number of jobs.
 */
#ifndef POLICY_SCHEDULER_KUEUE_QUEUE_H
#define POLICY_SCHEDULER_KUEUE_QUEUE_H

#include "base/heap.h"
#include "policy/scheduler/kueue/quota.h"

/* A queued job. The `queued` of its state points here. */
struct pending_job {
    struct job_state *job;
    struct job_shape *shape;
    int64_t order;          /* its pending_order */
    uint32_t bookmark;      /* the place among its queue's flavors at which its next scan begins */
    int64_t bookmark_cycle; /* in which that was set */
};

/* One of the queue's flavors that a job may use. */
struct flavor_option {
    uint32_t position; /* among the queue's flavors */
    struct flavor_request request;
};

struct job_shape {
    struct cluster_queue *queue;
    int priority;
    uint32_t option_count;
    const struct flavor_option *options; /* by position */
    uint32_t job_count;
    struct pending_job *first; /* that of the top of `jobs` */
    struct heap jobs; /* of job ids. Below the top, it may still hold some that have left */
};

/* For bound.c: a shape is sure to fail unless its queue's cohort has one of these two amounts. */
struct cohort_need {
    int64_t free, with_home;
};

struct shape_slot {
    int64_t order;
    struct job_shape *shape;
    /* For bound.c, which then need not read the shape. */
    int priority;
    struct {
        int64_t amount; /* the least that any of the shape's options asks for */
        struct cohort_need need;
    } of[RESOURCE_COUNT];
};

/* Each cycle reads the first members of every ready queue, so they are kept together. */
struct cluster_queue {
    /* The shapes that have jobs: first the inadmissible ones, and then the ready ones, in order. */
    VEC(struct shape_slot) slots;
    size_t inadmissible_count;
    bool is_unsorted; /* the inadmissible shapes are not all in order, and before the ready ones */
    bool is_listed;   /* among the queues that may have a ready job */
    uint32_t bookmark_count;
    struct queue_policy policy;

    /* For the accelerators. */
    bool knows_needs;               /* the slots' needs and `least_needs` are up to date */
    uint8_t resource_count;         /* its shapes ask for none of the resources from this one on */
    size_t hopeless_count;          /* of its next ready shapes, as far as skip.c has counted */
    struct bound_note *cohort_note; /* set if the cohort's room is the same for its siblings */
    struct cohort_need least_needs[RESOURCE_COUNT]; /* of all the slots */

    struct pending_job *sticky; /* a job that has evicted, and is offered first until it starts */
    int64_t changed_cycle; /* the last during or after which one of its jobs started or stopped */
    struct quota_node *node;
    struct cohort_tree *tree;
    uint32_t flavor_count;
    const uint32_t *flavors;
    struct admitted_jobs *admitted; /* by flavor */
};

/* Lower for the job that goes first. Of two jobs that are submitted together, Kueue takes the one
 * with the lower UID, and here that is the later one in the input.
 */
static inline int64_t pending_order(const struct job_state *job)
{
    int64_t input_rank = ((INT64_C(1) << JOB_ID_BITS) - 1) - job->input->input_order;
    int64_t priority_rank = MAX_PRIORITY - job->spec->priority;

    return (priority_rank << 32 | job->input->submit_s) << JOB_ID_BITS | input_rank;
}

static inline size_t queue_ready_count(const struct cluster_queue *queue)
{
    return queue->slots.count - queue->inadmissible_count;
}

/* The job of a shape that the queue offers. The shape has one. */
static inline struct pending_job *shape_head(const struct job_shape *shape)
{
    struct pending_job *sticky = shape->queue->sticky;

    return sticky && sticky->shape == shape ? sticky : shape->first;
}

/* The job that the queue offers. It has a ready one. */
static inline struct pending_job *queue_head(const struct cluster_queue *queue)
{
    return shape_head(queue->slots.items[queue->inadmissible_count].shape);
}

/* A new job of an inadmissible shape is inadmissible at once. */
void queue_add(struct pending_job *pending);
void queue_remove(struct pending_job *pending, const struct cluster *cluster);

/* The job is the queue's head. It then stays the first to be offered whenever it is ready. */
void queue_make_sticky(struct pending_job *pending);
void queue_set_bookmark(struct pending_job *pending, uint32_t bookmark, int64_t cycle);

void queue_requeue_inadmissible(struct cluster_queue *queue);
bool shape_is_inadmissible(const struct job_shape *shape);

#endif

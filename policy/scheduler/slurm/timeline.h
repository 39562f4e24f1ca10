/* timeline.h - an accelerator: when each node will have room for a worker, by the time limits.
 *
 * A plain forecast removes the running jobs from their nodes one by one, in every try of every
 * waiting job. But the time at which one node has room depends only on the size of the worker and
 * on whom its job may preempt. So each such pair has a timeline, which keeps the nodes in the order
 * of that time. A start or an end changes only the entries of its own nodes, and that is done when
 * the timeline is next read. A query takes a few operations on sets of nodes, however many jobs
 * run.
 */
#ifndef POLICY_SCHEDULER_SLURM_TIMELINE_H
#define POLICY_SCHEDULER_SLURM_TIMELINE_H

#include "base/heap.h"
#include "policy/scheduler/slurm/site.h"

/* Two times that come before every second of a run. */
enum {
    ROOM_NOW_S = -2,            /* the node has room as it is */
    ROOM_AFTER_EVICTION_S = -1, /* it has room without the jobs that may be preempted */
};

/* The timelines that one request reads. */
struct request_timelines {
    const struct node_need *need;
    struct timeline *worker, *rest; /* `rest` is NULL if there is no smaller worker */
    struct timeline *ends;          /* of the jobs on each node that it may not preempt */
};

struct timeline_keys {
    int64_t *items;
    size_t count, room;
};

/* All zeroes is the accelerator turned off. */
struct timelines {
    const struct slurm_site *site;
    struct pool_occupancy *pools;
    struct intern ids;
    VEC(struct timeline *) all;
    VEC(struct request_timelines) of_request;
    size_t node_count;           /* of all the timelines together */
    struct heap new_keys;        /* scratch space for sorting */
    struct timeline_keys merged; /* likewise */
    struct arena arena;
};

void timelines_start(struct timelines *timelines, const struct slurm_site *site);
void timelines_end(struct timelines *timelines);

/* A job has started (`sign` 1) or ended (-1), or its `limit_end_s` or `is_candidate` is new (0). */
void timelines_note_job(struct timelines *timelines, const struct running_job *job, int sign);

/* The result is valid until the next call of timelines_of or timelines_note_job. It is NULL if the
 * accelerator is off, or if a new timeline would take too much memory.
 */
const struct request_timelines *timelines_of(struct timelines *timelines, const struct shape *shape,
                                             const struct request *request);

/* Each of the following looks only at the `usable` nodes. A time may be NEVER_S. */

/* Does the request fit at ROOM_NOW_S, or at ROOM_AFTER_EVICTION_S? */
bool timelines_fit(const struct request_timelines *own, const uint64_t *usable, int64_t at_s);
/* The first time at which it fits. */
int64_t timelines_first_fit_s(const struct request_timelines *own, const uint64_t *usable);
/* The first end of a job that it may not preempt; and the last up to `until_s`, which must exist.
 */
int64_t timelines_first_end_s(const struct request_timelines *own, const uint64_t *usable);
int64_t timelines_last_end_s(const struct request_timelines *own, const uint64_t *usable,
                             int64_t until_s);
/* Set the pool's trial to the nodes that have room at a time, so that trial_choose can follow. */
void timelines_set_trial(const struct request_timelines *own, const uint64_t *usable, int64_t at_s);

#endif

/* job_state.h - a job between its arrival and its end, and its allocation while it has one. */
#ifndef MODEL_STATE_JOB_STATE_H
#define MODEL_STATE_JOB_STATE_H

#include "model/record.h"
#include "model/state/footprint.h"

#define JOB_ID_BITS 27 /* for sort keys that end in a job's id */
_Static_assert(MAX_JOBS <= 1 << JOB_ID_BITS, "a job id must fit its bits");

/* A job is queued, or has an allocation, or else waits to return to its queue at `returns_s`. */
struct job_state {
    const struct job *input;
    const struct job_spec *spec;
    struct allocation *allocation;
    void *queued;     /* the scheduler may keep anything here while the job is queued */
    int64_t queued_s; /* its time in the queue counts from here */
    int64_t returns_s;
    uint32_t id;
    uint32_t first_demand;                      /* the first in whose pool it could ever run */
    uint32_t progress_s, held_s, attempt_count; /* of the attempts that are over */
    uint8_t slice_state; /* enum slice_state as last recorded, or SLICE_STATE_COUNT */
    bool is_queued, is_counted_as_waiting;
    bool is_cancelled; /* it was evicted, and ends with this attempt */
    bool is_evicted;   /* it is waiting because another job evicted it */
    bool awaits_cubes; /* it is on its pool's list of jobs whose slice may become incomplete */
};

enum allocation_state {
    ALLOCATION_RESERVED, /* the room belongs to the job, but its victims are still in it */
    ALLOCATION_RUNNING,
    ALLOCATION_LEAVING, /* in its grace period */
    ALLOCATION_RELEASED,
};

/* A job's GPUs in one pool. */
struct allocation {
    struct job_state *job;
    struct quota_state *quota; /* the job's own, even for a spot attempt */
    const struct demand *demand;
    int64_t mgpus;
    uint32_t id;    /* small, and given to another allocation once this one is released */
    uint32_t index; /* in its pool's `allocations` */
    enum allocation_state state;
    uint8_t priority, module; /* as in its job's spec */
    bool is_new;              /* the scheduler is being told of it for the first time */
    bool is_preemptible;      /* it is running, past its `min_runtime`, and `preemptible` or spot */
    uint8_t removed_parts;    /* what a what-if has taken away for the moment */
    struct attempt attempt;   /* as it will be if nothing more happens to it */
    struct footprint footprint;

    /* While it is reserved or leaving. */
    struct handover *handover;
    /* What a leaving allocation still counts for, beyond its preemptor's share. */
    struct footprint surplus;
    VEC(int64_t) surplus_mgpus; /* by the depth of the quota */
};

/* Victims in their grace period, and the job that will have their room. */
struct handover {
    struct pool_state *pool;
    struct allocation *preemptor; /* NULL if the room is kept for nobody */
    VEC(struct allocation *) victims;
};

/* The change in the number of allocations: 1 if this one is new, -1 if it is gone, or else 0. */
static inline int64_t allocation_count_change(const struct allocation *allocation)
{
    return allocation->is_new - (allocation->state == ALLOCATION_RELEASED);
}

/* The GPUs that nobody else may have because of this allocation. */
static inline const struct footprint *allocation_counted(const struct allocation *allocation)
{
    return allocation->state == ALLOCATION_LEAVING ? &allocation->surplus : &allocation->footprint;
}

/* Greater for an attempt that started later. Within a second, input order decides. */
static inline uint64_t allocation_youth(const struct allocation *allocation)
{
    return (uint64_t)allocation->attempt.start_s << JOB_ID_BITS |
           allocation->job->input->input_order;
}

/* When its last victim leaves. */
static inline int64_t handover_due_s(const struct handover *handover)
{
    int64_t due_s = 0;

    for (size_t i = 0; i < handover->victims.count; i++)
        due_s = max64(due_s, handover->victims.items[i]->attempt.finish_s);
    return due_s;
}

#endif

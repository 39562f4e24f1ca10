/* accounting.h - a quota's use, and how it goes up the tree. No other code knows that, but
 * for the optimistic copy in policy/accel/fit_bound.c, which must change with it.
 *
 * A quota's use is its own jobs' GPUs plus, for each child, the larger of that child's use and what
 * the child keeps. So a job raises its parent's use only by the part that is beyond what its own
 * quota keeps. For example, a quota that keeps 8 GPUs and uses 6 passes up 2 of a job's 4.
 */
#ifndef MODEL_STATE_ACCOUNTING_H
#define MODEL_STATE_ACCOUNTING_H

#include "model/state/cluster.h"

/* By how much the parent's use changes if this quota's use changes by `mgpus`. */
static inline int64_t quota_passed_up_mgpus(const struct quota_state *quota, int64_t mgpus)
{
    return max64(quota->settled_mgpus + mgpus, quota->kept_mgpus) -
           max64(quota->settled_mgpus, quota->kept_mgpus);
}

/* By how much the use of `top`, which is this quota or above it, would change with this one's. */
static inline int64_t quota_change_at_mgpus(const struct quota_state *quota, int64_t mgpus,
                                            const struct quota_state *top)
{
    for (; quota != top; quota = quota->parent)
        mgpus = quota_passed_up_mgpus(quota, mgpus);
    return mgpus;
}

/* Count the GPUs of a job in this quota. They are negative for a job that leaves. */
static inline void quota_add_use(struct quota_state *quota, int64_t mgpus)
{
    for (; quota; quota = quota->parent) {
        int64_t passed_mgpus = quota_passed_up_mgpus(quota, mgpus);

        quota->settled_mgpus += mgpus;
        mgpus = passed_mgpus;
    }
}

/* Count the surplus of a leaving allocation with `sign` 1, or remove it with -1. */
static inline void quota_add_surplus(const struct allocation *allocation, int64_t sign)
{
    for (struct quota_state *quota = allocation->quota; quota; quota = quota->parent)
        quota->surplus_mgpus += sign * allocation->surplus_mgpus.items[quota->depth];
}

static inline void quota_resize(struct quota_state *quota, int64_t size_mgpus)
{
    int64_t counted_mgpus = max64(quota->settled_mgpus, quota->kept_mgpus);

    quota->size_mgpus = size_mgpus;
    quota->kept_mgpus = quota_kept_mgpus(quota->config, quota->pool->id, size_mgpus);
    quota_add_use(quota->parent, max64(quota->settled_mgpus, quota->kept_mgpus) - counted_mgpus);
}

/* During a handover, this counts the larger of the victims' GPUs and the preemptor's GPUs. */
static inline int64_t quota_used_mgpus(const struct quota_state *quota)
{
    return quota->settled_mgpus + quota->surplus_mgpus;
}

/* How far it is under its size; negative if it is over. */
static inline int64_t quota_unused_mgpus(const struct quota_state *quota)
{
    return quota->size_mgpus - quota_used_mgpus(quota);
}

/* How far it is under its limit, which includes what it may borrow. */
static inline int64_t quota_room_mgpus(const struct quota_state *quota)
{
    return quota_unused_mgpus(quota) + quota->borrow_mgpus;
}

/* This test treats the handovers in progress as already complete. */
static inline bool quota_is_over_size(const struct quota_state *quota)
{
    return quota->settled_mgpus > quota->size_mgpus;
}

/* By how much. It is negative for a quota that is under its size. */
static inline int64_t quota_excess_mgpus(const struct quota_state *quota)
{
    return quota->settled_mgpus - quota->size_mgpus;
}

/* A quota on a job's path, and by how much the job would raise its use. */
struct quota_step {
    struct quota_state *quota;
    int64_t mgpus;
};

static inline struct quota_step quota_step_up(struct quota_step step)
{
    return (struct quota_step){step.quota->parent, quota_passed_up_mgpus(step.quota, step.mgpus)};
}

/* Run a statement for each quota whose use a job would raise, from the step `first` upwards. */
#define for_each_raised_quota(step, first)                                                         \
    for (struct quota_step step = (first); step.quota && step.mgpus > 0; step = quota_step_up(step))

#endif

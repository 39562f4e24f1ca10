/* fit.h - does a job fit?
 *
 * A job fits if its pool is open and can place it, and if it takes no quota past its limit, which
 * is `gpus` + `borrow`. It is tested only at the quotas whose use it raises. An exempt job is not
 * tested at its own quota, and a spot job at none.
 */
#ifndef POLICY_FIT_H
#define POLICY_FIT_H

#include "model/state/accounting.h"
#include "policy/job_key.h"
#include "policy/placement.h"

/* The job's own quota, for for_each_raised_quota. */
static inline struct quota_step fit_own_step(const struct job_key *key)
{
    return (struct quota_step){key->quota, key->is_spot ? 0 : key->mgpus};
}

/* The lowest quota whose limit binds the job. */
static inline struct quota_step fit_first_bound_step(const struct job_key *key)
{
    return key->is_exempt ? quota_step_up(fit_own_step(key)) : fit_own_step(key);
}

/* The lowest quota whose limit the job would pass. Its `quota` is NULL if there is none. */
static inline struct quota_step fit_blocking_step(const struct job_key *key)
{
    for_each_raised_quota (step, fit_first_bound_step(key))
        if (step.mgpus > quota_room_mgpus(step.quota))
            return step;
    return (struct quota_step){0};
}

static inline bool fit_can_be_placed(const struct job_key *key)
{
    return placement_fits(key->quota->pool->placement, key->demand);
}

static inline bool fit_now(const struct job_key *key)
{
    return !fit_blocking_step(key).quota && key->quota->pool->is_open && fit_can_be_placed(key);
}

/* Will it fit once the handovers under way are done? False if there are none. */
static inline bool fit_after_handovers(const struct job_key *key)
{
    const struct pool_state *pool = key->quota->pool;

    if (pool->handover_count == 0 || !pool->is_open)
        return false;
    for_each_raised_quota (step, fit_first_bound_step(key))
        if (step.mgpus > quota_room_mgpus(step.quota) + step.quota->surplus_mgpus)
            return false;
    return placement_fits(pool->settled, key->demand);
}

/* By how much the job would raise the use of a quota on its path. */
static inline int64_t fit_raise_mgpus(const struct job_key *key, const struct quota_state *quota)
{
    return quota_change_at_mgpus(key->quota, key->mgpus, quota);
}

static inline bool fit_step_borrows(struct quota_step step)
{
    return step.quota->borrow_mgpus > 0 && step.mgpus > quota_unused_mgpus(step.quota);
}

/* In how many quotas on its path the job would have to borrow. */
static inline unsigned fit_borrowed_levels(const struct job_key *key)
{
    unsigned levels = 0;

    for_each_raised_quota (step, fit_first_bound_step(key))
        levels += fit_step_borrows(step);
    return levels;
}

#endif

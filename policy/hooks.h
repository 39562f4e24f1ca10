/* hooks.h - what every order, queue, limit and preemption rule can use, and can ask to hear of. */
#ifndef POLICY_HOOKS_H
#define POLICY_HOOKS_H

#include "model/change.h"
#include "model/policy.h"
#include "policy/job_key.h"

/* What the policies of one run share. */
struct scheduling {
    struct cluster *cluster;
    struct waiting *waiting;
    struct what_if *what_if;
    const struct policy_instance *order;
    const struct standings *standings; /* NULL unless the order is fair share */
};

/* One policy in one run. */
struct policy_instance {
    const struct policy_hooks *hooks;
    struct scheduling *scheduling;
    const struct policy *settings; /* its keys under `scheduler`; NULL for a preemption rule */
    void *state;                   /* its own */
};

/* Where a job goes as it enters its queue in one pool. */
struct queue_place {
    struct job_key key;
    uint32_t sort_key; /* within a priority, the least goes first; then the earliest submit */
    int64_t end;       /* see enum end_kind */
    int64_t until_s;   /* the job is described again at this second */
};

/* All are optional. Those that share a name with one of scheduler.h are called as that one is. */
struct policy_hooks {
    /* Set up `state`. Returns false if the scenario does not use the policy. */
    bool (*create)(struct policy_instance *self);
    void (*destroy)(struct policy_instance *self, struct record *record);

    /* Add what the policy reads of a waiting job to its key, and lower `until_s` to when that next
     * changes. A queue is asked only about its own jobs.
     */
    void (*describe)(struct policy_instance *self, const struct job_state *job,
                     struct queue_place *place);
    void (*allocation_changed)(struct policy_instance *self, const struct allocation *allocation);
    void (*capacity_changed)(struct policy_instance *self, const struct change *change);

    /* The next second at which time alone changes one of its answers, or NEVER_S. */
    int64_t (*next_change_s)(struct policy_instance *self);
};

static inline int64_t policy_now_s(const struct policy_instance *self)
{
    return self->scheduling->cluster->now_s;
}

/* Has the job been in its queue for `length_s`? If not, it is described again once it has. */
static inline bool place_has_waited(const struct policy_instance *self, const struct job_state *job,
                                    int64_t length_s, struct queue_place *place)
{
    int64_t due_s = job->queued_s + length_s;

    if (policy_now_s(self) < due_s)
        place->until_s = min64(place->until_s, due_s);
    return policy_now_s(self) >= due_s;
}

#endif

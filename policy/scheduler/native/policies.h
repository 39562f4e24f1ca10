/* policies.h - the orders, queues, limits and preemption rules that one run uses. */
#ifndef POLICY_SCHEDULER_NATIVE_POLICIES_H
#define POLICY_SCHEDULER_NATIVE_POLICIES_H

#include "policy/queue.h"
#include "policy/what_if.h"

struct instances {
    struct policy_instance **items;
    size_t count, room;
};

struct policies {
    struct scheduling scheduling;
    struct what_if what_if;
    struct instances all, limits;
    struct instances describers; /* those but queues that have `describe` */
    struct instances listeners;  /* those that have `allocation_changed` */
    struct instances timed;      /* those that have `next_change_s` */
    bool has_hold_backs, has_leave_outs;
};

/* Start the policies, and give each queue its own. `policies` is zeroed, and must not move. */
void policies_start(struct policies *policies, struct cluster *cluster);
void policies_end(struct policies *policies, struct record *record);

void policies_allocation_changed(const struct policies *policies,
                                 const struct allocation *allocation);
void policies_capacity_changed(const struct policies *policies, const struct change *change);
int64_t policies_next_change_s(const struct policies *policies);

/* The first limit that leaves a class out of its queue says why. `why` may be NULL. */
bool policies_leave_out(const struct policies *policies, const struct equivalence_class *job_class,
                        struct wait *why);

/* As hold_back_function, for the offer's queue and then for each limit. */
int64_t policies_hold_back(const struct policies *policies, const struct offer *offer,
                           const struct victims *victims, struct wait *why);

static inline const struct limit_ops *limit_ops_of(const struct policy_instance *limit)
{
    return (const struct limit_ops *)limit->settings->spec;
}

#endif

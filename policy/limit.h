/* limit.h - the interface of a limit, which allows a job or says why not. */
#ifndef POLICY_LIMIT_H
#define POLICY_LIMIT_H

#include "policy/order.h"
#include "policy/queue_ops.h"

/* Every function is optional. */
struct limit_ops {
    struct policy_spec spec; /* its keys stand under `scheduler` */
    struct policy_hooks hooks;

    /* As in scheduler.h, but only about ordinary attempts. */
    bool (*can_ever_run)(struct policy_instance *self, const struct job_state *job, uint32_t demand,
                         struct rejection *why);

    /* Are the jobs of an ordinary class left out of their queue for now? `why` may be NULL. */
    bool (*leaves_out)(struct policy_instance *self, const struct equivalence_class *job_class,
                       struct wait *why);
    /* For the accelerators: the next class with entries for which `leaves_out` may have changed
     * since it was last asked, or NULL. Without it, every class is asked in every pass.
     */
    struct equivalence_class *(*next_changed_class)(struct policy_instance *self);

    /* An ordinary class has gained or lost an entry. */
    void (*class_changed)(struct policy_instance *self, const struct equivalence_class *job_class);

    hold_back_function *hold_back;

    /* The scheduler has decided to start a job, and these are its victims. */
    void (*job_chosen)(struct policy_instance *self, const struct job_state *job,
                       const struct victims *victims);
};

#endif

/* enqueue.h - put jobs in their queues, and move them when time changes their places. */
#ifndef POLICY_SCHEDULER_NATIVE_ENQUEUE_H
#define POLICY_SCHEDULER_NATIVE_ENQUEUE_H

#include "base/heap.h"
#include "policy/accel/accel.h"
#include "policy/scheduler/native/policies.h"

/* What is known before the run about the jobs of one demand. */
struct demand_note {
    struct job_key key;       /* of an ordinary offer, before any policy describes it */
    int64_t ordinary_until_s; /* a job that arrives before this may stand in the queue */
    struct equivalence_class *last_class;
    bool allows_spot;
};

struct enqueuer {
    struct policies *policies;
    struct accel *accel; /* or NULL */
    struct feasibility *feasibility;
    struct demand_note *demands;
    struct heap moves; /* jobs, by the second at which they are described again */
};

struct enqueuer enqueuer_make(struct policies *policies, struct accel *accel);
void enqueuer_free(struct enqueuer *self);

/* Could the job ever start as an ordinary job in the pool of this demand? `why` may be NULL. */
bool enqueuer_may_queue(const struct enqueuer *self, const struct job_state *job, uint32_t demand,
                        struct rejection *why);

/* Where the job would stand as an ordinary job. */
struct queue_place enqueuer_describe(const struct enqueuer *self, const struct job_state *job,
                                     uint32_t demand);

/* The job's entries come to be in the order of its pools, each ordinary one before its spot one. */
void enqueuer_add(struct enqueuer *self, struct job_state *job);
void enqueuer_remove(struct enqueuer *self, struct job_state *job);

/* Describe again the jobs for which that is due, and say when it next is. */
void enqueuer_move_due(struct enqueuer *self);
int64_t enqueuer_next_move_s(const struct enqueuer *self);

/* Ask the limits which classes they leave out of their queues now. */
void enqueuer_apply_limits(struct enqueuer *self);

#endif

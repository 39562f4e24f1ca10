/* newcomers.h - an accelerator: start jobs that have just been queued without giving them entries.
 *
 * If no older offer can start, a pass would choose the best-ranked newcomer, as long as that fits
 * and is the first of its queue. Most jobs in a cluster that is not full start in this way.
 */
#ifndef POLICY_SCHEDULER_NATIVE_NEWCOMERS_H
#define POLICY_SCHEDULER_NATIVE_NEWCOMERS_H

#include "policy/scheduler/native/enqueue.h"

#define MOST_NEWCOMERS 24 /* each start ranks them all */

/* Zero it, and set `enqueuer`, and `most` if jobs may start directly. */
struct newcomers {
    struct enqueuer *enqueuer;
    size_t count, most;
    struct job_state *jobs[MOST_NEWCOMERS];
};

/* Give them all their entries. */
void newcomers_enqueue(struct newcomers *self);

/* A job enters or leaves the queues, as a newcomer or with entries. */
void newcomers_add(struct newcomers *self, struct job_state *job);
void newcomers_remove(struct newcomers *self, struct job_state *job);

/* The newcomer that a pass would start now, or NULL if it takes a pass to know. */
struct job_state *newcomers_choose(const struct newcomers *self);

#endif

/* victims.h - choose the running jobs that make room for one that does not fit.
 *
 * It makes these tries, each as trial.h describes:
 *
 *   1. spot jobs alone;
 *   2. the tries of the rules that go before the shared list, such as `reclaim`;
 *   3. spot jobs and the shared list;
 *   4. in a pool of nodes, the tries of step 2 again, node by node;
 *   5. the tries of the rules that go last, such as `fair_share`, and then those node by node.
 *
 * The first try that succeeds in `youngest` order decides. Another victim order repeats that try,
 * and its victims are used if it succeeds too.
 */
#ifndef POLICY_SCHEDULER_NATIVE_VICTIMS_H
#define POLICY_SCHEDULER_NATIVE_VICTIMS_H

#include "policy/scheduler/native/node_by_node.h"

/* Zero it, and set `scheduling`. */
struct victim_search {
    const struct scheduling *scheduling;
    struct accel *accel;   /* NULL for the plain search */
    bool only_reads_index; /* it uses no accelerator but the index of preemptible jobs */
    /* Optional, by the allocation's `index`. Each job that is taken, or spared again, is marked. */
    struct victim_mark *marks;
    struct victims chosen; /* in the order in which they were taken */

    const struct queue_entry *entry;
    bool has_shared_rules; /* the job may use a rule that has no tries of its own */
    struct victim_try deciding;
    struct victims taken;
    struct candidates list;
    node_leads nodes;
};

/* Fill `chosen`, in `youngest` order, for an ordinary job of an open pool that does not fit.
 * Returns false if no try succeeds.
 */
bool victims_choose(struct victim_search *self, const struct queue_entry *entry);

/* Choose the victims of the last search again, once it is settled that the job starts. */
void victims_reorder(struct victim_search *self, enum victim_order order);

void victim_search_free(struct victim_search *self);

#endif

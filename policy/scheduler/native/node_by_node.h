/* node_by_node.h - make a try one node at a time.
 *
 * A rule that may take only so much from a quota can spend that on victims all over the pool, and
 * never free a whole node. So such a try is made again in this way:
 *
 *   1. While the job cannot be placed, look at each node alone. Take the try's candidates that have
 *      a worker there until more of the job's workers can be placed than before. Put them back.
 *   2. Of the nodes where that worked, keep the victims of the one with the lowest top priority,
 *      then the fewest GPUs, then the lowest number. If it worked nowhere, the try fails.
 *   3. Once the job can be placed, go through the try's lists from the top until it fits.
 */
#ifndef POLICY_SCHEDULER_NATIVE_NODE_BY_NODE_H
#define POLICY_SCHEDULER_NATIVE_NODE_BY_NODE_H

#include "policy/scheduler/native/trial.h"

/* As trial_take_until_won, for a job that cannot be placed in its pool of nodes. `nodes` is memory
 * that is used again from one try to the next.
 */
bool node_by_node_take_until_won(struct trial *trial, node_leads *nodes);

#endif

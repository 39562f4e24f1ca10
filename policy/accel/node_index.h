/* node_index.h - the nodes of a pool on which evictions could make room for a worker.
 *
 * Totals show whether enough GPUs can be evicted, but not whether they lie together. In a full pool
 * of small jobs they seldom do. So the index remembers each query that it is asked, with a list of
 * the nodes that might have a gain for it. A node joins a list when it changes, or when one of its
 * occupants' quotas goes over size. It leaves when a count finds that it has no gain. A query that
 * is no longer asked is forgotten.
 */
#ifndef POLICY_ACCEL_NODE_INDEX_H
#define POLICY_ACCEL_NODE_INDEX_H

#include "policy/accel/node_survey.h"

struct node_index *node_index_create(const struct cluster *cluster,
                                     struct preemptible_index *victims);
void node_index_destroy(struct node_index *index);

/* Tell it of every change. These do little until the refresh. */
void node_index_note_allocation(struct node_index *index, const struct allocation *allocation);
void node_index_note_node(struct node_index *index, uint32_t pool, uint32_t node);

/* Call this before the functions below, once the state has changed. No what-if may be under way. */
void node_index_refresh(struct node_index *index);

/* A quota in which a kept count fell short, and might now be higher; or NULL when all have been
 * given. `slot_sizes` has the highest bit of the GPUs of each such count's slot.
 */
const struct quota_state *node_index_next_changed(struct node_index *index, uint64_t *slot_sizes);

/* How many slots are free as things are. The count may stop at `enough`. */
int64_t node_index_free_slots(struct node_index *index, const struct pool_state *pool,
                              struct slot slot, int64_t enough);

/* How many slots a query could gain. Summed over the quotas of a job's path, that covers all its
 * victims. The count may stop at `enough`. With `is_kept`, the caller keeps the result.
 */
int64_t node_index_count(struct node_index *index, const struct node_query *query,
                         const struct victim_filter *filter, int64_t enough, bool is_kept);

/* Add all the nodes that such a count finds to a survey. It does not learn the query. */
void node_index_survey(struct node_index *index, const struct node_query *query,
                       const struct victim_filter *filter, struct node_survey *survey);

/* Does it remember this query? If not, the first count must visit every candidate of the query. */
bool node_index_knows(struct node_index *index, const struct node_query *query);

#endif

/* watch.h - one query of the node index, with a superset of the nodes that have a gain for it. */
#ifndef POLICY_ACCEL_WATCH_H
#define POLICY_ACCEL_WATCH_H

#include "policy/accel/node_survey.h"

#define NO_FILTER (&(const struct victim_filter){0})

struct watch {
    struct node_query query;
    struct pool_notes *pool;
    bool has_too_few; /* a kept count fell short, and no change has been reported since */
    /* How many more changed nodes it is shown before it is forgotten. Each ask adds some, up to
     * what it would cost to make the watch again.
     */
    uint32_t patience, most_patience;
    VEC(uint32_t) nodes;
    uint64_t has_node[]; /* a bit for each node of the pool */
};

/* It begins with every node that has one of the query's victims. */
struct watch *watch_make(struct pool_notes *pool, const struct node_query *query);
void watch_free(struct watch *watch);

/* The query is of the watch's own quota. */
static inline bool watch_is_of(const struct watch *watch, const struct node_query *query)
{
    const struct node_query *own = &watch->query;

    return own->own == query->own && own->inside == query->inside &&
           own->over_size_inside == query->over_size_inside && own->outside == query->outside &&
           own->over_size_outside == query->over_size_outside &&
           slot_equals(own->slot, query->slot);
}

static inline void watch_add_node(struct watch *watch, uint32_t node)
{
    if (!(watch->has_node[node / 64] & bit_of(node % 64)))
        vec_push(&watch->nodes, node);
    watch->has_node[node / 64] |= bit_of(node % 64);
}

/* Go through the nodes, newest first, until they have `enough` slots, and drop those that have no
 * gain even without the filter. With a survey, add to it each that has a gain.
 */
int64_t watch_count(struct watch *watch, const struct victim_filter *filter, int64_t enough,
                    struct node_survey *survey);

#endif

/* watch.h - one query of the node index, with a superset of the nodes that have a gain for it. */
#ifndef POLICY_ACCEL_WATCH_H
#define POLICY_ACCEL_WATCH_H

#include "policy/accel/node_notes.h"

#define NO_FILTER (&(const struct victim_filter){0})

struct watch {
    struct node_query query;
    struct pool_notes *pool;
    bool has_too_few; /* a kept count fell short, and no change has been reported since */
    /* How many more changed nodes it is shown before it is forgotten. Each ask adds some, up to
     * what it would cost to make the watch again.
     */
    uint32_t patience, most_patience;
    uint32_t filtered_count;
    VEC(uint32_t) nodes;

    /* The last count, if it had no filter. It stays true until the pool's version rises. */
    uint64_t version;
    int64_t slots, enough;

    uint64_t has_node[]; /* a bit for each node of the pool */
};

/* It begins with every node that has one of the query's victims. */
struct watch *watch_make(struct pool_notes *pool, const struct node_query *query);
void watch_free(struct watch *watch);

static inline uint64_t node_query_hash(const struct node_query *query)
{
    uint64_t kinds = query->own + 3 * query->inside + 5 * query->over_size_inside +
                     7 * query->over_size_outside + 9 * query->outside;

    return ((kinds * HASH_MULTIPLIER >> 32) + (uintptr_t)query->quota +
            (uint64_t)(query->slot.gpus + query->slot.host.microcpus)) *
           HASH_MULTIPLIER;
}

static inline bool watch_is_of(const struct watch *watch, const struct node_query *query)
{
    const struct node_query *own = &watch->query;

    return own->quota == query->quota && own->own == query->own && own->inside == query->inside &&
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

/* These two drop the nodes that they find to have no gain. The count may stop at `enough`. */
int64_t watch_count(struct watch *watch, const struct victim_filter *filter, int64_t enough);
void watch_survey(struct watch *watch, const struct victim_filter *filter,
                  struct node_survey *survey);

#endif

/* node_notes.h - who can be evicted from each node, and how many slots that would free.
 *
 * A slot is so many whole GPUs on one node (placement.h). The answers are optimistic: they take
 * every candidate as gone, and a part of a GPU as a whole one.
 */
#ifndef POLICY_ACCEL_NODE_NOTES_H
#define POLICY_ACCEL_NODE_NOTES_H

#include "policy/accel/preemptible.h"
#include "policy/accel/size_classes.h"
#include "policy/placement.h"

/* A preemptible job's GPUs on one node. A spot job belongs to the root. */
struct node_occupant {
    const struct quota_victims *owner;
    struct preemptible_job *job;
    struct slot held;
    /* The id of the highest quota within which it can be taken even if it is not over size. */
    uint32_t reach_id;
    uint32_t quota_id, kind;
    uint32_t allocation_id;
};

/* One comparison tests both ends, since an id below the range wraps round to a large number. */
static inline bool occupant_is_within(const struct node_occupant *occupant,
                                      const struct quota_state *quota)
{
    return occupant->quota_id - quota->quota_id < quota->quota_end - quota->quota_id;
}

/* All zeroes is a note that has yet to be read. */
struct node_note {
    VEC(struct node_occupant) occupants; /* lowest priority first */
    struct slot free;
    int64_t held_gpus;  /* by all the occupants */
    bool has_occupants; /* they are up to date */
    bool is_read;       /* so is all the rest. Clear it when the node changes */
    bool is_pending;    /* for node_index.c */
};

/* Whom some offers could evict, seen from one quota on their path. */
struct node_query {
    const struct quota_state *quota;
    kind_set own;               /* in the quota itself */
    kind_set inside;            /* anywhere below it */
    kind_set over_size_inside;  /* below it, in branches that are over size */
    kind_set outside;           /* elsewhere under its parent */
    kind_set over_size_outside; /* elsewhere, in branches that are over size */
    struct slot slot;
};

/* Narrows a query. Some of the kinds that it takes for being over size count only on a condition.
 *
 * With `standings`, a victim below the query's quota counts only if the child under which it runs
 * would have at least `standing` without it. If `standings` is NULL, a victim counts only if its
 * quota is still over size after the earlier victims, in `youngest` order, have gone.
 */
struct victim_filter {
    kind_set kinds;
    const struct standings *standings;
    uint64_t branches; /* a superset of the children that pass, from preemptible_branches_above */
    double standing;
    /* Optional. A child of the query's quota, under which nobody is a victim. */
    const struct quota_state *counted;
};

static inline bool filter_narrows(const struct victim_filter *filter)
{
    return filter->kinds || filter->counted;
}

/* The notes of one pool. */
struct pool_notes {
    const struct preemptible_index *victims;
    const struct pool_state *state;
    struct node_note *of_node; /* NULL for a pool that has no nodes */
};

void node_note_read(const struct pool_notes *notes, uint32_t node);

/* A node's note, brought up to date. No what-if may be under way. */
static inline const struct node_note *pool_note_of(const struct pool_notes *notes, uint32_t node)
{
    if (!notes->of_node[node].is_read)
        node_note_read(notes, node);
    return &notes->of_node[node];
}

/* Bring a note's occupants up to date with one allocation, if they were so before it changed. */
void node_note_update(struct node_note *note, const struct preemptible_index *victims,
                      const struct allocation *allocation, uint32_t node);

static inline int64_t slots_in(const struct slot *room, const struct slot *slot)
{
    return slots_on_node(slot->gpus, slot->host, room->gpus, room->host);
}

bool occupant_is_victim(const struct node_occupant *occupant, const struct node_query *query,
                        const struct victim_filter *filter);

/* Can it be taken even if no quota is over size? */
static inline bool occupant_is_victim_at_any_size(const struct node_occupant *occupant,
                                                  const struct node_query *query)
{
    const struct quota_state *quota = query->quota;
    kind_set kind = bit_of(occupant->kind);

    if (occupant->kind == SPOT_KIND || occupant->quota_id == quota->quota_id)
        return occupant->kind == SPOT_KIND || query->own & kind;
    return occupant_is_within(occupant, quota)
               ? query->inside & kind
               : query->outside & kind && occupant_is_within(occupant, quota->parent);
}

/* How many more slots the node would have. It is 0 if no victim runs in or below the query's quota,
 * since a quota above then counts that node.
 */
int64_t node_note_gain(const struct node_note *note, const struct node_query *query,
                       const struct victim_filter *filter);

#endif

#include "policy/accel/node_index.h"

#include "policy/accel/watch.h"

#define PATIENCE_PER_ASK 16
#define FREE_COUNT_BITS 7
#define FEW_PIECES 8

struct quota_watches {
    VEC(struct watch *) watches;
    int64_t least_gpus; /* a node that could free fewer is of no use to any of them */
    struct quota_watches *parent;
    /* While a node is being shown: the GPUs there of the jobs that can be taken just within this
     * quota, and whether it has been shown here.
     */
    int64_t reached_gpus;
    uint64_t visit;
    uint64_t changed_sizes; /* as node_index_next_changed gives them */
};

struct pool_nodes {
    struct pool_notes notes;
    VEC(uint32_t) pending;                /* the nodes whose gain may have risen */
    uint32_t watches_by_kind[KIND_COUNT]; /* how many take that kind for being over size */
    kind_set borrowed_kinds;              /* where that is not 0 */
    uint32_t watch_count;
    /* How many more nodes are shown before all its watches are forgotten. Each ask adds some. */
    int64_t patience;
};

struct free_count {
    const struct pool_state *pool;
    uint64_t version;
    struct slot slot;
    int64_t slots, enough;
};

struct node_index {
    const struct cluster *cluster;
    struct preemptible_index *victims;
    struct pool_nodes *pools;
    struct quota_watches *quotas;
    VEC(struct pool_nodes *) pending_pools;
    VEC(const struct quota_state *) changed;
    uint64_t visit;
    struct free_count free_counts[1 << FREE_COUNT_BITS]; /* by hash */
};

struct node_index *node_index_create(const struct cluster *cluster,
                                     struct preemptible_index *victims)
{
    struct node_index *index = memory_zeroed(1, sizeof *index);

    index->cluster = cluster;
    index->victims = victims;
    index->pools = memory_zeroed(cluster->scenario->pool_count, sizeof *index->pools);
    index->quotas = memory_zeroed(cluster->quotas.count, sizeof *index->quotas);
    for (size_t id = 0; id < cluster->quotas.count; id++) {
        const struct quota_state *parent = cluster->quotas.items[id]->parent;

        index->quotas[id].least_gpus = INT64_MAX;
        index->quotas[id].parent = parent ? &index->quotas[parent->id] : NULL;
    }
    for (uint32_t id = 0; id < cluster->scenario->pool_count; id++) {
        uint32_t node_count = cluster->pools[id].config->node_count;

        index->pools[id].notes =
            (struct pool_notes){.victims = victims, .state = &cluster->pools[id]};
        if (node_count > 0)
            index->pools[id].notes.of_node = memory_zeroed(node_count, sizeof(struct node_note));
    }
    return index;
}

void node_index_destroy(struct node_index *index)
{
    for (uint32_t id = 0; id < index->cluster->scenario->pool_count; id++) {
        struct pool_nodes *pool = &index->pools[id];

        for (uint32_t node = 0; node < pool->notes.state->config->node_count; node++)
            free(pool->notes.of_node[node].occupants.items);
        free(pool->notes.of_node);
        free(pool->pending.items);
    }
    for (size_t id = 0; id < index->cluster->quotas.count; id++) {
        for (size_t i = 0; i < index->quotas[id].watches.count; i++)
            watch_free(index->quotas[id].watches.items[i]);
        free(index->quotas[id].watches.items);
    }
    free(index->pools);
    free(index->quotas);
    free(index->pending_pools.items);
    free(index->changed.items);
    free(index);
}

static void make_pending(struct node_index *index, struct pool_nodes *pool, uint32_t node)
{
    if (pool->watch_count == 0 || pool->notes.of_node[node].is_pending)
        return;
    pool->notes.of_node[node].is_pending = true;
    if (pool->pending.count == 0)
        vec_push(&index->pending_pools, pool);
    vec_push(&pool->pending, node);
}

void node_index_note_node(struct node_index *index, uint32_t pool, uint32_t node)
{
    index->pools[pool].notes.of_node[node].is_read = false;
    make_pending(index, &index->pools[pool], node);
}

/* While nobody asks, or for a job on many nodes, it is cheaper to read the occupants again later.
 */
void node_index_note_allocation(struct node_index *index, const struct allocation *allocation)
{
    struct pool_nodes *pool = &index->pools[allocation->demand->pool];

    for (size_t i = 0; i < allocation->footprint.count; i++) {
        uint32_t node = allocation->footprint.items[i].node;

        pool->notes.of_node[node].has_occupants &=
            pool->watch_count > 0 && allocation->footprint.count <= FEW_PIECES;
        if (pool->notes.of_node[node].has_occupants)
            node_note_update(&pool->notes.of_node[node], index->victims, allocation, node);
        node_index_note_node(index, allocation->demand->pool, node);
    }
}

static void report_change(struct node_index *index, struct watch *watch)
{
    struct quota_watches *own = &index->quotas[watch->query.quota->id];

    watch->has_too_few = false;
    if (!own->changed_sizes)
        vec_push(&index->changed, watch->query.quota);
    own->changed_sizes |= bit_of(highest_bit((uint64_t)watch->query.slot.gpus));
}

static void count_watch(struct node_index *index, const struct watch *watch, int sign)
{
    struct pool_nodes *pool = &index->pools[watch->query.quota->pool->id];

    pool->watch_count += (uint32_t)sign;
    for_each_bit (kind, watch->query.over_size_inside | watch->query.over_size_outside) {
        pool->watches_by_kind[kind] += (uint32_t)sign;
        pool->borrowed_kinds &= ~bit_of(kind);
        pool->borrowed_kinds |= pool->watches_by_kind[kind] > 0 ? bit_of(kind) : 0;
    }
}

static void forget(struct node_index *index, struct quota_watches *own, size_t place)
{
    struct watch *watch = own->watches.items[place];

    count_watch(index, watch, -1);
    own->watches.items[place] = own->watches.items[--own->watches.count];
    watch_free(watch);
    own->least_gpus = INT64_MAX;
    for (size_t i = 0; i < own->watches.count; i++)
        own->least_gpus = min64(own->least_gpus, own->watches.items[i]->query.slot.gpus);
}

/* Before a watch is forgotten, whoever relies on its last count is told to count again. */
static void lose_patience(struct node_index *index, struct quota_watches *own, size_t place)
{
    struct watch *watch = own->watches.items[place];

    if (watch->has_too_few) {
        report_change(index, watch);
        watch->patience = PATIENCE_PER_ASK;
    } else {
        forget(index, own, place);
    }
}

/* The same for all the watches of a quota and of those below it. */
static void lose_all_patience(struct node_index *index, const struct quota_state *quota)
{
    struct quota_watches *own = &index->quotas[quota->id];

    for (size_t i = own->watches.count; i-- > 0;)
        lose_patience(index, own, i);
    for (const struct quota_state *child = quota->first_child; child; child = child->next_sibling)
        lose_all_patience(index, child);
}

/* `gpus` is the most that could be free on the node for a query of this quota. */
static void show_node(struct node_index *index, struct quota_watches *own,
                      const struct node_note *note, uint32_t node, int64_t gpus)
{
    for (size_t i = own->watches.count; i-- > 0;) {
        struct watch *watch = own->watches.items[i];

        if (gpus < watch->query.slot.gpus)
            continue;
        if (!watch->has_too_few) {
            watch_add_node(watch, node);
        } else if (node_note_gain(note, &watch->query, NO_FILTER) > 0) {
            watch_add_node(watch, node);
            report_change(index, watch);
        }
        if (--watch->patience == 0)
            lose_patience(index, own, i);
    }
}

/* The id of the highest quota within which some watch might take an occupant. On one path, the
 * higher of two quotas has the lower id.
 */
static uint32_t reach_of(const struct node_occupant *occupant, kind_set borrowed_kinds)
{
    /* All ones, which is NO_ID, if no watch takes borrowers of this kind. A branch here is slower.
     */
    uint32_t unless_borrowed = (uint32_t)(borrowed_kinds >> occupant->kind & 1) - 1;
    uint32_t over_reach_id = occupant->owner->over_reach_id | unless_borrowed;

    return over_reach_id < occupant->reach_id ? over_reach_id : occupant->reach_id;
}

/* Show a node to the watches of the quotas below the root on an occupant's path, as far up as
 * `reach_id`. `gpus` could be free for any quota.
 */
static void show_on_path(struct node_index *index, const struct pool_nodes *pool, uint32_t node,
                         const struct node_occupant *occupant, uint32_t reach_id, int64_t gpus)
{
    const struct quota_watches *reach = &index->quotas[reach_id];
    struct quota_watches *first = &index->quotas[occupant->owner->quota->id], *own;

    for (own = first; own->parent; own = own->parent)
        gpus += own->reached_gpus;
    for (own = first; own >= reach && own->parent; own = own->parent) {
        if (gpus >= own->least_gpus && own->visit != index->visit) {
            own->visit = index->visit;
            show_node(index, own, &pool->notes.of_node[node], node, gpus);
        }
        gpus -= own->reached_gpus;
    }
}

/* Show a node to the watches of every quota within which one of its occupants can be taken. */
static void spread_node(struct node_index *index, const struct pool_nodes *pool, uint32_t node)
{
    const struct node_note *note = pool_note_of(&pool->notes, node);
    const struct node_occupant *first = note->occupants.items, *end = first + note->occupants.count;
    struct quota_watches *root = &index->quotas[pool->notes.state->root->id];
    kind_set borrowed_kinds = pool->borrowed_kinds; /* which changes if a watch is forgotten */

    for (const struct node_occupant *occupant = first; occupant < end; occupant++)
        index->quotas[reach_of(occupant, borrowed_kinds)].reached_gpus += occupant->held.gpus;

    int64_t gpus = note->free.gpus + root->reached_gpus;
    index->visit++;
    if (gpus >= root->least_gpus)
        show_node(index, root, note, node, gpus);
    for (const struct node_occupant *occupant = first; occupant < end; occupant++)
        show_on_path(index, pool, node, occupant, reach_of(occupant, borrowed_kinds), gpus);
    for (const struct node_occupant *occupant = first; occupant < end; occupant++)
        index->quotas[reach_of(occupant, borrowed_kinds)].reached_gpus = 0;
}

void node_index_refresh(struct node_index *index)
{
    for (const struct quota_victims *victims;
         (victims = preemptible_next_widened(index->victims));) {
        struct pool_nodes *pool = &index->pools[victims->quota->pool->id];

        for_each_piece (piece, &victims->own, pool->borrowed_kinds)
            make_pending(index, pool, piece->node);
    }
    while (index->pending_pools.count > 0) {
        struct pool_nodes *pool = index->pending_pools.items[--index->pending_pools.count];

        while (pool->pending.count > 0) {
            uint32_t node = pool->pending.items[--pool->pending.count];

            pool->notes.of_node[node].is_pending = false;
            if (pool->watch_count > 0 && --pool->patience < 0) {
                lose_all_patience(index, pool->notes.state->root);
                pool->patience = PATIENCE_PER_ASK;
            }
            if (pool->watch_count > 0)
                spread_node(index, pool, node);
        }
    }
}

const struct quota_state *node_index_next_changed(struct node_index *index, uint64_t *slot_sizes)
{
    if (index->changed.count == 0)
        return NULL;

    const struct quota_state *quota = index->changed.items[--index->changed.count];
    *slot_sizes = index->quotas[quota->id].changed_sizes;
    index->quotas[quota->id].changed_sizes = 0;
    return quota;
}

static struct watch *add_watch(struct node_index *index, const struct node_query *query)
{
    struct quota_watches *own = &index->quotas[query->quota->id];
    struct watch *watch = watch_make(&index->pools[query->quota->pool->id].notes, query);

    watch->most_patience = 8 * PATIENCE_PER_ASK + 8 * (uint32_t)watch->nodes.count;
    vec_push(&own->watches, watch);
    own->least_gpus = min64(own->least_gpus, query->slot.gpus);
    count_watch(index, watch, 1);
    return watch;
}

/* NULL if there is none. */
static inline struct watch *find_watch(struct node_index *index, const struct node_query *query)
{
    const struct quota_watches *own = &index->quotas[query->quota->id];

    for (size_t i = 0; i < own->watches.count; i++)
        if (watch_is_of(own->watches.items[i], query))
            return own->watches.items[i];
    return NULL;
}

bool node_index_knows(struct node_index *index, const struct node_query *query)
{
    return find_watch(index, query) != NULL;
}

static inline struct watch *watch_of(struct node_index *index, const struct node_query *query)
{
    struct watch *watch = find_watch(index, query);
    struct pool_nodes *pool = &index->pools[query->quota->pool->id];

    if (!watch)
        watch = add_watch(index, query);
    pool->patience = min64(pool->patience + PATIENCE_PER_ASK,
                           PATIENCE_PER_ASK + pool->notes.state->config->node_count / 2);
    watch->patience = (uint32_t)min64(watch->patience + PATIENCE_PER_ASK, watch->most_patience);
    return watch;
}

/* With CPUs or memory, the count passes over every node that lacks them. So it is remembered. */
int64_t node_index_free_slots(struct node_index *index, const struct pool_state *pool,
                              struct slot slot, int64_t enough)
{
    if (host_is_empty(slot.host))
        return pool->placement->kind->free_slots(pool->placement, slot.gpus);

    uint64_t hash =
        (uint64_t)(slot.gpus + slot.host.microcpus + slot.host.memory_bytes) * HASH_MULTIPLIER;
    struct free_count *last = &index->free_counts[hash >> (64 - FREE_COUNT_BITS)];
    if (last->pool != pool || last->version != pool->version || !slot_equals(last->slot, slot) ||
        (last->slots >= last->enough && last->slots < enough))
        *last = (struct free_count){
            pool, pool->version, slot,
            placement_free_slots(pool->placement, slot.gpus, slot.host, enough), enough};
    return last->slots;
}

int64_t node_index_count(struct node_index *index, const struct node_query *query,
                         const struct victim_filter *filter, int64_t enough, bool is_kept)
{
    struct watch *watch = watch_of(index, query);
    int64_t slots = watch_count(watch, filter, enough, NULL);

    watch->has_too_few |= is_kept && slots < enough;
    return slots;
}

void node_index_survey(struct node_index *index, const struct node_query *query,
                       const struct victim_filter *filter, struct node_survey *survey)
{
    bool is_known = node_index_knows(index, query);
    struct watch *watch = is_known ? watch_of(index, query)
                                   : watch_make(&index->pools[query->quota->pool->id].notes, query);

    watch_count(watch, filter, INT64_MAX, survey);
    if (!is_known)
        watch_free(watch);
}

#include "policy/scheduler/slurm/timeline.h"

#include <string.h>

#define MOST_NODES_OF_ALL_TIMELINES (1 << 21) /* each takes 20 to 100 bytes */
#define CHECKPOINTS 32

/* What one running job holds of one node. */
struct occupant {
    const struct running_job *job;
    const struct node_room *room;
};

struct occupants {
    struct occupant *items;
    size_t count, room;
};

struct pool_occupancy {
    struct occupants *of_node;
    uint32_t *changed_nodes; /* a ring of the latest changes, with as many places as nodes */
    uint64_t change_count;
    uint32_t next_place;
};

struct timeline {
    struct timelines *owner;
    struct node_pool *pool;
    const struct shape *preemptor; /* any shape that may preempt the same jobs */
    struct node_room worker;       /* with no GPUs, it lists the ends of the jobs instead */

    uint64_t change_count;  /* the pool's, when `times_s` was last renewed */
    int64_t *times_s;       /* by node */
    uint64_t *with_room[2]; /* the nodes with room at ROOM_NOW_S and ROOM_AFTER_EVICTION_S */

    bool is_sorted;
    uint64_t *moved;           /* the nodes whose times have changed since the last sort */
    struct timeline_keys keys; /* a time other than NEVER_S and a node in each, in order */
    /* Set i of `checkpoints` has the nodes of the first i x `step` keys. */
    size_t step;
    uint64_t *checkpoints;
};

void timelines_start(struct timelines *timelines, const struct slurm_site *site)
{
    struct arena *arena = &timelines->arena;

    timelines->site = site;
    timelines->pools = arena_alloc(arena, site->scenario->pool_count, sizeof *timelines->pools);
    for (uint32_t id = 0; id < site->scenario->pool_count; id++) {
        uint32_t count = site->pools[id].node_count;

        timelines->pools[id] = (struct pool_occupancy){
            .of_node = arena_alloc(arena, count, sizeof(struct occupants)),
            .changed_nodes = arena_alloc(arena, count, sizeof(uint32_t)),
            .change_count = count}; /* so that a new timeline reads every node */
    }
}

void timelines_end(struct timelines *timelines)
{
    for (uint32_t id = 0; timelines->site && id < timelines->site->scenario->pool_count; id++)
        for (uint32_t node = 0; node < timelines->site->pools[id].node_count; node++)
            free(timelines->pools[id].of_node[node].items);
    for (size_t i = 0; i < timelines->all.count && timelines->all.items[i]; i++)
        free(timelines->all.items[i]->keys.items);
    intern_free(&timelines->ids);
    free((void *)timelines->all.items);
    free(timelines->of_request.items);
    free(timelines->new_keys.items);
    free(timelines->merged.items);
    arena_free(&timelines->arena);
}

/* Keep a node's occupants in the order of their ends. */
static void update_occupants(struct occupants *all, struct occupant occupant, int sign)
{
    size_t at = 0;

    if (sign <= 0) {
        while (all->items[at].job != occupant.job)
            at++;
        for (all->count--; at < all->count; at++)
            all->items[at] = all->items[at + 1];
    }
    if (sign < 0)
        return;
    vec_push(all, occupant);
    for (at = all->count - 1;
         at > 0 && all->items[at - 1].job->limit_end_s > occupant.job->limit_end_s; at--)
        all->items[at] = all->items[at - 1];
    all->items[at] = occupant;
}

void timelines_note_job(struct timelines *timelines, const struct running_job *job, int sign)
{
    const struct request *request = job->request;

    for (size_t i = 0; timelines->site && i < job->nodes.count; i++) {
        struct pool_occupancy *pool = &timelines->pools[request->pool->state->id];

        update_occupants(&pool->of_node[job->nodes.items[i]],
                         (struct occupant){job, need_room_at(&request->need, i)}, sign);
        pool->changed_nodes[pool->next_place++] = job->nodes.items[i];
        pool->change_count++;
        if (pool->next_place == request->pool->node_count)
            pool->next_place = 0;
    }
}

/* When a node that has `room` free now will have room for the timeline's worker. */
static int64_t find_time_s(const struct timeline *timeline, const struct occupants *occupants,
                           struct node_room room)
{
    const struct slurm_site *site = timeline->owner->site;
    const struct occupant *first = occupants->items, *end = first + occupants->count;

    if (room_holds(&room, &timeline->worker))
        return ROOM_NOW_S;
    for (const struct occupant *each = first; timeline->preemptor->may_evict && each < end; each++)
        if (shape_has_candidate(site, timeline->preemptor, each->job))
            room_add(&room, each->room, 1);
    if (room_holds(&room, &timeline->worker))
        return ROOM_AFTER_EVICTION_S;
    for (const struct occupant *each = first; each < end; each++) {
        if (shape_has_candidate(site, timeline->preemptor, each->job))
            continue;
        room_add(&room, each->room, 1);
        if (room_holds(&room, &timeline->worker))
            return each->job->limit_end_s;
    }
    return NEVER_S;
}

static bool lists_ends(const struct timeline *timeline)
{
    return timeline->worker.gpus == 0;
}

static void renew_node(struct timeline *timeline, const struct pool_occupancy *pool, uint32_t node)
{
    if (!lists_ends(timeline)) {
        int64_t time_s = find_time_s(timeline, &pool->of_node[node], timeline->pool->free[node]);

        if (time_s == timeline->times_s[node])
            return;
        timeline->times_s[node] = time_s;
        nodes_put(timeline->with_room[0], node, time_s == ROOM_NOW_S);
        nodes_put(timeline->with_room[1], node, time_s <= ROOM_AFTER_EVICTION_S);
    }
    timeline->is_sorted = false;
    nodes_put(timeline->moved, node, true);
}

/* Read the changes that the timeline has missed, or every node if the ring has lost some of them.
 */
static void renew(struct timeline *timeline)
{
    const struct pool_occupancy *pool = &timeline->owner->pools[timeline->pool->state->id];
    uint32_t count = timeline->pool->node_count, place = pool->next_place;
    uint64_t missed = pool->change_count - timeline->change_count;

    timeline->change_count = pool->change_count;
    for (uint32_t node = 0; missed >= count && node < count; node++)
        renew_node(timeline, pool, node);
    for (; missed > 0 && missed < count; missed--) {
        place = (place > 0 ? place : count) - 1;
        renew_node(timeline, pool, pool->changed_nodes[place]);
    }
}

static int64_t key_of(int64_t time_s, uint32_t node)
{
    return (time_s - ROOM_NOW_S) << NODE_BITS | node;
}

static int64_t time_of_s(int64_t key)
{
    return (key >> NODE_BITS) + ROOM_NOW_S;
}

static uint32_t node_of(int64_t key)
{
    return (uint32_t)key & ((1U << NODE_BITS) - 1);
}

static uint64_t *checkpoint(const struct timeline *timeline, size_t number)
{
    return &timeline->checkpoints[number * timeline->pool->word_count];
}

static void add_new_keys(const struct timeline *timeline, uint32_t node)
{
    struct timelines *owner = timeline->owner;
    const struct occupants *occupants = &owner->pools[timeline->pool->state->id].of_node[node];

    if (!lists_ends(timeline) && timeline->times_s[node] != NEVER_S)
        heap_push(&owner->new_keys, key_of(timeline->times_s[node], node), 0);
    for (size_t i = 0; lists_ends(timeline) && i < occupants->count; i++)
        if (!shape_has_candidate(owner->site, timeline->preemptor, occupants->items[i].job))
            heap_push(&owner->new_keys, key_of(occupants->items[i].job->limit_end_s, node), 0);
}

/* Merge the new keys of the nodes that have moved with the old keys of the others. */
static void merge_keys(struct timeline *timeline)
{
    struct heap *added = &timeline->owner->new_keys;
    struct timeline_keys old = timeline->keys, merged = timeline->owner->merged;

    for (uint32_t word = 0; word < timeline->pool->word_count; word++)
        for_each_bit (bit, timeline->moved[word])
            add_new_keys(timeline, 64 * word + (uint32_t)bit);
    merged.count = 0;
    vec_reserve(&merged, old.count + added->count);
    for (size_t i = 0; i < old.count; i++) {
        if (nodes_have(timeline->moved, node_of(old.items[i])))
            continue;
        while (added->count > 0 && added->items[0].key < old.items[i])
            merged.items[merged.count++] = heap_pop(added).key;
        merged.items[merged.count++] = old.items[i];
    }
    while (added->count > 0)
        merged.items[merged.count++] = heap_pop(added).key;
    timeline->keys = merged;
    timeline->owner->merged = old;
}

static void sort(struct timeline *timeline)
{
    size_t set_bytes = timeline->pool->word_count * sizeof(uint64_t);

    merge_keys(timeline);
    memset(timeline->moved, 0, set_bytes);
    timeline->step = timeline->keys.count / CHECKPOINTS + 1;
    for (size_t number = 1, at = 0; number <= CHECKPOINTS; number++) {
        uint64_t *set =
            memcpy(checkpoint(timeline, number), checkpoint(timeline, number - 1), set_bytes);

        for (; at < timeline->keys.count && at < number * timeline->step; at++)
            nodes_put(set, node_of(timeline->keys.items[at]), true);
    }
    timeline->is_sorted = true;
}

static struct timeline *make_timeline(struct timelines *timelines, struct node_pool *pool,
                                      const struct shape *shape, struct node_room worker)
{
    struct arena *arena = &timelines->arena;
    struct timeline *timeline = arena_alloc(arena, 1, sizeof *timeline);
    size_t set_bytes = pool->word_count * sizeof(uint64_t);

    *timeline = (struct timeline){
        .owner = timelines,
        .pool = pool,
        .preemptor = shape,
        .worker = worker,
        .times_s = arena_alloc(arena, pool->node_count, sizeof(int64_t)),
        .with_room = {arena_alloc(arena, 1, set_bytes), arena_alloc(arena, 1, set_bytes)},
        .moved = arena_alloc(arena, 1, set_bytes),
        .checkpoints = arena_alloc(arena, CHECKPOINTS + 1, set_bytes)};
    for (uint32_t node = 0; node < pool->node_count; node++)
        timeline->times_s[node] = NEVER_S;
    timelines->node_count += pool->node_count;
    return timeline;
}

static struct timeline *find_timeline(struct timelines *timelines, struct node_pool *pool,
                                      const struct shape *shape, struct node_room worker)
{
    bool is_by_qos = timelines->site->preempt_by == PREEMPT_BY_QOS;
    uint32_t preemptor = is_by_qos ? shape->qos->id : shape->partition->tier;
    int64_t key[] = {pool->state->id, shape->may_evict ? preemptor : NO_ID, worker.gpus,
                     worker.host.microcpus, worker.host.memory_bytes};
    uint32_t id = intern_add(&timelines->ids, key, sizeof key);

    if (id == timelines->all.count) {
        bool has_memory = timelines->node_count < MOST_NODES_OF_ALL_TIMELINES;

        vec_push(&timelines->all,
                 has_memory ? make_timeline(timelines, pool, shape, worker) : NULL);
    }
    return timelines->all.items[id];
}

const struct request_timelines *timelines_of(struct timelines *timelines, const struct shape *shape,
                                             const struct request *request)
{
    const struct node_need *need = &request->need;

    if (!timelines->site)
        return NULL;
    while (timelines->of_request.count <= request->id)
        vec_push(&timelines->of_request, (struct request_timelines){0});

    struct request_timelines *own = &timelines->of_request.items[request->id];
    if (!own->need) {
        own->need = need;
        own->ends = find_timeline(timelines, request->pool, shape, (struct node_room){0});
        own->worker = find_timeline(timelines, request->pool, shape, need->worker);
        if (need->rest.gpus > 0)
            own->rest = find_timeline(timelines, request->pool, shape, need->rest);
    }
    if (!own->ends || !own->worker || (need->rest.gpus > 0 && !own->rest))
        return NULL;
    renew(own->worker);
    if (own->rest)
        renew(own->rest);
    return own;
}

static bool has_enough(const struct timeline *timeline, const uint64_t *usable, int64_t at_s,
                       uint32_t wanted)
{
    return nodes_count_common(timeline->pool, timeline->with_room[at_s - ROOM_NOW_S], usable,
                              wanted) >= wanted;
}

bool timelines_fit(const struct request_timelines *own, const uint64_t *usable, int64_t at_s)
{
    return has_enough(own->worker, usable, at_s, own->need->workers) &&
           (!own->rest || has_enough(own->rest, usable, at_s, own->need->workers + 1));
}

/* The time of the usable node that is number `wanted` in the order, counting from 1. */
static int64_t time_of_node_s(struct timeline *timeline, const uint64_t *usable, uint32_t wanted)
{
    uint32_t low = 0, count = 0;

    if (wanted == 0)
        return ROOM_NOW_S;
    if (!timeline->is_sorted)
        sort(timeline);
    for (uint32_t high = CHECKPOINTS + 1; low + 1 < high;) {
        uint32_t middle = (low + high) / 2;
        uint32_t before =
            nodes_count_common(timeline->pool, checkpoint(timeline, middle), usable, wanted);

        if (before >= wanted) {
            high = middle;
        } else {
            low = middle;
            count = before;
        }
    }
    for (size_t at = low * timeline->step; at < timeline->keys.count; at++)
        if ((count += nodes_have(usable, node_of(timeline->keys.items[at]))) == wanted)
            return time_of_s(timeline->keys.items[at]);
    return NEVER_S;
}

int64_t timelines_first_fit_s(const struct request_timelines *own, const uint64_t *usable)
{
    int64_t time_s = time_of_node_s(own->worker, usable, own->need->workers);

    return own->rest ? max64(time_s, time_of_node_s(own->rest, usable, own->need->workers + 1))
                     : time_s;
}

int64_t timelines_first_end_s(const struct request_timelines *own, const uint64_t *usable)
{
    renew(own->ends);
    return time_of_node_s(own->ends, usable, 1);
}

/* How many keys have a time of `until_s` or less. */
static size_t count_until(struct timeline *timeline, int64_t until_s)
{
    int64_t end_key = key_of(until_s + 1, 0);
    size_t low = 0;

    if (!timeline->is_sorted)
        sort(timeline);
    for (size_t left = timeline->keys.count; left > 0; left /= 2)
        low += timeline->keys.items[low + left / 2] < end_key ? (left + 1) / 2 : 0;
    return low;
}

int64_t timelines_last_end_s(const struct request_timelines *own, const uint64_t *usable,
                             int64_t until_s)
{
    size_t at = count_until(own->ends, until_s) - 1;

    while (!nodes_have(usable, node_of(own->ends->keys.items[at])))
        at--;
    return time_of_s(own->ends->keys.items[at]);
}

static void find_nodes_with_room(struct timeline *timeline, const uint64_t *usable, int64_t at_s,
                                 uint64_t *nodes)
{
    uint32_t word_count = timeline->pool->word_count;

    if (at_s <= ROOM_AFTER_EVICTION_S) {
        memcpy(nodes, timeline->with_room[at_s - ROOM_NOW_S], word_count * sizeof *nodes);
    } else {
        size_t count = count_until(timeline, at_s), number = count / timeline->step;

        memcpy(nodes, checkpoint(timeline, number), word_count * sizeof *nodes);
        for (size_t at = number * timeline->step; at < count; at++)
            nodes_put(nodes, node_of(timeline->keys.items[at]), true);
    }
    for (uint32_t word = 0; word < word_count; word++)
        nodes[word] &= usable[word];
}

void timelines_set_trial(const struct request_timelines *own, const uint64_t *usable, int64_t at_s)
{
    struct node_pool *pool = own->worker->pool;

    pool->need = own->need;
    find_nodes_with_room(own->worker, usable, at_s, pool->holds_worker);
    if (own->rest)
        find_nodes_with_room(own->rest, usable, at_s, pool->holds_rest);
}

#include "policy/scheduler/slurm/nodes.h"

struct node_room node_capacity(const struct pool *pool, uint32_t node)
{
    struct node_room room = {1, {UNLIMITED_HOST, UNLIMITED_HOST}};

    if (pool->kind == POOL_NODES)
        room.gpus = pool->node_gpus[node];
    if (pool->kind == POOL_NODES && pool->hosts)
        room.host = pool->hosts[node];
    return room;
}

void node_pool_start(struct node_pool *pool, const struct pool_state *state, struct arena *arena)
{
    const struct pool *config = state->config;
    uint64_t **sets[] = {&pool->is_up, &pool->has_free, &pool->holds_worker, &pool->holds_rest};

    *pool = (struct node_pool){.state = state, .node_count = config->node_count};
    if (config->kind == POOL_FLAT)
        pool->node_count = (uint32_t)(config->mgpus / GPU_MGPUS);
    pool->word_count = (uint32_t)max64(divide_up(pool->node_count, 64), 1);
    pool->unit_words = (uint32_t)divide_up(config->largest_node_gpus, 64);
    pool->free = arena_alloc(arena, pool->node_count, sizeof *pool->free);
    pool->freed = arena_alloc(arena, pool->node_count, sizeof *pool->freed);
    pool->taken_units =
        arena_alloc(arena, (size_t)pool->node_count * pool->unit_words, sizeof(uint64_t));
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        *sets[i] = arena_alloc(arena, pool->word_count, sizeof(uint64_t));
    for (uint32_t node = 0; node < pool->node_count; node++) {
        pool->free[node] = node_capacity(config, node);
        nodes_put(pool->is_up, node, true);
        nodes_put(pool->has_free, node, true);
    }
}

void node_pool_end(struct node_pool *pool)
{
    free(pool->touched.items);
}

static struct node_room share_of(const struct demand *demand, int64_t mgpus)
{
    return (struct node_room){
        mgpus / GPU_MGPUS,
        {(int64_t)((int128)demand->host.microcpus * mgpus / demand->mgpus),
         (int64_t)((int128)demand->host.memory_bytes * mgpus / demand->mgpus)}};
}

struct node_need node_need_of(const struct pool *pool, const struct demand *demand)
{
    if (pool->kind == POOL_FLAT)
        return (struct node_need){(uint32_t)(demand->mgpus / GPU_MGPUS), .worker.gpus = 1};
    return (struct node_need){(uint32_t)demand->gang.workers,
                              share_of(demand, demand->gang.worker_mgpus),
                              share_of(demand, demand->gang.rest_mgpus)};
}

bool nodes_could_hold(const struct node_pool *pool, const struct node_need *need,
                      const uint64_t *nodes)
{
    uint32_t worker_count = 0, rest_count = 0;

    for (uint32_t node = 0; node < pool->node_count; node++) {
        struct node_room room = node_capacity(pool->state->config, node);

        worker_count += nodes_have(nodes, node) && room_holds(&room, &need->worker);
        rest_count += nodes_have(nodes, node) && room_holds(&room, &need->rest);
        if (worker_count >= need->workers && rest_count >= need_node_count(need))
            return true;
    }
    return false;
}

void nodes_add_room(struct node_pool *pool, const struct node_need *need,
                    const struct node_list *nodes, int64_t sign)
{
    for (size_t i = 0; i < nodes->count; i++) {
        struct node_room *free = &pool->free[nodes->items[i]];

        room_add(free, need_room_at(need, i), sign);
        nodes_put(pool->has_free, nodes->items[i], free->gpus > 0);
    }
}

void nodes_take_units(struct node_pool *pool, const struct node_need *need,
                      const struct node_list *nodes, struct footprint *footprint)
{
    footprint->count = footprint->hosts.count = 0;
    footprint->mgpus = 0;
    for (size_t i = 0; i < nodes->count; i++) {
        uint64_t *taken = &pool->taken_units[(size_t)nodes->items[i] * pool->unit_words];
        int64_t gpus = need_room_at(need, i)->gpus;

        footprint->mgpus += gpus * GPU_MGPUS;
        if (pool->state->config->hosts)
            vec_push(&footprint->hosts,
                     (struct host_piece){nodes->items[i], need_room_at(need, i)->host});
        for (uint32_t word = 0; gpus > 0; word++) {
            uint64_t before = taken[word];

            for (; gpus > 0 && ~taken[word]; gpus--)
                taken[word] |= taken[word] + 1;
            if (taken[word] != before)
                vec_push(footprint, (struct piece){.node = nodes->items[i],
                                                   .word = word,
                                                   .units = taken[word] ^ before,
                                                   .mgpus = GPU_MGPUS});
        }
    }
}

void nodes_free_units(struct node_pool *pool, const struct footprint *footprint)
{
    for (const struct piece *piece = footprint->items; piece < footprint->items + footprint->count;
         piece++)
        pool->taken_units[(size_t)piece->node * pool->unit_words + piece->word] &= ~piece->units;
}

static inline void count_node(struct node_pool *pool, uint32_t node, const struct node_room *room)
{
    uint64_t bit = bit_of(node % 64);

    if (room_holds(room, &pool->need->worker) && !(pool->holds_worker[node / 64] & bit)) {
        pool->holds_worker[node / 64] |= bit;
        pool->worker_count++;
    }
    if (pool->need->rest.gpus > 0 && room_holds(room, &pool->need->rest) &&
        !(pool->holds_rest[node / 64] & bit)) {
        pool->holds_rest[node / 64] |= bit;
        pool->rest_count++;
    }
}

void trial_begin(struct node_pool *pool, const struct node_need *need, const uint64_t *usable)
{
    while (pool->touched.count > 0)
        pool->freed[pool->touched.items[--pool->touched.count]] = (struct node_room){0};
    pool->need = need;
    pool->usable = usable;
    pool->worker_count = pool->rest_count = 0;
    for (uint32_t word = 0; word < pool->word_count; word++) {
        pool->holds_worker[word] = pool->holds_rest[word] = 0;
        for_each_bit (bit, usable[word] & pool->has_free[word]) {
            uint32_t node = 64 * word + (uint32_t)bit;

            count_node(pool, node, &pool->free[node]);
        }
    }
}

bool trial_remove(struct node_pool *pool, const struct node_need *need,
                  const struct node_list *nodes)
{
    bool is_on_usable = false;

    for (size_t i = 0; i < nodes->count; i++) {
        uint32_t node = nodes->items[i];

        if (!nodes_have(pool->usable, node))
            continue;
        if (pool->freed[node].gpus == 0)
            vec_push(&pool->touched, node);
        room_add(&pool->freed[node], need_room_at(need, i), 1);

        struct node_room room = pool->free[node];
        room_add(&room, &pool->freed[node], 1);
        count_node(pool, node, &room);
        is_on_usable = true;
    }
    return is_on_usable;
}

/* The first node from `from` on that is in the set, or with `flip` all ones, that is not. It is
 * `node_count` or more if there is none.
 */
static uint32_t next_node(const struct node_pool *pool, const uint64_t *set, uint32_t from,
                          uint64_t flip)
{
    if (from >= pool->node_count)
        return from;

    uint32_t word = from / 64;
    uint64_t bits = (set[word] ^ flip) & ~(bit_of(from % 64) - 1);

    while (!bits && ++word < pool->word_count)
        bits = set[word] ^ flip;
    return bits ? 64 * word + lowest_bit(bits) : pool->node_count;
}

struct block {
    uint32_t first, length;
};

static struct block best_block(const struct node_pool *pool, uint32_t wanted)
{
    struct block best = {0};

    for (uint32_t first = next_node(pool, pool->holds_worker, 0, 0);
         first < pool->node_count && best.length != wanted;) {
        uint32_t end = next_node(pool, pool->holds_worker, first, UINT64_MAX), length = end - first;

        if (best.length < wanted ? length > best.length : length >= wanted && length < best.length)
            best = (struct block){first, length};
        first = next_node(pool, pool->holds_worker, end, 0);
    }
    return best;
}

void trial_choose(struct node_pool *pool, struct node_list *chosen)
{
    uint32_t workers = pool->need->workers;

    chosen->count = 0;
    while (chosen->count < workers) {
        struct block block = best_block(pool, workers - (uint32_t)chosen->count);

        for (uint32_t node = block.first;
             node < block.first + block.length && chosen->count < workers; node++) {
            vec_push(chosen, node);
            nodes_put(pool->holds_worker, node, false);
            nodes_put(pool->holds_rest, node, false);
        }
    }
    if (pool->need->rest.gpus > 0)
        vec_push(chosen, next_node(pool, pool->holds_rest, 0, 0));
}

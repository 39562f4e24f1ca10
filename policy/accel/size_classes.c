#include "policy/accel/size_classes.h"

#include "base/bitset.h"
#include "base/intern.h"
#include "policy/placement.h"

struct slot slot_of_worker(const struct pool *pool, const struct demand *demand, int64_t mgpus)
{
    struct slot slot = {.gpus = placement_slot_gpus(pool, mgpus)};

    if (pool->hosts)
        slot.host = demand_host_share(demand, mgpus);
    return slot;
}

/* In a pool of cubes, only whole cubes are slots. On nodes, any free GPU is a slot of one. */
static bool is_worth_counting(const struct pool *pool, struct slot slot)
{
    if (pool->kind == POOL_CUBES)
        return slot.gpus == CUBE_CHIPS;
    return slot.gpus > 1 || (slot.gpus == 1 && !host_is_empty(slot.host));
}

struct size_class size_class_of(const struct pool *pool, const struct demand *demand)
{
    const struct gang *gang = &demand->gang;
    struct size_class size = {
        .sample = {.pool = demand->pool, .mgpus = demand->mgpus, .gang = *gang},
        .is_uniform = true,
        .is_one_worker = pool->kind == POOL_NODES && gang->worker_mgpus == demand->mgpus,
        .slot = slot_of_worker(pool, demand, gang->worker_mgpus)};

    if (is_worth_counting(pool, size.slot))
        size.slots = gang->workers * (gang->worker_mgpus / GPU_MGPUS / size.slot.gpus);
    return size;
}

static void join(struct size_class *size, struct size_class other)
{
    if (size->sample.mgpus == 0)
        *size = other;
    size->is_uniform &= other.sample.mgpus == size->sample.mgpus &&
                        other.sample.gang.worker_mgpus == size->sample.gang.worker_mgpus;
    size->is_one_worker &= other.is_one_worker;
    size->slots = min64(size->slots, other.slots);
    size->slot.gpus = min64(size->slot.gpus, other.slot.gpus);
    size->slot.host.microcpus = min64(size->slot.host.microcpus, other.slot.host.microcpus);
    size->slot.host.memory_bytes =
        min64(size->slot.host.memory_bytes, other.slot.host.memory_bytes);
}

static uint64_t magnitude_of(int64_t amount, int64_t unit)
{
    return amount < unit ? 0 : 1 + highest_bit((uint64_t)(amount / unit));
}

/* Equal for the demands of one class, and lower for an earlier pool or a smaller size. */
static uint64_t key_of(const struct scenario *scenario, const struct demand *demand)
{
    struct slot slot =
        slot_of_worker(&scenario->pools[demand->pool], demand, demand->gang.worker_mgpus);

    return (uint64_t)demand->pool << 32 | magnitude_of(demand->mgpus, GPU_MGPUS) << 24 |
           magnitude_of(slot.gpus, 1) << 16 |
           magnitude_of(slot.host.microcpus, CPU_MICROCPUS) << 8 |
           magnitude_of(slot.host.memory_bytes, INT64_C(1) << 30);
}

struct distinct_key {
    uint64_t key;
    uint32_t id;
};

static int compare_keys(const void *left, const void *right)
{
    const struct distinct_key *a = left, *b = right;

    return (a->key > b->key) - (a->key < b->key);
}

/* Give each key the number of its class within its pool. */
static void number_keys(struct size_classes *sizes, struct distinct_key *keys, size_t count,
                        uint8_t *numbers)
{
    if (count > 1)
        qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t from = 0, to = 0; from < count; from = to) {
        struct pool_sizes *pool = &sizes->pools[keys[from].key >> 32];

        while (to < count && keys[to].key >> 32 == keys[from].key >> 32)
            to++;
        pool->count = (unsigned)min64((int64_t)(to - from), MAX_SIZE_CLASSES);
        for (size_t i = from; i < to; i++)
            numbers[keys[i].id] = (uint8_t)((i - from) * pool->count / (to - from));
    }
}

static void index_by_slot_size(struct pool_sizes *pool)
{
    for (unsigned i = 0; i < pool->count; i++)
        if (pool->classes[i].slots > 0)
            pool->by_slot_size[highest_bit((uint64_t)pool->classes[i].slot.gpus)] |= bit_of(i);
}

struct size_classes size_classes_make(const struct cluster *cluster)
{
    const struct scenario *scenario = cluster->scenario;
    struct size_classes sizes = {memory_zeroed(scenario->pool_count, sizeof *sizes.pools),
                                 memory_zeroed(scenario->demand_count, sizeof *sizes.of_demand)};
    VEC(struct distinct_key) keys = {0};
    VEC(const struct demand *) shapes = {0};
    struct intern ids = {0};

    for (uint32_t d = 0; d < scenario->demand_count; d++) {
        if (cluster->shape_of_demand[d] != &scenario->demands[d])
            continue;

        uint64_t key = key_of(scenario, &scenario->demands[d]);
        uint32_t id = intern_add(&ids, &key, sizeof key);
        if (id == keys.count)
            vec_push(&keys, (struct distinct_key){key, id});
        vec_push(&shapes, &scenario->demands[d]);
    }

    uint8_t *numbers = memory_zeroed(keys.count, sizeof *numbers);
    number_keys(&sizes, keys.items, keys.count, numbers);
    for (size_t i = 0; i < shapes.count; i++) {
        const struct demand *shape = shapes.items[i];
        uint64_t key = key_of(scenario, shape);
        uint8_t number = numbers[intern_find(&ids, &key, sizeof key)];

        sizes.of_demand[shape - scenario->demands] = number;
        join(&sizes.pools[shape->pool].classes[number],
             size_class_of(&scenario->pools[shape->pool], shape));
    }
    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        index_by_slot_size(&sizes.pools[pool]);
    free(numbers);
    free(keys.items);
    free(shapes.items);
    intern_free(&ids);
    return sizes;
}

void size_classes_free(struct size_classes *sizes)
{
    free(sizes->pools);
    free(sizes->of_demand);
}

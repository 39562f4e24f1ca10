/* TPU slices on cubes of 16 hosts, whose partitions nest: 2^k hosts begin at a multiple of 2^k.
 *
 * A sub-slice comes from (1) the smallest free partition that holds it and is not part of a larger
 * free one, then (2) the lowest cube, then (3) the lowest host. It ignores degradation.
 *
 * A super-slice takes whole cubes: (1) healthy before degraded, then (2) the lowest.
 */
#include <assert.h>

#include "base/bitset.h"
#include "base/units.h"
#include "policy/placement.h"

#define HOST_MGPUS (HOST_CHIPS * GPU_MGPUS)
#define ALL_HOSTS 0xffffU

/* A partition of order k has 2^k hosts. Whole cubes that are not degraded are listed once more. */
enum { ORDER_CUBE = 4, ORDER_HEALTHY_CUBE, ORDER_COUNT };

struct cube {
    unsigned taken_hosts, unusable_hosts;
    bool is_degraded;
    bool is_changed; /* since `by_order` was last brought up to date */
    uint8_t free_counts[ORDER_CUBE + 1];
};

struct cubes {
    struct placement placement;
    struct cube *cubes;
    uint32_t count;
    struct bitset by_order; /* order x count + cube, where the cube has a partition to give */
    VEC(uint32_t) changed;
    int64_t free_partitions[ORDER_CUBE + 1];
};

/* Given the first hosts of the free partitions of one order, return those of the next order. */
static unsigned pair_up(unsigned firsts, unsigned order)
{
    static const unsigned aligned[] = {0x5555, 0x1111, 0x0101, 0x0001, 0};

    return firsts & firsts >> (1U << order) & aligned[order];
}

/* The first host of each free partition of an order. */
static unsigned free_partitions(const struct cube *cube, unsigned order)
{
    unsigned firsts = ~(cube->taken_hosts | cube->unusable_hosts) & ALL_HOSTS;

    for (unsigned k = 0; k < order; k++)
        firsts = pair_up(firsts, k);
    return firsts;
}

/* The free partitions of an order that are not half of a larger free partition. */
static unsigned partitions_to_give(const struct cube *cube, unsigned order)
{
    assert(order <= ORDER_HEALTHY_CUBE);
    if (order == ORDER_HEALTHY_CUBE)
        return cube->is_degraded ? 0 : free_partitions(cube, ORDER_CUBE);

    unsigned larger = free_partitions(cube, order + 1);
    return free_partitions(cube, order) & ~(larger | larger << (1U << order));
}

/* A search for victims changes cubes many times for each placement, and only asks whether a job
 * fits. So this updates only the counts, and list_changed updates `by_order` later.
 */
static void set_cube(struct cubes *self, uint32_t number, struct cube cube)
{
    unsigned firsts = free_partitions(&cube, 0);

    for (unsigned order = 0; order <= ORDER_CUBE; order++) {
        int count = (int)count_bits(firsts);

        self->free_partitions[order] += count - cube.free_counts[order];
        cube.free_counts[order] = (uint8_t)count;
        firsts = pair_up(firsts, order);
    }
    if (!cube.is_changed)
        vec_push(&self->changed, number);
    cube.is_changed = true;
    self->cubes[number] = cube;
}

static void list_changed(struct cubes *self)
{
    while (self->changed.count > 0) {
        uint32_t number = self->changed.items[--self->changed.count];

        self->cubes[number].is_changed = false;
        for (unsigned order = 0; order < ORDER_COUNT; order++) {
            uint64_t key = (uint64_t)order * self->count + number;

            if (partitions_to_give(&self->cubes[number], order))
                bitset_add(&self->by_order, key);
            else
                bitset_remove(&self->by_order, key);
        }
    }
}

/* Claim the hosts that were free, and release those that were taken. */
static void cubes_toggle(struct placement *placement, const struct piece *piece)
{
    struct cubes *self = (struct cubes *)placement;
    struct cube cube = self->cubes[piece->node];

    cube.taken_hosts ^= (unsigned)piece->units;
    set_cube(self, piece->node, cube);
}

static bool cubes_fits(struct placement *placement, const struct gang *gang)
{
    const struct cubes *self = (const struct cubes *)placement;
    int64_t hosts = gang->worker_mgpus / HOST_MGPUS;

    if (hosts >= CUBE_HOSTS)
        return gang->workers * (hosts / CUBE_HOSTS) <= self->free_partitions[ORDER_CUBE];
    return gang->workers <= self->free_partitions[lowest_bit((uint64_t)hosts)];
}

/* Take `hosts` from the first partition of `order` or more, if there is one. */
static bool take_partition(struct cubes *self, unsigned order, int64_t hosts,
                           struct footprint *footprint)
{
    list_changed(self);

    uint64_t found = bitset_next(&self->by_order, (uint64_t)order * self->count);

    if (found == BITSET_NONE)
        return false;

    uint32_t cube = (uint32_t)(found % self->count);
    unsigned firsts = partitions_to_give(&self->cubes[cube], (unsigned)(found / self->count));
    struct piece piece = {cube, 0, (bit_of((uint64_t)hosts) - 1) << lowest_bit(firsts), HOST_MGPUS};

    vec_push(footprint, piece);
    cubes_toggle(&self->placement, &piece);
    return true;
}

static bool cubes_place(struct placement *placement, int64_t mgpus, struct host host,
                        struct footprint *footprint)
{
    struct cubes *self = (struct cubes *)placement;
    int64_t hosts = mgpus / HOST_MGPUS;

    (void)host;
    if (hosts < CUBE_HOSTS)
        take_partition(self, lowest_bit((uint64_t)hosts), hosts, footprint);
    for (; hosts >= CUBE_HOSTS; hosts -= CUBE_HOSTS)
        if (!take_partition(self, ORDER_HEALTHY_CUBE, CUBE_HOSTS, footprint))
            take_partition(self, ORDER_CUBE, CUBE_HOSTS, footprint);
    return true;
}

static int64_t cubes_set_health(struct placement *placement, uint32_t node,
                                struct node_health health)
{
    struct cubes *self = (struct cubes *)placement;
    struct cube cube = self->cubes[node];
    int64_t hosts_before = count_bits(cube.unusable_hosts);

    cube.unusable_hosts = health_unusable_hosts(health);
    cube.is_degraded = health.degraded;
    assert((cube.unusable_hosts & cube.taken_hosts) == 0);
    set_cube(self, node, cube);
    return (count_bits(cube.unusable_hosts) - hosts_before) * HOST_MGPUS;
}

static int64_t cubes_largest_mgpus(struct placement *placement)
{
    const struct cubes *self = (const struct cubes *)placement;

    if (self->free_partitions[ORDER_CUBE])
        return self->free_partitions[ORDER_CUBE] * CUBE_HOSTS * HOST_MGPUS;
    for (unsigned order = ORDER_CUBE; order-- > 0;)
        if (self->free_partitions[order])
            return HOST_MGPUS << order;
    return 0;
}

static uint32_t cubes_free_gpus(const struct placement *placement, uint32_t node)
{
    return ((const struct cubes *)placement)->cubes[node].free_counts[0] * HOST_CHIPS;
}

static int64_t cubes_free_slots(const struct placement *placement, int64_t gpus)
{
    assert(gpus == CUBE_CHIPS);
    return ((const struct cubes *)placement)->free_partitions[ORDER_CUBE];
}

static void cubes_destroy(struct placement *placement)
{
    struct cubes *self = (struct cubes *)placement;

    free(self->changed.items);
    free(self->cubes);
    bitset_free(&self->by_order);
    free(self);
}

struct placement *cube_placement_create(const struct pool *pool)
{
    static const struct placement_kind kind = {
        .fits = cubes_fits,
        .place = cubes_place,
        .claim = cubes_toggle,
        .release = cubes_toggle,
        .set_health = cubes_set_health,
        .largest_mgpus = cubes_largest_mgpus,
        .destroy = cubes_destroy,
        .free_gpus = cubes_free_gpus,
        .free_slots = cubes_free_slots,
    };
    struct cubes *self = memory_zeroed(1, sizeof *self);

    self->placement.kind = &kind;
    self->count = pool->node_count;
    self->cubes = memory_zeroed(self->count, sizeof *self->cubes);
    self->by_order = bitset_make((uint64_t)ORDER_COUNT * self->count);
    for (uint32_t cube = 0; cube < self->count; cube++)
        set_cube(self, cube, (struct cube){0});
    return &self->placement;
}

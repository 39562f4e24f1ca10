/* Workers on nodes, best fit.
 *
 * A worker of whole GPUs goes to the node with (1) the fewest wholly free GPUs that are enough,
 * then (2) the lowest number, and takes its lowest-numbered free GPUs.
 *
 * A worker of less than one goes to the partly used GPU with (1) the least room that is enough,
 * then (2) the lowest node and GPU. Failing that, it opens the GPU that a worker of one would get.
 *
 * Only the nodes that also have the worker's CPUs and memory free are considered.
 */
#include <assert.h>

#include "base/arena.h"
#include "base/bitset.h"
#include "base/treap.h"
#include "base/units.h"
#include "policy/placement.h"

struct node {
    uint32_t free_gpus;   /* wholly free; 0 while the node is down */
    uint32_t listed_gpus; /* the same, as `by_free` has it */
    uint32_t first_gpu;   /* among all of the pool's */
    uint32_t first_word;
    bool is_changed;
};

/* A GPU of which a part has been used. It has a room of GPU_MGPUS while that is not so. */
struct shared_gpu {
    struct treap_node by_room; /* room << 32 | its number in the pool */
    struct piece room;
    uint32_t gpu;
    bool is_listed, is_changed;
};

struct nodes {
    struct placement placement;
    const struct pool *pool;
    struct node *nodes;
    uint64_t *taken;       /* a bit for each GPU that is not wholly free */
    struct bitset by_free; /* free_gpus << shift | node */
    unsigned shift;
    uint32_t *with_free; /* how many nodes have so many free GPUs */
    uint32_t most_free_gpus;
    uint32_t *changed, changed_count;
    int64_t free_gpus;
    uint32_t gpu_count;
    struct shared_gpu **shared; /* by GPU, once there has been one */
    struct treap by_room;       /* those that are partly used, as of the last list_changed_gpus */
    VEC(struct shared_gpu *) changed_gpus;
    struct arena arena;
};

static uint64_t key_of(const struct nodes *self, int64_t free_gpus, uint32_t node)
{
    return (uint64_t)free_gpus << self->shift | node;
}

/* A search for victims frees and takes many GPUs for each placement, and only asks whether a job
 * fits. So this updates only the counts, and list_changed updates `by_free` later.
 */
static void set_free(struct nodes *self, uint32_t number, uint32_t free_gpus)
{
    struct node *node = &self->nodes[number];

    self->with_free[node->free_gpus]--;
    self->with_free[free_gpus]++;
    self->free_gpus += (int64_t)free_gpus - node->free_gpus;
    node->free_gpus = free_gpus;
    if (free_gpus > self->most_free_gpus)
        self->most_free_gpus = free_gpus;
    while (self->most_free_gpus > 0 && self->with_free[self->most_free_gpus] == 0)
        self->most_free_gpus--;
    self->changed[self->changed_count] = number;
    self->changed_count += !node->is_changed;
    node->is_changed = true;
}

static void list_changed(struct nodes *self)
{
    while (self->changed_count > 0) {
        uint32_t number = self->changed[--self->changed_count];
        struct node *node = &self->nodes[number];

        if (node->listed_gpus != node->free_gpus) {
            bitset_remove(&self->by_free, key_of(self, node->listed_gpus, number));
            bitset_add(&self->by_free, key_of(self, node->free_gpus, number));
        }
        node->listed_gpus = node->free_gpus;
        node->is_changed = false;
    }
}

static void take_whole(struct nodes *self, const struct piece *piece)
{
    const struct node *node = &self->nodes[piece->node];

    self->taken[node->first_word + piece->word] |= piece->units;
    set_free(self, piece->node, node->free_gpus - count_bits(piece->units));
}

static void give_whole(struct nodes *self, const struct piece *piece)
{
    const struct node *node = &self->nodes[piece->node];

    self->taken[node->first_word + piece->word] &= ~piece->units;
    set_free(self, piece->node, node->free_gpus + count_bits(piece->units));
}

/* Change the free part of the piece's GPU. That GPU may be wholly free before or afterwards. */
static void add_room(struct nodes *self, const struct piece *piece, int64_t mgpus)
{
    uint32_t gpu = self->nodes[piece->node].first_gpu + 64 * piece->word + lowest_bit(piece->units);

    if (!self->shared)
        self->shared = memory_zeroed(self->gpu_count, sizeof *self->shared);

    struct shared_gpu *shared = self->shared[gpu];
    if (!shared) {
        shared = self->shared[gpu] = arena_alloc(&self->arena, 1, sizeof *shared);
        shared->room = (struct piece){piece->node, piece->word, piece->units, GPU_MGPUS};
        shared->gpu = gpu;
    }
    if (shared->room.mgpus == GPU_MGPUS)
        take_whole(self, piece);
    shared->room.mgpus += mgpus;
    if (shared->room.mgpus == GPU_MGPUS)
        give_whole(self, piece);
    if (!shared->is_changed)
        vec_push(&self->changed_gpus, shared);
    shared->is_changed = true;
}

/* As list_changed. A GPU that is full has no room, and is not listed either. */
static void list_changed_gpus(struct nodes *self)
{
    while (self->changed_gpus.count > 0) {
        struct shared_gpu *shared = self->changed_gpus.items[--self->changed_gpus.count];
        uint64_t key = (uint64_t)shared->room.mgpus << 32 | shared->gpu;

        shared->is_changed = false;
        if (shared->is_listed && shared->by_room.key == key)
            continue;
        if (shared->is_listed)
            treap_remove(&self->by_room, &shared->by_room);
        shared->is_listed = shared->room.mgpus > 0 && shared->room.mgpus < GPU_MGPUS;
        if (shared->is_listed)
            treap_add(&self->by_room, &shared->by_room, key, 0);
    }
}

static void nodes_claim(struct placement *placement, const struct piece *piece)
{
    if (piece->mgpus == GPU_MGPUS)
        take_whole((struct nodes *)placement, piece);
    else
        add_room((struct nodes *)placement, piece, -piece->mgpus);
}

static void nodes_release(struct placement *placement, const struct piece *piece)
{
    if (piece->mgpus == GPU_MGPUS)
        give_whole((struct nodes *)placement, piece);
    else
        add_room((struct nodes *)placement, piece, piece->mgpus);
}

static int64_t nodes_free_slots(const struct placement *placement, int64_t gpus)
{
    const struct nodes *self = (const struct nodes *)placement;
    int64_t slots = 0;

    for (uint32_t free_gpus = self->most_free_gpus; free_gpus >= gpus; free_gpus--)
        slots += (int64_t)self->with_free[free_gpus] * (free_gpus / (uint32_t)gpus);
    return slots;
}

static int64_t count_nodes_with(const struct nodes *self, int64_t gpus)
{
    int64_t count = 0;

    for (uint32_t free_gpus = self->most_free_gpus; free_gpus >= gpus; free_gpus--)
        count += self->with_free[free_gpus];
    return count;
}

static uint32_t nodes_free_gpus(const struct placement *placement, uint32_t node)
{
    return ((const struct nodes *)placement)->nodes[node].free_gpus;
}

static bool holds_fractions(struct nodes *self, int64_t workers, int64_t mgpus, int64_t free_gpus)
{
    workers -= free_gpus * (GPU_MGPUS / mgpus);
    if (workers > 0)
        list_changed_gpus(self);
    for (const struct treap_node *gpu = self->by_room.last; gpu && workers > 0;
         gpu = treap_previous(gpu)) {
        int64_t room_mgpus = (int64_t)(gpu->key >> 32);

        if (room_mgpus < mgpus)
            break;
        workers -= room_mgpus / mgpus;
    }
    return workers <= 0;
}

/* If a gang has a smaller last worker, each of its other workers fills a whole node. */
static bool nodes_fits(struct placement *placement, const struct gang *gang)
{
    struct nodes *self = (struct nodes *)placement;
    int64_t gpus = gang->worker_mgpus / GPU_MGPUS;

    if (gpus == 0)
        return holds_fractions(self, gang->workers, gang->worker_mgpus, self->free_gpus);
    if (gpus > self->most_free_gpus ||
        (gang->workers > 1 && nodes_free_slots(placement, gpus) < gang->workers))
        return false;
    if (gang->rest_mgpus >= GPU_MGPUS)
        return count_nodes_with(self, gang->rest_mgpus / GPU_MGPUS) > gang->workers;
    return gang->rest_mgpus == 0 ||
           holds_fractions(self, 1, gang->rest_mgpus, self->free_gpus - gang->workers * gpus);
}

static bool has_host(const struct nodes *self, uint32_t node, struct host host)
{
    return host_is_empty(host) || host_fits(host, self->placement.free_hosts[node]);
}

/* The best node that has at least this many wholly free GPUs, or NO_ID. */
static uint32_t find_node(struct nodes *self, int64_t gpus, struct host host)
{
    if (gpus > self->most_free_gpus)
        return NO_ID;
    list_changed(self);
    for (uint64_t found = bitset_next(&self->by_free, key_of(self, gpus, 0)); found != BITSET_NONE;
         found = bitset_next(&self->by_free, found + 1)) {
        uint32_t node = (uint32_t)(found & (bit_of(self->shift) - 1));

        if (has_host(self, node, host))
            return node;
    }
    return NO_ID;
}

/* The best partly used GPU, or NULL. */
static const struct shared_gpu *find_shared(struct nodes *self, int64_t mgpus, struct host host)
{
    list_changed_gpus(self);
    for (const struct treap_node *found = treap_from(&self->by_room, (uint64_t)mgpus << 32); found;
         found = treap_next(found))
        if (has_host(self, owner_of(found, struct shared_gpu, by_room)->room.node, host))
            return owner_of(found, struct shared_gpu, by_room);
    return NULL;
}

/* Add `gpus` wholly free GPUs of a node to a footprint, at `mgpus` each, and claim them. */
static void place_on_free(struct nodes *self, uint32_t node, int64_t gpus, int64_t mgpus,
                          struct footprint *footprint)
{
    for (uint32_t word = 0; gpus > 0; word++) {
        uint64_t free_units = ~self->taken[self->nodes[node].first_word + word];
        uint64_t rest = free_units;

        for (; rest && gpus > 0; gpus--)
            rest &= rest - 1;
        if (rest == free_units)
            continue;
        vec_push(footprint, (struct piece){node, word, free_units ^ rest, mgpus});
        nodes_claim(&self->placement, &footprint->items[footprint->count - 1]);
    }
}

static int64_t nodes_free_slots_with(struct placement *placement, int64_t gpus, struct host host,
                                     int64_t enough)
{
    struct nodes *self = (struct nodes *)placement;
    int64_t slots = 0;

    if (gpus > self->most_free_gpus)
        return 0;
    list_changed(self);
    for (uint64_t found = bitset_next(&self->by_free, key_of(self, gpus, 0)); found != BITSET_NONE;
         found = bitset_next(&self->by_free, found + 1)) {
        uint32_t node = (uint32_t)(found & (bit_of(self->shift) - 1));

        slots +=
            slots_on_node(gpus, host, self->nodes[node].free_gpus, placement->free_hosts[node]);
        if (slots >= enough)
            break;
    }
    return slots;
}

static bool nodes_place(struct placement *placement, int64_t mgpus, struct host host,
                        struct footprint *footprint)
{
    struct nodes *self = (struct nodes *)placement;
    const struct shared_gpu *shared = mgpus < GPU_MGPUS ? find_shared(self, mgpus, host) : NULL;

    if (shared) {
        struct piece piece = shared->room;

        piece.mgpus = mgpus;
        vec_push(footprint, piece);
        nodes_claim(placement, &piece);
        return true;
    }

    int64_t gpus = divide_up(mgpus, GPU_MGPUS);
    uint32_t node = find_node(self, gpus, host);
    if (node != NO_ID)
        place_on_free(self, node, gpus, min64(mgpus, GPU_MGPUS), footprint);
    return node != NO_ID;
}

static int64_t nodes_set_health(struct placement *placement, uint32_t node,
                                struct node_health health)
{
    struct nodes *self = (struct nodes *)placement;
    bool is_down = health_unusable_hosts(health) != 0;
    uint32_t gpus = self->pool->node_gpus[node];

    assert(self->nodes[node].free_gpus == (is_down ? gpus : 0));
    set_free(self, node, is_down ? 0 : gpus);
    return (is_down ? GPU_MGPUS : -GPU_MGPUS) * gpus;
}

static int64_t nodes_largest_mgpus(struct placement *placement)
{
    struct nodes *self = (struct nodes *)placement;

    if (self->most_free_gpus > 0)
        return self->most_free_gpus * GPU_MGPUS;
    list_changed_gpus(self);
    return self->by_room.last ? (int64_t)(self->by_room.last->key >> 32) : 0;
}

static void nodes_destroy(struct placement *placement)
{
    struct nodes *self = (struct nodes *)placement;

    free(self->nodes);
    free(self->taken);
    bitset_free(&self->by_free);
    free(self->with_free);
    free(self->changed);
    free(self->shared);
    free(self->changed_gpus.items);
    arena_free(&self->arena);
    free(self);
}

struct placement *node_placement_create(const struct pool *pool)
{
    static const struct placement_kind kind = {
        .fits = nodes_fits,
        .place = nodes_place,
        .claim = nodes_claim,
        .release = nodes_release,
        .set_health = nodes_set_health,
        .largest_mgpus = nodes_largest_mgpus,
        .destroy = nodes_destroy,
        .free_gpus = nodes_free_gpus,
        .free_slots = nodes_free_slots,
        .free_slots_with = nodes_free_slots_with,
    };
    struct nodes *self = memory_zeroed(1, sizeof *self);
    uint32_t word_count = 0;

    self->placement.kind = &kind;
    self->pool = pool;
    while (bit_of(self->shift) < pool->node_count)
        self->shift++;
    self->nodes = memory_zeroed(pool->node_count, sizeof *self->nodes);
    self->by_free = bitset_make(key_of(self, pool->largest_node_gpus + 1, 0));
    self->with_free = memory_zeroed(pool->largest_node_gpus + 1, sizeof *self->with_free);
    self->changed = memory_zeroed(pool->node_count + 1, sizeof *self->changed);
    self->with_free[0] = pool->node_count;
    for (uint32_t node = 0; node < pool->node_count; node++) {
        self->nodes[node] = (struct node){.first_gpu = self->gpu_count, .first_word = word_count};
        set_free(self, node, pool->node_gpus[node]);
        self->gpu_count += pool->node_gpus[node];
        word_count += (uint32_t)divide_up(pool->node_gpus[node], 64);
    }
    self->taken = memory_zeroed(word_count, sizeof *self->taken);
    return &self->placement;
}

/* placement.h - which GPUs of a pool are taken, and where a job's workers go.
 *
 * Flat pools, pools of nodes and pools of TPU cubes each implement `placement_kind`, so that no
 * rule has to know which it has. A call takes longer in a bigger pool only if it must pass over
 * nodes that lack CPUs or memory. Releasing never stops a gang from fitting, and claiming what was
 * released restores the state exactly.
 */
#ifndef POLICY_PLACEMENT_H
#define POLICY_PLACEMENT_H

#include "base/units.h"
#include "model/change.h"
#include "model/observer.h"
#include "model/state/footprint.h"

/* The first member of each kind's own struct. */
struct placement {
    const struct placement_kind *kind;
    int64_t free_mgpus, down_mgpus;
    struct host *free_hosts;  /* as the pool's `hosts`, and NULL where those are */
    struct footprint scratch; /* for counting workers */
};

struct placement_kind {
    /* Do its GPUs alone fit? It is asked only when enough are free in all. */
    bool (*fits)(struct placement *placement, const struct gang *gang);
    /* Claim the GPUs of one worker on a node that has `host` free, and add them to the footprint.
     * Returns false if there is no such node. This and the next two are NULL where only the total
     * counts.
     */
    bool (*place)(struct placement *placement, int64_t mgpus, struct host host,
                  struct footprint *footprint);
    void (*claim)(struct placement *placement, const struct piece *piece);
    void (*release)(struct placement *placement, const struct piece *piece);
    /* The health is new, and hosts that go down are empty. Gives how much more is out of service
     * than before. */
    int64_t (*set_health)(struct placement *placement, uint32_t node, struct node_health health);
    /* The biggest worker that would fit. */
    int64_t (*largest_mgpus)(struct placement *placement);
    void (*destroy)(struct placement *placement);

    /* A *slot* is so many whole GPUs on one node, any of them: a worker, or one cube of a
     * super-slice. These two functions are NULL in a flat pool.
     */
    uint32_t (*free_gpus)(const struct placement *placement, uint32_t node);
    int64_t (*free_slots)(const struct placement *placement, int64_t gpus);
    /* How many of those also have `host` free. The count may stop at `enough`. Only for nodes. */
    int64_t (*free_slots_with)(struct placement *placement, int64_t gpus, struct host host,
                               int64_t enough);
};

struct placement *flat_placement_create(void);
struct placement *node_placement_create(const struct pool *pool);
struct placement *cube_placement_create(const struct pool *pool);

/* An empty, healthy pool. */
struct placement *placement_create(const struct pool *pool);
void placement_destroy(struct placement *placement);

static inline bool placement_fits_gpus(struct placement *placement, const struct demand *demand)
{
    return demand->mgpus <= placement->free_mgpus &&
           placement->kind->fits(placement, &demand->gang);
}

/* How many slots of `gpus` and `host` fit on a node that has so much free. */
static inline int64_t slots_on_node(int64_t gpus, struct host host, int64_t free_gpus,
                                    struct host free_host)
{
    if (free_gpus < gpus || !host_fits(host, free_host))
        return 0;

    int64_t slots = free_gpus < 2 * gpus ? 1 : (uint32_t)free_gpus / (uint32_t)gpus;
    if (slots > 1 && host.microcpus)
        slots = min64(slots, free_host.microcpus / host.microcpus);
    if (slots > 1 && host.memory_bytes)
        slots = min64(slots, free_host.memory_bytes / host.memory_bytes);
    return slots;
}

/* How many slots are free, each with `host`, which is empty for TPU slices. The count may stop at
 * `enough`.
 */
static inline int64_t placement_free_slots(struct placement *placement, int64_t gpus,
                                           struct host host, int64_t enough)
{
    return host_is_empty(host) ? placement->kind->free_slots(placement, gpus)
                               : placement->kind->free_slots_with(placement, gpus, host, enough);
}

/* How many of a gang's workers can be placed one by one, up to the first that cannot. In a flat
 * pool that is all or none. It is not for TPU slices. */
int64_t placement_count_workers(struct placement *placement, const struct demand *demand);

static inline bool placement_counts_host(const struct placement *placement,
                                         const struct demand *demand)
{
    return placement->free_hosts && !host_is_empty(demand->host);
}

static inline bool placement_fits(struct placement *placement, const struct demand *demand)
{
    if (!placement_fits_gpus(placement, demand))
        return false;
    return !placement_counts_host(placement, demand) ||
           placement_count_workers(placement, demand) ==
               demand->gang.workers + (demand->gang.rest_mgpus > 0);
}

/* A worker has its job's CPUs and memory in proportion to its GPUs, rounded down. */
struct host demand_host_share(const struct demand *demand, int64_t mgpus);

/* The same, or nothing if the pool does not count them. */
static inline struct host placement_worker_host(const struct placement *placement,
                                                const struct demand *demand, int64_t mgpus)
{
    return placement_counts_host(placement, demand) ? demand_host_share(demand, mgpus)
                                                    : (struct host){0};
}

/* The size of a worker's slots. It is 0 for a worker of less than a GPU. */
static inline int64_t placement_slot_gpus(const struct pool *pool, int64_t worker_mgpus)
{
    return min64(worker_mgpus / GPU_MGPUS, pool->largest_node_gpus);
}

/* Claim room for a demand that fits, and make that the footprint. */
void placement_place(struct placement *placement, const struct demand *demand,
                     struct footprint *footprint);
void placement_claim(struct placement *placement, const struct footprint *footprint);
void placement_release(struct placement *placement, const struct footprint *footprint);
void placement_set_health(struct placement *placement, uint32_t node, struct node_health health);

/* Say why a demand cannot be placed: the kind of wait, and the figures of the pool. */
void placement_describe_shortage(struct placement *placement, const struct demand *demand,
                                 struct wait *wait);

#endif

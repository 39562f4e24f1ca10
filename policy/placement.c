#include "policy/placement.h"

#include <assert.h>
#include <string.h>

struct placement *placement_create(const struct pool *pool)
{
    struct placement *placement = pool->kind == POOL_FLAT    ? flat_placement_create()
                                  : pool->kind == POOL_NODES ? node_placement_create(pool)
                                                             : cube_placement_create(pool);

    placement->free_mgpus = pool->mgpus;
    if (pool->hosts) {
        size_t count = pool->kind == POOL_FLAT ? 1 : pool->node_count;

        placement->free_hosts = memory_zeroed(count, sizeof *pool->hosts);
        memcpy(placement->free_hosts, pool->hosts, count * sizeof *pool->hosts);
    }
    return placement;
}

void placement_destroy(struct placement *placement)
{
    if (!placement)
        return;
    free(placement->free_hosts);
    footprint_free(&placement->scratch);
    placement->kind->destroy(placement);
}

struct host demand_host_share(const struct demand *demand, int64_t mgpus)
{
    if (mgpus == demand->mgpus)
        return demand->host;
    return (struct host){(int64_t)((int128)demand->host.microcpus * mgpus / demand->mgpus),
                         (int64_t)((int128)demand->host.memory_bytes * mgpus / demand->mgpus)};
}

static bool place_worker(struct placement *placement, int64_t mgpus, struct host host,
                         struct footprint *footprint)
{
    if (placement->kind->place && !placement->kind->place(placement, mgpus, host, footprint))
        return false;
    footprint->mgpus += mgpus;
    placement->free_mgpus -= mgpus;
    if (!host_is_empty(host)) {
        uint32_t node = footprint->count > 0 ? footprint->items[footprint->count - 1].node : 0;

        vec_push(&footprint->hosts, (struct host_piece){node, host});
        host_add(&placement->free_hosts[node], host, -1);
    }
    return true;
}

/* Place workers until one finds no node, and return how many did. */
static int64_t place_workers(struct placement *placement, const struct demand *demand,
                             struct footprint *footprint)
{
    struct gang gang = demand->gang;
    int64_t placed = 0;

    if (!placement->kind->place) /* a flat pool takes the job as a whole */
        gang = (struct gang){1, demand->mgpus, 0};

    struct host host = placement_worker_host(placement, demand, gang.worker_mgpus);
    footprint->count = footprint->hosts.count = 0;
    footprint->mgpus = 0;
    while (placed < gang.workers && place_worker(placement, gang.worker_mgpus, host, footprint))
        placed++;
    if (placed == gang.workers && gang.rest_mgpus)
        placed +=
            place_worker(placement, gang.rest_mgpus,
                         placement_worker_host(placement, demand, gang.rest_mgpus), footprint);
    return placed;
}

void placement_place(struct placement *placement, const struct demand *demand,
                     struct footprint *footprint)
{
    place_workers(placement, demand, footprint);
    assert(footprint->mgpus == demand->mgpus && placement->free_mgpus >= 0);
}

int64_t placement_count_workers(struct placement *placement, const struct demand *demand)
{
    const struct gang *gang = &demand->gang;

    if (!placement->kind->place) {
        bool fits = demand->mgpus <= placement->free_mgpus &&
                    (!placement->free_hosts || host_fits(demand->host, placement->free_hosts[0]));

        return fits ? gang->workers + (gang->rest_mgpus > 0) : 0;
    }
    if (gang->worker_mgpus >= GPU_MGPUS) {
        int64_t slots = placement_free_slots(
            placement, gang->worker_mgpus / GPU_MGPUS,
            placement_worker_host(placement, demand, gang->worker_mgpus), gang->workers);

        if (slots < gang->workers || !gang->rest_mgpus)
            return min64(slots, gang->workers);
    }

    int64_t placed = place_workers(placement, demand, &placement->scratch);
    placement_release(placement, &placement->scratch);
    return placed;
}

static void add_hosts(struct placement *placement, const struct footprint *footprint, int64_t sign)
{
    for (size_t i = 0; i < footprint->hosts.count; i++)
        host_add(&placement->free_hosts[footprint->hosts.items[i].node],
                 footprint->hosts.items[i].host, sign);
}

void placement_claim(struct placement *placement, const struct footprint *footprint)
{
    for (size_t i = 0; placement->kind->claim && i < footprint->count; i++)
        placement->kind->claim(placement, &footprint->items[i]);
    placement->free_mgpus -= footprint->mgpus;
    add_hosts(placement, footprint, -1);
}

void placement_release(struct placement *placement, const struct footprint *footprint)
{
    for (size_t i = 0; placement->kind->release && i < footprint->count; i++)
        placement->kind->release(placement, &footprint->items[i]);
    placement->free_mgpus += footprint->mgpus;
    add_hosts(placement, footprint, 1);
}

void placement_set_health(struct placement *placement, uint32_t node, struct node_health health)
{
    int64_t lost_mgpus = placement->kind->set_health(placement, node, health);

    placement->down_mgpus += lost_mgpus;
    placement->free_mgpus -= lost_mgpus;
}

void placement_describe_shortage(struct placement *placement, const struct demand *demand,
                                 struct wait *wait)
{
    wait->kind = placement->free_mgpus < demand->mgpus ? WAIT_POOL_FULL : WAIT_FRAGMENTED;
    if (placement_fits_gpus(placement, demand))
        wait->kind = WAIT_HOST_FULL;
    wait->free_mgpus = placement->free_mgpus;
    wait->down_mgpus = placement->down_mgpus;
    wait->largest_mgpus = placement->kind->largest_mgpus(placement);
}

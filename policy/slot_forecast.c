#include "policy/slot_forecast.h"

#include "base/bitset.h"
#include "policy/placement.h"

/* What would be free on a node. It is read from the placement when a forecast first needs it. */
struct forecast_node {
    uint64_t number; /* of that forecast */
    int64_t gpus, workers;
    struct host host;
};

bool slot_forecast_begin(struct slot_forecast *self, const struct pool_state *pool,
                         const struct demand *demand)
{
    const struct gang *gang = &demand->gang;

    if (pool->config->kind != POOL_NODES || gang->worker_mgpus < GPU_MGPUS || gang->rest_mgpus)
        return false;
    while (self->nodes.count < pool->config->node_count)
        vec_push(&self->nodes, (struct forecast_node){0});
    self->placement = pool->placement;
    self->gpus = gang->worker_mgpus / GPU_MGPUS;
    self->host = placement_worker_host(pool->placement, demand, gang->worker_mgpus);
    self->lacking = gang->workers - placement_count_workers(pool->placement, demand);
    self->number++;
    return true;
}

static void count_workers(const struct slot_forecast *self, struct forecast_node *node)
{
    bool fits = node->gpus >= self->gpus && host_fits(self->host, node->host);

    node->workers = fits ? host_count(self->host, node->host, node->gpus / self->gpus) : 0;
}

static void release(struct slot_forecast *self, uint32_t number, int64_t gpus, struct host host)
{
    const struct placement *placement = self->placement;
    struct forecast_node *node = &self->nodes.items[number];

    if (node->number != self->number) {
        node->number = self->number;
        node->gpus = placement->kind->free_gpus(placement, number);
        node->host = placement->free_hosts ? placement->free_hosts[number] : (struct host){0};
        count_workers(self, node);
    }
    self->lacking += node->workers;
    node->gpus += gpus;
    host_add(&node->host, host, 1);
    count_workers(self, node);
    self->lacking -= node->workers;
}

bool slot_forecast_release(struct slot_forecast *self, const struct footprint *footprint)
{
    for (size_t i = 0; i < footprint->count; i++) {
        if (footprint->items[i].mgpus != GPU_MGPUS)
            return false;
        release(self, footprint->items[i].node, count_bits(footprint->items[i].units),
                (struct host){0});
    }
    for (size_t i = 0; i < footprint->hosts.count; i++)
        release(self, footprint->hosts.items[i].node, 0, footprint->hosts.items[i].host);
    return true;
}

void slot_forecast_free(struct slot_forecast *self)
{
    free(self->nodes.items);
}

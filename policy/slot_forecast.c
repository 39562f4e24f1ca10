#include "policy/slot_forecast.h"

#include "base/bitset.h"
#include "policy/placement.h"

/* What would be free on a node. It is read from the placement when a forecast first needs it. */
struct forecast_node {
    uint64_t generation; /* of that forecast */
    int64_t gpus;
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
    self->generation++;
    return true;
}

static void release(struct slot_forecast *self, uint32_t node_id, int64_t gpus, struct host host)
{
    const struct placement *placement = self->placement;
    struct forecast_node *node = &self->nodes.items[node_id];

    if (node->generation != self->generation) {
        node->generation = self->generation;
        node->gpus = placement->kind->free_gpus(placement, node_id);
        node->host = placement->free_hosts ? placement->free_hosts[node_id] : (struct host){0};
    }
    self->lacking += slots_on_node(self->gpus, self->host, node->gpus, node->host);
    node->gpus += gpus;
    host_add(&node->host, host, 1);
    self->lacking -= slots_on_node(self->gpus, self->host, node->gpus, node->host);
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

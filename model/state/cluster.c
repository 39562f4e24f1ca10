#include "model/state/cluster.h"

struct quota_state *cluster_find_quota(const struct cluster *cluster, uint32_t quota, uint32_t pool)
{
    uint32_t key[] = {quota, pool};
    uint32_t id = intern_find(&cluster->quota_ids, key, sizeof key);

    return id == NO_ID ? NULL : cluster->quotas.items[id];
}

struct quota_state *cluster_resized_quota(const struct cluster *cluster,
                                          const struct change *change)
{
    if (change->kind != CHANGE_QUOTA_SIZE)
        return NULL;
    return cluster_find_quota(cluster, change->quota, change->pool);
}

void cluster_destroy(struct cluster *cluster)
{
    for (uint32_t id = 0; id < cluster->scenario->pool_count; id++) {
        struct pool_state *pool = &cluster->pools[id];

        for (uint32_t node = 0; pool->tenants && node < pool->config->node_count; node++)
            free(pool->tenants[node].items);
        free(pool->allocations.items);
    }
    free(cluster->quotas.items);
    free(cluster->jobs);
    intern_free(&cluster->quota_ids);
    arena_free(&cluster->arena);
    free(cluster);
}

void pool_track_tenants(struct cluster *cluster, struct pool_state *pool)
{
    if (!pool->tenants && pool->config->node_count > 0)
        pool->tenants =
            arena_alloc(&cluster->arena, pool->config->node_count, sizeof *pool->tenants);
}

void pool_list_allocation(struct allocation *allocation)
{
    struct pool_state *pool = allocation->quota->pool;
    const struct footprint *footprint = &allocation->footprint;

    allocation->index = (uint32_t)pool->allocations.count;
    vec_push(&pool->allocations, allocation);
    for (size_t i = 0; pool->tenants && i < footprint->count; i++)
        vec_push(&pool->tenants[footprint->items[i].node],
                 (struct tenant){allocation, footprint->items[i].units});
}

static void remove_tenant(struct tenants *tenants, const struct allocation *allocation)
{
    size_t at = --tenants->count;

    while (tenants->items[at].allocation != allocation)
        at--;
    tenants->items[at] = tenants->items[tenants->count];
}

void pool_unlist_allocation(const struct allocation *allocation)
{
    struct pool_state *pool = allocation->quota->pool;
    struct allocation *last = pool->allocations.items[--pool->allocations.count];

    pool->allocations.items[allocation->index] = last;
    last->index = allocation->index;
    for (size_t i = 0; pool->tenants && i < allocation->footprint.count; i++)
        remove_tenant(&pool->tenants[allocation->footprint.items[i].node], allocation);
}

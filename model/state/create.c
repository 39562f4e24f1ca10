/* Make the state of an empty cluster from its scenario. */
#include "model/state/accounting.h"
#include "model/state/cluster.h"

/* Make the quota's state, and that of its ancestors, if they are not there yet. */
static struct quota_state *add_quota(struct cluster *cluster, struct pool_state *pool,
                                     uint32_t quota_id)
{
    const struct quota *config = &cluster->scenario->quotas[quota_id];
    struct quota_state *quota = cluster_find_quota(cluster, quota_id, pool->id);
    uint32_t key[] = {quota_id, pool->id};

    if (quota)
        return quota;
    quota = arena_alloc(&cluster->arena, 1, sizeof *quota);
    *quota = (struct quota_state){.pool = pool,
                                  .config = config,
                                  .borrow_mgpus = config->borrow_mgpus[pool->id],
                                  .quota_id = quota_id,
                                  .quota_end = config->end,
                                  .depth = config->depth};
    if (config->parent == NO_ID) {
        pool->root = quota;
    } else {
        quota->parent = add_quota(cluster, pool, config->parent);
        quota->next_sibling = quota->parent->first_child;
        quota->parent->first_child = quota;
    }
    quota->id = intern_add(&cluster->quota_ids, key, sizeof key);
    vec_push(&cluster->quotas, quota);
    quota_resize(quota, config->size_mgpus[pool->id]);
    return quota;
}

static void add_keeping_quotas(struct cluster *cluster, struct pool_state *pool)
{
    for (uint32_t id = 0; pool->root && id < cluster->scenario->quota_count; id++)
        if (quota_kept_mgpus(&cluster->scenario->quotas[id], pool->id, MAX_GPUS * GPU_MGPUS) > 0)
            add_quota(cluster, pool, id);
}

static void find_shapes(struct cluster *cluster)
{
    const struct scenario *scenario = cluster->scenario;
    VEC(const struct demand *) firsts = {0};
    struct intern ids = {0};

    cluster->shape_of_demand =
        arena_alloc(&cluster->arena, scenario->demand_count, sizeof *cluster->shape_of_demand);
    for (uint32_t d = 0; d < scenario->demand_count; d++) {
        const struct demand *demand = &scenario->demands[d];
        int64_t key[] = {demand->pool, demand->mgpus, demand->gang.worker_mgpus,
                         demand->host.microcpus, demand->host.memory_bytes};
        uint32_t id = intern_add(&ids, key, sizeof key);

        if (id >= firsts.count)
            vec_push(&firsts, demand);
        cluster->shape_of_demand[d] = firsts.items[id];
    }
    intern_free(&ids);
    free(firsts.items);
}

struct cluster *cluster_create(const struct scenario *scenario)
{
    struct cluster *cluster = memory_zeroed(1, sizeof *cluster);
    struct arena *arena = &cluster->arena;

    cluster->scenario = scenario;
    cluster->pools = arena_alloc(arena, scenario->pool_count, sizeof *cluster->pools);
    cluster->quota_of_demand =
        arena_alloc(arena, scenario->demand_count, sizeof *cluster->quota_of_demand);
    cluster->jobs = memory_zeroed(scenario->table.count, sizeof *cluster->jobs);
    for (uint32_t id = 0; id < scenario->pool_count; id++)
        cluster->pools[id] = (struct pool_state){.config = &scenario->pools[id],
                                                 .id = id,
                                                 .is_open = !scenario->pools[id].calendar,
                                                 .version = 1};
    for (uint32_t s = 0; s < scenario->spec_count; s++) {
        const struct job_spec *spec = &scenario->specs[s];

        for (uint32_t d = spec->first_demand; d < spec_demand_end(spec); d++)
            cluster->quota_of_demand[d] =
                add_quota(cluster, &cluster->pools[scenario->demands[d].pool], spec->quota);
    }
    for (uint32_t id = 0; id < scenario->pool_count; id++)
        add_keeping_quotas(cluster, &cluster->pools[id]);
    find_shapes(cluster);
    return cluster;
}

#include "study/plan/alone.h"

#include <string.h>

#include "base/intern.h"
#include "policy/scheduler.h"

void team_resize(const struct scenario *scenario, struct team_size size, int64_t *sizes_mgpus)
{
    const struct quota *quotas = scenario->quotas;

    sizes_mgpus[size.team] = size.mgpus;
    for (uint32_t id = size.team + 1; id < quotas[size.team].end; id++) {
        uint32_t parent = quotas[id].parent;
        int64_t own_mgpus = quotas[id].size_mgpus[size.pool];
        int64_t parent_mgpus = max64(1, quotas[parent].size_mgpus[size.pool]);
        int64_t mgpus = (int64_t)((int128)own_mgpus * sizes_mgpus[parent] / parent_mgpus);

        sizes_mgpus[id] = own_mgpus % GPU_MGPUS == 0 ? mgpus - mgpus % GPU_MGPUS : mgpus;
    }
}

static const struct quota *resized_quotas(const struct scenario *scenario, struct team_size size,
                                          struct arena *arena)
{
    struct quota *quotas =
        arena_copy(arena, scenario->quotas, scenario->quota_count, sizeof *quotas);
    int64_t *sizes_mgpus = arena_alloc(arena, scenario->quota_count, sizeof *sizes_mgpus);

    team_resize(scenario, size, sizes_mgpus);
    for (uint32_t id = quotas[size.team].parent; id != NO_ID; id = quotas[id].parent)
        sizes_mgpus[id] = size.mgpus;
    for (uint32_t id = 0; id < scenario->quota_count; id++) {
        int64_t *by_pool =
            arena_copy(arena, quotas[id].size_mgpus, scenario->pool_count, sizeof *by_pool);

        by_pool[size.pool] = sizes_mgpus[id];
        quotas[id].size_mgpus = by_pool;
        if (id >= size.team)
            continue;
        by_pool = arena_copy(arena, quotas[id].borrow_mgpus, scenario->pool_count, sizeof *by_pool);
        by_pool[size.pool] = 0;
        quotas[id].borrow_mgpus = by_pool;
    }
    return quotas;
}

/* What is not stated stays unlimited. */
static int64_t grow_amount(int64_t amount, int64_t factor)
{
    return amount >= UNLIMITED_HOST / factor ? UNLIMITED_HOST : amount * factor;
}

static void grow_flat_pool(struct pool *pool, int64_t lack_mgpus, struct arena *arena)
{
    int64_t factor = 1 + divide_up(lack_mgpus, max64(1, pool->mgpus));

    if (pool->hosts) {
        struct host host = {grow_amount(pool->hosts->microcpus, factor),
                            grow_amount(pool->hosts->memory_bytes, factor)};

        pool->hosts = arena_copy(arena, &host, 1, sizeof host);
    }
    pool->mgpus += lack_mgpus;
}

/* Each new node is a copy of the pool's first node of the largest size. */
static void add_nodes(struct pool *pool, int64_t lack_mgpus, struct arena *arena)
{
    int64_t node_mgpus = pool->largest_node_gpus * GPU_MGPUS;
    int64_t added = min64(divide_up(lack_mgpus, node_mgpus), MAX_NODES - pool->node_count);
    uint32_t count = pool->node_count + (uint32_t)added, largest = 0;
    uint32_t *node_gpus = arena_alloc(arena, count, sizeof *node_gpus);
    struct host *hosts = pool->hosts ? arena_alloc(arena, count, sizeof *hosts) : NULL;

    while (pool->node_gpus[largest] < pool->largest_node_gpus)
        largest++;
    for (uint32_t node = 0; node < count; node++) {
        uint32_t model = node < pool->node_count ? node : largest;

        node_gpus[node] = pool->node_gpus[model];
        if (hosts)
            hosts[node] = pool->hosts[model];
    }
    pool->node_gpus = node_gpus;
    pool->hosts = hosts;
    pool->node_count = count;
    pool->mgpus += added * node_mgpus;
}

static bool has_equal_nodes(const struct pool *pool)
{
    return pool->kind == POOL_NODES && pool->node_count > 0 &&
           pool->mgpus == pool->largest_node_gpus * GPU_MGPUS * pool->node_count &&
           (!pool->hosts || memcmp(pool->hosts, pool->hosts + 1,
                                   (pool->node_count - 1) * sizeof *pool->hosts) == 0);
}

static int64_t least_worker_of(const struct gang *gang)
{
    return gang->workers > 0 && gang->rest_mgpus > 0 ? min64(gang->worker_mgpus, gang->rest_mgpus)
           : gang->workers > 0                       ? gang->worker_mgpus
                                                     : gang->rest_mgpus;
}

/* Every node slows a run down, even if it is unused. If the nodes are identical and never fail, one
 * node for each worker that the team could run at once gives the same result as any larger number.
 * Spot jobs and events can take a team past its size, so with those the whole pool is kept.
 * It is also kept where a job may use only some of the nodes, since the dropped ones may be those.
 */
static void drop_spare_nodes(struct pool *pool, const struct scenario *extracted,
                             struct team_size size)
{
    const struct change_plan *changes = &extracted->changes;
    int64_t least_worker_mgpus = GPU_MGPUS;

    if (!has_equal_nodes(pool) ||
        changes->resize_count + changes->outage_count + changes->failure_count > 0)
        return;
    for (uint32_t spec = 0; spec < extracted->spec_count; spec++)
        if (extracted->specs[spec].spot != SPOT_NEVER ||
            scheduler_usable_nodes(extracted, &extracted->specs[spec], size.pool) <
                pool->node_count)
            return;
    for (uint32_t i = 0; i < extracted->demand_count; i++)
        if (extracted->demands[i].pool == size.pool &&
            gang_is_fractional(&extracted->demands[i].gang))
            least_worker_mgpus =
                min64(least_worker_mgpus, least_worker_of(&extracted->demands[i].gang));
    pool->node_count = (uint32_t)min64(pool->node_count, 2 * size.mgpus / least_worker_mgpus + 1);
    pool->mgpus = pool->largest_node_gpus * GPU_MGPUS * pool->node_count;
}

/* Twice the team's size leaves room for the gaps between its jobs. */
static const struct pool *roomy_pools(const struct scenario *extracted, struct team_size size,
                                      struct arena *arena)
{
    struct pool *pools = arena_copy(arena, extracted->pools, extracted->pool_count, sizeof *pools);
    struct pool *pool = &pools[size.pool];
    int64_t lack_mgpus = 2 * size.mgpus - pool->mgpus;

    if (lack_mgpus <= 0)
        drop_spare_nodes(pool, extracted, size);
    else if (pool->kind == POOL_FLAT)
        grow_flat_pool(pool, lack_mgpus, arena);
    else if (pool->largest_node_gpus > 0 && pool->node_count > 0)
        add_nodes(pool, lack_mgpus, arena);
    return pools;
}

struct scenario team_alone(const struct scenario *extracted, struct team_size size,
                           struct arena *arena)
{
    struct scenario alone = *extracted;

    alone.quotas = resized_quotas(extracted, size, arena);
    alone.pools = roomy_pools(extracted, size, arena);
    return alone;
}

struct jobs_by_quota jobs_by_quota_of(const struct scenario *scenario, struct arena *arena)
{
    uint32_t *starts = arena_alloc(arena, scenario->quota_count + 1, sizeof *starts);
    uint32_t *jobs = arena_alloc(arena, scenario->table.count, sizeof *jobs);

    for (uint32_t job = 0; job < scenario->table.count; job++)
        starts[scenario_spec(scenario, job)->quota]++;
    for (uint32_t quota = 0; quota < scenario->quota_count; quota++)
        starts[quota + 1] += starts[quota];
    for (uint32_t job = scenario->table.count; job-- > 0;)
        jobs[--starts[scenario_spec(scenario, job)->quota]] = job;
    return (struct jobs_by_quota){scenario, jobs, starts};
}

/* A quota's id in the extracted scenario, or NO_ID if it is left out. */
static uint32_t extracted_id(const struct quota *quotas, uint32_t team, uint32_t id)
{
    if (quota_contains(quotas, team, id))
        return quotas[team].depth + id - team;
    return quota_contains(quotas, id, team) ? quotas[id].depth : NO_ID;
}

static void extract_quotas(struct scenario *part, const struct scenario *whole, uint32_t team,
                           struct arena *arena)
{
    const struct quota *all = whole->quotas;
    uint32_t count = all[team].depth + all[team].end - team;
    struct quota *quotas = arena_alloc(arena, count, sizeof *quotas);

    for (uint32_t id = all[team].parent; id != NO_ID; id = all[id].parent) {
        quotas[all[id].depth] = all[id];
        quotas[all[id].depth].parent = id == ROOT_QUOTA ? NO_ID : all[id].depth - 1;
        quotas[all[id].depth].end = count;
    }
    for (uint32_t id = team; id < all[team].end; id++) {
        struct quota *quota = &quotas[extracted_id(all, team, id)];

        *quota = all[id];
        quota->parent = extracted_id(all, team, all[id].parent);
        quota->end = extracted_id(all, team, all[id].end - 1) + 1;
    }
    part->quotas = quotas;
    part->quota_count = count;
}

static void extract_resizes(struct scenario *part, const struct scenario *whole, uint32_t team,
                            struct arena *arena)
{
    VEC(struct resize) kept = {0};

    for (size_t i = 0; i < whole->changes.resize_count; i++) {
        struct resize resize = whole->changes.resizes[i];

        resize.quota = extracted_id(whole->quotas, team, resize.quota);
        if (resize.quota != NO_ID)
            vec_push(&kept, resize);
    }
    part->changes.resizes = arena_copy(arena, kept.items, kept.count, sizeof *kept.items);
    part->changes.resize_count = kept.count;
    free(kept.items);
}

static int compare_ids(const void *left, const void *right)
{
    const uint32_t *a = left, *b = right;

    return (*a > *b) - (*a < *b);
}

static struct job *extract_jobs(struct scenario *part, const struct jobs_by_quota *listed,
                                uint32_t team, struct arena *arena)
{
    const struct scenario *whole = listed->scenario;
    uint32_t count = listed->starts[whole->quotas[team].end] - listed->starts[team];
    uint32_t *ids = arena_copy(arena, listed->jobs + listed->starts[team], count, sizeof *ids);
    struct job *jobs = arena_alloc(arena, count, sizeof *jobs);

    if (count > 1 && !quota_is_leaf(whole->quotas, team))
        qsort(ids, count, sizeof *ids, compare_ids);
    for (uint32_t i = 0; i < count; i++)
        jobs[i] = *scenario_job(whole, ids[i]);
    part->table.jobs = jobs;
    part->table.count = count;
    part->table.recorded_start_s = NULL;

    return jobs;
}

/* Keep the users that have jobs, in the same order. A policy may do some work for every user. */
static void extract_users(struct job_table *table, struct job *jobs, struct arena *arena)
{
    uint32_t *ids = arena_alloc(arena, table->count, sizeof *ids);
    const char **names = arena_alloc(arena, table->count, sizeof *names);
    uint32_t count = 0;

    for (uint32_t i = 0; i < table->count; i++)
        ids[i] = jobs[i].user;
    qsort(ids, table->count, sizeof *ids, compare_ids);
    for (uint32_t i = 0; i < table->count && ids[i] != NO_ID; i++) {
        if (count == 0 || ids[i] != ids[count - 1]) {
            names[count] = table->users[ids[i]];
            ids[count++] = ids[i];
        }
    }
    for (uint32_t i = 0; i < table->count; i++) {
        const uint32_t *found = bsearch(&jobs[i].user, ids, count, sizeof *ids, compare_ids);

        jobs[i].user = found ? (uint32_t)(found - ids) : NO_ID;
    }
    table->users = names;
    table->user_count = count;
}

/* Keep the specs that the jobs use, and their demands. */
static void extract_specs(struct scenario *part, struct job *jobs, const struct scenario *whole,
                          uint32_t team, struct arena *arena)
{
    struct intern ids = {0};
    VEC(struct job_spec) specs = {0};
    VEC(struct demand) demands = {0};

    for (uint32_t i = 0; i < part->table.count; i++) {
        struct job_spec spec = whole->specs[jobs[i].spec];

        jobs[i].spec = intern_add(&ids, &jobs[i].spec, sizeof jobs[i].spec);
        if (jobs[i].spec < specs.count)
            continue;
        for (uint32_t demand = spec.first_demand; demand < spec_demand_end(&spec); demand++)
            vec_push(&demands, whole->demands[demand]);
        spec.first_demand = (uint32_t)demands.count - spec.demand_count;
        spec.quota = extracted_id(whole->quotas, team, spec.quota);
        vec_push(&specs, spec);
    }
    part->specs = arena_copy(arena, specs.items, specs.count, sizeof *specs.items);
    part->spec_count = (uint32_t)specs.count;
    part->demands = arena_copy(arena, demands.items, demands.count, sizeof *demands.items);
    part->demand_count = (uint32_t)demands.count;
    intern_free(&ids);
    free(specs.items);
    free(demands.items);
}

struct scenario team_extract(const struct jobs_by_quota *jobs, uint32_t team, struct arena *arena)
{
    struct scenario part = *jobs->scenario;

    extract_quotas(&part, jobs->scenario, team, arena);
    extract_resizes(&part, jobs->scenario, team, arena);

    struct job *own_jobs = extract_jobs(&part, jobs, team, arena);
    extract_specs(&part, own_jobs, jobs->scenario, team, arena);
    if (part.table.user_count > 0)
        extract_users(&part.table, own_jobs, arena);
    return part;
}

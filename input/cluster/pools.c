#include "input/cluster/pools.h"

#include <string.h>

#include "input/capacity/availability.h"
#include "input/capacity/hardware.h"
#include "input/host.h"

typedef VEC(struct node_group) node_groups;

static bool refuse_nodes(const struct yaml *node, struct error *error)
{
    return field_error(error, node,
                       "that makes more than 1 million nodes, which is the limit; use fewer, or a "
                       "flat pool");
}

static bool is_stated(struct host host)
{
    return host.microcpus != UNLIMITED_HOST || host.memory_bytes != UNLIMITED_HOST;
}

/* The CPUs and memory of a node or of a flat pool. What is not given stays as it is. */
static bool read_host(struct load *load, const struct yaml *cpus, const struct yaml *memory,
                      struct host *host, struct error *error)
{
    if (!host_read(load, cpus, memory, host, error))
        return false;
    return (host->microcpus > 0 && host->memory_bytes > 0) ||
           field_error(error, host->microcpus == 0 ? cpus : memory,
                       "no job could run on 0; write an amount above it, or leave the key out so "
                       "that it is not counted");
}

static bool read_group(const struct yaml *count, const struct yaml *gpus, struct host host,
                       node_groups *groups, struct error *error)
{
    struct node_group group = {.count = 1, .host = host};

    if (!gpus || !field_whole(count, 0, MAX_NODES, &group.count, error) ||
        !field_whole(gpus, 1, MAX_NODE_GPUS, &group.gpus, error))
        return false;
    vec_push(groups, group);
    return true;
}

/* A kind of node that does not state its CPUs or memory has those of the pool's `_per_node` keys.
 */
static bool read_groups(struct load *load, const struct yaml *map, node_groups *groups,
                        struct error *error)
{
    static const char *const keys[] = {"count", "gpus", "cpus", "memory"};
    const struct yaml *nodes = yaml_get(map, "nodes");
    struct yaml_items list = yaml_as_list(nodes);
    struct host each = {UNLIMITED_HOST, UNLIMITED_HOST};

    if (!read_host(load, yaml_get(map, "cpus_per_node"), yaml_get(map, "memory_per_node"), &each,
                   error))
        return false;
    if (nodes->kind == YAML_SCALAR)
        return read_group(nodes, field_required(map, "gpus_per_node", "8", error), each, groups,
                          error);
    if (yaml_get(map, "gpus_per_node"))
        return field_error(error, yaml_get(map, "gpus_per_node"),
                           "the list of `nodes` gives each size already; remove this");
    for (uint32_t i = 0; i < list.count; i++) {
        const struct yaml *kind = &list.items[i];
        struct host host = each;

        if (!field_keys(kind, keys, COUNT_OF(keys), error) ||
            !read_host(load, yaml_get(kind, "cpus"), yaml_get(kind, "memory"), &host, error) ||
            !read_group(yaml_get(kind, "count"), field_required(kind, "gpus", "8", error), host,
                        groups, error))
            return false;
    }
    return true;
}

static bool lay_out_nodes(struct load *load, const struct yaml *nodes, const node_groups *groups,
                          struct pool *pool, struct error *error)
{
    struct arena *arena = &load->scenario->arena;
    int64_t count = 0;
    bool has_hosts = false;

    for (size_t i = 0; i < groups->count; i++) {
        count += groups->items[i].count;
        has_hosts |= groups->items[i].count > 0 && is_stated(groups->items[i].host);
    }
    if (count > MAX_NODES)
        return refuse_nodes(nodes, error);

    uint32_t *node_gpus = arena_alloc(arena, (size_t)count, sizeof *node_gpus);
    struct host *hosts = has_hosts ? arena_alloc(arena, (size_t)count, sizeof *hosts) : NULL;
    for (size_t i = 0; i < groups->count; i++)
        for (struct node_group group = groups->items[i]; group.count > 0; group.count--) {
            if (hosts)
                hosts[pool->node_count] = group.host;
            node_gpus[pool->node_count++] = (uint32_t)group.gpus;
            pool->mgpus += group.gpus * GPU_MGPUS;
            pool->largest_node_gpus = (uint32_t)max64(pool->largest_node_gpus, group.gpus);
        }
    pool->node_gpus = node_gpus;
    pool->hosts = hosts;
    pool->kind = POOL_NODES;
    return true;
}

/* A pool of nodes states what each node has, and a flat pool what it has in all. */
static bool check_host_keys(const struct yaml *map, bool is_flat, struct error *error)
{
    static const char *const in_all[] = {"cpus", "memory"};
    static const char *const per_node[] = {"cpus_per_node", "memory_per_node"};

    for (size_t i = 0; i < COUNT_OF(in_all); i++) {
        const struct yaml *node = yaml_get(map, is_flat ? per_node[i] : in_all[i]);

        if (node && is_flat)
            return field_error(error, node, "this pool has no `nodes`; give its `%s` in all",
                               in_all[i]);
        if (node)
            return field_error(error, node, "this pool has `nodes`; give it `%s`", per_node[i]);
    }
    return true;
}

static bool read_flat(struct load *load, const struct yaml *map, struct pool *pool,
                      struct error *error)
{
    struct host host = {UNLIMITED_HOST, UNLIMITED_HOST};

    if (!field_scaled(yaml_get(map, "gpus"), GPU_MGPUS, MAX_GPUS, &pool->mgpus, error) ||
        !check_host_keys(map, true, error) ||
        !read_host(load, yaml_get(map, "cpus"), yaml_get(map, "memory"), &host, error))
        return false;
    if (is_stated(host))
        pool->hosts = arena_copy(&load->scenario->arena, &host, 1, sizeof host);
    return true;
}

static bool read_size(struct load *load, const struct yaml *map, struct pool *pool,
                      struct error *error)
{
    const struct yaml *nodes = yaml_get(map, "nodes");
    node_groups groups = {0};

    if (!field_not_both(map, "nodes", "gpus", error) ||
        !field_not_both(map, "gpus", "gpus_per_node", error))
        return false;
    if (yaml_get(map, "gpus"))
        return read_flat(load, map, pool, error);
    if (!nodes)
        return error_at(error, map->place,
                        "pool \"%s\" has no size; give it `gpus`, or `nodes` and `gpus_per_node`",
                        pool->name);

    bool ok = check_host_keys(map, false, error) && read_groups(load, map, &groups, error) &&
              lay_out_nodes(load, nodes, &groups, pool, error);
    free(groups.items);
    return ok;
}

static bool read_name(struct load *load, const struct yaml *map, struct pool *pool,
                      struct error *error)
{
    const struct yaml *name = field_required(map, "name", "a100", error);

    if (!name || !field_text(name, &pool->name, error))
        return false;
    return intern_is_new(&load->pool_names, pool->name) ||
           field_error(error, name, "there is already a pool named \"%s\"; rename one of them",
                       pool->name);
}

static bool read_price(const struct yaml *node, struct pool *pool, struct error *error)
{
    pool->has_price = node && !(node->kind == YAML_SCALAR && value_is_none(node->text));
    if (!pool->has_price || field_scaled(node, PPM, MAX_PRICE, &pool->price_ppm, error))
        return true;
    error_append(error, "\nA price is a plain number for one GPU-hour, such as 2.5. Name the "
                        "currency in the top-level `currency`.");
    return false;
}

static void warn_of_missing_price(struct load *load)
{
    const struct scenario *scenario = load->scenario;
    const char *unpriced = NULL;
    bool has_price = false;

    for (uint32_t pool = scenario->pool_count; pool-- > 0;) {
        has_price |= scenario->pools[pool].has_price;
        if (!scenario->pools[pool].has_price)
            unpriced = scenario->pools[pool].name;
    }
    if (has_price && unpriced)
        load_note(load, true,
                  "pool %s has no `price`, so every cost that includes it is unknown; give it one, "
                  "or `price: 0` if it costs nothing",
                  unpriced);
}

static bool read_pool(struct load *load, const struct yaml *map, struct pool *pool,
                      struct error *error)
{
    static const char *const keys[] = {
        "name",  "gpus", "nodes",         "gpus_per_node", "gpu_memory",      "availability",
        "price", "cpus", "cpus_per_node", "memory",        "memory_per_node", HARDWARE_KEYS};
    const struct yaml *memory = yaml_get(map, "gpu_memory");

    if (!field_keys(map, keys, COUNT_OF(keys), error) || !read_name(load, map, pool, error) ||
        !field_size(memory, &pool->gpu_memory_bytes, error))
        return false;
    if (memory && (pool->gpu_memory_bytes == 0 || pool->gpu_memory_bytes > MAX_MEMORY_BYTES))
        return field_error(error, memory, "no GPU has %s; write a size such as 80GB", memory->text);
    return read_price(yaml_get(map, "price"), pool, error) &&
           hardware_read(load, map, pool, error) &&
           (pool->kind == POOL_CUBES || read_size(load, map, pool, error));
}

static bool read_list(struct load *load, struct yaml_items list, struct pool *pools,
                      struct error *error)
{
    int64_t node_count = 0, mgpus = 0;

    for (uint32_t i = 0; i < list.count; i++) {
        if (!read_pool(load, &list.items[i], &pools[i], error))
            return false;
        if ((node_count += pools[i].node_count) > MAX_NODES)
            return refuse_nodes(&list.items[i], error);
        if (!load_check_total(&list.items[i], mgpus += pools[i].mgpus, error))
            return false;
    }
    warn_of_missing_price(load);
    return true;
}

struct pool *pools_read(struct load *load, const struct yaml *node, struct error *error)
{
    struct yaml_items list = yaml_as_list(node);
    struct scenario *scenario = load->scenario;

    if (list.count > MAX_POOLS) {
        field_error(
            error, &list.items[MAX_POOLS],
            "there are more than 1,000 pools, which is the limit; join those that are alike");
        return NULL;
    }
    scenario->pool_count = list.count ? list.count : 1;

    struct pool *pools = arena_alloc(&scenario->arena, scenario->pool_count, sizeof *pools);
    scenario->pools = pools;
    if (list.count == 0) {
        *pools = (struct pool){.name = DEFAULT_POOL, .speed_ppm = PPM};
        intern_add_text(&load->pool_names, pools->name);
    }
    return read_list(load, list, pools, error) ? pools : NULL;
}

bool pools_read_calendars(struct load *load, const struct yaml *node, struct pool *pools,
                          struct error *error)
{
    struct yaml_items list = yaml_as_list(node);

    for (uint32_t i = 0; i < list.count; i++)
        if (!availability_read(load, yaml_get(&list.items[i], "availability"), &pools[i], error))
            return false;
    return true;
}

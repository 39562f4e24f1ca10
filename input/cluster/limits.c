#include "input/cluster/limits.h"

#include "input/cluster/policies.h"
#include "input/host.h"

#define MAX_LIMITS 10000 /* of one quota */

static bool read_users(struct arena *arena, const struct yaml *node, struct quota_limit *limit,
                       struct error *error)
{
    struct yaml_items list = yaml_as_list(node);
    const char **users = arena_alloc(arena, list.count, sizeof *users);

    if (node && list.count == 0)
        return field_error(error, node, "no user is listed; leave the key out to count all users");
    for (uint32_t i = 0; i < list.count; i++)
        if (!field_text(&list.items[i], &users[i], error))
            return false;
    limit->users = list.count > 0 ? users : NULL;
    limit->user_count = list.count;
    return true;
}

static bool read_pools(struct load *load, const struct yaml *node, struct quota_limit *limit,
                       struct error *error)
{
    struct yaml_items list = yaml_as_list(node);

    if (!node)
        return true;
    if (list.count == 0)
        return field_error(error, node, "no pool is listed; leave the key out to count all pools");

    bool *pools = arena_alloc(&load->scenario->arena, load->scenario->pool_count, sizeof *pools);
    for (uint32_t i = 0, pool = 0; i < list.count; i++) {
        if (!load_pool(load, &list.items[i], &pool, error))
            return false;
        pools[pool] = true;
    }
    limit->pools = pools;
    return true;
}

static bool read_filters(struct load *load, const struct yaml *map, struct quota_limit *limit,
                         struct error *error)
{
    const struct yaml *preemptible = yaml_get(map, "preemptible");
    int64_t priorities = ALL_PRIORITIES, modules = ALL_MODULES;
    bool is_preemptible = true;

    if (!policy_read_set(yaml_get(map, "priority"), PARAM_PRIORITIES, &priorities, error) ||
        !policy_read_set(yaml_get(map, "modules"), PARAM_MODULES, &modules, error) ||
        !field_bool(preemptible, &is_preemptible, error))
        return false;
    limit->priorities = (uint16_t)priorities;
    limit->modules = (uint8_t)modules;
    limit->counts_preemptible = is_preemptible;
    limit->counts_non_preemptible = !preemptible || !is_preemptible;
    return read_users(&load->scenario->arena, yaml_get(map, "users"), limit, error) &&
           read_pools(load, yaml_get(map, "pool"), limit, error);
}

static bool is_uncapped(const struct yaml *node)
{
    return field_is_none(node) ||
           (node->kind == YAML_SCALAR && value_is_word(node->text, "unlimited"));
}

/* The value of one of a limit's caps, or NULL if it caps nothing. */
static const struct yaml *find_cap(const struct yaml *map, const char *key)
{
    return is_uncapped(yaml_get(map, key)) ? NULL : yaml_get(map, key);
}

static bool read_gpus(const struct yaml *node, struct quota_limit *limit, struct error *error)
{
    if (node && node->kind == YAML_MAP)
        return field_error(error, node,
                           "a limit has one number for all the pools that it counts; write one "
                           "limit for each pool, as in {pool: a100, gpus: 8}");
    if (node && node->kind == YAML_SCALAR && value_is_percent(node->text))
        return value_percent_to(node->text, MOST_SIZE_PERCENT, &limit->share_ppm, error) ||
               field_failed(node, error);
    return field_scaled(node, GPU_MGPUS, MAX_GPUS, &limit->mgpus, error);
}

static bool read_caps(struct load *load, const struct yaml *map, struct quota_limit *limit,
                      struct error *error)
{
    if (!yaml_get(map, "gpus") && !yaml_get(map, "jobs") && !yaml_get(map, "cpus") &&
        !yaml_get(map, "memory"))
        return error_at(error, map->place,
                        "this limit caps nothing; give it `gpus`, `jobs`, `cpus` or `memory`");
    limit->mgpus = limit->jobs = UNLIMITED_MGPUS;
    limit->share_ppm = NO_SHARE;
    limit->host = (struct host){UNLIMITED_HOST, UNLIMITED_HOST};
    return read_gpus(find_cap(map, "gpus"), limit, error) &&
           field_whole(find_cap(map, "jobs"), 0, MAX_JOBS, &limit->jobs, error) &&
           host_read(load, find_cap(map, "cpus"), find_cap(map, "memory"), &limit->host, error);
}

static bool read_limit(struct load *load, const struct yaml *map, struct quota_limit *limit,
                       struct error *error)
{
    static const char *const keys[] = {"per",      "gpus",    "jobs",        "cpus",  "memory",
                                       "priority", "modules", "preemptible", "users", "pool"};
    static const char *const groupings[] = {"user"};
    int grouping = 0;

    if (!field_keys(map, keys, COUNT_OF(keys), error))
        return false;
    limit->is_per_user = !field_is_none(yaml_get(map, "per"));
    if (limit->is_per_user &&
        !field_keyword(yaml_get(map, "per"), groupings, COUNT_OF(groupings), &grouping, error))
        return false;
    return read_caps(load, map, limit, error) && read_filters(load, map, limit, error);
}

bool limits_read(struct load *load, const struct yaml *node, struct quota *quota,
                 struct error *error)
{
    struct yaml_items list = yaml_as_list(node);

    if (list.count == 0 || (node->kind == YAML_SCALAR && field_is_none(node)))
        return true;
    if (list.count > MAX_LIMITS)
        return field_error(error, node,
                           "a quota can have at most 10,000 limits; join those that are alike, "
                           "with `per: user` and a list of `users`");

    struct quota_limit *limits = arena_alloc(&load->scenario->arena, list.count, sizeof *limits);
    for (uint32_t i = 0; i < list.count; i++)
        if (!read_limit(load, &list.items[i], &limits[i], error))
            return false;
    quota->limits = limits;
    quota->limit_count = list.count;
    return true;
}

#include "input/cluster/honoured.h"

#include <string.h>

#include "base/parse/scan.h"
#include "input/cluster/policies.h"
#include "policy/registry.h"
#include "policy/scheduler.h"

/* With these values a key asks for nothing, so every scheduler honours it. A variant uses them to
 * take back what the base says. A key with any other name has no such value.
 */
static const struct neutral_value {
    const char *key, *value;
} neutral_values[] = {
    {"preemption", "off"},   {"queue", "best_effort"}, {"limits", "none"},
    {"lend", "100%"},        {"weight", "1"},          {"availability", "none"},
    {"spot", "never"},       {"preemptible", "true"},  {"min_runtime", "0"},
    {"grace", "0"},          {"startup", "0"},         {"checkpoint", "none"},
    {"max_runtime", "none"}, {"idle_timeout", "none"}, {"cancel_after", "none"},
};

static const char *neutral_value_of(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(neutral_values); i++)
        if (strcmp(neutral_values[i].key, key) == 0)
            return neutral_values[i].value;
    return NULL;
}

static bool is_neutral(const struct yaml *node)
{
    const char *value = neutral_value_of(node->key);
    bool truth = false;

    if (!value || node->kind != YAML_SCALAR)
        return value && value_is_none(value) && node->count == 0;
    if (value_is_none(value) || strcmp(value, "0") == 0)
        return field_is_none(node) || strcmp(node->text, "0") == 0 || strcmp(node->text, "0s") == 0;
    if (strcmp(value, "true") == 0)
        return value_bool(node->text, &truth, &(struct error){0}) && truth;
    /* A point or a sign means nothing in a word, but it does in a number. */
    return is_digit(*value) ? strcmp(node->text, value) == 0 : value_is_word(node->text, value);
}

/* NULL if the list does not name the key. */
static const struct honoured_key *find_key(const struct honoured_key *keys, const char *key)
{
    for (; keys && keys->key; keys++)
        if (strcmp(keys->key, key) == 0)
            return keys;
    return NULL;
}

static bool is_honoured(const struct honoured_key *known, const struct yaml *node)
{
    if (is_neutral(node) || (known && !known->instead && !known->values))
        return true;
    for (const char *const *value = known ? known->values : NULL; value && *value; value++)
        if (node->kind == YAML_SCALAR && value_is_word(node->text, *value))
            return true;
    return false;
}

static bool check_key(const struct scheduler_ops *ops, const struct honoured_key *keys,
                      const struct yaml *node, struct error *error)
{
    const struct honoured_key *known = find_key(keys, node->key);
    const char *neutral = neutral_value_of(node->key);

    if (is_honoured(known, node))
        return true;
    error_at(error, yaml_key_place(node), "%s: the %s scheduler cannot honour this %s; ", node->key,
             ops->spec.name, known && known->values ? "value" : "setting");
    if (known && known->instead)
        error_append(error, "%s", known->instead);
    else
        error_append(error, "remove it");
    if (neutral && !(known && known->values))
        error_append(error, ", or write `%s: %s`", node->key, neutral);
    return false;
}

static bool is_job_key(const char *key)
{
    for (enum job_field known = 0; known < JOB_KEY_COUNT; known++)
        if (strcmp(job_key_names[known], key) == 0)
            return true;
    return false;
}

/* `maps` are the workloads, or the values of a `modules` mapping. */
static bool check_jobs(const struct scheduler_ops *ops, struct yaml_items maps, struct error *error)
{
    for (const struct yaml *map = maps.items; map < maps.items + maps.count; map++)
        for (uint32_t i = 0; i < map->count; i++)
            if (is_job_key(map->items[i].key) &&
                !check_key(ops, ops->honours->job, &map->items[i], error))
                return false;
    return true;
}

static bool check_modules(const struct scheduler_ops *ops, const struct yaml *modules,
                          struct error *error)
{
    return !modules || modules->kind != YAML_MAP ||
           check_jobs(ops, (struct yaml_items){modules->items, modules->count}, error);
}

static bool check_quota_key(const struct scheduler_ops *ops, const struct yaml *node,
                            struct error *error);

static bool check_quotas(const struct scheduler_ops *ops, const struct yaml *list,
                         struct error *error)
{
    struct yaml_items quotas = yaml_as_list(list);

    for (uint32_t id = 0; id < quotas.count; id++)
        for (uint32_t i = 0; i < quotas.items[id].count; i++)
            if (!check_quota_key(ops, &quotas.items[id].items[i], error))
                return false;
    return true;
}

static bool check_quota_key(const struct scheduler_ops *ops, const struct yaml *node,
                            struct error *error)
{
    if (strcmp(node->key, "children") == 0)
        return check_quotas(ops, node, error);
    if (strcmp(node->key, "modules") == 0)
        return check_modules(ops, node, error);
    return strcmp(node->key, "name") == 0 || registry_find(POLICY_SCHEDULER, node->key) ||
           check_key(ops, ops->honours->quota, node, error);
}

static bool check_pools(const struct scheduler_ops *ops, const struct yaml *list,
                        struct error *error)
{
    struct yaml_items pools = yaml_as_list(list);

    for (const struct yaml *pool = pools.items; pool < pools.items + pools.count; pool++)
        for (uint32_t i = 0; i < pool->count; i++)
            if (strcmp(pool->items[i].key, "name") != 0 &&
                !check_key(ops, ops->honours->pool, &pool->items[i], error))
                return false;
    return true;
}

/* The scenario's own keys have passed, so what is refused here came from a column of a trace. */
static bool check_columns(const struct scheduler_ops *ops, const struct requests *requests,
                          struct error *error)
{
    struct job_values values;

    for (enum job_field key = 0; key < SHARED_KEY_COUNT; key++) {
        const char *name = job_key_names[key];
        const struct honoured_key *known = find_key(ops->honours->job, name);

        if (known && (known->values || !known->instead))
            continue;
        for (uint32_t id = 0; id < requests->list.count; id++) {
            requests_get(requests, id, &values);
            if (job_values_have(&values, key) &&
                !(neutral_value_of(name) && values.of[key] == (key == JOB_PREEMPTIBLE)))
                return error_at(error, requests->places.items[id],
                                "%s: the %s scheduler cannot honour this column; pass over it with "
                                "`columns: {%s: none}` on the workload",
                                name, ops->spec.name, name);
        }
    }
    return true;
}

/* Among quotas, with their children, or among pools. NULL if it is not written. */
static const struct yaml *find_named(const struct yaml *list, const char *name)
{
    struct yaml_items maps = yaml_as_list(list);
    const struct yaml *found = NULL;

    for (uint32_t i = 0; !found && i < maps.count; i++) {
        const struct yaml *own = yaml_get(&maps.items[i], "name");

        found = own && strcmp(own->text, name) == 0
                    ? &maps.items[i]
                    : find_named(yaml_get(&maps.items[i], "children"), name);
    }
    return found;
}

static struct place place_of(const struct scenario *scenario, const struct yaml *top,
                             const struct scenario_problem *problem)
{
    const struct yaml *map = NULL;

    if (problem->quota != NO_ID)
        map = find_named(yaml_get(top, "quotas"), scenario->quotas[problem->quota].name);
    else if (problem->pool != NO_ID)
        map = find_named(yaml_get(top, "pools"), scenario->pools[problem->pool].name);
    if (!map)
        map = yaml_get(top, "scheduler");

    const char *key = problem->cause.key ? problem->cause.key : "";
    const struct yaml *node = yaml_get(yaml_get(map, scenario->scheduler.items[0].name), key);
    if (!node)
        node = yaml_get(map, key);
    return node ? yaml_key_place(node) : map ? map->place : top->place;
}

bool honoured_allows_overcommit(const struct scenario *scenario)
{
    const struct scheduler_ops *ops = scheduler_ops_of(scenario);
    const struct yaml node = {.kind = YAML_SCALAR, .key = "overcommit", .text = "true"};

    return !ops->honours || is_honoured(find_key(ops->honours->quota, node.key), &node);
}

static void warn_of_unusable_nodes(struct load *load)
{
    const struct scenario *scenario = load->scenario;

    for (uint32_t id = 0; id < scenario->pool_count; id++) {
        const struct pool *pool = &scenario->pools[id];
        uint32_t unusable = pool->node_count - scheduler_usable_nodes(scenario, NULL, id);

        if (unusable > 0)
            load_note(load, true,
                      "with %u node%s in pool \"%s\", %u %s in no partition, so no job can use %s; "
                      "list the "
                      "pool, or more of its nodes, in a partition's `nodes`",
                      pool->node_count, pool->node_count == 1 ? "" : "s", pool->name, unusable,
                      unusable == 1 ? "is" : "are", unusable == 1 ? "it" : "them");
    }
}

bool honoured_check(struct load *load, const struct yaml *top, const struct job_store *store,
                    struct error *error)
{
    const struct scheduler_ops *ops = scheduler_ops_of(load->scenario);
    struct scenario_problem problem = {.quota = NO_ID, .pool = NO_ID, .spec = NO_ID};

    if (ops->honours && !(check_pools(ops, yaml_get(top, "pools"), error) &&
                          check_quotas(ops, yaml_get(top, "quotas"), error) &&
                          check_modules(ops, yaml_get(top, "modules"), error) &&
                          check_jobs(ops, yaml_as_list(yaml_get(top, "workloads")), error) &&
                          check_columns(ops, &store->requests, error)))
        return false;
    if (!ops->validate || ops->validate(load->scenario, &problem)) {
        warn_of_unusable_nodes(load);
        return true;
    }
    return error_at(error,
                    problem.spec != NO_ID ? store->requests.places.items[problem.spec]
                                          : place_of(load->scenario, top, &problem),
                    "%s", problem.cause.text);
}

/* Is a key of this name set, at any depth? */
static bool states(const struct policy *policy, const char *key)
{
    for (size_t i = 0; policy->spec && i < policy->spec->param_count; i++) {
        const struct param_value *value = &policy->values[i];

        if (value->is_given && value->number != PARAM_OFF &&
            strcmp(policy->spec->params[i].key, key) == 0)
            return true;
        for (uint32_t item = 0; item < value->items.count; item++)
            if (states(&value->items.items[item], key))
                return true;
    }
    return false;
}

bool honoured_read_own_keys(struct load *load, const struct yaml *map, struct quota *quota,
                            struct error *error)
{
    const struct scheduler_ops *ops = scheduler_ops_of(load->scenario);
    const struct yaml *own = NULL;

    for (const struct yaml *node = map->items; node < map->items + map->count; node++) {
        if (!registry_find(POLICY_SCHEDULER, node->key) || field_is_none(node))
            continue;
        if (strcmp(node->key, ops->spec.name) != 0)
            return error_at(error, yaml_key_place(node),
                            "%s: the %s scheduler cannot honour these settings; set "
                            "`scheduler.kind: %s`, or write `%s: off`",
                            node->key, ops->spec.name, node->key, node->key);
        own = node;
    }
    if (ops->quota_spec &&
        !(field_map(own, error) &&
          policy_read(&load->scenario->arena, own, ops->quota_spec, &quota->own, error)))
        return false;
    load->counts_cpus |= states(&quota->own, "cpus");
    load->counts_memory |= states(&quota->own, "memory");
    return true;
}

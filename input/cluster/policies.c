#include "input/cluster/policies.h"

#include <string.h>

#include "policy/preempt.h"
#include "policy/registry.h"
#include "policy/scheduler.h"

typedef VEC(const char *) key_list;

static bool read_priorities(const struct yaml *node, uint32_t *set, struct error *error)
{
    const char *text = "";

    return field_text(node, &text, error) &&
           (value_set(text, MIN_PRIORITY, MAX_PRIORITY, set, error) || field_failed(node, error));
}

static bool read_module(const struct yaml *node, uint32_t *set, struct error *error)
{
    int module = 0;

    if (!field_keyword(node, module_names, MODULE_COUNT, &module, error))
        return false;
    *set = UINT32_C(1) << module;
    return true;
}

bool policy_read_set(const struct yaml *node, enum param_type type, int64_t *set,
                     struct error *error)
{
    struct yaml_items list = yaml_as_list(node);
    uint32_t members = 0;

    if (!node)
        return true;
    *set = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        if (!(type == PARAM_MODULES ? read_module : read_priorities)(&list.items[i], &members,
                                                                     error))
            return false;
        *set |= members;
    }
    return *set != 0 ||
           field_error(error, node, "an empty set allows nobody; leave the key out to allow all");
}

/* `on`, `off` or a mapping of settings. An empty value is `on`. */
static bool read_switch(const struct yaml *node, const struct policy_spec *spec, bool *is_on,
                        struct error *error)
{
    *is_on = node != NULL && (yaml_is_null(node) || !field_is_none(node));
    if (!*is_on || node->kind == YAML_MAP || field_bool(node, is_on, error))
        return true;
    field_error(error, node, "write on, off, or a mapping with any of");
    for (size_t i = 0; i < spec->param_count; i++)
        error_append(error, "%s %s", i > 0 ? "," : "", spec->params[i].key);
    return false;
}

static bool read_switched(struct arena *arena, const struct yaml *node,
                          const struct policy_spec *spec, struct policy *policy, bool *is_on,
                          struct error *error)
{
    return read_switch(node, spec, is_on, error) &&
           (!*is_on || policy_read(arena, node, spec, policy, error));
}

static bool read_group(struct arena *arena, const struct yaml *node, const struct param_spec *param,
                       struct policy_list *items, struct error *error)
{
    struct policy *group = arena_alloc(arena, 1, sizeof *group);
    bool is_on = false, ok = read_switched(arena, node, param->group, group, &is_on, error);

    *items = (struct policy_list){group, is_on};
    return ok;
}

static bool read_values(struct arena *arena, const struct yaml *map, const struct policy_spec *spec,
                        struct policy *policy, struct error *error);

static void add_keys(key_list *keys, const struct policy_spec *spec)
{
    for (size_t i = 0; i < spec->param_count; i++)
        vec_push(keys, spec->params[i].key);
}

/* The mapping may have the keys of the specs, and one more unless `extra` is NULL. */
static bool check_keys(const struct yaml *map, const char *extra,
                       const struct policy_spec *const *specs, size_t count, struct error *error)
{
    key_list keys = {0};

    if (extra)
        vec_push(&keys, extra);
    for (size_t i = 0; i < count; i++)
        add_keys(&keys, specs[i]);

    bool ok = field_keys(map, keys.items, keys.count, error);
    free(keys.items);
    return ok;
}

/* An item of a list of names, or a row of a table. */
static bool read_item(struct arena *arena, const struct yaml *node, const struct param_spec *param,
                      struct policy *item, struct error *error)
{
    if (param->type == PARAM_TABLE && (!check_keys(node, "name", &param->group, 1, error) ||
                                       !read_values(arena, node, param->group, item, error) ||
                                       !(node = field_required(node, "name", "normal", error))))
        return false;
    return field_text(node, &item->name, error);
}

static bool read_items(struct arena *arena, const struct yaml *node, const struct param_spec *param,
                       struct policy_list *items, struct error *error)
{
    struct yaml_items list = yaml_as_list(node);
    struct policy *rows = arena_alloc(arena, list.count, sizeof *rows);
    struct intern names = {0};
    bool ok = true;

    for (uint32_t i = 0; ok && i < list.count; i++)
        ok = read_item(arena, &list.items[i], param, &rows[i], error) &&
             (intern_add_text(&names, rows[i].name) == i ||
              field_error(error, &list.items[i], "\"%s\" is in this list twice; remove one",
                          rows[i].name));
    intern_free(&names);
    *items = (struct policy_list){rows, list.count};
    return ok;
}

static bool read_number(const struct yaml *node, const struct param_spec *param, int64_t *number,
                        struct error *error)
{
    bool truth = false;
    int word = 0;

    switch (param->type) {
    case PARAM_BOOL:
        return field_bool(node, &truth, error) && (*number = truth, true);
    case PARAM_KEYWORD:
        return field_keyword(node, param->words, param->word_count, &word, error) &&
               (*number = word, true);
    case PARAM_WHOLE:
        return field_whole(node, param->min, param->max, number, error);
    case PARAM_DECIMAL:
        return field_scaled(node, PPM, param->max, number, error) &&
               (*number >= param->min ||
                field_error(error, node, "this must be at least %.12g", (double)param->min / PPM));
    case PARAM_DURATION:
        return field_duration(node, param->min, number, error);
    case PARAM_SIZE:
        return field_size(node, number, error) &&
               (*number <= param->max ||
                field_error(error, node, "%s is too large; write a smaller size", node->text));
    default:
        return policy_read_set(node, param->type, number, error);
    }
}

static bool read_value(struct arena *arena, const struct yaml *node, const struct param_spec *param,
                       struct param_value *value, struct error *error)
{
    *value = (struct param_value){.number = param->initial, .is_given = node != NULL};
    if (!node && param->type == PARAM_GROUP && param->initial) {
        struct policy *group = arena_alloc(arena, 1, sizeof *group);

        value->items = (struct policy_list){group, 1};
        return policy_read(arena, NULL, param->group, group, error);
    }
    if (!node)
        return true;
    if (param->may_be_off && field_is_none(node)) {
        value->number = PARAM_OFF;
        return true;
    }
    if (param->type == PARAM_TEXT)
        return field_text(node, &value->text, error);
    if (param->type == PARAM_GROUP)
        return read_group(arena, node, param, &value->items, error);
    if (param->type == PARAM_NAMES || param->type == PARAM_TABLE)
        return read_items(arena, node, param, &value->items, error);
    return read_number(node, param, &value->number, error);
}

/* It passes over the keys that are not the spec's. */
static bool read_values(struct arena *arena, const struct yaml *map, const struct policy_spec *spec,
                        struct policy *policy, struct error *error)
{
    struct param_value *values = arena_alloc(arena, spec->param_count, sizeof *values);
    struct policy_problem problem;

    *policy = (struct policy){spec, spec->name, values};
    for (size_t i = 0; i < spec->param_count; i++)
        if (!read_value(arena, yaml_get(map, spec->params[i].key), &spec->params[i], &values[i],
                        error))
            return false;
    if (!map || !spec->validate || spec->validate(policy, &problem))
        return true;

    const struct yaml *culprit = problem.key ? yaml_get(map, problem.key) : NULL;
    return field_error(error, culprit ? culprit : map, "%s", problem.text);
}

bool policy_read(struct arena *arena, const struct yaml *map, const struct policy_spec *spec,
                 struct policy *policy, struct error *error)
{
    return (!map || map->kind != YAML_MAP || check_keys(map, NULL, &spec, 1, error)) &&
           read_values(arena, map, spec, policy, error);
}

/* Returns how many there are. */
static size_t list_names(enum policy_kind kind, const char *names[MAX_POLICIES_OF_A_KIND])
{
    struct policy_specs specs = registry_list(kind);

    for (size_t i = 0; i < specs.count; i++)
        names[i] = specs.items[i]->name;
    return specs.count;
}

/* A policy of some kind, by its name or its alias. NULL leaves `*spec` as it is. */
static bool read_choice(const struct yaml *node, enum policy_kind kind,
                        const struct policy_spec **spec, struct error *error)
{
    struct policy_specs specs = registry_list(kind);
    const char *names[MAX_POLICIES_OF_A_KIND];
    int index = -1;

    if (!node)
        return true;
    for (size_t i = 0; i < specs.count && node->kind == YAML_SCALAR; i++)
        if (specs.items[i]->alias && value_is_word(node->text, specs.items[i]->alias))
            index = (int)i;
    if (index < 0 && !field_keyword(node, names, list_names(kind, names), &index, error))
        return false;
    *spec = specs.items[index];
    return true;
}

static void name_rules(struct scenario *scenario)
{
    const struct scheduler_ops *ops = scheduler_ops_of(scenario);
    const char **names =
        arena_alloc(&scenario->arena, MAX_POLICIES_OF_A_KIND + ops->rule_name_count, sizeof *names);
    size_t count = ops->uses_registered_policies ? list_names(POLICY_RULE, names) : 0;

    for (size_t i = 0; i < ops->rule_name_count; i++)
        names[count++] = ops->rule_names[i];
    scenario->rule_names = names;
    scenario->rule_name_count = (uint32_t)count;
}

bool policies_read_scheduler(struct scenario *scenario, const struct yaml *map, struct error *error)
{
    const struct policy_spec *scheduler = registry_list(POLICY_SCHEDULER).items[0];
    const struct policy_spec *parts[MAX_SCHEDULER_PARTS];

    if (!read_choice(yaml_get(map, "kind"), POLICY_SCHEDULER, &scheduler, error))
        return false;

    size_t count = registry_scheduler_parts(scheduler, parts);
    struct policy *policies = arena_alloc(&scenario->arena, count, sizeof *policies);
    if (!check_keys(map, "kind", parts, count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!read_values(&scenario->arena, map, parts[i], &policies[i], error))
            return false;
    scenario->scheduler = (struct policy_list){policies, (uint32_t)count};
    name_rules(scenario);
    return true;
}

static bool read_rules(struct arena *arena, const struct yaml *map, struct quota *quota,
                       struct error *error)
{
    struct policy_specs specs = registry_list(POLICY_RULE);
    const char *names[MAX_POLICIES_OF_A_KIND];
    struct policy rules[MAX_POLICIES_OF_A_KIND];
    uint32_t count = 0;

    if (!field_keys(map, names, list_names(POLICY_RULE, names), error))
        return false;
    for (size_t i = 0; i < specs.count; i++) {
        bool is_on = false;

        if (!read_switched(arena, yaml_get(map, names[i]), specs.items[i], &rules[count], &is_on,
                           error))
            return false;
        count += is_on;
    }
    quota_set_rules(quota,
                    (struct policy_list){arena_copy(arena, rules, count, sizeof *rules), count});
    return true;
}

bool policies_read_quota(struct arena *arena, const struct yaml *quota_map, struct quota *quota,
                         struct error *error)
{
    const struct yaml *rules = yaml_get(quota_map, "preemption");

    if (!quota->queue)
        quota->queue = registry_list(POLICY_QUEUE).items[0];
    return read_choice(yaml_get(quota_map, "queue"), POLICY_QUEUE, &quota->queue, error) &&
           (field_is_none(rules) || read_rules(arena, rules, quota, error));
}

/* The moves that the descriptions of the preemption rules give. A rule is always set as a whole. */
#include <string.h>

#include "policy/preempt.h"
#include "policy/registry.h"
#include "report/format/prose.h"
#include "study/moves/families.h"
#include "study/moves/param_values.h"

/* One rule in one place. */
struct rule_location {
    struct move_maker *maker;
    const struct preempt_ops *ops;
    uint32_t place;
    double promise;
};

/* ZONE_COUNT where the rule does not say where its victims are. */
static enum victim_zone zone_of(const struct rule_location *location)
{
    const struct policy_spec *spec = &location->ops->spec;
    struct param_value *values =
        arena_alloc(location->maker->arena, spec->param_count, sizeof *values);

    for (size_t i = 0; i < spec->param_count; i++)
        values[i].number = spec->params[i].initial;
    return location->ops->bound
               ? location->ops->bound(&(struct policy){spec, spec->name, values}).zone
               : ZONE_COUNT;
}

/* Could the rule ever have a preemptor and a victim there? */
static bool can_act(const struct rule_location *location, uint32_t place)
{
    const struct scenario *scenario = location->maker->scenario;
    enum victim_zone zone = zone_of(location);
    uint32_t end = place == IN_EVERY_QUOTA ? scenario->quota_count : place + 1;

    for (uint32_t id = place == IN_EVERY_QUOTA ? 0 : place; id < end; id++) {
        bool has_victims = zone == ZONE_BELOW
                               ? !quota_is_leaf(scenario->quotas, id)
                               : zone == ZONE_OWN_QUOTA || zone == ZONE_COUNT || id != ROOT_QUOTA;

        if (location->maker->quotas[id].priorities && has_victims)
            return true;
    }
    return false;
}

static bool is_on(const struct scenario *scenario, const char *key)
{
    const struct param_value *value = policy_list_value(scenario->scheduler, key);

    return value && (value->items.count > 0 || value->number > 0);
}

/* " for priority 6-9 against priority 1-4, only on DLC", and then any key of the rule's own. */
static const char *describe_keys(const struct rule_location *location, const char *value)
{
    static const char *const phrases[RULE_OWN_KEYS] = {"for priority", "against priority",
                                                       "only on"};
    struct arena *arena = location->maker->arena;
    const struct policy_spec *spec = &location->ops->spec;
    const struct yaml *map = yaml_read_value("rule", value, arena, &(struct error){0});
    const char *words = "";

    for (size_t i = 0; i < spec->param_count; i++) {
        struct yaml_items items = yaml_as_list(yaml_get(map, spec->params[i].key));

        if (items.count > 0 && i < RULE_OWN_KEYS)
            words =
                arena_printf(arena, "%s%s %s ", words, i == RULE_MODULES ? "," : "", phrases[i]);
        else if (items.count > 0)
            words = arena_printf(arena, "%s, with %s ", words, spec->params[i].key);
        for (uint32_t k = 0; k < items.count; k++)
            words = arena_printf(arena, "%s%s%s", words, list_joint(k, items.count),
                                 maker_text(location->maker, &items.items[k]));
    }
    return words;
}

/* A rule that takes from borrowers also turns borrowing on. A rule that needs a key also sets it.
 */
static void add_rule(const struct rule_location *location, const char *value, double promise)
{
    struct move_maker *maker = location->maker;
    const struct policy_spec *spec = &location->ops->spec;
    const char *key = arena_printf(maker->arena, "preemption.%s", spec->name);
    const char *name = maker_name(maker, location->place);
    bool is_off = strcmp(value, "off") == 0;
    enum victim_zone zone = zone_of(location);
    struct adjustment all[3];
    size_t count = 0;

    if (!is_off && !maker->has_borrowing && (zone == ZONE_OVER_SHARE || zone == ZONE_CLAIMED)) {
        if (location->place != IN_EVERY_QUOTA)
            return;
        all[count++] = adjustment_of_free_borrowing(maker);
    }
    if (!is_off && spec->needs && !is_on(maker->scenario, spec->needs))
        all[count++] =
            maker_set(maker, AT_THE_TOP, arena_printf(maker->arena, "scheduler.%s", spec->needs),
                      "on", "set the scheduler's %s to on", spec->needs);
    all[count++] =
        maker_set(maker, location->place, key, value, "turn %s %s in %s%s", is_off ? "off" : "on",
                  spec->name, name, describe_keys(location, value));
    maker_add_all(maker, location->place, location->promise * promise, all, count);
}

/* A new rule applies to all jobs, or lets the priorities from some level up preempt those below.
 * Where there are notebooks or services, it is also tried on training alone, which starts again
 * after an eviction.
 */
static void turn_on(const struct rule_location *location)
{
    struct move_maker *maker = location->maker;
    bool is_for_all = location->place == IN_EVERY_QUOTA || maker->place_count == 1;
    bool has_others = set_has(maker->modules, MODULE_DLC) && maker->modules != 1U << MODULE_DLC;
    unsigned priorities =
        is_for_all ? maker->priorities : maker->quotas[location->place].priorities;

    add_rule(location, "on", 1);
    if (has_others)
        add_rule(location, "{modules: [DLC]}", 1);
    for (unsigned lowest = MIN_PRIORITY + 1; lowest <= MAX_PRIORITY; lowest++) {
        if (!set_has(priorities, lowest))
            continue;

        const char *victims = arena_printf(maker->arena, "victim_priority: %s",
                                           priority_range_text(maker, MIN_PRIORITY, lowest - 1));
        const char *both = arena_printf(maker->arena, "priority: %s, %s",
                                        priority_range_text(maker, lowest, MAX_PRIORITY), victims);
        double promise = location->ops->exempts_preemptors ? 1 : 0.4;

        add_rule(location, arena_printf(maker->arena, "{%s}", both), promise);
        if (has_others)
            add_rule(location, arena_printf(maker->arena, "{%s, modules: [DLC]}", both), promise);
        add_rule(location, arena_printf(maker->arena, "{%s}", victims), 0.4);
    }
}

static void vary_keys(const struct rule_location *location, const struct policy *rule)
{
    struct move_maker *maker = location->maker;
    const struct yaml *node =
        yaml_get(maker_written(maker, location->place, "preemption"), rule->name);

    for (size_t i = 0; i < rule->spec->param_count; i++) {
        const struct param_spec *param = &rule->spec->params[i];
        struct value_list tries = param_values(maker, param, &rule->values[i]);

        for (size_t k = 0; k < tries.count; k++)
            add_rule(location, maker_mapping_with(maker, node, param->key, tries.items[k]), 0.6);
    }
}

/* The rule as a quota there has it, or NULL. */
static const struct policy *find_rule(const struct rule_location *location, bool *has_any)
{
    const struct scenario *scenario = location->maker->scenario;
    bool is_for_all = location->place == IN_EVERY_QUOTA;
    uint32_t end = is_for_all ? scenario->quota_count : location->place + 1;
    const struct policy *rule = NULL;

    for (uint32_t id = is_for_all ? 0 : location->place; id < end; id++) {
        rule = policy_list_find(scenario->quotas[id].rules, location->ops->spec.name);
        *has_any |= rule != NULL;
    }
    return rule;
}

void moves_of_rules(struct move_maker *maker, double promise)
{
    struct policy_specs rules = registry_list(POLICY_RULE);

    for (size_t i = 0; i < maker->place_count; i++) {
        for (size_t k = 0; k < rules.count; k++) {
            struct rule_location location = {maker, (const struct preempt_ops *)rules.items[k],
                                             maker->places[i], promise};
            bool has_any = false;
            const struct policy *rule = find_rule(&location, &has_any);

            if (!can_act(&location, location.place))
                continue;
            if (has_any)
                add_rule(&location, "off", 1);
            if (rule)
                vary_keys(&location, rule);
            turn_on(&location);
        }
    }
}

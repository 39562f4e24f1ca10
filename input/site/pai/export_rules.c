/* A quota's rules as its QuotaConfig. PAI does not say whether UpdateQuota merges that or replaces
 * it, so all of the imported one is sent, and only the keys that must change are changed.
 */
#include <string.h>

#include "input/records/member.h"
#include "input/site/pai/export.h"
#include "input/site/pai/rules.h"

static struct pai_rule rule_of(const struct quota *quota, const char *name)
{
    const struct policy *rule = policy_list_find(quota->rules, name);

    if (!rule)
        return (struct pai_rule){0};
    return (struct pai_rule){(unsigned)policy_value(rule, "priority")->number,
                             (unsigned)policy_value(rule, "victim_priority")->number,
                             (unsigned)policy_value(rule, "modules")->number};
}

/* Either reading of the self rule is exported as that rule. */
static const char *self_rule_name(const struct quota *quota)
{
    return policy_list_find(quota->rules, "same_level") ? "same_level" : "within_quota";
}

static bool has_gaps(struct pai_rule rule)
{
    return rule.victim_priorities != (2U << __builtin_popcount(rule.victim_priorities)) - 2;
}

static bool names_preemptors(struct pai_rule rule)
{
    return rule.priorities && rule.priorities != ALL_PRIORITIES;
}

static bool has_changed(const struct exported_quota *quota, const char *name)
{
    return !quota->base ||
           !pai_rules_are_equal(rule_of(quota->wanted, name), rule_of(quota->base, name));
}

bool pai_check_rules(struct export *export, const struct exported_quota *quota)
{
    const struct quota *wanted = quota->wanted, *base = quota->base;
    struct pai_rule sub = rule_of(wanted, "child_level");
    bool has_new_sub = has_changed(quota, "child_level");

    if (policy_list_find(wanted->rules, "same_level") &&
        policy_list_find(wanted->rules, "within_quota") &&
        (has_changed(quota, "same_level") || has_changed(quota, "within_quota")))
        export_refuse(export, wanted->name, "preemption.within_quota",
                      "PAI has one self rule, and same_level is using it");
    if (has_new_sub && has_gaps(sub))
        export_refuse(
            export, wanted->name, "preemption.child_level.victim_priority",
            "PAI's victims have every priority from 1 to a bound, so the rule is left as it is");
    if (has_new_sub && names_preemptors(sub))
        export_refuse(
            export, wanted->name, "preemption.child_level.priority",
            "in PAI a parent's jobs of any priority may preempt, so the rule is left as it is");
    return !base || (has_new_sub && !has_gaps(sub) && !names_preemptors(sub)) ||
           !pai_rules_are_equal(rule_of(wanted, self_rule_name(wanted)),
                                rule_of(base, self_rule_name(base)));
}

static json_t *as_json(const struct yaml *node)
{
    if (node->kind == YAML_SCALAR) {
        json_t *value = node->is_quoted ? NULL : json_loads(node->text, JSON_DECODE_ANY, NULL);

        return value ? value : yaml_is_null(node) ? json_null() : json_string(node->text);
    }

    json_t *all = node->kind == YAML_MAP ? json_object() : json_array();
    for (const struct yaml *item = node->items; item < node->items + node->count; item++)
        if (node->kind == YAML_MAP)
            json_object_set_new(all, item->key, as_json(item));
        else
            json_array_append_new(all, as_json(item));
    return all;
}

static json_t *inner_object(json_t *config, const char *key)
{
    if (!json_is_object(json_object_get(config, key)))
        json_object_set_new(config, key, json_object());
    return json_object_get(config, key);
}

static json_t *list_priorities(unsigned set)
{
    json_t *list = json_array();

    for (unsigned priority = MIN_PRIORITY; priority <= MAX_PRIORITY; priority++)
        if (set_has(set, priority))
            json_array_append_new(list, json_integer(priority));
    return list;
}

/* The site's own spellings are kept, and so are the products that a scenario does not have. */
static void set_products(json_t *config, unsigned modules)
{
    json_t *old = json_object_get(config, "PreemptedProducts"), *list = json_array();
    unsigned missing = modules;

    for (size_t i = 0; i < json_array_size(old); i++) {
        const char *product = json_string_value(json_array_get(old, i));
        unsigned named = product ? pai_product_modules(product) : 0;

        if (!(named & ~modules)) {
            json_array_append(list, json_array_get(old, i));
            missing &= ~named;
        }
    }
    for (unsigned module = 0; module < MODULE_COUNT; module++)
        if (set_has(missing, module))
            json_array_append_new(list, json_string(module_names[module]));
    json_object_set_new(config, "PreemptedProducts", list);
}

static bool set_self_rule(struct export *export, const struct quota *quota, struct pai_rule old,
                          json_t *config)
{
    const char *name = self_rule_name(quota);
    struct pai_rule rule = rule_of(quota, name);

    if (pai_rules_are_equal(rule, strcmp(name, "same_level") == 0 ? pai_as_same_level(old) : old))
        return false;
    json_object_set_new(config, "EnableSelfQuotaPreemption", json_boolean(rule.priorities));
    if (!rule.priorities)
        return true;

    json_t *inner = inner_object(config, "SelfQuotaPreemptionConfig");
    json_object_set_new(inner, "PreemptorPriorities", list_priorities(rule.priorities));
    json_object_set_new(inner, "PreemptedPriorities", list_priorities(rule.victim_priorities));
    set_products(inner, rule.modules);
    export_warn(export,
                "%s: %s is exported as PAI's self rule, which PAI's guide describes as "
                "same_level and its API as within_quota; check which it is on your cluster",
                quota->name, name);
    return true;
}

static bool set_sub_rule(const struct quota *quota, struct pai_rule old, json_t *config)
{
    struct pai_rule rule = rule_of(quota, "child_level");
    int bound = __builtin_popcount(rule.victim_priorities);

    if (has_gaps(rule) || names_preemptors(rule) || pai_rules_are_equal(rule, old))
        return false;
    json_object_set_new(config, "EnableSubQuotaPreemption", json_boolean(rule.priorities));
    json_object_set_new(config, "EnablePreemptSubquotaWorkloads", json_boolean(rule.priorities));
    if (rule.priorities) {
        json_t *inner = inner_object(config, "SubQuotaPreemptionConfig");

        json_object_set_new(inner, "PreemptedPriorityUpperBound", json_integer(bound));
        set_products(inner, rule.modules);
    }
    return true;
}

json_t *pai_export_config(struct export *export, const struct exported_quota *quota, bool *differs,
                          struct error *error)
{
    const struct yaml *imported = member(quota->imported, "config");
    struct account unused = {0};
    struct pai_rules old;
    bool ok = pai_rules_read(imported, "", &unused, &old, error);

    account_clear(&unused);
    if (!ok)
        return NULL;

    json_t *config = imported ? as_json(imported)
                              : json_pack("{sbsb}", "EnableSelfQuotaPreemption", 0,
                                          "EnableSubQuotaPreemption", 0);
    *differs = set_self_rule(export, quota->wanted, old.self, config);
    *differs |= set_sub_rule(quota->wanted, old.sub, config);
    return config;
}

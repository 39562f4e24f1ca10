/* The settings that an export must carry or report. */
#include "input/site/export.h"

#include <string.h>

#include "base/parse/scan.h"
#include "input/cluster/quotas.h"
#include "input/field.h"

/* The settings of one tree. */
struct flat_tree {
    struct arena *arena;
    bool is_for_change; /* and so it covers more than the policy */
    VEC(struct policy_setting) settings;
    struct intern paths; /* their ids are the places in `settings` */
};

struct policy_setting policy_setting_make(struct arena *arena, const char *section,
                                          const char *owner, const char *key)
{
    const char *path = arena_printf(arena, "%s%s%s%s%s", section, owner ? "." : "",
                                    owner ? owner : "", *key ? "." : "", key);

    return (struct policy_setting){.section = section, .owner = owner, .key = key, .path = path};
}

static bool is_default(const struct yaml *node, const char *key)
{
    static const char *const defaults[][2] = {{"borrow", "0"},         {"overcommit", "false"},
                                              {"descendants", "true"}, {"only_lower", "false"},
                                              {"kind", "native"},      {"weight", "1"}};
    const char *last = strrchr(key, '.') ? strrchr(key, '.') + 1 : key;

    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        if (strcmp(last, defaults[i][0]) == 0 &&
            (is_digit(*defaults[i][1]) ? strcmp(node->text, defaults[i][1]) == 0
                                       : value_is_word(node->text, defaults[i][1])))
            return true;
    return false;
}

/* A setting that is off asks nothing of the site. YAML tools rewrite a rule's `off` as `false`. */
static bool is_off(const struct yaml *node, const char *key)
{
    const char *dot = strchr(key, '.');
    bool is_rule =
        strncmp(key, "preemption", strlen("preemption")) == 0 && (!dot || !strchr(dot + 1, '.'));

    if (node->kind != YAML_SCALAR)
        return node->count == 0 && !(is_rule && dot);
    return is_default(node, key) ||
           (field_is_none(node) && (is_rule || !value_is_word(node->text, "false")));
}

static void add_value(struct flat_tree *flat, struct policy_setting setting,
                      const struct yaml *node)
{
    bool is_size = setting.owner && value_is_listed(setting.key, WORDS("gpus", "borrow", "lend"));

    if (is_off(node, setting.key))
        return;
    if (node->kind != YAML_MAP || is_size || node->count == 0) {
        setting.value = node;
        if (intern_add_text(&flat->paths, setting.path) == flat->settings.count)
            vec_push(&flat->settings, setting);
        return;
    }
    for (const struct yaml *item = node->items; item < node->items + node->count; item++) {
        const char *key =
            arena_printf(flat->arena, "%s%s%s", setting.key, *setting.key ? "." : "", item->key);

        if (!setting.owner || !value_is_listed(key, WORDS("name", "children")))
            add_value(flat, policy_setting_make(flat->arena, setting.section, setting.owner, key),
                      item);
    }
}

/* Quotas, pools, workloads and events go by name, or else by their place in the list. */
static void add_entries(struct flat_tree *flat, const char *section, const struct yaml *list,
                        const char *parent)
{
    struct yaml_items entries = yaml_as_list(list);
    bool is_quota = strcmp(section, "quotas") == 0, is_event = strcmp(section, "events") == 0;

    for (uint32_t i = 0; i < entries.count; i++) {
        const struct yaml *entry = &entries.items[i], *name = yaml_get(entry, "name");
        const char *owner =
            name && name->kind == YAML_SCALAR ? name->text : arena_printf(flat->arena, "%u", i);

        if (is_event && !flat->is_for_change && !yaml_get(entry, "quota") &&
            !yaml_get(entry, "file"))
            continue;
        if (is_quota && quotas_is_default_root(entry)) {
            add_entries(flat, section, yaml_get(entry, "children"), parent);
        } else if (is_quota && flat->is_for_change) {
            struct yaml value = {.key = "parent", .text = parent, .is_quoted = true};

            add_value(flat, policy_setting_make(flat->arena, section, owner, "parent"),
                      arena_copy(flat->arena, &value, 1, sizeof value));
        }
        add_value(flat, policy_setting_make(flat->arena, section, owner, ""), entry);
        if (is_quota && !quotas_is_default_root(entry))
            add_entries(flat, section, yaml_get(entry, "children"),
                        arena_printf(flat->arena, "in %s", owner));
    }
}

static void flatten(struct flat_tree *flat, const struct yaml *top)
{
    const char *const *of_the_run =
        WORDS("version", "name", "start", "timezone", "duration", "measure", "seed", "variants",
              "expect", "site", "currency", "lab");

    for (const struct yaml *item = top->items; item < top->items + top->count; item++) {
        if (value_is_listed(item->key, of_the_run) ||
            (!flat->is_for_change && value_is_listed(item->key, WORDS("pools", "workloads"))))
            continue;
        if (value_is_listed(item->key, WORDS("quotas", "pools", "workloads", "events")))
            add_entries(flat, item->key, item, "at the top");
        else
            add_value(flat, policy_setting_make(flat->arena, item->key, NULL, ""), item);
    }
}

static bool are_equal(const struct yaml *a, const struct yaml *b)
{
    if (a->kind != b->kind || a->count != b->count)
        return false;
    if (a->kind == YAML_SCALAR)
        return strcmp(a->text, b->text) == 0;
    for (uint32_t i = 0; i < a->count; i++) {
        const struct yaml *other =
            a->kind == YAML_MAP ? yaml_get(b, a->items[i].key) : &b->items[i];

        if (!other || !are_equal(&a->items[i], other))
            return false;
    }
    return true;
}

static const struct yaml *find_value(const struct flat_tree *flat, const char *path)
{
    uint32_t id = intern_find_text(&flat->paths, path);

    return id == NO_ID ? NULL : flat->settings.items[id].value;
}

void export_list_settings(struct export *export, const struct yaml *base)
{
    struct flat_tree before = {.arena = &export->arena, .is_for_change = base != NULL};
    struct flat_tree after = before;

    if (base)
        flatten(&before, base);
    flatten(&after, export->tree);
    for (size_t i = 0; i < after.settings.count; i++) {
        const struct yaml *old = find_value(&before, after.settings.items[i].path);

        if (!old || !are_equal(old, after.settings.items[i].value))
            vec_push(&export->settings, after.settings.items[i]);
    }
    for (size_t i = 0; i < before.settings.count; i++) {
        struct policy_setting removed = before.settings.items[i];

        removed.value = NULL;
        if (!find_value(&after, removed.path))
            vec_push(&export->settings, removed);
    }
    free(before.settings.items);
    free(after.settings.items);
    intern_free(&before.paths);
    intern_free(&after.paths);
}

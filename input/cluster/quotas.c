#include "input/cluster/quotas.h"

#include <string.h>

#include "input/capacity/kept.h"
#include "input/cluster/honoured.h"
#include "input/cluster/limits.h"
#include "input/cluster/policies.h"
#include "policy/registry.h"
#include "policy/scheduler.h"

struct quota_tree_reader {
    struct load *load;
    struct error *error;
    struct pool *default_pool;
    bool has_default_root;
    VEC(struct quota) quotas;
    VEC(const struct yaml *) modules;
    VEC(struct place) places; /* by quota */
    /* Many quotas have the same sizes, and with many pools a row of them is long. */
    struct intern row_ids;
    VEC(const int64_t *) rows;
    int64_t row[MAX_POOLS], pool_mgpus[MAX_POOLS];
};

static bool read_quota(struct quota_tree_reader *tree, const struct yaml *map, uint32_t parent);

static size_t row_bytes(const struct quota_tree_reader *tree)
{
    return tree->load->scenario->pool_count * sizeof *tree->row;
}

/* Return the scenario's copy of `row`, and set `row` to zeroes. */
static const int64_t *keep_row(struct quota_tree_reader *tree)
{
    uint32_t id = intern_add(&tree->row_ids, tree->row, row_bytes(tree));

    if (id == tree->rows.count)
        vec_push(&tree->rows,
                 arena_copy(&tree->load->scenario->arena, tree->row, 1, row_bytes(tree)));
    memset(tree->row, 0, row_bytes(tree));
    return tree->rows.items[id];
}

static bool add_up_children(struct quota_tree_reader *tree, const struct yaml *root)
{
    struct yaml_items children = yaml_as_list(yaml_get(root, "children"));

    if (children.count == 0)
        return field_error(tree->error, root,
                           "the cluster has no size; give the quota `gpus`, or add `pools`");
    for (uint32_t i = 0; i < children.count; i++) {
        int64_t mgpus = 0;

        if (!load_sizes(tree->load, yaml_get(&children.items[i], "gpus"), NULL, &mgpus,
                        tree->error))
            return false;
        if (!load_check_total(&children.items[i], tree->row[0] += mgpus, tree->error))
            return false;
    }
    return true;
}

/* For messages about a size. */
static void append_pool(struct quota_tree_reader *tree, uint32_t pool)
{
    if (!tree->default_pool)
        error_append(tree->error, " of pool \"%s\"", tree->load->scenario->pools[pool].name);
}

static bool read_root_size(struct quota_tree_reader *tree, const struct yaml *map)
{
    const struct scenario *scenario = tree->load->scenario;
    const struct yaml *gpus = yaml_get(map, "gpus");

    if (tree->default_pool) {
        if (gpus ? !load_sizes(tree->load, gpus, NULL, tree->row, tree->error)
                 : !add_up_children(tree, map))
            return false;
        tree->default_pool->mgpus = tree->row[0];
    }
    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        tree->pool_mgpus[pool] = scenario->pools[pool].mgpus;
    if (!gpus)
        memcpy(tree->row, tree->pool_mgpus, row_bytes(tree));
    if (!load_sizes(tree->load, gpus, tree->pool_mgpus, tree->row, tree->error))
        return false;
    for (uint32_t pool = 0; gpus && pool < scenario->pool_count; pool++)
        if (tree->row[pool] > tree->pool_mgpus[pool])
            return field_error(tree->error, gpus,
                               "the root has %.12g GPUs, but pool \"%s\" has only %.12g; lower "
                               "this, or leave it out for the whole pool",
                               mgpus_to_gpus(tree->row[pool]), scenario->pools[pool].name,
                               mgpus_to_gpus(tree->pool_mgpus[pool]));
    return true;
}

static bool read_sizes(struct quota_tree_reader *tree, const struct yaml *map, struct quota *quota)
{
    bool is_root = tree->quotas.count == 0;
    const int64_t *whole =
        is_root ? tree->pool_mgpus : tree->quotas.items[quota->parent].size_mgpus;

    if (is_root ? !read_root_size(tree, map)
                : !field_required(map, "gpus", "8", tree->error) ||
                      !load_sizes(tree->load, yaml_get(map, "gpus"), whole, tree->row, tree->error))
        return false;
    quota->size_mgpus = keep_row(tree);
    if (!load_borrowing(tree->load, yaml_get(map, "borrow"), whole, tree->row, tree->error))
        return false;
    quota->borrow_mgpus = keep_row(tree);
    return true;
}

static bool read_lending(struct quota_tree_reader *tree, const struct yaml *node,
                         struct quota *quota)
{
    int64_t mgpus[MAX_POOLS];

    if (yaml_is_null(node))
        return true;
    if (!load_lending(tree->load, node, tree->row, mgpus, tree->error))
        return false;
    quota->lend_ppm = keep_row(tree);
    memcpy(tree->row, mgpus, row_bytes(tree));
    quota->lend_mgpus = keep_row(tree);
    return true;
}

static bool read_sharing(struct quota_tree_reader *tree, const struct yaml *map,
                         struct quota *quota)
{
    quota->weight_ppm = PPM;
    return read_lending(tree, yaml_get(map, "lend"), quota) &&
           field_scaled(yaml_get(map, "weight"), PPM, MAX_WEIGHT, &quota->weight_ppm,
                        tree->error) &&
           limits_read(tree->load, yaml_get(map, "limits"), quota, tree->error);
}

static bool read_name(struct quota_tree_reader *tree, const struct yaml *map, struct quota *quota)
{
    const struct yaml *name = field_required(map, "name", "research", tree->error);

    if (!name || !field_text(name, &quota->name, tree->error))
        return false;

    uint32_t id = intern_add_text(&tree->load->quota_names, quota->name);
    if (id == ROOT_QUOTA && quota->parent != NO_ID && tree->has_default_root)
        return field_error(tree->error, name,
                           "\"%s\" is already the name of the root above several top-level quotas; "
                           "rename this one, or make the others its children",
                           quota->name);
    return id == tree->quotas.count ||
           field_error(tree->error, name,
                       "there is already a quota named \"%s\"; names are unique in the tree, so "
                       "rename one of them",
                       quota->name);
}

static bool refuse_children(struct quota_tree_reader *tree, const struct yaml *map, uint32_t id,
                            uint32_t pool)
{
    const struct quota *quota = &tree->quotas.items[id];
    bool is_default_root = id == ROOT_QUOTA && tree->has_default_root;

    error_at(tree->error, map->place, "the children of \"%s\" add up to %.12g GPUs", quota->name,
             mgpus_to_gpus(tree->row[pool]));
    append_pool(tree, pool);
    error_append(tree->error, ", but it has %.12g; make them smaller, or ",
                 mgpus_to_gpus(quota->size_mgpus[pool]));
    if (!honoured_allows_overcommit(tree->load->scenario))
        error_append(tree->error, is_default_root
                                      ? "the pool larger"
                                      : "make it larger, and the pool too if that is full");
    else if (is_default_root)
        error_append(tree->error,
                     "the pool larger, or put them under a root that has `overcommit: true`");
    else
        error_append(tree->error, "give their parent `overcommit: true`");
    return false;
}

static bool check_children(struct quota_tree_reader *tree, const struct yaml *map, uint32_t id)
{
    const struct quota *quotas = tree->quotas.items;
    uint32_t pool_count = tree->load->scenario->pool_count;
    bool may_overcommit = false;

    if (!field_bool(yaml_get(map, "overcommit"), &may_overcommit, tree->error))
        return false;
    if (may_overcommit || quotas[id].end == id + 1)
        return true;
    for (uint32_t child = id + 1; child < quotas[id].end; child = quotas[child].end)
        for (uint32_t pool = 0; pool < pool_count; pool++)
            tree->row[pool] += quotas[child].size_mgpus[pool];
    for (uint32_t pool = 0; pool < pool_count; pool++)
        if (tree->row[pool] > quotas[id].size_mgpus[pool])
            return refuse_children(tree, map, id, pool);
    memset(tree->row, 0, row_bytes(tree));
    return true;
}

static bool read_children(struct quota_tree_reader *tree, const struct yaml *map, uint32_t id)
{
    struct yaml_items children = yaml_as_list(yaml_get(map, "children"));

    for (uint32_t i = 0; i < children.count; i++)
        if (!read_quota(tree, &children.items[i], id))
            return false;
    tree->quotas.items[id].end = (uint32_t)tree->quotas.count;
    return check_children(tree, map, id);
}

/* The key of a quota under which `key` belongs, or NULL. */
static const char *section_of(const char *key)
{
    struct policy_specs schedulers = registry_list(POLICY_SCHEDULER);

    for (size_t i = 0; i < schedulers.count; i++) {
        const struct policy_spec *own =
            ((const struct scheduler_ops *)schedulers.items[i])->quota_spec;

        for (size_t param = 0; own && param < own->param_count; param++)
            if (strcmp(own->params[param].key, key) == 0)
                return schedulers.items[i]->name;
    }
    return registry_find(POLICY_RULE, key) ? "preemption" : NULL;
}

/* A scheduler's own keys stand under its name. */
static bool check_keys(const struct yaml *map, struct error *error)
{
    static const char *const common[] = {"name",       "gpus",    "borrow",     "lend",
                                         "weight",     "limits",  "overcommit", "queue",
                                         "preemption", "modules", "children"};
    struct policy_specs schedulers = registry_list(POLICY_SCHEDULER);
    const char *keys[COUNT_OF(common) + MAX_POLICIES_OF_A_KIND];
    size_t count = COUNT_OF(common);

    memcpy(keys, common, sizeof common);
    for (size_t i = 0; i < schedulers.count; i++)
        if (((const struct scheduler_ops *)schedulers.items[i])->quota_spec)
            keys[count++] = schedulers.items[i]->name;
    if (field_keys(map, keys, count, error))
        return true;
    for (uint32_t i = 0; map->kind == YAML_MAP && i < map->count; i++) {
        const struct yaml *item = &map->items[i];
        const char *section = section_of(item->key);

        if (section)
            return error_at(error, yaml_key_place(item),
                            "unknown key \"%s\"; it belongs under the quota's `%s`, as in the path "
                            "quotas.NAME.%s.%s",
                            item->key, section, section, item->key);
    }
    return false;
}

static bool read_quota(struct quota_tree_reader *tree, const struct yaml *map, uint32_t parent)
{
    struct quota quota = {.parent = parent};

    if (tree->quotas.count == MAX_QUOTAS + (size_t)tree->has_default_root)
        return field_error(tree->error, map,
                           "there are more than 100,000 quotas, which is the limit; join some");
    if (parent != NO_ID) {
        quota.depth = tree->quotas.items[parent].depth + 1;
        quota.queue = tree->quotas.items[parent].queue;
    }
    if (!check_keys(map, tree->error) || !read_name(tree, map, &quota) ||
        !read_sizes(tree, map, &quota) || !read_sharing(tree, map, &quota) ||
        !honoured_read_own_keys(tree->load, map, &quota, tree->error) ||
        !policies_read_quota(&tree->load->scenario->arena, map, &quota, tree->error))
        return false;
    vec_push(&tree->quotas, quota);
    vec_push(&tree->places, map->place);
    vec_push(&tree->modules, yaml_get(map, "modules"));
    return read_children(tree, map, (uint32_t)tree->quotas.count - 1);
}

/* The default root is recognised by the address of this name, so a quota of the same name in a file
 * is not taken for it. */
static const char default_root_name[] = DEFAULT_ROOT;

bool quotas_is_default_root(const struct yaml *map)
{
    const struct yaml *name = yaml_get(map, "name");

    return name && name->text == default_root_name;
}

const struct yaml *quotas_default_root(const struct yaml *quotas, struct arena *arena)
{
    struct yaml items[] = {{.key = "name", .text = default_root_name, .place = quotas->place},
                           *quotas};
    struct yaml root = {.key = quotas->key, .place = quotas->place, .kind = YAML_MAP};

    items[1].key = "children";
    root.count = COUNT_OF(items);
    root.items = arena_copy(arena, items, root.count, sizeof *items);
    return arena_copy(arena, &root, 1, sizeof root);
}

static bool read_root(struct quota_tree_reader *tree, const struct yaml *top)
{
    const struct yaml none = {.key = "quotas", .text = "", .place = top->place};
    const struct yaml *quotas = yaml_get(top, "quotas");
    struct yaml_items list = yaml_as_list(quotas);

    if (list.count == 0 && tree->default_pool)
        return error_at(tree->error, quotas ? quotas->place : top->place,
                        "there are no quotas; add `quotas: [{name: lab, gpus: 8}]`");

    const struct yaml *root = list.count == 1 ? list.items
                                              : quotas_default_root(quotas ? quotas : &none,
                                                                    &tree->load->scenario->arena);
    tree->has_default_root = quotas_is_default_root(root);
    return read_quota(tree, root, NO_ID);
}

static bool keep_tree(struct quota_tree_reader *tree)
{
    struct scenario *scenario = tree->load->scenario;
    struct kept_excess excess;

    scenario->quota_count = (uint32_t)tree->quotas.count;
    scenario->quotas =
        arena_copy(&scenario->arena, tree->quotas.items, tree->quotas.count, sizeof(struct quota));
    return kept_check(scenario, &excess, tree->error) ||
           error_at(tree->error, tree->places.items[excess.quota], "%s", tree->error->text);
}

const struct yaml **quotas_read(struct load *load, const struct yaml *top,
                                struct pool *default_pool, struct error *error)
{
    struct quota_tree_reader tree = {.load = load, .error = error, .default_pool = default_pool};

    vec_reserve(&tree.quotas, 1);
    vec_reserve(&tree.rows, 1);
    if (!read_root(&tree, top) || !keep_tree(&tree)) {
        free(tree.modules.items);
        tree.modules.items = NULL;
    }
    free(tree.quotas.items);
    free(tree.places.items);
    free(tree.rows.items);
    intern_free(&tree.row_ids);
    return tree.modules.items;
}

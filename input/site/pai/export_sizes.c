/* A quota's size as the `Min` of ScaleQuota, which counts whole nodes of each type. */
#include <inttypes.h>
#include <string.h>

#include "input/records/member.h"
#include "input/site/pai/export.h"

struct node_spec {
    const char *key, *type, *pool; /* `pool` is "" for nodes with no GPUs */
    int64_t node_gpus;
    int64_t imported_count, imported_mgpus; /* 0 for a type that only an ancestor has */
    int64_t counts[2];                      /* now, and wanted */
};
typedef VEC(struct node_spec) spec_list;

enum { NOW, WANTED };

static bool add_imported(const struct yaml *imported, bool is_own, spec_list *specs,
                         struct error *error)
{
    struct yaml_items nodes = member_items(imported, "nodes");

    for (const struct yaml *node = nodes.items; nodes.count > 0; node++, nodes.count--) {
        const char *key = member(node, "HyperType") ? "HyperType" : "Type";
        struct node_spec spec = {
            .key = key, .type = member_text(node, key), .pool = member_text(node, "pool")};
        bool is_known = false;

        if (!member_whole(node, "gpus_per_node", 1, MAX_NODE_GPUS, &spec.node_gpus, error) ||
            !member_whole(is_own ? node : NULL, "Count", 0, MAX_NODES, &spec.imported_count, error))
            return false;
        spec.imported_mgpus = spec.imported_count * spec.node_gpus * GPU_MGPUS;
        spec.counts[NOW] = spec.counts[WANTED] = spec.imported_count;
        if (!member_gpus(is_own ? node : NULL, "actual_gpus", &spec.imported_mgpus, error))
            return false;
        for (size_t i = 0; !is_own && i < specs->count; i++)
            is_known |= strcmp(specs->items[i].type, spec.type) == 0;
        if (!is_known)
            vec_push(specs, spec);
    }
    return true;
}

/* A pool that was not imported has a type that the administrator fills in. */
static void add_unnamed_type(struct export *export, const struct pool *pool, spec_list *specs)
{
    for (size_t i = 0; i < specs->count; i++)
        if (strcmp(specs->items[i].pool, pool->name) == 0)
            return;
    if (pool->kind == POOL_NODES &&
        pool->mgpus == (int64_t)pool->node_count * pool->largest_node_gpus * GPU_MGPUS)
        vec_push(specs, (struct node_spec){.key = "Type",
                                           .pool = pool->name,
                                           .node_gpus = pool->largest_node_gpus,
                                           .type = arena_printf(&export->arena,
                                                                PLACEHOLDER "NODE-TYPE-OF-%s",
                                                                pool->name)});
}

/* Reach a size in one pool by changing the count of one type of node. */
static bool count_nodes(spec_list *specs, const char *pool, int64_t mgpus, int when)
{
    int64_t ordered_mgpus = 0, imported_mgpus = 0;

    for (const struct node_spec *spec = specs->items; spec < specs->items + specs->count; spec++) {
        if (strcmp(spec->pool, pool) == 0) {
            ordered_mgpus += spec->imported_count * spec->node_gpus * GPU_MGPUS;
            imported_mgpus += spec->imported_mgpus;
        }
    }
    if (mgpus == imported_mgpus)
        return true;
    for (struct node_spec *spec = specs->items; spec < specs->items + specs->count; spec++) {
        int64_t node_mgpus = spec->node_gpus * GPU_MGPUS, change_mgpus = mgpus - ordered_mgpus;

        if (strcmp(spec->pool, pool) != 0 || node_mgpus == 0)
            continue;
        if (mgpus == 0) {
            spec->counts[when] = 0;
        } else if (change_mgpus % node_mgpus == 0 &&
                   spec->imported_count + change_mgpus / node_mgpus >= 0) {
            spec->counts[when] += change_mgpus / node_mgpus;
            return true;
        }
    }
    return mgpus == 0;
}

static void refuse_size(struct export *export, const struct quota *quota, uint32_t pool,
                        const spec_list *specs)
{
    const char *name = export->wanted->pools[pool].name;

    for (const struct node_spec *spec = specs->items; spec < specs->items + specs->count; spec++) {
        if (strcmp(spec->pool, name) == 0) {
            export_refuse(export, quota->name, "gpus",
                          "PAI sizes a quota in whole nodes, and %.12g GPUs "
                          "cannot be made of the %" PRId64 "-GPU nodes of %s",
                          mgpus_to_gpus(quota->size_mgpus[pool]), spec->node_gpus, name);
            return;
        }
    }
    export_refuse(export, quota->name, "gpus",
                  "PAI sizes a quota in whole nodes, and %s does not have nodes of one known size",
                  name);
}

static int64_t base_mgpus(const struct export *export, const struct exported_quota *quota,
                          uint32_t pool)
{
    uint32_t id = scenario_find_pool(export->base, export->wanted->pools[pool].name);

    return id == NO_ID ? 0 : quota->base->size_mgpus[id];
}

/* False if there is nothing to do, or if it cannot be done. */
static bool count_all(struct export *export, const struct exported_quota *quota, spec_list *specs)
{
    const struct scenario *wanted = export->wanted;
    bool has_changed = !quota->base;

    for (uint32_t pool = 0; !has_changed && pool < wanted->pool_count; pool++)
        has_changed = base_mgpus(export, quota, pool) != quota->wanted->size_mgpus[pool];
    for (uint32_t pool = 0; has_changed && pool < wanted->pool_count; pool++) {
        add_unnamed_type(export, &wanted->pools[pool], specs);
        if (quota->base)
            count_nodes(specs, wanted->pools[pool].name, base_mgpus(export, quota, pool), NOW);
        if (!count_nodes(specs, wanted->pools[pool].name, quota->wanted->size_mgpus[pool],
                         WANTED)) {
            refuse_size(export, quota->wanted, pool, specs);
            return false;
        }
    }
    return has_changed;
}

static json_t *write_min(const spec_list *specs, bool only_shrinks)
{
    json_t *list = json_array();

    for (const struct node_spec *spec = specs->items; spec < specs->items + specs->count; spec++) {
        int64_t count =
            only_shrinks ? min64(spec->counts[NOW], spec->counts[WANTED]) : spec->counts[WANTED];

        if (count > 0 || spec->counts[NOW] > 0)
            json_array_append_new(
                list, json_pack("{sssI}", spec->key, spec->type, "Count", (json_int_t)count));
    }
    return json_pack("{so}", "NodeSpecs", list);
}

bool pai_export_size(struct export *export, const struct exported_quota *quotas, uint32_t id,
                     struct resize_steps *scaling, struct error *error)
{
    spec_list specs = {0};
    bool ok = true, shrinks = false, grows = false, has_nodes = false;

    vec_reserve(&specs, 1);
    for (uint32_t above = id; ok && above != NO_ID; above = quotas[above].wanted->parent)
        ok = add_imported(quotas[above].imported, above == id, &specs, error);
    if (ok && count_all(export, &quotas[id], &specs)) {
        for (const struct node_spec *spec = specs.items; spec < specs.items + specs.count; spec++) {
            shrinks |= spec->counts[WANTED] < spec->counts[NOW];
            grows |= spec->counts[WANTED] > spec->counts[NOW];
            has_nodes |= spec->counts[WANTED] > 0;
        }
        scaling->shrunk = shrinks ? write_min(&specs, true) : NULL;
        scaling->grown = grows || (!shrinks && has_nodes) ? write_min(&specs, false) : NULL;
    }
    free(specs.items);
    return ok;
}

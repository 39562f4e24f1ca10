/* The new sizes of a scenario's quotas. */
#include "study/plan/resize.h"

#include <string.h>

#include "input/cluster/pools.h"
#include "input/edit.h"

#define MOST_PERCENT 1000

struct written_tree written_tree_of(const struct subject *subject, const struct scenario *base,
                                    struct arena *arena)
{
    const struct yaml *top = subject_tree(subject, arena);

    return (struct written_tree){subject, base, top, quota_mappings(top, base->quota_count, arena)};
}

static bool path_sizes_root(const char *path, const struct scenario *base)
{
    const char *rest = path_after(path, "quotas");

    rest = rest ? path_after(rest, base->quotas[ROOT_QUOTA].name) : NULL;
    return rest && path_after(rest, "gpus");
}

static bool path_sizes_pool(const char *path)
{
    static const char *const keys[] = {"nodes", "gpus", "gpus_per_node", "cubes", "count"};

    for (size_t i = 0; path_after(path, "pools") && i < COUNT_OF(keys); i++)
        if (strchr(path, '.') && strcmp(strrchr(path, '.') + 1, keys[i]) == 0)
            return true;
    return false;
}

bool path_sizes_cluster(const char *path, const struct scenario *base)
{
    return path && (path_sizes_pool(path) || path_sizes_root(path, base));
}

bool written_tree_has_size_file(const struct written_tree *tree)
{
    struct yaml_items events = yaml_as_list(yaml_get(tree->top, "events"));

    for (uint32_t i = 0; i < events.count; i++)
        if (yaml_get(&events.items[i], "file"))
            return true;
    return false;
}

const struct yaml *amount_in_pool(const struct yaml *size, const struct pool *pool)
{
    if (!size || size->kind != YAML_MAP)
        return size;
    return yaml_get(size, pool->name) ? yaml_get(size, pool->name) : yaml_get(size, "*");
}

bool amount_is_number(const struct yaml *amount, int64_t *mgpus)
{
    return amount && amount->kind == YAML_SCALAR && !value_is_percent(amount->text) &&
           value_scaled(amount->text, GPU_MGPUS, MAX_GPUS, mgpus, &(struct error){0});
}

/* A percentage of `whole_mgpus`, as the loader rounds it. False for any other amount. */
static bool amount_is_share(const struct yaml *amount, int64_t whole_mgpus, int64_t *mgpus)
{
    int64_t ppm;

    if (!amount || amount->kind != YAML_SCALAR || !value_is_percent(amount->text) ||
        !value_percent_to(amount->text, MOST_PERCENT, &ppm, &(struct error){0}))
        return false;
    *mgpus = whole_mgpus * ppm / PPM / GPU_MGPUS * GPU_MGPUS;
    return true;
}

int64_t ratio_apply(struct ratio ratio, int64_t mgpus)
{
    if (ratio.before == 0)
        return mgpus;

    int128 exact = (int128)mgpus * ratio.after / ratio.before;
    int64_t scaled = exact < (int128)MAX_GPUS * GPU_MGPUS ? (int64_t)exact : MAX_GPUS * GPU_MGPUS;
    return mgpus % GPU_MGPUS == 0 ? scaled - scaled % GPU_MGPUS : scaled;
}

int64_t layout_size_mgpus(const struct layout *layout, uint32_t quota, uint32_t pool)
{
    return layout->sizes_mgpus[pool] ? layout->sizes_mgpus[pool][quota]
                                     : layout->tree->base->quotas[quota].size_mgpus[pool];
}

/* The quota NO_ID, which is the parent of the root, stands for the pool. */
struct ratio layout_ratio(const struct layout *layout, uint32_t quota, uint32_t pool)
{
    const struct scenario *base = layout->tree->base;

    if (quota == NO_ID)
        return (struct ratio){layout->pool_mgpus[pool], base->pools[pool].mgpus};
    return (struct ratio){layout_size_mgpus(layout, quota, pool),
                          base->quotas[quota].size_mgpus[pool]};
}

static const struct yaml *written_amount(const struct layout *layout, uint32_t quota,
                                         const char *key, uint32_t pool)
{
    return amount_in_pool(yaml_get(layout->tree->quotas[quota], key),
                          &layout->tree->base->pools[pool]);
}

int64_t layout_borrow_mgpus(const struct layout *layout, uint32_t quota, uint32_t pool)
{
    const struct quota *own = &layout->tree->base->quotas[quota];

    return own->borrow_mgpus[pool] >= UNLIMITED_MGPUS
               ? UNLIMITED_MGPUS
               : ratio_apply(layout_ratio(layout, own->parent, pool), own->borrow_mgpus[pool]);
}

int64_t layout_written_mgpus(const struct layout *layout, uint32_t quota, uint32_t pool)
{
    const struct quota *own = &layout->tree->base->quotas[quota];
    int64_t whole_mgpus = layout_ratio(layout, own->parent, pool).after, mgpus;

    if (quota == ROOT_QUOTA && !yaml_get(layout->tree->quotas[quota], "gpus"))
        return whole_mgpus;
    return amount_is_share(written_amount(layout, quota, "gpus", pool), whole_mgpus, &mgpus)
               ? mgpus
               : own->size_mgpus[pool];
}

/* Size a quota and those below it. The ratio is handed down as it is, so that rounding does not add
 * up. A percentage is rounded in its own way, so the quotas below one follow its own ratio. */
static void scale_subtree(struct layout *layout, uint32_t id, uint32_t pool, struct ratio ratio)
{
    const struct quota *quotas = layout->tree->base->quotas;
    int64_t *sizes_mgpus = layout->sizes_mgpus[pool], written_mgpus;

    if (layout->is_chosen[id]) {
        ratio = layout_ratio(layout, id, pool);
    } else if (amount_is_number(written_amount(layout, id, "gpus", pool), &written_mgpus)) {
        sizes_mgpus[id] = ratio_apply(ratio, written_mgpus);
    } else {
        sizes_mgpus[id] = layout_written_mgpus(layout, id, pool);
        ratio = layout_ratio(layout, id, pool);
    }
    for (uint32_t child = id + 1; child < quotas[id].end; child = quotas[child].end)
        scale_subtree(layout, child, pool, ratio);
}

static int64_t *sizes_to_change(struct layout *layout, uint32_t pool)
{
    const struct scenario *base = layout->tree->base;

    if (!layout->sizes_mgpus[pool]) {
        layout->sizes_mgpus[pool] = arena_alloc(layout->arena, base->quota_count, sizeof(int64_t));
        for (uint32_t id = 0; id < base->quota_count; id++)
            layout->sizes_mgpus[pool][id] = base->quotas[id].size_mgpus[pool];
    }
    return layout->sizes_mgpus[pool];
}

void layout_choose(struct layout *layout, uint32_t quota, uint32_t pool, int64_t mgpus)
{
    sizes_to_change(layout, pool)[quota] = mgpus;
    layout->is_chosen[quota] = true;
    scale_subtree(layout, quota, pool, layout_ratio(layout, quota, pool));
}

/* Only the pools are read, since the quotas may not fit them until they are scaled. */
static bool follow_pools(struct layout *layout, const struct yaml *top, struct error *error)
{
    const struct scenario *base = layout->tree->base;
    struct load load = {.scenario = scenario_create(), .path = ""};
    const struct pool *pools = pools_read(&load, yaml_get(top, "pools"), error);

    for (uint32_t pool = 0; pools && pool < base->pool_count; pool++) {
        layout->pool_mgpus[pool] = pools[pool].mgpus;
        if (pools[pool].mgpus == base->pools[pool].mgpus)
            continue;
        sizes_to_change(layout, pool);
        scale_subtree(layout, ROOT_QUOTA, pool, layout_ratio(layout, NO_ID, pool));
    }
    intern_free(&load.pool_names);
    free(load.notes.items);
    scenario_destroy(load.scenario);
    return pools != NULL;
}

/* A size that cannot be read is left for the loader to refuse. */
static void follow_root(struct layout *layout, const struct yaml *top)
{
    const struct scenario *base = layout->tree->base;
    const struct yaml *size = yaml_get(yaml_as_list(yaml_get(top, "quotas")).items, "gpus");

    for (uint32_t pool = 0; pool < base->pool_count; pool++) {
        const struct yaml *amount = amount_in_pool(size, &base->pools[pool]);
        int64_t mgpus;

        if ((amount_is_number(amount, &mgpus) ||
             amount_is_share(amount, base->pools[pool].mgpus, &mgpus)) &&
            mgpus != base->quotas[ROOT_QUOTA].size_mgpus[pool])
            layout_choose(layout, ROOT_QUOTA, pool, mgpus);
    }
}

bool layout_scale(struct layout *layout, const struct written_tree *tree, struct setting change,
                  struct arena *arena, struct error *error)
{
    const struct scenario *base = tree->base;

    *layout = (struct layout){tree, arena_alloc(arena, base->pool_count, sizeof(int64_t)),
                              arena_alloc(arena, base->pool_count, sizeof(int64_t *)),
                              arena_alloc(arena, base->quota_count, sizeof(bool)), arena};
    for (uint32_t pool = 0; pool < base->pool_count; pool++)
        layout->pool_mgpus[pool] = base->pools[pool].mgpus;
    if (!path_sizes_cluster(change.path, base))
        return true;

    struct subject changed = subject_with(tree->subject, &change, 1, arena);
    const struct yaml *top = source_tree(changed.source, &changed.options, arena, error);
    if (top && path_sizes_pool(change.path))
        return follow_pools(layout, top, error);
    if (top)
        follow_root(layout, top);
    return top != NULL;
}

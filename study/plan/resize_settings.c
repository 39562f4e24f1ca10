/* The changes that give a scenario a layout: its sizes, and the amounts that follow them. */
#include <math.h>
#include <string.h>

#include "base/parse/value.h"
#include "report/format/words.h"
#include "study/plan/resize.h"

struct writer {
    const struct layout *layout;
    const struct scenario *base;
    VEC(struct setting) settings;
    struct arena *arena;
};

/* A size that is being rewritten, pool by pool. */
struct draft_size {
    const struct yaml *written;
    VEC(struct yaml) amounts; /* empty until a pool's amount changes */
};

static struct yaml number_node(struct writer *writer, const char *key, int64_t mgpus)
{
    return (struct yaml){
        .key = key, .text = arena_string(writer->arena, word_exact(mgpus_to_gpus(mgpus)).text)};
}

/* With several pools it becomes a mapping, in which the other pools keep what they had. */
static void draft_amount(struct writer *writer, struct draft_size *size, uint32_t pool,
                         int64_t mgpus)
{
    const struct yaml *written = writer->base->pool_count > 1 ? size->written : NULL;
    struct yaml amount = number_node(writer, writer->base->pools[pool].name, mgpus);

    if (size->amounts.count == 0 && written && written->kind == YAML_SCALAR)
        vec_push(&size->amounts, (struct yaml){.key = "*", .text = written->text});
    else if (size->amounts.count == 0 && written)
        for (uint32_t i = 0; i < written->count; i++)
            vec_push(&size->amounts, written->items[i]);
    for (size_t i = 0; i < size->amounts.count; i++) {
        if (strcmp(size->amounts.items[i].key, amount.key) == 0) {
            size->amounts.items[i] = amount;
            return;
        }
    }
    vec_push(&size->amounts, amount);
}

static void add_setting(struct writer *writer, const char *owner, const char *key,
                        const char *value)
{
    vec_push(&writer->settings, (struct setting){arena_printf(writer->arena, "%s.%s", owner, key),
                                                 arena_string(writer->arena, value)});
}

static void add_size(struct writer *writer, const char *owner, const char *key,
                     struct draft_size *size)
{
    struct yaml map = {.key = key,
                       .kind = YAML_MAP,
                       .items = size->amounts.items,
                       .count = (uint32_t)size->amounts.count};
    char *text = map.count > 0 ? yaml_write(writer->base->pool_count > 1 ? &map : map.items) : NULL;

    if (text)
        add_setting(writer, owner, key, text);
    free(text);
    free(size->amounts.items);
}

static void write_gpus(struct writer *writer, const char *owner, uint32_t quota)
{
    const struct layout *layout = writer->layout;
    struct draft_size size = {.written = yaml_get(layout->tree->quotas[quota], "gpus")};

    /* A root that was chosen is the plan's own value, which is set after these. */
    if (quota == ROOT_QUOTA && layout->is_chosen[quota])
        return;
    for (uint32_t pool = 0; pool < writer->base->pool_count; pool++) {
        int64_t mgpus = layout_size_mgpus(layout, quota, pool);

        if (layout->sizes_mgpus[pool] &&
            (layout->is_chosen[quota] || mgpus != layout_written_mgpus(layout, quota, pool)))
            draft_amount(writer, &size, pool, mgpus);
    }
    add_size(writer, owner, "gpus", &size);
}

/* Keep the share that a size under `key` of a mapping has of the quota `whole`. */
static void write_share(struct writer *writer, const char *owner, const struct yaml *map,
                        const char *key, uint32_t whole)
{
    struct draft_size size = {.written = yaml_get(map, key)};

    for (uint32_t pool = 0; size.written && pool < writer->base->pool_count; pool++) {
        struct ratio ratio = layout_ratio(writer->layout, whole, pool);
        int64_t mgpus;

        if (amount_is_number(amount_in_pool(size.written, &writer->base->pools[pool]), &mgpus) &&
            ratio_apply(ratio, mgpus) != mgpus)
            draft_amount(writer, &size, pool, ratio_apply(ratio, mgpus));
    }
    add_size(writer, owner, key, &size);
}

/* The path of an item of a list, which may be written as the item alone. */
static const char *item_path(struct writer *writer, const char *path, const struct yaml *list,
                             uint32_t place)
{
    return list->kind == YAML_LIST ? arena_printf(writer->arena, "%s.%u", path, place) : path;
}

static struct ratio ratio_of_limit(const struct writer *writer, uint32_t quota,
                                   const struct quota_limit *limit)
{
    struct ratio sum = {0};

    for (uint32_t pool = 0; pool < writer->base->pool_count; pool++) {
        struct ratio own = layout_ratio(writer->layout, quota, pool);

        if (!limit->pools || limit->pools[pool])
            sum = (struct ratio){sum.after + own.after, sum.before + own.before};
    }
    return sum;
}

/* A cap is never scaled down to nothing, which would forbid the jobs that it only limits. */
static void write_limit(struct writer *writer, const char *path, const struct yaml *limit,
                        struct ratio ratio)
{
    static const char *const counted_keys[] = {"gpus", "cpus"};
    const struct yaml *memory = yaml_get(limit, "memory");
    int64_t thousandths, bytes;

    if (ratio.before == 0 || ratio.after == ratio.before)
        return;
    for (size_t i = 0; i < COUNT_OF(counted_keys); i++)
        if (amount_is_number(yaml_get(limit, counted_keys[i]), &thousandths))
            add_setting(
                writer, path, counted_keys[i],
                number_node(writer, "",
                            max64(ratio_apply(ratio, thousandths), min64(thousandths, GPU_MGPUS)))
                    .text);
    if (memory && memory->kind == YAML_SCALAR &&
        value_size(memory->text, &bytes, &(struct error){0}))
        add_setting(writer, path, "memory",
                    word_printf("%.0fMiB",
                                ceil((double)bytes / (1 << 20) *
                                     (double)max64(ratio.after, GPU_MGPUS) / (double)ratio.before))
                        .text);
}

static void write_quota(struct writer *writer, uint32_t id)
{
    const struct quota *quota = &writer->base->quotas[id];
    const struct yaml *map = writer->layout->tree->quotas[id], *limits = yaml_get(map, "limits");
    const char *owner = arena_printf(writer->arena, "quotas.%s", quota->name);

    write_gpus(writer, owner, id);
    write_share(writer, owner, map, "borrow", quota->parent);
    write_share(writer, owner, map, "lend", id);
    for (uint32_t i = 0; i < quota->limit_count && i < yaml_as_list(limits).count; i++)
        write_limit(writer,
                    item_path(writer, arena_printf(writer->arena, "%s.limits", owner), limits, i),
                    &yaml_as_list(limits).items[i], ratio_of_limit(writer, id, &quota->limits[i]));
}

static void write_events(struct writer *writer)
{
    const struct yaml *events = yaml_get(writer->layout->tree->top, "events");
    struct yaml_items list = yaml_as_list(events);

    for (uint32_t i = 0; i < list.count; i++) {
        const struct yaml *name = yaml_get(&list.items[i], "quota");

        if (yaml_get(&list.items[i], "gpus"))
            write_share(writer, item_path(writer, "events", events, i), &list.items[i], "gpus",
                        name ? scenario_find_quota(writer->base, name->text) : ROOT_QUOTA);
    }
}

const struct setting *layout_settings(const struct layout *layout, size_t *count,
                                      struct arena *arena)
{
    struct writer writer = {.layout = layout, .base = layout->tree->base, .arena = arena};

    for (uint32_t id = 0; id < writer.base->quota_count; id++)
        write_quota(&writer, id);
    write_events(&writer);
    *count = writer.settings.count;

    const struct setting *settings =
        arena_copy(arena, writer.settings.items, *count, sizeof *settings);
    free(writer.settings.items);
    return settings;
}

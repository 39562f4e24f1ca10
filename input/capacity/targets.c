#include "input/capacity/targets.h"

#include <stdio.h>
#include <string.h>

#include "base/calendar/timetable.h"

/* Things that are numbered from 0, in words for a message. */
struct numbered {
    const char *noun, *owner;
    int64_t count;
};

bool targets_read_pool(const struct load *load, const struct yaml *event, uint32_t *pool,
                       struct error *error)
{
    *pool = 0;
    return (load->scenario->pool_count == 1 ||
            field_required(event, "pool", load->scenario->pools[0].name, error)) &&
           load_pool(load, yaml_get(event, "pool"), pool, error);
}

static bool parse_number(const char *text, struct numbered things, int64_t *number,
                         struct error *error)
{
    if (!value_whole(text, INT32_MIN, INT32_MAX, number, error))
        return error_input(error, "\"%s\" is no %s number; write 3, a range as 0-7, or a list",
                           text, things.noun);
    if (*number >= 0 && *number < things.count)
        return true;
    return error_input(error, "%s has no %s %lld; write a number from 0 to %lld", things.owner,
                       things.noun, (long long)*number, (long long)things.count - 1);
}

static bool read_range(const struct yaml *node, struct numbered things, struct interval *range,
                       struct error *error)
{
    const char *text = NULL;
    char first[64];

    if (!field_text(node, &text, error))
        return false;
    const char *dash = strchr(text + 1, '-');

    snprintf(first, sizeof first, "%.*s", dash ? (int)(dash - text) : 0, text);
    if (!parse_number(dash ? first : text, things, &range->from_s, error) ||
        !parse_number(dash ? dash + 1 : text, things, &range->to_s, error))
        return field_failed(node, error);
    return range->from_s <= range->to_s++ ||
           field_error(error, node, "%s runs backwards; write the lower number first", text);
}

/* Ranges of numbers are merged in the same way as periods of time, so they are kept as intervals.
 */
static bool read_numbers(struct arena *arena, const struct yaml *node, struct numbered things,
                         struct interval_set *set, struct error *error)
{
    struct yaml_items list = yaml_as_list(node);
    struct interval *ranges = arena_alloc(arena, list.count + 1, sizeof *ranges);

    if (node && list.count == 0)
        return field_error(error, node, "this names no %s; list some, or leave it out for all",
                           things.noun);
    ranges[0] = (struct interval){0, things.count};
    for (uint32_t i = 0; i < list.count; i++)
        if (!read_range(&list.items[i], things, &ranges[i], error))
            return false;
    *set = interval_set_make(ranges, node ? list.count : 1);
    return true;
}

static bool read_hosts(struct arena *arena, const struct yaml *node, uint16_t *hosts,
                       struct error *error)
{
    struct interval_set set;

    if (!read_numbers(arena, node, (struct numbered){"host", "a cube", CUBE_HOSTS}, &set, error))
        return false;
    *hosts = 0;
    for (size_t i = 0; i < set.count; i++)
        *hosts |= (uint16_t)((1U << set.items[i].to_s) - (1U << set.items[i].from_s));
    return true;
}

static bool check_kind(const struct yaml *event, const struct pool *pool, struct error *error)
{
    const struct yaml *nodes = yaml_get(event, "nodes"), *hosts = yaml_get(event, "hosts");
    const struct yaml *cube = yaml_get(event, "cube");

    if (pool->kind == POOL_FLAT)
        return field_error(error, event,
                           "pool \"%s\" is flat, so it has no node that could be down; give it "
                           "nodes and gpus_per_node, or an exception in its availability",
                           pool->name);
    if (pool->kind == POOL_NODES && (cube || hosts))
        return field_error(error, cube ? cube : hosts,
                           "pool \"%s\" is no TPU pool; name its nodes, as nodes: [0, 1]",
                           pool->name);
    if (pool->kind == POOL_CUBES && (nodes || (hosts && !cube && pool->node_count > 1)))
        return field_error(error, nodes ? nodes : hosts,
                           "the hosts of TPU pool \"%s\" go by cube; write cube: 0, hosts: [0, 1]",
                           pool->name);
    return true;
}

bool targets_read(struct load *load, const struct yaml *event, struct targets *targets,
                  struct error *error)
{
    struct arena *arena = &load->scenario->arena;
    struct interval_set nodes;
    uint16_t hosts = 1;
    uint32_t id;

    if (!targets_read_pool(load, event, &id, error))
        return false;
    const struct pool *pool = &load->scenario->pools[id];
    bool has_cubes = pool->kind == POOL_CUBES;
    struct numbered things = {has_cubes ? "cube" : "node",
                              arena_printf(arena, "pool \"%s\"", pool->name), pool->node_count};

    if (!check_kind(event, pool, error) ||
        !read_numbers(arena, yaml_get(event, has_cubes ? "cube" : "nodes"), things, &nodes,
                      error) ||
        (has_cubes && !read_hosts(arena, yaml_get(event, "hosts"), &hosts, error)))
        return false;
    *targets =
        (struct targets){arena_alloc(arena, nodes.count, sizeof *targets->ranges), nodes.count};
    for (size_t i = 0; i < nodes.count; i++)
        targets->ranges[i] =
            (struct host_range){id, (uint32_t)nodes.items[i].from_s,
                                (uint32_t)(nodes.items[i].to_s - nodes.items[i].from_s), hosts};
    return true;
}

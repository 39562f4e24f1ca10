#include "input/jobs/modules.h"

#include <string.h>

/* The keys that can have no default. `quota` and `module` choose which defaults apply, and the
 * others say which jobs there are. */
#define NO_DEFAULT_KEYS                                                                            \
    (KEY_BIT(JOB_QUOTA) | KEY_BIT(JOB_MODULE) | KEY_BIT(JOB_NAME) | KEY_BIT(JOB_SUBMIT) |          \
     KEY_BIT(JOB_COUNT) | KEY_BIT(JOB_REPLICAS))

static bool check_keys(const struct yaml *map, struct error *error)
{
    const char *keys[JOB_KEY_COUNT];
    size_t count = 0;

    for (enum job_field key = 0; key < JOB_KEY_COUNT; key++)
        if (!(NO_DEFAULT_KEYS & KEY_BIT(key)))
            keys[count++] = job_key_names[key];
    return field_keys(map, keys, count, error) && job_keys_check_size(map, error);
}

static bool read_values(const struct load *load, const struct yaml *map, struct table_default where,
                        struct modules *modules, struct job_values *values, struct error *error)
{
    for (where.key = 0; where.key < JOB_KEY_COUNT; where.key++) {
        int64_t value = (int64_t)modules->table_defaults.count;

        if (!(where.node = yaml_get(map, job_key_names[where.key])))
            continue;
        if (TABLE_DEFAULT_KEYS & KEY_BIT(where.key))
            vec_push(&modules->table_defaults, where);
        else if (!job_value_read(&modules->terms, load, where.key, where.node, &value, error))
            return false;
        job_values_set(values, where.key, value);
        modules->given |= KEY_BIT(where.key);
    }
    return true;
}

/* Apply one `modules` mapping on top of `defaults`, which has an item for each module. */
static bool read_layer(const struct load *load, const struct yaml *map, uint32_t quota,
                       struct modules *modules, const struct job_values **defaults,
                       struct error *error)
{
    unsigned seen = 0;
    int module = 0;

    if (!field_map(map, error))
        return false;
    for (uint32_t i = 0; map && i < map->count; i++) {
        const struct yaml *item = &map->items[i];
        struct job_values *values = arena_alloc(&modules->arena, 1, sizeof *values);

        if (!value_keyword(item->key, module_names, MODULE_COUNT, &module, error))
            return value_error_at(error, yaml_key_place(item), map->key);
        if (set_has(seen, (unsigned)module))
            return error_at(error, yaml_key_place(item), "repeated key \"%s\"; keep one of them",
                            module_names[module]);
        seen |= 1U << module;
        if (!check_keys(item, error) ||
            !read_values(load, item,
                         (struct table_default){.quota = quota, .module = (enum module)module},
                         modules, values, error))
            return false;
        job_values_inherit(values, defaults[module]);
        defaults[module] = values;
    }
    return true;
}

bool modules_read(const struct load *load, const struct yaml *top,
                  const struct yaml *const *by_quota, struct modules *modules, struct error *error)
{
    static const struct job_values none;
    const struct scenario *scenario = load->scenario;
    const struct job_values *at_top[MODULE_COUNT] = {&none, &none, &none};

    if (!read_layer(load, top, NO_ID, modules, at_top, error))
        return false;
    modules->defaults = arena_alloc(&modules->arena, scenario->quota_count, sizeof at_top);
    for (uint32_t quota = 0; quota < scenario->quota_count; quota++) {
        const struct job_values **own = modules->defaults + (size_t)quota * MODULE_COUNT;
        size_t parent = scenario->quotas[quota].parent;

        memcpy(own, parent == NO_ID ? at_top : modules->defaults + parent * MODULE_COUNT,
               sizeof at_top);
        if (!read_layer(load, by_quota[quota], quota, modules, own, error))
            return false;
    }
    return true;
}

void modules_free(struct modules *modules)
{
    free(modules->table_defaults.items);
    job_terms_free(&modules->terms);
    arena_free(&modules->arena);
}

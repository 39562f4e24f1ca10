#include "input/capacity/hardware.h"

#include <math.h>

#define MAX_WATTS 1e6

static bool read_watts(const struct yaml *map, const char *key, const char *example, double *watts,
                       struct error *error)
{
    const struct yaml *node = field_required(map, key, example, error);

    return node && field_real(node, 0, MAX_WATTS, watts, error);
}

static bool read_cap(const struct yaml *cap, bool has_speed, struct power *power,
                     struct error *error)
{
    if (field_is_none(cap))
        return true;
    if (!field_real(cap, 0, MAX_WATTS, &power->max_watts, error))
        return false;
    if (power->max_watts == 0 || power->max_watts < power->idle_watts)
        return field_error(error, cap,
                           "a GPU cannot work under a cap of %g W, as it idles at %g W; raise the "
                           "cap, or leave it empty for none",
                           power->max_watts, power->idle_watts);
    if (power->max_watts < power->busy_watts && !has_speed)
        return field_error(error, cap,
                           "a cap of %g W is below busy_watts (%g W) and so slows the GPUs; give "
                           "the pool the speed that you measure under it, as speed: 0.85",
                           power->max_watts, power->busy_watts);
    return true;
}

static bool read_power(const struct yaml *map, bool has_speed, struct power *power,
                       struct error *error)
{
    static const char *const keys[] = {"idle_watts", "busy_watts", "max_power_watts"};

    *power = (struct power){.known = !field_is_none(map), .max_watts = INFINITY};
    if (!power->known)
        return true;
    if (!field_keys(map, keys, COUNT_OF(keys), error) ||
        !read_watts(map, "idle_watts", "30", &power->idle_watts, error) ||
        !read_watts(map, "busy_watts", "350", &power->busy_watts, error))
        return false;
    if (power->busy_watts < power->idle_watts)
        return field_error(error, yaml_get(map, "busy_watts"),
                           "%g W is below idle_watts (%g W); give what one GPU draws at 100%%",
                           power->busy_watts, power->idle_watts);
    return read_cap(yaml_get(map, "max_power_watts"), has_speed, power, error);
}

/* 0.85 or 85%. */
static bool read_ratio(const struct yaml *node, int64_t max, int64_t *ppm, struct error *error)
{
    if (node && node->kind == YAML_SCALAR && value_is_percent(node->text))
        return field_percent(node, ppm, error);
    return field_scaled(node, PPM, max, ppm, error);
}

static bool read_speed(const struct yaml *node, struct pool *pool, struct error *error)
{
    pool->speed_ppm = PPM;
    if (!read_ratio(node, MAX_SPEED, &pool->speed_ppm, error))
        return false;
    return pool->speed_ppm > 0 ||
           field_error(error, node, "no work would ever be done at 0; write a speed above 0");
}

static bool refuse_keys(const struct yaml *map, const char *const *keys, size_t count,
                        const char *cause_and_fix, struct error *error)
{
    for (size_t i = 0; i < count; i++)
        if (yaml_get(map, keys[i]))
            return error_at(error, yaml_key_place(yaml_get(map, keys[i])), "%s: %s", keys[i],
                            cause_and_fix);
    return true;
}

static bool read_cubes(struct load *load, const struct yaml *map, struct pool *pool,
                       struct error *error)
{
    const struct yaml *cubes = field_required(map, "cubes", "8", error);
    const struct yaml *rate = yaml_get(map, "creation_failure_rate");
    int64_t count = 0;

    if (!cubes || !field_whole(cubes, 1, MAX_NODES, &count, error) ||
        !field_duration(yaml_get(map, "activation"), 0, &pool->activation_s, error) ||
        !read_ratio(rate, 1, &pool->creation_failure_ppm, error))
        return false;
    uint32_t *chips = arena_alloc(&load->scenario->arena, (size_t)count, sizeof *chips);

    for (int64_t cube = 0; cube < count; cube++)
        chips[cube] = CUBE_CHIPS;
    pool->kind = POOL_CUBES;
    pool->mgpus = count * CUBE_CHIPS * GPU_MGPUS;
    pool->node_count = (uint32_t)count;
    pool->node_gpus = chips;
    pool->largest_node_gpus = CUBE_CHIPS;
    return true;
}

static bool read_type(struct load *load, const struct yaml *map, struct pool *pool,
                      struct error *error)
{
    enum { TYPE_GPU, TYPE_TPU };
    static const char *const types[] = {"gpu", "tpu7x"};
    static const char *const gpu_keys[] = {"gpus", "nodes", "gpus_per_node"};
    static const char *const host_keys[] = {"cpus", "memory", "cpus_per_node", "memory_per_node"};
    static const char *const tpu_keys[] = {"cubes", "activation", "creation_failure_rate"};
    int type = TYPE_GPU;

    if (!field_keyword(yaml_get(map, "type"), types, COUNT_OF(types), &type, error))
        return false;
    if (type == TYPE_GPU)
        return refuse_keys(map, tpu_keys, COUNT_OF(tpu_keys),
                           "only a TPU pool has this; add type: tpu7x, or remove it", error);
    return refuse_keys(map, gpu_keys, COUNT_OF(gpu_keys),
                       "a TPU pool is sized in cubes of 64 chips; write cubes in its place",
                       error) &&
           refuse_keys(map, host_keys, COUNT_OF(host_keys),
                       "a TPU slice has its hosts to itself, so a TPU pool counts no CPUs or "
                       "memory; remove this",
                       error) &&
           read_cubes(load, map, pool, error);
}

bool hardware_read(struct load *load, const struct yaml *map, struct pool *pool,
                   struct error *error)
{
    const struct yaml *speed = yaml_get(map, "speed");

    return read_type(load, map, pool, error) && read_speed(speed, pool, error) &&
           read_power(yaml_get(map, "power"), speed != NULL, &pool->power, error);
}

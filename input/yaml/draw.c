#include "input/yaml/draw.h"

#include "base/memory.h"

#define MAX_WEIGHT 1e15
#define MAX_SIGMA 10

/* The first four are in the order of enum distribution_kind, less the constant. */
static const char *const draw_keys[] = {"choice",    "uniform", "exponential",
                                        "lognormal", "min",     "max"};
enum { KIND_COUNT = 4 };

static bool read_value(const struct draw_type *type, const struct yaml *node, int64_t *value,
                       struct error *error)
{
    return !node || type->read(type->context, node, value, error);
}

/* An item of `[a, b]` or of `{a: 3, b: 1}`. */
static bool read_option(const struct yaml *options, const struct yaml *item,
                        const struct draw_type *type, int64_t *value, double *weight,
                        struct error *error)
{
    struct yaml key = {.key = options->key, .text = item->key, .place = yaml_key_place(item)};

    *weight = 1;
    if (options->kind == YAML_LIST)
        return read_value(type, item, value, error);
    return read_value(type, &key, value, error) && field_real(item, 0, MAX_WEIGHT, weight, error);
}

static bool read_choice(const struct yaml *node, const struct draw_type *type, struct arena *arena,
                        struct distribution *out, struct error *error)
{
    struct choice *choices = arena_alloc(arena, node->count, sizeof *choices);
    double total = 0, weight;
    int64_t value;

    *out = (struct distribution){
        .kind = DISTRIBUTION_CHOICE, .min = INT64_MAX, .max = INT64_MIN, .choices = choices};
    for (uint32_t i = 0; i < node->count; i++) {
        if (!read_option(node, &node->items[i], type, &value, &weight, error))
            return false;
        if (weight == 0)
            continue;
        total += weight;
        choices[out->choice_count++] = (struct choice){value, total};
        out->min = min64(out->min, value);
        out->max = max64(out->max, value);
    }
    return total > 0 || field_error(error, node,
                                    "there is nothing to choose; write [a, b], or {a: 3, b: 1} "
                                    "with a weight above 0");
}

static bool read_uniform(const struct yaml *node, const struct draw_type *type,
                         struct distribution *out, struct error *error)
{
    if (node->kind != YAML_LIST || node->count != 2)
        return field_error(error, node, "expected two bounds; write [low, high]");
    return read_value(type, &node->items[0], &out->min, error) &&
           read_value(type, &node->items[1], &out->max, error);
}

static bool read_clamps(const struct yaml *map, const struct draw_type *type,
                        struct distribution *out, struct error *error)
{
    return read_value(type, yaml_get(map, "min"), &out->min, error) &&
           read_value(type, yaml_get(map, "max"), &out->max, error);
}

static bool read_center(const struct yaml *map, const char *key, const struct draw_type *type,
                        struct distribution *out, struct error *error)
{
    const struct yaml *center = field_required(map, key, "2h", error);

    return center && read_value(type, center, &out->center, error) &&
           read_clamps(map, type, out, error);
}

static bool read_exponential(const struct yaml *node, const struct draw_type *type,
                             struct distribution *out, struct error *error)
{
    static const char *const keys[] = {"mean", "min", "max"};

    if (node->kind != YAML_MAP)
        return read_value(type, node, &out->center, error);
    return field_keys(node, keys, COUNT_OF(keys), error) &&
           read_center(node, "mean", type, out, error);
}

static bool read_lognormal(const struct yaml *node, const struct draw_type *type,
                           struct distribution *out, struct error *error)
{
    static const char *const keys[] = {"median", "sigma", "min", "max"};

    if (!field_keys(node, keys, COUNT_OF(keys), error) ||
        !read_center(node, "median", type, out, error))
        return false;

    const struct yaml *sigma = field_required(node, "sigma", "1.0", error);
    return sigma && field_real(sigma, 0, MAX_SIGMA, &out->sigma, error);
}

static bool read_number(const struct yaml *map, const struct yaml *node,
                        const struct draw_type *type, struct distribution *out, struct error *error)
{
    if (type->most == 0)
        return field_error(error, map, "only a number can be drawn as %s; write {choice: [a, b]}",
                           node->key);
    if (out->kind == DISTRIBUTION_UNIFORM     ? !read_uniform(node, type, out, error)
        : out->kind == DISTRIBUTION_LOGNORMAL ? !read_lognormal(node, type, out, error)
                                              : !read_exponential(node, type, out, error))
        return false;
    if (!read_clamps(map, type, out, error))
        return false;
    if (out->min > out->max)
        return field_error(error, node, "the low bound is above the high one; swap them");
    if (out->max - out->min > type->most || out->center > type->most)
        return field_error(error, node, "this is too wide a draw; write two bounds of one kind");
    if (out->min < type->least || (out->kind != DISTRIBUTION_UNIFORM && out->center < type->least))
        return field_error(error, node, "only a choice may be `none`; write a number");
    return true;
}

static int find_kind(const struct yaml *map)
{
    for (int kind = 0; kind < KIND_COUNT; kind++)
        if (yaml_get(map, draw_keys[kind]))
            return kind;
    return -1;
}

bool draw_is_written(const struct yaml *node)
{
    return find_kind(node) >= 0;
}

static bool check_keys(const struct yaml *map, int kind, struct error *error)
{
    bool takes_clamps = DISTRIBUTION_CHOICE + kind >= DISTRIBUTION_EXPONENTIAL;

    if (!field_keys(map, draw_keys, COUNT_OF(draw_keys), error))
        return false;
    if (kind < 0)
        return field_error(error, map, "expected a value, or a draw such as {uniform: [1, 8]}");
    for (int other = kind + 1; other < (takes_clamps ? KIND_COUNT : (int)COUNT_OF(draw_keys));
         other++)
        if (!field_not_both(map, draw_keys[kind], draw_keys[other], error))
            return false;
    return true;
}

bool draw_read(const struct yaml *node, const struct draw_type *type, struct arena *arena,
               struct distribution *distribution, struct error *error)
{
    int kind = find_kind(node);
    int64_t value;

    if (node->kind != YAML_MAP) {
        if (!read_value(type, node, &value, error))
            return false;
        *distribution = distribution_constant(value);
        return true;
    }
    if (!check_keys(node, kind, error))
        return false;
    *distribution =
        (struct distribution){.kind = (enum distribution_kind)(DISTRIBUTION_CHOICE + kind),
                              .min = type->least,
                              .max = type->most,
                              .step = 1};

    const struct yaml *parameters = yaml_get(node, draw_keys[kind]);
    return distribution->kind == DISTRIBUTION_CHOICE
               ? read_choice(parameters, type, arena, distribution, error)
               : read_number(node, parameters, type, distribution, error);
}

static bool read_duration(void *min_s, const struct yaml *node, int64_t *seconds,
                          struct error *error)
{
    return field_duration(node, *(int64_t *)min_s, seconds, error);
}

bool draw_read_duration(const struct yaml *node, int64_t min_s, struct arena *arena,
                        struct distribution *distribution, struct error *error)
{
    struct draw_type type = {read_duration, &min_s, min_s, MAX_TIME_S};

    return draw_read(node, &type, arena, distribution, error);
}

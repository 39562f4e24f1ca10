#include "input/field.h"

#include <inttypes.h>
#include <string.h>

#include "base/suggest.h"
#include "base/table/table.h"

bool field_map(const struct yaml *node, struct error *error)
{
    if (yaml_is_null(node) || node->kind == YAML_MAP)
        return true;
    if (node->kind == YAML_LIST)
        return field_error(error, node, "expected keys and values, not a list; write {key: value}");
    return field_error(error, node, "expected keys and values, not \"%s\"; write {key: value}",
                       node->text);
}

static bool is_among(const char *key, const char *const *keys, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(key, keys[i]) == 0)
            return true;
    return false;
}

static bool refuse_key(const struct yaml *item, const char *const *keys, size_t count,
                       struct error *error)
{
    struct place place = yaml_key_place(item);
    const char *likely = suggest(item->key, keys, count);
    bool stands_alone = item->kind == YAML_SCALAR && !item->text[0];

    if (stands_alone && strchr(item->key, ':'))
        return error_at(error, place, "unknown key \"%s\"; put a space after the colon", item->key);
    if (likely)
        return error_at(error, place, "unknown key \"%s\"; did you mean \"%s\"?", item->key,
                        likely);
    error_write(error, ERROR_INPUT, place, "unknown key \"%s\"; ", item->key);
    if (stands_alone && item->key[0] >= '0' && item->key[0] <= '9')
        error_append(error, "a comma ends a value inside { }, so quote one that holds a comma; ");
    for (size_t i = 0; i < count; i++)
        error_append(error, "%s%s", i ? ", " : "the keys here are ", keys[i]);
    return false;
}

bool field_keys(const struct yaml *map, const char *const *keys, size_t count, struct error *error)
{
    if (!field_map(map, error))
        return false;
    for (uint32_t i = 0; map && i < map->count; i++)
        if (!is_among(map->items[i].key, keys, count))
            return refuse_key(&map->items[i], keys, count, error);
    return true;
}

const struct yaml *field_required(const struct yaml *map, const char *key, const char *example,
                                  struct error *error)
{
    const struct yaml *value = yaml_get(map, key);

    if (!value)
        field_error(error, map, "\"%s\" is missing; add it, as in `%s: %s`", key, key, example);
    return value;
}

bool field_not_both(const struct yaml *map, const char *one, const char *other, struct error *error)
{
    const struct yaml *second = yaml_get(map, other);

    if (second && yaml_get(map, one))
        return error_at(error, yaml_key_place(second),
                        "\"%s\" and \"%s\" cannot stand together; keep one of them", one, other);
    return true;
}

static bool check_scalar(const struct yaml *node, struct error *error)
{
    if (node->kind != YAML_SCALAR)
        return field_error(error, node, "expected one value, not a %s",
                           node->kind == YAML_LIST ? "list" : "mapping");
    if (!node->text[0])
        return field_error(error, node, "there is no value; give one, or remove the key");
    return true;
}

/* Run `parse`, a call of value.h, on a node that is there and is a scalar. */
#define parse_scalar(node, parse, error)                                                           \
    (!(node) || (check_scalar(node, error) && ((parse) || field_failed(node, error))))

bool field_text(const struct yaml *node, const char **text, struct error *error)
{
    if (node && !check_scalar(node, error))
        return false;
    if (node)
        *text = node->text;
    return true;
}

bool field_remark(const struct yaml *node, const char **text, struct error *error)
{
    return yaml_is_null(node) || (node->kind == YAML_SCALAR && !node->text[0]) ||
           field_text(node, text, error);
}

bool field_bool(const struct yaml *node, bool *truth, struct error *error)
{
    return parse_scalar(node, value_bool(node->text, truth, error), error);
}

bool field_keyword(const struct yaml *node, const char *const *words, size_t count, int *index,
                   struct error *error)
{
    return parse_scalar(node, value_keyword(node->text, words, count, index, error), error);
}

bool field_whole(const struct yaml *node, int64_t min, int64_t max, int64_t *whole,
                 struct error *error)
{
    return parse_scalar(node, value_whole(node->text, min, max, whole, error), error);
}

bool field_seed(const struct yaml *node, uint64_t *seed, struct error *error)
{
    return parse_scalar(node, value_seed(node->text, seed, error), error);
}

bool field_scaled(const struct yaml *node, int64_t scale, int64_t max, int64_t *scaled,
                  struct error *error)
{
    return parse_scalar(node, value_scaled(node->text, scale, max, scaled, error), error);
}

bool field_real(const struct yaml *node, double min, double max, double *real, struct error *error)
{
    if (!parse_scalar(node, value_real(node->text, real, error), error))
        return false;
    if (node && *real < min)
        return field_error(error, node, "%s is too small; the least is %.10g", node->text, min);
    if (node && *real > max)
        return field_error(error, node, "%s is too large; the most is %.10g", node->text, max);
    return true;
}

bool field_percent(const struct yaml *node, int64_t *ppm, struct error *error)
{
    return parse_scalar(node, value_percent(node->text, ppm, error), error);
}

bool field_duration(const struct yaml *node, int64_t min_s, int64_t *seconds, struct error *error)
{
    if (!parse_scalar(node, value_duration(node->text, seconds, error), error))
        return false;
    if (node && *seconds < min_s)
        return field_error(error, node, "%s is too short; the least is %" PRId64 "s", node->text,
                           min_s);
    return true;
}

bool field_rate(const struct yaml *node, double *per_second, struct error *error)
{
    return parse_scalar(node, value_rate(node->text, per_second, error), error);
}

bool field_size(const struct yaml *node, int64_t *bytes, struct error *error)
{
    return parse_scalar(node, value_size(node->text, bytes, error), error);
}

bool field_moment(const struct yaml *node, const struct zone *zone, struct moment *moment,
                  struct error *error)
{
    return parse_scalar(node, value_moment(node->text, zone, moment, error), error);
}

bool field_is_none(const struct yaml *node)
{
    return !node || (node->kind == YAML_SCALAR && value_is_none(node->text));
}

bool field_spelling(const struct yaml *entry, const struct zone *zone, struct spelling *spelling,
                    struct error *error)
{
    int order = DATE_ORDER_UNKNOWN, mark = DECIMAL_UNKNOWN;

    if (!field_keyword(yaml_get(entry, "date_order"), date_order_names, DATE_ORDER_COUNT, &order,
                       error) ||
        !field_keyword(yaml_get(entry, "decimal_mark"), decimal_mark_names, DECIMAL_MARK_COUNT,
                       &mark, error))
        return false;
    *spelling = (struct spelling){zone, (enum date_order)order, (enum decimal_mark)mark};
    return true;
}

#include "input/records/member.h"

#include "base/intern.h"
#include "base/memory.h"
#include "base/parse/scan.h"
#include "model/pool.h"

static const struct yaml *find_key(const struct yaml *map, const char *key, size_t length)
{
    const struct yaml *other_case = NULL;

    for (uint32_t i = 0; map->kind == YAML_MAP && i < map->count; i++) {
        const char *known = map->items[i].key;

        if (to_lower(*known) != to_lower(*key) || strncmp(known + 1, key + 1, length - 1) != 0 ||
            known[length])
            continue;
        if (*known == *key)
            return &map->items[i];
        other_case = &map->items[i];
    }
    return other_case;
}

const struct yaml *member(const struct yaml *map, const char *path)
{
    while (map && *path) {
        size_t length = strcspn(path, ".");

        map = find_key(map, path, length);
        path += length + (path[length] == '.');
    }
    return !map || yaml_is_null(map) || (map->kind == YAML_SCALAR && !*map->text) ? NULL : map;
}

const char *member_text(const struct yaml *map, const char *path)
{
    const struct yaml *node = member(map, path);

    return node && node->kind == YAML_SCALAR ? node->text : "";
}

const char *member_either(const struct yaml *map, const char *path, const char *other_path)
{
    return member_text(map, member(map, path) ? path : other_path);
}

bool member_is(const struct yaml *map, const char *path, const char *text)
{
    return strcmp(member_text(map, path), text) == 0;
}

struct yaml_items member_items(const struct yaml *map, const char *path)
{
    return yaml_as_list(member(map, path));
}

uint64_t member_digest(const struct yaml *node)
{
    uint64_t digest = 0;

    if (!member(node, ""))
        return 0;
    if (node->kind == YAML_SCALAR)
        return hash_bytes(node->text, strlen(node->text));
    for (uint32_t i = 0; i < node->count; i++) {
        const struct yaml *item = &node->items[i];
        const uint64_t pair[] = {node->kind == YAML_MAP ? hash_bytes(item->key, strlen(item->key))
                                                        : i,
                                 member_digest(item)};

        digest += pair[1] ? hash_bytes(pair, sizeof pair) : 0;
    }
    return digest;
}

bool member_refuse(const struct yaml *node, const char *expected, struct error *error)
{
    return error_at(error, node->place, "%s is not %s; export the file again, or correct it here",
                    node->key, expected);
}

bool member_bool(const struct yaml *map, const char *path, bool *truth, struct error *error)
{
    const struct yaml *node = member(map, path);

    return !node || value_bool(member_text(node, ""), truth, error) ||
           member_refuse(node, "true or false", error);
}

bool member_whole(const struct yaml *map, const char *path, int64_t min, int64_t max,
                  int64_t *whole, struct error *error)
{
    const struct yaml *node = member(map, path);
    char expected[100];

    if (!node || value_whole(member_text(node, ""), min, max, whole, error))
        return true;
    snprintf(expected, sizeof expected, "a whole number from %lld to %lld", (long long)min,
             (long long)max);
    return member_refuse(node, expected, error);
}

bool member_gpus(const struct yaml *map, const char *path, int64_t *mgpus, struct error *error)
{
    const struct yaml *node = member(map, path);

    return !node || value_scaled(member_text(node, ""), GPU_MGPUS, MAX_GPUS, mgpus, error) ||
           member_refuse(node, "a number of GPUs", error);
}

bool member_time(const struct yaml *map, const char *path, int64_t *unix_s, struct error *error)
{
    const struct yaml *node = member(map, path);
    const char *text = member_text(node, ""), *end = text;
    struct moment moment = {0};
    struct decimal number;

    if (!node || strncmp(text, "0001-01-01", strlen("0001-01-01")) == 0)
        return true;
    if (take_decimal(&end, &number) && !*end) {
        int64_t unit_ns = likely_time_unit_ns(number);

        if (number.digits > 0 && !number.is_negative) {
            if (!is_likely_unix_time(number, unit_ns))
                return member_refuse(node, "a date or a Unix time", error);
            moment.at_s = (int64_t)decimal_seconds(number, unit_ns);
        }
    } else if (!value_date(text, NULL, DATE_ORDER_UNKNOWN, &moment, error)) {
        return member_refuse(node, "a date such as 2026-03-02T09:00:00Z", error);
    }
    if (moment.at_s >= 365 * DAY_S)
        *unix_s = moment.at_s;
    return true;
}

const char *member_subject(const struct yaml *answer, const char *key, struct arena *arena)
{
    const char *dot = strchr(basename(answer->place.file), '.');
    size_t length = dot ? strcspn(dot + 1, ".") : 0;

    if (*member_text(answer, key))
        return member_text(answer, key);
    return length > 0 && dot[length + 1] ? arena_text(arena, dot + 1, length) : "";
}

bool key_may_be_secret(const char *key)
{
    static const char *const parts[] = {"token", "secret",     "passw",      "credential", "auth",
                                        "env",   "accesskey",  "privatekey", "apikey",     "cookie",
                                        "_key",  "kubeconfig", "signature"};

    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (strcasestr(key, parts[i]))
            return true;
    return false;
}

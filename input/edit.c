#include "input/edit.h"

#include <string.h>

#include "input/field.h"
#include "model/quota.h"

const char *path_after(const char *path, const char *name)
{
    size_t length = strlen(name);

    if (strncmp(path, name, length) != 0 || (path[length] != '.' && path[length] != '\0'))
        return NULL;
    return path + length + (path[length] == '.');
}

const char *edit_first_part(const struct edit *edit, const char *path)
{
    return arena_text(edit->arena, path, strcspn(path, "."));
}

struct yaml edit_make_node(const struct edit *edit, const char *key, enum yaml_kind kind)
{
    struct place place = yaml_key_place(edit->value);

    return (struct yaml){key, {""}, place, place.line, place.column, .kind = (uint8_t)kind};
}

static struct yaml *copy_items(const struct edit *edit, struct yaml *node, size_t room)
{
    struct yaml *items = arena_alloc(edit->arena, room, sizeof *items);

    for (uint32_t i = 0; i < node->count; i++)
        items[i] = node->items[i];
    node->items = items;
    node->owns_items = true;
    return items;
}

struct yaml *edit_items(const struct edit *edit, struct yaml *node)
{
    return node->owns_items ? (struct yaml *)node->items : copy_items(edit, node, node->count);
}

struct yaml *edit_add(const struct edit *edit, struct yaml *node, struct yaml item)
{
    struct yaml *added = copy_items(edit, node, (size_t)node->count + 1) + node->count;

    node->count++;
    *added = item;
    return added;
}

struct yaml *edit_value(const struct edit *edit, struct yaml *map, const char *key)
{
    const struct yaml *value = yaml_get(map, key);

    if (!value)
        return edit_add(edit, map, edit_make_node(edit, key, YAML_SCALAR));

    ptrdiff_t index = value - map->items;
    return edit_items(edit, map) + index;
}

/* Is this one of the keys that give a size for each pool? load_sizes.c reads them. */
static bool holds_sizes(const struct edit *edit, const struct yaml *node)
{
    if (strcmp(node->key, "gpus") == 0)
        return edit->is_in_quota || path_after(edit->value->key, "events");
    return edit->is_in_quota &&
           (strcmp(node->key, "borrow") == 0 || strcmp(node->key, "lend") == 0);
}

/* Does a scalar mean the same as an empty mapping? `lend: none` does not, because a pool that the
 * mapping leaves out lends all its GPUs.
 */
static bool means_empty(const struct yaml *node)
{
    return strcmp(node->key, "lend") == 0 ? yaml_is_null(node) : field_is_none(node);
}

/* Write a scalar as the mapping that it is short for, so that a part of it can be set. */
static bool open_scalar(struct edit *edit, struct yaml *node, const char *path)
{
    struct yaml short_form = *node;
    const char *long_key = holds_sizes(edit, node)                 ? "*"
                           : strcmp(node->key, "utilization") == 0 ? "gpu"
                                                                   : NULL;

    *node = edit_make_node(edit, node->key, YAML_MAP);
    if (means_empty(&short_form))
        return true;
    if (long_key) {
        edit_add(edit, node, short_form)->key = long_key;
        return true;
    }
    return value_is_word(short_form.text, "on") || value_is_word(short_form.text, "true") ||
           edit_refuse(edit, "%s is the one value %s, and has no \"%s\"; set the whole of it",
                       node->key, short_form.text, path);
}

/* The key that a path begins with: the longest that the mapping has, or else a new one. */
static const char *find_key(const struct edit *edit, const struct yaml *map, const char *path)
{
    const char *key = holds_sizes(edit, map) ? path : edit_first_part(edit, path);

    for (uint32_t i = 0; i < map->count; i++)
        if (path_after(path, map->items[i].key) && strlen(map->items[i].key) > strlen(key))
            key = map->items[i].key;
    return key;
}

static bool set_module(struct edit *edit, struct yaml *modules, const char *name, const char *rest)
{
    for (uint32_t i = 0; i < modules->count; i++)
        if (value_is_word(modules->items[i].key, name))
            name = modules->items[i].key;
    return edit_set(edit, edit_value(edit, modules, name), rest);
}

static bool set_modules(struct edit *edit, struct yaml *modules, const char *path)
{
    const char *name = edit_first_part(edit, path);

    edit->is_in_quota = false; /* a module's `gpus` are a job's */
    if (!path_after(path, "*"))
        return set_module(edit, modules, name, path_after(path, name));
    for (int module = 0; module < MODULE_COUNT; module++)
        if (!set_module(edit, modules, module_names[module], path_after(path, name)))
            return false;
    return true;
}

static bool set_each(struct edit *edit, struct yaml *node, const char *rest)
{
    struct yaml *items = edit_items(edit, node);

    for (uint32_t i = 0; i < node->count; i++)
        if (!edit_set(edit, &items[i], rest))
            return false;
    return node->count > 0 || edit_refuse(edit, "%s is empty, so * stands for nothing", node->key);
}

static bool set_by_key(struct edit *edit, struct yaml *map, const char *path)
{
    const char *key = find_key(edit, map, path);

    if (strcmp(map->key, "modules") == 0)
        return set_modules(edit, map, path);
    /* In a quota, `*` sets every pool. In an event, it sets the pools that are not named. */
    if (strcmp(key, "*") == 0 && edit->is_in_quota && holds_sizes(edit, map))
        map->count = 0;
    return edit_set(edit, edit_value(edit, map, key), path_after(path, key));
}

bool edit_find_index(const struct edit *edit, const struct yaml *list, const char *path,
                     int64_t *index)
{
    return list->count > 0 &&
           value_whole(edit_first_part(edit, path), 0, list->count - 1, index, edit->error);
}

/* The row of a table whose `name` begins the path, the longest of several; or NULL. */
static const struct yaml *find_named_row(const struct yaml *list, const char *path)
{
    const struct yaml *found = NULL;

    for (const struct yaml *row = list->items; row < list->items + list->count; row++) {
        const struct yaml *name = yaml_get(row, "name");

        if (name && name->kind == YAML_SCALAR && path_after(path, name->text) &&
            (!found || strlen(name->text) > strlen(yaml_get(found, "name")->text)))
            found = row;
    }
    return found;
}

static bool set_by_index(struct edit *edit, struct yaml *list, const char *path)
{
    const char *rest = path_after(path, edit_first_part(edit, path));
    const struct yaml *row = find_named_row(list, path);
    int64_t index = row ? row - list->items : 0;

    if (path_after(path, "*"))
        return set_each(edit, list, rest);
    if (row)
        rest = path_after(path, yaml_get(row, "name")->text);
    else if (!edit_find_index(edit, list, path, &index))
        return edit_refuse(
            edit, "%s is a list of %u, and has no \"%s\"; give %sa place in it from 0, or *",
            list->key, list->count, edit_first_part(edit, path),
            list->count > 0 && yaml_get(list->items, "name") ? "a row's name, " : "");
    return edit_set(edit, edit_items(edit, list) + index, rest);
}

bool edit_set(struct edit *edit, struct yaml *node, const char *path)
{
    if (!path[0]) {
        const char *key = node->key;

        *node = *edit->value;
        node->key = key;
        return true;
    }
    if (node->kind == YAML_SCALAR && !open_scalar(edit, node, path))
        return false;
    return node->kind == YAML_MAP ? set_by_key(edit, node, path) : set_by_index(edit, node, path);
}

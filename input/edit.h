/* edit.h - set a value in a YAML tree by a path of keys and indexes. Only what changes is copied.
 *
 * override.h adds the paths that contain the name of a quota, pool or workload.
 */
#ifndef INPUT_EDIT_H
#define INPUT_EDIT_H

#include "input/yaml.h"

struct edit {
    const struct yaml *top;   /* the whole scenario */
    const struct yaml *value; /* its key is the whole path, and that key's place is the edit's */
    struct arena *arena;
    struct error *error;
    bool is_in_quota; /* where `gpus`, `borrow` and `lend` go by pool */
};

#define edit_refuse(edit, ...) error_at((edit)->error, yaml_key_place((edit)->value), __VA_ARGS__)

/* What follows `name` at the head of a path, which is empty at its end; NULL if it is not there. */
const char *path_after(const char *path, const char *name);
const char *edit_first_part(const struct edit *edit, const char *path);

/* Put the edit's value at `path` below `node`, or in its place if the path is empty. */
bool edit_set(struct edit *edit, struct yaml *node, const char *path);
/* Does the path begin with a place in the list? */
bool edit_find_index(const struct edit *edit, const struct yaml *list, const char *path,
                     int64_t *index);

/* An empty node. */
struct yaml edit_make_node(const struct edit *edit, const char *key, enum yaml_kind kind);
/* The items of a list or mapping, to change. However many paths pass through, they are copied once.
 */
struct yaml *edit_items(const struct edit *edit, struct yaml *node);
struct yaml *edit_add(const struct edit *edit, struct yaml *node, struct yaml item);
/* The value under `key`, to change. One that is absent is added, empty. */
struct yaml *edit_value(const struct edit *edit, struct yaml *map, const char *key);

#endif

/* yaml.h - a YAML document as a tree that knows where each part was written.
 *
 * Aliases and `<<` are already expanded, no mapping repeats a key, and scalars are plain text, so
 * that 007 and 6214e9 stay as they are. A tree never changes, and lives as long as its arena.
 */
#ifndef INPUT_YAML_H
#define INPUT_YAML_H

#include "base/arena.h"
#include "base/error.h"

#define MAX_YAML_DEPTH 64
#define MAX_YAML_BYTES (64 << 20)
#define MAX_YAML_NODES 10000000

enum yaml_kind { YAML_SCALAR, YAML_LIST, YAML_MAP };

struct yaml {
    const char *key; /* that it stands under; an item of a list has its list's. Never NULL. */
    union {
        const char *text;         /* of a scalar */
        const struct yaml *items; /* a list's items or a mapping's values, in order */
    };
    struct place place;
    uint32_t key_line, key_column;
    uint32_t count; /* of `items`; 0 for a scalar */
    uint8_t kind;   /* enum yaml_kind */
    bool is_quoted;
    bool owns_items; /* they are a copy that edit.h made, and may change again */
};

/* The one document of `text`, which is UTF-8. `file` names it in places, and is borrowed. */
const struct yaml *yaml_read(const char *file, const char *text, struct arena *arena,
                             struct error *error);

/* The same for a value from the command line, whose places are `label` alone. */
const struct yaml *yaml_read_value(const char *label, const char *text, struct arena *arena,
                                   struct error *error);

/* A list of all the documents of `text` that are not empty. */
const struct yaml *yaml_read_documents(const char *file, const char *text, struct arena *arena,
                                       struct error *error);

/* The value under `key`. NULL if there is none, or if `map` is NULL or no mapping. Linear time. */
const struct yaml *yaml_get(const struct yaml *map, const char *key);

/* Is it absent, left empty, `null` or `~`? */
bool yaml_is_null(const struct yaml *node);

struct place yaml_key_place(const struct yaml *node);

/* A node as a list: its items if it is one, nothing if it is null, else itself alone. */
struct yaml_items {
    const struct yaml *items;
    uint32_t count;
};
struct yaml_items yaml_as_list(const struct yaml *node);

/* A node in flow style, which reads back as the same tree. Release it with free(). */
char *yaml_write(const struct yaml *node);
/* The same, with the text in an arena. */
const char *yaml_write_in(struct arena *arena, const struct yaml *node);

#endif

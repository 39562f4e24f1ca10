/* draft.h - build a YAML document that a person can read, and in which any name stays text.
 *
 * Each function that adds a node takes its parent and its key, and returns the node. In a list the
 * key is NULL. In a mapping, a key that is there already keeps its place, and takes the new value.
 * All texts are copied into the document's arena.
 */
#ifndef INPUT_SITE_DRAFT_H
#define INPUT_SITE_DRAFT_H

#include <stdio.h>

#include "input/yaml.h"

struct draft {
    struct arena *arena;
    const char *key;
    enum yaml_kind kind;
    const char *written; /* of a scalar, with its quotes if it needs them */
    const char *comment; /* for the lines above it, or NULL */
    struct draft *first, *last, *next;
};

/* An empty mapping that has no parent. */
struct draft *draft_create(struct arena *arena);
/* Make such a mapping the last item of a list. */
void draft_append(struct draft *list, struct draft *item);
/* Make the members of such a mapping those of the mapping under `key`. */
void draft_adopt(struct draft *parent, const char *key, const struct draft *map);
/* The value under a key, or NULL. It takes linear time. */
struct draft *draft_find(const struct draft *map, const char *key);

/* These two return the mapping or list that is under the key already, if there is one. */
struct draft *draft_map(struct draft *parent, const char *key);
struct draft *draft_list(struct draft *parent, const char *key);
/* Add an empty mapping to the list that is under the key. */
struct draft *draft_row(struct draft *parent, const char *key);

/* Text from outside, such as a name. It is quoted if any reader of YAML could take it for a number,
 * a date or a truth value.
 */
struct draft *draft_text(struct draft *parent, const char *key, const char *text);
/* YAML of the program's own, such as a number or a keyword. It is written as it is. */
__attribute__((format(printf, 3, 4))) struct draft *
draft_value(struct draft *parent, const char *key, const char *format, ...);
struct draft *draft_whole(struct draft *parent, const char *key, int64_t whole);
struct draft *draft_gpus(struct draft *parent, const char *key, int64_t mgpus);
struct draft *draft_cpus(struct draft *parent, const char *key, int64_t microcpus);
/* An amount of memory, in the largest unit that divides it. */
struct draft *draft_bytes(struct draft *parent, const char *key, int64_t bytes);
struct draft *draft_duration(struct draft *parent, const char *key, int64_t duration_s);
/* A set of priorities, which is not empty, as 4, 1-3 or [1, 2, 5]. */
struct draft *draft_priorities(struct draft *parent, const char *key, unsigned set);
/* A copy of a tree. A mapping is merged into one that is under the key already. */
struct draft *draft_copy(struct draft *parent, const char *key, const struct yaml *node);

/* Add a paragraph to the comment above a node. Any text stays inside the comment. */
__attribute__((format(printf, 2, 3))) void draft_comment(struct draft *node, const char *format,
                                                         ...);

enum draft_style {
    /* A short mapping or list stands on one line. Blank lines part the keys of the top level, and
     * those that are empty are left out.
     */
    DRAFT_SCENARIO,
    DRAFT_MANIFEST, /* one value on each line, as Kubernetes writes it */
};
void draft_write(const struct draft *top, enum draft_style style, FILE *out);
/* The same as a text in the document's arena. */
const char *draft_to_text(const struct draft *top, enum draft_style style);

/* Write text as lines of comment, for YAML or for a shell, that are indented by `indent` spaces. */
void write_comment_lines(FILE *out, int indent, const char *text);

#endif

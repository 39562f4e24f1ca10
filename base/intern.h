/* intern.h - give each distinct key an id, counting from 0 in the order in which keys are added.
 *
 * A key is any bytes: a name, or a struct whose padding has been zeroed. A zeroed struct is an
 * empty table. Adding and finding take constant time on average.
 */
#ifndef BASE_INTERN_H
#define BASE_INTERN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/memory.h"

/* 2^64 over the golden ratio: a product with it is well mixed in its high bits. */
#define HASH_MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

struct intern_key {
    const char *bytes; /* a copy that never moves, aligned for any type, with a NUL after it */
    size_t length;
    uint64_t hash;
};

struct intern {
    VEC(struct intern_key) keys; /* by id */
    uint32_t *slots;             /* an id plus 1, or 0 */
    size_t slot_count;
    struct arena arena;
};

/* The key's id. A new key gets the old `keys.count`. */
uint32_t intern_add(struct intern *table, const void *key, size_t length);

/* The key's id, or NO_ID. */
uint32_t intern_find(const struct intern *table, const void *key, size_t length);

/* The same two for a key that is a text. */
uint32_t intern_add_text(struct intern *table, const char *text);
uint32_t intern_find_text(const struct intern *table, const char *text);

/* Add a text, and say whether it was missing before. */
bool intern_is_new(struct intern *table, const char *text);
/* Add a text, and return the table's copy of it. Equal texts give the same pointer. */
const char *intern_copy(struct intern *table, const char *text);
/* Add the first of `wanted`, `wanted`-2, `wanted`-3 and so on that is missing, and return it. */
const char *intern_unique(struct intern *table, const char *wanted);

void intern_free(struct intern *table);

/* The same on every machine, so it may seed a random stream. */
uint64_t hash_bytes(const void *bytes, size_t length);

#endif

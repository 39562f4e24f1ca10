#include "base/intern.h"

#include <endian.h>
#include <string.h>

#include "base/units.h"

static uint64_t stir(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * HASH_MULTIPLIER;
    return hash ^ (hash >> 32);
}

uint64_t hash_bytes(const void *bytes, size_t length)
{
    const unsigned char *at = bytes;
    uint64_t hash = length;
    uint64_t word;

    for (; length >= sizeof word; at += sizeof word, length -= sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = stir(hash, le64toh(word));
    }
    for (word = 0; length > 0; length--)
        word = word << 8 | *at++;
    return stir(stir(hash, word), 0);
}

/* The slot that holds the key, or else the empty one where it belongs. */
static uint32_t *find_slot(const struct intern *table, struct intern_key key)
{
    for (size_t at = key.hash;; at++) {
        uint32_t *slot = &table->slots[at & (table->slot_count - 1)];
        if (*slot == 0)
            return slot;

        const struct intern_key *held = &table->keys.items[*slot - 1];
        /* No two keys of one length that fit in a word have the same hash. */
        if (held->hash == key.hash && held->length == key.length &&
            (key.length <= sizeof key.hash || memcmp(held->bytes, key.bytes, key.length) == 0))
            return slot;
    }
}

static void grow(struct intern *table)
{
    free(table->slots);
    table->slot_count = table->slot_count ? table->slot_count * 4 : 32;
    table->slots = memory_zeroed(table->slot_count, sizeof *table->slots);
    for (uint32_t id = 0; id < table->keys.count; id++)
        *find_slot(table, table->keys.items[id]) = id + 1;
}

uint32_t intern_add(struct intern *table, const void *key, size_t length)
{
    struct intern_key wanted = {key, length, hash_bytes(key, length)};

    if (table->keys.count * 2 >= table->slot_count)
        grow(table);
    uint32_t *slot = find_slot(table, wanted);
    if (*slot == 0) {
        wanted.bytes = arena_text(&table->arena, key, length);
        vec_push(&table->keys, wanted);
        *slot = (uint32_t)table->keys.count;
    }
    return *slot - 1;
}

uint32_t intern_find(const struct intern *table, const void *key, size_t length)
{
    if (table->keys.count == 0)
        return NO_ID;

    uint32_t slot = *find_slot(table, (struct intern_key){key, length, hash_bytes(key, length)});
    return slot ? slot - 1 : NO_ID;
}

void intern_free(struct intern *table)
{
    free(table->keys.items);
    free(table->slots);
    arena_free(&table->arena);
    *table = (struct intern){0};
}

uint32_t intern_add_text(struct intern *table, const char *text)
{
    return intern_add(table, text, strlen(text));
}

uint32_t intern_find_text(const struct intern *table, const char *text)
{
    return intern_find(table, text, strlen(text));
}

bool intern_is_new(struct intern *table, const char *text)
{
    size_t count = table->keys.count;

    return intern_add_text(table, text) == count;
}

const char *intern_copy(struct intern *table, const char *text)
{
    uint32_t id = intern_add_text(table, text);

    return table->keys.items[id].bytes;
}

const char *intern_unique(struct intern *table, const char *wanted)
{
    const char *name = wanted;

    for (int turn = 2; intern_find_text(table, name) != NO_ID; turn++)
        name = arena_printf(&table->arena, "%s-%d", wanted, turn);
    return intern_copy(table, name);
}

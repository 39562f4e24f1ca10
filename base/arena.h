/* arena.h - many allocations, freed together. All zeroes is an empty arena. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stdarg.h>
#include <stddef.h>

struct arena {
    struct arena_block *newest;
    size_t used, room; /* bytes of the newest block */
};

/* `count` zeroed items, aligned for any type. They never move. */
__attribute__((returns_nonnull)) void *arena_alloc(struct arena *arena, size_t count,
                                                   size_t item_size);
void *arena_copy(struct arena *arena, const void *items, size_t count, size_t item_size);

/* A copy of `length` bytes, with a NUL after them. */
char *arena_text(struct arena *arena, const char *text, size_t length);
/* The same for the text from `from` to before `to`, without the spaces at its two ends. */
char *arena_trimmed(struct arena *arena, const char *from, const char *to);
/* A copy of a whole text. It returns NULL for NULL. */
char *arena_string(struct arena *arena, const char *text);
__attribute__((format(printf, 2, 3))) char *arena_printf(struct arena *arena, const char *format,
                                                         ...);
__attribute__((format(printf, 2, 0))) char *arena_vprintf(struct arena *arena, const char *format,
                                                          va_list arguments);

/* Release every allocation, but keep some of the memory for later allocations. */
void arena_clear(struct arena *arena);

/* Free everything, leaving an empty arena. */
void arena_free(struct arena *arena);

#endif

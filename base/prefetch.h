/* prefetch.h - ask the processor to load memory into its cache before it is read. */
#ifndef BASE_PREFETCH_H
#define BASE_PREFETCH_H

#include <stddef.h>

#define CACHE_LINE_BYTES 64

/* Any address is safe. The empty `asm` keeps the compiler from dropping a function that only
 * prefetches.
 */
static inline void prefetch(const void *from, size_t bytes)
{
    for (size_t at = 0; at + 1 < bytes; at += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)from + at);
    __builtin_prefetch(bytes > 1 ? (const char *)from + bytes - 1 : from);
    __asm__ volatile("");
}

#endif

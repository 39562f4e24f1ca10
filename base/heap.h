/* heap.h - a priority queue, least key first. Ties go to the least value.
 *
 * All zeroes is an empty heap; free(heap.items) releases it. `items[0]` is the least.
 */
#ifndef BASE_HEAP_H
#define BASE_HEAP_H

#include <stdint.h>

#include "base/memory.h"

struct heap_item {
    int64_t key;
    uint64_t value;
};

struct heap {
    struct heap_item *items;
    size_t count, room;
};

void heap_push(struct heap *heap, int64_t key, uint64_t value);
struct heap_item heap_pop(struct heap *heap);

#endif

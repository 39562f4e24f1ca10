#include "base/heap.h"

#include <assert.h>
#include <stdbool.h>

static bool is_before(struct heap_item a, struct heap_item b)
{
    return (a.key < b.key) | ((a.key == b.key) & (a.value < b.value));
}

static void sink(struct heap *heap, size_t at, struct heap_item item)
{
    struct heap_item *items = heap->items;

    for (size_t child; (child = 2 * at + 1) < heap->count; at = child) {
        if (child + 1 < heap->count)
            child += is_before(items[child + 1], items[child]);
        if (!is_before(items[child], item))
            break;
        items[at] = items[child];
    }
    items[at] = item;
}

void heap_push(struct heap *heap, int64_t key, uint64_t value)
{
    struct heap_item item = {key, value};

    vec_reserve(heap, heap->count + 1);
    size_t at = heap->count++;
    for (; at > 0 && is_before(item, heap->items[(at - 1) / 2]); at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = item;
}

struct heap_item heap_pop(struct heap *heap)
{
    assert(heap->count > 0);
    struct heap_item least = heap->items[0];

    heap->count--;
    sink(heap, 0, heap->items[heap->count]);
    return least;
}

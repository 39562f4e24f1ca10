#include "study/tuning/adjustment.h"

#include <string.h>

#include "base/heap.h"
#include "base/units.h"
#include "input/edit.h"

static bool overwrites(const struct adjustment *later, const struct adjustment *earlier)
{
    if (!later->quota != !earlier->quota || !path_after(earlier->key, later->key))
        return false;
    return !later->quota || strcmp(later->quota, EVERY_QUOTA) == 0 ||
           strcmp(later->quota, earlier->quota) == 0;
}

struct adjustments adjustments_with(struct adjustments list, struct adjustments adds,
                                    struct arena *arena)
{
    struct adjustment *items = arena_alloc(arena, list.count + adds.count, sizeof *items);
    size_t count = 0;

    for (size_t i = 0; i < list.count; i++) {
        bool stays = true;

        for (size_t k = 0; k < adds.count; k++)
            stays &= !overwrites(&adds.items[k], &list.items[i]);
        if (stays)
            items[count++] = list.items[i];
    }
    for (size_t k = 0; k < adds.count; k++)
        items[count++] = adds.items[k];
    return (struct adjustments){items, count};
}

struct adjustments adjustments_without(struct adjustments list, size_t place, struct arena *arena)
{
    struct adjustment *items = arena_copy(arena, list.items, list.count, sizeof *items);

    memmove(items + place, items + place + 1, (list.count - place - 1) * sizeof *items);
    return (struct adjustments){items, list.count - 1};
}

struct setting_list adjustments_settings(struct setting_list first, struct adjustments list,
                                         struct arena *arena)
{
    VEC(struct setting) all = {0};

    for (size_t i = 0; i < first.count; i++)
        vec_push(&all, first.items[i]);
    for (size_t i = 0; i < list.count; i++)
        for (size_t k = 0; k < list.items[i].setting_count; k++)
            vec_push(&all, list.items[i].settings[k]);

    struct setting_list kept = {.count = all.count};
    kept.items = settings_in_effect(arena, all.items, &kept.count);
    free(all.items);
    return kept;
}

void moves_sort(move_list *moves)
{
    struct move *sorted = memory_zeroed(moves->count, sizeof *sorted);
    struct heap order = {0};

    for (size_t i = 0; i < moves->count; i++)
        heap_push(&order, -(int64_t)(moves->items[i].promise * (double)PPM), i);
    for (size_t i = 0; i < moves->count; i++)
        sorted[i] = moves->items[heap_pop(&order).value];
    free(order.items);
    free(moves->items);
    *moves = (move_list){sorted, moves->count, moves->count};
}

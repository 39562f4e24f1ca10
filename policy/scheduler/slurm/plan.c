#include "policy/scheduler/slurm/plan.h"

#include <string.h>

static inline uint64_t *reserved_in(const struct node_plan *plan, size_t slice)
{
    return &plan->reserved.items[slice * plan->word_count];
}

void node_plan_clear(struct node_plan *plan, uint32_t word_count, struct interval window)
{
    plan->word_count = word_count;
    plan->end_s = window.to_s;
    plan->begins_s.count = 0;
    vec_push(&plan->begins_s, window.from_s);
    vec_reserve(&plan->reserved, word_count);
    memset(plan->reserved.items, 0, word_count * sizeof(uint64_t));
}

void node_plan_free(struct node_plan *plan)
{
    free(plan->begins_s.items);
    free(plan->reserved.items);
}

/* The last slice that begins at or before a time, or else the first. */
static size_t slice_at(const struct node_plan *plan, int64_t at_s)
{
    size_t low = 0;

    for (size_t left = plan->begins_s.count; left > 1; left -= left / 2)
        low += plan->begins_s.items[low + left / 2] <= at_s ? left / 2 : 0;
    return low;
}

/* Does the slice after this one have a node free that is reserved here, or is not usable so far? */
static bool frees_a_node(const struct node_plan *plan, size_t slice, const uint64_t *nodes,
                         const uint64_t *usable)
{
    const uint64_t *here = reserved_in(plan, slice), *next = reserved_in(plan, slice + 1);
    uint64_t freed = 0;

    for (uint32_t word = 0; word < plan->word_count; word++)
        freed |= nodes[word] & ~next[word] & (here[word] | ~usable[word]);
    return freed != 0;
}

/* Take out of `usable` the nodes that are reserved in the slices from `first` to before `end`. */
static void remove_reserved(const struct node_plan *plan, size_t first, size_t end,
                            uint64_t *restrict usable)
{
    enum { WORDS_AT_ONCE = 8 }; /* they stay in registers while the slices are read */
    size_t word = 0;

    for (; word + WORDS_AT_ONCE <= plan->word_count; word += WORDS_AT_ONCE) {
        uint64_t reserved[WORDS_AT_ONCE] = {0};

        for (size_t slice = first; slice < end; slice++)
            for (size_t i = 0; i < WORDS_AT_ONCE; i++)
                reserved[i] |= reserved_in(plan, slice)[word + i];
        for (size_t i = 0; i < WORDS_AT_ONCE; i++)
            usable[word + i] &= ~reserved[i];
    }
    for (; word < plan->word_count; word++)
        for (size_t slice = first; slice < end; slice++)
            usable[word] &= ~reserved_in(plan, slice)[word];
}

int64_t node_plan_find_usable(const struct node_plan *plan, const uint64_t *nodes,
                              struct interval span, uint64_t *restrict usable)
{
    size_t slice = slice_at(plan, span.from_s), end = slice_at(plan, span.to_s) + 1;
    int64_t later_s = NEVER_S;

    memcpy(usable, nodes, plan->word_count * sizeof *usable);
    for (; later_s == NEVER_S && slice <= end && slice + 1 < plan->begins_s.count; slice++) {
        if (frees_a_node(plan, slice, nodes, usable))
            later_s = plan->begins_s.items[slice + 1];
        if (slice < end)
            remove_reserved(plan, slice, slice + 1, usable);
    }
    remove_reserved(plan, slice, end, usable);
    return later_s;
}

bool node_plan_collides(const struct node_plan *plan, const struct node_list *nodes,
                        struct interval span)
{
    for (size_t slice = slice_at(plan, span.from_s);
         slice < plan->begins_s.count && plan->begins_s.items[slice] < span.to_s; slice++)
        for (size_t i = 0; i < nodes->count; i++)
            if (nodes_have(reserved_in(plan, slice), nodes->items[i]))
                return true;
    return false;
}

/* Move the slices from `from` to the last, so that they begin at place `to`. */
static void move_slices(struct node_plan *plan, size_t from, size_t to)
{
    size_t moved = plan->begins_s.count - from;

    vec_reserve(&plan->begins_s, to + moved);
    vec_reserve(&plan->reserved, (to + moved) * plan->word_count);
    memmove(&plan->begins_s.items[to], &plan->begins_s.items[from], moved * sizeof(int64_t));
    memmove(reserved_in(plan, to), reserved_in(plan, from),
            moved * plan->word_count * sizeof(uint64_t));
    plan->begins_s.count = to + moved;
}

/* Make a slice begin at a time, and return it. At the end of the window, return the count. */
static size_t cut_at(struct node_plan *plan, int64_t at_s)
{
    size_t slice = slice_at(plan, at_s);

    if (at_s >= plan->end_s)
        return plan->begins_s.count;
    if (at_s <= plan->begins_s.items[slice])
        return slice;
    move_slices(plan, slice, slice + 1);
    plan->begins_s.items[slice + 1] = at_s;
    return slice + 1;
}

static void join_with_previous(struct node_plan *plan, size_t slice)
{
    if (slice > 0 && slice < plan->begins_s.count &&
        memcmp(reserved_in(plan, slice - 1), reserved_in(plan, slice),
               plan->word_count * sizeof(uint64_t)) == 0)
        move_slices(plan, slice + 1, slice);
}

void node_plan_reserve(struct node_plan *plan, const struct node_list *nodes, struct interval span)
{
    size_t first = cut_at(plan, span.from_s), end = cut_at(plan, span.to_s);

    for (size_t slice = first; slice < end; slice++)
        for (size_t i = 0; i < nodes->count; i++)
            reserved_in(plan, slice)[nodes->items[i] / 64] |= bit_of(nodes->items[i] % 64);
    join_with_previous(plan, end);
    join_with_previous(plan, first);
}

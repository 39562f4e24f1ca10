/* Run:ai's REST answers do not say whose they are. Several in one file may be different holders, or
 * different times or metrics of one.
 */
#include <string.h>

#include "input/series/holders/holders.h"

static const struct point *first_from(const struct track *track, int64_t at_s)
{
    size_t low = 0, high = track->count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (track->items[middle].at_s < at_s)
            low = middle + 1;
        else
            high = middle;
    }
    return &track->items[low];
}

/* Are two sorted tracks the same wherever their times overlap? */
static bool agree(const struct track *one, const struct track *other)
{
    if (one->count == 0 || other->count == 0)
        return true;

    const struct point *a = first_from(one, other->items[0].at_s), *a_end = one->items + one->count;
    const struct point *b = first_from(other, one->items[0].at_s),
                       *b_end = other->items + other->count;
    while (a < a_end && b < b_end) {
        struct point point = *a;

        if (point.at_s != b->at_s || point.value != b->value)
            return false;
        while (a < a_end && a->at_s == point.at_s)
            a++;
        while (b < b_end && b->at_s == point.at_s)
            b++;
    }
    return true;
}

static bool continues(const struct unnamed_holder *known, const char *group,
                      const struct holder_tracks *tracks)
{
    bool does = strcmp(known->group, group) == 0;

    for (int quantity = 0; does && quantity < QUANTITY_COUNT; quantity++)
        does = agree(&known->tracks.of[quantity], &tracks->of[quantity]);
    return does;
}

static void sort_tracks(struct holder_tracks *tracks)
{
    for (int quantity = 0; quantity < QUANTITY_COUNT; quantity++)
        track_sort(&tracks->of[quantity]);
}

void holders_add_unnamed(struct holders *holders, const char *group, struct holder_tracks *tracks)
{
    size_t id = 0;

    sort_tracks(tracks);
    while (id < holders->unnamed.count && !continues(&holders->unnamed.items[id], group, tracks))
        id++;
    if (id == holders->unnamed.count)
        vec_push(&holders->unnamed,
                 (struct unnamed_holder){.group = arena_string(&holders->names.arena, group)});
    holder_tracks_append(&holders->unnamed.items[id].tracks, tracks);
    sort_tracks(&holders->unnamed.items[id].tracks);
    holders->unnamed.items[id].answer_count++;
}

void holders_name_unnamed(struct holders *holders)
{
    struct intern groups = {0};
    struct group_count {
        uint32_t all, named;
    } *counts = memory_zeroed(holders->unnamed.count, sizeof *counts);
    bool is_guessed = false;

    for (size_t i = 0; i < holders->unnamed.count; i++) {
        const char *group = holders->unnamed.items[i].group;

        counts[intern_add_text(&groups, group)].all++;
    }
    for (size_t i = 0; i < holders->unnamed.count; i++) {
        struct unnamed_holder *holder = &holders->unnamed.items[i];
        const char *group = holder->group, *name = *group ? group : WHOLE_CLUSTER;
        struct group_count *count = &counts[intern_find_text(&groups, group)];

        if (count->all > 1)
            name = arena_printf(&groups.arena, "holder-%u%s%s", ++count->named, *group ? "/" : "",
                                group);
        is_guessed |= count->all > 1 || holder->answer_count > 1;
        holders_add(holders, name, &holder->tracks);
    }
    if (is_guessed)
        note_list_add(
            &holders->notes, true,
            "%s: its answers do not say whose they are. Those that differ at the same time "
            "are read as different holders, numbered in the file's order, and the others "
            "as one. To be sure, add a \"name\" to each answer",
            basename(holders->path));
    free(counts);
    intern_free(&groups);
}

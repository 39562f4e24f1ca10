#include "input/series/track.h"

static int compare_points(const void *left, const void *right)
{
    const struct point *a = left, *b = right;

    if (a->at_s != b->at_s)
        return a->at_s < b->at_s ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

void track_append(struct track *track, const struct track *more)
{
    for (size_t i = 0; i < more->count; i++)
        vec_push(track, more->items[i]);
}

void track_sort(struct track *track)
{
    for (size_t i = 1; i < track->count; i++) {
        if (compare_points(&track->items[i - 1], &track->items[i]) > 0) {
            qsort(track->items, track->count, sizeof *track->items, compare_points);
            return;
        }
    }
}

static size_t count_gaps(const struct track *tracks, size_t count, int64_t longest_s)
{
    size_t gaps = 0;

    for (const struct track *track = tracks; track < tracks + count; track++) {
        for (size_t i = 1; i < track->count; i++) {
            int64_t gap_s = track->items[i].at_s - track->items[i - 1].at_s;

            gaps += gap_s > 0 && gap_s <= longest_s;
        }
    }
    return gaps;
}

/* The median is found by a binary search over lengths. That needs no copy of the gaps, and few
 * passes if the step is short. */
int64_t tracks_median_step_s(const struct track *tracks, size_t count)
{
    size_t rank = (count_gaps(tracks, count, INT64_MAX) + 1) / 2;
    int64_t too_short_s = 0, enough_s = 64;

    if (rank == 0)
        return 0;
    for (; count_gaps(tracks, count, enough_s) < rank; enough_s *= 8)
        too_short_s = enough_s;
    while (enough_s - too_short_s > 1) {
        int64_t middle_s = (too_short_s + enough_s) / 2;

        *(count_gaps(tracks, count, middle_s) < rank ? &too_short_s : &enough_s) = middle_s;
    }
    return enough_s;
}

struct interval track_span(const struct track *track, int64_t step_s)
{
    size_t first = 0, end = track->count;

    while (first < end && track->items[first].value == NO_READING)
        first++;
    while (first < end && track->items[end - 1].value == NO_READING)
        end--;
    if (first == end)
        return (struct interval){0, 0};
    return (struct interval){track->items[first].at_s, track->items[end - 1].at_s + step_s};
}

bool time_kind_accept(struct time_kind *kind, struct moment moment, struct error *error)
{
    if (kind->is_known && kind->is_dated != moment.is_dated)
        return error_input(error, "this is %s, unlike the times before it; write them all one way",
                           moment.is_dated ? "a date" : "no date");
    *kind = (struct time_kind){true, moment.is_dated};
    return true;
}

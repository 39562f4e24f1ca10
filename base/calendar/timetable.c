#include "base/calendar/timetable.h"

#include <stdlib.h>

#define MAX_INTERVALS 2e6
#define MAX_STEPS 3e7
#define SAMPLE_STEPS 1000000

static int compare_starts(const void *left, const void *right)
{
    const struct interval *a = left, *b = right;

    return (a->from_s > b->from_s) - (a->from_s < b->from_s);
}

struct interval_set interval_set_make(struct interval *items, size_t count)
{
    size_t kept = 0;

    if (count > 1)
        qsort(items, count, sizeof *items, compare_starts);
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && items[i].from_s <= items[kept - 1].to_s)
            items[kept - 1].to_s = max64(items[kept - 1].to_s, items[i].to_s);
        else
            items[kept++] = items[i];
    }
    return (struct interval_set){items, kept};
}

struct interval interval_set_next(struct interval_set set, int64_t at_s)
{
    size_t low = 0, high = set.count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (set.items[middle].to_s <= at_s)
            low = middle + 1;
        else
            high = middle;
    }
    return low < set.count ? set.items[low] : (struct interval){NEVER_S, NEVER_S};
}

struct recurring_window recurring_window_make(struct cron opens, int64_t length_s)
{
    return (struct recurring_window){opens, length_s, cron_longest_gap_s(&opens) <= length_s};
}

/* A day's windows are taken as one where they join: a century has fifty million minutes. */
static struct interval next_recurring(const struct timetable *timetable,
                                      const struct recurring_window *window, int64_t at_s)
{
    int64_t origin_s = timetable->origin_unix_s;
    int64_t first_s =
        cron_next_unix_s(&window->opens, timetable->zone, origin_s + at_s - window->length_s + 1);
    int64_t last_s = window->joins_all_day
                         ? cron_last_of_day_unix_s(&window->opens, timetable->zone, first_s)
                         : first_s;

    return (struct interval){first_s - origin_s, last_s + window->length_s - origin_s};
}

/* A search that has to look far ahead counts as several steps. */
static struct interval counted_recurring(const struct timetable *timetable, size_t window,
                                         int64_t at_s, int64_t *steps_left)
{
    struct interval next = next_recurring(timetable, &timetable->recurring[window], at_s);

    *steps_left -= 1 + max64(next.from_s - at_s, 0) / (32 * DAY_S);
    return next;
}

/* Once no step is left, the stretch that is returned may end too early. */
static struct interval next_stretch(const struct timetable *timetable, struct interval within,
                                    int64_t *steps_left)
{
    struct interval open = interval_set_next(timetable->dated, within.from_s);
    size_t count = timetable->recurring_count;

    for (size_t i = 0; i < count; i++) {
        struct interval next = counted_recurring(timetable, i, within.from_s, steps_left);

        if (next.from_s < open.from_s)
            open = next;
    }
    /* Go round the windows, with the dated ones last, until none of them extends the stretch. */
    for (size_t i = 0, unhelpful = 0;
         unhelpful <= count && open.to_s<within.to_s && * steps_left> 0;) {
        struct interval next = i < count ? counted_recurring(timetable, i, open.to_s, steps_left)
                                         : interval_set_next(timetable->dated, open.to_s);

        if (next.from_s <= open.to_s) {
            open.to_s = next.to_s;
            unhelpful = 0;
        } else {
            unhelpful++;
        }
        i = i < count ? i + 1 : 0;
    }
    return (struct interval){min64(max64(open.from_s, within.from_s), within.to_s),
                             min64(open.to_s, within.to_s)};
}

struct interval timetable_next(const struct timetable *timetable, struct interval within)
{
    int64_t steps_left = INT64_MAX;

    return next_stretch(timetable, within, &steps_left);
}

struct timetable_size timetable_size_per_second(const struct timetable *timetable,
                                                struct interval span)
{
    struct timetable recurring = *timetable;
    int64_t end_s = span.from_s + min64(max64(span.to_s - span.from_s, 8 * DAY_S), 365 * DAY_S);
    int64_t at_s = span.from_s, steps_left = SAMPLE_STEPS, intervals = 0, open_s = 0;

    recurring.dated.count = 0;
    while (at_s < end_s && steps_left > 0) {
        struct interval open =
            next_stretch(&recurring, (struct interval){at_s, end_s}, &steps_left);

        intervals += open.from_s > at_s && open.from_s < open.to_s;
        open_s += open.to_s - open.from_s;
        at_s = open.to_s;
    }

    double seen_s = (double)(at_s - span.from_s);
    return (struct timetable_size){(double)intervals / seen_s,
                                   (double)(SAMPLE_STEPS - steps_left) / seen_s,
                                   (double)open_s / seen_s, open_s == at_s - span.from_s};
}

bool timetable_size_check(struct timetable_size size, struct error *error)
{
    if (size.intervals > MAX_INTERVALS)
        return error_input(error,
                           "the windows make about %.1f million intervals, and the limit is 2 "
                           "million; use fewer and longer windows, or cover a shorter time",
                           size.intervals / 1e6);
    return size.steps <= MAX_STEPS ||
           error_input(error,
                       "joining the windows takes about %.0f million steps, and the limit is 30 "
                       "million; write fewer and longer windows, or cover a shorter time with "
                       "`until` or the scenario's `duration`",
                       size.steps / 1e6);
}

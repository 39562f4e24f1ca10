/* timetable.h - windows of time, recurring and dated, joined wherever they touch or overlap.
 *
 * Times here count from the timetable's origin, which is the scenario's start.
 */
#ifndef BASE_CALENDAR_TIMETABLE_H
#define BASE_CALENDAR_TIMETABLE_H

#include <stddef.h>

#include "base/calendar/cron.h"

/* The end of an interval, or its start if it has no end. */
static inline int64_t interval_last_named_s(struct interval interval)
{
    return interval.to_s < NEVER_S ? interval.to_s : interval.from_s;
}

/* Intervals in order, none of which touches another. */
struct interval_set {
    const struct interval *items;
    size_t count;
};

/* Sorts and joins `items` in place, and borrows them. */
struct interval_set interval_set_make(struct interval *items, size_t count);

/* The first interval that ends after `at_s`, or {NEVER_S, NEVER_S}. Takes O(log count). */
struct interval interval_set_next(struct interval_set set, int64_t at_s);

struct recurring_window {
    struct cron opens;
    int64_t length_s;   /* elapsed time, whatever the clocks do; positive */
    bool joins_all_day; /* each lasts until the next of its day opens */
};

struct recurring_window recurring_window_make(struct cron opens, int64_t length_s);

struct timetable {
    const struct zone *zone;
    int64_t origin_unix_s;
    const struct recurring_window *recurring;
    size_t recurring_count;
    struct interval_set dated;
};

/* The first open stretch, cut to `within`; or {within.to_s, within.to_s} if there is none. A window
 * that opened earlier counts. Takes time in proportion to the windows joined, and windows may join
 * for ever, so `within` must be finite.
 */
struct interval timetable_next(const struct timetable *timetable, struct interval within);

/* The cost of iterating over a timetable. A step is one search for a cron line's next firing. */
struct timetable_size {
    double intervals, steps, open_s;
    bool is_unbroken; /* its recurring windows were not seen to close */
};

/* Estimate that cost per second from `span.from_s` on, without the dated windows. It examines at
 * most a year of the span, and takes at most a million steps.
 */
struct timetable_size timetable_size_per_second(const struct timetable *timetable,
                                                struct interval span);

/* Return an error if the size exceeds the limits. The error names no file or line. */
bool timetable_size_check(struct timetable_size size, struct error *error);

#endif

/* calendar.h - the times at which a pool is available, as a sequence of loans.
 *
 * Windows that touch or overlap are joined and clipped to the bounds, and the exceptions are
 * removed. Each remaining interval is one loan. Jobs may run in a loan except during its margins.
 */
#ifndef MODEL_CAPACITY_CALENDAR_H
#define MODEL_CAPACITY_CALENDAR_H

#include "base/calendar/timetable.h"
#include "model/change.h"

struct calendar_exception {
    struct interval when;
    const char *reason, *approved_by; /* NULL where not given */
};

struct calendar {
    struct timetable windows; /* one endless window where the scenario gives none */
    struct interval bounds;   /* `from` and `until`; -NEVER_S and NEVER_S unless set */
    int64_t prepare_s, return_s;
    const struct calendar_exception *exceptions; /* as written */
    size_t exception_count;
    struct interval_set cuts; /* the exceptions, joined */
};

struct loan_cursor {
    const struct calendar *calendar;
    struct interval period; /* whose loans are wanted */
    struct interval search; /* in which the ends of those loans are looked for */
    int64_t at_s;
};

/* Go through the loans that overlap `period`, which is finite. An end that is over a year beyond
 * the period and the margins is given as -NEVER_S or NEVER_S. A loan that is shorter than its
 * margins has `ready_s` equal to `stop_s`.
 */
struct loan_cursor calendar_loans(const struct calendar *calendar, struct interval period);
bool calendar_next_loan(struct loan_cursor *cursor, struct loan *loan);

/* Seconds of a period. */
struct calendar_totals {
    size_t loan_count;
    int64_t promised_s, usable_s;
    int64_t excepted_s; /* that are in a window, but are removed by an exception */
};
struct calendar_totals calendar_totals(const struct calendar *calendar, struct interval period);

/* Estimate the cost of iterating over the loans of `period`, with a cursor whose own period ends at
 * `horizon_s`. The estimate takes no longer for a century than for a year.
 */
struct timetable_size calendar_size(const struct calendar *calendar, struct interval period,
                                    int64_t horizon_s);

/* The last second that the calendar names, or 0. */
int64_t calendar_last_dated_s(const struct calendar *calendar);

static inline struct interval loan_promised(const struct loan *loan)
{
    return (struct interval){loan->opens_s, loan->closes_s};
}

static inline struct interval loan_usable(const struct loan *loan)
{
    return (struct interval){loan->ready_s, loan->stop_s};
}

#endif

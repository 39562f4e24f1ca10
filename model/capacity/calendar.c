#include "model/capacity/calendar.h"

#define SEARCH_S (366 * DAY_S)

static struct interval clip(struct interval interval, struct interval bounds)
{
    return (struct interval){max64(interval.from_s, bounds.from_s),
                             min64(interval.to_s, bounds.to_s)};
}

/* The first stretch of `within` that is lent; empty if there is none. */
static struct interval next_lent(const struct calendar *calendar, struct interval within)
{
    within = clip(within, calendar->bounds);
    while (within.from_s < within.to_s) {
        struct interval cut = interval_set_next(calendar->cuts, within.from_s);
        struct interval before_cut = {within.from_s, min64(cut.from_s, within.to_s)};
        struct interval lent = timetable_next(&calendar->windows, before_cut);

        if (lent.from_s < lent.to_s)
            return lent;
        within.from_s = cut.to_s;
    }
    return (struct interval){0, 0};
}

/* The time at which the loan that is open at `at_s` opened, but no earlier than `earliest_s`.
 * Windows can only be read forwards, so each try starts twice as far back as the one before.
 */
static int64_t find_opening_s(const struct calendar *calendar, int64_t at_s, int64_t earliest_s)
{
    for (int64_t back_s = HOUR_S;; back_s *= 2) {
        int64_t from_s = max64(at_s - back_s, earliest_s);
        struct interval lent = {from_s, from_s};

        do
            lent = next_lent(calendar, (struct interval){lent.to_s, at_s + 1});
        while (lent.from_s < lent.to_s && lent.to_s <= at_s);
        if (lent.from_s == lent.to_s)
            return at_s;
        if (lent.from_s > from_s || from_s == earliest_s)
            return lent.from_s;
    }
}

static struct interval search_range(const struct calendar *calendar, struct interval period)
{
    return (struct interval){period.from_s - calendar->prepare_s - SEARCH_S,
                             period.to_s + calendar->return_s + SEARCH_S};
}

struct loan_cursor calendar_loans(const struct calendar *calendar, struct interval period)
{
    struct interval search = search_range(calendar, period);

    return (struct loan_cursor){calendar, period, search,
                                find_opening_s(calendar, period.from_s, search.from_s)};
}

bool calendar_next_loan(struct loan_cursor *cursor, struct loan *loan)
{
    const struct calendar *calendar = cursor->calendar;
    struct interval lent =
        next_lent(calendar, (struct interval){cursor->at_s, cursor->search.to_s});

    if (lent.from_s == lent.to_s || lent.from_s >= cursor->period.to_s)
        return false;
    cursor->at_s = lent.to_s;
    *loan = (struct loan){lent.from_s, lent.from_s + calendar->prepare_s,
                          lent.to_s - calendar->return_s, lent.to_s};
    if (lent.from_s == cursor->search.from_s)
        loan->opens_s = loan->ready_s = -NEVER_S;
    if (lent.to_s == cursor->search.to_s)
        loan->stop_s = loan->closes_s = NEVER_S;
    if (loan->ready_s > loan->stop_s)
        loan->ready_s = loan->stop_s = max64(loan->stop_s, loan->opens_s);
    return true;
}

static int64_t count_excepted_s(const struct calendar *calendar, struct interval period)
{
    int64_t excepted_s = 0;

    period = clip(period, calendar->bounds);
    for (size_t i = 0; i < calendar->cuts.count; i++) {
        struct interval cut = clip(calendar->cuts.items[i], period);

        while (cut.from_s < cut.to_s) {
            struct interval open = timetable_next(&calendar->windows, cut);

            excepted_s += open.to_s - open.from_s;
            cut.from_s = open.to_s;
        }
    }
    return excepted_s;
}

struct calendar_totals calendar_totals(const struct calendar *calendar, struct interval period)
{
    struct calendar_totals totals = {.excepted_s = count_excepted_s(calendar, period)};
    struct loan_cursor cursor = calendar_loans(calendar, period);

    for (struct loan loan; calendar_next_loan(&cursor, &loan); totals.loan_count++) {
        totals.promised_s += interval_overlap_s(loan_promised(&loan), period);
        totals.usable_s += interval_overlap_s(loan_usable(&loan), period);
    }
    return totals;
}

/* A loan that never closes is counted up to the end of the cursor's `search`. */
struct timetable_size calendar_size(const struct calendar *calendar, struct interval period,
                                    int64_t horizon_s)
{
    struct timetable_size rate =
        timetable_size_per_second(&calendar->windows, clip(period, calendar->bounds));
    struct interval search = search_range(calendar, (struct interval){period.from_s, horizon_s});
    double length_s = (double)interval_overlap_s(period, calendar->bounds);
    double walked_s =
        (double)interval_overlap_s(rate.is_unbroken ? search : period, calendar->bounds);

    return (struct timetable_size){rate.intervals * length_s, rate.steps * walked_s,
                                   rate.open_s * length_s, rate.is_unbroken};
}

static int64_t set_last_s(struct interval_set set)
{
    return set.count > 0 ? interval_last_named_s(set.items[set.count - 1]) : 0;
}

int64_t calendar_last_dated_s(const struct calendar *calendar)
{
    int64_t last_s = max64(set_last_s(calendar->windows.dated), set_last_s(calendar->cuts));

    return max64(0, max64(last_s, interval_last_named_s(calendar->bounds)));
}

#include "input/capacity/availability.h"

#include "input/capacity/windows.h"
#include "model/capacity/calendar.h"

/* At most this many loans of a calendar are examined, divided by the number of its cron lines. That
 * is about two years, even at one loan a minute. */
#define ENOUGH_LOANS 1000000

static bool read_bounds(const struct load *load, const struct yaml *map, struct calendar *calendar,
                        struct error *error)
{
    const struct yaml *from = yaml_get(map, "from"), *until = yaml_get(map, "until");
    struct interval first = {-NEVER_S, -NEVER_S}, last = {NEVER_S, NEVER_S};

    if (!windows_read_time(load, from, calendar->windows.zone, &first, error) ||
        !windows_read_time(load, until, calendar->windows.zone, &last, error))
        return false;
    calendar->bounds = (struct interval){first.from_s, last.to_s};
    return first.from_s < last.to_s ||
           field_error(error, until, "%s is not after from, %s; write a later until", until->text,
                       from->text);
}

static bool read_day(const struct load *load, const struct yaml *map, const struct zone *zone,
                     struct interval *day, struct error *error)
{
    const struct yaml *date = yaml_get(map, "date");

    if (!field_not_both(map, "date", "start", error) ||
        !field_not_both(map, "date", "end", error) ||
        !field_not_both(map, "date", "duration", error) ||
        !windows_read_time(load, date, zone, day, error))
        return false;
    return day->from_s < day->to_s ||
           field_error(error, date,
                       "%s is not a whole day; write a date alone, as 2026-05-01, or give start "
                       "and end in its place",
                       date->text);
}

static bool read_exception(const struct load *load, const struct yaml *map, const struct zone *zone,
                           struct calendar_exception *exception, struct error *error)
{
    static const char *const keys[] = {"date", "start", "end", "duration", "reason", "approved_by"};

    if (map->kind == YAML_MAP && !field_keys(map, keys, COUNT_OF(keys), error))
        return false;
    if (!yaml_get(map, "date") && !yaml_get(map, "start"))
        return field_error(error, map,
                           "this names no time; write {date: 2026-05-01} or "
                           "{start: 2026-05-12T01:00, end: 2026-05-12T03:00}");
    return field_remark(yaml_get(map, "reason"), &exception->reason, error) &&
           field_remark(yaml_get(map, "approved_by"), &exception->approved_by, error) &&
           (yaml_get(map, "date") ? read_day(load, map, zone, &exception->when, error)
                                  : windows_read_span(load, map, zone, &exception->when, error));
}

static bool read_exceptions(struct load *load, const struct yaml *node, struct calendar *calendar,
                            struct error *error)
{
    struct arena *arena = &load->scenario->arena;
    struct yaml_items list = yaml_as_list(node);
    struct calendar_exception *exceptions = arena_alloc(arena, list.count, sizeof *exceptions);
    struct interval *cuts = arena_alloc(arena, list.count, sizeof *cuts);

    for (uint32_t i = 0; i < list.count; i++) {
        if (!read_exception(load, &list.items[i], calendar->windows.zone, &exceptions[i], error))
            return false;
        cuts[i] = exceptions[i].when;
    }
    calendar->exceptions = exceptions;
    calendar->exception_count = list.count;
    calendar->cuts = interval_set_make(cuts, list.count);
    return true;
}

static bool read_windows(struct load *load, const struct yaml *map, struct timetable *windows,
                         struct error *error)
{
    static const struct interval throughout = {-NEVER_S, NEVER_S};
    const struct zone *zone = load->scenario->zone;

    if (!windows_read_zone(load, yaml_get(map, "timezone"), &zone, error))
        return false;
    *windows = (struct timetable){.zone = zone, .dated = {&throughout, 1}};
    return yaml_as_list(yaml_get(map, "windows")).count == 0 ||
           windows_read(load, yaml_get(map, "windows"), zone, windows, error);
}

/* Most often the calendar's dates are not those of the scenario, whose start was left out. */
void availability_warn_if_never_usable(struct load *load, const struct pool *pool)
{
    const struct scenario *scenario = load->scenario;
    struct interval run = {0, change_horizon_s(scenario)};
    struct loan_cursor cursor = calendar_loans(pool->calendar, run);
    struct loan loan;
    size_t seen = 0,
           most = 1 +
                  ENOUGH_LOANS / (size_t)max64((int64_t)pool->calendar->windows.recurring_count, 1);

    for (; seen < most && calendar_next_loan(&cursor, &loan); seen++)
        if (interval_overlap_s(loan_usable(&loan), run) > 0)
            return;
    if (seen > 0)
        load_note(load, true,
                  "pool \"%s\" is never usable: its prepare and return take up every window",
                  pool->name);
    else
        load_note(load, true,
                  "pool \"%s\" is never there: its calendar has no window in this scenario, which "
                  "starts at %s",
                  pool->name, date_rfc3339(scenario->zone, scenario->start_unix_s).text);
}

bool availability_read(struct load *load, const struct yaml *map, struct pool *pool,
                       struct error *error)
{
    static const char *const keys[] = {"timezone", "from",   "until",     "windows",
                                       "prepare",  "return", "exceptions"};

    if (field_is_none(map))
        return true;
    struct calendar *calendar = arena_alloc(&load->scenario->arena, 1, sizeof *calendar);

    if (!field_keys(map, keys, COUNT_OF(keys), error) ||
        !read_windows(load, map, &calendar->windows, error) ||
        !read_bounds(load, map, calendar, error) ||
        !field_duration(yaml_get(map, "prepare"), 0, &calendar->prepare_s, error) ||
        !field_duration(yaml_get(map, "return"), 0, &calendar->return_s, error) ||
        !read_exceptions(load, yaml_get(map, "exceptions"), calendar, error))
        return false;
    pool->calendar = calendar;
    return true;
}

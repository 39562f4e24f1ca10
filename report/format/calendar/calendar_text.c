#include <string.h>

#include "model/capacity/calendar.h"
#include "model/capacity/outage.h"
#include "report/format/calendar/calendar_report.h"
#include "report/format/grid.h"
#include "report/format/words.h"

struct clock {
    const struct zone *zone;
    int64_t start_unix_s;
};

static struct date_text time_of_day(struct clock clock, int64_t at_s)
{
    int64_t unix_s = clock.start_unix_s + at_s;

    return date_format(clock.zone, unix_s, unix_s % MINUTE_S ? "%H:%M:%S" : "%H:%M");
}

static struct date_text offset_at(struct clock clock, int64_t at_s)
{
    return date_format(clock.zone, clock.start_unix_s + at_s, "%z");
}

/* Thu 2026-01-08 22:00 +01:00 */
static struct word full_time(struct clock clock, int64_t at_s)
{
    if (llabs(at_s) >= NEVER_S)
        return word_printf("%s", at_s < 0 ? "long before" : "no end in sight");
    int64_t unix_s = clock.start_unix_s + at_s;
    struct date_text offset = offset_at(clock, at_s);

    return word_printf("%s %s %s", date_format(clock.zone, unix_s, "%a " DATE_DAY).text,
                       time_of_day(clock, at_s).text,
                       clock.zone ? word_printf("%.3s:%s", offset.text, offset.text + 3).text
                                  : "UTC");
}

/* Without its day and offset, where `beside_s` is near enough to tell them. */
static struct word short_time(struct clock clock, int64_t at_s, int64_t beside_s)
{
    if (llabs(at_s) >= NEVER_S)
        return word_printf("-");
    if (llabs(at_s - beside_s) >= DAY_S / 2 ||
        strcmp(offset_at(clock, at_s).text, offset_at(clock, beside_s).text) != 0)
        return full_time(clock, at_s);
    return word_printf("%s", time_of_day(clock, at_s).text);
}

static struct word length_of(struct interval interval)
{
    if (interval.from_s <= -NEVER_S || interval.to_s >= NEVER_S)
        return word_printf("-");
    return word_duration((double)(interval.to_s - interval.from_s));
}

static void add_loan(struct grid *grid, enum style style, struct clock clock,
                     const struct loan *loan, const char *usable)
{
    bool is_usable = loan->ready_s < loan->stop_s;

    grid_cell(grid, style, "%s", full_time(clock, loan->opens_s).text);
    grid_cell(grid, style, "%s",
              is_usable ? short_time(clock, loan->ready_s, loan->opens_s).text : "-");
    grid_cell(grid, style, "%s",
              is_usable ? short_time(clock, loan->stop_s, loan->closes_s).text : "-");
    grid_cell(grid, style, "%s", full_time(clock, loan->closes_s).text);
    grid_text(grid, usable);
}

static void print_loans(const struct terminal *terminal, const struct calendar *calendar,
                        struct clock clock, struct interval period)
{
    struct loan_cursor cursor = calendar_loans(calendar, period);
    struct grid grid = {.indent = 2};

    grid_column(&grid, ALIGN_LEFT, "Opens");
    grid_column(&grid, ALIGN_LEFT, "Ready");
    grid_column(&grid, ALIGN_LEFT, "Must stop");
    grid_column(&grid, ALIGN_LEFT, "Closes");
    grid_column(&grid, ALIGN_RIGHT, "Usable");
    for (struct loan loan; calendar_next_loan(&cursor, &loan);) {
        add_loan(&grid, STYLE_PLAIN, clock, &loan, length_of(loan_usable(&loan)).text);
        if (clock.zone)
            add_loan(&grid, STYLE_DIM, (struct clock){NULL, clock.start_unix_s}, &loan, "");
    }
    terminal_newline(terminal);
    grid_print(&grid, terminal);
}

/* A table that may turn out to have no rows. */
static void print_if_any(const struct terminal *terminal, struct grid *grid)
{
    if (grid->cells.count > grid->columns.count)
        terminal_newline(terminal);
    grid_print(grid, terminal);
}

static void print_exceptions(const struct terminal *terminal, const struct calendar *calendar,
                             struct clock clock, struct interval period)
{
    struct grid grid = {.indent = 2};

    grid_column(&grid, ALIGN_LEFT, "Exception from");
    grid_column(&grid, ALIGN_LEFT, "Until");
    grid_column(&grid, ALIGN_NAME, "Reason");
    grid_column(&grid, ALIGN_NAME, "Approved by");
    for (size_t i = 0; i < calendar->exception_count; i++) {
        const struct calendar_exception *exception = &calendar->exceptions[i];

        if (interval_overlap_s(exception->when, period) == 0)
            continue;
        grid_text(&grid, full_time(clock, exception->when.from_s).text);
        grid_text(&grid, full_time(clock, exception->when.to_s).text);
        grid_text(&grid, exception->reason ? exception->reason : "");
        grid_text(&grid, exception->approved_by ? exception->approved_by : "");
    }
    print_if_any(terminal, &grid);
}

static struct word hours(int64_t length_s)
{
    return word_amount((double)length_s / (double)HOUR_S);
}

static void print_totals(const struct terminal *terminal, const struct pool *pool,
                         struct calendar_totals totals)
{
    terminal_paragraph(
        terminal, STYLE_BOLD, "%s: %s hours promised in %s, %s usable (%s).", pool->name,
        hours(totals.promised_s).text, word_counted((double)totals.loan_count, "interval").text,
        hours(totals.usable_s).text,
        word_percent(100.0 * (double)totals.usable_s / (double)totals.promised_s).text);
    terminal_paragraph(
        terminal, STYLE_PLAIN,
        "That is %s usable GPU-hours. Each interval takes %s to prepare and %s to return.%s",
        word_amount(gpu_time_hours(gpu_time_of(pool->mgpus, totals.usable_s))).text,
        word_exact_duration(pool->calendar->prepare_s).text,
        word_exact_duration(pool->calendar->return_s).text,
        totals.excepted_s > 0 ? word_printf(" Exceptions took %s hours off the windows.",
                                            hours(totals.excepted_s).text)
                                    .text
                              : "");
}

static void print_pool(const struct terminal *terminal, const struct scenario *scenario,
                       const struct pool *pool, struct interval period)
{
    const struct calendar *calendar = pool->calendar;
    struct clock clock = {calendar->windows.zone, scenario->start_unix_s};
    struct calendar_totals totals = calendar_totals(calendar, period);

    terminal_newline(terminal);
    if (totals.loan_count == 0) {
        terminal_paragraph(terminal, STYLE_WARN, "%s: not there at all in this time.", pool->name);
    } else {
        print_totals(terminal, pool, totals);
        print_loans(terminal, calendar, clock, period);
    }
    print_exceptions(terminal, calendar, clock, period);
}

static struct word describe_place(const struct pool *pool, struct host_range where)
{
    const char *noun = pool->kind == POOL_CUBES ? "cube" : "node";
    int host_count = __builtin_popcount(where.hosts);
    struct word nodes = where.node_count == 1
                            ? word_printf("%s %u", noun, where.first_node)
                            : word_printf("%ss %u-%u", noun, where.first_node,
                                          where.first_node + where.node_count - 1);

    if (pool->kind != POOL_CUBES || host_count == CUBE_HOSTS)
        return nodes;
    return word_printf("%s of %s", word_counted(host_count, "host").text, nodes.text);
}

static void print_outages(const struct terminal *terminal, const struct scenario *scenario,
                          struct interval period)
{
    struct clock clock = {scenario->zone, scenario->start_unix_s};
    struct grid grid = {.indent = 2};

    grid_column(&grid, ALIGN_LEFT, "Outage from");
    grid_column(&grid, ALIGN_RIGHT, "For");
    grid_column(&grid, ALIGN_NAME, "Pool");
    grid_column(&grid, ALIGN_LEFT, "Where");
    grid_column(&grid, ALIGN_LEFT, "State");
    grid_column(&grid, ALIGN_NAME, "Reason");
    for (size_t i = 0; i < scenario->changes.outage_count; i++) {
        const struct outage *outage = &scenario->changes.outages[i];
        const struct pool *pool = &scenario->pools[outage->where.pool];

        if (interval_overlap_s(outage->when, period) == 0)
            continue;
        grid_text(&grid, full_time(clock, outage->when.from_s).text);
        grid_text(&grid, outage->when.to_s < NEVER_S ? length_of(outage->when).text : "ever");
        grid_text(&grid, pool->name);
        grid_text(&grid, describe_place(pool, outage->where).text);
        grid_text(&grid, outage_names[outage->kind]);
        grid_text(&grid, outage->reason ? outage->reason : "");
    }
    print_if_any(terminal, &grid);
}

void calendars_print(const struct terminal *terminal, const struct scenario *scenario,
                     struct interval period)
{
    struct clock clock = {scenario->zone, scenario->start_unix_s};
    bool has_calendar = false;

    terminal_paragraph(terminal, STYLE_PLAIN, "%s, from %s to %s", scenario->name,
                       full_time(clock, period.from_s).text, full_time(clock, period.to_s).text);
    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        if (scenario->pools[pool].calendar) {
            print_pool(terminal, scenario, &scenario->pools[pool], period);
            has_calendar = true;
        }
    if (!has_calendar)
        terminal_paragraph(terminal, STYLE_PLAIN,
                           "No pool has an `availability`, so all are there throughout.");
    print_outages(terminal, scenario, period);
}

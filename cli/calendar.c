#include "model/capacity/calendar.h"
#include "cli/common/shared.h"
#include "report/format/calendar/calendar_report.h"

#define OPEN_ENDED_S (4 * WEEK_S)

static const struct flag flags[] = {
    {"--from", "TIME", "list from this date or time; default: the scenario's start", false},
    {"--to", "TIME", "list up to this date or time; default: the scenario's end", false},
    {0},
};

static int64_t default_end_s(const struct scenario *scenario, int64_t from_s)
{
    if (from_s < scenario->duration_s && scenario->duration_s < NEVER_S)
        return scenario->duration_s;
    return max64(from_s, change_last_dated_s(scenario)) + OPEN_ENDED_S;
}

static bool read_period(const struct arguments *arguments, const struct scenario *scenario,
                        struct interval *period, struct error *error)
{
    period->from_s = 0;
    if (!argument_time(arguments, "--from", scenario->zone, scenario->start_unix_s, &period->from_s,
                       error))
        return false;
    period->to_s = min64(default_end_s(scenario, period->from_s), period->from_s + MAX_TIME_S);
    if (!argument_time(arguments, "--to", scenario->zone, scenario->start_unix_s, &period->to_s,
                       error))
        return false;
    if (period->to_s - period->from_s > MAX_TIME_S)
        return error_input(error, "--to: that is over 100 years to list; give an earlier time");
    return period->from_s < period->to_s ||
           error_input(error, "--to: the list begins at %s; give a later time",
                       date_rfc3339(scenario->zone, scenario->start_unix_s + period->from_s).text);
}

static bool check_size(const struct scenario *scenario, struct interval period, struct error *error)
{
    double intervals = 0;

    for (uint32_t pool = 0; pool < scenario->pool_count; pool++) {
        if (!scenario->pools[pool].calendar)
            continue;

        struct timetable_size size =
            calendar_size(scenario->pools[pool].calendar, period, period.to_s);
        size.intervals = intervals += size.intervals;
        if (!timetable_size_check(size, error))
            return error_input(error, "--to: %s", error->text);
    }
    return true;
}

static void print_calendars(const struct scenario *scenario, struct interval period, bool as_json)
{
    if (as_json) {
        struct json_writer json = {.file = stdout};

        json_open_object(&json, NULL);
        calendars_put_json(&json, scenario, period);
        json_close(&json);
    } else {
        struct terminal terminal = terminal_open(stdout);

        calendars_print(&terminal, scenario, period);
    }
}

static bool run(const struct arguments *arguments, struct error *error)
{
    struct opened_scenario opened;
    struct interval period;

    if (!scenario_open(&opened, arguments, arguments->operands.items[0], NULL, error))
        return false;
    bool is_valid = read_period(arguments, opened.scenario, &period, error) &&
                    check_size(opened.scenario, period, error);

    if (is_valid)
        print_calendars(opened.scenario, period, argument_given(arguments, "--json"));
    scenario_close(&opened);
    return is_valid;
}

const struct command calendar_command = {
    .name = "calendar",
    .operands = "SCENARIO",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "list when each pool is available, with its exceptions and outages",
    .details = "Each interval is shown in local time and in UTC: when it opens, is ready for jobs, "
               "must stop and closes. Nothing is simulated. A scenario with no duration is listed "
               "until four weeks after the last date that it names.",
    .example = "calendar overnight.yaml\n"
               "calendar overnight.yaml --from 2026-03-27 --to 2026-03-31 --json",
    .flags = {flags, scenario_flags, json_flags},
    .run = run,
};

#include "tests/support/unit.h"

#include <string.h>

#include "base/calendar/cron.h"

static const struct firing_row {
    const char *name, *line, *zone;
    int month, day;      /* of 2026, from whose midnight the firings are listed */
    const char *want[4]; /* local month, day and time */
} firings[] = {
    {"weeknights", "0 22 * * 1-5", "UTC", 1, 8, {"01-08 22:00", "01-09 22:00", "01-12 22:00"}},
    {"now counts", "@daily", "UTC", 1, 8, {"01-08 00:00", "01-09 00:00"}},
    {"lists and steps",
     "10,50 */12 * * *",
     "UTC",
     1,
     8,
     {"01-08 00:10", "01-08 00:50", "01-08 12:10"}},
    {"a step from a start",
     "45/10 23 * * *",
     "UTC",
     1,
     8,
     {"01-08 23:45", "01-08 23:55", "01-09 23:45"}},
    {"names", "0 0 * Feb SAT-sun", "UTC", 1, 8, {"02-01 00:00", "02-07 00:00", "02-08 00:00"}},
    {"7 is Sunday", "0 0 * * 7", "UTC", 1, 8, {"01-11 00:00", "01-18 00:00"}},
    {"either day", "0 0 13 * fri", "UTC", 1, 8, {"01-09 00:00", "01-13 00:00", "01-16 00:00"}},
    {"a step restricts", "0 0 */10 * 5", "UTC", 1, 8, {"01-09 00:00", "01-11 00:00"}},
    {"short months", "0 0 31 * *", "UTC", 1, 8, {"01-31 00:00", "03-31 00:00", "05-31 00:00"}},
    {"a leap day", "0 0 29 2 *", "UTC", 1, 8, {"02-29 00:00", "02-29 00:00"}},
    {"a gap fires once", "0,30 2 * * *", "Europe/Paris", 3, 29, {"03-29 03:00", "03-30 02:00"}},
    {"a repeat fires once", "30 2,3 * * *", "Europe/Paris", 10, 25, {"10-25 02:30", "10-25 03:30"}},
};

static void fires_in_turn(void **state)
{
    const struct firing_row *row = *state;
    struct arena arena = {0};
    const struct zone *zone;
    struct error error;
    struct cron cron;

    assert_true(zone_load(&arena, row->zone, (struct place){0}, &zone, &error));
    assert_true(cron_parse(row->line, &cron, &error));
    struct civil first_day = {.year = 2026, .month = row->month, .day = row->day};
    int64_t unix_s = zone_to_unix_s(zone, civil_to_local_s(first_day));

    for (const char *const *want = row->want; *want; want++, unix_s++) {
        unix_s = cron_next_unix_s(&cron, zone, unix_s);
        assert_string_equal(date_format(zone, unix_s, "%m-%d %H:%M").text, *want);
        assert_int_equal(cron_next_unix_s(&cron, zone, unix_s), unix_s);
    }
    arena_free(&arena);
}

static const struct refusal_row {
    const char *line, *want;
} refusals[] = {
    {"0 22 * *", "needs 5 fields, not 4"},
    {"0 0 22 * * *", "needs 5 fields, not 6"},
    {"60 * * * *", "the minute \"60\" is not valid; write 0 to 59"},
    {"0 24 * * *", "the hour \"24\" is not valid; write 0 to 23"},
    {"0 99999999999999999999 * * *", "the hour"},
    {"0 0 0 * *", "the day of month \"0\""},
    {"0 0 L * *", "the day of month \"L\""},
    {"0 0 * 13 *", "1 to 12 or jan to dec"},
    {"0 0 * * 8", "the weekday \"8\""},
    {"0 0 * * mo", "the weekday \"mo\""},
    {"0 0 * * 1#2", "the weekday \"1#2\""},
    {"0 1, * * *", "the hour \"1,\""},
    {"0 1- * * *", "the hour \"1-\""},
    {"0 22-6 * * *", "runs backwards; to wrap round, write 22-23,0-6"},
    {"*/0 * * * *", "bad step"},
    {"*/90 * * * *", "write one from 1 to 59"},
    {"0 0 30 2 *", "never fires"},
};

static void is_refused(void **state)
{
    const struct refusal_row *row = *state;
    struct error error;
    struct cron cron;

    assert_false(cron_parse(row->line, &cron, &error));
    if (!strstr(error.text, row->want))
        fail_msg("%s", error.text);
}

int main(void)
{
    return run_rows(firings, fires_in_turn) + run_rows(refusals, is_refused);
}

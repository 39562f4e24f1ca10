#include "tests/support/unit.h"

#include "base/calendar/timetable.h"

static const struct joining_row {
    const char *name, *line, *zone;
    int64_t length_s;
    bool joins_all_day;
} joinings[] = {
    {"every minute", "* * * * *", "UTC", MINUTE_S, true},
    {"a repeated hour is a gap", "*/5 * * * *", "Europe/Paris", 5 * MINUTE_S, true},
    {"half an hour repeats", "*/10 0-3 * * *", "Australia/Lord_Howe", 10 * MINUTE_S, true},
    {"midnight is skipped", "*/30 0,23 * * *", "Africa/Cairo", 23 * HOUR_S, true},
    {"the last hour repeats", "*/60 */1 * * 6", "America/Santiago", HOUR_S, true},
    {"the last of a day is skipped", "30 1,2 * * *", "Europe/Paris", HOUR_S, true},
    {"a second short", "*/15 9-17 * * 1-5", "UTC", 15 * MINUTE_S - 1, false},
    {"a break for lunch", "0 9-11,13-17 * * *", "UTC", HOUR_S, false},
};

static void a_day_taken_whole_is_its_windows_joined(void **state)
{
    const struct joining_row *row = *state;
    struct arena arena = {0};
    struct error error;
    struct cron cron;
    struct timetable quick = {.origin_unix_s = 1767225600 /* 2026 */, .recurring_count = 1};

    assert_true(cron_parse(row->line, &cron, &error));
    assert_true(zone_load(&arena, row->zone, (struct place){0}, &quick.zone, &error));

    struct recurring_window whole = recurring_window_make(cron, row->length_s);
    struct recurring_window singly = {cron, row->length_s, .joins_all_day = false};
    struct timetable plain = quick;

    quick.recurring = &whole;
    plain.recurring = &singly;
    assert_int_equal(whole.joins_all_day, row->joins_all_day);
    for (struct interval left = {0, 365 * DAY_S}; left.from_s < left.to_s;) {
        struct interval got = timetable_next(&quick, left), want = timetable_next(&plain, left);

        assert_int_equal(got.from_s, want.from_s);
        assert_int_equal(got.to_s, want.to_s);
        left.from_s = want.to_s;
    }
    arena_free(&arena);
}

int main(void)
{
    return run_rows(joinings, a_day_taken_whole_is_its_windows_joined);
}

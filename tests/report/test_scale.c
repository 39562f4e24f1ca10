#include "tests/support/unit.h"

#include <math.h>

#include "base/random/random.h"
#include "base/zone.h"
#include "report/format/chart/scale.h"
#include "report/format/prose.h"

static void assert_labels(const struct scale *scale, size_t most, const char *want)
{
    struct ticks ticks = scale_ticks(scale, most);
    struct prose labels = {0};

    for (size_t i = 0; i < ticks.count; i++)
        prose_add(&labels, "%s%s%s%s", i ? "|" : "", ticks.items[i].label.text,
                  *ticks.items[i].context.text ? "/" : "", ticks.items[i].context.text);
    assert_string_equal(labels.text, want);
    free(labels.text);
}

static const struct amount_row {
    const char *name;
    enum scale_kind kind;
    double low, high;
    const char *want;
} amount_rows[] = {
    {"a range widens to round ends", SCALE_NUMBER, 0, 768, "0|200|400|600|800"},
    {"tenths are exact", SCALE_NUMBER, 0, 0.3, "0|0.1|0.2|0.3"},
    {"nothing still has an axis", SCALE_NUMBER, 0, 0, "0|0.5|1.0"},
    {"large numbers are short", SCALE_NUMBER, 0, 2.5e6, "0|1M|2M|3M"},
    {"durations step by the clock", SCALE_DURATION, 0, 5000, "0|30m|1h|1h30m"},
    {"changes go both ways", SCALE_DURATION, -7200, 1800, "-2h|-1h|0|1h"},
};

static void check_amounts(void **state)
{
    const struct amount_row *row = *state;
    struct scale scale = scale_around(row->kind, row->low, row->high, 5);

    assert_labels(&scale, 5, row->want);
}

static const struct date_row {
    const char *name;
    const char *zone;
    struct civil start;
    int64_t length_s;
    const char *want;
} date_rows[] = {
    {"the day stands under its first hour",
     "UTC",
     {2026, 1, 5, 17, 0, 0},
     14 * HOUR_S,
     "18:00/5 Jan|21:00|00:00/6 Jan|03:00|06:00"},
    {"hours are round in the zone",
     "Asia/Kolkata",
     {2026, 1, 5, 0, 30, 0},
     3 * HOUR_S,
     "01:00/5 Jan|02:00|03:00"},
    {"a skipped hour is not marked",
     "Europe/Paris",
     {2026, 3, 29, 0, 0, 0},
     3 * HOUR_S,
     "00:00/29 Mar|01:00|03:00|04:00"},
    {"weeks begin on Monday",
     "UTC",
     {2026, 3, 4, 0, 0, 0},
     28 * DAY_S,
     "9 Mar/2026|16 Mar|23 Mar|30 Mar"},
    {"months carry their year",
     "UTC",
     {1969, 10, 15, 0, 0, 0},
     120 * DAY_S,
     "Nov/1969|Dec|Jan/1970|Feb"},
    {"the longest run has ticks",
     "UTC",
     {2026, 1, 5, 0, 0, 0},
     MAX_TIME_S,
     "2040|2060|2080|2100|2120"},
};

static void check_dates(void **state)
{
    const struct date_row *row = *state;
    struct scenario *scenario = scenario_create();
    struct error error;

    assert_true(zone_load(&scenario->arena, row->zone, (struct place){0}, &scenario->zone, &error));
    scenario->start_unix_s = zone_to_unix_s(scenario->zone, civil_to_local_s(row->start));

    struct scale scale = scale_of_run(&(struct record){scenario, .end_s = row->length_s});

    assert_labels(&scale, 5, row->want);
    scenario_destroy(scenario);
}

static void any_range_fits_and_has_ticks_at_both_ends(void **state)
{
    (void)state;
    struct random random = random_start(1);

    for (int i = 0; i < 2000; i++) {
        double size = pow(10, 12 * random_unit(&random) - 3);
        double low = size * (random_unit(&random) - 0.5), high = low + size * random_unit(&random);
        size_t most = 3 + random_below(&random, MAX_TICKS - 2);
        struct scale scale = scale_around(i % 2 ? SCALE_NUMBER : SCALE_DURATION, low, high, most);
        struct ticks ticks = scale_ticks(&scale, most);

        assert_true(scale.low <= low && high <= scale.high);
        assert_in_range(ticks.count, 2, most);
        assert_true(fabs(scale_share(&scale, ticks.items[0].at)) < 1e-6);
        assert_true(fabs(scale_share(&scale, ticks.items[ticks.count - 1].at) - 1) < 1e-6);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_range_fits_and_has_ticks_at_both_ends)};

    return run_rows(amount_rows, check_amounts) + run_rows(date_rows, check_dates) +
           cmocka_run_group_tests(tests, NULL, NULL);
}

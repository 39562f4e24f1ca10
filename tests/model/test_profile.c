#include "tests/support/unit.h"

#include "base/units.h"
#include "model/profile/profile.h"

/* 80% for 10 seconds, no reading for 5, then 20%. */
static const struct row {
    const char *name;
    int64_t period_s;
    struct interval span;
    int32_t want_ppm; /* at the span's start */
    int64_t want_until_s;
    struct profile_totals want;
} rows[] = {
    {"within a step", 0, {2, 5}, 800000, 10, {3, 2400000}},
    {"a step excludes its end", 0, {10, 15}, NO_READING, 15, {0, 0}},
    {"a gap counts for nothing", 0, {9, 16}, 800000, 10, {2, 1000000}},
    {"an empty span", 0, {7, 7}, 800000, 10, {0, 0}},
    {"the last step lasts", 0, {100, 110}, 200000, NEVER_S, {10, 2000000}},
    {"the last step of a lap ends with it", 20, {15, 20}, 200000, 20, {5, 1000000}},
    {"a lap begins again", 20, {20, 21}, 800000, 30, {1, 800000}},
    {"across laps", 20, {19, 61}, 200000, 20, {32, 19000000}},
    {"a century of laps",
     20,
     {0, MAX_TIME_S},
     800000,
     10,
     {MAX_TIME_S / 20 * 15, MAX_TIME_S / 20 * 9000000}},
};

static void check_row(void **state)
{
    const struct row *row = *state;
    struct profile_step steps[] = {
        {.from_s = 0, .reading = {800000, 0}},
        {.from_s = 10, .reading = {NO_READING, 0}},
        {.from_s = 15, .reading = {200000, 0}},
    };
    struct profile profile = profile_make(steps, COUNT_OF(steps), row->period_s);
    struct profile_totals totals = profile_between(&profile, row->span.from_s, row->span.to_s);
    int64_t until_s;

    assert_int_equal(profile_reading(&profile, row->span.from_s, &until_s).gpu_ppm, row->want_ppm);
    assert_int_equal(until_s, row->want_until_s);
    assert_int_equal(totals.measured_s, row->want.measured_s);
    assert_int_equal(totals.busy_ppm_s, row->want.busy_ppm_s);
}

int main(void)
{
    return run_rows(rows, check_row);
}

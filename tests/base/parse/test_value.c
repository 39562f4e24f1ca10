#include "tests/support/unit.h"

#include <math.h>
#include <string.h>

#include "base/parse/value.h"
#include "base/random/random.h"
#include "base/suggest.h"
#include "base/zone.h"

typedef bool parser(const char *text, int64_t *value, struct error *error);

static bool whole(const char *text, int64_t *value, struct error *error)
{
    return value_whole(text, -5, 10000000, value, error);
}

static bool thousandths(const char *text, int64_t *value, struct error *error)
{
    return value_scaled(text, 1000, 10000, value, error);
}

static bool per_day(const char *text, int64_t *value, struct error *error)
{
    double per_second = 0;
    bool is_read = value_rate(text, &per_second, error);

    *value = llround(per_second * DAY_S);
    return is_read;
}

static bool priorities(const char *text, int64_t *value, struct error *error)
{
    uint32_t set = 0;
    bool is_read = value_set(text, 1, 9, &set, error);

    *value = set;
    return is_read;
}

static bool truth(const char *text, int64_t *value, struct error *error)
{
    bool is_true = false;
    bool is_read = value_bool(text, &is_true, error);

    *value = is_true;
    return is_read;
}

static bool queue(const char *text, int64_t *value, struct error *error)
{
    static const char *const words[] = {"fifo", "best_effort"};
    int index = 0;
    bool is_read = value_keyword(text, words, COUNT_OF(words), &index, error);

    *value = index;
    return is_read;
}

static bool moment(const char *text, int64_t *value, struct error *error)
{
    struct moment read = {0};
    bool is_read = value_moment(text, NULL, &read, error);

    *value = read.at_s;
    return is_read;
}

#define DAY INT64_C(1773446400) /* 2026-03-14 */
#define TIME (DAY + 17 * HOUR_S + 5 * MINUTE_S)

static const struct row {
    const char *text;
    parser *parse;
    int64_t value;
    const char *refusal;
} rows[] = {
    {" +8 ", whole, .value = 8},
    {"-3", whole, .value = -3},
    {"8.0", whole, .value = 8},
    {"1.2e3", whole, .value = 1200},
    {"1_000", whole, .value = 1000},
    {"1\u00a0000", whole, .value = 1000},
    {"1,000,000", whole, .value = 1000000},
    {"1.000.000", whole, .value = 1000000},
    {"1,000", whole, .refusal = "decimal comma or one between thousands"},
    {"8.5", whole, .refusal = "not a whole number"},
    {"8.00000000000000000001", whole, .refusal = "not a whole number"},
    {"1-5", whole, .refusal = "not a whole number"},
    {"1 5", whole, .refusal = "not a whole number"},
    {"0x10", whole, .refusal = "not a whole number"},
    {"", whole, .refusal = "it is empty"},
    {"\uff18", whole, .refusal = "plain ASCII"},
    {"18446744073709551624", whole, .refusal = "from -5 to 10000000"},
    {"1e9999999999", whole, .refusal = "out of range"},

    {"0.1", thousandths, .value = 100},
    {".5", thousandths, .value = 500},
    {"0,125", thousandths, .value = 125},
    {"1.500", thousandths, .value = 1500},
    {"1,234.5", thousandths, .value = 1234500},
    {"1.234,5", thousandths, .value = 1234500},
    {"0.3335", thousandths, .value = 334},
    {"0.0001", thousandths, .refusal = "the least above 0 is 0.001"},
    {"-1", thousandths, .refusal = "negative"},
    {"nan", thousandths, .refusal = "not a number"},
    {"10000.001", thousandths, .refusal = "the limit is 10000"},

    {"12,5\u00a0%", value_percent, .value = 125000},
    {"100.01", value_percent, .refusal = "from 0 to 100"},
    {"80GiB", value_size, .value = INT64_C(80) << 30},
    {"0.5 tb", value_size, .value = 500000000000},
    {"80", value_size, .refusal = "with its unit"},

    {"90", value_duration, .value = 90},
    {"0.5", value_duration, .value = 1},
    {"1.5h", value_duration, .value = 5400},
    {"1,5 Hours", value_duration, .value = 5400},
    {"2d12h", value_duration, .value = 216000},
    {"1w", value_duration, .value = 604800},
    {"1499ms", value_duration, .value = 1},
    {"01:30:00", value_duration, .value = 5400},
    {"100:00:00", value_duration, .value = 360000},
    {"2-12:00:00", value_duration, .value = 216000},
    {"2-12:00", value_duration, .value = 216000},
    {"03:20.500", value_duration, .value = 201},
    {"1 day, 0:00:05", value_duration, .value = 86405},
    {"P1DT90M", value_duration, .value = 91800},
    {"36525d", value_duration, .value = MAX_TIME_S},
    {"36525d1s", value_duration, .refusal = "100 years"},
    {"1e300w", value_duration, .refusal = "100 years"},
    {"1:30", value_duration, .refusal = "write 1h30m or 1m30s"},
    {"-5m", value_duration, .refusal = "negative"},
    {"1h30", value_duration, .refusal = "not a duration"},
    {"5m5m", value_duration, .refusal = "not a duration"},
    {"2-12", value_duration, .refusal = "not a duration"},
    {"1:61:00", value_duration, .refusal = "not a duration"},
    {"P1M", value_duration, .refusal = "not a duration"},

    {"12/h", per_day, .value = 288},
    {"3 / 10m", per_day, .value = 432},
    {"2 per day", per_day, .value = 2},
    {"12", per_day, .refusal = "not a rate"},
    {"12/60", per_day, .refusal = "not a rate"},
    {"1/0s", per_day, .refusal = "not a rate"},

    {"1, 3-4", priorities, .value = 0x1a},
    {"3-1", priorities, .refusal = "write 1-3"},
    {"0-3", priorities, .refusal = "use 1 to 9"},
    {"1-", priorities, .refusal = "a range such as"},
    {"Yes", truth, .value = 1},
    {"OFF", truth, .value = 0},
    {"-1", truth, .refusal = "true or false"},
    {"Best-Effort", queue, .value = 1},
    {"fiof", queue, .refusal = "not one of fifo or best_effort; did you mean \"fifo\"?"},

    {"2026-03-14", moment, .value = DAY},
    {"2026-03-14T17:05", moment, .value = TIME},
    {"2026-03-14 17:04:59.5Z", moment, .value = TIME},
    {"2026-03-14T22:35:00+05:30", moment, .value = TIME},
    {"2026-03-14 09:05:00 -0800 PST", moment, .value = TIME},
    {"2026/3/14 17:05:00.120", moment, .value = TIME},
    {"20260314T170500Z", moment, .value = TIME},
    {"14/03/2026 17:05", moment, .value = TIME},
    {"3/14/26 5:05 PM", moment, .value = TIME},
    {"3/14/2026 12:00 am", moment, .value = DAY},
    {"04.03.2026", moment, .value = DAY - 10 * DAY_S},
    {"03/03/2026", moment, .value = DAY - 11 * DAY_S},
    {"14-Mar-26", moment, .value = DAY},
    {"March 14th, 2026", moment, .value = DAY},
    {"Sat, 14 Mar 2026 17:05:00 GMT", moment, .value = TIME},
    {"Sat Mar 14 17:05:00 2026", moment, .value = TIME},
    {"2026-03-13T24:00", moment, .value = DAY},
    {"2-12:00:00", moment, .value = 216000},
    {"03/04/2026", moment, .refusal = "the day or the month first"},
    {"2026-02-29", moment, .refusal = "does not exist"},
    {"2026-03-14 25:00", moment, .refusal = "no valid time of day"},
    {"2026-03-14 17:05 CST", moment, .refusal = "abbreviation"},
    {"2026-03-14T17:05x", moment, .refusal = "not a date"},
};

static void check_row(void **state)
{
    const struct row *row = *state;
    struct error error = {0};
    int64_t value = -99;
    bool is_read = row->parse(row->text, &value, &error);

    if (row->refusal ? is_read || !strstr(error.text, row->refusal) : !is_read)
        fail_msg("got %lld: %s", (long long)value, error.text);
    if (is_read)
        assert_int_equal(value, row->value);
}

static const struct slip {
    const char *typed, *meant;
} slips[] = {
    {"priorty", "priority"},     {"GPUS", "gpus"}, {"gpsu", "gpus"},
    {"timeout", "idle_timeout"}, {"colour", NULL}, {"x", NULL},
};

static void check_slip(void **state)
{
    static const char *const words[] = {"gpus", "priority", NULL, "idle_timeout", "count"};
    const struct slip *slip = *state;
    const char *likely = suggest(slip->typed, words, COUNT_OF(words));

    assert_string_equal(likely ? likely : "", slip->meant ? slip->meant : "");
}

static void a_day_ends_by_its_own_zone(void **state)
{
    (void)state;
    struct arena arena = {0};
    struct error error;
    const struct zone *paris;
    struct moment day;

    assert_true(zone_load(&arena, "Europe/Paris", (struct place){0}, &paris, &error));
    assert_true(value_moment("2026-03-29", paris, &day, &error));
    assert_int_equal(day.at_s, DAY + 15 * DAY_S - HOUR_S);
    assert_int_equal(day.until_s - day.at_s, 23 * HOUR_S);
    arena_free(&arena);
}

static void random_values_read_back_in_every_spelling(void **state)
{
    (void)state;
    struct random random = random_start(1);
    struct error error;
    char text[64];
    int64_t value;

    for (int round = 0; round < 5000; round++) {
        long long s = (long long)random_below(&random, MAX_TIME_S / 2);

        snprintf(text, sizeof text,
                 round % 2 ? "%lld-%02lld:%02lld:%02lld" : "%lldd %lldh%lldm%llds", s / 86400,
                 s / 3600 % 24, s / 60 % 60, s % 60);
        assert_true(value_duration(text, &value, &error) && value == s);
        snprintf(text, sizeof text, "%lld.%03lld", s % 10000, s % 997);
        assert_true(thousandths(text, &value, &error) && value == s % 10000 * 1000 + s % 997);
        assert_true(moment(date_format(NULL, s, "%a %d %B %Y, %I:%M:%S %p").text, &value, &error));
        assert_int_equal(value, s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_day_ends_by_its_own_zone),
        cmocka_unit_test(random_values_read_back_in_every_spelling),
    };
    return run_rows(rows, check_row) + run_rows(slips, check_slip) +
           cmocka_run_group_tests(tests, NULL, NULL);
}

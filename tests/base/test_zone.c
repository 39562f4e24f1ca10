#include "tests/support/unit.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/random/random.h"
#include "base/zone/table.h"

#define YEAR_S (365 * DAY_S)

static const struct zone *load(struct arena *arena, const char *name)
{
    const struct zone *zone;
    struct error error;

    if (!zone_load(arena, name, (struct place){0}, &zone, &error))
        fail_msg("%s", error.text);
    return zone;
}

static void civil_dates_agree_with_the_c_library(void **state)
{
    (void)state;
    for (int64_t day = -CIVIL_CYCLE_DAYS; day < CIVIL_CYCLE_DAYS; day++) {
        time_t local_s = day * DAY_S + llabs(day * 7919) % DAY_S;
        struct civil civil = civil_from_local_s(local_s);
        struct tm want;

        gmtime_r(&local_s, &want);
        struct civil wanted = {want.tm_year + 1900, want.tm_mon + 1, want.tm_mday,
                               want.tm_hour,        want.tm_min,     want.tm_sec};

        assert_memory_equal(&civil, &wanted, sizeof civil);
        assert_true(civil_is_valid(civil));
        assert_int_equal(civil_weekday(local_s), want.tm_wday);
        assert_int_equal(civil_to_local_s(civil), local_s);
    }
    assert_false(civil_is_valid((struct civil){.year = 2100, .month = 2, .day = 29}));
}

static const struct zone_row {
    const char *name;
} zones[] = {
    {"Europe/Paris"}, {"Australia/Lord_Howe"}, {"Africa/Cairo"},     {"Africa/Casablanca"},
    {"America/Nuuk"}, {"America/Santiago"},    {"Europe/Dublin"},    {"Asia/Kathmandu"},
    {"Asia/Gaza"},    {"Pacific/Apia"},        {"Antarctica/Troll"}, {"Etc/GMT+4"},
};

/* Over 1,000 years, so past both the listed changes and the first cycle of the rule. */
static void zone_agrees_with_the_c_library(void **state)
{
    const struct zone_row *row = *state;
    struct arena arena = {0};
    const struct zone *zone = load(&arena, row->name);
    struct random random = random_start(1);

    setenv("TZ", row->name, 1);
    tzset();
    for (int i = 0; i < 20000; i++) {
        time_t unix_s = (time_t)random_below(&random, (i % 2 ? 1000 : 80) * YEAR_S);
        struct tm want;

        localtime_r(&unix_s, &want);
        assert_int_equal(zone_to_local_s(zone, unix_s) - unix_s, want.tm_gmtoff);
        assert_string_equal(date_format(zone, unix_s, "%Z").text, want.tm_zone);
        int64_t first_unix_s = zone_to_unix_s(zone, unix_s + want.tm_gmtoff);

        assert_true(first_unix_s <= unix_s);
        assert_int_equal(zone_to_local_s(zone, first_unix_s), unix_s + want.tm_gmtoff);
    }
    arena_free(&arena);
}

static const struct local_row {
    const char *name, *zone;
    struct civil local;
    const char *want;
} locals[] = {
    {"UTC needs no table", "utc", {2026, 3, 29, 2, 30, 0}, "2026-03-29T02:30:00Z"},
    {"any letter case", "europe/paris", {2026, 1, 8, 22, 0, 0}, "2026-01-08T22:00:00+01:00"},
    {"a gap", "Europe/Paris", {2026, 3, 29, 2, 30, 0}, "2026-03-29T03:00:00+02:00"},
    {"a repeat", "Europe/Paris", {2026, 10, 25, 2, 30, 0}, "2026-10-25T02:30:00+02:00"},
    {"after a repeat", "Europe/Paris", {2026, 10, 25, 3, 0, 0}, "2026-10-25T03:00:00+01:00"},
    {"a gap in a later cycle", "Europe/Paris", {2826, 3, 29, 2, 1, 0}, "2826-03-29T03:00:00+02:00"},
    {"half an hour", "Australia/Lord_Howe", {2025, 10, 5, 2, 10, 0}, "2025-10-05T02:30:00+11:00"},
    {"no midnight", "Africa/Cairo", {2024, 4, 26, 0, 0, 0}, "2024-04-26T01:00:00+03:00"},
    {"no such day", "Pacific/Apia", {2011, 12, 30, 12, 0, 0}, "2011-12-31T00:00:00+14:00"},
    {"west of UTC", "America/St_Johns", {2020, 1, 1, 0, 0, 0}, "2020-01-01T00:00:00-03:30"},
};

static void local_time_is_its_first_instant(void **state)
{
    const struct local_row *row = *state;
    struct arena arena = {0};
    const struct zone *zone = load(&arena, zone_name(load(&arena, row->zone)));
    int64_t unix_s = zone_to_unix_s(zone, civil_to_local_s(row->local));

    assert_string_equal(date_rfc3339(zone, unix_s).text, row->want);
    arena_free(&arena);
}

static const struct refusal_row {
    const char *name, *want;
} refusals[] = {
    {"Europe/Pariss", "did you mean \"Europe/Paris\"?"},
    {"Lord_Howe", "did you mean \"Australia/Lord_Howe\"?"},
    {"America/New York", "did you mean \"America/New_York\"?"},
    {"Europe", "unknown time zone"},
    {"PST", "an IANA name"},
    {"GMT+4", "an IANA name"},
    {"localtime", "an IANA name"},
    {"Europe/../UTC", "unknown time zone"},
    {"", "an IANA name"},
};

static void unknown_zone_is_refused(void **state)
{
    const struct refusal_row *row = *state;
    struct arena arena = {0};
    const struct zone *zone;
    struct error error;

    assert_false(zone_load(&arena, row->name, (struct place){0}, &zone, &error));
    if (!strstr(error.text, row->want))
        fail_msg("%s", error.text);
    arena_free(&arena);
}

/* Forms that RFC 8536 allows, and that today's tzdata does not use. */
static const struct rule_row {
    const char *name;
} rules[] = {
    {"AAA-3:30BBB,J79/24,J263/24"},
    {"AAA5BBB3:15,59/1:30,300"},
    {"<-02>2<-01>,M3.5.0/-1,M10.5.0/0"},
};

static void rule_agrees_with_the_c_library(void **state)
{
    const struct rule_row *row = *state;
    era_list eras = {0};
    int64_t cycle_unix_s;

    vec_push(&eras, (struct era){.from_unix_s = -NEVER_S});
    assert_true(rule_extend(row->name, &eras, &cycle_unix_s));
    assert_true(eras.count > 800);
    setenv("TZ", row->name, 1);
    tzset();
    for (size_t i = 2; i < eras.count; i++) {
        struct tm before, after;

        localtime_r(&(time_t){eras.items[i].from_unix_s - 1}, &before);
        localtime_r(&(time_t){eras.items[i].from_unix_s}, &after);
        assert_int_equal(eras.items[i - 1].offset_s, before.tm_gmtoff);
        assert_int_equal(eras.items[i].offset_s, after.tm_gmtoff);
    }
    free(eras.items);
}

static bool is_valid_tzif(const unsigned char *bytes, size_t size)
{
    /* A copy of the exact size, so that the sanitizer sees any read past it. */
    unsigned char *copy = memcpy(memory_zeroed(size, 1), bytes, size);
    era_list eras = {0};
    int64_t cycle_unix_s;
    bool is_valid = tzif_read(copy, size, &eras, &cycle_unix_s);

    free(eras.items);
    free(copy);
    return is_valid;
}

static void damaged_file_is_refused(void **state)
{
    (void)state;
    unsigned char bytes[8192];
    FILE *file = fopen("/usr/share/zoneinfo/Australia/Lord_Howe", "rb");

    assert_non_null(file);
    size_t size = fread(bytes, 1, sizeof bytes, file), refused = 0;

    fclose(file);
    assert_true(is_valid_tzif(bytes, size));
    for (size_t i = 0; i < size; i++) {
        assert_false(is_valid_tzif(bytes, i));
        bytes[i] ^= 0xff;
        refused += !is_valid_tzif(bytes, size);
        bytes[i] ^= 0xff;
    }
    assert_true(refused > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(civil_dates_agree_with_the_c_library),
        cmocka_unit_test(damaged_file_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) +
           run_rows(zones, zone_agrees_with_the_c_library) +
           run_rows(locals, local_time_is_its_first_instant) +
           run_rows(refusals, unknown_zone_is_refused) +
           run_rows(rules, rule_agrees_with_the_c_library);
}

/* The targets for the parsers of base/: values, cron expressions, time zones and tables. */
#include <assert.h>
#include <string.h>

#include "base/calendar/cron.h"
#include "base/table/table.h"
#include "base/zone/table.h"
#include "model/scenario.h"
#include "tests/fuzz/targets.h"
#include "tests/support/scratch.h"

static bool within(bool is_accepted, const int64_t *value, int64_t most, struct error *error)
{
    assert(!is_accepted || (*value >= 0 && *value <= most));
    return explained(is_accepted, error);
}

/* A date that is accepted reads back as the same instant once it is written out. */
static bool run_moment(const char *text, struct error *error)
{
    struct moment moment, again;

    if (!explained(value_moment(text, NULL, &moment, error), error))
        return false;
    assert(moment.until_s >= moment.at_s);
    if (moment.is_dated && moment.at_s > 0 && moment.at_s < 2 * MAX_TIME_S) {
        bool is_read = value_moment(date_rfc3339(NULL, moment.at_s).text, NULL, &again, error);

        assert(is_read && again.at_s == moment.at_s);
    }
    return true;
}

bool fuzz_value(const char *text, size_t size)
{
    struct error error = {0};
    int64_t value = 0;
    uint64_t seed;
    uint32_t set;
    double real;
    bool truth;
    int index;

    (void)size;
    int accepted = within(value_whole(text, 0, 1000, &value, &error), &value, 1000, &error);
    accepted += within(value_scaled(text, PPM, 50, &value, &error), &value, 50 * PPM, &error);
    accepted += within(value_percent(text, &value, &error), &value, PPM, &error);
    accepted += within(value_duration(text, &value, &error), &value, MAX_TIME_S, &error);
    accepted += within(value_size(text, &value, &error), &value, INT64_MAX, &error);
    accepted += explained(value_seed(text, &seed, &error), &error);
    accepted += explained(value_real(text, &real, &error), &error);
    accepted += explained(value_rate(text, &real, &error), &error);
    accepted += explained(value_bool(text, &truth, &error), &error);
    accepted += explained(value_set(text, 1, 9, &set, &error), &error);
    accepted += explained(value_keyword(text, module_names, MODULE_COUNT, &index, &error), &error);
    return run_moment(text, &error) || accepted > 0;
}

bool fuzz_cron(const char *text, size_t size)
{
    struct error error = {0};
    struct cron cron;

    if (!explained(cron_parse(text, &cron, &error), &error))
        return false;

    int64_t from_s = (int64_t)size * 1000003;
    int64_t next_s = cron_next_unix_s(&cron, NULL, from_s);
    assert(next_s >= from_s && next_s % MINUTE_S == 0);
    assert(cron_next_unix_s(&cron, NULL, next_s) == next_s);
    return true;
}

static void check_zone(const struct zone *zone, int64_t unix_s)
{
    int64_t local_s = zone_to_local_s(zone, unix_s);

    assert(llabs(local_s - unix_s) <= MAX_OFFSET_S);
    assert(zone_to_unix_s(zone, local_s) <= unix_s);
    assert(date_rfc3339(zone, unix_s).text[0]);
}

/* A TZif file, with the POSIX rule at its end. */
bool fuzz_zone(const char *text, size_t size)
{
    struct zone zone = {.name = "Fuzz"};
    era_list eras = {0};
    bool is_read = tzif_read((const unsigned char *)text, size, &eras, &zone.cycle_unix_s);

    zone.eras = eras.items;
    zone.count = eras.count;
    for (size_t i = 1; is_read && i < eras.count; i++)
        assert(eras.items[i].from_unix_s >= eras.items[i - 1].from_unix_s);
    for (int64_t unix_s = (int64_t)size; is_read && unix_s < 16 * MAX_TIME_S; unix_s *= 3)
        check_zone(&zone, unix_s);
    free(eras.items);
    return is_read;
}

static void read_cells(struct table *table, struct error *error)
{
    for (uint32_t i = 0; i < table->column_count; i++) {
        struct moment moment;
        int64_t seconds = 0;

        assert(strlen(table->cells[i].text) == table->cells[i].length);
        assert(table_place(table, i).line >= table->line);
        explained(table_moment(table, i, &moment, error), error);
        within(table_duration(table, i, &seconds, error), &seconds, MAX_TIME_S, error);
    }
}

bool fuzz_table(const char *text, size_t size)
{
    struct scratch file = scratch_create(text, size);
    struct error error = {0};
    struct table *table = table_open(file.path, NULL, &error);
    enum table_step step = TABLE_FAILED;

    while (table && (step = table_next(table, &error)) != TABLE_END && step != TABLE_FAILED)
        if (explained(step == TABLE_ROW, &error) || table_absorb(table, 0))
            read_cells(table, &error);
    table_close(table);
    scratch_destroy(file);
    return explained(step == TABLE_END, &error);
}

/* Durations and dates in cells, in whatever unit and from whatever origin their column counts. */
#include <strings.h>

#include "base/parse/scan.h"
#include "base/table/state.h"
#include "base/zone.h"

static bool is_bare_number(const char *text, struct decimal *number)
{
    return take_decimal(&text, number) && !*text;
}

/* The unit of the column's bare numbers. One that is not known must not pass for seconds. */
static bool find_unit(struct table *table, uint32_t column, int64_t *unit_ns, struct error *error)
{
    static const char *const not_units[] = {"",     "utc",   "gmt",       "local",
                                            "unix", "epoch", "unix_time", "time",
                                            "date", "raw",   "timestamp"};
    const struct column *about = &table->columns[column];

    *unit_ns = about->time_unit_ns ? about->time_unit_ns : SECOND_NS;
    if (about->time_unit_ns || value_find_word(about->unit, not_units, COUNT_OF(not_units)) >= 0 ||
        strcasestr(about->unit, "sec") || strcasestr(about->unit, ":ss"))
        return true;
    return error_input(error, "\"%s\" is no unit of time; head the column with ms, s, min, h or d",
                       about->unit) ||
           table_error(error, table, column);
}

bool table_duration(struct table *table, uint32_t column, int64_t *seconds, struct error *error)
{
    const struct column *about = &table->columns[column];
    int64_t unit_ns = SECOND_NS;
    struct decimal number;

    if (!*about->unit && cell_is_whole(table->cells[column], seconds))
        return true;

    const char *text = table_number(table, column, error);
    if (!text || (*about->unit && is_bare_number(text, &number) &&
                  !find_unit(table, column, &unit_ns, error)))
        return false;
    return value_duration_in(text, unit_ns, seconds, error) || table_error(error, table, column);
}

/* The order of day and month in the first date, of any column, that is not ambiguous. */
static enum date_order seek_date_order(struct table *table)
{
    enum date_order order = DATE_ORDER_UNKNOWN;
    struct error ignored;
    struct table *again = table_reopen(table, &ignored);

    while (again && !order && table_next_good(again))
        for (uint32_t i = 0; i < again->column_count && !order; i++)
            value_date_may_swap(again->cells[i].text, &order);
    table_close(again);
    return order;
}

static bool read_date(struct table_state *state, uint32_t column, const char *text,
                      struct moment *moment, struct error *error)
{
    struct spelling *spelling = &state->options.spelling;
    const char *unit = state->columns[column].unit;
    const struct zone *zone = *unit && strcasecmp(unit, "utc") == 0 ? NULL : spelling->zone;
    enum date_order shown;
    bool may_swap =
        !spelling->date_order && count_digits(text) != 4 && value_date_may_swap(text, &shown);

    if (may_swap && !state->has_sought_order) {
        spelling->date_order = shown ? shown : seek_date_order(&state->table);
        state->has_sought_order = true;
    }
    if (value_date(text, zone, spelling->date_order, moment, error))
        return true;

    struct moment either;
    if (may_swap && !spelling->date_order && value_date(text, zone, DATE_DAY_FIRST, &either, error))
        (void)error_input(
            error,
            "\"%s\" is ambiguous: the day or the month could be first, and no other "
            "date in the file tells which; set date_order to day_first or month_first",
            text);
    return table_error(error, &state->table, column);
}

static bool is_likely_serial(struct decimal number)
{
    int128 days = decimal_times(number, 1);

    return days >= FIRST_LIKELY_SERIAL && days <= LAST_LIKELY_SERIAL;
}

/* Does a column hold a spreadsheet's dates? All of its numbers must be recent days. Since that
 * could be chance, the heading must also say "date", or a number must have too many decimals to be
 * seconds. */
static bool holds_serials(struct table *table, uint32_t column, bool is_headed_date)
{
    struct error ignored;
    struct table *again = table_reopen(table, &ignored);
    bool are_all = again && again->column_count == table->column_count;
    bool has_fine_fraction = false;
    struct decimal number;

    while (are_all && table_next_good(again)) {
        if (is_bare_number(again->cells[column].text, &number)) {
            are_all = is_likely_serial(number);
            has_fine_fraction |= number.exponent < -3;
        }
    }
    table_close(again);
    return are_all && (has_fine_fraction || is_headed_date);
}

static struct civil unpack_day(int128 packed)
{
    if (packed < 19700101 || packed > 21001231)
        return (struct civil){0};
    return (struct civil){(int)(packed / 10000), (int)(packed / 100 % 100),
                          .day = (int)(packed % 100)};
}

/* Decide what a column's numbers count, from the first one that is not 0. */
static bool find_origin(struct table *table, uint32_t column, struct decimal number,
                        struct error *error)
{
    struct column_style *style = &table_state(table)->styles[column];
    const struct column *about = &table->columns[column];
    bool is_headed_date =
        strcasestr(about->heading, "date") || value_is_word(about->heading, "day");

    if (!find_unit(table, column, &style->unit_ns, error))
        return false;
    if (style->is_undated) {
        style->origin = ORIGIN_START;
    } else if (is_headed_date && civil_is_valid(unpack_day(decimal_times(number, 1)))) {
        style->origin = ORIGIN_PACKED_DAY;
    } else if ((!about->time_unit_ns || is_headed_date) && is_likely_serial(number) &&
               holds_serials(table, column, is_headed_date)) {
        style->origin = ORIGIN_SPREADSHEET;
    } else {
        if (!about->time_unit_ns)
            style->unit_ns = likely_time_unit_ns(number);
        style->origin = is_likely_unix_time(number, style->unit_ns) ? ORIGIN_UNIX : ORIGIN_START;
    }
    return true;
}

/* A number in a column whose origin is a date. It returns false if it is no date. */
static bool date_of_number(const struct table_state *state, const struct column_style *style,
                           struct decimal number, struct moment *moment)
{
    int128 at_s;

    if (style->origin == ORIGIN_UNIX)
        at_s = decimal_seconds(number, style->unit_ns);
    else if (style->origin == ORIGIN_SPREADSHEET)
        at_s = decimal_times(number, DAY_S) - (int128)SERIAL_OF_1970 * DAY_S;
    else if (civil_is_valid(unpack_day(decimal_times(number, 1))))
        at_s = civil_to_local_s(unpack_day(decimal_times(number, 1)));
    else
        return false;
    if (at_s < FIRST_LIKELY_UNIX_S / 2 || at_s > LAST_UNIX_S)
        return false;
    if (style->origin != ORIGIN_UNIX)
        at_s = zone_to_unix_s(state->options.spelling.zone, (int64_t)at_s);
    *moment = (struct moment){(int64_t)at_s, (int64_t)at_s, true};
    return true;
}

static bool read_number_or_duration(struct table *table, uint32_t column, struct moment *moment,
                                    struct error *error)
{
    const struct column_style *style = &table_state(table)->styles[column];
    const char *text = table_number(table, column, error);
    struct decimal number;

    if (!text)
        return false;
    if (!is_bare_number(text, &number) || number.digits == 0 || number.is_negative)
        return value_moment(text, NULL, moment, error) || table_error(error, table, column);
    if (!style->origin && !find_origin(table, column, number, error))
        return false;
    if (style->origin != ORIGIN_START)
        return date_of_number(table_state(table), style, number, moment) ||
               value_error(error, text,
                           "is no date, and the numbers above it look like dates; write one, or if "
                           "they are seconds from the start, put the earliest first") ||
               table_error(error, table, column);
    if (!value_duration_in(text, style->unit_ns, &moment->at_s, error))
        return table_error(error, table, column);
    *moment = (struct moment){moment->at_s, moment->at_s, false};
    return true;
}

/* A time of day in "submit_time" belongs to the day in "submit_date", if there is such a column. */
static bool join_day(const struct table *table, uint32_t column, char *joined, size_t size)
{
    const char *clock = table->cells[column].text, *heading = table->columns[column].name;
    const char *word = clock[count_digits(clock)] == ':' ? strcasestr(heading, "time") : NULL;

    if (!word)
        return false;
    snprintf(joined, size, "%.*sdate%s", (int)(word - heading), heading, word + strlen("time"));

    uint32_t day = table_find(table, joined);
    return day != NO_COLUMN &&
           snprintf(joined, size, "%s %s", table->cells[day].text, clock) < (int)size;
}

OUT_OF_LINE static bool read_any_moment(struct table *table, uint32_t column, struct moment *moment,
                                        struct error *error)
{
    char joined[128];

    if (value_is_date(table->cells[column].text))
        return read_date(table_state(table), column, table->cells[column].text, moment, error);
    if (join_day(table, column, joined, sizeof joined))
        return read_date(table_state(table), column, joined, moment, error);
    return read_number_or_duration(table, column, moment, error);
}

bool table_peek_moment(struct table *table, uint32_t column, struct moment *moment)
{
    struct table_state *state = table_state(table);
    struct column_style *styles = state->styles;
    struct error ignored;

    if (styles[column].origin)
        return table_moment(table, column, moment, &ignored);
    if (!state->peeked_styles)
        state->peeked_styles = arena_alloc(&state->arena, table->column_count, sizeof *styles);
    state->peeked_styles[column].is_undated = styles[column].is_undated;
    state->styles = state->peeked_styles;

    bool is_read = table_moment(table, column, moment, &ignored);
    state->styles = styles;
    return is_read;
}

void table_count_from_start(struct table *table, uint32_t column)
{
    table_state(table)->styles[column].is_undated = true;
}

bool table_counts_seconds(const struct table *table, uint32_t column)
{
    const struct column_style *style = &((const struct table_state *)table)->styles[column];

    return style->origin == ORIGIN_START && style->unit_ns == SECOND_NS;
}

bool table_moment(struct table *table, uint32_t column, struct moment *moment, struct error *error)
{
    int64_t at_s;

    if (table_counts_seconds(table, column) && cell_is_whole(table->cells[column], &at_s)) {
        *moment = (struct moment){at_s, at_s, false};
        return true;
    }
    return read_any_moment(table, column, moment, error);
}

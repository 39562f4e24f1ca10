#include "base/memory.h"
#include "base/parse/scan.h"
#include "base/zone.h"

enum { FIRST_SHORT_YEAR = 69 }; /* as in POSIX: 69 is 1969, and 68 is 2068 */

const char *const date_order_names[DATE_ORDER_COUNT] = {NULL, "day_first", "month_first"};

/* A date as it is written. */
struct written {
    int64_t year, month, day; /* the year is 0 until it is found */
    int64_t time_s, offset_s;
    bool may_swap; /* `day` is the first of two numbers that could each be the month */
    bool has_time, has_offset;
};

static void skip_punctuation(const char **at)
{
    *at += strspn(*at, " ,.-/");
}

static bool take_month_name(const char **at, struct written *date)
{
    date->month = take_month(at);
    if (date->month)
        skip_punctuation(at);
    return date->month;
}

static void skip_weekday(const char **at)
{
    if (take_weekday(at))
        skip_punctuation(at);
}

static bool take_year(const char **at, struct written *date)
{
    if (take_digits(at, 4, 4, &date->year))
        return true;
    if (count_digits(*at) != 2 || (*at)[2] == ':' || !take_digits(at, 2, 2, &date->year))
        return false;
    date->year += date->year < FIRST_SHORT_YEAR ? 2000 : 1900;
    return true;
}

static bool take_day_number(const char **at, struct written *date)
{
    static const char *const endings[] = {"st", "nd", "rd", "th"};

    if (!take_digits(at, 1, 2, &date->day))
        return false;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (letters_are(*at, count_letters(*at), endings[i]))
            *at += 2;
    skip_punctuation(at);
    return true;
}

/* 2026-03-04, 2026/3/4, 2026-Mar-04, or 20260304 before a T or a time of day. */
static bool take_year_first(const char **at, struct written *date)
{
    int64_t packed;

    if (take_digits(at, 8, 8, &packed)) {
        const char *clock = skip_spaces(*at);

        *date = (struct written){packed / 10000, packed / 100 % 100, .day = packed % 100};
        return **at == 'T' ||
               (clock > *at && is_digit(*clock) && clock[count_digits(clock)] == ':');
    }
    if (!take_digits(at, 4, 4, &date->year) || !**at || !strchr("-/.", **at))
        return false;
    char joint = *(*at)++;
    return (take_month_name(at, date) ||
            (take_digits(at, 1, 2, &date->month) && take_char(at, joint))) &&
           take_digits(at, 1, 2, &date->day);
}

/* 04/03/2026, 4-3-2026 or 4/3/26, in either order; with points, the day is always first. */
static bool take_year_last(const char **at, struct written *date)
{
    if (!take_digits(at, 1, 2, &date->day) || !**at || !strchr("-/.", **at))
        return false;
    char joint = *(*at)++;
    date->may_swap = joint != '.';
    return take_digits(at, 1, 2, &date->month) && take_char(at, joint) &&
           (joint != '-' || count_digits(*at) == 4) && take_year(at, date);
}

/* 4 March 2026 or Mar 4, 2026. The year may be left for after the time, as ctime has it. */
static bool take_named(const char **at, struct written *date)
{
    if (is_digit(**at))
        return take_day_number(at, date) && take_month_name(at, date) && take_year(at, date);
    if (!take_month_name(at, date) || !take_day_number(at, date))
        return false;
    take_year(at, date);
    return true;
}

static bool take_day(const char **at, struct written *date)
{
    bool (*const forms[])(const char **, struct written *) = {take_year_first, take_year_last,
                                                              take_named};
    const char *first = skip_spaces(*at);

    skip_weekday(&first);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        *at = first;
        *date = (struct written){0};
        if (forms[i](at, date))
            return true;
    }
    return false;
}

/* Turn an hour on a 12-hour clock, if it is one, into that on a 24-hour clock. */
static bool take_half_day(const char **at, int64_t *hour)
{
    const char *word = skip_spaces(*at);
    bool is_pm = letters_are(word, count_letters(word), "pm");

    if (!is_pm && !letters_are(word, count_letters(word), "am"))
        return true;
    *at = word + 2;
    if (*hour < 1 || *hour > 12)
        return false;
    *hour = *hour % 12 + (is_pm ? 12 : 0);
    return true;
}

/* HHMMSS, H:MM or H:MM:SS. `*second` is left alone where there is none. */
static bool take_clock(const char **at, int64_t *hour, int64_t *minute, int64_t *second)
{
    int64_t packed;

    if (!take_digits(at, 6, 6, &packed))
        return take_digits(at, 1, 2, hour) && take_char(at, ':') && take_digits(at, 2, 2, minute) &&
               (!take_char(at, ':') || take_digits(at, 2, 2, second));
    *hour = packed / 10000;
    *minute = packed / 100 % 100;
    *second = packed % 100;
    return true;
}

static bool take_time(const char **at, struct written *date)
{
    int64_t hour, minute, second = -1;
    bool rounds_up = false;

    if (!take_clock(at, &hour, &minute, &second))
        return false;
    if (second >= 0 && (**at == '.' || **at == ',') && is_digit((*at)[1])) {
        rounds_up = (*at)[1] >= '5';
        *at += 1 + count_digits(*at + 1);
    }
    if (!take_half_day(at, &hour))
        return false;
    date->has_time = true;
    date->time_s = hour * HOUR_S + minute * MINUTE_S + max64(second, 0) + rounds_up;
    return minute <= 59 && second <= 60 && date->time_s <= DAY_S;
}

/* Take Z, UTC, +01:00, -0530 or GMT+2, if one is next. The name of a zone after an offset is
 * ignored. */
static bool take_offset(const char **at, struct written *date)
{
    int64_t hours, minutes = 0;

    *at = skip_spaces(*at);
    size_t letters = count_letters(*at);
    if (letters_are(*at, letters, "z") || letters_are(*at, letters, "utc") ||
        letters_are(*at, letters, "gmt")) {
        *at += letters;
        date->has_offset = true;
    }
    bool is_west = take_char(at, '-');
    if (!is_west && !take_char(at, '+'))
        return true;
    if (take_digits(at, 4, 4, &hours)) {
        minutes = hours % 100;
        hours /= 100;
    } else if (!take_digits(at, 1, 2, &hours) ||
               (take_char(at, ':') && !take_digits(at, 2, 2, &minutes))) {
        return false;
    }
    if (**at == ' ')
        *at += 1 + count_letters(*at + 1);
    date->has_offset = true;
    date->offset_s = (hours * HOUR_S + minutes * MINUTE_S) * (is_west ? -1 : 1);
    return hours <= 23 && minutes <= 59;
}

static bool read_written(const char *text, struct written *date, struct error *error)
{
    static const char expected[] = "a date such as 2026-03-02 or 2026-03-02T09:30:00+01:00";
    const char *at = text;

    if (!take_day(&at, date))
        return value_is_not(error, text, expected);
    if (!is_at_end(at)) {
        at += strspn(at, " ,Tt_");
        if (!take_time(&at, date) || !take_offset(&at, date))
            return value_error(error, text, "has no valid time of day; write %s", expected);
        at = skip_spaces(at);
    }
    if (count_letters(at) >= 3)
        return value_error(error, text,
                           "names a zone by an abbreviation, which several may share; write an "
                           "offset such as +01:00, or leave it out and set \"timezone\"");
    if ((date->year == 0 && !take_year(&at, date)) || !is_at_end(at))
        return value_is_not(error, text, expected);
    return true;
}

static enum date_order order_shown(const struct written *date)
{
    if (!date->may_swap || (date->day > 12) == (date->month > 12))
        return DATE_ORDER_UNKNOWN;
    return date->day > 12 ? DATE_DAY_FIRST : DATE_MONTH_FIRST;
}

bool value_date(const char *text, const struct zone *zone, enum date_order order,
                struct moment *moment, struct error *error)
{
    struct written date;

    if (!read_written(text, &date, error))
        return false;
    order = order ? order : order_shown(&date);
    if (date.may_swap && !order && date.day != date.month && date.day <= 12)
        return value_error(error, text,
                           "could have the day or the month first; write the year first, as in "
                           "2026-03-02");

    bool swaps = date.may_swap && order == DATE_MONTH_FIRST;
    struct civil day = {(int)date.year, (int)(swaps ? date.day : date.month),
                        .day = (int)(swaps ? date.month : date.day)};
    if (!civil_is_valid(day))
        return value_error(error, text, "does not exist: month %d of %d has no day %d", day.month,
                           day.year, day.day);

    int64_t local_s = civil_to_local_s(day) + date.time_s;
    int64_t at_s = date.has_offset ? local_s - date.offset_s : zone_to_unix_s(zone, local_s);
    *moment = (struct moment){at_s, date.has_time ? at_s : zone_to_unix_s(zone, local_s + DAY_S),
                              .is_dated = true};
    return true;
}

bool value_is_date(const char *text)
{
    struct written date;

    return take_day(&text, &date);
}

bool value_date_may_swap(const char *text, enum date_order *shown)
{
    struct written date;

    if (!take_day(&text, &date) || !date.may_swap)
        return false;
    *shown = order_shown(&date);
    return true;
}

bool value_moment(const char *text, const struct zone *zone, struct moment *moment,
                  struct error *error)
{
    int64_t at_s;

    if (value_is_date(text))
        return value_date(text, zone, DATE_ORDER_UNKNOWN, moment, error);
    if (!value_duration(text, &at_s, error)) {
        error_append(error, "; a date is written as 2026-03-02T09:30");
        return false;
    }
    *moment = (struct moment){at_s, at_s, false};
    return true;
}

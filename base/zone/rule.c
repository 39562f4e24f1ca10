/* The POSIX TZ rule that ends a TZif file: STD OFFSET [DST [OFFSET] ,START[/TIME],END[/TIME]].
 * Each reader here moves `*text` past what it has read.
 */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/parse/scan.h"
#include "base/zone/table.h"

enum { MAX_HOURS = 167, LAST_WEEK = 5, MARCH_FIRST = 60 };

/* The day and time, on the clocks before the change, at which they change each year. */
struct change_day {
    enum { BY_WEEKDAY, BY_DAY_WITHOUT_LEAP, BY_DAY_FROM_ZERO } form;
    int month, week, day;
    int64_t time_s;
};

static bool read_number(const char **text, int low, int high, int *number)
{
    if (!isdigit((unsigned char)**text))
        return false;
    char *end;
    long value = strtol(*text, &end, 10);

    *text = end;
    *number = (int)min64(value, high);
    return value >= low && value <= high;
}

static bool read_time(const char **text, int64_t *time_s)
{
    int sign = !take_char(text, '+') && take_char(text, '-') ? -1 : 1;
    int hours, minutes = 0, seconds = 0;

    if (!read_number(text, 0, MAX_HOURS, &hours) ||
        (take_char(text, ':') && !read_number(text, 0, 59, &minutes)) ||
        (take_char(text, ':') && !read_number(text, 0, 59, &seconds)))
        return false;
    *time_s = sign * (hours * HOUR_S + minutes * MINUTE_S + seconds);
    return true;
}

/* POSIX counts offsets westward. */
static bool read_offset(const char **text, struct era *era)
{
    int64_t west_s;

    if (!read_time(text, &west_s))
        return false;
    era->offset_s = (int32_t)-west_s;
    return llabs(west_s) < MAX_OFFSET_S - HOUR_S;
}

static bool read_abbreviation(const char **text, struct era *era)
{
    bool is_quoted = take_char(text, '<');
    size_t length = strcspn(*text, is_quoted ? ">" : "+-,0123456789");

    snprintf(era->abbreviation, sizeof era->abbreviation, "%.*s", (int)length, *text);
    *text += length;
    return length > 0 && (!is_quoted || take_char(text, '>'));
}

static bool read_day(const char **text, struct change_day *change)
{
    if (take_char(text, 'M')) {
        change->form = BY_WEEKDAY;
        return read_number(text, 1, 12, &change->month) && take_char(text, '.') &&
               read_number(text, 1, LAST_WEEK, &change->week) && take_char(text, '.') &&
               read_number(text, 0, 6, &change->day);
    }
    change->form = take_char(text, 'J') ? BY_DAY_WITHOUT_LEAP : BY_DAY_FROM_ZERO;
    return read_number(text, change->form == BY_DAY_WITHOUT_LEAP, 365, &change->day);
}

static bool read_change(const char **text, struct change_day *change)
{
    *change = (struct change_day){.time_s = 2 * HOUR_S};
    return take_char(text, ',') && read_day(text, change) &&
           (!take_char(text, '/') || read_time(text, &change->time_s));
}

static int64_t change_local_s(const struct change_day *change, int year)
{
    struct civil date = {.year = year, .month = 1, .day = change->day + 1};

    if (change->form == BY_DAY_WITHOUT_LEAP) {
        date.day = change->day + (change->day >= MARCH_FIRST && civil_month_days(year, 2) == 29);
    } else if (change->form == BY_WEEKDAY) {
        date = (struct civil){.year = year, .month = change->month, .day = 1};
        date.day += (change->day - civil_weekday(civil_to_local_s(date)) + 7) % 7;
        date.day += 7 * (change->week - 1);
        if (date.day > civil_month_days(year, change->month))
            date.day -= 7;
    }
    return civil_to_local_s(date) + change->time_s;
}

/* Summer time all year is written as ending in the second in which it begins again. */
static void add_era(era_list *eras, size_t listed_count, struct era era)
{
    struct era *last = &eras->items[eras->count - 1];

    if (era.from_unix_s > last->from_unix_s)
        vec_push(eras, era);
    else if (era.from_unix_s == last->from_unix_s && eras->count > listed_count)
        *last = era;
}

bool rule_extend(const char *rule, era_list *eras, int64_t *cycle_unix_s)
{
    struct era standard = {0}, summer = {0};
    struct change_day start, end;

    if (!read_abbreviation(&rule, &standard) || !read_offset(&rule, &standard))
        return false;
    if (!*rule)
        return true;
    summer.offset_s = standard.offset_s + (int32_t)HOUR_S;
    if (!read_abbreviation(&rule, &summer) || (*rule != ',' && !read_offset(&rule, &summer)) ||
        !read_change(&rule, &start) || !read_change(&rule, &end) || *rule)
        return false;

    size_t listed_count = eras->count;
    int first_year = civil_from_local_s(max64(0, eras->items[eras->count - 1].from_unix_s)).year;

    /* The table has a few more years on each side of the cycle, so that a look-up near its edge is
     * right. */
    *cycle_unix_s = civil_to_local_s((struct civil){.year = first_year + 2, .month = 1, .day = 1});
    for (int year = first_year; year < first_year + CIVIL_CYCLE_YEARS + 4; year++) {
        summer.from_unix_s = change_local_s(&start, year) - standard.offset_s;
        standard.from_unix_s = change_local_s(&end, year) - summer.offset_s;
        bool is_northern = summer.from_unix_s < standard.from_unix_s;

        add_era(eras, listed_count, is_northern ? summer : standard);
        add_era(eras, listed_count, is_northern ? standard : summer);
    }
    return true;
}

#include "base/calendar/cron.h"

/* The least member that is `from` or more, or -1. */
static int next_value(uint64_t values, int64_t from)
{
    return values >> from ? (int)from + __builtin_ctzll(values >> from) : -1;
}

static bool has_value(const struct cron *cron, enum cron_field field, int value)
{
    return cron->values[field] >> value & 1;
}

/* The first day on which the line fires, from this one on. Days are given by their midnight. */
static int64_t next_day_s(const struct cron *cron, int64_t midnight_s)
{
    for (;;) {
        struct civil date = civil_from_local_s(midnight_s);
        int last_day = civil_month_days(date.year, date.month);
        int day = next_value(cron->values[CRON_DAY], date.day);
        bool by_weekday = has_value(cron, CRON_WEEKDAY, civil_weekday(midnight_s));

        if (!has_value(cron, CRON_MONTH, date.month) ||
            (!cron->either_day && (day < 0 || day > last_day)))
            midnight_s += (last_day + 1 - date.day) * DAY_S;
        else if (cron->either_day ? day == date.day || by_weekday : day == date.day && by_weekday)
            return midnight_s;
        else
            midnight_s += (cron->either_day || day == date.day ? 1 : day - date.day) * DAY_S;
    }
}

/* The first time of day, in seconds, that matches and is `time_s` or later; or -1. */
static int64_t next_time_of_day_s(const struct cron *cron, int64_t time_s)
{
    int64_t minutes = divide_up(time_s, MINUTE_S);
    int hour = next_value(cron->values[CRON_HOUR], minutes / 60);
    int minute = next_value(cron->values[CRON_MINUTE], hour == minutes / 60 ? minutes % 60 : 0);

    if (minute < 0) {
        hour = next_value(cron->values[CRON_HOUR], hour + 1);
        minute = next_value(cron->values[CRON_MINUTE], 0);
    }
    return hour < 0 ? -1 : hour * HOUR_S + minute * MINUTE_S;
}

static int64_t next_local_s(const struct cron *cron, int64_t local_s)
{
    int64_t midnight_s = civil_midnight_s(local_s);
    int64_t time_s = next_time_of_day_s(cron, local_s - midnight_s);

    int64_t day_s = next_day_s(cron, time_s >= 0 ? midnight_s : midnight_s + DAY_S);

    return day_s + (day_s == midnight_s ? time_s : next_time_of_day_s(cron, 0));
}

int64_t cron_next_unix_s(const struct cron *cron, const struct zone *zone, int64_t unix_s)
{
    /* From the second before, so as to see the times that a clock change at `unix_s` skips. */
    int64_t local_s = zone_to_local_s(zone, unix_s - 1);
    int64_t fires_unix_s;

    do {
        local_s = next_local_s(cron, local_s + 1);
        fires_unix_s = zone_to_unix_s(zone, local_s);
    } while (fires_unix_s < unix_s);
    return fires_unix_s;
}

int64_t cron_previous_unix_s(const struct cron *cron, const struct zone *zone, int64_t unix_s)
{
    int64_t back_s = MINUTE_S, last_s;

    while ((last_s = cron_next_unix_s(cron, zone, unix_s - back_s)) > unix_s)
        back_s *= 8;
    if (cron_next_unix_s(cron, zone, last_s + 1) > unix_s)
        return last_s;
    /* Halve the time between `last_s`, which is a firing, and `high_s`, after which none counts. */
    for (int64_t high_s = unix_s; last_s < high_s;) {
        int64_t middle_s = last_s + (high_s - last_s + 1) / 2;
        int64_t next_s = cron_next_unix_s(cron, zone, middle_s);

        if (next_s <= unix_s)
            last_s = next_s;
        else
            high_s = middle_s - 1;
    }
    return last_s;
}

static int last_value(uint64_t values)
{
    return 63 - __builtin_clzll(values);
}

int64_t cron_last_of_day_unix_s(const struct cron *cron, const struct zone *zone, int64_t unix_s)
{
    int64_t local_s = zone_to_local_s(zone, unix_s);
    int64_t last_s = civil_midnight_s(local_s) + last_value(cron->values[CRON_HOUR]) * HOUR_S +
                     last_value(cron->values[CRON_MINUTE]) * MINUTE_S;
    int64_t last_unix_s = unix_s + (last_s - local_s);

    /* The firing for a time that was skipped may be off the line's own times, even by a day. */
    bool is_steady = zone_to_local_s(zone, unix_s - 1) == local_s - 1 &&
                     zone_to_local_s(zone, last_unix_s) == last_s;
    return is_steady ? last_unix_s : unix_s;
}

int64_t cron_longest_gap_s(const struct cron *cron)
{
    int64_t longest_s = 0, at_s = next_time_of_day_s(cron, 0);

    for (int64_t next_s; (next_s = next_time_of_day_s(cron, at_s + 1)) >= 0; at_s = next_s)
        longest_s = max64(longest_s, next_s - at_s);
    return longest_s;
}

/* cron.h - times that recur, written as cron's five fields.
 *
 * Minute, hour, day of month, month and weekday each take lists, ranges, steps and names. Sunday is
 * 0 or 7. Where day of month and weekday are both restricted, either matches.
 */
#ifndef BASE_CALENDAR_CRON_H
#define BASE_CALENDAR_CRON_H

#include "base/zone.h"

enum cron_field { CRON_MINUTE, CRON_HOUR, CRON_DAY, CRON_MONTH, CRON_WEEKDAY, CRON_FIELD_COUNT };

struct cron {
    uint64_t values[CRON_FIELD_COUNT]; /* bit v for value v; Sunday is bit 0 */
    bool either_day;                   /* day of month or weekday, in place of both */
};

/* It also accepts @hourly, @daily and similar names. A schedule that could never fire is an error.
 * The error names no file or line.
 */
bool cron_parse(const char *text, struct cron *cron, struct error *error);

/* The first firing at `unix_s` or later, by the zone's clocks. A time that a clock change skips
 * fires at the first second after the gap, and one that occurs twice fires the first time only.
 */
int64_t cron_next_unix_s(const struct cron *cron, const struct zone *zone, int64_t unix_s);

/* The last firing at `unix_s` or earlier. */
int64_t cron_previous_unix_s(const struct cron *cron, const struct zone *zone, int64_t unix_s);

/* Given a firing at `unix_s`, return the last firing of that day. If the clocks change between the
 * two, return `unix_s`.
 */
int64_t cron_last_of_day_unix_s(const struct cron *cron, const struct zone *zone, int64_t unix_s);

/* The longest time from one firing to the next of the same day, with no clock change. */
int64_t cron_longest_gap_s(const struct cron *cron);

#endif

/* windows.h - zones, cron lines and windows in a scenario file.
 *
 * Calendars and generated arrivals share these. Times need the scenario's start to be settled, and
 * a date with no offset is in `zone`. As in field.h, a NULL node leaves the result alone.
 */
#ifndef INPUT_CAPACITY_WINDOWS_H
#define INPUT_CAPACITY_WINDOWS_H

#include "base/calendar/timetable.h"
#include "input/load.h"

/* The zone lives in the scenario's arena. */
bool windows_read_zone(struct load *load, const struct yaml *node, const struct zone **zone,
                       struct error *error);

bool windows_read_cron(const struct yaml *node, struct cron *cron, struct error *error);

enum { DAY_HOURS = 24 };
#define MAX_HOUR_WEIGHT 1e15

/* A list of 24 numbers from 0 to `most`, one for each hour from midnight. */
bool windows_read_hours(const struct yaml *list, double most, double weights[DAY_HOURS],
                        struct error *error);

/* Read the `for` of a step that begins at `*at_s`, and move that on to the end of the step. Only
 * the last step may have no `for`, and `*at_s` then becomes 0. */
bool windows_read_step(const struct yaml *map, bool is_last, int64_t *at_s, struct error *error);

/* A duration or a date, as seconds from the start: one second, or the whole of a date alone. */
bool windows_read_time(const struct load *load, const struct yaml *node, const struct zone *zone,
                       struct interval *named, struct error *error);

/* From a mapping's `start`, and its `end` or `duration`. It is not empty. */
bool windows_read_span(const struct load *load, const struct yaml *map, const struct zone *zone,
                       struct interval *span, struct error *error);

/* A window or a list of them: {cron, duration} or {start, end}. `duration_minutes` may stand for
 * `duration`, and either for `end`. The timetable lives in the scenario's arena.
 */
bool windows_read(struct load *load, const struct yaml *node, const struct zone *zone,
                  struct timetable *timetable, struct error *error);

#endif

/* clock_change.h - local times that occur twice, because the clocks went back.
 *
 * A table reads such a time as the first of the two. Its reader may know from other times that it
 * was the second.
 */
#ifndef INPUT_CLOCK_CHANGE_H
#define INPUT_CLOCK_CHANGE_H

#include "base/zone.h"

/* Does a cell that was read as a date depend on the zone? A Unix time does not, nor does a date
 * with an offset. */
bool time_is_local(const char *cell);

/* How much later the cell, which was read as `unix_s`, could also be; 0 for nearly every time. */
int64_t time_repeats_after_s(const struct zone *zone, const char *cell, int64_t unix_s);

#endif

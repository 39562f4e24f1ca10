#include "input/clock_change.h"

#include <string.h>

#include "base/parse/scan.h"

enum { SPREADSHEET_DAY_DIGITS = 5, LONGEST_CHANGE_S = 2 * HOUR_S };

bool time_is_local(const char *cell)
{
    const char *clock = strchr(cell, ':');

    /* An offset begins with a sign, or with the first letter of Z, UTC or GMT. */
    return clock ? !strpbrk(clock, "+-ZzUuGg") : count_digits(cell) == SPREADSHEET_DAY_DIGITS;
}

int64_t time_repeats_after_s(const struct zone *zone, const char *cell, int64_t unix_s)
{
    if (!zone)
        return 0;

    int64_t local_s = zone_to_local_s(zone, unix_s);
    int64_t back_s = local_s + LONGEST_CHANGE_S - zone_to_local_s(zone, unix_s + LONGEST_CHANGE_S);
    return back_s > 0 && zone_to_local_s(zone, unix_s + back_s) == local_s && time_is_local(cell)
               ? back_s
               : 0;
}

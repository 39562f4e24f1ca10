/* laps.h - a repeating profile that is read at a speed other than 1, over many laps.
 *
 * At such a speed the seconds fall on different parts of the profile in each lap, so one lap does
 * not stand for the others. These functions give exact answers without going through the laps.
 */
#ifndef MODEL_PROFILE_LAPS_H
#define MODEL_PROFILE_LAPS_H

#include "model/profile/profile.h"

/* Second k, from 0 to `length_s` - 1, reads the profile at `start_ppm_s + k x speed_ppm`. */
struct profile_laps {
    const struct profile *profile; /* it has a period */
    int64_t start_ppm_s, speed_ppm, length_s;
};

/* The totals of those seconds, in O(steps x log period). */
struct profile_totals profile_laps_totals(struct profile_laps laps);

/* The first second of the first `timeout_s` seconds in a row that all read below a threshold, or
 * NEVER_S. They may go on past `length_s`. The time that it takes grows with the steps at a speed
 * below 1, and at worst with the seconds of one period at a speed above 1.
 */
int64_t profile_laps_first_idle_s(struct profile_laps laps, int32_t threshold_ppm,
                                  int64_t timeout_s);

#endif

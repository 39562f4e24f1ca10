/* curve.h - a number of replicas that changes over time: a service's `load` or its `schedule`. */
#ifndef INPUT_REPLICAS_CURVE_H
#define INPUT_REPLICAS_CURVE_H

#include "base/calendar/cron.h"
#include "base/memory.h"
#include "base/units.h"

/* The most steps, hours, rows and firings that all the services of a scenario may go through. */
#define MAX_SCALING_STEPS 5000000

/* The value holds until the next point. It is in millionths of a replica. */
struct curve_point {
    int64_t at_s, value_ppm;
};
typedef VEC(struct curve_point) point_list;

struct schedule_line {
    struct cron cron;
    int64_t size;
};

struct curve {
    enum { CURVE_STEPS, CURVE_HOURLY, CURVE_SCHEDULE } kind;
    size_t count; /* of `points` or of `lines`; at least 1 */

    /* Steps have rising times, and the first value also holds before its time. An hourly curve has
     * one point for each hour of the day.
     */
    const struct curve_point *points;
    bool is_dated;    /* the times count from 1970, and not from the service's submit */
    int64_t period_s; /* the steps repeat after this long; 0: the last one lasts */

    const struct schedule_line *lines;
    const struct zone *zone; /* of the hours and the cron lines */
};

/* Replace `points` with the curve's values during `unix_span`, which is not empty and begins at the
 * service's submit. Their times count from that submit, and no two neighbours have equal values.
 * Each step, hour and firing adds 1 to `*steps`. The result is false if that passes the limit.
 */
bool curve_sample(const struct curve *curve, struct interval unix_span, int64_t *steps,
                  point_list *points);

#endif

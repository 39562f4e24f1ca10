/* arrivals.h - the times at which a generated entry submits: by `rate`, `cron` or `every`. */
#ifndef INPUT_JOBS_ARRIVALS_H
#define INPUT_JOBS_ARRIVALS_H

#include "base/random/random.h"
#include "input/capacity/windows.h"

struct arrivals {
    enum { ARRIVE_AT_RATE, ARRIVE_BY_CRON, ARRIVE_EVERY } kind;
    struct interval span; /* it reaches past MAX_TIME_S if only the limit ends it */
    int64_t limit;        /* of jobs; INT64_MAX if there is none */
    int64_t every_s;
    struct cron cron;
    double per_second;
    bool has_windows, has_hours;
    struct timetable windows; /* its zone and origin hold in any case */
    double hours[DAY_HOURS];  /* the rate in each, as a multiple of the mean */

    /* How far it has come. */
    struct random random;
    struct interval stretch; /* of one rate, that holds `now_s` */
    double stretch_per_second, now_s;
};

/* The scenario's start must be settled. `scale` multiplies a rate. */
bool arrivals_read(struct load *load, const struct yaml *map, int64_t begin_s, double scale,
                   uint64_t seed, struct arrivals *arrivals, struct error *error);

/* The next time, or NEVER_S at the span's end. The caller keeps to the limit. */
int64_t arrivals_next_s(struct arrivals *arrivals);

/* About how many to expect in the span. It may stop counting at `enough`. It draws nothing. */
double arrivals_expected(const struct arrivals *arrivals, double enough);

/* Refuse windows or hours that would take too long to go through, where each arrival brings
 * `jobs_each` jobs. `*hours` adds up the hours of all entries. An error names no file or line.
 */
bool arrivals_check_size(const struct arrivals *arrivals, double jobs_each, double *hours,
                         struct error *error);

static inline bool arrivals_have_rate(const struct arrivals *arrivals)
{
    return arrivals->kind == ARRIVE_AT_RATE;
}

#endif

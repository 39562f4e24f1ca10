/* recorded.h - the waits that a trace recorded, beside the simulated waits of the same jobs. */
#ifndef REPORT_ANALYSIS_JOBS_RECORDED_H
#define REPORT_ANALYSIS_JOBS_RECORDED_H

#include "model/record.h"

/* NAN where there are no jobs. */
struct wait_figures {
    double mean_s, p50_s, p95_s;
};

/* Over the measured jobs in a quota and below it that have a recorded start and were not rejected.
 */
struct recorded_waits {
    uint32_t job_count;
    struct wait_figures recorded, simulated;
    int64_t measured_s; /* the length of the run's measured time */
};

/* Is a simulated wait within 25% of the recorded one, or within a minute of it? */
bool wait_is_close(double simulated_s, double recorded_s);

/* Is that true of both the mean and the p95 wait? */
bool recorded_waits_are_close(const struct recorded_waits *waits);

/* Demand has a weekly cycle, so a history of under two weeks may be far from typical. The last day
 * is not required, since a run may end before the export's period does. */
static inline bool recorded_history_is_short(const struct recorded_waits *waits)
{
    return waits->job_count > 0 && waits->measured_s < 2 * WEEK_S - DAY_S;
}

/* By quota; NULL where no such job exists. Release it with free(). */
struct recorded_waits *recorded_waits_of(const struct record *record);

#endif

/* unserved.h - the jobs that did not get the GPU time that they asked for.
 *
 * Leaving jobs out makes waits and idle hours look better, so every answer states them.
 */
#ifndef REPORT_ANALYSIS_JOBS_UNSERVED_H
#define REPORT_ANALYSIS_JOBS_UNSERVED_H

#include "report/analysis/jobs/summary.h"

enum shortfall {
    SHORT_MAX_RUNTIME,
    SHORT_IDLE_TIMEOUT,
    SHORT_EVICTED,
    SHORT_INTERRUPTED,
    SHORT_STOPPED, /* one of the four above, where only a summary is at hand */
    SHORT_REJECTED,
    SHORT_NEVER_STARTED,
    SHORTFALL_COUNT,
};

/* Counts of measured jobs, or the means of such counts over seeds. */
struct unserved {
    double jobs; /* served or not */
    double counts[SHORTFALL_COUNT];
    double expired;   /* services that were down when their life ended */
    double cancelled; /* jobs that gave up, which are among those that never started */
};

/* Takes one pass over the jobs. */
struct unserved unserved_of(const struct record *record);
struct unserved unserved_of_summary(const struct summary *summary);
struct unserved unserved_mean(const struct unserved *seeds, size_t count);

#endif

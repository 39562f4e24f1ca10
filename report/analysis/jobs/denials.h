/* denials.h - the quotas that were denied their own GPUs, and the jobs that a limit held back.
 */
#ifndef REPORT_ANALYSIS_JOBS_DENIALS_H
#define REPORT_ANALYSIS_JOBS_DENIALS_H

#include "model/record.h"
#include "report/analysis/common/top.h"

/* The quotas below the root that were denied most, with their GPU-hours as weights. A parent is
 * listed only if it was denied more than its children together.
 */
struct top most_denied_quotas(const struct record *record);

/* A copy of the record's `held_back`, with the most GPU time first. Release it with free(). */
struct held_back *held_back_in_order(const struct record *record);

/* NULL for a limit that is not on each user. */
static inline const char *held_back_user(const struct scenario *scenario,
                                         const struct held_back *held)
{
    return held->user == NO_ID ? NULL : scenario->table.users[held->user];
}

static inline double held_back_job_hours(const struct held_back *held)
{
    return (double)held->job_s / HOUR_S;
}

#endif

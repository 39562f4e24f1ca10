/* measured.h - which jobs a run's figures cover. */
#ifndef REPORT_ANALYSIS_COMMON_MEASURED_H
#define REPORT_ANALYSIS_COMMON_MEASURED_H

#include "model/record.h"

/* Jobs are ordered by submit time, so the measured jobs have consecutive ids. */
struct job_interval {
    uint32_t first, end;
};

struct job_interval measured_jobs(const struct record *record);

static inline bool job_interval_has(struct job_interval range, uint32_t job)
{
    return range.first <= job && job < range.end;
}

/* Does `measure` leave out part of the run? Only then can figures of the measured jobs differ from
 * figures of the measured time. */
static inline bool record_is_partly_measured(const struct record *record)
{
    return record->measured.from_s > 0 || record->measured.to_s < record->end_s;
}

/* A service that was submitted before the measured time is not a measured job. It may live for the
 * whole run, so its downtime, evictions and interruptions in the measured time count all the same.
 */
static inline bool is_earlier_service(const struct record *record, struct job_interval measured,
                                      uint32_t job)
{
    return job < measured.first && spec_is_service(scenario_spec(record->scenario, job));
}

/* Was such a service told to leave within the measured time? */
bool earlier_service_lost_its_gpus(const struct record *record, struct job_interval measured,
                                   const struct attempt *attempt);

#endif

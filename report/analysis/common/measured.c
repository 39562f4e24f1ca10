#include "report/analysis/common/measured.h"

static uint32_t count_submitted_before(const struct record *record, int64_t at_s)
{
    uint32_t low = 0;

    for (uint32_t high = record->job_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;

        if (scenario_job(record->scenario, middle)->submit_s < at_s)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* This does not use `record->measured`, which ends with the run. A job may arrive in that last
 * second. */
struct job_interval measured_jobs(const struct record *record)
{
    struct interval measure = record->scenario->measure;

    return (struct job_interval){count_submitted_before(record, measure.from_s),
                                 count_submitted_before(record, measure.to_s)};
}

bool earlier_service_lost_its_gpus(const struct record *record, struct job_interval measured,
                                   const struct attempt *attempt)
{
    int64_t told_s = attempt->finish_s - attempt->grace_s;

    return (attempt->outcome == OUTCOME_PREEMPTED || attempt->outcome == OUTCOME_INTERRUPTED) &&
           is_earlier_service(record, measured, attempt->job) &&
           record->scenario->measure.from_s <= told_s && told_s < record->scenario->measure.to_s;
}

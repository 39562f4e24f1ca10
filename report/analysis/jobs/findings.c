#include "report/analysis/jobs/findings.h"

#include "report/analysis/common/measured.h"

struct findings findings_of(const struct record *record)
{
    struct job_interval measured = measured_jobs(record);
    struct findings findings = {{.most = NAMED_JOBS}, {.most = NAMED_JOBS}, 0};

    for (uint32_t job = 0; job < record->job_count; job++) {
        const struct job_result *result = &record->jobs[job];

        if (result->is_loop_limited)
            top_offer(&findings.loop_limited, job, 0);
        if (result->outcome == OUTCOME_REJECTED)
            findings.rejected_count++;
        else if ((result->first_start_s == NO_TIME_S || result->wait_s >= STARVED_WAIT_S) &&
                 job_interval_has(measured, job))
            top_offer(&findings.starved, job, result->wait_s);
    }
    return findings;
}

int64_t findings_long_drain_s(const struct record *record)
{
    const struct scenario *scenario = record->scenario;

    if (!scenario->has_trace || record->job_count == 0 || scenario->measure.from_s > 0 ||
        scenario->measure.to_s != NEVER_S)
        return 0;

    int64_t last_s = scenario_job(scenario, record->job_count - 1)->submit_s;
    int64_t drain_s = record->end_s - last_s;
    return 5 * drain_s > last_s - scenario_job(scenario, 0)->submit_s ? drain_s : 0;
}

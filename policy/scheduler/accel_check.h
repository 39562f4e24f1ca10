/* accel_check.h - how a scheduler reports a wrong accelerator under QUOTASIM_ACCEL=check. */
#ifndef POLICY_SCHEDULER_ACCEL_CHECK_H
#define POLICY_SCHEDULER_ACCEL_CHECK_H

#include "policy/scheduler.h"

/* Count one check. If it has failed, stop the run. `finding` follows the job's name in the error.
 */
static inline void accel_check(struct acceleration *acceleration, const struct cluster *cluster,
                               bool has_passed, const struct job_state *job, const char *finding)
{
    acceleration->checked_offers++;
    if (has_passed || acceleration->has_failed)
        return;
    acceleration->has_failed = true;
    error_write(&acceleration->error, ERROR_FAILED, (struct place){0},
                "QUOTASIM_ACCEL=check: at second %lld, job \"%s\" %s. This is a fault in an "
                "accelerator or in a policy's bound; QUOTASIM_ACCEL=off gives the right result",
                (long long)cluster->now_s, scenario_job_name(cluster->scenario, job->id), finding);
}

#endif

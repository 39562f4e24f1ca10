/* settings.h - what a scenario's keys mean for a job: its QOS, its partition and their defaults. */
#ifndef POLICY_SCHEDULER_SLURM_SETTINGS_H
#define POLICY_SCHEDULER_SLURM_SETTINGS_H

#include "policy/scheduler/slurm/keys.h"

/* The row of a job's QOS. It is NULL if the table is empty or lacks the name. */
const struct policy *slurm_qos_of(const struct scenario *scenario, const struct job_spec *spec);

/* One item of a partition's `nodes`. */
struct node_range {
    uint32_t pool;
    int64_t first, last; /* both are -1 for the whole pool */
};
/* False if the item names no pool. */
bool slurm_parse_range(const struct scenario *scenario, const char *text, struct node_range *range);

/* These four are the scheduler's hooks of the same names. */
uint32_t slurm_default_pools(const struct scenario *scenario, const char *partition,
                             uint32_t pools[MAX_POOLS]);
uint32_t slurm_usable_nodes(const struct scenario *scenario, const struct job_spec *spec,
                            uint32_t pool);
void slurm_complete_spec(const struct scenario *scenario, struct job_spec *spec);
bool slurm_validate(const struct scenario *scenario, struct scenario_problem *problem);

#endif

/* backfill.h - Slurm's backfill pass.
 *
 * Each pass plans afresh. In queue order, skipping the jobs that are over a limit, it forecasts
 * each job's start. If that is now, the job starts, or preempts. Otherwise its nodes are reserved,
 * so that no later job of the pass delays it. Of several pools, a job takes (1) the earliest start,
 * (2) one with no victims, (3) the first.
 *
 * The plan matters only to a job that could start now, and a further reservation never helps such
 * a job. So the accelerator puts off each forecast until a later job could start in spite of the
 * reservations so far. Most forecasts are then never made.
 */
#ifndef POLICY_SCHEDULER_SLURM_BACKFILL_H
#define POLICY_SCHEDULER_SLURM_BACKFILL_H

#include "policy/scheduler/slurm/controller.h"
#include "policy/scheduler/slurm/plan.h"

/* A number that holds only in the pass that wrote it. */
struct pass_note {
    uint64_t pass;
    int64_t number;
};

struct backfill {
    struct controller *controller;
    const struct policy *keys; /* NULL if backfill is off */
    uint64_t pass;
    struct node_plan *plans; /* by pool */
    uint64_t *nodes;
    VEC(struct pending *) put_off;    /* the jobs whose forecasts have been put off */
    size_t planned_count;             /* how many of those have had their forecast since */
    struct pass_note *tested_of_user; /* by user; the last is for the jobs that have none */
    struct pass_note *tested_of_partition;
    VEC(struct pass_note) hopeless_limits_s; /* by request: from this time limit on, none starts */
    bool is_idle; /* no job that the last pass tested had room, even with no reservations */

    /* For `explain`: one job, and what the last pass made of it. */
    const struct job_state *watched;
    int64_t watched_start_s; /* NEVER_S beyond the window; NO_TIME_S if it was not tested */
};

void backfill_start(struct backfill *backfill, struct controller *controller);
void backfill_end(struct backfill *backfill);
void backfill_run(struct backfill *backfill);

#endif

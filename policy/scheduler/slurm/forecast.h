/* forecast.h - when and where backfill expects one job to start. It knows time limits, and never
 * durations. Begin with t = now:
 *
 * 1. The usable nodes are those that no reservation touches from t to t + the job's limit. `later`
 *    is the first moment, in or just after that span, at which another node comes free.
 * 2. The start is t if the job fits on them as they are, or without the jobs that it may preempt.
 *    Otherwise remove the running jobs in the order of their limits' ends, in batches, until it
 *    fits. With B the first such end rounded up to 30 s, the batches reach to B + 30, B + 60,
 *    B + 120 and so on. The start is the last end of the last batch, and at least t.
 * 3. If there is no start, or it is after `later`, try again from `later`. If the chosen nodes
 *    collide with a reservation, try again from the start.
 *
 * The accelerator of timeline.h gives the answer of step 2 without removing any job.
 */
#ifndef POLICY_SCHEDULER_SLURM_FORECAST_H
#define POLICY_SCHEDULER_SLURM_FORECAST_H

#include "policy/scheduler/slurm/controller.h"
#include "policy/scheduler/slurm/plan.h"

struct forecast {
    int64_t start_s; /* NEVER_S if there is none within the window */
    bool needs_victims;
};

/* The nodes are left in the controller's `chosen`. `nodes` is scratch space for one set. */
struct forecast forecast_start(struct controller *controller, const struct node_plan *plan,
                               const struct pending *pending, uint32_t request, uint64_t *nodes);

/* The time that a start reserves. Both ends are rounded down to the resolution, and it is at least
 * that long.
 */
struct interval forecast_reserved_span(const struct controller *controller, int64_t start_s,
                                       int64_t limit_s);

#endif

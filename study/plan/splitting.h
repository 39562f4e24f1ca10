/* splitting.h - turn the size that each team needs alone into sizes for the whole quota tree. */
#ifndef STUDY_PLAN_SPLITTING_H
#define STUDY_PLAN_SPLITTING_H

#include "study/plan/planning.h"

struct splitting {
    const struct plan_request *request;
    const struct scenario *base, *top; /* as it stands, and at the top of the range */
    const struct thread_pool *thread_pool;
    struct plan *plan;
    uint32_t pool;
};

bool splitting_is_team(const struct splitting *splitting, uint32_t id);

/* Give the plan its split, from its `teams`, which all have an answer.
 *
 * A size that is enough for a team alone may be too small when its siblings' urgent jobs can take
 * its GPUs. So the teams are run together at the top of the range, and a team that misses a goal
 * gets more GPUs, until all meet the goals. If they never do, each keeps the size that it needs
 * alone.
 *
 * If the range has only one value, a run that meets the goals is kept as the plan's `search`.
 */
void splitting_settle(const struct splitting *splitting, struct plan_team *teams);

#endif

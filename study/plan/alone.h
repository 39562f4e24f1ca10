/* alone.h - a scenario in which one team has the cluster to itself, at a size of its own. */
#ifndef STUDY_PLAN_ALONE_H
#define STUDY_PLAN_ALONE_H

#include "model/scenario.h"

/* A quota below the root, and its new size in one pool. */
struct team_size {
    uint32_t team, pool;
    int64_t mgpus;
};

/* Give the team its size in `sizes_mgpus`, which is by quota. Each quota below it keeps its share
 * of its parent, rounded down to whole GPUs if it had whole GPUs.
 */
void team_resize(const struct scenario *scenario, struct team_size size, int64_t *sizes_mgpus);

/* A scenario's jobs, listed quota by quota, so that a team's can be found without reading the rest.
 */
struct jobs_by_quota {
    const struct scenario *scenario;
    const uint32_t *jobs;
    const uint32_t *starts; /* by quota, and one more: where its own jobs begin in `jobs` */
};
struct jobs_by_quota jobs_by_quota_of(const struct scenario *scenario, struct arena *arena);

/* One team and its jobs, and nothing of any other. The quotas above the team come first, so the
 * team is the quota whose id is its depth. Takes time in proportion to what it keeps. It borrows
 * from the scenario and from `arena`, and is not to be destroyed. It keeps all the services, which
 * give their replicas a common clock, but their `spec` is not valid in it.
 */
struct scenario team_extract(const struct jobs_by_quota *jobs, uint32_t team, struct arena *arena);

/* Give an extracted team a size. No quota above it is larger than the team or may borrow, so there
 * is nothing to borrow, and the pool is large enough never to be the limit. The result borrows from
 * `extracted` and from `arena`.
 */
struct scenario team_alone(const struct scenario *extracted, struct team_size size,
                           struct arena *arena);

#endif

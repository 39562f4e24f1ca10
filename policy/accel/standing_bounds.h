/* standing_bounds.h - which branches have a standing high enough to lose a job in ZONE_OVER_SHARE.
 *
 * Standings are compared here as doubles with a margin, so a close call is left to the exact rule.
 */
#ifndef POLICY_ACCEL_STANDING_BOUNDS_H
#define POLICY_ACCEL_STANDING_BOUNDS_H

#include <math.h>

#include "policy/standings.h"

/* No more than a quota's standing would be if its use changed by `mgpus`. */
static inline double standing_at_least(const struct standings *standings,
                                       const struct quota_state *quota, int64_t mgpus)
{
    struct standing standing = standing_of(standings, quota, mgpus);

    if (standing.weight_ppm == 0)
        return INFINITY;
    return (double)standing.excess / (double)standing.weight_ppm * (1 - 1e-9);
}

/* No less than that. */
static inline double standing_at_most(const struct standings *standings,
                                      const struct quota_state *quota, int64_t mgpus)
{
    return standing_at_least(standings, quota, mgpus) * (1 + 1e-8);
}

/* No less than a branch's standing would be without one of its jobs, which has at least
 * `least_mgpus`. It is negative if the branch is not over size.
 */
static inline double victim_standing_at_most(const struct standings *standings,
                                             const struct quota_state *branch, int64_t least_mgpus)
{
    if (branch->settled_mgpus <= branch->size_mgpus)
        return -1;
    /* What the quotas below keep can hide a part of the job. */
    return standing_at_most(standings, branch, branch->first_child ? 0 : -least_mgpus);
}

#endif

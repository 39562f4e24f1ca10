/* division.h - the fair division of one pool among a tree of quotas, at one moment.
 *
 * From the root down, a quota's part is divided in three steps:
 *
 *   1. Each child gets what it claims, up to its size. If there is too little for that, they all
 *      get the same fraction of it. Under Slurm a size is only a ceiling, so they get nothing yet.
 *   2. The quota's own jobs get what they ask for.
 *   3. The rest goes to the children that claim more, in proportion to their weights. What one of
 *      them cannot use is divided again among the others. This is weighted water-filling.
 *
 * A quota claims what the jobs in it and below it ask for, up to its size and borrowing. It claims
 * at least what it keeps.
 */
#ifndef REPORT_ANALYSIS_CAPACITY_DIVISION_H
#define REPORT_ANALYSIS_CAPACITY_DIVISION_H

#include "model/scenario.h"

struct claimant {
    /* The caller sets these. The last two are of the quota's own jobs. */
    int64_t size_mgpus, asked_mgpus, held_mgpus;
    /* The result: the part that the jobs in it and below it should hold. */
    double share_mgpus;

    int64_t claim_mgpus, all_held_mgpus;
    double part_mgpus; /* includes the GPUs that it keeps and does not use */
};

/* `claimants` goes by quota. Each round of water-filling takes time in proportion to the quotas. */
void division_make(const struct scenario *scenario, uint32_t pool, int64_t usable_mgpus,
                   struct claimant *claimants);

#endif

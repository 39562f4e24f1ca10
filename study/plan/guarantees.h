/* guarantees.h - divide a pool among teams that keep their borrowing and rules, so that every team
 * meets the goals.
 *
 * At each size of the pool it tries the teams' present shares, and then shares in proportion to
 * what each needs alone. If neither meets the goals, the teams that meet them give GPUs to the
 * teams that miss them, and each such step is half as large as the one before. That does not try
 * every division, so a smaller pool may exist that it does not find.
 */
#ifndef STUDY_PLAN_GUARANTEES_H
#define STUDY_PLAN_GUARANTEES_H

#include "study/plan/request.h"
#include "study/plan/resize.h"
#include "study/plan/trial.h"

struct sharing {
    const struct plan_request *request;
    const struct written_tree *tree;
    /* It has its goals, its pool, and the size that each team needs alone. */
    const struct plan *plan;
    uint64_t first_seed;
};

/* Find guarantees for one value of the plan's path, and fill in a result for each seed. If none
 * meet the goals, the results are of those with which fewest teams miss. `layout` gets the
 * guarantees, in `arena`. Any number of threads may call it at once.
 */
void guarantees_find(const struct sharing *sharing, const char *value,
                     struct run_result *run_results, struct layout *layout, struct arena *arena);

#endif

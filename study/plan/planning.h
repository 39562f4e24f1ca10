/* planning.h - try the values of a plan's range, with the quotas as they are, split, scaled or
 * shared. */
#ifndef STUDY_PLAN_PLANNING_H
#define STUDY_PLAN_PLANNING_H

#include "study/plan/request.h"

struct planning {
    const struct plan_request *request;
    struct plan *plan;
    const struct scenario *sample;
    const struct thread_pool *thread_pool;
    const struct written_tree *tree; /* NULL unless the quotas are scaled or shared */
};

/* Search the request's range for the plan's goals. The plan's arena holds the trials. */
struct plan_search planning_search(const struct planning *planning, size_t above_count);

/* For a plan that has no answer: fill in its search's obstacle, from the first seed that has one.
 * A shared split gets none, since its search keeps no guarantees to run again. */
void planning_find_obstacle(const struct planning *planning);

/* For a plan that has an answer, and whose quotas are scaled or shared: fill in its `split` and the
 * guarantees of its teams. The search keeps no sizes, so they are worked out again. */
void planning_keep_sizes(const struct planning *planning);

#endif

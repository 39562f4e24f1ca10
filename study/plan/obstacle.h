/* obstacle.h - why a run misses a plan's goals, as `explain` would tell it for one job. */
#ifndef STUDY_PLAN_OBSTACLE_H
#define STUDY_PLAN_OBSTACLE_H

#include "report/results/plan.h"

/* The job is the first that is rejected. If none is, and the search's deciding goal is about waits,
 * it is the one that waits longest, and the scenario is run once more to watch it. The text goes in
 * `arena`. It is NULL if there is no such job, or if this run meets that goal.
 */
struct obstacle obstacle_find(const struct plan_search *search, const struct analysis *analysis,
                              struct arena *arena);

/* The trial to give to obstacle_find, or NULL if the search has an answer or no figures. */
const struct plan_trial *obstacle_trial(const struct plan_search *search);

#endif

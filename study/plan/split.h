/* split.h - the smallest size at which each team meets a plan's goals on its own.
 *
 * A goal for the whole run is applied to each team's jobs. A goal that names a quota or a job is
 * applied to the team that contains it.
 */
#ifndef STUDY_PLAN_SPLIT_H
#define STUDY_PLAN_SPLIT_H

#include "study/plan/planning.h"

/* Find the size that each team needs alone. If every team has such a size, give the plan its split.
A shared split is left for guarantees.h to find. */
bool split_perform(const struct planning *planning, struct error *error);

#endif

/* plan.h - find the smallest value that meets some goals, and the size that each team needs. */
#ifndef STUDY_PLAN_PLAN_H
#define STUDY_PLAN_PLAN_H

#include "study/plan/request.h"

/* Load the scenario with the highest value of the range, or unchanged if that value is invalid.
 * Call simulation_end on `sample` whether or not this succeeds.
 */
bool plan_load_sample(const struct plan_request *request, struct simulation *sample,
                      struct error *error);

/* It is not an error if no value meets the goals. It is an error if no value is valid. */
struct plan *plan_perform(const struct plan_request *request, const struct scenario *sample,
                          const struct thread_pool *thread_pool, struct error *error);

#endif

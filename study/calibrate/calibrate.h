/* calibrate.h - fit a scenario to the first half of its recorded waits, and test it on the second.
 */
#ifndef STUDY_CALIBRATE_CALIBRATE_H
#define STUDY_CALIBRATE_CALIBRATE_H

#include "report/results/calibration.h"
#include "report/results/sweep.h"
#include "study/simulation.h"
#include "study/thread_pool.h"

struct calibrate_request {
    struct subject subject;
    const struct scenario *base; /* the subject, loaded */
    const struct axis *axes;     /* if there are any, nothing else is varied */
    size_t axis_count;
    size_t budget; /* 0: the default */
};

/* NULL if the scenario has too few recorded waits, or cannot be run. */
struct calibration *calibrate_perform(const struct calibrate_request *request,
                                      const struct thread_pool *thread_pool, struct error *error);

#endif

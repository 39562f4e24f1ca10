/* naive.h - the scheduling rules once more, as plainly as they can be written.
 *
 * This model visits every second, recounts the cluster for every decision and finds out whether a
 * gang fits by placing it. It shares the scenario and the feed of capacity changes with the engine
 * and nothing else, so where the two agree, the engine's accelerators changed no result.
 */
#ifndef TESTS_NAIVE_NAIVE_H
#define TESTS_NAIVE_NAIVE_H

#include "tests/naive/result.h"

/* A scenario with no `duration` is followed up to `horizon_s` at most. It must be small: world.h
 * has the limits.
 */
struct naive_result naive_run(const struct scenario *scenario, int64_t horizon_s);

#endif

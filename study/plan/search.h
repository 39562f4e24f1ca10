/* search.h - find the smallest value of a range that meets every goal under every seed.
 *
 * More is not always better (a larger quota can let in a gang that blocks the rest), so this does
 * not bisect. It goes up from the lowest value, and stops at the first that meets the goals. In a
 * range of more than `most_steps` values it goes up in strides, and then through the last stride in
 * the same way. What is tried does not depend on the number of threads.
 */
#ifndef STUDY_PLAN_SEARCH_H
#define STUDY_PLAN_SEARCH_H

#include "study/plan/trial.h"
#include "study/range.h"
#include "study/thread_pool.h"

struct search_request {
    struct range range;
    uint32_t seed_count;
    size_t most_steps;  /* at least 2 */
    size_t above_count; /* values to try above the answer, evenly spread */
    /* Run the value at a place under the nth seed, and judge it. It is called on many threads. */
    struct run_result (*evaluate)(const void *context, size_t place, uint32_t seed);
    /* In place of `evaluate`, where a value's seeds depend on each other: fill in a result for
     * each. */
    void (*evaluate_seeds)(const void *context, size_t place, struct run_result *run_results);
    const void *context;
};

/* Fill in a search that has its path and goals. All that it gets goes in `arena`. */
void search_perform(struct plan_search *search, const struct search_request *request,
                    const struct thread_pool *thread_pool, struct arena *arena);

#endif

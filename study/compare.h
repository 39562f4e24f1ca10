/* compare.h - run several policies with the same seeds, and compare each with the first. */
#ifndef STUDY_COMPARE_H
#define STUDY_COMPARE_H

#include "report/results/comparison.h"
#include "study/simulation.h"
#include "study/thread_pool.h"

struct compare_case {
    const char *name;
    struct subject subject;
    const struct setting *settings; /* what sets it apart, for the report */
    size_t setting_count;
};

struct compare_request {
    const struct compare_case *cases; /* the base first */
    size_t case_count;
    uint64_t first_seed;
    uint32_t seed_count;
    enum grouping grouping;
    struct goal_list goals; /* may be empty */
};

/* The report borrows the cases' names and settings. Any case that is invalid, or whose
 * run fails, is an error.
 */
struct comparison_report *compare_perform(const struct compare_request *request,
                                          const struct thread_pool *thread_pool,
                                          struct error *error);

#endif

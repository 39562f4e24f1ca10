/* trial.h - judge one run against a plan's goals, and combine the runs of one value under all its
 * seeds. */
#ifndef STUDY_PLAN_TRIAL_H
#define STUDY_PLAN_TRIAL_H

#include "report/results/plan.h"

struct judgement {
    struct goal_result result;
    const char *worst_quota;
    struct bounds worst_value;
};

/* One value under one seed. It borrows nothing. All zeroes has nothing to release. */
struct run_result {
    struct error *problem; /* NULL unless it was invalid or failed; then nothing below is set */
    bool is_met;
    uint32_t rejected;
    char *rejected_quota;
    struct judgement *goals; /* this struct owns their text */
    size_t goal_count;
    struct summary summary;
    struct unserved unserved;
    int64_t capacity_mgpus, allotted_mgpus;
};

struct run_result run_result_of_run(const struct analysis *analysis, const struct goal *goals,
                                    size_t goal_count);
/* Also apply a goal for the whole run to one quota's own figure. Returns whether it is met. */
bool run_result_apply_to_quota(struct run_result *run_result, const struct analysis *analysis,
                               const struct goal *goals, size_t goal, uint32_t quota);
struct run_result run_result_of_problem(const struct error *error);
void run_result_free(struct run_result *run_result);

/* Fill in all but the trial's value and position. Its text goes in `arena`. */
void trial_fill(struct plan_trial *trial, const struct run_result *run_results, uint32_t seed_count,
                const struct goal *goals, struct arena *arena);

#endif

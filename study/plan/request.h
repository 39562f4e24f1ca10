/* request.h - what a plan is asked to find, and the scenario that it runs for each value. */
#ifndef STUDY_PLAN_REQUEST_H
#define STUDY_PLAN_REQUEST_H

#include "report/results/plan.h"
#include "study/plan/resize.h"
#include "study/range.h"
#include "study/simulation.h"
#include "study/thread_pool.h"

struct plan_request {
    struct subject subject;
    const char *path; /* NULL only with a split: the cluster stays as it is */
    struct range range;
    const char *const *goals; /* as text; the scenario's `expect` follows them */
    size_t goal_count;
    uint32_t seed_count;
    bool tries_every_value;
    bool scales_quotas;
    bool splits;
    bool is_shared;         /* the split keeps borrowing and rules */
    bool splits_leaves;     /* in place of the children of the root */
    const char *split_pool; /* NULL: the one in the path, else the first */
};

/* The subject with the plan's split, and with its path at a value. Settings go in `arena`. */
struct subject plan_subject(const struct plan_request *request, const struct plan *plan,
                            const char *value, struct arena *arena);

/* The same with the sizes of a layout in place of a split. */
struct subject plan_subject_with_layout(const struct plan_request *request,
                                        const struct layout *layout, const char *value,
                                        struct arena *arena);

#define LEAST_STEPS 16

/* How many values one pass of a search may try, so that it replays some millions of jobs at most.
 */
size_t plan_most_steps(const struct plan_request *request, const struct scenario *sample);

/* Fill in the plan's `varied` and `premises`, which describe it to someone who buys hardware. */
void plan_describe_terms(struct plan *plan, const struct plan_request *request,
                         const struct scenario *sample);

#endif

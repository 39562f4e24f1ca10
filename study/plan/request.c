#include "study/plan/request.h"

#include "report/results/sweep.h"

/* The most jobs that one pass may simulate. Each run has a fixed cost, which counts as 1,000 jobs.
 */
enum { PASS_JOBS = 10000000, RUN_COST_JOBS = 1000 };

size_t plan_most_steps(const struct plan_request *request, const struct scenario *sample)
{
    int64_t cost = ((int64_t)sample->table.count + RUN_COST_JOBS) * request->seed_count;

    if (request->tries_every_value)
        return MAX_SWEEP_RUNS / request->seed_count;
    return (size_t)max64(LEAST_STEPS, PASS_JOBS / cost);
}

struct subject plan_subject(const struct plan_request *request, const struct plan *plan,
                            const char *value, struct arena *arena)
{
    struct subject split = subject_with(&request->subject, plan->split, plan->split_count, arena);

    return subject_with(&split, &(struct setting){request->path, value}, request->path != NULL,
                        arena);
}

struct subject plan_subject_with_layout(const struct plan_request *request,
                                        const struct layout *layout, const char *value,
                                        struct arena *arena)
{
    struct plan sized = {0};

    sized.split = layout_settings(layout, &sized.split_count, arena);
    return plan_subject(request, &sized, value, arena);
}

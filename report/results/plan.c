#include "report/results/plan.h"

void plan_destroy(struct plan *plan)
{
    if (!plan)
        return;
    plan_destroy(plan->in_place);
    arena_free(&plan->arena);
    free(plan);
}

int64_t plan_needed_mgpus(const struct plan *plan)
{
    int64_t mgpus = 0;

    for (size_t i = 0; i < plan->team_count; i++) {
        if (!plan->teams[i].search.answer || (plan->is_shared && !plan->search.answer))
            return -1;
        mgpus += plan->teams[i].needed_mgpus;
    }
    return mgpus;
}

static double need_of(const struct plan *plan)
{
    if (plan->search.path)
        return plan->search.answer ? plan->search.answer->position : INFINITY;
    return plan_needed_mgpus(plan) < 0 ? INFINITY : (double)plan_needed_mgpus(plan);
}

const struct plan *plan_advised(const struct plan *plan)
{
    return plan->in_place && need_of(plan->in_place) > need_of(plan) ? plan->in_place : plan;
}

const struct plan *plan_not_advised(const struct plan *plan)
{
    return plan_advised(plan) == plan ? plan->in_place : plan;
}

bool plan_could_scale_quotas(const struct plan *plan, const struct plan_trial *trial)
{
    return plan->varied.sizes_cluster && !plan->scales_quotas && !plan->split_pool &&
           trial->is_invalid && trial->position > 0 && trial->position < plan->varied.present;
}

bool search_leaves_gpus_unused(const struct plan_search *search)
{
    const struct plan_trial *last = search->answer ? search->answer : search_nearest_miss(search);

    for (const struct plan_trial *trial = search->trials; last && !last->problem && trial < last;
         trial++)
        if (!trial->problem && trial->capacity_mgpus < last->capacity_mgpus &&
            trial->allotted_mgpus >= last->allotted_mgpus)
            return true;
    return false;
}

const struct plan_trial *search_nearest_miss(const struct plan_search *search)
{
    if (search->answer || search->trial_count == 0)
        return search->below;
    for (size_t i = search->trial_count; i-- > 0;)
        if (!search->trials[i].problem)
            return &search->trials[i];
    return &search->trials[search->trial_count - 1];
}

size_t search_deciding_goal(const struct plan_search *search)
{
    const struct plan_trial *miss = search_nearest_miss(search);

    for (size_t i = 0; miss && !miss->problem && i < search->goal_count; i++)
        if (!miss->goals[i].is_met)
            return i;
    return 0;
}

#include "study/plan/plan.h"

#include <string.h>

#include "base/intern.h"
#include "input/expect.h"
#include "study/base_error.h"
#include "study/growth.h"
#include "study/plan/planning.h"
#include "study/plan/split.h"

#define VALUES_ABOVE 6       /* how many a plan tries above its answer */
#define VALUES_ABOVE_SPLIT 2 /* the next value, and the highest */

bool plan_load_sample(const struct plan_request *request, struct simulation *sample,
                      struct error *error)
{
    struct arena arena = {0};
    struct word top = range_value(&request->range, request->range.count - 1);
    struct subject subject = plan_subject(request, &(struct plan){0}, top.text, &arena);
    bool is_loaded = simulation_load(sample, &subject, error) ||
                     simulation_load(sample, &request->subject, error);

    arena_free(&arena);
    return is_loaded;
}

static bool gather_goals(struct plan *plan, const struct plan_request *request,
                         const struct scenario *sample, struct error *error)
{
    const char **expected = arena_alloc(&plan->arena, sample->goal_count, sizeof *expected);
    struct goal_list goals = {0};

    if (request->goal_count + sample->goal_count == 0)
        return error_input(error, "there is no goal to plan for; give one, as in --goal "
                                  "'p95_wait<30m', or list them under `expect` in the scenario");
    for (size_t i = 0; i < sample->goal_count; i++)
        expected[i] = sample->goals[i].text;
    if (!goals_parse(request->goals, request->goal_count, sample, &plan->arena, &goals, error) ||
        !goals_parse(expected, sample->goal_count, sample, &plan->arena, &goals, error))
        return false;
    plan->search = (struct plan_search){
        .path = request->path, .goals = goals.items, .goal_count = goals.count};
    return true;
}

/* With a split, a value that is too small for the teams is invalid. That is not an error. */
static bool check_some_value_is_valid(const struct plan *plan, struct error *error)
{
    const struct plan_search *search = &plan->search;

    for (size_t i = 0; i < search->trial_count; i++)
        if (!search->trials[i].is_invalid || (plan->split_pool && !plan->is_shared))
            return true;

    const struct plan_trial *top = &search->trials[search->trial_count - 1];
    return error_input(error, "%s%s%s", top->problem,
                       search->trial_count > 1 ? "\nNo lower value is valid either." : "",
                       plan_could_scale_quotas(plan, top)
                           ? "\n--scale-quotas makes the quotas shrink with the cluster."
                           : "");
}

/* Of two changes to one path only the later counts, and a variant may name a path only once. */
static void write_recipe(struct plan *plan, const struct plan_request *request)
{
    struct subject answer = plan_subject(request, plan, plan->search.answer->value, &plan->arena);

    plan->recipe = subject_settings(&answer, &plan->arena, &plan->recipe_count);
}

static bool has_only_upper_bounds(const struct plan_search *search)
{
    for (size_t i = 0; i < search->goal_count; i++)
        if (search->goals[i].comparison == COMPARE_ABOVE ||
            search->goals[i].comparison == COMPARE_AT_LEAST)
            return false;
    return true;
}

/* Copies of short jobs can lower a percentile, so that more demand seems to need less. To notice
 * that, the demand as it was recorded is tried from the answer up. */
static void check_recorded_demand(const struct planning *planning)
{
    struct plan *plan = planning->plan;
    const struct plan_search *search = &plan->search;
    struct plan_request request = *planning->request;
    struct planning unscaled = *planning;
    size_t count, place = 0;
    const struct setting *settings = unscaling_settings(&request.subject, &count, &plan->arena);

    if (count == 0 || !search->path || plan->varied.kind == VARIED_SETTING)
        return;
    while (range_position(&request.range, place) < search->answer->position)
        place++;
    request.subject = subject_with(&request.subject, settings, count, &plan->arena);
    request.range.low += request.range.step * (int64_t)place;
    request.range.count -= place;
    unscaled.request = &request;

    struct plan_search found = planning_search(&unscaled, 0);
    if (found.answer ? found.answer != found.trials : has_only_upper_bounds(search))
        plan->unscaled = arena_copy(&plan->arena, &found, 1, sizeof found);
}

static bool find_answers(const struct planning *planning, struct error *error)
{
    const struct plan_request *request = planning->request;
    struct plan *plan = planning->plan;

    if (request->splits && !split_perform(planning, error))
        return false;
    for (size_t i = 0; i < plan->team_count; i++)
        if (!plan->teams[i].search.answer)
            return true;
    /* Without sharing, a split keeps its sizes in a larger pool, so the results change little. */
    if (!plan->search.answer)
        plan->search = planning_search(
            planning, request->splits && !request->is_shared ? VALUES_ABOVE_SPLIT : VALUES_ABOVE);
    if (plan->search.answer) {
        if (planning->tree)
            planning_keep_sizes(planning);
        write_recipe(plan, request);
        check_recorded_demand(planning);
    } else {
        planning_find_obstacle(planning);
    }
    return check_some_value_is_valid(plan, error);
}

static bool find_answers_by_resizing(struct planning planning, struct error *error)
{
    const struct plan_request *request = planning.request;
    struct plan *plan = planning.plan;
    struct simulation base;

    if (request->scales_quotas && !plan->varied.sizes_cluster)
        return error_input(error,
                           "--scale-quotas follows the size of a pool or of the root; vary one, "
                           "as in --vary pools.a100.nodes=8..32, or leave it out");
    if (!simulation_load(&base, &request->subject, error))
        return false;

    struct written_tree tree = written_tree_of(&request->subject, base.scenario, &plan->arena);
    if (written_tree_has_size_file(&tree))
        provenance_add_note(&plan->provenance,
                            (struct note){true,
                                          "the sizes that events read from a file are not scaled, "
                                          "and replace the planned ones from their dates on; "
                                          "to plan without them, add --set 'events=[]'"},
                            &plan->arena);
    planning.tree = &tree;

    bool is_done = find_answers(&planning, error);
    simulation_end(&base);
    return is_done;
}

static struct plan *plan_one_growth(const struct plan_request *request,
                                    const struct scenario *sample,
                                    const struct thread_pool *thread_pool, struct error *error)
{
    struct plan *plan = memory_zeroed(1, sizeof *plan);
    struct planning planning = {request, plan, sample, thread_pool, NULL};
    struct provenance provenance =
        provenance_of_study(sample, request->subject.options.setting_count);

    provenance.settings = request->subject.options.settings;
    plan->name = arena_string(&plan->arena, sample->name);
    plan->provenance = provenance_copy(&provenance, &plan->arena);
    plan->seed_count = request->seed_count;
    plan->scales_quotas = request->scales_quotas;
    plan->is_shared = request->is_shared;
    plan_describe_terms(plan, request, sample);
    if (gather_goals(plan, request, sample, error) &&
        (request->scales_quotas || request->is_shared ? find_answers_by_resizing(planning, error)
                                                      : find_answers(&planning, error)))
        return plan;
    plan_destroy(plan);
    return NULL;
}

struct plan *plan_perform(const struct plan_request *request, const struct scenario *sample,
                          const struct thread_pool *thread_pool, struct error *error)
{
    struct plan *plan = plan_one_growth(request, sample, thread_pool, error);
    struct plan_request in_place = *request;
    size_t count;

    if (!plan)
        return NULL;
    plan->provenance.base_error = base_error_measure(&request->subject, sample);

    const struct setting *settings =
        growth_settings(&request->subject, GROWTH_IN_PLACE, &count, &plan->arena);
    in_place.subject = subject_with(&request->subject, settings, count, &plan->arena);
    if (count == 0 || (plan->in_place = plan_one_growth(&in_place, sample, thread_pool, error)))
        return plan;
    plan_destroy(plan);
    return NULL;
}

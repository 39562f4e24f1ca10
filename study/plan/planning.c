#include "study/plan/planning.h"

#include "study/plan/guarantees.h"
#include "study/plan/obstacle.h"
#include "study/plan/search.h"

enum { RUNS_OF_SHARED_VALUE = 8 };

static bool subject_at(const struct planning *planning, const char *value, struct subject *subject,
                       struct arena *arena, struct error *error)
{
    const struct plan_request *request = planning->request;
    struct layout layout;

    if (!planning->tree) {
        *subject = plan_subject(request, planning->plan, value, arena);
        return true;
    }
    if (!layout_scale(&layout, planning->tree, (struct setting){request->path, value}, arena,
                      error))
        return false;
    *subject = plan_subject_with_layout(request, &layout, value, arena);
    return true;
}

static bool run_value(const struct planning *planning, const char *value, uint32_t seed,
                      struct simulation *simulation, struct arena *arena, struct error *error)
{
    struct subject subject;

    if (!subject_at(planning, value, &subject, arena, error))
        return false;
    if (seed > 0)
        subject = subject_under_seed(&subject, planning->sample->seed + seed);
    return simulation_run(simulation, &subject, error);
}

static struct run_result evaluate_value(const void *context, size_t place, uint32_t seed)
{
    const struct planning *planning = context;
    const struct plan_search *search = &planning->plan->search;
    struct word value = range_value(&planning->request->range, place);
    struct arena arena = {0};
    struct simulation simulation = {0};
    struct error error;
    struct run_result run_result =
        run_value(planning, value.text, seed, &simulation, &arena, &error)
            ? run_result_of_run(simulation.analysis, search->goals, search->goal_count)
            : run_result_of_problem(&error);
    simulation_end(&simulation);
    arena_free(&arena);
    return run_result;
}

static struct sharing sharing_of(const struct planning *planning)
{
    return (struct sharing){planning->request, planning->tree, planning->plan,
                            planning->sample->seed};
}

static void evaluate_shared_value(const void *context, size_t place, struct run_result *run_results)
{
    const struct planning *planning = context;
    struct sharing sharing = sharing_of(planning);
    struct arena arena = {0};
    struct layout layout;

    guarantees_find(&sharing, range_value(&planning->request->range, place).text, run_results,
                    &layout, &arena);
    arena_free(&arena);
}

struct plan_search planning_search(const struct planning *planning, size_t above_count)
{
    const struct plan_request *request = planning->request;
    const struct plan_search *whole = &planning->plan->search;
    struct plan_search search = {
        .path = whole->path, .goals = whole->goals, .goal_count = whole->goal_count};
    size_t most_steps = plan_most_steps(request, planning->sample);

    /* One value of a shared split takes several runs, so it goes up in longer strides. */
    if (request->is_shared && !request->tries_every_value)
        most_steps = (size_t)max64(LEAST_STEPS, (int64_t)most_steps / RUNS_OF_SHARED_VALUE);

    const struct search_request search_request = {
        .range = request->range,
        .seed_count = request->seed_count,
        .most_steps = most_steps,
        .above_count = above_count,
        .evaluate = evaluate_value,
        .evaluate_seeds = request->is_shared ? evaluate_shared_value : NULL,
        .context = planning};
    search_perform(&search, &search_request, planning->thread_pool, &planning->plan->arena);
    return search;
}

void planning_find_obstacle(const struct planning *planning)
{
    struct plan *plan = planning->plan;
    const struct plan_trial *miss = plan->is_shared ? NULL : obstacle_trial(&plan->search);

    for (uint32_t seed = 0; miss && !plan->search.obstacle.text && seed < plan->seed_count;
         seed++) {
        struct arena arena = {0};
        struct simulation simulation = {0};

        if (run_value(planning, miss->value, seed, &simulation, &arena, &(struct error){0}))
            plan->search.obstacle = obstacle_find(&plan->search, simulation.analysis, &plan->arena);
        simulation_end(&simulation);
        arena_free(&arena);
    }
}

void planning_keep_sizes(const struct planning *planning)
{
    struct plan *plan = planning->plan;
    const char *value = plan->search.answer->value;
    struct arena arena = {0};
    struct layout layout;

    if (plan->is_shared) {
        struct sharing sharing = sharing_of(planning);
        struct run_result *run_results = arena_alloc(&arena, plan->seed_count, sizeof *run_results);
        uint32_t pool = scenario_find_pool(planning->tree->base, plan->split_pool);

        guarantees_find(&sharing, value, run_results, &layout, &arena);
        for (uint32_t seed = 0; seed < plan->seed_count; seed++)
            run_result_free(&run_results[seed]);
        for (struct plan_team *team = plan->teams; team < plan->teams + plan->team_count; team++)
            team->needed_mgpus = layout_size_mgpus(&layout, team->quota, pool);
    } else {
        layout_scale(&layout, planning->tree, (struct setting){planning->request->path, value},
                     &arena, &(struct error){0});
    }
    plan->split = layout_settings(&layout, &plan->split_count, &plan->arena);
    arena_free(&arena);
}

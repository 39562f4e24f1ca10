#include "study/plan/planning.h"

#include "study/plan/guarantees.h"
#include "study/plan/obstacle.h"
#include "study/plan/search.h"

enum { RUNS_OF_SHARED_VALUE = 8 };

static struct sharing sharing_of(const struct planning *planning)
{
    return (struct sharing){planning->request, planning->tree, planning->plan,
                            planning->sample->seed};
}

/* The quotas' sizes at one value. For a shared split, this repeats the search for guarantees. */
static bool layout_at(const struct planning *planning, const char *value, struct layout *layout,
                      struct arena *arena, struct error *error)
{
    const struct plan *plan = planning->plan;

    if (!plan->is_shared)
        return layout_scale(layout, planning->tree,
                            (struct setting){planning->request->path, value}, arena, error);

    struct sharing sharing = sharing_of(planning);
    struct run_result *run_results = arena_alloc(arena, plan->seed_count, sizeof *run_results);

    guarantees_find(&sharing, value, run_results, layout, arena);
    for (uint32_t seed = 0; seed < plan->seed_count; seed++)
        run_result_free(&run_results[seed]);
    return true;
}

static bool subject_at(const struct planning *planning, const char *value, struct subject *subject,
                       struct arena *arena, struct error *error)
{
    const struct plan_request *request = planning->request;
    struct layout layout;

    if (!planning->tree) {
        *subject = plan_subject(request, planning->plan, value, arena);
        return true;
    }
    if (!layout_at(planning, value, &layout, arena, error))
        return false;
    *subject = plan_subject_with_layout(request, &layout, value, arena);
    return true;
}

static bool run_seed(const struct planning *planning, const struct subject *subject, uint32_t seed,
                     struct simulation *simulation, struct error *error)
{
    struct subject seeded =
        seed > 0 ? subject_under_seed(subject, planning->sample->seed + seed) : *subject;

    return simulation_run(simulation, &seeded, error);
}

static struct run_result evaluate_value(const void *context, size_t place, uint32_t seed)
{
    const struct planning *planning = context;
    const struct plan_search *search = &planning->plan->search;
    struct word value = range_value(&planning->request->range, place);
    struct arena arena = {0};
    struct simulation simulation = {0};
    struct subject subject;
    struct error error;
    struct run_result run_result =
        subject_at(planning, value.text, &subject, &arena, &error) &&
                run_seed(planning, &subject, seed, &simulation, &error)
            ? run_result_of_run(simulation.analysis, search->goals, search->goal_count)
            : run_result_of_problem(&error);
    simulation_end(&simulation);
    arena_free(&arena);
    return run_result;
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
    const struct plan_trial *miss = obstacle_trial(&plan->search);
    struct arena arena = {0};
    struct subject subject;
    struct error error;
    bool is_valid = miss && subject_at(planning, miss->value, &subject, &arena, &error);

    for (uint32_t seed = 0; is_valid && !plan->search.obstacle.text && seed < plan->seed_count;
         seed++) {
        struct simulation simulation = {0};

        if (run_seed(planning, &subject, seed, &simulation, &error))
            plan->search.obstacle = obstacle_find(&plan->search, simulation.analysis, &plan->arena);
        simulation_end(&simulation);
    }
    arena_free(&arena);
}

void planning_keep_sizes(const struct planning *planning)
{
    struct plan *plan = planning->plan;
    struct arena arena = {0};
    struct layout layout;

    layout_at(planning, plan->search.answer->value, &layout, &arena, &(struct error){0});
    if (plan->is_shared) {
        uint32_t pool = scenario_find_pool(planning->tree->base, plan->split_pool);

        for (struct plan_team *team = plan->teams; team < plan->teams + plan->team_count; team++)
            team->needed_mgpus = layout_size_mgpus(&layout, team->quota, pool);
    }
    plan->split = layout_settings(&layout, &plan->split_count, &plan->arena);
    arena_free(&arena);
}

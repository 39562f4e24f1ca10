#include "study/plan/split.h"

#include <string.h>

#include "base/suggest.h"
#include "study/plan/alone.h"
#include "study/plan/obstacle.h"
#include "study/plan/search.h"
#include "study/plan/splitting.h"

/* If a team misses its goals at a thousand times its size, more GPUs will not help it. */
enum { MOST_DOUBLINGS = 10, LEAST_TOP_GPUS = 8 };

/* Seeds stay loaded up to so many jobs in all. Any further seed is loaded again for each run. */
enum { MOST_KEPT_JOBS = 10000000 };

/* The loaded scenarios of the first few seeds. */
struct kept_seeds {
    struct simulation *loaded; /* the first is empty, since the split has that one already */
    struct jobs_by_quota *jobs;
    uint32_t count;
    struct arena arena;
};

struct team_search {
    const struct splitting *splitting;
    uint32_t team;
    struct scenario *extracted; /* by kept seed */
    uint32_t extracted_count;
    struct plan_search search;
    struct search_request request;
};

static bool load_seed(const struct splitting *splitting, uint32_t seed,
                      struct simulation *simulation, struct error *error)
{
    struct subject subject =
        subject_under_seed(&splitting->request->subject, splitting->base->seed + seed);

    return simulation_load(simulation, &subject, error);
}

/* A seed that does not load is left for the runs, which report it. */
static void keep_seeds(struct kept_seeds *kept, const struct splitting *splitting)
{
    const struct scenario *base = splitting->base;
    uint32_t most =
        (uint32_t)min64(splitting->request->seed_count,
                        1 + MOST_KEPT_JOBS / ((int64_t)base->table.count + base->quota_count));

    *kept = (struct kept_seeds){.count = 1};
    kept->loaded = arena_alloc(&kept->arena, most, sizeof *kept->loaded);
    kept->jobs = arena_alloc(&kept->arena, most, sizeof *kept->jobs);
    kept->jobs[0] = jobs_by_quota_of(base, &kept->arena);
    for (; kept->count < most &&
           load_seed(splitting, kept->count, &kept->loaded[kept->count], &(struct error){0});
         kept->count++)
        kept->jobs[kept->count] =
            jobs_by_quota_of(kept->loaded[kept->count].scenario, &kept->arena);
}

static void release_seeds(struct kept_seeds *kept)
{
    for (uint32_t seed = 0; seed < kept->count; seed++)
        simulation_end(&kept->loaded[seed]);
    arena_free(&kept->arena);
}

/* `simulation` holds the scenario, if it had to be loaded. */
static bool extract_under_seed(const struct team_search *own, uint32_t seed,
                               struct scenario *extracted, struct simulation *simulation,
                               struct arena *arena, struct error *error)
{
    if (seed < own->extracted_count) {
        *extracted = own->extracted[seed];
        return true;
    }
    if (!load_seed(own->splitting, seed, simulation, error))
        return false;

    struct jobs_by_quota jobs = jobs_by_quota_of(simulation->scenario, arena);
    *extracted = team_extract(&jobs, own->team, arena);
    return true;
}

/* The scenario that is run goes in `arena`, which must outlive the simulation. */
static bool run_alone(const struct team_search *own, double gpus, uint32_t seed,
                      struct simulation *simulation, struct arena *arena, struct error *error)
{
    struct team_size size = {own->splitting->base->quotas[own->team].depth, own->splitting->pool,
                             (int64_t)gpus * GPU_MGPUS};
    struct scenario *extracted = arena_alloc(arena, 1, sizeof *extracted);
    struct scenario *alone = arena_alloc(arena, 1, sizeof *alone);

    if (!extract_under_seed(own, seed, extracted, simulation, arena, error))
        return false;
    *alone = team_alone(extracted, size, arena);
    return simulation_run_scenario(simulation, alone, error);
}

static void find_obstacle(const struct team_search *own, struct plan_search *search)
{
    const struct plan_trial *miss = obstacle_trial(search);

    for (uint32_t seed = 0; miss && !search->obstacle.text && seed < own->request.seed_count;
         seed++) {
        struct arena arena = {0};
        struct simulation simulation = {0};

        if (run_alone(own, miss->position, seed, &simulation, &arena, &(struct error){0}))
            search->obstacle =
                obstacle_find(search, simulation.analysis, &own->splitting->plan->arena);
        simulation_end(&simulation);
        arena_free(&arena);
    }
}

static struct run_result evaluate_size(const void *context, size_t place, uint32_t seed)
{
    const struct team_search *own = context;
    struct arena arena = {0};
    struct simulation simulation = {0};
    struct error error;
    bool has_run = run_alone(own, range_position(&own->request.range, place), seed, &simulation,
                             &arena, &error);

    /* The pool is larger than the team needs, so the team pays only for what it holds. */
    if (has_run) {
        const double *held = simulation.analysis->quotas[ROOT_QUOTA].figures;

        simulation.analysis->summary.figures[FIGURE_COST] = held[FIGURE_COST];
        simulation.analysis->summary.figures[FIGURE_COST_PER_YEAR] = held[FIGURE_COST_PER_YEAR];
    }

    struct run_result run_result =
        has_run ? run_result_of_run(simulation.analysis, own->search.goals, own->search.goal_count)
                : run_result_of_problem(&error);
    /* A team with no jobs has no waits, and needs nothing. */
    run_result.is_met |=
        has_run && run_result.rejected == 0 && summary_is_empty(&run_result.summary);
    simulation_end(&simulation);
    arena_free(&arena);
    return run_result;
}

/* Is the goal about anything in the scenario of one team? */
static bool concerns(const struct goal *goal, const struct scenario *extracted)
{
    if (goal->scope == GOAL_RUN || !goal->name)
        return true;
    for (uint32_t id = 0; goal->scope == GOAL_QUOTA && id < extracted->quota_count; id++)
        if (goal_covers(goal, extracted->quotas[id].name))
            return true;
    for (uint32_t job = 0; goal->scope != GOAL_QUOTA && job < extracted->table.count; job++)
        if (goal_covers_job(goal, extracted, job))
            return true;
    return false;
}

static struct plan_search search_for(const struct splitting *splitting, uint32_t team,
                                     const struct scenario *extracted)
{
    const struct plan_search *whole = &splitting->plan->search;
    struct arena *arena = &splitting->plan->arena;
    VEC(struct goal) goals = {0};

    for (size_t i = 0; i < whole->goal_count; i++)
        if (concerns(&whole->goals[i], extracted))
            vec_push(&goals, whole->goals[i]);

    struct plan_search search = {
        .path = arena_printf(arena, "quotas.%s.gpus", splitting->base->quotas[team].name),
        .goals = arena_copy(arena, goals.items, goals.count, sizeof *goals.items),
        .goal_count = goals.count};
    free(goals.items);
    return search;
}

static struct plan_search search_between(struct team_search *own, int64_t low_gpus,
                                         int64_t high_gpus)
{
    struct plan_search search = own->search;

    own->request.range = range_of_wholes(low_gpus, high_gpus);
    search_perform(&search, &own->request, own->splitting->thread_pool,
                   &own->splitting->plan->arena);
    return search;
}

/* Double the size until it is enough, then search from 0 up to that size. */
static struct plan_team size_team(const struct splitting *splitting, const struct kept_seeds *kept,
                                  uint32_t id)
{
    struct arena arena = {0};
    struct scenario *extracted = arena_alloc(&arena, kept->count, sizeof *extracted);

    for (uint32_t seed = 0; seed < kept->count; seed++)
        extracted[seed] = team_extract(&kept->jobs[seed], id, &arena);

    const struct quota *quota = &splitting->base->quotas[id];
    struct team_search own = {
        splitting,
        id,
        extracted,
        kept->count,
        search_for(splitting, id, extracted),
        .request = {.seed_count = splitting->request->seed_count,
                    .most_steps = plan_most_steps(splitting->request, splitting->base),
                    .evaluate = evaluate_size,
                    .context = &own}};
    struct plan_team team = {.name = arena_string(&splitting->plan->arena, quota->name),
                             .quota = id,
                             .present_mgpus = quota->size_mgpus[splitting->pool]};
    int64_t top_gpus = max64(LEAST_TOP_GPUS, team.present_mgpus / GPU_MGPUS);

    team.search = search_between(&own, top_gpus, top_gpus);
    for (int i = 0; !team.search.answer && i < MOST_DOUBLINGS && top_gpus * 4 <= MAX_GPUS; i++) {
        top_gpus *= 2;
        team.search = search_between(&own, top_gpus, top_gpus);
    }
    if (team.search.answer)
        team.search = search_between(&own, 0, top_gpus);
    if (team.search.answer)
        team.needed_mgpus = team_alone_mgpus(&team);
    else
        find_obstacle(&own, &team.search);
    arena_free(&arena);
    return team;
}

static bool choose_pool(struct splitting *splitting, struct error *error)
{
    const struct scenario *base = splitting->base;
    const char *name = splitting->request->split_pool, *path = splitting->request->path;
    const char **names = arena_alloc(&splitting->plan->arena, base->pool_count, sizeof *names);

    for (uint32_t pool = 0; pool < base->pool_count; pool++) {
        const char *prefix =
            arena_printf(&splitting->plan->arena, "pools.%s.", base->pools[pool].name);

        names[pool] = base->pools[pool].name;
        if (path && strncmp(path, prefix, strlen(prefix)) == 0)
            splitting->pool = pool;
    }
    if (name && (splitting->pool = scenario_find_pool(base, name)) == NO_ID)
        return error_input(error, "--pool: there is no pool \"%s\"", name) ||
               suggest_in_error(error, name, names, base->pool_count);
    splitting->plan->split_pool = arena_string(&splitting->plan->arena, names[splitting->pool]);
    return true;
}

/* A search over a size that the split sets too would undo it. */
static bool check_tree(const struct plan_request *request, const struct scenario *base,
                       struct arena *arena, struct error *error)
{
    const char *root = base->quotas[ROOT_QUOTA].name, *path = request->path ? request->path : "";
    const char *root_size = arena_printf(arena, "quotas.%s.gpus", root);

    if (base->quota_count == 1)
        return error_input(
            error, "--split: the root, %s, has no children to size; add some, or use --vary alone",
            root);
    if (strncmp(path, "quotas.", strlen("quotas.")) == 0 && strstr(path, ".gpus") &&
        strncmp(path, root_size, strlen(root_size)) != 0)
        return error_input(
            error,
            "--split sizes the teams itself; vary the pool or the root, or leave --vary out");
    return true;
}

static void size_teams(const struct splitting *splitting)
{
    const struct scenario *base = splitting->base;
    struct plan *plan = splitting->plan;
    struct plan_team *teams = arena_alloc(&plan->arena, base->quota_count, sizeof *teams);
    bool is_whole = true;
    struct kept_seeds kept;

    keep_seeds(&kept, splitting);
    plan->teams = teams;
    for (uint32_t id = ROOT_QUOTA + 1; id < base->quota_count; id++) {
        if (!splitting_is_team(splitting, id))
            continue;

        struct plan_team *team = &teams[plan->team_count++];
        *team = size_team(splitting, &kept, id);
        is_whole &= team->search.answer != NULL;
    }
    release_seeds(&kept);
    if (is_whole && !plan->is_shared)
        splitting_settle(splitting, teams);
}

bool split_perform(const struct planning *planning, struct error *error)
{
    const struct plan_request *request = planning->request;
    struct plan *plan = planning->plan;
    struct simulation base;

    if (!simulation_load(&base, &request->subject, error))
        return false;

    struct splitting splitting = {
        request, base.scenario, planning->sample, planning->thread_pool, plan, 0};
    bool is_valid =
        check_tree(request, base.scenario, &plan->arena, error) && choose_pool(&splitting, error);
    if (is_valid)
        size_teams(&splitting);
    simulation_end(&base);
    return is_valid;
}

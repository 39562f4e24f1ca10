#include "study/plan/guarantees.h"

#include <string.h>

#include "base/heap.h"

enum { MOST_TRANSFERS = 24 };

/* One way to divide the pool, and its results. The arrays are indexed by team. */
struct division {
    const int64_t *gpus;
    bool *misses;
    size_t miss_count;
    bool is_met, has_problem;
    struct run_result *run_results; /* by seed */
};

/* The search for one value. */
struct divider {
    const struct sharing *sharing;
    const struct plan_team *teams;
    size_t team_count;
    const struct quota *quotas;
    uint32_t pool;
    struct setting change;
    struct layout scaled; /* in which every quota has its present share */
    uint32_t *team_of;    /* by quota; NO_ID above the teams */
    int64_t total_gpus;   /* that the teams may have between them */
    struct division best;
    struct arena *arena;
};

static int64_t *new_amounts(const struct divider *divider)
{
    return arena_alloc(divider->arena, divider->team_count, sizeof(int64_t));
}

static int64_t sum_of(const struct divider *divider, const int64_t *amounts)
{
    int64_t sum = 0;

    for (size_t team = 0; team < divider->team_count; team++)
        sum += amounts[team];
    return sum;
}

/* Whole shares of `gpus` in proportion to the weights, or equal ones if those are all 0. What
 * rounding leaves goes to the largest remainders. */
static int64_t *apportion(const struct divider *divider, int64_t gpus, const int64_t *weights)
{
    int64_t *shares = new_amounts(divider), weight_sum = sum_of(divider, weights), left = gpus;
    int64_t divisor = weight_sum ? weight_sum : (int64_t)divider->team_count;
    struct heap remainders = {0};

    for (size_t team = 0; team < divider->team_count; team++) {
        int128 exact = (int128)gpus * (weight_sum ? weights[team] : 1);

        left -= shares[team] = (int64_t)(exact / divisor);
        heap_push(&remainders, -(int64_t)(exact % divisor), team);
    }
    for (; left > 0; left--)
        shares[heap_pop(&remainders).value]++;
    free(remainders.items);
    return shares;
}

/* What a quota between the root and the teams has beyond its children, for its own jobs. */
static int64_t spare_mgpus(const struct divider *divider, uint32_t id)
{
    int64_t mgpus = divider->quotas[id].size_mgpus[divider->pool];

    for (uint32_t child = id + 1; child < divider->quotas[id].end;
         child = divider->quotas[child].end)
        mgpus -= divider->quotas[child].size_mgpus[divider->pool];
    return ratio_apply(layout_ratio(&divider->scaled, ROOT_QUOTA, divider->pool), max64(0, mgpus));
}

static struct layout lay_out(const struct divider *divider, const int64_t *gpus,
                             struct arena *arena)
{
    const struct quota *quotas = divider->quotas;
    struct layout layout;

    layout_scale(&layout, divider->sharing->tree, divider->change, arena, &(struct error){0});
    for (size_t team = 0; team < divider->team_count; team++)
        layout_choose(&layout, divider->teams[team].quota, divider->pool, gpus[team] * GPU_MGPUS);
    for (uint32_t id = quotas[ROOT_QUOTA].end; --id > ROOT_QUOTA;) {
        if (divider->team_of[id] != NO_ID)
            continue;

        int64_t mgpus = spare_mgpus(divider, id);
        for (uint32_t child = id + 1; child < quotas[id].end; child = quotas[child].end)
            mgpus += layout_size_mgpus(&layout, child, divider->pool);
        layout_choose(&layout, id, divider->pool, mgpus);
    }
    return layout;
}

static void blame(const struct divider *divider, struct division *division, uint32_t quota)
{
    uint32_t team = quota == NO_ID ? NO_ID : divider->team_of[quota];

    if (team != NO_ID && !division->misses[team]) {
        division->misses[team] = true;
        division->miss_count++;
    }
}

/* A goal for the whole run is also applied to each team. */
static void blame_for_goal(const struct divider *divider, struct division *division,
                           struct run_result *run_result, const struct analysis *analysis,
                           size_t place)
{
    const struct goal *goals = divider->sharing->plan->search.goals, *goal = &goals[place];
    const struct scenario *scenario = analysis->record->scenario;
    const char *worst = run_result->goals[place].worst_quota;

    for (size_t team = 0; goal->scope == GOAL_RUN && team < divider->team_count; team++)
        if (!run_result_apply_to_quota(run_result, analysis, goals, place,
                                       divider->teams[team].quota))
            blame(divider, division, divider->teams[team].quota);
    for (uint32_t id = 0; goal->scope == GOAL_QUOTA && id < scenario->quota_count; id++)
        if (goal_covers(goal, scenario->quotas[id].name) &&
            !summary_is_empty(&analysis->quotas[id]) &&
            !goal_is_met_by(goal, summary_bounds(&analysis->quotas[id], goal->figure)))
            blame(divider, division, id);
    if (goal->scope != GOAL_RUN && worst)
        blame(divider, division, scenario_find_quota(scenario, worst));
}

static struct run_result judge_run(const struct divider *divider, struct division *division,
                                   const struct analysis *analysis)
{
    const struct plan_search *search = &divider->sharing->plan->search;
    const struct record *record = analysis->record;
    struct run_result run_result = run_result_of_run(analysis, search->goals, search->goal_count);

    for (size_t i = 0; i < search->goal_count; i++)
        blame_for_goal(divider, division, &run_result, analysis, i);
    for (size_t i = 0; i < record->rejections.count; i++)
        blame(divider, division,
              scenario_spec(record->scenario, record->rejections.items[i].first_job)->quota);
    return run_result;
}

static void run_seeds(const struct divider *divider, struct division *division)
{
    const struct plan_request *request = divider->sharing->request;
    struct arena arena = {0};
    struct layout layout = lay_out(divider, division->gpus, &arena);
    struct subject subject =
        plan_subject_with_layout(request, &layout, divider->change.value, &arena);

    for (uint32_t seed = 0; seed < request->seed_count; seed++) {
        struct subject seeded =
            seed ? subject_under_seed(&subject, divider->sharing->first_seed + seed) : subject;
        struct run_result *run_result = &division->run_results[seed];
        struct simulation simulation;
        struct error error;

        *run_result = simulation_run(&simulation, &seeded, &error)
                          ? judge_run(divider, division, simulation.analysis)
                          : run_result_of_problem(&error);
        division->is_met &= run_result->is_met;
        division->has_problem |= run_result->problem != NULL;
        simulation_end(&simulation);
    }
    arena_free(&arena);
}

static bool is_better(const struct division *division, const struct division *other)
{
    if (!other->gpus || division->is_met || division->has_problem != other->has_problem)
        return !other->gpus || !division->has_problem;
    return division->miss_count < other->miss_count;
}

/* Only the best division so far keeps its results. */
static struct division try_division(struct divider *divider, const int64_t *gpus)
{
    uint32_t seed_count = divider->sharing->request->seed_count;
    struct division division = {
        gpus, arena_alloc(divider->arena, divider->team_count, sizeof(bool)), .is_met = true,
        .run_results = arena_alloc(divider->arena, seed_count, sizeof(struct run_result))};

    run_seeds(divider, &division);

    struct run_result *dropped = division.run_results;
    if (is_better(&division, &divider->best)) {
        dropped = divider->best.run_results;
        divider->best = division;
    }
    for (uint32_t seed = 0; dropped && seed < seed_count; seed++)
        run_result_free(&dropped[seed]);
    return division;
}

/* By team: what it needs alone, less what it may borrow. Jobs that are exempt from its limit may
 * need no guarantee at all. */
static int64_t *least_guarantees(const struct divider *divider)
{
    int64_t *least = new_amounts(divider);

    for (size_t i = 0; i < divider->team_count; i++) {
        const struct plan_team *team = &divider->teams[i];
        int64_t borrow_mgpus = layout_borrow_mgpus(&divider->scaled, team->quota, divider->pool);

        if (!divider->quotas[team->quota].exempt_priorities)
            least[i] = divide_up(max64(0, team_alone_mgpus(team) - borrow_mgpus), GPU_MGPUS);
    }
    return least;
}

static int64_t *present_shares(const struct divider *divider)
{
    int64_t *weights = new_amounts(divider);

    for (size_t team = 0; team < divider->team_count; team++)
        weights[team] = divider->teams[team].present_mgpus;
    return apportion(divider, divider->total_gpus, weights);
}

/* Each team gets its least guarantee. The rest is divided in proportion to how much more each team
 * would need if it ran alone.
 */
static int64_t *shares_by_need(const struct divider *divider, const int64_t *least)
{
    int64_t *alone = new_amounts(divider), *beyond = new_amounts(divider);
    int64_t rest = divider->total_gpus - sum_of(divider, least);

    for (size_t team = 0; team < divider->team_count; team++) {
        alone[team] = team_alone_mgpus(&divider->teams[team]) / GPU_MGPUS;
        beyond[team] = alone[team] - least[team];
    }
    if (rest < 0)
        return apportion(divider, divider->total_gpus, alone);

    int64_t *gpus = apportion(divider, rest, sum_of(divider, beyond) > 0 ? beyond : alone);
    for (size_t team = 0; team < divider->team_count; team++)
        gpus[team] += least[team];
    return gpus;
}

/* The teams that meet the goals give half of what they have above `least` to those that miss them,
 * whose `least` is raised. NULL where nothing can be given. */
static int64_t *transfer(const struct divider *divider, const struct division *division,
                         int64_t *least)
{
    int64_t *room = new_amounts(divider), *wants = new_amounts(divider),
            *gpus = new_amounts(divider);

    for (size_t team = 0; team < divider->team_count; team++) {
        if (division->misses[team])
            wants[team] = least[team] = max64(least[team], division->gpus[team] + 1);
        else
            room[team] = max64(0, division->gpus[team] - least[team]);
    }

    int64_t given = divide_up(sum_of(divider, room), 2);
    if (given == 0 || division->miss_count == 0 || sum_of(divider, least) > divider->total_gpus)
        return NULL;

    int64_t *losses = apportion(divider, given, room), *gains = apportion(divider, given, wants);
    for (size_t team = 0; team < divider->team_count; team++)
        gpus[team] = division->gpus[team] - losses[team] + gains[team];
    return gpus;
}

static void divide(struct divider *divider)
{
    int64_t *least = least_guarantees(divider), *gpus = shares_by_need(divider, least);
    struct division last = try_division(divider, present_shares(divider));

    if (!last.is_met && memcmp(gpus, last.gpus, divider->team_count * sizeof *gpus) != 0)
        last = try_division(divider, gpus);
    for (int round = 0;
         !last.is_met && round < MOST_TRANSFERS && (gpus = transfer(divider, &last, least));
         round++)
        last = try_division(divider, gpus);
}

static void map_teams(struct divider *divider)
{
    uint32_t quota_count = divider->quotas[ROOT_QUOTA].end;
    int64_t mgpus = layout_size_mgpus(&divider->scaled, ROOT_QUOTA, divider->pool);

    divider->team_of = arena_alloc(divider->arena, quota_count, sizeof *divider->team_of);
    for (uint32_t id = 0; id < quota_count; id++)
        divider->team_of[id] = NO_ID;
    for (uint32_t team = 0; team < divider->team_count; team++)
        for (uint32_t top = divider->teams[team].quota, id = top; id < divider->quotas[top].end;
             id++)
            divider->team_of[id] = team;
    for (uint32_t id = ROOT_QUOTA + 1; id < quota_count; id++)
        if (divider->team_of[id] == NO_ID)
            mgpus -= spare_mgpus(divider, id);
    divider->total_gpus = max64(0, mgpus) / GPU_MGPUS;
}

void guarantees_find(const struct sharing *sharing, const char *value,
                     struct run_result *run_results, struct layout *layout, struct arena *arena)
{
    const struct scenario *base = sharing->tree->base;
    struct divider divider = {sharing,
                              sharing->plan->teams,
                              sharing->plan->team_count,
                              base->quotas,
                              scenario_find_pool(base, sharing->plan->split_pool),
                              {sharing->request->path, value},
                              .arena = arena};
    uint32_t seed_count = sharing->request->seed_count;
    struct error error;

    if (!layout_scale(&divider.scaled, sharing->tree, divider.change, arena, &error)) {
        for (uint32_t seed = 0; seed < seed_count; seed++)
            run_results[seed] = run_result_of_problem(&error);
        *layout = divider.scaled;
        return;
    }
    map_teams(&divider);
    divide(&divider);
    for (uint32_t seed = 0; seed < seed_count; seed++)
        run_results[seed] = divider.best.run_results[seed];
    *layout = lay_out(&divider, divider.best.gpus, arena);
}

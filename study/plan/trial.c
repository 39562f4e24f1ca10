#include "study/plan/trial.h"

#include <math.h>
#include <string.h>

static char *copy_of(const char *text)
{
    return text ? memory_copy_text(text) : NULL;
}

/* A goal for the whole run names no quota, so find the one that does worst by it. */
static struct goal_result worst_leaf(const struct goal *goal, const struct analysis *analysis)
{
    const struct scenario *scenario = analysis->record->scenario;
    struct goal_result worst = {.is_met = true, .value = bounds_exact(NAN)};

    for (uint32_t id = 1; goal->scope == GOAL_RUN && id < scenario->quota_count; id++) {
        struct bounds value = summary_bounds(&analysis->quotas[id], goal->figure);
        struct goal_result own = {.is_met = goal_is_met_by(goal, value),
                                  .subject = scenario->quotas[id].name,
                                  .value = value};

        if (quota_is_leaf(scenario->quotas, id) && !summary_is_empty(&analysis->quotas[id]) &&
            !isnan(value.least) && (!worst.subject || goal_result_is_worse(goal, &own, &worst)))
            worst = own;
    }
    return worst;
}

/* For a missed goal on some jobs: the quota in which those jobs waited longest in all. */
static const char *longest_waiting_quota(const struct goal *goal, const struct goal_result *result,
                                         const struct record *record)
{
    const struct scenario *scenario = record->scenario;

    if (result->is_met || goal->scope == GOAL_RUN || goal->scope == GOAL_QUOTA)
        return NULL;

    int64_t *waits_s = memory_zeroed(scenario->quota_count, sizeof *waits_s);
    uint32_t longest = ROOT_QUOTA;
    for (uint32_t job = 0; job < record->job_count; job++) {
        uint32_t quota = scenario_spec(scenario, job)->quota;

        if (goal_covers_job(goal, scenario, job) &&
            (waits_s[quota] += record->jobs[job].wait_s) > waits_s[longest])
            longest = quota;
    }
    free(waits_s);
    return longest == ROOT_QUOTA ? NULL : scenario->quotas[longest].name;
}

/* What the leaves may use of a pool between them, within the limits of the quotas above them. */
static int64_t allotted_mgpus(const struct scenario *scenario, uint32_t pool)
{
    int64_t *below_mgpus = memory_zeroed(scenario->quota_count, sizeof *below_mgpus);
    int64_t usable_mgpus = 0;

    for (uint32_t id = scenario->quota_count; id-- > 0;) {
        const struct quota *quota = &scenario->quotas[id];

        usable_mgpus =
            min64(quota->size_mgpus[pool] + quota->borrow_mgpus[pool], scenario->pools[pool].mgpus);
        if (!quota_is_leaf(scenario->quotas, id))
            usable_mgpus = min64(usable_mgpus, below_mgpus[id]);
        if (id != ROOT_QUOTA)
            below_mgpus[quota->parent] += usable_mgpus;
    }
    free(below_mgpus);
    return usable_mgpus;
}

/* Count rejected jobs even if they are not measured, since they lower the load on measured jobs. */
static void count_rejected(struct run_result *run_result, const struct record *record)
{
    const struct scenario *scenario = record->scenario;

    for (uint32_t job = 0; job < record->job_count; job++)
        if (record->jobs[job].outcome == OUTCOME_REJECTED && run_result->rejected++ == 0)
            run_result->rejected_quota =
                copy_of(scenario->quotas[scenario_spec(scenario, job)->quota].name);
}

struct run_result run_result_of_run(const struct analysis *analysis, const struct goal *goals,
                                    size_t goal_count)
{
    const struct scenario *scenario = analysis->record->scenario;
    struct run_result run_result = {.goals = memory_zeroed(goal_count, sizeof *run_result.goals),
                                    .goal_count = goal_count,
                                    .summary = analysis->summary,
                                    .unserved = unserved_of(analysis->record)};

    count_rejected(&run_result, analysis->record);
    run_result.is_met = run_result.rejected == 0;
    for (size_t i = 0; i < goal_count; i++) {
        struct goal_result result = goal_judge(&goals[i], analysis);
        struct goal_result leaf = worst_leaf(&goals[i], analysis);

        if (!leaf.subject)
            leaf.subject = longest_waiting_quota(&goals[i], &result, analysis->record);
        result.subject = copy_of(result.subject);
        result.word = copy_of(result.word);
        run_result.goals[i] = (struct judgement){result, copy_of(leaf.subject), leaf.value};
        run_result.is_met &= result.is_met;
    }
    run_result.capacity_mgpus = scenario_capacity_mgpus(scenario);
    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        run_result.allotted_mgpus += allotted_mgpus(scenario, pool);
    return run_result;
}

bool run_result_apply_to_quota(struct run_result *run_result, const struct analysis *analysis,
                               const struct goal *goals, size_t goal, uint32_t quota)
{
    struct goal_result *result = &run_result->goals[goal].result;
    struct bounds value = summary_bounds(&analysis->quotas[quota], goals[goal].figure);
    struct goal_result own = {.is_met = goal_is_met_by(&goals[goal], value), .value = value};

    if (summary_is_empty(&analysis->quotas[quota]))
        return true;
    if (goal_result_is_worse(&goals[goal], &own, result)) {
        free((char *)result->subject);
        *result = own;
        result->subject = copy_of(analysis->record->scenario->quotas[quota].name);
    }
    run_result->is_met &= own.is_met;
    return own.is_met;
}

struct run_result run_result_of_problem(const struct error *error)
{
    struct run_result run_result = {.problem = memory_zeroed(1, sizeof *error)};

    *run_result.problem = *error;
    return run_result;
}

void run_result_free(struct run_result *run_result)
{
    for (size_t i = 0; i < run_result->goal_count; i++) {
        free((char *)run_result->goals[i].result.subject);
        free((char *)run_result->goals[i].result.word);
        free((char *)run_result->goals[i].worst_quota);
    }
    free(run_result->goals);
    free(run_result->rejected_quota);
    free(run_result->problem);
}

static void fill_goals(struct plan_trial *trial, const struct run_result *run_results,
                       uint32_t seed_count, const struct goal *goals, struct arena *arena)
{
    struct goal_result *results = arena_alloc(arena, run_results->goal_count, sizeof *results);
    struct worst_quota *quotas = arena_alloc(arena, run_results->goal_count, sizeof *quotas);

    for (size_t i = 0; i < run_results->goal_count; i++) {
        const struct judgement *worst = &run_results->goals[i];

        for (uint32_t seed = 1; seed < seed_count; seed++)
            if (goal_result_is_worse(&goals[i], &run_results[seed].goals[i].result, &worst->result))
                worst = &run_results[seed].goals[i];
        results[i] = worst->result;
        results[i].subject = arena_string(arena, results[i].subject);
        results[i].word = arena_string(arena, results[i].word);
        quotas[i] =
            (struct worst_quota){arena_string(arena, worst->worst_quota), worst->worst_value};
    }
    trial->goals = results;
    trial->worst_quotas = quotas;
}

static void fill_summary(struct plan_trial *trial, const struct run_result *run_results,
                         uint32_t seed_count)
{
    struct result *results = memory_zeroed(seed_count, sizeof *results);
    struct unserved *unserved = memory_zeroed(seed_count, sizeof *unserved);

    for (uint32_t seed = 0; seed < seed_count; seed++) {
        results[seed].summary = run_results[seed].summary;
        unserved[seed] = run_results[seed].unserved;
    }

    struct estimate estimate = estimate_of(results, seed_count);
    trial->summary = estimate.mean.summary;
    trial->margin = estimate.margin.summary;
    trial->unserved = unserved_mean(unserved, seed_count);
    estimate_free(&estimate);
    free(unserved);
    free(results);
}

void trial_fill(struct plan_trial *trial, const struct run_result *run_results, uint32_t seed_count,
                const struct goal *goals, struct arena *arena)
{
    const struct run_result *most_rejected = run_results;

    for (uint32_t seed = 0; seed < seed_count; seed++) {
        if (run_results[seed].problem) {
            trial->problem = arena_string(arena, run_results[seed].problem->text);
            trial->is_invalid = run_results[seed].problem->kind == ERROR_INPUT;
            return;
        }
        if (run_results[seed].rejected > most_rejected->rejected)
            most_rejected = &run_results[seed];
        trial->seeds_met += run_results[seed].is_met;
    }
    trial->is_met = trial->seeds_met == seed_count;
    trial->rejected = most_rejected->rejected;
    trial->rejected_quota = arena_string(arena, most_rejected->rejected_quota);
    trial->capacity_mgpus = run_results->capacity_mgpus;
    trial->allotted_mgpus = run_results->allotted_mgpus;
    fill_goals(trial, run_results, seed_count, goals, arena);
    fill_summary(trial, run_results, seed_count);
}

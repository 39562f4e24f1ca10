#include "report/format/study/study_report.h"

#include "report/format/run/provenance_report.h"
#include "report/format/run/run_report.h"
#include "report/format/study/study_tables.h"

static void put_trial_value(struct json_writer *json, const char *key,
                            const struct plan_search *search, const struct plan_trial *trial)
{
    if (trial && search->path)
        setting_put_value(json, key, trial->value);
    else
        json_put_null(json, key);
}

static void put_goals(struct json_writer *json, const struct plan_search *search,
                      const struct plan_trial *trial)
{
    json_open_array(json, "goals");
    for (size_t i = 0; i < search->goal_count; i++) {
        const struct goal_result *result = &trial->goals[i];

        json_open_object(json, NULL);
        json_put_text(json, "goal", search->goals[i].text);
        json_put_bool(json, "met", result->is_met);
        json_put_number(json, "value", result->value.least);
        goal_put_unmeasured(json, &search->goals[i], result);
        json_put_text(json, "worst",
                      result->subject ? result->subject : trial->worst_quotas[i].name);
        json_close(json);
    }
    json_close(json);
}

static void put_trial(struct json_writer *json, const char *key, const struct plan_search *search,
                      const struct plan_trial *trial)
{
    if (!trial) {
        json_put_null(json, key);
        return;
    }
    json_open_object(json, key);
    put_trial_value(json, "value", search, trial);
    json_put_bool(json, "met", trial->is_met);
    if (trial->problem) {
        json_put_text(json, "error", trial->problem);
    } else {
        json_put_integer(json, "seeds_met", trial->seeds_met);
        json_put_integer(json, "rejected", trial->rejected);
        put_goals(json, search, trial);
        if (key)
            summary_put_object(json, "summary", &trial->summary);
    }
    json_close(json);
}

static void put_search(struct json_writer *json, const struct plan_search *search,
                       uint32_t seed_count)
{
    json_put_text(json, "path", search->path);
    put_trial_value(json, "value", search, search->answer);
    if (search->answer)
        summary_put_object(json, "summary", &search->answer->summary);
    else
        json_put_null(json, "summary");
    if (search->answer && seed_count > 1)
        summary_put_object(json, "summary_ci95", &search->answer->margin);
    put_trial(json, "below", search, search->below);
    json_open_array(json, "seed_range");
    put_trial_value(json, NULL, search, search->best_seed);
    put_trial_value(json, NULL, search, search->worst_seed);
    json_close(json);
    json_put_unsigned(json, "untried", search->untried_count);
}

static void put_team_search(struct json_writer *json, const void *subject, size_t team)
{
    const struct plan *plan = subject;

    put_search(json, &plan->teams[team].search, plan->seed_count);
}

static void put_split(struct json_writer *json, const struct plan *plan)
{
    struct report_table teams = team_table(plan, plan->team_count);

    json_open_object(json, "split");
    json_put_text(json, "pool", plan->split_pool);
    json_put_bool(json, "shared", plan->is_shared);
    report_table_put_json(&teams, json, "teams", put_team_search);
    json_close(json);
}

/* The answer; or for a split of the cluster as it is, what the teams need in all. */
static void put_size(struct json_writer *json, const char *key, const struct plan *plan)
{
    if (plan->search.path || plan_needed_mgpus(plan) < 0)
        put_trial_value(json, key, &plan->search, plan->search.answer);
    else
        json_put_number(json, key, mgpus_to_gpus(plan_needed_mgpus(plan)));
}

static void put_growth(struct json_writer *json, const struct plan *plan)
{
    json_open_object(json, "growth");
    put_size(json, "spread", plan);
    put_size(json, "in_place", plan->in_place);
    json_close(json);
}

static void put_advice(struct json_writer *json, const struct plan *whole)
{
    const struct plan *plan = plan_advised(whole);
    const struct plan_trial *answer = plan->search.answer;
    double cost = answer ? answer->summary.figures[FIGURE_COST_PER_YEAR] : NAN;
    struct prose decision = {0};

    plan_add_decision(&decision, whole);
    json_open_object(json, "advice");
    json_put_prose(json, "text", &decision);
    put_size(json, "value", plan);
    json_put_number(json, "present", plan->search.path ? plan->varied.present : NAN);
    json_put_number(json, "cost_per_year", cost);
    json_put_number(json, "extra_cost_per_year", cost - plan->premises.present_cost_per_year);
    settings_put_json(json, "settings", plan->recipe, plan->recipe_count);
    json_close(json);
}

void plan_put_json(struct json_writer *json, const struct plan *plan)
{
    struct prose verdict = {0};

    plan_add_verdict(&verdict, plan);
    json_put_text(json, "name", plan->name);
    json_put_prose(json, "verdict", &verdict);
    json_put_bool(json, "met", plan->search.answer != NULL);
    json_put_integer(json, "seeds", plan->seed_count);
    put_search(json, &plan->search, plan->seed_count);
    settings_put_json(json, "settings", plan->recipe, plan->recipe_count);
    put_advice(json, plan);
    if (plan->in_place)
        put_growth(json, plan);
    if (plan->split_pool)
        put_split(json, plan);
    json_open_array(json, "tried");
    for (size_t i = 0; i < plan->search.trial_count; i++)
        put_trial(json, NULL, &plan->search, &plan->search.trials[i]);
    json_close(json);
    study_provenance_put_json(json, &plan->provenance);
}

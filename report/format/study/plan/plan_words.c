/* What a plan found, in words. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "report/format/run/provenance_report.h"
#include "report/format/run/run_words.h"
#include "report/format/study/study_words.h"

enum { MOST_FAULTS = 2 };

static void add_missed_goal(struct prose *prose, const struct goal *goal,
                            const struct goal_result *result, const struct worst_quota *worst)
{
    const char *word = result->word;
    struct word value = goal_value(goal, result->value);

    prose_add(prose, "%s fails", goal->text);
    if (result->subject) {
        prose_add(prose, " for ");
        add_goal_subject(prose, goal, result);
    }
    if (result->value.is_unknown)
        prose_add(prose, " because the figure is unknown");
    else if (word)
        prose_add(prose, " with %s", word);
    else
        prose_add(prose, " with %s", isnan(result->value.least) ? "no such figure" : value.text);
    add_cause_of_doubt(prose, goal, result);
    if (!worst->name || result->subject || result->value.is_unknown)
        return;
    if (worst->value.least == result->value.least)
        prose_add(prose, " in %s", worst->name);
    else if (!goal_is_met_by(goal, worst->value))
        prose_add(prose, " (worst in %s, with %s)", worst->name,
                  goal_value(goal, worst->value).text);
}

/* Of "file:line:column: cause; mend", the cause: the user wrote nothing that needs mending. */
static void add_problem(struct prose *prose, const struct plan_trial *trial)
{
    const char *cause = trial->problem, *colon = strstr(cause, ": ");

    if (colon && colon > cause && isdigit((unsigned char)colon[-1]))
        cause = colon + 2;
    prose_add(prose, "%s: %.*s", trial->is_invalid ? "the scenario is invalid" : "the run fails",
              (int)strcspn(cause, ";\n"), cause);
}

void trial_add_faults(struct prose *prose, const struct plan_search *search,
                      const struct plan_trial *trial)
{
    size_t count = 0;

    if (trial->problem) {
        add_problem(prose, trial);
        return;
    }
    if (trial->rejected > 0) {
        prose_add(prose, "%s rejected (%s %s)", word_counted(trial->rejected, "job").text,
                  trial->rejected == 1 ? "in" : "the first in", trial->rejected_quota);
        count++;
    }
    for (size_t i = 0; i < search->goal_count; i++) {
        if (trial->goals[i].is_met || count++ >= MOST_FAULTS)
            continue;
        prose_add(prose, "%s", count > 1 ? "; " : "");
        add_missed_goal(prose, &search->goals[i], &trial->goals[i], &trial->worst_quotas[i]);
    }
    if (count > MOST_FAULTS)
        prose_add(prose, "; and %zu more", count - MOST_FAULTS);
}

static void say_miss(struct prose *prose, const struct plan_search *search,
                     const struct plan_trial *trial)
{
    prose_say(prose, "At %s, ", trial->value);
    trial_add_faults(prose, search, trial);
    prose_add(prose, ".");
}

/* Where the quotas leave GPUs unused, say_fixed_quotas gives the reason for an ordinary wait. */
static void say_obstacle(struct prose *prose, const struct plan *plan,
                         const struct plan_search *search)
{
    bool is_of_quotas =
        !plan->split_pool && !plan->scales_quotas && search_leaves_gpus_unused(search);

    if (search->obstacle.text && !(is_of_quotas && search->obstacle.kind == OBSTACLE_OTHER))
        prose_say(prose, "%s", search->obstacle.text);
}

static void say_answer(struct prose *prose, const struct plan *plan)
{
    const struct plan_search *search = &plan->search;
    const struct plan_trial *miss = search_nearest_miss(search);
    const char *sizes = plan->split_pool && !plan->is_shared ? " with those sizes" : "";

    if (search->answer)
        prose_say(prose, "%s=%s is the smallest value that meets every goal%s%s.", search->path,
                  search->answer->value, sizes,
                  plan->seed_count > 1 ? word_printf(" under all %u seeds", plan->seed_count).text
                                       : "");
    else
        prose_say(prose, "No %s from %s to %s meets every goal%s.", search->path,
                  search->trials->value, search->trials[search->trial_count - 1].value, sizes);
    if (miss)
        say_miss(prose, search, miss);
    else
        prose_say(prose, "It is the lowest of the range, so less may do.");
    say_obstacle(prose, plan, search);
}

/* A job that is ended early or never starts frees GPUs for the rest, which makes any size look
 * better. */
static void say_unserved(struct prose *prose, const struct plan *plan)
{
    const struct plan_trial *answer = plan->search.answer;

    if (!answer || !unserved_has_any(&answer->unserved))
        return;
    prose_say(prose, "But %sat %s, ", plan->seed_count > 1 ? "on average " : "",
              plan->search.path ? answer->value : "those sizes");
    add_unserved(prose, &answer->unserved);
    prose_add(prose, ", so it does not serve all the demand.");
}

static void say_seeds(struct prose *prose, const struct plan *plan)
{
    const struct plan_search *search = &plan->search;

    if (plan->seed_count == 1 || plan->split_pool || !search->best_seed)
        return;
    if (!search->worst_seed)
        prose_say(prose, "The luckiest seed needs %s, and some find no value.",
                  search->best_seed->value);
    else if (search->best_seed == search->worst_seed)
        prose_say(prose, "Every seed alone needs %s.", search->best_seed->value);
    else
        prose_say(prose, "Single seeds need from %s to %s.", search->best_seed->value,
                  search->worst_seed->value);
}

static void say_relapse(struct prose *prose, const struct plan_search *search)
{
    const struct plan_trial *end = search->trials + search->trial_count;

    for (const struct plan_trial *trial = search->answer; trial && trial < end; trial++) {
        if (!trial->is_met && !trial->is_invalid) {
            prose_say(prose, "More is not always better.");
            say_miss(prose, search, trial);
            return;
        }
    }
}

static void say_fixed_quotas(struct prose *prose, const struct plan *plan)
{
    const struct plan_search *search = &plan->search;
    const struct plan_trial *miss = search_nearest_miss(search),
                            *last = search->answer ? search->answer : miss;

    if (search->below && plan_could_scale_quotas(plan, search->below))
        prose_say(prose, "The quotas are absolute, so smaller sizes cannot be tried. Add "
                         "--scale-quotas to shrink them with the cluster.");
    if (plan->scales_quotas || !search_leaves_gpus_unused(search))
        return;
    prose_say(prose,
              "The quotas are absolute: they let the teams use %s of the %s GPUs at %s, so added "
              "GPUs go unused, except by jobs that run outside a team's own quota.",
              word_gpus(last->allotted_mgpus).text, word_gpus(last->capacity_mgpus).text,
              last->value);
    prose_say(prose,
              "Add --scale-quotas to grow them with the cluster, let them borrow, or add --split.");
}

static void say_teams(struct prose *prose, const struct plan *plan)
{
    int64_t present_mgpus = 0, needed_mgpus = 0;

    for (size_t i = 0; i < plan->team_count; i++) {
        const struct plan_team *team = &plan->teams[i];

        if (!team->search.answer) {
            prose_say(prose, "No size lets %s meet every goal, so it is not GPUs%s that it lacks.",
                      team->name, plan_word_split_pool(plan).text);
            say_miss(prose, &team->search, search_nearest_miss(&team->search));
            say_obstacle(prose, plan, &team->search);
            return;
        }
        present_mgpus += team->present_mgpus;
        needed_mgpus += plan->is_shared ? team_alone_mgpus(team) : team->needed_mgpus;
    }
    prose_say(prose, "Without borrowing, the teams %s %s GPUs%s in all; they have %s.",
              plan->is_shared ? "would need" : "need", word_gpus(needed_mgpus).text,
              plan_word_split_pool(plan).text, word_gpus(present_mgpus).text);
}

static void say_fit(struct prose *prose, const struct plan *plan)
{
    const struct plan_search *search = &plan->search;

    if (search->answer) {
        prose_say(prose, "Together at the sizes below, they meet every goal.");
        return;
    }
    prose_say(prose, "But together, in the cluster as it is, ");
    trial_add_faults(prose, search, search->trials);
    prose_add(prose, ".");
    say_obstacle(prose, plan, search);
    prose_say(prose, "Add --vary on the pool's size to find a cluster that holds them.");
}

/* Below a value that is too small for a split, there is nothing to find. */
static void say_untried(struct prose *prose, const struct plan *plan)
{
    const struct plan_search *search = &plan->search;
    bool is_settled =
        plan->split_pool && !plan->is_shared && search->below && search->below->is_invalid;
    size_t count = is_settled ? 0 : search->untried_count;

    for (size_t i = 0; !plan->is_shared && i < plan->team_count; i++)
        count += plan->teams[i].search.untried_count;
    if (count > 0)
        prose_say(prose, "The search stepped over %s; --every-value tries each.",
                  word_counted((double)count, search->answer ? "lower value" : "value").text);
}

static void say_details(struct prose *prose, const struct plan *plan)
{
    const struct plan_search *search = &plan->search;

    if (plan->split_pool)
        say_teams(prose, plan);
    if (search->trial_count == 0)
        return;
    if (search->path) {
        say_answer(prose, plan);
        say_unserved(prose, plan);
        say_seeds(prose, plan);
        say_relapse(prose, search);
    } else {
        say_fit(prose, plan);
        say_unserved(prose, plan);
    }
    if (!plan->split_pool)
        say_fixed_quotas(prose, plan);
    say_untried(prose, plan);
}

void plan_add_details(struct prose *prose, const struct plan *plan)
{
    const struct plan *advised = plan_advised(plan), *other = plan_not_advised(plan);

    if (other)
        prose_say(prose, "The figures below are for `growth: %s`.",
                  advised == plan ? "spread" : "in_place");
    say_details(prose, advised);
    if (advised->unscaled || (other && other->unscaled))
        prose_say(prose,
                  "More demand seems to need less than the recorded demand does; see the warning.");
    if (!other || !other->search.path || other->search.trial_count == 0)
        return;
    prose_say(prose, "With `growth: %s`, ", other == plan ? "spread" : "in_place");
    if (other->search.answer)
        prose_add(prose, "the smallest value is %s.", other->search.answer->value);
    else
        prose_add(prose, "no value is enough.");
    prose_say(prose, "Give the trace a `growth` to plan for one of the two.");
}

void plan_add_verdict(struct prose *prose, const struct plan *plan)
{
    plan_add_decision(prose, plan);
    plan_add_details(prose, plan);
}

void plan_add_lower_need(struct prose *prose, const struct plan *whole)
{
    const struct plan *plan = plan_advised(whole)->unscaled ? plan_advised(whole) : whole;

    if (!plan->unscaled)
        return;
    prose_add(
        prose,
        "more demand seems to need less: %s=%s is enough for the scaled trace%s, but the "
        "trace as it was recorded needs %s. The added jobs lower a mean or a percentile without "
        "helping the jobs that wait, so do not plan for less than the recorded demand needs",
        plan->search.path, plan->search.answer->value,
        plan->in_place ? " with `growth: spread`" : "",
        plan->unscaled->answer ? plan->unscaled->answer->value
                               : "more than any value in the range");
}

/* How a plan opens: what to buy, what it costs and what it assumes, in a buyer's words. These
 * sentences hold no path, flag or error message; plan_words.c gives those afterwards. */
#include <ctype.h>
#include <math.h>

#include "report/format/run/provenance_report.h"
#include "report/format/run/run_words.h"
#include "report/format/study/study_words.h"

enum { MOST_NAMED_GOALS = 2, MOST_PREMISES = 5 };

static struct word word_size(double count)
{
    return word_gpus(llround(count * GPU_MGPUS));
}

static struct word word_units(const struct varied *varied, double count)
{
    return word_printf("%s %s%s", word_size(count).text, varied->unit, count == 1 ? "" : "s");
}

struct word plan_word_split_pool(const struct plan *plan)
{
    return plan->premises.has_several_pools ? word_printf(" of pool %s", plan->split_pool)
                                            : (struct word){""};
}

/* "19 nodes (152 GPUs)". */
static void add_answer_size(struct prose *prose, const struct plan *plan)
{
    const struct plan_trial *answer = plan->search.answer;

    prose_add(prose, "%s", word_units(&plan->varied, answer->position).text);
    if (plan->varied.unit[0] != 'G')
        prose_add(prose, " (%s %s)",
                  word_gpus(answer->capacity_mgpus - plan->varied.other_mgpus).text,
                  plan->varied.unit[0] == 'c' ? "chips" : "GPUs");
}

static void add_difference(struct prose *prose, double count, double present)
{
    if (count == present)
        prose_add(prose, ", the same as now");
    else if (!isnan(present))
        prose_add(prose, ", %s %s than the %s there %s now", word_size(fabs(count - present)).text,
                  count > present ? "more" : "fewer", word_size(present).text,
                  present == 1 ? "is" : "are");
}

static const char *growth_in_words(const struct plan *whole, const struct plan *plan)
{
    return plan == whole->in_place ? "if bursts grow with the demand"
                                   : "if the new jobs come on other days";
}

static void say_size(struct prose *prose, const struct plan *whole)
{
    const struct plan *plan = plan_advised(whole), *other = plan_not_advised(whole);
    const struct varied *varied = &plan->varied;
    const struct plan_search *search = &plan->search;
    double count = search->answer->position;
    bool is_hardware = varied->kind == VARIED_HARDWARE && !isnan(varied->present);
    bool may_need_less =
        !search->below || (search->below->is_invalid && !plan->split_pool && count > 1);

    if (is_hardware && count > varied->present)
        prose_say(prose, "Buy %s%s more %s%s: %s", may_need_less ? "at most " : "",
                  word_size(count - varied->present).text, varied->unit,
                  count - varied->present == 1 ? "" : "s", varied->owner);
    else if (is_hardware)
        prose_say(prose, "Buy nothing: %s", varied->owner);
    else
        prose_say(prose, "%c%s", toupper((unsigned char)varied->owner[0]), varied->owner + 1);
    if (other && other->search.answer->position < count)
        prose_add(prose, " needs from %s to %s, the larger %s, so plan for ",
                  word_size(other->search.answer->position).text, word_units(varied, count).text,
                  growth_in_words(whole, plan));
    else
        prose_add(prose, " needs %s", may_need_less ? "at most " : "");
    add_answer_size(prose, plan);
    if (is_hardware && count > varied->present)
        prose_add(prose, ", against %s now", word_size(varied->present).text);
    else
        add_difference(prose, count, varied->present);
    prose_add(prose, ".");
}

static void add_setting_name(struct prose *prose, const struct varied *varied)
{
    prose_add(prose, "%s%s%s", varied->unit, varied->owner ? " of " : "",
              varied->owner ? varied->owner : "");
}

static void say_setting(struct prose *prose, const struct plan *whole)
{
    const struct plan *plan = plan_advised(whole), *other = plan_not_advised(whole);

    prose_say(prose, "The smallest ");
    add_setting_name(prose, &plan->varied);
    prose_add(prose, " that is enough is %s", plan->search.answer->value);
    if (other && other->search.answer->position < plan->search.answer->position)
        prose_add(prose, " %s, and %s %s", growth_in_words(whole, plan),
                  other->search.answer->value, growth_in_words(whole, other));
    prose_add(prose, ".");
}

static void say_none_in_range(struct prose *prose, const struct plan *whole)
{
    const struct plan *plan = plan_advised(whole), *other = plan_not_advised(whole);
    const struct plan_search *search = &plan->search;
    const char *low = search->trials->value, *high = search->trials[search->trial_count - 1].value;

    if (plan->varied.kind == VARIED_SETTING) {
        prose_say(prose, "No ");
        add_setting_name(prose, &plan->varied);
        prose_add(prose, " from %s to %s is enough", low, high);
    } else {
        prose_say(prose, "No size from %s to %s %ss is enough for %s", low, high, plan->varied.unit,
                  plan->varied.owner);
    }
    if (other && other->search.answer)
        prose_add(prose, " %s, though %s is enough %s", growth_in_words(whole, plan),
                  other->search.answer->value, growth_in_words(whole, other));
    prose_add(prose, ".");
}

static void add_goal_scope(struct prose *prose, const struct goal *goal)
{
    static const char *const nouns[GOAL_SCOPE_COUNT] = {[GOAL_QUOTA] = "quota",
                                                        [GOAL_JOB] = "job",
                                                        [GOAL_PRIORITY] = "priority",
                                                        [GOAL_MODULE] = "module",
                                                        [GOAL_USER] = "user"};

    if (goal->scope == GOAL_RUN)
        return;
    if (goal_has_many_subjects(goal))
        prose_add(prose, " for every %s", nouns[goal->scope]);
    else if (goal->scope == GOAL_JOB && (goal->is_pattern || !goal->name))
        prose_add(prose, " for the jobs");
    else
        prose_add(prose, " for %s %s", nouns[goal->scope], goal->name);
    if (goal->is_pattern)
        prose_add(prose, " named like %s", goal->name);
}

/* "no jobs rejected", or "at most 3 evictions". */
static void add_count_goal(struct prose *prose, const struct goal *goal)
{
    static const char *const relations[] = {[COMPARE_BELOW] = "fewer than",
                                            [COMPARE_AT_MOST] = "at most",
                                            [COMPARE_ABOVE] = "more than",
                                            [COMPARE_AT_LEAST] = "at least",
                                            [COMPARE_EQUAL] = "exactly"};
    const struct figure_spec *spec = &figure_specs[goal->figure];
    const char *noun = spec->noun ? spec->noun : goal->figure == FIGURE_MOVES ? "move" : "job";
    const char *effect = spec->noun                         ? spec->effect
                         : goal->figure == FIGURE_COMPLETED ? " completed"
                                                            : "";

    if (goal->bound == 0 &&
        (goal->comparison == COMPARE_EQUAL || goal->comparison == COMPARE_AT_MOST))
        prose_add(prose, "no");
    else
        prose_add(prose, "%s %s", relations[goal->comparison], word_exact(goal->bound).text);
    prose_add(prose, " %s%s%s", noun, goal->bound == 1 ? "" : "s", effect);
}

/* "p95 wait under 1h for every quota". */
static void add_goal(struct prose *prose, const struct goal *goal, const char *currency)
{
    static const char *const relations[] = {[COMPARE_BELOW] = "under",
                                            [COMPARE_AT_MOST] = "of at most",
                                            [COMPARE_ABOVE] = "over",
                                            [COMPARE_AT_LEAST] = "of at least",
                                            [COMPARE_EQUAL] = "of exactly"};
    struct word bound = figure_unit(goal->figure) == UNIT_MONEY ? word_money(goal->bound, currency)
                        : figure_unit(goal->figure) == UNIT_SECONDS &&
                                goal->bound == trunc(goal->bound) && fabs(goal->bound) <= MAX_TIME_S
                            ? word_exact_duration((int64_t)goal->bound)
                            : word_figure(goal->figure, goal->bound);

    if (goal->word)
        prose_add(prose, "the %s %s", figure_label(goal->figure), goal->word);
    else if (figure_unit(goal->figure) == UNIT_COUNT && goal->figure < SUMMARY_FIGURE_COUNT)
        add_count_goal(prose, goal);
    else
        prose_add(prose, "%s %s %s", word_figure_name(goal->figure).text,
                  relations[goal->comparison], bound.text);
    add_goal_scope(prose, goal);
}

static void add_obstacle(struct prose *prose, const struct plan_search *search)
{
    if (search->obstacle.kind == OBSTACLE_LIMIT)
        prose_add(prose, ", and the job that waits longest is held back by a limit");
    else if (search->obstacle.kind == OBSTACLE_PARTITION)
        prose_add(prose, ", and the job that waits longest may use only some of the nodes");
}

/* Why the best that was tried is not enough. */
static void say_obstacle(struct prose *prose, const struct plan *plan,
                         const struct plan_search *search)
{
    const struct plan_trial *miss = search_nearest_miss(search);
    size_t deciding = search_deciding_goal(search);

    if (miss->problem) {
        if (miss->is_invalid && search->path)
            prose_say(prose, "The teams need %s GPUs%s in all, which do not fit.",
                      word_gpus(plan_needed_mgpus(plan)).text, plan_word_split_pool(plan).text);
        return;
    }
    if (!plan->split_pool && !plan->scales_quotas && search_leaves_gpus_unused(search)) {
        prose_say(prose,
                  "More hardware does not help, because the quotas are fixed and leave it unused");
        add_obstacle(prose, search);
        prose_add(prose, ".");
        return;
    }
    prose_say(prose, search->path ? "Even at the largest, " : "At best, ");
    if (miss->rejected > 0) {
        prose_add(prose, "%s can never start.", word_counted(miss->rejected, "job").text);
        return;
    }

    const struct goal *goal = &search->goals[deciding];
    const struct goal_result *result = &miss->goals[deciding];
    bool is_known = result->word || !isnan(bounds_value(result->value));
    add_goal_subject(prose, goal, result);
    prose_add(prose, " has %s%s%s%s", is_known ? "" : "an unknown figure for ",
              word_figure_name(goal->figure).text,
              !is_known      ? ""
              : result->word ? " "
                             : " of ",
              !is_known      ? ""
              : result->word ? result->word
                             : goal_value(goal, result->value).text);
    add_obstacle(prose, search);
    prose_add(prose, ".");
}

static void say_cost(struct prose *prose, const struct plan *plan)
{
    double cost = plan->search.answer->summary.figures[FIGURE_COST_PER_YEAR];
    double extra = cost - plan->premises.present_cost_per_year;
    const char *currency = plan->provenance.currency;

    if (isnan(cost))
        return;
    prose_say(prose, "The cluster then costs %s a year", word_money(cost, currency).text);
    if (fabs(extra) >= 0.005)
        prose_add(prose, ", %s %s than now", word_money(fabs(extra), currency).text,
                  extra > 0 ? "more" : "less");
    prose_add(prose, fabs(extra) < 0.005 ? ", as now." : ".");
}

/* For a split of the cluster as it is. */
static void say_teams_alone(struct prose *prose, const struct plan *whole)
{
    const struct plan *plan = plan_advised(whole), *other = plan_not_advised(whole);
    int64_t present_mgpus = 0, needed_mgpus = plan_needed_mgpus(plan);

    for (size_t i = 0; i < plan->team_count; i++)
        present_mgpus += plan->teams[i].present_mgpus;
    prose_say(prose, "The teams need ");
    if (other && plan_needed_mgpus(other) < needed_mgpus)
        prose_add(prose, "from %s to %s GPUs, the larger %s, so plan for ",
                  word_gpus(plan_needed_mgpus(other)).text, word_gpus(needed_mgpus).text,
                  growth_in_words(whole, plan));
    prose_add(prose, "%s GPUs%s in all", word_gpus(needed_mgpus).text,
              plan_word_split_pool(plan).text);
    add_difference(prose, mgpus_to_gpus(needed_mgpus), mgpus_to_gpus(present_mgpus));
    prose_add(prose, plan->search.answer ? ", and the present cluster is enough for them."
                                         : ", and the present cluster is not enough for them.");
}

static void say_hopeless_team(struct prose *prose, const struct plan *plan)
{
    const struct plan_team *team = plan->teams;

    while (team->search.answer)
        team++;
    prose_say(prose, "Buying GPUs%s does not help: no number of them lets %s meet the goals",
              plan_word_split_pool(plan).text, team->name);
    add_obstacle(prose, &team->search);
    prose_add(prose, ".");
}

static struct word word_demand(const struct premises *premises)
{
    double least = premises->least_scale, most = premises->most_scale;
    double scale = most != 1 ? most : least;
    const char *reach = least == most ? "" : " in some workloads";
    const char *demand = premises->has_a_trace ? "today's demand" : "the scenario's demand";

    if (scale == 1)
        return word_printf("%s", demand);
    if (least != most && least != 1 && most != 1)
        return word_printf("%.6g to %.6g times %s", least, most, demand);
    return word_printf("%.6g%% %s demand%s", 100 * fabs(scale - 1), scale > 1 ? "more" : "less",
                       reach);
}

static void add_premises(struct prose *prose, const struct plan *plan)
{
    struct word premises[MOST_PREMISES] = {word_demand(&plan->premises)};
    size_t count = 1;

    if (plan->provenance.variant)
        premises[count++] = word_printf("the variant %s", plan->provenance.variant);
    if (plan->premises.change_count > 0)
        premises[count++] =
            word_printf("the change%s listed below", plan->premises.change_count == 1 ? "" : "s");
    if (plan->scales_quotas)
        premises[count++] = (struct word){"quotas that keep their shares"};
    else if (plan->is_shared)
        premises[count++] = (struct word){"new guarantees for teams that share"};
    else if (plan->split_pool)
        premises[count++] = (struct word){"teams that are each sized to do without borrowing"};
    else if (count == 1)
        premises[count++] = word_printf(
            "%s", plan->varied.kind == VARIED_HARDWARE ? "the present policy" : "no other change");
    for (size_t i = 0; i < count; i++)
        prose_add(prose, "%s%s", list_joint(i, count), premises[i].text);
}

static void say_assumptions(struct prose *prose, const struct plan *plan)
{
    const struct plan_search *search = &plan->search;
    size_t named =
        search->goal_count > MOST_NAMED_GOALS + 1 ? MOST_NAMED_GOALS : search->goal_count;
    size_t parts = named + (named < search->goal_count);

    prose_say(prose, "This assumes ");
    add_premises(prose, plan);
    prose_add(prose, ", and aims for ");
    for (size_t i = 0; i < named; i++) {
        prose_add(prose, "%s", list_joint(i, parts));
        add_goal(prose, &search->goals[i], plan->provenance.currency);
    }
    if (named < parts)
        prose_add(prose, " and %zu other goals", search->goal_count - named);
    if (plan->seed_count > 1)
        prose_add(prose, " in each of %u simulations", plan->seed_count);

    struct unserved unserved =
        search->answer ? unserved_of_summary(&search->answer->summary) : (struct unserved){0};
    if (unserved_has_any(&unserved)) {
        prose_add(prose, "; but %s", plan->seed_count > 1 ? "on average " : "");
        add_unserved(prose, &unserved);
    }
    prose_add(prose, ".");
}

void plan_say_opening(struct opening *opening, const struct plan *whole)
{
    const struct plan *plan = plan_advised(whole);
    const struct plan_search *search = &plan->search;
    struct prose *prose = &opening->finding;

    if (search->trial_count == 0)
        say_hopeless_team(prose, plan);
    else if (!search->path && !plan->is_shared)
        say_teams_alone(prose, whole);
    else if (!search->path)
        prose_say(prose, search->answer
                             ? "Buy nothing: the present cluster is enough if the teams share it."
                             : "The present cluster is not enough, even if the teams share it.");
    else if (!search->answer)
        say_none_in_range(prose, whole);
    else if (plan->varied.kind == VARIED_SETTING)
        say_setting(prose, whole);
    else
        say_size(prose, whole);
    if (search->answer)
        say_cost(&opening->worth, plan);
    else if (search->trial_count > 0)
        say_obstacle(&opening->worth, plan, search);
    say_assumptions(&opening->basis, plan);
}

void plan_add_decision(struct prose *prose, const struct plan *whole)
{
    struct opening opening = {0};

    plan_say_opening(&opening, whole);
    prose_say_opening(prose, &opening);
}

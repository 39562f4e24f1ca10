/* The tables of a plan: the values that were tried, and what each team needs. */
#include <string.h>

#include "report/format/run/run_tables.h"
#include "report/format/run/run_words.h"
#include "report/format/study/study_tables.h"

enum { MOST_GOALS_ON_TERMINAL = 2, LONGEST_TITLE = 24 };

/* The deciding goal comes first. */
static size_t goal_at(const struct plan_search *search, size_t column)
{
    size_t deciding = search_deciding_goal(search);

    return column == 0 ? deciding : column - (column <= deciding);
}

static const struct plan_search *search_at(const struct cell_place *at)
{
    return &((const struct plan *)at->subject)->search;
}

static const struct plan_trial *trial_at(const struct cell_place *at)
{
    return &search_at(at)->trials[at->id];
}

static struct report_cell value_cell(const struct cell_place *at)
{
    const struct plan_search *search = search_at(at);

    return (struct report_cell){.text = search->path ? trial_at(at)->value : "the split",
                                .style = trial_at(at) == search->answer ? STYLE_BOLD : STYLE_PLAIN};
}

static struct report_cell goal_cell(const struct cell_place *at)
{
    const struct plan_trial *trial = trial_at(at);
    const struct goal *goal = &search_at(at)->goals[at->column->item];

    if (trial->problem)
        return (struct report_cell){0};

    const struct goal_result *result = &trial->goals[at->column->item];
    const char *worst = trial->worst_quotas[at->column->item].name;
    struct report_cell cell = result->word ? (struct report_cell){.text = result->word}
                                           : cell_of_word(at, goal_value(goal, result->value));

    cell.style = result->is_met ? STYLE_PLAIN : STYLE_BAD;
    if (result->subject && (goal_has_many_subjects(goal) || goal->scope == GOAL_RUN)) {
        cell.note = result->subject;
        cell.note_place = NOTE_BEFORE;
    } else if (!result->is_met && worst && !result->value.is_unknown) {
        cell.note = arena_printf(at->arena, "worst: %s", worst);
    }
    return cell;
}

static struct report_cell figure_cell(const struct cell_place *at)
{
    if (trial_at(at)->problem)
        return (struct report_cell){0};
    return cell_of_word(at, word_summary_figure(&trial_at(at)->summary, at->column->figure));
}

/* What the goals' own columns do not show of a value that is not enough; or NULL. */
static const char *reason_for(const struct cell_place *at)
{
    const struct plan_trial *trial = trial_at(at);
    uint32_t seed_count = ((const struct plan *)at->subject)->seed_count;

    if (trial->problem)
        return trial->is_invalid ? "invalid" : "the run fails";
    if (trial->rejected > 0)
        return arena_printf(at->arena, "%s rejected", word_count(trial->rejected).text);
    if (trial->seeds_met > 0 && !trial->is_met)
        return arena_printf(at->arena, "%u of %u seeds", trial->seeds_met, seed_count);
    return NULL;
}

static struct report_cell outcome_cell(const struct cell_place *at)
{
    const struct plan_trial *trial = trial_at(at);
    bool is_answer = trial == search_at(at)->answer;
    struct report_cell cell = {.note = reason_for(at),
                               .style = STYLE_BAD,
                               .badge = "not met",
                               .badge_class = "bad",
                               .brief = "no"};

    if (trial->is_met)
        return (struct report_cell){.style = STYLE_GOOD,
                                    .badge = is_answer ? "the answer" : "met",
                                    .badge_class = "good",
                                    .brief = is_answer ? "yes, the smallest" : "yes"};
    if (cell.note)
        cell.brief = trial->problem ? cell.note : arena_printf(at->arena, "no: %s", cell.note);
    return cell;
}

static struct report_cell capacity_cell(const struct cell_place *at)
{
    return trial_at(at)->problem ? (struct report_cell){0}
                                 : cell_of_word(at, word_gpus(trial_at(at)->capacity_mgpus));
}

static struct report_cell problem_cell(const struct cell_place *at)
{
    struct prose why = {0};

    if (trial_at(at)->problem)
        trial_add_faults(&why, search_at(at), trial_at(at));
    return cell_of_prose(at, &why);
}

static bool any_trial_has(const struct plan_search *search, enum figure figure)
{
    for (size_t i = 0; i < search->trial_count; i++)
        if (summary_has_any(&search->trials[i].summary, figure))
            return true;
    return false;
}

struct report_table trial_table(const struct plan *plan)
{
    const struct plan_search *search = &plan->search;
    const char *path = search->path ? search->path : "";
    struct report_table table = {.subject = plan};
    struct figure_list figures = figures_with(IN_PLAN);

    /* On the terminal, the verdict has just named the whole path. */
    report_table_add(&table, (struct report_column){
                                 path, ALIGN_RIGHT, .cell = value_cell,
                                 .short_title = strlen(path) > LONGEST_TITLE ? "value" : NULL});
    for (size_t i = 0; i < search->goal_count; i++) {
        size_t goal = goal_at(search, i);

        report_table_add(
            &table, (struct report_column){search->goals[goal].text, ALIGN_RIGHT, .cell = goal_cell,
                                           goal, .is_page_only = i >= MOST_GOALS_ON_TERMINAL});
    }
    for (size_t i = 0; i < figures.count; i++)
        if (figure_has(figures.items[i], IS_STATISTIC) || any_trial_has(search, figures.items[i]))
            report_table_add(&table, figure_column(figures.items[i], figure_cell));
    report_table_add(&table,
                     (struct report_column){"goals", ALIGN_LEFT, .cell = outcome_cell,
                                            .short_title = "every goal met", .is_leading = true});
    report_table_add(&table, (struct report_column){"GPUs", ALIGN_RIGHT, .cell = capacity_cell,
                                                    .is_page_only = true});
    report_table_add(&table, (struct report_column){"why it has no figures", ALIGN_WRAP,
                                                    .cell = problem_cell, .is_page_only = true});
    return table;
}

static const struct plan_team *team_at(const struct cell_place *at)
{
    return &((const struct plan *)at->subject)->teams[at->id];
}

static struct report_cell team_name_cell(const struct cell_place *at)
{
    return (struct report_cell){.text = team_at(at)->name};
}

static struct report_cell present_cell(const struct cell_place *at)
{
    int64_t mgpus = team_at(at)->present_mgpus;

    return cell_of_number(at, word_gpus(mgpus), mgpus_to_gpus(mgpus));
}

static struct report_cell needed_cell(const struct cell_place *at)
{
    const struct plan *plan = at->subject;
    int64_t mgpus = team_at(at)->needed_mgpus;
    struct report_cell cell = {.text = "no size does", .brief = "-", .number = NAN};

    if (plan->is_shared && !plan->search.answer)
        cell.text = "none found";
    else if (team_at(at)->search.answer)
        cell = cell_of_number(at, word_gpus(mgpus), mgpus_to_gpus(mgpus));
    cell.style = STYLE_BOLD;
    return cell;
}

static struct report_cell alone_cell(const struct cell_place *at)
{
    const struct plan_trial *answer = team_at(at)->search.answer;

    return (struct report_cell){.text = answer ? answer->value : "no size does"};
}

static struct report_cell seed_range_cell(const struct cell_place *at)
{
    const struct plan_search *search = &team_at(at)->search;

    if (!search->answer || search->best_seed == search->answer)
        return (struct report_cell){0};
    return (struct report_cell){.text =
                                    arena_printf(at->arena, "%s to %s", search->best_seed->value,
                                                 search->worst_seed->value)};
}

static struct report_cell why_not_less_cell(const struct cell_place *at)
{
    const struct plan_team *team = team_at(at);
    const struct plan_trial *miss = search_nearest_miss(&team->search);
    struct prose why = {0};

    if (team->search.answer && team->needed_mgpus > team_alone_mgpus(team)) {
        prose_add(&why, "%s does alone, but not beside the others", team->search.answer->value);
    } else if (miss) {
        prose_add(&why, "at %s, ", miss->value);
        trial_add_faults(&why, &team->search, miss);
    } else {
        prose_add(&why, "it has no jobs");
    }
    return cell_of_prose(at, &why);
}

struct report_table team_table(const struct plan *plan, size_t count)
{
    static const struct report_column columns[] = {
        {"team", ALIGN_NAME, .cell = team_name_cell, .key = "name"},
        {"has", ALIGN_RIGHT, .cell = present_cell, .key = "present", .is_leading = true},
        {"needs", ALIGN_RIGHT, .cell = needed_cell, .key = "needs", .is_leading = true},
        {"by seed", ALIGN_RIGHT, .cell = seed_range_cell},
        {"why not less", ALIGN_WRAP, .cell = why_not_less_cell},
    };
    static const struct report_column shared_columns[] = {
        {"team", ALIGN_NAME, .cell = team_name_cell, .key = "name"},
        {"has", ALIGN_RIGHT, .cell = present_cell, .key = "present", .is_leading = true},
        {"guarantee", ALIGN_RIGHT, .cell = needed_cell, .key = "needs", .is_leading = true},
        {"needs alone", ALIGN_RIGHT, .cell = alone_cell},
    };
    struct report_table table = {.subject = plan};

    if (plan->is_shared)
        report_table_add_all(&table, shared_columns, COUNT_OF(shared_columns));
    else
        report_table_add_all(&table, columns, COUNT_OF(columns));
    report_table_add_rows(&table, count);
    return table;
}

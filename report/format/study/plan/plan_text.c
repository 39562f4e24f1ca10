/* A plan on a terminal: the verdict, the teams' sizes, and the values around the answer. */
#include "report/format/run/provenance_report.h"
#include "report/format/study/search_words.h"
#include "report/format/study/study_report.h"
#include "report/format/study/study_tables.h"

enum { SPREAD_ROWS = 5, NEAR_ROWS = 2, MOST_TEAM_ROWS = 40 };

/* Those above the answer, those just below it, and a few spread over the rest. Of several in a row
 * that have no figures, the last stands for all. */
static bool is_telling(const struct plan_search *search, size_t place)
{
    size_t end =
        search->answer ? (size_t)(search->answer - search->trials) : search->trial_count - 1;

    if (place < end && search->trials[place].problem && search->trials[place + 1].problem)
        return false;
    return place + NEAR_ROWS >= end || place % (end / SPREAD_ROWS + 1) == 0;
}

static void print_trials(const struct terminal *terminal, const struct plan *plan, bool shows_all)
{
    const struct plan_search *search = &plan->search;
    struct report_table table = trial_table(plan);

    for (size_t i = 0; i < search->trial_count; i++)
        if (shows_all || is_telling(search, i))
            vec_push(&table.rows, (struct report_row){.id = i});

    size_t hidden = search->trial_count - table.rows.count;
    terminal_newline(terminal);
    report_table_print(&table, terminal);
    if (plan->seed_count > 1)
        terminal_line(terminal, STYLE_DIM, "Each goal shows its worst seed.");
    if (hidden > 0)
        terminal_line(terminal, STYLE_DIM, "%s values were tried; --all shows them.",
                      word_count((double)search->trial_count).text);
}

static void print_teams(const struct terminal *terminal, const struct plan *plan, bool shows_all)
{
    size_t count =
        shows_all || plan->team_count < MOST_TEAM_ROWS ? plan->team_count : MOST_TEAM_ROWS;
    struct report_table table = team_table(plan, count);

    terminal_newline(terminal);
    report_table_print(&table, terminal);
    if (count < plan->team_count)
        terminal_line(terminal, STYLE_DIM, "--all shows the other %s.",
                      word_count((double)(plan->team_count - count)).text);
}

void plan_print(const struct terminal *terminal, const struct plan *whole, bool shows_all)
{
    const struct plan *plan = plan_advised(whole);
    struct prose decision = {0}, details = {0}, variant = {0};

    plan_add_decision(&decision, whole);
    terminal_paragraph(terminal, STYLE_BOLD, "%s", decision.text);
    free(decision.text);
    terminal_newline(terminal);
    plan_add_details(&details, whole);
    terminal_paragraph(terminal, STYLE_PLAIN, "%s", details.text);
    free(details.text);
    provenance_print(terminal, &whole->provenance);
    if (plan->split_pool)
        print_teams(terminal, plan, shows_all);
    if (plan->search.path && plan->search.trial_count > 0)
        print_trials(terminal, plan, shows_all);
    if (plan->split_count > 0 && plan->search.answer)
        add_variant_lines(&variant, PLANNED_VARIANT, plan->recipe, plan->recipe_count);
    variant_lines_print(terminal, &variant);
}

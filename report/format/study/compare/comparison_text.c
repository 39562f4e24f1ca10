/* A comparison on a terminal: the verdicts, then for each case the whole run and its groups. */
#include <math.h>

#include "report/analysis/common/top.h"
#include "report/format/run/money_words.h"
#include "report/format/run/provenance_report.h"
#include "report/format/study/study_report.h"
#include "report/format/study/study_tables.h"

enum { MOST_GROUPS = 24 };

/* Those whose mean wait changes most, and then those that are affected at all. */
static struct top choose_groups(const struct compared *compared)
{
    struct top top = {.most = MOST_GROUPS};

    for (size_t group = 0; group < compared->change.mean.group_count; group++)
        if (compared_affects(compared, group))
            top_offer(
                &top, group,
                fmax(0, fabs(estimate_figure(&compared->change, group, FIGURE_MEAN_WAIT).value)));
    top_sort_by_id(&top);
    return top;
}

static void print_groups(const struct terminal *terminal,
                         const struct comparison_report *comparison,
                         const struct compared *compared, bool shows_all)
{
    size_t count = compared->change.mean.group_count;
    bool is_cut = count > MOST_GROUPS && !shows_all;
    struct top top = choose_groups(compared);
    size_t row_count = is_cut ? top.count : count;
    struct report_table table = change_table(comparison, compared);

    for (size_t row = 0; row < row_count; row++)
        vec_push(&table.rows, change_row(comparison, compared, is_cut ? top.items[row].id : row));
    report_table_print(&table, terminal);
    if (is_cut)
        terminal_line(terminal, STYLE_DIM,
                      "The mean wait of %s others changes less; --all shows them.",
                      word_count((double)(count - row_count)).text);
}

static void print_key(const struct terminal *terminal, const struct comparison_report *comparison)
{
    struct prose key = {0};

    prose_say(&key, "Work and use are in GPU-hours.");
    say_currency(&key, comparison->provenance.currency);
    if (comparison->seed_count > 1)
        prose_say(&key,
                  "Figures are means over %u seeds, and changes are paired by seed; ± is a "
                  "95%% interval, and ~ is no clear difference.",
                  comparison->seed_count);
    else
        prose_say(&key, "This is one seed: where jobs are drawn at random, --seeds 10 tells a real "
                        "change from chance.");
    terminal_newline(terminal);
    terminal_paragraph(terminal, STYLE_DIM, "%s", key.text);
    free(key.text);
}

static void print_cases(const struct terminal *terminal, const struct comparison_report *comparison)
{
    const char *label = "Cases";

    for (size_t i = 0; i < comparison->case_count; i++) {
        struct prose prose = {0};

        comparison_describe_case(&prose, &comparison->cases[i]);
        if (!prose.text)
            continue;
        terminal_item(terminal, STYLE_BOLD, label, &prose);
        label = "";
    }
}

static void print_ranking(const struct terminal *terminal,
                          const struct comparison_report *comparison)
{
    struct report_table table = ranking_table(comparison);
    struct prose choice = {0};

    report_table_print(&table, terminal);
    terminal_newline(terminal);
    comparison_add_choice(&choice, comparison);
    terminal_paragraph(terminal, STYLE_BOLD, "%s", choice.text);
    free(choice.text);
}

/* A ranking comes first unless there is only one change to judge, and no goal. */
static void print_verdicts(const struct terminal *terminal,
                           const struct comparison_report *comparison)
{
    bool is_ranked = comparison->case_count > 2 || comparison_has_goals(comparison);

    if (is_ranked)
        print_ranking(terminal, comparison);
    for (size_t i = 0; i < comparison->case_count; i++) {
        struct prose verdict = {0};

        if (comparison->ranking[i] == 0)
            continue;
        if (is_ranked)
            terminal_newline(terminal);
        comparison_add_verdict(&verdict, comparison, &comparison->cases[comparison->ranking[i]]);
        terminal_paragraph(terminal, is_ranked ? STYLE_PLAIN : STYLE_BOLD, "%s", verdict.text);
        free(verdict.text);
    }
}

void comparison_print_case(const struct terminal *terminal,
                           const struct comparison_report *comparison, size_t place, bool shows_all)
{
    const struct compared *compared = &comparison->cases[place];
    struct report_table table = case_table(comparison, place, place + 1, IN_COMPARE);

    terminal_newline(terminal);
    report_table_print(&table, terminal);
    if (compared->change.mean.group_count < 2 || compared_count_affected(compared) == 0)
        return;
    terminal_newline(terminal);
    terminal_line(terminal, STYLE_BOLD, "Who gains (-) and who pays (+) under %s",
                  compared->candidate.name);
    print_groups(terminal, comparison, compared, shows_all);
}

void comparison_print(const struct terminal *terminal, const struct comparison_report *comparison,
                      bool shows_all)
{
    print_verdicts(terminal, comparison);
    provenance_print(terminal, &comparison->provenance);
    print_cases(terminal, comparison);
    for (size_t i = 1; i < comparison->case_count; i++)
        comparison_print_case(terminal, comparison, i, shows_all);
    print_key(terminal, comparison);
}

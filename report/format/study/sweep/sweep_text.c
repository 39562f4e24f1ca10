/* A sweep on a terminal: the verdict, then a row for each setting. */
#include "report/format/run/money_words.h"
#include "report/format/run/provenance_report.h"
#include "report/format/study/study_report.h"
#include "report/format/study/study_tables.h"

enum { MOST_ROWS = 40 };

static size_t print_table(const struct terminal *terminal, const struct sweep *sweep, bool is_cut)
{
    struct report_table table = sweep_table(sweep);

    for (size_t i = 0; i < sweep->point_count && !(is_cut && table.rows.count == MOST_ROWS); i++)
        if (!sweep->points[i].problem &&
            (!is_cut || sweep->points[i].is_unbeaten || sweep->meeting_count == 0))
            vec_push(&table.rows, (struct report_row){.id = i});

    size_t row_count = table.rows.count;
    report_table_print(&table, terminal);
    return row_count;
}

void sweep_print(const struct terminal *terminal, const struct sweep *sweep, bool shows_all)
{
    size_t valid_count = sweep->point_count - sweep->problem_count;
    struct prose verdict = {0}, key = {0};

    sweep_add_verdict(&verdict, sweep);
    terminal_paragraph(terminal, STYLE_BOLD, "%s", verdict.text);
    free(verdict.text);
    provenance_print(terminal, &sweep->provenance);
    if (valid_count == 0)
        return;
    terminal_newline(terminal);

    size_t row_count = print_table(terminal, sweep, valid_count > MOST_ROWS && !shows_all);
    prose_say(&key, "* is unbeaten. Work and use are in GPU-hours.");
    say_currency(&key, sweep->provenance.currency);
    if (sweep->design.seed_count > 1)
        prose_say(&key, "Figures are means over %s%u seeds, and ± is a 95%% interval.",
                  sweep->done_count < sweep->run_count ? "up to " : "", sweep->design.seed_count);
    if (row_count < valid_count)
        prose_say(&key, "--all shows the other %s.",
                  word_count((double)(valid_count - row_count)).text);
    if (sweep->problem_count > 0)
        prose_say(&key, "%s had no result.",
                  word_counted((double)sweep->problem_count, "other combination").text);
    terminal_newline(terminal);
    terminal_paragraph(terminal, STYLE_DIM, "%s", key.text);
    free(key.text);
}

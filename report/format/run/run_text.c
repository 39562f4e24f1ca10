#include "report/format/run/run_report.h"
#include "report/format/service/service_report.h"

#include <math.h>

#include "report/analysis/common/top.h"
#include "report/format/run/capacity_report.h"
#include "report/format/run/money_words.h"
#include "report/format/run/provenance_report.h"
#include "report/format/run/run_tables.h"
#include "report/format/run/run_words.h"
#include "report/format/run/sharing_report.h"
#include "report/format/words.h"

struct quota_rows {
    VEC(uint32_t) quotas;
    size_t left_out; /* where it is 0, the rows are drawn as a tree */
};

static void print_verdict(const struct terminal *terminal, const struct analysis *analysis)
{
    const struct record *record = analysis->record;
    const struct scenario *scenario = record->scenario;
    int64_t measured_s = record->measured.to_s - record->measured.from_s;
    struct prose prose = {0};

    prose_add(&prose, "%s", scenario->name);
    if (scenario->variant)
        prose_add(&prose, " (%s)", scenario->variant);
    prose_add(&prose, ", %s", word_duration((double)record->end_s).text);
    if (measured_s < record->end_s)
        prose_add(&prose, " with %s measured", word_duration((double)measured_s).text);
    prose_add(&prose, ":");
    say_verdict(&prose, analysis);
    terminal_paragraph(terminal, STYLE_BOLD, "%s", prose.text);
    free(prose.text);
}

static void print_goals(const struct terminal *terminal, const struct analysis *analysis)
{
    const struct scenario *scenario = analysis->record->scenario;
    struct prose prose = {0};
    uint32_t met_count = 0;

    for (uint32_t i = 0; i < scenario->goal_count; i++) {
        struct goal_result result = goal_judge(&scenario->goals[i], analysis);

        met_count += result.is_met;
        if (!result.is_met)
            say_goal(&prose, &scenario->goals[i], &result);
        terminal_item(terminal, STYLE_BAD, "Not met", &prose);
    }
    if (met_count > 0)
        prose_say(&prose, "%u of %u met.", met_count, scenario->goal_count);
    terminal_item(terminal, met_count == scenario->goal_count ? STYLE_GOOD : STYLE_BOLD, "Goals",
                  &prose);
}

/* The root, and then the leaves whose mean wait is longest. */
static void keep_longest_waits(struct quota_rows *rows, const struct analysis *analysis,
                               size_t most)
{
    struct top leaves = {.most = most - 1};

    for (size_t i = 1; i < rows->quotas.count; i++) {
        uint32_t quota = rows->quotas.items[i];

        if (quota_is_leaf(analysis->record->scenario->quotas, quota))
            top_offer(&leaves, quota, fmax(-1, analysis->quotas[quota].figures[FIGURE_MEAN_WAIT]));
    }
    for (size_t i = 0; i < leaves.count; i++)
        rows->quotas.items[1 + i] = (uint32_t)leaves.items[i].id;
    rows->left_out = rows->quotas.count - 1 - leaves.count;
    rows->quotas.count = 1 + leaves.count;
}

static struct quota_rows choose_rows(const struct analysis *analysis, struct row_limit limit)
{
    struct quota_rows rows = {0};

    for (uint32_t quota = 0; quota < analysis->record->scenario->quota_count; quota++)
        if (!summary_is_empty(&analysis->quotas[quota]))
            vec_push(&rows.quotas, quota);
    if (rows.quotas.count > limit.most)
        keep_longest_waits(&rows, analysis, limit.cut_to);
    return rows;
}

static void add_row(struct report_table *table, const struct scenario *scenario,
                    const struct quota_rows *rows, uint32_t quota)
{
    uint32_t depth = scenario->quotas[quota].depth;

    vec_push(&table->rows,
             (struct report_row){.id = quota, .depth = rows->left_out ? depth > 0 : depth});
}

static void print_quotas(const struct terminal *terminal, const struct analysis *analysis,
                         const struct quota_rows *rows)
{
    struct report_table table = quota_table(analysis);

    for (size_t i = 0; i < rows->quotas.count; i++)
        add_row(&table, analysis->record->scenario, rows, rows->quotas.items[i]);
    report_table_print(&table, terminal);
    if (rows->left_out > 0)
        terminal_line(terminal, STYLE_DIM, "  These waited longest; --all shows %s.",
                      word_counted((double)rows->left_out, "more quota").text);
}

static void print_recorded(const struct terminal *terminal, const struct analysis *analysis,
                           const struct quota_rows *rows)
{
    const struct record *record = analysis->record;
    struct recorded_waits *waits = recorded_waits_of(record);

    if (!waits)
        return;

    struct recorded_subject subject = {record->scenario, waits};
    struct report_table table = recorded_table(&subject);
    for (size_t i = 0; i < rows->quotas.count; i++)
        if (waits[rows->quotas.items[i]].job_count > 0)
            add_row(&table, record->scenario, rows, rows->quotas.items[i]);
    terminal_newline(terminal);
    report_table_print(&table, terminal);
    if (waits[ROOT_QUOTA].job_count < analysis->summary.figures[FIGURE_JOBS])
        terminal_line(terminal, STYLE_DIM, "This table covers only the %s with recorded waits.",
                      word_counted(waits[ROOT_QUOTA].job_count, "job").text);
    free(waits);
}

static void print_findings(const struct terminal *terminal, const struct analysis *analysis)
{
    struct finding_words findings[FINDING_COUNT];
    struct prose prose = {0};

    say_ledger(&prose, analysis);
    terminal_item(terminal, STYLE_BOLD, "Capacity", &prose);
    say_costs(&prose, &analysis->summary, analysis->record->scenario->currency);
    terminal_item(terminal, STYLE_BOLD, "Cost", &prose);
    say_evictions(&prose, analysis);
    terminal_item(terminal, STYLE_BOLD, "Evictions", &prose);
    say_findings(findings, analysis);
    for (size_t i = 0; i < FINDING_COUNT; i++)
        terminal_item(terminal, findings[i].style, findings[i].label, &findings[i].prose);
}

void run_print(const struct terminal *terminal, const struct analysis *analysis,
               struct row_limit limit)
{
    struct quota_rows rows = choose_rows(analysis, limit);
    struct provenance provenance = provenance_of(analysis->record->scenario);

    print_verdict(terminal, analysis);
    if (rows.quotas.count > 0) {
        print_quotas(terminal, analysis, &rows);
        print_recorded(terminal, analysis, &rows);
        terminal_newline(terminal);
    }
    fair_shares_print(terminal, analysis->record, limit);
    services_print(terminal, analysis->record, limit);
    provenance_print(terminal, &provenance);
    print_goals(terminal, analysis);
    print_findings(terminal, analysis);
    lending_print(terminal, analysis->record->scenario, analysis->lending);
    energy_print(terminal, analysis->record->scenario, analysis->energy);
    free(rows.quotas.items);
}

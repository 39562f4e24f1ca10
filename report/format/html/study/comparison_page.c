/* comparison_page.c - policies side by side, and for each who gains and who pays. */
#include <math.h>

#include "report/analysis/common/top.h"
#include "report/format/html/ledger_bar.h"
#include "report/format/html/pages.h"
#include "report/format/html/provenance_parts.h"
#include "report/format/html/study/study_parts.h"
#include "report/format/run/run_words.h"
#include "report/format/study/study_tables.h"

enum { MAX_CHART_ROWS = 16, ROW_PX = 22, MAX_INDENT = 3 };

static const char *const merit_styles[MERIT_COUNT] = {"unclear", "neutral", "good", "bad"};

static bool has_changed(struct mean change)
{
    return fabs(change.value) > 0;
}

static void put_figures(FILE *file, const struct comparison_report *comparison)
{
    struct report_table table = case_table(comparison, 1, comparison->case_count, EVERY_FIGURE);

    page_section(file, "figures",
                 comparison->provenance.has_measure ? "The measured jobs, side by side"
                                                    : "Side by side");
    page_paragraph(file, "lead",
                   "Below each figure is its change from %s. Rows of zeroes are left out.",
                   comparison->cases[0].candidate.name);
    page_table(file, "case-table", &table);
}

static const struct result_candidate *candidate_at(const struct cell_place *at)
{
    return &((const struct comparison_report *)at->subject)->cases[at->id].candidate;
}

static struct report_cell case_name(const struct cell_place *at)
{
    return (struct report_cell){.text = candidate_at(at)->name};
}

/* The column's item is an entry of the ledger. */
static struct report_cell ledger_cell(const struct cell_place *at)
{
    return cell_of_word(at, word_ledger_hours(candidate_at(at)->figures.mean.ledger_hours,
                                              (enum ledger_entry)at->column->item));
}

/* The column's data is the scale of the largest capacity. */
static void put_ledger_bar(FILE *file, const struct cell_place *at)
{
    struct plot strip = strip_open(file, *(const struct scale *)at->column->data, "tall");

    ledger_bar(&strip, candidate_at(at)->figures.mean.ledger_hours);
    strip_close(&strip);
}

static void put_ledger_table(FILE *file, const struct comparison_report *comparison,
                             struct scale capacity)
{
    const struct report_column columns[] = {
        {"case", ALIGN_NAME, .cell = case_name},
        {"GPU-hours", ALIGN_LEFT, .data = &capacity, .draw = put_ledger_bar},
        {"busy", ALIGN_RIGHT, .cell = ledger_cell, LEDGER_BUSY},
        {"idle", ALIGN_RIGHT, .cell = ledger_cell, LEDGER_IDLE},
        {"lost", ALIGN_RIGHT, .cell = ledger_cell, LEDGER_LOST},
        {"forgone", ALIGN_RIGHT, .cell = ledger_cell, LEDGER_FORGONE},
        {"capacity", ALIGN_RIGHT, .cell = ledger_cell, LEDGER_CAPACITY},
    };
    struct report_table table = {.subject = comparison};

    report_table_add_all(&table, columns, COUNT_OF(columns));
    report_table_add_rows(&table, comparison->case_count);
    page_table(file, "ledger-table", &table);
}

static void put_ledgers(FILE *file, const struct comparison_report *comparison)
{
    struct key keys[LEDGER_ENTRY_COUNT] = {0};
    struct scale capacity = {0};

    for (size_t i = 0; i < comparison->case_count; i++) {
        const double *hours = comparison->cases[i].candidate.figures.mean.ledger_hours;

        capacity.high = fmax(capacity.high, hours[LEDGER_CAPACITY]);
        for (int entry = LEDGER_BUSY; entry <= LEDGER_UNAVAILABLE; entry++)
            if (hours[entry] > 0)
                keys[entry] = (struct key){ledger_names[entry], ledger_labels[entry]};
    }
    if (capacity.high == 0)
        return;
    page_section(file, "ledger",
                 comparison->provenance.has_measure
                     ? "Where every GPU-hour of the measured time went"
                     : "Where every GPU-hour went");
    page_legend(file, keys, COUNT_OF(keys));
    put_ledger_table(file, comparison, capacity);
}

/* The groups in which a figure changed most, in their own order. */
static struct top choose_groups(const struct compared *compared, enum figure figure)
{
    struct top top = {.most = MAX_CHART_ROWS};

    for (size_t group = 0; group < compared->change.mean.group_count; group++) {
        struct mean change = compared_change(compared, group, figure);

        if (has_changed(change))
            top_offer(&top, group, fabs(change.value));
    }
    top_sort_by_id(&top);
    return top;
}

/* A quota's figures include those below it, so the chart shows which those are. */
static void put_group_name(const struct plot *plot, const struct comparison_report *comparison,
                           const struct compared *compared, size_t group)
{
    uint32_t depth = comparison->depths ? comparison->depths[compared->base_groups[group]] : 0;

    rows_name(plot, compared->change.mean.groups[group].name, (unsigned)min64(depth, MAX_INDENT),
              NULL);
}

static void put_change(const struct plot *plot, const struct comparison_report *comparison,
                       const struct compared *compared, enum figure figure, size_t group,
                       size_t row)
{
    const struct estimate *base = &comparison->cases[0].candidate.figures;
    struct mean change = compared_change(compared, group, figure);
    double before = estimate_figure(base, compared->base_groups[group], figure).value;
    double after =
        estimate_figure(&compared->candidate.figures, compared->own_groups[group], figure).value;

    plot_box(plot, merit_styles[merit_of(figure, change)], row_point(0, row, -0.32),
             row_point(change.value, row, 0.32), "%s: %s%s\nfrom %s to %s",
             compared->change.mean.groups[group].name, word_change(figure, change).text,
             change_is_clear(change) ? "" : ", not clear", word_figure(figure, before).text,
             word_figure(figure, after).text);
    if (change.margin > 0)
        plot_line(plot, "ink whisker", row_point(mean_low(change), row, 0),
                  row_point(mean_high(change), row, 0), NULL);
}

static struct scale change_scale(const struct compared *compared, enum figure figure,
                                 const struct top *top)
{
    double low = 0, high = 0;

    for (size_t row = 0; row < top->count; row++) {
        struct mean change = compared_change(compared, top->items[row].id, figure);

        low = fmin(low, mean_low(change));
        high = fmax(high, mean_high(change));
    }
    return scale_around(figure_scale_kind(figure), low, high, 5);
}

static void put_change_chart(FILE *file, const struct comparison_report *comparison,
                             const struct compared *compared, enum figure figure)
{
    struct top top = choose_groups(compared, figure);
    const char *title = figure_label(figure);
    struct plot plot = {file, title, change_scale(compared, figure, &top), .x_title = ""};

    if (top.offered == 0)
        return;
    markup(file, "<figure><figcaption>Change in %s", title);
    if (top.offered > top.count)
        markup(file, "<small>the largest %zu of %s</small>", top.count,
               word_count((double)top.offered).text);
    markup(file, "</figcaption>");
    rows_open(&plot, top.count, ROW_PX);
    for (size_t row = 0; row < top.count; row++)
        put_group_name(&plot, comparison, compared, top.items[row].id);
    rows_begin_marks(&plot);
    plot_line(&plot, "plain thin", (struct plot_point){0, 0}, (struct plot_point){0, plot.y.low},
              NULL);
    for (size_t row = 0; row < top.count; row++)
        put_change(&plot, comparison, compared, figure, top.items[row].id, row);
    rows_close(&plot);
    markup(file, "</figure>\n");
}

static void put_change_table(FILE *file, const struct comparison_report *comparison, size_t number)
{
    const struct compared *compared = &comparison->cases[number];
    struct report_table table = change_table(comparison, compared);

    /* Where all fit, those that are not affected stay, so that the tree is whole. */
    for (size_t group = 0; group < compared->change.mean.group_count; group++)
        if (compared->change.mean.group_count <= OPEN_LISTING_ROWS ||
            compared_affects(compared, group))
            vec_push(&table.rows, change_row(comparison, compared, group));
    page_long_table(file, word_printf("change-table-%zu", number).text, &table,
                    compared_count_affected(compared), "--json");
}

static void put_case(FILE *file, const struct comparison_report *comparison, size_t number)
{
    const struct compared *compared = &comparison->cases[number];
    const struct result_candidate *candidate = &compared->candidate;
    const char *grouping = grouping_names[comparison->grouping];
    struct figure_list figures = figures_with(IN_CHANGES);
    struct prose prose = {0};
    bool has_intervals = comparison->seed_count > 1;
    const struct key keys[] = {{"good", "less: gains"},
                               {"bad", "more: pays"},
                               {"neutral", "a change that is neither good nor bad"},
                               {"unclear", has_intervals ? "not clear: it may be chance" : NULL},
                               {"line ink", has_intervals ? "95% interval" : NULL}};

    page_section(file, word_printf("case-%zu", number).text, candidate->name);
    comparison_add_verdict(&prose, comparison, compared);
    page_prose(file, "summary", &prose);
    comparison_describe_case(&prose, compared);
    page_prose(file, "note", &prose);
    if (compared_count_affected(compared) == 0) {
        page_paragraph(file, "lead", "No %s gains or pays.", grouping);
        return;
    }
    page_legend(file, keys, COUNT_OF(keys));
    markup(file, "<div class='panels'>");
    for (size_t i = 0; i < figures.count; i++)
        put_change_chart(file, comparison, compared, figures.items[i]);
    markup(file, "</div>\n");
    put_change_table(file, comparison, number);
}

static void put_ranking(FILE *file, const struct comparison_report *comparison)
{
    struct report_table table = ranking_table(comparison);

    page_section(file, "ranking", "The cases, best first");
    page_paragraph(file, "lead",
                   "They are ranked by %sfewest jobs rejected, and then by mean wait.",
                   comparison_has_goals(comparison) ? "whether they meet the goals, then by " : "");
    page_fold_rows(&table, OPEN_LISTING_ROWS);
    page_table(file, "ranking-table", &table);
}

void comparison_put_sections(FILE *file, const struct comparison_report *comparison)
{
    put_figures(file, comparison);
    put_ledgers(file, comparison);
    for (size_t i = 1; i < comparison->case_count; i++)
        put_case(file, comparison, i);
}

void comparison_put_html(FILE *file, const struct comparison_report *comparison)
{
    struct prose base = {0};

    page_open(file, "Comparison", comparison->name, "%s · who gains and who pays, by %s · %s",
              word_counted((double)comparison->case_count, "case").text,
              grouping_names[comparison->grouping], study_seeds_word(comparison->seed_count).text);
    comparison_opening(file, comparison);
    comparison_describe_case(&base, comparison->cases);
    page_item(file, "Base", &base);
    page_provenance(file, &comparison->provenance);
    put_ranking(file, comparison);
    comparison_put_sections(file, comparison);
    page_input_if_any(file, &comparison->provenance);
    page_close(file);
}

/* The tables of a comparison: the cases side by side, and who gains and who pays. */
#include <math.h>

#include "report/format/run/run_tables.h"
#include "report/format/study/study_tables.h"

static const enum style merit_styles[MERIT_COUNT] = {STYLE_DIM, STYLE_PLAIN, STYLE_GOOD, STYLE_BAD};

/* In the table of cases, a row's id is a figure and a column's item is a case. */
static const struct compared *case_at(const struct cell_place *at)
{
    return &((const struct comparison_report *)at->subject)->cases[at->column->item];
}

static struct report_cell figure_name_cell(const struct cell_place *at)
{
    enum figure figure = (enum figure)at->id;

    return (struct report_cell){.text = figure_label(figure),
                                .brief = arena_string(at->arena, word_figure_name(figure).text)};
}

/* The terminal has room for the margin of the change alone. */
static struct report_cell value_cell(const struct cell_place *at)
{
    struct report_cell cell = cell_of_estimate(at, &case_at(at)->candidate.figures,
                                               (enum figure)at->id, NOTE_ON_PAGE_ONLY);

    if (!cell.note)
        return cell;
    return (struct report_cell){.text = arena_printf(at->arena, "%s %s", cell.text, cell.note),
                                .brief = cell.text};
}

static struct report_cell change_cell(const struct cell_place *at)
{
    enum figure figure = (enum figure)at->id;
    struct mean change = compared_change(case_at(at), WHOLE_RUN, figure);
    const char *text = arena_string(at->arena, word_change(figure, change).text);

    return (struct report_cell){.text = fabs(change.value) > 0 ? text : NULL,
                                .brief = text,
                                .style = merit_styles[merit_of(figure, change)]};
}

static struct word remark_on(struct mean change, double base)
{
    if (fabs(change.value) < base / 100)
        return word_printf("under 1%%");
    if (change.value > 9 * base)
        return word_printf("%s times", word_count(1 + change.value / base).text);
    return word_printf("%s%s%%", change.value < 0 ? "-" : "+",
                       word_count(100 * fabs(change.value) / base).text);
}

static struct report_cell remark_cell(const struct cell_place *at)
{
    enum figure figure = (enum figure)at->id;
    struct mean change = compared_change(case_at(at), WHOLE_RUN, figure);
    double base = estimate_figure(&case_at(at)->base->figures, WHOLE_RUN, figure).value;
    struct report_cell cell = {0};

    if (!change_is_clear(change))
        cell.text = change.margin > 0 ? "no clear difference" : NULL;
    else if (base > 0)
        cell = cell_of_word(at, remark_on(change, base));
    cell.style = merit_styles[merit_of(figure, change)];
    return cell;
}

struct report_table case_table(const struct comparison_report *comparison, size_t first, size_t end,
                               unsigned traits)
{
    const struct compared *cases = comparison->cases;
    struct report_table table = {.subject = comparison};
    struct figure_list figures = figures_with(traits);

    report_table_add(&table, (struct report_column){"figure", ALIGN_LEFT, .cell = figure_name_cell,
                                                    .short_title = ""});
    report_table_add(
        &table, (struct report_column){cases->candidate.name, ALIGN_RIGHT, .cell = value_cell});
    for (size_t i = first; i < end; i++) {
        report_table_add(&table, (struct report_column){cases[i].candidate.name, ALIGN_RIGHT,
                                                        .cell = value_cell, i});

        size_t own = table.columns.count;
        report_table_add(&table, (struct report_column){"", ALIGN_RIGHT, .cell = change_cell, i,
                                                        .short_title = "change", .below = own});
        report_table_add(
            &table, (struct report_column){"", ALIGN_LEFT, .cell = remark_cell, i, .below = own});
    }
    for (size_t k = 0; k < figures.count; k++) {
        enum figure figure = figures.items[k];
        bool is_shown = figure == FIGURE_MEAN_WAIT ||
                        summary_has_any(&cases->candidate.figures.mean.summary, figure);

        for (size_t i = first; i < end; i++)
            is_shown |= summary_has_any(&cases[i].candidate.figures.mean.summary, figure);
        if (is_shown)
            vec_push(&table.rows, (struct report_row){.id = figure});
    }
    return table;
}

/* In the ranking, a row's id is a case. */
static const struct compared *ranked_at(const struct cell_place *at)
{
    return &((const struct comparison_report *)at->subject)->cases[at->id];
}

static struct report_cell rank_cell(const struct cell_place *at)
{
    return cell_of_word(at, word_count((double)ranked_at(at)->rank));
}

static struct report_cell ranked_name_cell(const struct cell_place *at)
{
    return (struct report_cell){.text = ranked_at(at)->candidate.name,
                                .style = ranked_at(at)->rank == 1 ? STYLE_BOLD : STYLE_PLAIN};
}

/* The verdicts below the table name the goal that is missed. */
static struct report_cell ranked_goals_cell(const struct cell_place *at)
{
    struct report_cell cell = cell_of_marks(at, &ranked_at(at)->candidate.figures.mean);

    cell.brief = cell.badge;
    return cell;
}

static struct report_cell ranked_figure_cell(const struct cell_place *at)
{
    return cell_of_estimate(at, &ranked_at(at)->candidate.figures, at->column->figure,
                            NOTE_ON_PAGE_ONLY);
}

static struct report_cell ranked_change_cell(const struct cell_place *at)
{
    if (at->id == 0)
        return (struct report_cell){0};

    struct mean change = compared_change(ranked_at(at), WHOLE_RUN, FIGURE_MEAN_WAIT);
    struct report_cell cell = cell_of_word(at, word_change(FIGURE_MEAN_WAIT, change));
    cell.style = merit_styles[merit_of(FIGURE_MEAN_WAIT, change)];
    if (!change_is_clear(change) && change.margin > 0) {
        cell.note = "no clear difference";
        cell.brief = "~";
    }
    return cell;
}

static bool any_case_has(const struct comparison_report *comparison, enum figure figure)
{
    for (size_t i = 0; i < comparison->case_count; i++)
        if (summary_has_any(&comparison->cases[i].candidate.figures.mean.summary, figure))
            return true;
    return false;
}

/* The terminal has room for the waits, the jobs that are not served, idle hours and a cost that
 * differs. The rest is in each case's own table. */
static bool is_ranked_on_terminal(const struct comparison_report *comparison, enum figure figure)
{
    if (figure != FIGURE_COST_PER_YEAR)
        return figure_has(figure, IN_PLAN | IS_STATISTIC) || figure == FIGURE_REJECTED ||
               figure == FIGURE_PREEMPTIONS || figure == FIGURE_IDLE_GPU_HOURS;
    for (size_t i = 1; i < comparison->case_count; i++)
        if (fabs(compared_change(&comparison->cases[i], WHOLE_RUN, figure).value) >= 1)
            return true;
    return false;
}

struct report_table ranking_table(const struct comparison_report *comparison)
{
    struct report_table table = {.subject = comparison};
    struct figure_list figures = figures_with(IN_SWEEP);

    report_table_add(&table, (struct report_column){"case", ALIGN_NAME, .cell = ranked_name_cell});
    report_table_add(&table, (struct report_column){"rank", ALIGN_RIGHT, .cell = rank_cell});
    if (comparison_has_goals(comparison))
        report_table_add(&table,
                         (struct report_column){"goals", ALIGN_LEFT, .cell = ranked_goals_cell});
    for (size_t i = 0; i < figures.count; i++) {
        enum figure figure = figures.items[i];
        struct report_column column = figure_column(figure, ranked_figure_cell);

        column.is_page_only = !is_ranked_on_terminal(comparison, figure);
        if (figure_has(figure, IS_STATISTIC) || any_case_has(comparison, figure))
            report_table_add(&table, column);
        if (figure == FIGURE_MEAN_WAIT)
            report_table_add(
                &table, (struct report_column){"change", ALIGN_RIGHT, .cell = ranked_change_cell});
    }
    for (size_t i = 0; i < comparison->case_count; i++)
        vec_push(&table.rows, (struct report_row){.id = comparison->ranking[i]});
    return table;
}

/* In the table of changes, the subject is one case. */
static struct report_cell group_name_cell(const struct cell_place *at)
{
    const struct compared *compared = at->subject;

    return (struct report_cell){.text = compared->change.mean.groups[at->id].name};
}

static struct report_cell base_wait_cell(const struct cell_place *at)
{
    const struct compared *compared = at->subject;

    return cell_of_word(
        at, word_duration(estimate_figure(&compared->base->figures, compared->base_groups[at->id],
                                          FIGURE_MEAN_WAIT)
                              .value));
}

/* The terminal leaves out a change of 0, and has room for the margin of the mean wait alone. */
static struct report_cell group_change_cell(const struct cell_place *at)
{
    enum figure figure = at->column->figure;
    struct mean change = compared_change(at->subject, at->id, figure);
    struct report_cell cell =
        cell_of_word(at, word_change(figure, (struct mean){change.value, NAN}));

    cell.style = merit_styles[merit_of(figure, change)];
    cell.note_place = figure == FIGURE_MEAN_WAIT ? NOTE_AFTER : NOTE_ON_PAGE_ONLY;
    if (change.margin > 0)
        cell.note = arena_printf(at->arena, "±%s%s",
                                 word_mean(figure, (struct mean){change.margin, NAN}).text,
                                 change_is_clear(change) ? "" : ", not clear");
    if (!change_is_clear(change) && !(isnan(change.value) && figure_has(figure, NEEDS_READINGS)))
        cell.brief = change.margin > 0 ? "~" : "";
    return cell;
}

struct report_table change_table(const struct comparison_report *comparison,
                                 const struct compared *compared)
{
    const char *grouping = grouping_names[comparison->grouping];
    struct report_table table = {.subject = compared, .indent = comparison->depths != NULL};
    struct figure_list figures = figures_with(IN_CHANGES);

    report_table_add(&table, (struct report_column){
                                 arena_printf(&table.arena, "change by %s", grouping), ALIGN_NAME,
                                 .cell = group_name_cell, .short_title = grouping});
    report_table_add(&table,
                     (struct report_column){"base wait", ALIGN_RIGHT, .cell = base_wait_cell});
    for (size_t i = 0; i < figures.count; i++)
        report_table_add(&table, figure_column(figures.items[i], group_change_cell));
    return table;
}

struct report_row change_row(const struct comparison_report *comparison,
                             const struct compared *compared, size_t group)
{
    return (struct report_row){
        .id = group,
        .depth = comparison->depths ? comparison->depths[compared->base_groups[group]] : 0};
}

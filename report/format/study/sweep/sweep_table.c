/* The table of a sweep: a row for each setting. */
#include <string.h>

#include "report/format/run/run_tables.h"
#include "report/format/study/study_tables.h"

enum { LONGEST_TITLE = 24 };

static bool ends_another_path(const struct sweep_design *design, size_t axis, const char *end)
{
    for (size_t i = 0; i < design->axis_count; i++) {
        const char *path = design->axes[i].path;

        if (i != axis && strlen(path) >= strlen(end) &&
            strcmp(strchr(path, 0) - strlen(end), end) == 0)
            return true;
    }
    return false;
}

/* A long path loses its first parts, as far as that leaves it unlike the others. */
static const char *title_of(const struct sweep_design *design, size_t axis)
{
    const char *title = design->axes[axis].path;

    for (const char *dot; strlen(title) > LONGEST_TITLE && (dot = strchr(title, '.')) &&
                          !ends_another_path(design, axis, dot + 1);)
        title = dot + 1;
    return title;
}

static const struct sweep_point *point_at(const struct cell_place *at)
{
    return &((const struct sweep *)at->subject)->points[at->id];
}

static enum style style_at(const struct cell_place *at)
{
    return point_at(at)->is_unbeaten ? STYLE_GOOD : STYLE_PLAIN;
}

/* Jobs that never run add nothing to the waste, so a setting that starves them looks good. */
static const char *warning_at(const struct cell_place *at)
{
    const double *figures = point_at(at)->candidate.figures.mean.summary.figures;
    enum figure figure = figures[FIGURE_REJECTED] > 0 ? FIGURE_REJECTED : FIGURE_NEVER_STARTED;

    if (point_at(at)->problem || !(figures[figure] > 0))
        return NULL;
    return arena_printf(at->arena, "%s %s", word_amount(figures[figure]).text,
                        figure_label(figure));
}

/* A page numbers its rows, so that its chart can refer to them. */
static struct report_cell mark_cell(const struct cell_place *at)
{
    bool is_unbeaten = point_at(at)->is_unbeaten;

    return (struct report_cell){.text = arena_printf(at->arena, "%zu", at->row_number),
                                .note = warning_at(at),
                                .style = style_at(at),
                                .badge = is_unbeaten ? "unbeaten" : NULL,
                                .badge_class = "good",
                                .brief = is_unbeaten ? "*" : " "};
}

static struct report_cell setting_cell(const struct cell_place *at)
{
    return (struct report_cell){.text = point_at(at)->candidate.settings[at->column->item].value,
                                .style = style_at(at)};
}

/* The terminal has room for the margins of the trade-off's two figures alone. */
static struct report_cell figure_cell(const struct cell_place *at)
{
    struct trade_off trade_off = ((const struct sweep *)at->subject)->trade_off;
    enum figure figure = at->column->figure;
    bool is_traded = figure == trade_off.wait || figure == trade_off.waste;
    struct report_cell cell = {0};

    if (!point_at(at)->problem)
        cell = cell_of_estimate(at, &point_at(at)->candidate.figures, figure,
                                is_traded ? NOTE_AFTER : NOTE_ON_PAGE_ONLY);
    cell.style = style_at(at);
    return cell;
}

static struct report_cell goals_cell(const struct cell_place *at)
{
    return cell_of_marks(at, &point_at(at)->candidate.figures.mean);
}

static struct report_cell problem_cell(const struct cell_place *at)
{
    const char *problem = point_at(at)->problem;

    return (struct report_cell){
        .text = problem ? arena_text(at->arena, problem, strcspn(problem, "\n")) : NULL};
}

static bool any_point_has(const struct sweep *sweep, enum figure figure)
{
    for (size_t i = 0; i < sweep->point_count; i++)
        if (summary_has_any(&sweep->points[i].candidate.figures.mean.summary, figure))
            return true;
    return false;
}

struct report_table sweep_table(const struct sweep *sweep)
{
    const struct sweep_design *design = &sweep->design;
    struct trade_off trade_off = sweep->trade_off;
    struct report_table table = {.subject = sweep};
    struct figure_list figures = figures_with(IN_SWEEP);

    report_table_add(&table, (struct report_column){"", ALIGN_LEFT, .cell = mark_cell});
    for (size_t i = 0; i < design->axis_count; i++)
        report_table_add(&table, (struct report_column){design->axes[i].path, ALIGN_LEFT,
                                                        .cell = setting_cell, i,
                                                        .short_title = title_of(design, i)});
    if (sweep->has_goals)
        report_table_add(&table, (struct report_column){"goals", ALIGN_LEFT, .cell = goals_cell});
    report_table_add(&table, figure_column(trade_off.wait, figure_cell));
    report_table_add(&table, figure_column(trade_off.waste, figure_cell));
    for (size_t i = 0; i < figures.count; i++) {
        enum figure figure = figures.items[i];

        if (figure != trade_off.wait && figure != trade_off.waste && any_point_has(sweep, figure))
            report_table_add(&table, figure_column(figure, figure_cell));
    }
    report_table_add(
        &table, (struct report_column){"why it has no result", ALIGN_WRAP, .cell = problem_cell});
    return table;
}

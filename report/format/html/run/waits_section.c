/* waits_section.c - the spread of waits, in all and by priority and module. */
#include "report/format/chart/waits.h"
#include "report/format/html/run/sections.h"
#include "report/format/run/run_tables.h"

enum band_part { BAND_LABEL, BAND_JOBS, BAND_SHARE, BAND_SHARE_SO_FAR, BAND_BAR };

static struct report_cell band_cell(const struct cell_place *at)
{
    const struct wait_spread *spread = at->subject;
    double jobs = spread->jobs[at->id];

    if (at->column->item == BAND_LABEL)
        return (struct report_cell){.text = wait_bands[at->id].label};
    if (at->column->item == BAND_JOBS)
        return cell_of_word(at, word_count(jobs));
    if (at->column->item == BAND_BAR)
        return (struct report_cell){.number = jobs, .key_class = at->id == 0 ? "good" : NULL};
    for (size_t band = 0; band < at->id && at->column->item == BAND_SHARE_SO_FAR; band++)
        jobs += spread->jobs[band];
    return cell_of_word(at, word_percent(100 * jobs / spread->job_count));
}

static void put_bands(FILE *file, const struct wait_spread *spread)
{
    static const struct report_column columns[] = {
        {"waited", ALIGN_LEFT, .cell = band_cell, BAND_LABEL},
        {"jobs", ALIGN_RIGHT, .cell = band_cell, BAND_JOBS},
        {"", ALIGN_LEFT, .cell = band_cell, BAND_BAR, .bar_class = "waiting"},
        {"share", ALIGN_RIGHT, .cell = band_cell, BAND_SHARE},
        {"this or less", ALIGN_RIGHT, .cell = band_cell, BAND_SHARE_SO_FAR},
    };
    struct report_table table = {.subject = spread};

    report_table_add_all(&table, columns, COUNT_OF(columns));
    report_table_add_rows(&table, spread->band_count);
    page_table(file, "wait-table", &table);
}

static struct report_cell group_name(const struct cell_place *at)
{
    return (struct report_cell){.text = ((const struct group *)at->subject)[at->id].name};
}

static struct report_cell group_figure(const struct cell_place *at)
{
    enum figure figure = at->column->figure;
    double value = ((const struct group *)at->subject)[at->id].summary.figures[figure];

    return cell_of_number(at, word_figure(figure, value), value);
}

static void put_groups(FILE *file, const struct record *record, enum grouping grouping)
{
    static const enum figure figures[] = {FIGURE_JOBS, FIGURE_MEAN_WAIT, FIGURE_P50_WAIT,
                                          FIGURE_P95_WAIT, FIGURE_MAX_WAIT};
    const char *title = grouping_names[grouping];
    size_t count;
    struct group *groups = summary_groups(record, grouping, &count);
    struct report_table table = {.subject = groups};

    if (count > 1) {
        report_table_add(&table, (struct report_column){title, ALIGN_NAME, .cell = group_name});
        for (size_t i = 0; i < COUNT_OF(figures); i++)
            report_table_add(&table,
                             (struct report_column){figure_label(figures[i]), ALIGN_RIGHT,
                                                    .cell = group_figure, .figure = figures[i]});
        report_table_add(&table,
                         (struct report_column){"", ALIGN_LEFT, .cell = group_figure,
                                                .figure = FIGURE_P95_WAIT, .bar_class = "waiting"});
        report_table_add_rows(&table, count);
        markup(file, "<h3>By %s<small>The bars show the p95 wait.</small></h3>", title);
        page_table(file, word_printf("%s-table", title).text, &table);
    }
    free(groups);
}

static void put_recorded(FILE *file, const struct record *record)
{
    struct recorded_waits *waits = recorded_waits_of(record);

    if (!waits)
        return;

    struct recorded_subject subject = {record->scenario, waits};
    struct report_table table = recorded_table(&subject);
    for (uint32_t quota = 0; quota < record->scenario->quota_count; quota++)
        if (waits[quota].job_count > 0)
            vec_push(&table.rows, (struct report_row){
                                      .id = quota, .depth = record->scenario->quotas[quota].depth});

    markup(file, "<h3>Against the waits that the trace recorded</h3>");
    page_long_table(file, "recorded-table", &table, table.rows.count, "quotasim run --json");
    free(waits);
}

void section_waits(FILE *file, const struct analysis *analysis)
{
    struct wait_spread spread = wait_spread_of(analysis->record);

    if (spread.job_count == 0)
        return;
    page_section(file, "waits", "How long jobs waited");
    if (spread.band_count == 1) {
        page_paragraph(file, "lead", "No job waited.");
    } else {
        page_paragraph(file, "lead",
                       "A job's wait is all the time in which it held no GPUs, before its "
                       "first start and after each eviction.");
        put_bands(file, &spread);
        put_groups(file, analysis->record, BY_PRIORITY);
        put_groups(file, analysis->record, BY_MODULE);
    }
    put_recorded(file, analysis->record);
}

/* report.c - `quotasim report`: a saved run as a page, as tables or as plots. */
#include "base/zone.h"
#include "cli/common/messages.h"
#include "cli/common/page_file.h"
#include "cli/common/shared.h"
#include "report/analysis/period.h"
#include "report/format/export/tables.h"
#include "report/format/gnuplot/plots.h"
#include "report/format/json.h"
#include "report/format/words.h"

static bool write_tables(const char *folder, const struct analysis *analysis, struct error *error)
{
    if (!folder)
        return true;
    if (!tables_write(folder, analysis, error))
        return false;
    message_note("wrote %d tables in %s", CSV_TABLE_COUNT, folder);
    return true;
}

static bool write_plots(const char *folder, const struct analysis *analysis,
                        struct plots_done *done, struct error *error)
{
    if (!folder)
        return true;
    if (!plots_write(folder, analysis, done, error))
        return false;

    struct word charts = word_counted((double)done->count, "chart");

    if (done->count == 0)
        message_warning("the run is empty, so there is nothing to plot");
    else if (done->are_drawn)
        message_note("drew %s in %s, as SVG and PNG", charts.text, folder);
    else
        message_warning("gnuplot is not installed, so %s has only the data and scripts of %s; "
                        "install it (Debian: gnuplot-nox) and run this again, or use --html, which "
                        "needs nothing",
                        folder, charts.text);
    return true;
}

static void put_json(const struct arguments *arguments, int64_t run_id, struct plots_done plots)
{
    struct json_writer json = {.file = stdout};

    json_open_object(&json, NULL);
    json_put_integer(&json, "run_id", run_id);
    json_put_text(&json, "html", argument_text(arguments, "--html"));
    json_put_text(&json, "csv", argument_text(arguments, "--csv"));
    json_put_text(&json, "plots", argument_text(arguments, "--plots"));
    json_put_unsigned(&json, "charts_drawn", plots.are_drawn ? plots.count : 0);
    json_close(&json);
}

/* Leaves the period empty where neither flag was given. Time outside the run is left out of it. */
static bool read_period(const struct arguments *arguments, const struct record *record,
                        struct interval *period, struct error *error)
{
    const struct scenario *scenario = record->scenario;
    int64_t start_s = scenario->start_unix_s;
    struct interval asked = {INT64_MIN, INT64_MAX};

    if (!argument_given(arguments, "--from") && !argument_given(arguments, "--to"))
        return true;
    if (!argument_time(arguments, "--from", scenario->zone, start_s, &asked.from_s, error) ||
        !argument_time(arguments, "--to", scenario->zone, start_s, &asked.to_s, error))
        return false;
    if (asked.to_s <= asked.from_s)
        return error_input(error, "--to must be later than --from");
    *period = (struct interval){max64(asked.from_s, 0), min64(asked.to_s, record->end_s)};
    if (period->to_s <= period->from_s)
        return error_input(
            error, "--from and --to leave no time of the run, which lasts %s, from %s to %s %s",
            word_exact_duration(record->end_s).text,
            date_format(scenario->zone, start_s, DATE_MINUTE).text,
            date_format(scenario->zone, start_s + record->end_s, DATE_MINUTE).text,
            zone_name(scenario->zone));
    return true;
}

static bool write_page(const struct arguments *arguments, const struct analysis *analysis,
                       struct error *error)
{
    if (!analysis_has_period(analysis) || !argument_given(arguments, "--html"))
        return page_file_write_run(arguments, analysis, error);

    struct period_analysis *part = period_analysis_create(analysis->record, analysis->period);
    bool is_written = page_file_write_run(arguments, part->analysis, error);

    period_analysis_destroy(part);
    return is_written;
}

static bool write_all(const struct arguments *arguments, const struct saved_run *run,
                      struct interval period, struct error *error)
{
    const char *tables = argument_text(arguments, "--csv");
    const char *plots = argument_text(arguments, "--plots");
    struct analysis *analysis = analysis_create(run->record, WITH_WASTE);
    struct plots_done plotted = {0};

    analysis->period = period;

    bool is_done = write_page(arguments, analysis, error) &&
                   write_tables(tables, analysis, error) &&
                   write_plots(plots, analysis, &plotted, error);

    if (is_done && tables && analysis_has_period(analysis))
        message_note("series.csv covers the period; the other tables cover the whole run");
    if (is_done && plots && analysis_has_period(analysis))
        message_note("the charts over time cover the period; the others cover the whole run");
    if (is_done && argument_given(arguments, "--json"))
        put_json(arguments, run->entry.run_id, plotted);
    analysis_destroy(analysis);
    return is_done;
}

static bool run_report(const struct arguments *arguments, struct error *error)
{
    struct interval period = {0};
    struct saved_run run;

    if (!argument_given(arguments, "--csv") && !argument_given(arguments, "--plots") &&
        !argument_given(arguments, "--html"))
        return error_input(error, "say what to write: --html FILE, --csv DIR or --plots DIR");
    if (!page_file_check(arguments, error) || !saved_run_open(&run, arguments, error))
        return false;
    message_notes(run.scenario->notes, run.scenario->note_count);

    bool is_done = read_period(arguments, run.record, &period, error) &&
                   write_all(arguments, &run, period, error);

    saved_run_free(&run);
    return is_done;
}

static const struct flag report_flags[] = {
    {"--csv", "DIR", "write tidy tables for a spreadsheet or a data frame", false},
    {"--plots", "DIR", "write gnuplot scripts and data, and draw them as SVG and PNG", false},
    {"--from", "TIME", "show only from then: a date, or a duration from the run's start", false},
    {"--to", "TIME", "show only until then (default: the run's end)", false},
    {0},
};

const struct command report_command = {
    .name = "report",
    .summary = "write a saved run as an HTML page, CSV tables or gnuplot charts",
    .details = "It needs only the database, not the scenario or its traces.",
    .example = "report --html run.html\nreport --html week.html --from 7d --to 14d\n"
               "report --run cluster@2 --csv tables --plots plots",
    .flags = {html_flags, report_flags, saved_run_flags, json_flags},
    .run = run_report,
};

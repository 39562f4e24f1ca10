/* run_page.c - a run's page: the opening, and then its sections.
 *
 * The page of a period (report/analysis/period.h) leaves out what is known only of the whole run.
 */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/zone.h"
#include "report/analysis/common/measured.h"
#include "report/format/html/pages.h"
#include "report/format/html/provenance_parts.h"
#include "report/format/html/run/sections.h"
#include "report/format/html/time_chart.h"
#include "report/format/run/money_words.h"
#include "report/format/run/run_words.h"
#include "report/format/waste/waste_words.h"

enum { MAX_SHOWN_TEXT_BYTES = 64 * 1024 };

static void say_span(struct prose *prose, const struct scenario *scenario, struct interval span)
{
    prose_add(prose, "%s to %s",
              date_format(scenario->zone, scenario->start_unix_s + span.from_s, DATE_MINUTE).text,
              date_format(scenario->zone, scenario->start_unix_s + span.to_s, DATE_MINUTE).text);
}

static void open_page(FILE *file, const struct analysis *analysis)
{
    const struct record *record = analysis->record;
    const struct scenario *scenario = record->scenario;
    struct prose subtitle = {0};

    if (scenario->variant)
        prose_add(&subtitle, "Variant %s · ", scenario->variant);
    say_span(&subtitle, scenario, analysis_span(analysis));
    prose_add(&subtitle, " %s", zone_name(scenario->zone));
    if (analysis_has_period(analysis)) {
        prose_add(&subtitle, " · a period of the run from ");
        say_span(&subtitle, scenario, (struct interval){0, record->end_s});
    } else if (record_is_partly_measured(record)) {
        prose_add(&subtitle, " · measured ");
        say_span(&subtitle, scenario, record->measured);
    }
    prose_add(&subtitle, " · seed %" PRIu64, scenario->seed);
    page_open(file, "GPU quota simulation", scenario->name, "%s", subtitle.text);
    free(subtitle.text);
}

/* Time with no reading is not 0% of anything. */
static struct tile share_tile(const struct ledger *ledger, enum ledger_entry entry,
                              const char *label)
{
    struct bounds hours = ledger_bounds(ledger_in_hours(ledger).of, entry);
    double percent = 100 * hours.least / ledger_hours(ledger, LEDGER_CAPACITY);

    if (hours.is_unknown)
        return (struct tile){label, {"unknown"}, {"no readings"}};
    /* A lower bound is rounded down, so it never has a sign of its own, as "<1%" has. */
    if (bounds_are_wide(hours))
        return (struct tile){
            label, word_printf("≥%s", word_percent(floor(percent)).text),
            word_printf("%s GPU-hours", word_bounds(FIGURE_HELD_GPU_HOURS, hours).text)};
    return (struct tile){label, word_percent(percent), word_gpu_hours(hours.least)};
}

static struct tile loss_tile(const struct analysis *analysis, const char *label, double count,
                             gpu_time lost)
{
    return (struct tile){
        label, word_count(count),
        word_printf("%s GPU-h lost%s", word_amount(gpu_time_hours(lost)).text,
                    record_is_partly_measured(analysis->record) ? " by measured jobs" : "")};
}

static gpu_time lost_to_evictions(const struct analysis *analysis)
{
    gpu_time lost = 0;

    for (size_t i = 0; i < analysis->eviction_count; i++)
        lost += analysis->evictions[i].lost;
    return lost;
}

static void put_tiles(FILE *file, const struct analysis *analysis)
{
    const double *figures = analysis->summary.figures;
    bool is_part = record_is_partly_measured(analysis->record);
    const struct tile tiles[] = {
        {is_part ? "Measured jobs" : "Jobs", word_count(figures[FIGURE_JOBS]),
         word_printf("%s completed", word_count(figures[FIGURE_COMPLETED]).text)},
        {"p95 wait", word_duration(figures[FIGURE_P95_WAIT]),
         word_printf("mean %s", word_duration(figures[FIGURE_MEAN_WAIT]).text)},
        loss_tile(analysis, "Evictions", figures[FIGURE_PREEMPTIONS], lost_to_evictions(analysis)),
        loss_tile(analysis, analysis->interruption_count ? "Interruptions" : NULL,
                  (double)analysis->interruption_count, analysis->interruption_lost),
        share_tile(&analysis->ledger, LEDGER_BUSY, "Busy"),
        share_tile(&analysis->ledger, LEDGER_IDLE, "Held idle"),
        share_tile(&analysis->ledger, LEDGER_FREE_WHILE_WAITING,
                   analysis_has_period(analysis) ? NULL : "Free while jobs waited"),
    };

    if (!summary_is_empty(&analysis->summary))
        page_tiles(file, tiles, COUNT_OF(tiles));
}

static void put_goals(FILE *file, const struct analysis *analysis)
{
    const struct scenario *scenario = analysis->record->scenario;
    struct prose prose = {0};

    for (size_t i = 0; i < listing_shown_rows(scenario->goal_count); i++) {
        struct goal_result result = goal_judge(&scenario->goals[i], analysis);

        say_goal(&prose, &scenario->goals[i], &result);
        markup(file, "<p class='item'><b><span class='badge %s'>%s</span></b><span>%s</span></p>\n",
               result.is_met ? "good" : "bad", result.is_met ? "Goal met" : "Not met", prose.text);
        prose.length = 0;
    }
    free(prose.text);
}

static void put_findings(FILE *file, const struct analysis *analysis)
{
    struct finding_words findings[FINDING_COUNT];
    struct prose costs = {0}, drain = {0};

    say_costs(&costs, &analysis->summary, analysis->record->scenario->currency);
    page_item(file, "Cost", &costs);
    say_findings(findings, analysis);
    for (size_t i = 0; i < FINDING_COUNT; i++)
        page_item(file, findings[i].label, &findings[i].prose);
    say_drain(&drain, analysis->record);
    page_item(file, "Warning", &drain);
}

static void put_first_section(FILE *file, const struct analysis *analysis)
{
    struct provenance provenance = provenance_of(analysis->record->scenario);

    run_opening(file, analysis);
    put_tiles(file, analysis);
    if (analysis_has_period(analysis)) {
        provenance.has_measure = false;
        page_paragraph(
            file, "item",
            "<b>Period</b><span>The measured time on this page is the period. Figures of "
            "jobs count those submitted in it, over their whole lives. Charts, busy and "
            "idle shares and the waste table count the period itself.</span>");
    }
    page_provenance(file, &provenance);
}

static void put_summary(FILE *file, const struct analysis *analysis)
{
    struct prose prose = {0};

    page_section(file, "summary", "What happened");
    say_verdict(&prose, analysis);
    page_prose(file, "summary", &prose);
    if (analysis->record->job_count > 0)
        say_biggest_waste(&prose, analysis->waste);
    page_prose(file, "summary", &prose);
    if (analysis_has_period(analysis)) {
        say_stopped(&prose, analysis);
        page_item(file, "Stopped", &prose);
    } else {
        put_goals(file, analysis);
        put_findings(file, analysis);
    }
    run_next_steps(file, analysis);
}

static void put_input(FILE *file, const struct scenario *scenario)
{
    struct provenance provenance = provenance_of(scenario);

    page_input(file, &provenance);
    if (strlen(scenario->text) > MAX_SHOWN_TEXT_BYTES) {
        page_paragraph(file, "note", "The scenario's text is too long to show here.");
        return;
    }
    markup(file, "<details><summary>The scenario's file, before any variant or --set</summary>");
    markup_preformatted(file, scenario->text);
    markup(file, "</details>\n");
}

void run_put_html(FILE *file, const struct analysis *analysis)
{
    bool is_whole = !analysis_has_period(analysis);

    open_page(file, analysis);
    put_first_section(file, analysis);
    section_gantt(file, analysis);
    put_summary(file, analysis);
    section_tree(file, analysis);
    if (is_whole)
        section_ledger(file, analysis);
    section_load(file, analysis);
    section_waste(file, analysis);
    section_waits(file, analysis);
    if (is_whole)
        section_sharing(file, analysis);
    section_services(file, analysis);
    section_evictions(file, analysis);
    section_lending(file, analysis);
    if (is_whole)
        section_energy(file, analysis);
    put_input(file, analysis->record->scenario);
    time_chart_put_clock(file, analysis->record);
    page_close(file);
}

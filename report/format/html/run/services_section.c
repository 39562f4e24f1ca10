/* services_section.c - the replicas that each service wanted and missed, in all and over time. */
#include <math.h>

#include "report/format/chart/load.h"
#include "report/format/html/run/sections.h"
#include "report/format/html/time_chart.h"
#include "report/format/service/service_report.h"

enum { MAX_PANELS = 12, MAX_WIDE_PANELS = 2, MAX_STEPS = 2000 };

static const struct key keys[] = {
    {"busy", "serving"}, {"waiting", "wanted, but missed"}, {"peak-held", "peak wanted"}};

/* Replicas, by step of a chart. */
struct replica_steps {
    double serving[MAX_STEPS], missed[MAX_STEPS], peak_wanted[MAX_STEPS];
};

static void add_stretch(struct replica_steps *steps, const struct time_chart *chart,
                        struct interval stretch, const struct service_step *level)
{
    int64_t from_s = chart->span.from_s;

    for (int64_t step = max64(0, stretch.from_s - from_s) / chart->step_s;
         step < (int64_t)chart->step_count; step++) {
        struct interval own = {from_s + step * chart->step_s,
                               min64(from_s + (step + 1) * chart->step_s, chart->span.to_s)};
        double share = (double)interval_overlap_s(stretch, own) / (double)(own.to_s - own.from_s);

        if (share == 0)
            return;
        steps->serving[step] += share * level->serving;
        steps->missed[step] += share * fmax(0, (double)level->wanted - level->serving);
        steps->peak_wanted[step] = fmax(steps->peak_wanted[step], level->wanted);
    }
}

static void put_chart(FILE *file, struct time_chart chart, const struct service_result *result)
{
    struct replica_steps *steps = memory_zeroed(1, sizeof *steps);
    const struct time_line lines[] = {
        {keys[0].style, keys[0].label, SHAPE_LAYER, .values = steps->serving},
        {keys[1].style, keys[1].label, SHAPE_LAYER, .values = steps->missed},
        {keys[2].style, keys[2].label, SHAPE_AREA, MERGE_PEAK, .values = steps->peak_wanted},
    };

    for (size_t i = 0; i < result->steps.count; i++) {
        const struct service_step *level = &result->steps.items[i];
        int64_t to_s = i + 1 < result->steps.count ? level[1].at_s : result->span.to_s;

        add_stretch(steps, &chart, (struct interval){level->at_s, to_s}, level);
    }
    chart.lines = lines;
    chart.line_count = COUNT_OF(lines);
    time_chart_put(file, &chart);
    free(steps);
}

static void put_charts(FILE *file, const struct analysis *analysis,
                       const struct service_results *measured)
{
    const struct record *record = analysis->record;
    struct interval span = load_span(analysis);
    struct service_results *drawn = service_results_create(record->scenario, record, span);
    struct service_choice choice = services_choose(measured, MAX_PANELS);
    struct time_chart chart = {.record = record,
                               .span = span,
                               .step_s = series_round_step_s(span, MAX_STEPS),
                               .is_large = choice.count <= MAX_WIDE_PANELS,
                               .y_titles = {"replicas"}};

    chart.step_count = (size_t)divide_up(span.to_s - span.from_s, chart.step_s);
    if (choice.left_out > 0)
        page_paragraph(file, "note", "The charts show the %d services that missed the most.",
                       MAX_PANELS);
    page_legend(file, keys, COUNT_OF(keys));
    markup(file, chart.is_large ? "<div>" : "<div class='panels'>");
    for (size_t i = 0; i < choice.count; i++) {
        chart.name = service_name(record->scenario, choice.items[i]);
        put_chart(file, chart, &drawn->items[choice.items[i]]);
    }
    markup(file, "</div>\n");
    free(choice.items);
    service_results_destroy(drawn);
}

void section_services(FILE *file, const struct analysis *analysis)
{
    struct service_results *results = service_results_measured(analysis->record);
    struct service_choice choice = services_choose(results, MAX_LISTING_ROWS);
    struct prose prose = {0};

    if (choice.count > 0) {
        struct report_table table = service_table(results, &choice, true);

        page_section(file, "services", "Services");
        say_replica_time(&prose, results->total);
        page_prose(file, "lead", &prose);
        page_long_table(file, "services-table", &table, choice.count + choice.left_out,
                        "quotasim run --json");
        if (analysis->record->end_s > 0)
            put_charts(file, analysis, results);
    }
    free(choice.items);
    service_results_destroy(results);
}

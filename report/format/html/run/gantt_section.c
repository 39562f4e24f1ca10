/* gantt_section.c - every job of a small run, with an arrow for each eviction. */
#include <math.h>

#include "report/format/chart/gantt.h"
#include "report/format/html/run/sections.h"

/* Arrows that would cover each other stand side by side, within MAX_FAN_PX. */
enum { ROW_PX = 36, LANE_PX = 14, MAX_FAN_PX = 112 };

/* Half the height of a bar, in rows. */
#define THICK 0.27
#define THIN 0.09

static const char *const bar_styles[BAR_KIND_COUNT] = {[BAR_WAITING] = "waiting",
                                                       [BAR_OVERHEAD] = "overhead",
                                                       [BAR_WORK] = "busy",
                                                       [BAR_LOST] = "lost"};

static void put_legend(FILE *file, const struct record *record, const struct gantt *gantt)
{
    struct key keys[BAR_KIND_COUNT + 2] = {
        [BAR_KIND_COUNT] = {"arrow", gantt->lane_count > 1
                                         ? "evicts; arrows of one moment stand side by side"
                                     : gantt->lane_count > 0 ? "evicts"
                                                             : NULL}};

    for (size_t i = 0; i < gantt->bars.count; i++) {
        enum bar_kind kind = gantt->bars.items[i].kind;

        keys[kind] = (struct key){bar_styles[kind], bar_labels[kind]};
    }
    for (uint32_t row = 0; row < gantt->row_count; row++)
        if (gantt_is_cut_off(gantt, record, row))
            keys[BAR_KIND_COUNT + 1] =
                (struct key){"dot hollow bad", "stopped, expired, cancelled or rejected"};
    page_legend(file, keys, COUNT_OF(keys));
}

static void put_name(const struct plot *plot, const struct record *record, uint32_t job)
{
    const struct scenario *scenario = record->scenario;
    const struct job_spec *spec = scenario_spec(scenario, job);
    const struct demand *demand = &scenario->demands[record->jobs[job].demand];
    struct prose detail = {0};

    prose_add(&detail, "%s · p%d · %s",
              word_devices(&scenario->pools[demand->pool], demand->mgpus).text, spec->priority,
              scenario->quotas[spec->quota].name);
    rows_name(plot, scenario_job_name(scenario, job), 0, detail.text);
    free(detail.text);
}

static void put_bar(const struct plot *plot, const struct gantt *gantt, struct gantt_bar bar)
{
    double half = bar.kind == BAR_WAITING ? THIN : THICK;
    struct word attempt = {""};

    if (bar.attempt)
        attempt = word_printf("attempt %u%s: %s", bar.attempt->number,
                              bar.attempt->is_spot ? ", as spot" : "",
                              outcome_names[bar.attempt->outcome]);
    plot_box(plot, bar_styles[bar.kind], row_point((double)bar.span.from_s, bar.row, -half),
             row_point((double)bar.span.to_s, bar.row, half), "%s\n%s, %s\nfrom %s\nto %s\n%s",
             scenario_job_name(plot->x.scenario, gantt->jobs[bar.row]), bar_labels[bar.kind],
             word_exact_duration(bar.span.to_s - bar.span.from_s).text,
             scale_date(&plot->x, bar.span.from_s).text, scale_date(&plot->x, bar.span.to_s).text,
             attempt.text);
}

static void put_arrow(const struct plot *plot, const struct gantt *gantt, struct gantt_arrow arrow)
{
    const struct scenario *scenario = plot->x.scenario;
    double upward = arrow.from_row > arrow.to_row ? 1 : -1;
    double inward = scale_share(&plot->x, (double)arrow.at_s) > 0.5 ? -1 : 1;
    double shift_px = inward * arrow.lane * fmin(LANE_PX, (double)MAX_FAN_PX / gantt->lane_count);

    plot_arrow(plot, row_point((double)arrow.at_s, arrow.from_row, -upward * THICK),
               row_point((double)arrow.at_s, arrow.to_row, -upward * THICK), shift_px,
               "%s evicts %s\nby the rule %s\n%s",
               scenario_job_name(scenario, arrow.victim->preempted_by),
               scenario_job_name(scenario, arrow.victim->job),
               scenario->rule_names[arrow.victim->rule], scale_date(&plot->x, arrow.at_s).text);
}

static void put_marks(const struct plot *plot, const struct record *record,
                      const struct gantt *gantt)
{
    for (size_t i = 0; i < gantt->bars.count; i++)
        put_bar(plot, gantt, gantt->bars.items[i]);
    for (size_t i = 0; i < gantt->arrows.count; i++)
        put_arrow(plot, gantt, gantt->arrows.items[i]);
    for (uint32_t row = 0; row < gantt->row_count; row++) {
        const struct job_result *result = &record->jobs[gantt->jobs[row]];

        if (gantt_is_cut_off(gantt, record, row))
            plot_dot(plot, "bad hollow", row_point((double)result->finish_s, row, 0), "%s\n%s, %s",
                     scenario_job_name(record->scenario, gantt->jobs[row]),
                     outcome_names[result->outcome], scale_date(&plot->x, result->finish_s).text);
    }
}

void section_gantt(FILE *file, const struct analysis *analysis)
{
    const struct record *record = analysis->record;
    struct interval span = analysis_span(analysis);

    if (!gantt_suits(record, span))
        return;

    struct gantt gantt = gantt_of(record, span);
    struct plot plot = {file, "Every job", scale_of_dates(record->scenario, span), .x_title = ""};

    page_section(file, "gantt", plot.description);
    put_legend(file, record, &gantt);
    markup(file, "<figure>");
    rows_open(&plot, gantt.row_count, ROW_PX);
    for (uint32_t row = 0; row < gantt.row_count; row++)
        put_name(&plot, record, gantt.jobs[row]);
    rows_begin_marks(&plot);
    plot_open_zoomed(&plot);
    put_marks(&plot, record, &gantt);
    plot_close_zoomed(&plot);
    rows_close(&plot);
    markup(file, "</figure>\n");
    gantt_free(&gantt);
}

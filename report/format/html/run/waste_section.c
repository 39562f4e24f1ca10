/* waste_section.c - the ranked holders, each with a small chart of its samples. */
#include <assert.h>
#include <math.h>

#include "report/analysis/common/measured.h"
#include "report/format/html/run/sections.h"
#include "report/format/waste/waste_table.h"
#include "report/format/waste/waste_words.h"

/* Each sample can be hovered for so many holders. For the rest, a chart is three bare paths. */
enum { DETAILED_HOLDERS = 60, MAX_SAMPLES = 30 };

static const struct key keys[] = {{"unmeasured", "no reading"}, {"idle", "idle"}, {"busy", "busy"}};

static void put_tips(const struct plot *strip, const struct waste *waste,
                     const struct holder *holder)
{
    struct scale dates = scale_of_run(waste->record);

    for (uint32_t i = 0; i < holder->point_count; i++) {
        const struct holder_point *point = &holder->points[i];
        double x = (double)point->sample;
        struct word use = word_printf("%s busy", word_percent(point_utilization(point)).text);

        plot_box(strip, "blank", (struct plot_point){x, 0},
                 (struct plot_point){x + 1, strip->y.high}, "%s\n%s GPUs held, %s",
                 scale_date(&dates, point->at_s).text, word_gpus(point->held_mgpus).text,
                 point->measured_mgpus ? use.text : "no reading");
    }
}

static bool differ(const double *tops, const double *others)
{
    for (size_t i = 0; i < MAX_SAMPLES; i++)
        if (tops[i] != others[i])
            return true;
    return false;
}

static void put_chart(FILE *file, const struct cell_place *at)
{
    const struct waste *waste = at->subject;
    const struct holder *holder = &waste->holders[at->id];
    /* By key, the top of its part of the stack; and then the axis. */
    double tops[COUNT_OF(keys) + 1][MAX_SAMPLES] = {{0}};
    struct plot strip =
        strip_open(file, (struct scale){.high = waste->sample_count}, "tall samples");

    assert(waste->sample_count <= MAX_SAMPLES);
    strip.y.high = 1e-3;
    for (uint32_t i = 0; i < holder->point_count; i++) {
        const struct holder_point *point = &holder->points[i];
        size_t sample = point->sample;

        tops[0][sample] = mgpus_to_gpus(point->held_mgpus);
        tops[1][sample] = mgpus_to_gpus(point->measured_mgpus);
        tops[2][sample] = mgpus_to_gpus(point->busy_mgpus_ppm) / (double)PPM;
        strip.y.high = fmax(strip.y.high, tops[0][sample]);
    }
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (differ(tops[i], tops[i + 1]))
            plot_steps(&strip, keys[i].style, STEPS_AREA, tops[i], waste->sample_count, 1);
    if (at->id < DETAILED_HOLDERS)
        put_tips(&strip, waste, holder);
    if (holder->point_count == 0)
        markup(file, "<text y='70%%'>only between samples</text>");
    strip_close(&strip);
}

static void put_table(FILE *file, const struct analysis *analysis)
{
    const struct waste *waste = analysis->waste;
    struct report_table table = waste_table(waste, listing_shown_rows(waste->checked));

    page_paragraph(
        file, "lead",
        "Each small chart shows the GPUs that a quota's own jobs held at the %u samples. "
        "The exact figure counts every second, and is bold where the samples miss it by "
        "over 10%%.",
        waste->sample_count);
    page_legend(file, keys, COUNT_OF(keys));
    report_table_add(&table, (struct report_column){"samples", ALIGN_LEFT, .draw = put_chart});
    page_long_table(file, "waste-table", &table, waste->checked, ALL_ROWS);
}

void section_waste(FILE *file, const struct analysis *analysis)
{
    const struct waste *waste = analysis->waste;
    size_t open_count = waste->checked < OPEN_LISTING_ROWS ? waste->checked : OPEN_LISTING_ROWS;
    struct prose prose = {0};

    if (waste->checked == 0)
        return;
    page_section(file, "waste",
                 record_is_partly_measured(analysis->record) ? "Idle waste in the measured time"
                                                             : "Idle waste");
    put_table(file, analysis);
    say_waste_totals(&prose, waste, open_count);
    page_item(file, "Total", &prose);
    for (size_t i = 0; i < waste->idle_project_count; i++)
        say_idle_project(&prose, &waste->idle_projects[i]);
    page_item(file, "Idle now", &prose);
    say_coverage(&prose, waste, open_count);
    page_item(file, "Coverage", &prose);
}

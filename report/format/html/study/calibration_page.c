/* calibration_page.c - recorded against simulated waits, before and after a fit. */
#include <math.h>

#include "report/format/html/pages.h"
#include "report/format/html/provenance_parts.h"
#include "report/format/html/study/study_parts.h"
#include "report/format/study/calibrate/calibration_report.h"
#include "report/format/study/search_words.h"

enum { MAX_CHART_ROWS = 16, ROW_PX = 34, BAR_COUNT = 3 };

static const struct key keys[BAR_COUNT] = {
    {"neutral", "recorded"}, {"unclear", "before the fit"}, {"good", "after the fit"}};

static double mean_wait_s(const struct fitted_quota *quota, size_t bar)
{
    return bar == 0 ? quota->waits[AFTER_FIT].recorded.mean_s
                    : quota->waits[bar - 1].simulated.mean_s;
}

static void put_chart(FILE *file, const struct calibration *calibration)
{
    size_t count =
        calibration->quota_count < MAX_CHART_ROWS ? calibration->quota_count : MAX_CHART_ROWS;
    double most_s = 1;

    for (size_t i = 0; i < count * BAR_COUNT; i++)
        most_s = fmax(most_s, mean_wait_s(&calibration->quotas[i / BAR_COUNT], i % BAR_COUNT));

    struct plot plot = {file, "The mean wait of each quota",
                        scale_around(SCALE_DURATION, 0, most_s, 5), .x_title = "mean wait"};
    page_legend(file, keys, BAR_COUNT);
    markup(file, "<figure>");
    rows_open(&plot, count, ROW_PX);
    for (size_t row = 0; row < count; row++)
        rows_name(&plot, calibration->quotas[row].name, row > 0, NULL);
    rows_begin_marks(&plot);
    for (size_t i = 0; i < count * BAR_COUNT; i++) {
        size_t row = i / BAR_COUNT, bar = i % BAR_COUNT;
        double wait_s = mean_wait_s(&calibration->quotas[row], bar),
               top = 0.39 - 0.26 * (double)bar;

        if (!isnan(wait_s))
            plot_box(&plot, keys[bar].style, row_point(0, row, top - 0.24),
                     row_point(wait_s, row, top), "%s, %s: %s", calibration->quotas[row].name,
                     keys[bar].label, word_duration(wait_s).text);
    }
    rows_close(&plot);
    markup(file, "</figure>\n");
}

void calibration_put_html(FILE *file, const struct calibration *calibration)
{
    struct report_table table = calibration_table(calibration, calibration->quota_count);
    struct opening opening = calibration_opening(calibration);
    struct prose prose = {0};

    page_open(file, "Calibration", calibration->name,
              "fitted on the first half · tested on the second");
    page_opening(file, &opening);
    calibration_say_fit(&prose, calibration);
    page_item(file, "Fit", &prose);
    say_effort(&prose, &calibration->effort);
    page_item(file, "Search", &prose);
    page_provenance(file, &calibration->provenance);
    page_section(file, "waits", "The waits of the second half");
    page_paragraph(file, "lead",
                   "The whole cluster comes first, and then the worst error in the mean wait.");
    put_chart(file, calibration);
    page_long_table(file, "waits-table", &table, calibration->quota_count, "--json");
    if (calibration->change_count > 0) {
        page_section(file, "variant", "The fitted settings");
        page_variant(file, CALIBRATED_VARIANT, calibration->variant, calibration->variant_count);
    }
    page_input_if_any(file, &calibration->provenance);
    page_close(file);
}

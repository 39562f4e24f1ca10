#include "report/format/study/calibrate/calibration_report.h"

#include "report/format/run/provenance_report.h"
#include "report/format/study/search_words.h"

enum { MOST_ROWS = 25 };

static struct prose verdict_of(const struct calibration *calibration)
{
    struct opening opening = calibration_opening(calibration);
    struct prose verdict = {0};

    prose_say_opening(&verdict, &opening);
    return verdict;
}

void calibration_print(const struct terminal *terminal, const struct calibration *calibration,
                       bool shows_all)
{
    size_t count = calibration->quota_count,
           shown = shows_all || count < MOST_ROWS ? count : MOST_ROWS;
    struct report_table table = calibration_table(calibration, shown);
    struct prose prose = verdict_of(calibration);

    terminal_paragraph(terminal, STYLE_BOLD, "%s", prose.text);
    prose_clear(&prose);
    provenance_print_changes(terminal, &calibration->provenance);
    calibration_say_fit(&prose, calibration);
    terminal_item(terminal, STYLE_BOLD, "Fit", &prose);
    say_effort(&prose, &calibration->effort);
    terminal_item(terminal, STYLE_BOLD, "Search", &prose);
    terminal_newline(terminal);
    report_table_print(&table, terminal);
    terminal_paragraph(terminal, STYLE_DIM,
                       "Mean, p50 and p95 are the recorded waits of the second half. The simulated "
                       "ones follow each, and the worst error in the mean comes first.");
    if (shown < count)
        terminal_line(terminal, STYLE_DIM, "--all shows the other %s.",
                      word_count((double)(count - shown)).text);
    if (calibration->change_count > 0)
        add_variant_lines(&prose, CALIBRATED_VARIANT, calibration->variant,
                          calibration->variant_count);
    variant_lines_print(terminal, &prose);
}

static void put_stage(struct json_writer *json, const char *key,
                      const struct calibration *calibration, enum fit_stage stage)
{
    json_open_array(json, key);
    for (size_t i = 0; i < calibration->quota_count; i++) {
        json_open_object(json, NULL);
        json_put_text(json, "quota", calibration->quotas[i].name);
        recorded_waits_put_json(json, &calibration->quotas[i].waits[stage]);
        json_close(json);
    }
    json_close(json);
}

void calibration_put_json(struct json_writer *json, const struct calibration *calibration)
{
    struct prose verdict = verdict_of(calibration);

    json_put_text(json, "name", calibration->name);
    json_put_prose(json, "verdict", &verdict);
    settings_put_json(json, "settings", calibration->settings, calibration->setting_count);
    effort_put_json(json, &calibration->effort);
    json_put_bool(json, "within_noise", calibration->is_within_noise);
    json_put_text(json, "held_out_from", calibration->middle);
    json_put_unsigned(json, "held_out_outages", calibration->later_outage_count);
    json_put_integer(json, "rejected", calibration->rejected[AFTER_FIT]);
    json_open_array(json, "unexplained");
    for (size_t i = 0; i < calibration->quota_count; i++)
        if (calibration->quotas[i].is_team && !fitted_quota_is_explained(&calibration->quotas[i]))
            json_put_text(json, NULL, calibration->quotas[i].name);
    json_close(json);
    json_open_object(json, "first_half");
    recorded_waits_put_json(json, &calibration->first_half);
    json_close(json);
    put_stage(json, "before", calibration, BEFORE_FIT);
    put_stage(json, "after", calibration, AFTER_FIT);
    study_provenance_put_json(json, &calibration->provenance);
}

/* The figures of a case or of a setting, as JSON. */
#include "report/format/run/provenance_report.h"
#include "report/format/run/run_report.h"
#include "report/format/study/study_report.h"

static void put_marks(struct json_writer *json, const struct result *result)
{
    if (result->marks.count == 0)
        return;
    json_put_bool(json, "met", !result_first_miss(result));
    json_open_array(json, "goals");
    for (size_t i = 0; i < result->marks.count; i++) {
        json_open_object(json, NULL);
        json_put_text(json, "goal", result->marks.items[i].goal);
        json_put_bool(json, "met", result->marks.items[i].is_met);
        json_put_number(json, "value", result->marks.items[i].value);
        json_close(json);
    }
    json_close(json);
}

static void put_ledger(struct json_writer *json, const char *key, const double *hours)
{
    json_open_object(json, key);
    for (enum ledger_entry entry = 0; entry < LEDGER_ENTRY_COUNT; entry++)
        json_put_number(json, ledger_names[entry], hours[entry]);
    json_close(json);
}

void estimate_put_json(struct json_writer *json, const struct estimate *estimate)
{
    bool has_margins = estimate->seed_count > 1;

    summary_put_object(json, "summary", &estimate->mean.summary);
    if (has_margins)
        summary_put_object(json, "summary_ci95", &estimate->margin.summary);
    put_ledger(json, "ledger", estimate->mean.ledger_hours);
    if (has_margins)
        put_ledger(json, "ledger_ci95", estimate->margin.ledger_hours);
    put_marks(json, &estimate->mean);
    json_open_array(json, "groups");
    for (size_t i = 0; i < estimate->mean.group_count; i++) {
        json_open_object(json, NULL);
        json_put_text(json, "name", estimate->mean.groups[i].name);
        summary_put_json(json, &estimate->mean.groups[i].summary);
        if (has_margins)
            summary_put_object(json, "ci95", &estimate->margin.groups[i].summary);
        json_close(json);
    }
    json_close(json);
}

void candidate_put_json(struct json_writer *json, const struct result_candidate *candidate)
{
    json_put_text(json, "name", candidate->name);
    settings_put_json(json, "settings", candidate->settings, candidate->setting_count);
}

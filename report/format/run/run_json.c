#include "report/format/run/loop_report.h"
#include "report/format/run/run_report.h"
#include "report/format/service/service_report.h"

#include "base/zone.h"
#include "report/analysis/jobs/recorded.h"
#include "report/format/run/capacity_report.h"
#include "report/format/run/provenance_report.h"
#include "report/format/run/run_words.h"
#include "report/format/run/sharing_report.h"
#include "report/format/waste/waste_report.h"

void summary_put_json(struct json_writer *json, const struct summary *summary)
{
    for (size_t figure = 0; figure < SUMMARY_FIGURE_COUNT; figure++)
        json_put_number(json, figure_names[figure], summary->figures[figure]);
}

void summary_put_object(struct json_writer *json, const char *key, const struct summary *summary)
{
    json_open_object(json, key);
    summary_put_json(json, summary);
    json_close(json);
}

static void put_ledger(struct json_writer *json, const struct ledger *ledger)
{
    for (enum ledger_entry entry = 0; entry < LEDGER_ENTRY_COUNT; entry++)
        json_put_number(json, ledger_names[entry], ledger_hours(ledger, entry));
}

static void put_heading(struct json_writer *json, const struct analysis *analysis)
{
    const struct record *record = analysis->record;
    const struct scenario *scenario = record->scenario;
    struct prose verdict = {0};

    json_put_text(json, "name", scenario->name);
    json_put_text(json, "variant", scenario->variant);
    json_put_unsigned(json, "seed", scenario->seed);
    json_put_text(json, "start", date_rfc3339(scenario->zone, scenario->start_unix_s).text);
    json_put_time(json, "end", record->end_s);
    json_open_object(json, "measure");
    json_put_time(json, "from", record->measured.from_s);
    json_put_time(json, "to", record->measured.to_s);
    json_close(json);
    say_verdict(&verdict, analysis);
    json_put_prose(json, "verdict", &verdict);
}

static void put_summaries(struct json_writer *json, const struct analysis *analysis)
{
    const struct scenario *scenario = analysis->record->scenario;

    summary_put_object(json, "summary", &analysis->summary);
    json_open_array(json, "quotas");
    for (uint32_t quota = 0; quota < scenario->quota_count; quota++) {
        uint32_t parent = scenario->quotas[quota].parent;

        json_open_object(json, NULL);
        json_put_text(json, "name", scenario->quotas[quota].name);
        json_put_text(json, "parent", parent == NO_ID ? NULL : scenario->quotas[parent].name);
        summary_put_json(json, &analysis->quotas[quota]);
        json_close(json);
    }
    json_close(json);
}

static void put_ledgers(struct json_writer *json, const struct analysis *analysis)
{
    const struct scenario *scenario = analysis->record->scenario;

    json_open_object(json, "ledger");
    put_ledger(json, &analysis->ledger);
    json_close(json);
    json_open_array(json, "pools");
    for (uint32_t pool = 0; pool < scenario->pool_count; pool++) {
        json_open_object(json, NULL);
        json_put_text(json, "name", scenario->pools[pool].name);
        put_ledger(json, &analysis->pool_ledgers[pool]);
        json_close(json);
    }
    json_close(json);
    json_put_number(json, "measured_share", ledger_measured_share(&analysis->ledger));
}

static void put_evictions(struct json_writer *json, const struct analysis *analysis)
{
    const struct quota *quotas = analysis->record->scenario->quotas;

    json_open_array(json, "evictions");
    for (size_t i = 0; i < analysis->eviction_count; i++) {
        const struct eviction_count *pair = &analysis->evictions[i];

        json_open_object(json, NULL);
        json_put_text(json, "by", quotas[pair->by_quota].name);
        json_put_text(json, "of", quotas[pair->of_quota].name);
        json_put_text(json, "rule", analysis->record->scenario->rule_names[pair->rule]);
        json_put_unsigned(json, "count", pair->count);
        json_put_number(json, "lost_gpu_hours", gpu_time_hours(pair->lost));
        json_close(json);
    }
    json_close(json);
}

static void put_stops(struct json_writer *json, const char *key, const struct stop_effect *effect)
{
    json_open_object(json, key);
    json_put_integer(json, "jobs", effect->job_count);
    json_put_number(json, "cut_short_gpu_hours", gpu_time_hours(effect->cut_short));
    json_put_number(json, "forgone_gpu_hours", gpu_time_hours(effect->forgone));
    json_put_number(json, "saved_idle_gpu_hours", gpu_time_hours(effect->saved));
    if (stop_effect_unmeasured(effect) > 0)
        json_put_number(json, "unmeasured_gpu_hours",
                        gpu_time_hours(stop_effect_unmeasured(effect)));
    json_close(json);
}

static void put_jobs(struct json_writer *json, const char *key, const struct record *record,
                     const struct top *list)
{
    const struct scenario *scenario = record->scenario;

    json_open_object(json, key);
    json_put_unsigned(json, "count", list->offered);
    json_open_array(json, "jobs");
    for (size_t i = 0; i < list->count; i++) {
        uint32_t job = (uint32_t)list->items[i].id;

        json_open_object(json, NULL);
        json_put_text(json, "job", scenario_job_name(scenario, job));
        json_put_text(json, "quota", scenario->quotas[scenario_spec(scenario, job)->quota].name);
        json_put_integer(json, "wait", record->jobs[job].wait_s);
        json_put_time(json, "first_start", record->jobs[job].first_start_s);
        json_close(json);
    }
    json_close(json);
    json_close(json);
}

static void put_rejections(struct json_writer *json, const struct record *record)
{
    const struct scenario *scenario = record->scenario;
    struct prose reason = {0};

    json_open_array(json, "rejections");
    for (size_t i = 0; i < record->rejections.count; i++) {
        const struct rejection *rejection = &record->rejections.items[i];

        json_open_object(json, NULL);
        json_put_text(json, "job", scenario_job_name(scenario, rejection->first_job));
        json_put_integer(json, "count", rejection->job_count);
        json_put_text(json, "pool",
                      scenario->pools[scenario->demands[rejection->demand].pool].name);
        say_rejection_reason(&reason, scenario, rejection);
        json_put_prose(json, "reason", &reason);
        json_close(json);
    }
    json_close(json);
}

static void put_recorded(struct json_writer *json, const struct record *record)
{
    struct recorded_waits *waits = recorded_waits_of(record);

    json_open_array(json, "recorded_waits");
    for (uint32_t quota = 0; waits && quota < record->scenario->quota_count; quota++) {
        if (waits[quota].job_count == 0)
            continue;
        json_open_object(json, NULL);
        json_put_text(json, "quota", record->scenario->quotas[quota].name);
        recorded_waits_put_json(json, &waits[quota]);
        json_close(json);
    }
    json_close(json);
    free(waits);
}

void goal_put_unmeasured(struct json_writer *json, const struct goal *goal,
                         const struct goal_result *result)
{
    bool is_money = figure_unit(goal->figure) == UNIT_MONEY;

    if (figure_has(goal->figure, NEEDS_READINGS))
        json_put_number(json, is_money ? "unmeasured_cost" : "unmeasured_gpu_hours",
                        result->value.most - result->value.least);
}

static void put_goals(struct json_writer *json, const struct analysis *analysis)
{
    const struct scenario *scenario = analysis->record->scenario;

    json_open_array(json, "goals");
    for (uint32_t i = 0; i < scenario->goal_count; i++) {
        struct goal_result result = goal_judge(&scenario->goals[i], analysis);

        json_open_object(json, NULL);
        json_put_text(json, "goal", scenario->goals[i].text);
        json_put_bool(json, "met", result.is_met);
        json_put_text(json, "subject", result.subject);
        if (result.word)
            json_put_text(json, "value", result.word);
        else
            json_put_number(json, "value", result.value.least);
        goal_put_unmeasured(json, &scenario->goals[i], &result);
        json_close(json);
    }
    json_close(json);
}

static void put_provenance(struct json_writer *json, const struct record *record)
{
    struct provenance provenance = provenance_of(record->scenario);
    struct arena arena = {0};
    struct prose drain = {0};

    say_drain(&drain, record);
    if (drain.text)
        provenance_add_note(&provenance, (struct note){true, drain.text}, &arena);
    provenance_put_json(json, &provenance);
    free(drain.text);
    arena_free(&arena);
}

void run_put_json(struct json_writer *json, const struct analysis *analysis)
{
    const struct record *record = analysis->record;
    struct findings findings = findings_of(record);
    struct unserved unserved = unserved_of(record);

    put_heading(json, analysis);
    put_summaries(json, analysis);
    put_ledgers(json, analysis);
    json_open_object(json, "waste");
    waste_put_json(json, analysis->waste);
    json_close(json);
    put_evictions(json, analysis);
    json_open_object(json, "stops");
    json_put_unsigned(json, "interruptions", analysis->interruption_count);
    put_stops(json, "idle_timeout", &analysis->idle_timeouts);
    put_stops(json, "max_runtime", &analysis->runtime_limits);
    put_stops(json, "forced", &analysis->forced_stops);
    json_close(json);
    json_put_number(json, "expired", unserved.expired);
    json_put_number(json, "cancelled", unserved.cancelled);
    put_jobs(json, "starved", record, &findings.starved);
    put_jobs(json, "loop_limited", record, &findings.loop_limited);
    put_eviction_loops(json, record);
    put_rejections(json, record);
    sharing_put_json(json, record);
    put_recorded(json, record);
    services_put_json(json, record);
    lending_put_json(json, record->scenario, analysis->lending);
    energy_put_json(json, record->scenario, analysis->energy);
    put_goals(json, analysis);
    put_provenance(json, record);
}

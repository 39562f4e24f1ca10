#include "report/format/export/tables.h"

#include <math.h>

#include "base/zone.h"
#include "report/analysis/capacity/fair_shares.h"
#include "report/analysis/common/job_figures.h"
#include "report/analysis/jobs/denials.h"
#include "report/format/chart/load.h"
#include "report/format/prose.h"
#include "report/results/provenance.h"

/* Two cells: the seconds from the scenario's start, and the same as a date. */
static void put_moment(struct csv *csv, const struct scenario *scenario, int64_t at_s)
{
    csv_time(csv, at_s);
    csv_text(csv, date_rfc3339(scenario->zone, scenario->start_unix_s + at_s).text);
}

static void put_figures(struct csv *csv, const struct summary *summary)
{
    for (int figure = 0; figure < SUMMARY_FIGURE_COUNT; figure++)
        csv_number(csv, summary->figures[figure]);
    csv_end_row(csv);
}

static void put_summary(struct csv *csv, const struct analysis *analysis)
{
    const struct record *record = analysis->record;
    const struct scenario *scenario = record->scenario;

    csv_text(csv, scenario->name);
    csv_text(csv, scenario->variant);
    csv_text(csv, date_rfc3339(scenario->zone, scenario->start_unix_s).text);
    csv_time(csv, record->end_s);
    csv_time(csv, record->measured.from_s);
    csv_time(csv, record->measured.to_s);
    put_figures(csv, &analysis->summary);
}

static void put_settings(struct csv *csv, const struct analysis *analysis)
{
    struct provenance provenance = provenance_of(analysis->record->scenario);

    for (size_t i = 0; i < provenance.setting_count; i++) {
        csv_text(csv, provenance.settings[i].path);
        csv_text(csv, provenance.settings[i].value);
        csv_end_row(csv);
    }
}

static void put_quotas(struct csv *csv, const struct analysis *analysis)
{
    const struct scenario *scenario = analysis->record->scenario;

    for (uint32_t id = 0; id < scenario->quota_count; id++) {
        const struct quota *quota = &scenario->quotas[id];

        csv_text(csv, quota->name);
        csv_text(csv, id == ROOT_QUOTA ? NULL : scenario->quotas[quota->parent].name);
        csv_number(csv, mgpus_to_gpus(scenario_quota_mgpus(scenario, id)));
        put_figures(csv, &analysis->quotas[id]);
    }
}

static void put_ledger(struct csv *csv, const struct analysis *analysis)
{
    const struct scenario *scenario = analysis->record->scenario;

    for (uint32_t pool = 0; pool < scenario->pool_count; pool++) {
        csv_text(csv, scenario->pools[pool].name);
        for (enum ledger_entry entry = 0; entry < LEDGER_ENTRY_COUNT; entry++)
            csv_number(csv, ledger_hours(&analysis->pool_ledgers[pool], entry));
        csv_end_row(csv);
    }
}

static void put_flags(struct csv *csv, const struct holder *holder)
{
    struct prose flags = {0};

    for (unsigned flag = 0; flag < HOLDER_FLAG_COUNT; flag++)
        if (set_has(holder->flags, flag))
            prose_add(&flags, "%s%s", flags.length ? " " : "", holder_flag_names[flag]);
    csv_text(csv, flags.text);
    free(flags.text);
}

static void put_waste(struct csv *csv, const struct analysis *analysis)
{
    for (size_t i = 0; i < analysis->waste->checked; i++) {
        const struct holder *holder = &analysis->waste->holders[i];

        csv_text(csv, holder->name);
        csv_text(csv, class_names[holder->class]);
        put_flags(csv, holder);
        csv_time(csv, holder->idle_since_s);
        for (size_t k = 0; k < HOLDER_FIGURE_COUNT; k++)
            csv_number(csv, holder_figure(holder, k));
        csv_end_row(csv);
    }
}

static void put_samples(struct csv *csv, const struct analysis *analysis)
{
    for (size_t i = 0; i < analysis->waste->checked; i++) {
        const struct holder *holder = &analysis->waste->holders[i];

        for (uint32_t k = 0; k < holder->point_count; k++) {
            csv_text(csv, holder->name);
            put_moment(csv, analysis->record->scenario, holder->points[k].at_s);
            csv_number(csv, mgpus_to_gpus(holder->points[k].held_mgpus));
            csv_number(csv, mgpus_to_gpus(holder->points[k].measured_mgpus));
            csv_number(csv, point_utilization(&holder->points[k]));
            csv_end_row(csv);
        }
    }
}

static void put_evictions(struct csv *csv, const struct analysis *analysis)
{
    const struct quota *quotas = analysis->record->scenario->quotas;

    for (size_t i = 0; i < analysis->eviction_count; i++) {
        const struct eviction_count *evictions = &analysis->evictions[i];

        csv_text(csv, quotas[evictions->by_quota].name);
        csv_text(csv, quotas[evictions->of_quota].name);
        csv_text(csv, analysis->record->scenario->rule_names[evictions->rule]);
        csv_number(csv, (double)evictions->count);
        csv_number(csv, gpu_time_hours(evictions->lost));
        csv_end_row(csv);
    }
}

static void put_jobs(struct csv *csv, const struct analysis *analysis)
{
    static const enum figure columns[] = {FIGURE_QUOTA,    FIGURE_POOL,        FIGURE_MODULE,
                                          FIGURE_PRIORITY, FIGURE_GPUS,        FIGURE_SUBMIT,
                                          FIGURE_DURATION, FIGURE_FIRST_START, FIGURE_FINISH,
                                          FIGURE_WAIT,     FIGURE_PREEMPTIONS, FIGURE_OUTCOME};
    const struct record *record = analysis->record;
    const struct scenario *scenario = record->scenario;

    for (uint32_t job = 0; job < record->job_count; job++) {
        uint32_t user = scenario_job(scenario, job)->user;

        csv_number(csv, job);
        csv_text(csv, scenario_job_name(scenario, job));
        csv_text(csv, user == NO_ID ? NULL : scenario->table.users[user]);
        for (size_t i = 0; i < COUNT_OF(columns); i++) {
            const char *word = job_word(record, job, columns[i]);

            if (word)
                csv_text(csv, word);
            else
                csv_number(csv, job_number(record, job, columns[i]));
        }
        csv_end_row(csv);
    }
}

static void put_attempts(struct csv *csv, const struct analysis *analysis)
{
    const struct record *record = analysis->record;
    const struct scenario *scenario = record->scenario;

    for (size_t i = 0; i < record->attempts.count; i++) {
        const struct attempt *attempt = &record->attempts.items[i];
        bool is_evicted = attempt->outcome == OUTCOME_PREEMPTED;

        csv_number(csv, attempt->job);
        csv_text(csv, scenario_job_name(scenario, attempt->job));
        csv_number(csv, attempt->number);
        csv_text(csv, scenario->pools[scenario->demands[attempt->demand].pool].name);
        csv_time(csv, attempt->start_s);
        csv_time(csv, attempt->finish_s);
        csv_text(csv, outcome_names[attempt->outcome]);
        csv_number(csv, is_evicted ? (double)attempt->preempted_by : NAN);
        csv_text(csv, is_evicted ? scenario_job_name(scenario, attempt->preempted_by) : NULL);
        csv_text(csv, is_evicted ? scenario->rule_names[attempt->rule] : NULL);
        csv_end_row(csv);
    }
}

static void put_series(struct csv *csv, const struct analysis *analysis)
{
    const struct scenario *scenario = analysis->record->scenario;
    struct run_series *series =
        analysis_has_period(analysis)
            ? series_create_within(analysis->record, analysis->period, MAX_LOAD_STEPS, MEANS_ONLY)
            : series_create(analysis->record);

    for (size_t i = 0; i < series->line_count; i++) {
        const struct series_line *line = &series->lines[i];

        for (size_t step = 0; step < series->step_count; step++) {
            put_moment(csv, scenario, series->span.from_s + (int64_t)step * series->step_s);
            csv_text(csv, scenario->quotas[line->quota].name);
            csv_text(csv, scenario->pools[line->pool].name);
            csv_number(csv, line->points[step].held_gpus);
            csv_number(csv, line->points[step].busy_gpus);
            csv_number(csv, line->points[step].unmeasured_gpus);
            csv_number(csv, line->points[step].waiting_gpus);
            csv_end_row(csv);
        }
    }
    series_destroy(series);
}

static void put_handbacks(struct csv *csv, const struct analysis *analysis)
{
    for (size_t i = 0; analysis->lending && i < analysis->lending->loan_count; i++) {
        const struct loan_result *result = &analysis->lending->loans[i];
        const struct loan *loan = &result->handback.loan;
        const int64_t times_s[] = {
            loan->opens_s, loan->ready_s, loan->stop_s, loan->closes_s, result->handback.emptied_s,
            result->late_s};
        const gpu_time amounts[] = {result->time.promised, result->time.usable, result->time.held,
                                    result->time.useful};

        csv_text(csv, analysis->record->scenario->pools[result->handback.pool].name);
        for (size_t k = 0; k < COUNT_OF(times_s); k++)
            csv_time(csv, times_s[k]);
        csv_number(csv, result->interruptions);
        for (size_t k = 0; k < COUNT_OF(amounts); k++)
            csv_number(csv, gpu_time_hours(amounts[k]));
        csv_end_row(csv);
    }
}

static void put_energy(struct csv *csv, const struct analysis *analysis)
{
    const struct scenario *scenario = analysis->record->scenario;

    for (uint32_t pool = 0; analysis->energy && pool < scenario->pool_count; pool++) {
        const struct energy *energy = &analysis->energy->pools[pool];

        if (!scenario->pools[pool].power.known)
            continue;
        csv_text(csv, scenario->pools[pool].name);
        csv_number(csv, energy->busy_kwh);
        csv_number(csv, energy->held_idle_kwh);
        csv_number(csv, energy->free_kwh);
        csv_number(csv, energy->unmeasured_least_kwh);
        csv_number(csv, energy->unmeasured_most_kwh);
        csv_end_row(csv);
    }
}

static void put_fair_share_rows(struct csv *csv, const struct analysis *analysis)
{
    struct fair_shares shares = fair_shares_of(analysis->record);

    for (size_t i = 0; i < shares.rows.count; i++) {
        const struct fair_share *share = &shares.rows.items[i];

        csv_text(csv, shares.scenario->quotas[share->quota].name);
        csv_text(csv, shares.scenario->pools[share->pool].name);
        csv_time(csv, shares.step_s);
        for (size_t figure = 0; figure < SHARE_FIGURE_COUNT; figure++)
            csv_number(csv, share->figures[figure]);
        csv_end_row(csv);
    }
    free(shares.rows.items);
}

static void put_held_back_rows(struct csv *csv, const struct analysis *analysis)
{
    const struct record *record = analysis->record;
    struct held_back *all = held_back_in_order(record);

    for (size_t i = 0; i < record->held_back.count; i++) {
        csv_text(csv, record->scenario->quotas[all[i].quota].name);
        csv_number(csv, all[i].limit);
        csv_text(csv, held_back_user(record->scenario, &all[i]));
        csv_number(csv, held_back_job_hours(&all[i]));
        csv_number(csv, gpu_time_hours(all[i].asked));
        csv_end_row(csv);
    }
    free(all);
}

const struct csv_table csv_tables[CSV_TABLE_COUNT] = {
    {"summary", put_summary, "scenario,variant,start_date,end,measure_from,measure_to",
     figure_names, SUMMARY_FIGURE_COUNT},
    {"settings", put_settings, "path,value", NULL, 0},
    {"quotas", put_quotas, "quota,parent,gpus", figure_names, SUMMARY_FIGURE_COUNT},
    {"ledger", put_ledger, "pool", ledger_names, LEDGER_ENTRY_COUNT},
    {"waste", put_waste, "holder,class,flags,idle_since", holder_figure_names, HOLDER_FIGURE_COUNT},
    {"samples", put_samples, "holder,time,date,held_gpus,measured_gpus,utilization", NULL, 0},
    {"evictions", put_evictions, "by,of,rule,count,lost_gpu_hours", NULL, 0},
    {"jobs", put_jobs,
     "job_id,job,user,quota,pool,module,priority,gpus,submit,duration,first_start,"
     "finish,wait,preemptions,outcome",
     NULL, 0},
    {"attempts", put_attempts,
     "job_id,job,attempt,pool,start,finish,outcome,preempted_by_id,preempted_by,rule", NULL, 0},
    {"series", put_series, "time,date,quota,pool,held_gpus,busy_gpus,unmeasured_gpus,waiting_gpus",
     NULL, 0},
    {"handbacks", put_handbacks,
     "pool,opens,ready,must_stop,closes,emptied,late,interruptions,"
     "promised_gpu_hours,usable_gpu_hours,held_gpu_hours,useful_gpu_hours",
     NULL, 0},
    {"energy", put_energy,
     "pool,busy_kwh,held_idle_kwh,free_kwh,unmeasured_least_kwh,unmeasured_most_kwh", NULL, 0},
    {"fair_shares", put_fair_share_rows, "quota,pool,step", share_figure_names, SHARE_FIGURE_COUNT},
    {"held_back", put_held_back_rows, "quota,limit_number,user,job_hours,gpu_hours", NULL, 0},
};

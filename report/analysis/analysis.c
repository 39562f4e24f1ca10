#include "report/analysis/analysis.h"

#include <assert.h>
#include <math.h>

#include "report/analysis/common/money.h"
#include "report/analysis/common/scheduler_traits.h"
#include "report/analysis/jobs/summary.h"
#include "report/analysis/waste/survey.h"

static void add_stop(struct stop_effect *effect, const struct attempt_usage *used)
{
    struct held_time time = {0};

    held_time_add(&time, used->usage.mgpus, used->forgone);
    effect->job_count++;
    effect->cut_short += time.held;
    effect->forgone += time.busy;
    effect->saved += held_time_idle(&time);
}

static void add_loss(struct analysis *analysis, struct eviction_counter *evictions,
                     const struct attempt_usage *used)
{
    enum outcome outcome = used->attempt->outcome;

    if (outcome == OUTCOME_PREEMPTED)
        evictions_add(evictions, analysis->record->scenario, used);
    if (outcome == OUTCOME_INTERRUPTED) {
        analysis->interruption_count++;
        analysis->interruption_lost += used->lost;
    }
}

static void add_ending(struct analysis *analysis, const struct attempt_usage *used)
{
    enum outcome outcome = used->attempt->outcome;

    if (outcome == OUTCOME_IDLE_STOPPED)
        add_stop(&analysis->idle_timeouts, used);
    else if (outcome == OUTCOME_TIMED_OUT)
        add_stop(&analysis->runtime_limits, used);
    else if (used->attempt->ends_job)
        add_stop(&analysis->forced_stops, used);
}

/* What is being added up in the pass over the attempts. */
struct attempt_pass {
    struct analysis *analysis;
    struct waste_survey *survey; /* or NULL */
    struct group_sums groups;
    struct eviction_counter evictions;
};

static void add_attempt(struct attempt_pass *pass, const struct attempt_usage *used)
{
    struct analysis *analysis = pass->analysis;
    const struct record *record = analysis->record;

    group_sums_add(&pass->groups, used);
    ledger_add_attempt(&analysis->pool_ledgers[used->demand->pool], used, record->measured);
    if (outcome_is_early(used->attempt->outcome) &&
        job_interval_has(pass->groups.jobs, used->attempt->job)) {
        add_loss(analysis, &pass->evictions, used);
        add_ending(analysis, used);
    } else if (earlier_service_lost_its_gpus(record, pass->groups.jobs, used->attempt)) {
        add_loss(analysis, &pass->evictions, used);
    }
    if (pass->survey)
        survey_add(pass->survey, used);
}

/* Most attempts add only their seconds to the figures: they complete a measured job within the
 * measured time, between two samples of the waste analysis. Those of one demand have the same
 * quota, pool and size, so they are summed first, and then added as one attempt.
 */
struct attempt_batch {
    const struct attempt *any;
    struct usage_totals sum;
};

/* A batch stops growing here, so that its `busy_ppm_s` cannot overflow. */
#define LONGEST_BATCH_S (INT64_MAX / 2 / PPM)

static bool adds_only_seconds(const struct attempt_pass *pass, const struct attempt *attempt)
{
    struct interval measured = pass->analysis->record->measured;

    return attempt->outcome == OUTCOME_COMPLETED && !attempt->is_move &&
           job_interval_has(pass->groups.jobs, attempt->job) &&
           attempt->start_s >= measured.from_s && attempt->finish_s < measured.to_s &&
           !(pass->survey && survey_samples(pass->survey, attempt));
}

static void add_to_batch(struct attempt_batch *batch, const struct attempt *attempt,
                         struct usage_totals totals)
{
    batch->any = attempt;
    batch->sum.held_s += totals.held_s;
    batch->sum.overhead_s += totals.overhead_s;
    batch->sum.measured_s += totals.measured_s;
    batch->sum.busy_ppm_s += totals.busy_ppm_s;
}

static void read_attempts(struct analysis *analysis, struct waste_survey *survey)
{
    const struct record *record = analysis->record;
    const struct scenario *scenario = record->scenario;
    struct attempt_pass pass = {analysis, survey, .groups = group_sums_open(record, BY_QUOTA)};
    struct attempt_batch *batches = memory_zeroed(scenario->demand_count, sizeof *batches);
    struct attempt_usage used;
    /* Costs and energy are rounded for each attempt. */
    bool may_batch = !scenario_has_prices(scenario) && !energy_is_known(scenario, NO_ID);

    for (size_t i = 0; i < record->attempts.count; i++) {
        const struct attempt *attempt = &record->attempts.items[i];
        struct attempt_batch *batch = &batches[attempt->demand];

        attempt_usage_prefetch(record, i);
        if (may_batch && adds_only_seconds(&pass, attempt) && batch->sum.held_s < LONGEST_BATCH_S) {
            add_to_batch(batch, attempt, usage_totals_of(scenario, attempt));
        } else {
            attempt_usage_read(&used, scenario, attempt);
            add_attempt(&pass, &used);
        }
    }
    for (uint32_t demand = 0; demand < scenario->demand_count; demand++) {
        if (!batches[demand].any)
            continue;
        attempt_usage_read(&used, scenario, batches[demand].any);
        used.whole = batches[demand].sum;
        add_attempt(&pass, &used);
    }
    free(batches);
    analysis->quotas = group_sums_close(&pass.groups);
    analysis->evictions = evictions_close(&pass.evictions, &analysis->eviction_count);
}

static double hours_of_leaves(const struct record *record, const gpu_time *by_quota)
{
    gpu_time sum = 0;

    for (uint32_t quota = 0; quota < record->scenario->quota_count; quota++)
        if (quota_is_leaf(record->scenario->quotas, quota))
            sum += by_quota[quota];
    return gpu_time_hours(sum);
}

/* The whole run pays for its capacity, whether jobs held it or not. */
static void charge_for_capacity(struct summary *summary, const struct record *record)
{
    const struct scenario *scenario = record->scenario;
    struct cost cost = {.is_unknown = !scenario_has_prices(scenario)};

    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        cost_add_time(&cost, &scenario->pools[pool], record->pool_times[pool].capacity);
    summary->figures[FIGURE_COST] = cost_amount(cost);
    summary->figures[FIGURE_COST_PER_YEAR] = amount_per_year(cost_amount(cost), record->measured);
}

struct analysis *analysis_create(const struct record *record, enum analysis_depth depth)
{
    uint32_t pool_count = record->scenario->pool_count;
    struct analysis *analysis = memory_zeroed(1, sizeof *analysis);
    struct error error;
    struct waste_survey *survey =
        depth == WITH_WASTE ? survey_open(record, &waste_defaults, &error) : NULL;

    analysis->record = record;
    analysis->pool_ledgers = memory_zeroed(pool_count, sizeof *analysis->pool_ledgers);
    for (uint32_t pool = 0; pool < pool_count; pool++)
        analysis->pool_ledgers[pool] = ledger_open(&record->pool_times[pool]);

    read_attempts(analysis, survey);

    for (uint32_t pool = 0; pool < pool_count; pool++)
        ledger_add(&analysis->ledger, &analysis->pool_ledgers[pool]);
    analysis->summary = analysis->quotas[ROOT_QUOTA];
    analysis->summary.figures[FIGURE_OVER_QUOTA_GPU_HOURS] =
        hours_of_leaves(record, record->over_quota);
    analysis->summary.figures[FIGURE_DENIED_GPU_HOURS] =
        record_has_denied_time(record) ? hours_of_leaves(record, record->denied) : NAN;
    charge_for_capacity(&analysis->summary, record);
    analysis->lending = lending_create(record);
    analysis->energy = energy_use_create(record, analysis->pool_ledgers);
    analysis->waste = survey ? survey_close(survey, &error) : NULL;
    assert(analysis->waste || depth == WITHOUT_WASTE); /* the defaults name nothing to be wrong */
    return analysis;
}

void analysis_destroy(struct analysis *analysis)
{
    if (!analysis)
        return;
    free(analysis->quotas);
    free(analysis->pool_ledgers);
    free(analysis->evictions);
    lending_destroy(analysis->lending);
    free(analysis->energy);
    waste_destroy(analysis->waste);
    free(analysis);
}

#include "report/analysis/analysis.h"

#include <assert.h>
#include <math.h>

#include "report/analysis/common/money.h"
#include "report/analysis/common/scheduler_traits.h"
#include "report/analysis/jobs/group_sums.h"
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

/* `survey` may be NULL. */
static void read_attempts(struct analysis *analysis, struct survey *survey)
{
    const struct record *record = analysis->record;
    struct group_sums groups = group_sums_open(record, BY_QUOTA);
    struct eviction_counter evictions = {0};
    struct attempt_usage used;

    for (size_t i = 0; i < record->attempts.count; i++) {
        attempt_usage_read_nth(&used, record, i);
        group_sums_add(&groups, &used);
        ledger_add_attempt(&analysis->pool_ledgers[used.demand->pool], &used, record->measured);
        if (outcome_is_early(used.attempt->outcome) &&
            job_range_has(groups.jobs, used.attempt->job)) {
            add_loss(analysis, &evictions, &used);
            add_ending(analysis, &used);
        } else if (earlier_service_lost_its_gpus(record, groups.jobs, used.attempt)) {
            add_loss(analysis, &evictions, &used);
        }
        if (survey)
            survey_add(survey, &used);
    }
    analysis->quotas = group_sums_close(&groups);
    analysis->evictions = evictions_close(&evictions, &analysis->eviction_count);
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
    struct survey *survey =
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

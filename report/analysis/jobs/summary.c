#include "report/analysis/jobs/summary.h"

#include <math.h>

#include "report/analysis/common/attempt_usage.h"
#include "report/analysis/common/job_figures.h"
#include "report/analysis/common/money.h"
#include "report/analysis/common/percentile.h"
#include "report/analysis/common/scheduler_traits.h"

const char *const grouping_names[GROUPING_COUNT] = {"quota", "priority", "module", "user"};

static const char *const priority_names[MAX_PRIORITY] = {"9", "8", "7", "6", "5",
                                                         "4", "3", "2", "1"};

struct figure_sums {
    /* Both are indexed by figure. For a mean, they hold the sum that is to be divided. */
    int64_t of[SUMMARY_FIGURE_COUNT];       /* counts and seconds */
    gpu_time time_of[SUMMARY_FIGURE_COUNT]; /* the figures in GPU-hours */
    struct cost held_cost, idle_cost, lost_cost, unmeasured_cost;
    uint32_t max_wait_s;
    uint32_t waited;     /* jobs whose wait is above 0 */
    uint32_t first_wait; /* where those waits begin in the list of all of them */
};

static uint32_t count_groups(const struct scenario *scenario, enum grouping grouping)
{
    const uint32_t counts[GROUPING_COUNT] = {scenario->quota_count, MAX_PRIORITY, MODULE_COUNT,
                                             scenario->table.user_count + 1};

    return counts[grouping];
}

static inline struct figure_sums *sums_of(const struct group_sums *groups, const struct job *job)
{
    const struct job_spec *spec = &groups->record->scenario->specs[job->spec];

    if (groups->is_chosen)
        return &groups->sums[groups->is_chosen[job - groups->record->scenario->table.jobs]];
    switch (groups->grouping) {
    case BY_QUOTA:
        return &groups->sums[spec->quota];
    case BY_PRIORITY:
        return &groups->sums[MAX_PRIORITY - spec->priority];
    case BY_MODULE:
        return &groups->sums[spec->module];
    default:
        return &groups->sums[user_group_of(groups->record->scenario, job)];
    }
}

static const char *group_name(const struct scenario *scenario, enum grouping grouping,
                              uint32_t group)
{
    switch (grouping) {
    case BY_QUOTA:
        return scenario->quotas[group].name;
    case BY_PRIORITY:
        return priority_names[group];
    case BY_MODULE:
        return module_names[group];
    default:
        return user_group_name(scenario, group);
    }
}

static void count_job(const struct group_sums *groups, uint32_t id)
{
    const struct job *job = scenario_job(groups->record->scenario, id);
    const struct job_result *result = &groups->record->jobs[id];
    struct figure_sums *sums = sums_of(groups, job);

    sums->of[FIGURE_JOBS]++;
    if (result->outcome == OUTCOME_REJECTED) {
        sums->of[FIGURE_REJECTED]++;
        return;
    }
    if (result->outcome == OUTCOME_COMPLETED) {
        sums->of[FIGURE_COMPLETED]++;
        sums->of[FIGURE_MEAN_JCT] += result->finish_s - job->submit_s;
    } else {
        sums->of[FIGURE_STOPPED] += outcome_is_early(result->outcome);
        sums->of[FIGURE_NEVER_STARTED] += result->first_start_s == NO_TIME_S;
    }
    sums->of[FIGURE_PREEMPTIONS] += result->preemptions;
    if (result->wait_s == 0)
        return;
    if (spec_is_service(scenario_spec(groups->record->scenario, id)))
        sums->of[FIGURE_DOWNTIME] += result->wait_s;
    sums->of[FIGURE_MEAN_WAIT] += result->wait_s;
    sums->waited++;
    sums->max_wait_s = (uint32_t)max64(sums->max_wait_s, result->wait_s);
}

/* All of its life in the measured time counts as downtime, until its attempts are taken off. */
static void count_earlier_service(struct group_sums *groups, uint32_t id)
{
    const struct record *record = groups->record;
    const struct job *job = scenario_job(record->scenario, id);
    struct interval life = {job->submit_s, job_until_s(record, id)};

    sums_of(groups, job)->of[FIGURE_DOWNTIME] += interval_overlap_s(life, record->measured);
}

static void add_earlier_service(struct group_sums *groups, const struct attempt_usage *used)
{
    struct figure_sums *sums = sums_of(groups, used->job);

    sums->of[FIGURE_DOWNTIME] -= interval_overlap_s(used->usage.held, groups->record->measured);
    sums->of[FIGURE_PREEMPTIONS] +=
        used->attempt->outcome == OUTCOME_PREEMPTED &&
        earlier_service_lost_its_gpus(groups->record, groups->jobs, used->attempt);
    sums->of[FIGURE_MOVES] += used->attempt->is_move &&
                              used->attempt->start_s >= groups->record->measured.from_s &&
                              used->attempt->start_s < groups->record->measured.to_s;
}

static struct group_sums open_groups(const struct record *record, enum grouping grouping,
                                     const bool *is_chosen)
{
    uint32_t count = is_chosen ? 2 : count_groups(record->scenario, grouping);
    struct group_sums groups = {record,
                                grouping,
                                measured_jobs(record),
                                memory_zeroed(count, sizeof *groups.sums),
                                count,
                                scenario_has_prices(record->scenario),
                                is_chosen};

    for (uint32_t job = groups.jobs.first; job < groups.jobs.end; job++)
        count_job(&groups, job);
    for (uint32_t job = 0; job < groups.jobs.first; job++)
        if (is_earlier_service(record, groups.jobs, job))
            count_earlier_service(&groups, job);
    return groups;
}

struct group_sums group_sums_open(const struct record *record, enum grouping grouping)
{
    return open_groups(record, grouping, NULL);
}

static void add_costs(struct group_sums *groups, const struct attempt_usage *used,
                      const struct held_time *time)
{
    const struct pool *pool = &groups->record->scenario->pools[used->demand->pool];
    struct figure_sums *sums = sums_of(groups, used->job);

    cost_add_time(&sums->held_cost, pool, time->held);
    cost_add_time(&sums->idle_cost, pool, held_time_idle(time));
    cost_add_time(&sums->lost_cost, pool, used->lost);
    cost_add_time(&sums->unmeasured_cost, pool, time->unmeasured);
}

void group_sums_add(struct group_sums *groups, const struct attempt_usage *used)
{
    if (is_earlier_service(groups->record, groups->jobs, used->attempt->job))
        add_earlier_service(groups, used);
    if (!job_interval_has(groups->jobs, used->attempt->job))
        return;

    struct figure_sums *sums = sums_of(groups, used->job);
    gpu_time *of = sums->time_of;
    struct held_time time = {0};

    held_time_add(&time, used->usage.mgpus, used->whole);
    sums->of[FIGURE_MOVES] += used->attempt->is_move;
    of[FIGURE_HELD_GPU_HOURS] += time.held;
    of[FIGURE_BUSY_GPU_HOURS] += time.busy;
    of[FIGURE_IDLE_GPU_HOURS] += held_time_idle(&time);
    of[FIGURE_UNMEASURED_GPU_HOURS] += time.unmeasured;
    if (groups->has_prices)
        add_costs(groups, used, &time);
    if (outcome_is_early(used->attempt->outcome)) {
        of[FIGURE_LOST_GPU_HOURS] += used->lost;
        of[FIGURE_CUT_SHORT_GPU_HOURS] += gpu_time_of(used->usage.mgpus, used->forgone.held_s);
    }
}

/* The waits above 0, group by group. A quota's are then followed by those of the quotas below it.
 */
static uint32_t *list_waits(struct group_sums *groups)
{
    uint32_t count = 0;

    for (uint32_t group = 0; group < groups->group_count; group++)
        groups->sums[group].first_wait = count += groups->sums[group].waited;

    uint32_t *waits_s = memory_resize(NULL, count, sizeof *waits_s);
    for (uint32_t job = groups->jobs.first; job < groups->jobs.end; job++) {
        uint32_t wait_s = groups->record->jobs[job].wait_s;

        if (wait_s > 0)
            waits_s[--sums_of(groups, scenario_job(groups->record->scenario, job))->first_wait] =
                wait_s;
    }
    return waits_s;
}

static void add_to_parent(struct figure_sums *parent, const struct figure_sums *child)
{
    for (enum figure figure = 0; figure < SUMMARY_FIGURE_COUNT; figure++) {
        parent->of[figure] += child->of[figure];
        parent->time_of[figure] += child->time_of[figure];
    }
    cost_add(&parent->held_cost, child->held_cost);
    cost_add(&parent->idle_cost, child->idle_cost);
    cost_add(&parent->lost_cost, child->lost_cost);
    cost_add(&parent->unmeasured_cost, child->unmeasured_cost);
    parent->waited += child->waited;
    parent->max_wait_s = (uint32_t)max64(parent->max_wait_s, child->max_wait_s);
}

static double wait_percentile(const struct figure_sums *sums, const uint32_t *waits_s,
                              unsigned percent)
{
    size_t count = (size_t)(sums->of[FIGURE_JOBS] - sums->of[FIGURE_REJECTED]);
    size_t rank = percentile_rank(count, percent);
    size_t zeroes = count - sums->waited;

    if (rank <= zeroes)
        return count ? 0 : NAN;
    return select_rank(waits_s + sums->first_wait, sums->waited, rank - zeroes, sums->max_wait_s);
}

/* A mean over no jobs is 0 / 0, which is NAN. */
static struct summary summary_of(const struct figure_sums *sums, const uint32_t *waits_s)
{
    struct summary summary;
    double *figures = summary.figures;

    for (enum figure figure = 0; figure < SUMMARY_FIGURE_COUNT; figure++)
        figures[figure] = figure_unit(figure) == UNIT_GPU_HOURS
                              ? gpu_time_hours(sums->time_of[figure])
                              : (double)sums->of[figure];

    double accepted = figures[FIGURE_JOBS] - figures[FIGURE_REJECTED];
    figures[FIGURE_MEAN_WAIT] /= accepted;
    figures[FIGURE_MEAN_JCT] /= figures[FIGURE_COMPLETED];
    figures[FIGURE_P50_WAIT] = wait_percentile(sums, waits_s, 50);
    figures[FIGURE_P95_WAIT] = wait_percentile(sums, waits_s, 95);
    figures[FIGURE_MAX_WAIT] = accepted > 0 ? (double)sums->max_wait_s : NAN;
    figures[FIGURE_OVER_QUOTA_GPU_HOURS] = figures[FIGURE_DENIED_GPU_HOURS] = NAN;
    return summary;
}

static void set_costs(double *figures, const struct group_sums *groups,
                      const struct figure_sums *sums)
{
    struct interval measured = groups->record->measured;
    bool has_prices = groups->has_prices;

    figures[FIGURE_COST] = has_prices ? cost_amount(sums->held_cost) : NAN;
    figures[FIGURE_IDLE_COST] = has_prices ? cost_amount(sums->idle_cost) : NAN;
    figures[FIGURE_LOST_COST] = has_prices ? cost_amount(sums->lost_cost) : NAN;
    figures[FIGURE_UNMEASURED_COST] = has_prices ? cost_amount(sums->unmeasured_cost) : NAN;
    figures[FIGURE_COST_PER_YEAR] = amount_per_year(figures[FIGURE_COST], measured);
    figures[FIGURE_IDLE_COST_PER_YEAR] = amount_per_year(figures[FIGURE_IDLE_COST], measured);
    figures[FIGURE_LOST_COST_PER_YEAR] = amount_per_year(figures[FIGURE_LOST_COST], measured);
}

struct summary *group_sums_close(struct group_sums *groups)
{
    const struct record *record = groups->record;
    struct summary *summaries = memory_zeroed(groups->group_count, sizeof *summaries);
    uint32_t *waits_s = list_waits(groups);

    /* Backwards, so that a quota has all its children's sums by its own turn. */
    for (uint32_t group = groups->group_count; group-- > 0;) {
        summaries[group] = summary_of(&groups->sums[group], waits_s);
        set_costs(summaries[group].figures, groups, &groups->sums[group]);
        if (!record_meters_sharing(record))
            summaries[group].figures[FIGURE_MOVES] = NAN;
        if (groups->grouping != BY_QUOTA || groups->is_chosen)
            continue;
        summaries[group].figures[FIGURE_OVER_QUOTA_GPU_HOURS] =
            gpu_time_hours(record->over_quota[group]);
        if (record_has_denied_time(record))
            summaries[group].figures[FIGURE_DENIED_GPU_HOURS] =
                gpu_time_hours(record->denied[group]);
        if (group != ROOT_QUOTA)
            add_to_parent(&groups->sums[record->scenario->quotas[group].parent],
                          &groups->sums[group]);
    }
    free(waits_s);
    free(groups->sums);
    return summaries;
}

static struct summary *summarize(struct group_sums *sums)
{
    struct attempt_usage used;

    for (size_t i = 0; i < sums->record->attempts.count; i++) {
        attempt_usage_read_nth(&used, sums->record, i);
        group_sums_add(sums, &used);
    }
    return group_sums_close(sums);
}

struct summary summary_of_jobs(const struct record *record, const bool *is_chosen)
{
    struct group_sums sums = open_groups(record, BY_QUOTA, is_chosen);
    struct summary *summaries = summarize(&sums);
    struct summary chosen = summaries[1];

    free(summaries);
    return chosen;
}

struct group *summary_groups(const struct record *record, enum grouping grouping, size_t *count)
{
    struct group_sums sums = group_sums_open(record, grouping);
    struct summary *summaries = summarize(&sums);
    struct group *groups = memory_zeroed(sums.group_count, sizeof *groups);
    *count = 0;
    for (uint32_t i = 0; i < sums.group_count; i++)
        if (grouping == BY_QUOTA || !summary_is_empty(&summaries[i]))
            groups[(*count)++] =
                (struct group){group_name(record->scenario, grouping, i), summaries[i]};
    free(summaries);
    return groups;
}

/* By how much the time with no reading could raise a figure. */
static double doubt_in(const double *figures, enum figure figure)
{
    if (figure_unit(figure) != UNIT_MONEY)
        return figures[FIGURE_UNMEASURED_GPU_HOURS];
    if (figure == FIGURE_IDLE_COST || figures[FIGURE_UNMEASURED_COST] == 0)
        return figures[FIGURE_UNMEASURED_COST];
    /* A yearly figure is scaled as the cost is, which is the cost of the capacity for a whole run.
     */
    return figures[FIGURE_UNMEASURED_COST] * figures[FIGURE_COST_PER_YEAR] / figures[FIGURE_COST];
}

struct bounds summary_bounds(const struct summary *summary, enum figure figure)
{
    const double *figures = summary->figures;
    struct bounds bounds = {figures[figure], figures[figure], false};

    if (figure_has(figure, NEEDS_READINGS) && !isnan(bounds.least)) {
        bounds.most += doubt_in(figures, figure);
        bounds.is_unknown =
            use_is_unknown(figures[FIGURE_BUSY_GPU_HOURS], figures[FIGURE_IDLE_GPU_HOURS],
                           figures[FIGURE_UNMEASURED_GPU_HOURS]);
    }
    return bounds;
}

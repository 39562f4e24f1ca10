#include "study/advise/guards.h"

#include "report/analysis/goals.h"

/* What the guards allow. docs/advise.md states each of these. */
#define WORK_SHARE 0.01
#define EVICTED_WORK_SHARE 0.001
#define P95_SHARE 0.1
#define P95_S (10.0 * MINUTE_S)
/* What a gain of 100% pays for, beyond twice the base's evictions and lost work. */
#define EVICTIONS_PER_JOB 2
#define LOST_WORK_SHARE 0.1
/* A gain in time is taken as a part of at least this, so that a few seconds never count as much. */
#define LEAST_BASE_S (10.0 * MINUTE_S)

#define LEAST_GAIN_SHARE 0.01

/* It grows slowly with the distance, so that the search has a slope to follow. */
static double shortfall_of(const struct goal *goal, struct goal_result result)
{
    double unit = figure_unit(goal->figure) == UNIT_SECONDS ? MINUTE_S : 1;
    double distance =
        fmax(fabs(result.value.least - goal->bound), fabs(result.value.most - goal->bound));

    if (result.is_met)
        return 0;
    return 0.1 * (1 + log(fmax(1, result.unmet_count))) +
           (isnan(distance) ? 1 : log1p(distance / fmax(fabs(goal->bound), unit)));
}

static void measure_goals(struct goal_list goals, const struct analysis *analysis, double *figures)
{
    for (size_t i = goals.count; i-- > 0;) {
        struct goal_result result = goal_judge(&goals.items[i], analysis);

        figures[RUN_SHORTFALL] += shortfall_of(&goals.items[i], result);
        if (!result.is_met)
            figures[RUN_MISSED_GOAL] = (double)i;
    }
}

/* A goal may name a job or bound a sum, so it has a meaning only for the whole run. */
static void measure_goals_of_whole(struct goal_list goals, const struct sample_run *run,
                                   double *figures)
{
    const struct scenario *whole = run->simulation.scenario;
    struct simulation again = {0};
    struct error error;

    figures[RUN_SHORTFALL] = figures[RUN_MISSED_GOAL] = 0;
    if (goals.count == 0 || (run->part.table.count == whole->table.count &&
                             run->part.measure.from_s == whole->measure.from_s))
        measure_goals(goals, run->simulation.analysis, figures);
    else if (simulation_run_scenario(&again, whole, &error))
        measure_goals(goals, again.analysis, figures);
    else
        figures[RUN_SHORTFALL] = (double)goals.count;
    simulation_end(&again);
}

static double busy_cut_short_hours(const struct stop_effect *effect)
{
    return gpu_time_hours(effect->forgone + stop_effect_unmeasured(effect));
}

void standard_measure(const struct standard *standard, const struct sample_run *run,
                      double *figures)
{
    const struct analysis *analysis = run->simulation.analysis;
    const double *summary = analysis->summary.figures;

    figures[RUN_FIGURE] = bounds_value(summary_bounds(&analysis->summary, standard->figure));
    figures[RUN_EVICTIONS] = summary[FIGURE_PREEMPTIONS];
    figures[RUN_JOBS] = summary[FIGURE_JOBS];
    figures[RUN_LOST_WORK] = summary[FIGURE_LOST_GPU_HOURS];
    figures[RUN_LOOPS] = (double)analysis->record->loops.count;
    figures[RUN_REJECTED] = 0;
    for (uint32_t job = 0; job < analysis->record->job_count; job++) {
        figures[RUN_LOOPS] += analysis->record->jobs[job].is_loop_limited;
        figures[RUN_REJECTED] += analysis->record->jobs[job].outcome == OUTCOME_REJECTED;
    }
    figures[RUN_NEVER_STARTED] = summary[FIGURE_NEVER_STARTED];
    figures[RUN_WORK] = summary[FIGURE_BUSY_GPU_HOURS] + summary[FIGURE_UNMEASURED_GPU_HOURS] -
                        summary[FIGURE_LOST_GPU_HOURS];
    figures[RUN_EVICTED_WORK] = busy_cut_short_hours(&analysis->forced_stops);
    figures[RUN_KILLED_WORK] = figures[RUN_EVICTED_WORK] +
                               busy_cut_short_hours(&analysis->runtime_limits) +
                               gpu_time_hours(analysis->idle_timeouts.forgone);
    measure_goals_of_whole(standard->goals, run, figures);
    for (uint32_t quota = 0; quota < standard->quota_count; quota++)
        figures[RUN_FIRST_P95 + quota] = analysis->quotas[quota].figures[FIGURE_P95_WAIT];
}

struct pairing pairing_of(const struct standard *standard, const struct tuned *own,
                          const struct tuned *other, uint32_t first, uint32_t end)
{
    size_t offset = first * standard_width(standard);

    return (struct pairing){standard, own->figures + offset, other->figures + offset, end - first};
}

static struct mean mean_of_sides(struct pairing pairing, size_t number, bool has_own,
                                 bool has_other)
{
    size_t width = standard_width(pairing.standard);
    double *values = memory_resize(NULL, pairing.count, sizeof *values);

    for (uint32_t i = 0; i < pairing.count; i++) {
        double own = pairing.own[i * width + number], other = pairing.other[i * width + number];

        values[i] = has_own && has_other ? own - other : has_own ? own : other;
    }

    struct mean mean = mean_of(values, pairing.count);
    free(values);
    return mean;
}

double pairing_own(struct pairing pairing, size_t number)
{
    return mean_of_sides(pairing, number, true, false).value;
}

double pairing_other(struct pairing pairing, size_t number)
{
    return mean_of_sides(pairing, number, false, true).value;
}

struct mean pairing_change(struct pairing pairing, size_t number)
{
    return mean_of_sides(pairing, number, true, true);
}

/* How far the mean rise in a number passes what is allowed. `sign` is -1 for a fall. Only samples
 * that are over the limit add to the margin of error.
 */
static double excess_of(struct pairing pairing, size_t number, double sign, double caution,
                        double allowed)
{
    const double rounding = 1e-9;
    struct mean change = pairing_change(pairing, number);
    size_t width = standard_width(pairing.standard);
    double over = sign * change.value - allowed, squares = 0, squares_over = 0;

    for (uint32_t i = 0; caution > 0 && change.margin > 0 && i < pairing.count; i++) {
        double own = pairing.own[i * width + number] - pairing.other[i * width + number];

        squares += isnan(own) ? 0 : pow(own - change.value, 2);
        squares_over += sign * own > allowed ? pow(own - change.value, 2) : 0;
    }
    if (squares_over > 0)
        over += caution * change.margin * sqrt(fmin(1, 2 * squares_over / squares));
    return over > rounding ? log1p(over / fmax(allowed, 1)) : 0;
}

static double rise_excess(struct pairing pairing, size_t number, double caution, double allowed)
{
    return excess_of(pairing, number, 1, caution, allowed);
}

/* On a full cluster, other jobs take the place of those that are killed, and the busy hours stay
 * the same. So the work that is cut short has limits of its own.
 */
static double work_excess(struct pairing pairing, double caution)
{
    double work = fabs(pairing_other(pairing, RUN_WORK)), allowed = WORK_SHARE * work;

    return excess_of(pairing, RUN_WORK, -1, caution, allowed) +
           rise_excess(pairing, RUN_KILLED_WORK, caution, allowed) +
           rise_excess(pairing, RUN_EVICTED_WORK, caution, EVICTED_WORK_SHARE * work);
}

/* From 0 to 1: the part of the figure that `own` removes, or of the distance to the goals. */
static double gain_of(struct pairing pairing)
{
    double least_base = figure_unit(pairing.standard->figure) == UNIT_SECONDS ? LEAST_BASE_S : 0;
    double of_figure = -pairing_change(pairing, RUN_FIGURE).value /
                       fmax(pairing_other(pairing, RUN_FIGURE), least_base);
    double of_goals =
        -pairing_change(pairing, RUN_SHORTFALL).value / pairing_other(pairing, RUN_SHORTFALL);

    return fmax(0, fmax(of_figure, of_goals)); /* fmax ignores the NAN of 0 / 0 */
}

/* Evictions and lost work may double. More than that must be in proportion to the gain. */
static double eviction_excess(struct pairing pairing, double caution)
{
    double gain = gain_of(pairing);
    double evictions = gain * EVICTIONS_PER_JOB * pairing_other(pairing, RUN_JOBS);
    double lost = gain * LOST_WORK_SHARE * fabs(pairing_other(pairing, RUN_WORK));

    return rise_excess(pairing, RUN_LOOPS, caution, 0) +
           rise_excess(pairing, RUN_EVICTIONS, caution,
                       pairing_other(pairing, RUN_EVICTIONS) + evictions) +
           rise_excess(pairing, RUN_LOST_WORK, caution,
                       pairing_other(pairing, RUN_LOST_WORK) + lost);
}

double pairing_excess(struct pairing pairing, enum guard guard, double caution)
{
    double excess = 0;

    if (set_has(pairing.standard->lifted_guards, guard))
        return 0;
    if (guard == GUARD_UNSERVED)
        return 2 * rise_excess(pairing, RUN_REJECTED, caution, 0) +
               rise_excess(pairing, RUN_NEVER_STARTED, caution, 0);
    if (guard == GUARD_WORK)
        return work_excess(pairing, caution);
    if (guard == GUARD_EVICTIONS)
        return eviction_excess(pairing, caution);
    for (size_t p95 = RUN_FIRST_P95; p95 < standard_width(pairing.standard); p95++)
        excess += rise_excess(pairing, p95, caution,
                              fmax(P95_SHARE * pairing_other(pairing, p95), P95_S));
    return excess;
}

unsigned pairing_broken_guards(struct pairing pairing)
{
    unsigned broken = 0;

    for (enum guard guard = 0; guard < GUARD_COUNT; guard++)
        if (pairing_excess(pairing, guard, 0) > 0)
            broken |= 1U << guard;
    return broken;
}

uint32_t pairing_count_met(struct pairing pairing)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < pairing.count; i++)
        count += pairing.own[i * standard_width(pairing.standard) + RUN_SHORTFALL] == 0;
    return count;
}

bool pairing_falls(struct pairing pairing, size_t number, double caution)
{
    struct mean change = pairing_change(pairing, number);

    return -change.value > fmax(0, caution * change.margin);
}

bool pairing_is_better(struct pairing pairing, double caution)
{
    return pairing_falls(pairing, RUN_FIGURE, caution) &&
           pairing_own(pairing, RUN_FIGURE) <
               (1 - LEAST_GAIN_SHARE) * pairing_other(pairing, RUN_FIGURE);
}

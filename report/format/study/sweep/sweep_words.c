/* What a sweep found, in words. */
#include <math.h>

#include "report/format/run/provenance_report.h"
#include "report/format/study/study_words.h"

static double figure_of(const struct sweep_point *point, enum figure figure)
{
    return estimate_known(&point->candidate.figures, WHOLE_RUN, figure).value;
}

/* What is unknown is not less than anything. */
static bool is_less(double value, double other)
{
    return value < other || (isnan(other) && !isnan(value));
}

const struct sweep_point *sweep_least(const struct sweep *sweep, enum figure figure)
{
    const struct sweep_point *best = NULL;

    for (size_t i = 0; i < sweep->point_count; i++) {
        const struct sweep_point *point = &sweep->points[i];

        if (point->is_unbeaten &&
            (!best || is_less(figure_of(point, figure), figure_of(best, figure))))
            best = point;
    }
    return best;
}

static struct word amount(const struct sweep *sweep, const struct sweep_point *point,
                          enum figure figure)
{
    struct word value = word_summary_figure(&point->candidate.figures.mean.summary, figure);
    struct bounds bounds = summary_bounds(&point->candidate.figures.mean.summary, figure);

    if (figure_unit(figure) == UNIT_MONEY && isnan(bounds_value(bounds)))
        return word_printf("%s unknown", figure_label(figure));
    if (figure_unit(figure) == UNIT_MONEY)
        return word_printf("%s %s%s", figure_label(figure),
                           bounds_are_wide(bounds) ? "at least " : "",
                           word_money(bounds.least, sweep->provenance.currency).text);
    return word_printf("%s %s", value.text, word_figure_name(figure).text);
}

/* The ledger counts the measured time. It describes the measured jobs only if no other job ran.
 */
static bool cuts_short_no_busy_time(const struct sweep *sweep, const struct sweep_point *point)
{
    const double *ledger = point->candidate.figures.mean.ledger_hours;
    double held = figure_of(point, FIGURE_HELD_GPU_HOURS);

    return !sweep->provenance.has_measure && ledger[LEDGER_FORGONE] == 0 &&
           fabs(ledger[LEDGER_BUSY] + ledger[LEDGER_IDLE] - held) <= 1e-9 * held;
}

static void say_point(struct prose *prose, const struct sweep *sweep,
                      const struct sweep_point *point, const char *merit)
{
    struct unserved unserved = unserved_of_summary(&point->candidate.figures.mean.summary);

    prose_say(prose, "%s %s (%s, %s", point->candidate.name, merit,
              amount(sweep, point, sweep->trade_off.wait).text,
              amount(sweep, point, sweep->trade_off.waste).text);
    if (figure_of(point, FIGURE_CUT_SHORT_GPU_HOURS) > 0 &&
        sweep->trade_off.waste != FIGURE_CUT_SHORT_GPU_HOURS)
        prose_add(prose, ", but %s%s", amount(sweep, point, FIGURE_CUT_SHORT_GPU_HOURS).text,
                  cuts_short_no_busy_time(sweep, point) ? ", none of which would have been busy"
                                                        : "");
    prose_add(prose, ").");
    say_unserved_under(prose, "it", &unserved);
}

static void say_rejecting(struct prose *prose, const struct sweep *sweep,
                          const struct sweep_point *best)
{
    double fewest = figure_of(best, FIGURE_REJECTED);
    size_t count = 0;

    for (size_t i = 0; i < sweep->point_count; i++)
        count += sweep_point_meets_goals(&sweep->points[i]) &&
                 figure_of(&sweep->points[i], FIGURE_REJECTED) > fewest;
    if (fewest > 0)
        prose_say(prose, "Every setting%s rejects jobs.",
                  sweep->has_goals ? " that meets the goals" : "");
    if (count > 0)
        prose_say(prose, "%s that %s %sjobs %s out of the running.",
                  word_counted((double)count, "setting").text, count == 1 ? "rejects" : "reject",
                  fewest > 0 ? "more " : "", count == 1 ? "is" : "are");
}

static bool is_known_for_any(const struct sweep *sweep, enum figure figure)
{
    for (size_t i = 0; i < sweep->point_count; i++)
        if (!sweep->points[i].problem &&
            (figure_unit(figure) == UNIT_MONEY
                 ? !isnan(figure_of(&sweep->points[i], figure))
                 : !summary_bounds(&sweep->points[i].candidate.figures.mean.summary, figure)
                        .is_unknown))
            return true;
    return false;
}

static void say_unbeaten(struct prose *prose, const struct sweep *sweep,
                         const struct sweep_point *quickest)
{
    struct trade_off trade_off = sweep->trade_off;
    const struct sweep_point *leanest = sweep_least(sweep, trade_off.waste);
    bool knows_wait = is_known_for_any(sweep, trade_off.wait);
    bool knows_both = knows_wait && is_known_for_any(sweep, trade_off.waste);
    size_t unbeaten = 0;

    for (size_t i = 0; i < sweep->point_count; i++)
        unbeaten += sweep->points[i].is_unbeaten;
    prose_say(prose, "%s of %s %s unbeaten on ", word_count((double)unbeaten).text,
              sweep->has_goals ? "those"
                               : word_counted((double)sweep->meeting_count, "setting").text,
              unbeaten == 1 ? "is" : "are");
    if (knows_both)
        prose_add(prose, "both %s and %s.", word_figure_name(trade_off.wait).text,
                  word_figure_name(trade_off.waste).text);
    else
        prose_add(prose, "%s alone.",
                  word_figure_name(knows_wait ? trade_off.wait : trade_off.waste).text);
    if (quickest != leanest) {
        say_point(prose, sweep, quickest, "waits least");
        say_point(prose, sweep, leanest,
                  figure_unit(trade_off.waste) == UNIT_MONEY ? "costs least" : "wastes least");
    } else if (unbeaten > 1) {
        say_point(prose, sweep, quickest, "is the first of those, which tie");
    } else {
        say_point(prose, sweep, quickest,
                  knows_both && !isnan(figure_of(quickest, trade_off.waste)) ? "is best on both"
                                                                             : "is best");
    }
}

/* Of the unbeaten points, which include `most`. */
static const struct sweep_point *most_unmeasured(const struct sweep *sweep,
                                                 const struct sweep_point *most)
{
    for (size_t i = 0; i < sweep->point_count; i++)
        if (sweep->points[i].is_unbeaten &&
            figure_of(&sweep->points[i], FIGURE_UNMEASURED_GPU_HOURS) >
                figure_of(most, FIGURE_UNMEASURED_GPU_HOURS))
            most = &sweep->points[i];
    return most;
}

static void say_lack_of_prices(struct prose *prose, const struct sweep *sweep,
                               const struct sweep_point *point)
{
    const enum figure traded[] = {sweep->trade_off.wait, sweep->trade_off.waste};

    for (size_t i = 0; i < COUNT_OF(traded); i++)
        if (figure_unit(traded[i]) == UNIT_MONEY &&
            isnan(point->candidate.figures.mean.summary.figures[traded[i]]))
            prose_say(prose, "The %s is unknown, as a pool has no price.", figure_label(traded[i]));
}

void sweep_add_verdict(struct prose *prose, const struct sweep *sweep)
{
    const struct sweep_point *quickest = sweep_least(sweep, sweep->trade_off.wait);

    if (sweep->done_count < sweep->run_count)
        prose_say(prose, "This is from only %s of %s.", word_count((double)sweep->done_count).text,
                  word_counted((double)sweep->run_count, "run").text);
    if (!quickest) {
        prose_say(prose,
                  sweep->has_goals ? "No setting meets every goal." : "No setting has figures.");
        return;
    }
    if (sweep->has_goals && sweep->meeting_count > 1)
        prose_say(
            prose, "%s of %s meet every goal.", word_count((double)sweep->meeting_count).text,
            word_counted((double)(sweep->point_count - sweep->problem_count), "setting").text);
    if (sweep->meeting_count == 1)
        say_point(prose, sweep, quickest,
                  sweep->has_goals ? "is the only setting that meets every goal"
                                   : "is the only setting that has figures");
    else
        say_unbeaten(prose, sweep, quickest);
    if (figure_has(sweep->trade_off.wait, NEEDS_READINGS) ||
        figure_has(sweep->trade_off.waste, NEEDS_READINGS))
        say_lack_of_readings(prose,
                             &most_unmeasured(sweep, quickest)->candidate.figures.mean.summary);
    say_lack_of_prices(prose, sweep, quickest);
    say_rejecting(prose, sweep, quickest);
}

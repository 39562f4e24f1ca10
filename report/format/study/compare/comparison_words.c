/* What a comparison found, in words. */
#include <math.h>
#include <string.h>

#include "report/analysis/common/money.h"
#include "report/format/run/provenance_report.h"
#include "report/format/study/study_words.h"

enum direction { DOWN, UP };

static struct mean change_in(const struct compared *compared, enum figure figure)
{
    return compared_change(compared, WHOLE_RUN, figure);
}

static bool clearly_goes(struct mean change, enum direction direction)
{
    return change_is_clear(change) && (change.value > 0) == (direction == UP);
}

static const char *verb_for(struct mean change)
{
    if (change_is_clear(change))
        return change.value < 0 ? "cuts" : "raises";
    if (isnan(change.value))
        return "has no figure to compare for";
    return change.margin > 0 ? "makes no clear difference to" : "does not change";
}

static void add_wait(struct prose *prose, const struct comparison_report *comparison,
                     const struct compared *compared, enum figure figure)
{
    struct mean change = change_in(compared, figure);
    struct word before =
        word_figure(figure, comparison->cases->candidate.figures.mean.summary.figures[figure]);
    struct word after =
        word_figure(figure, compared->candidate.figures.mean.summary.figures[figure]);
    bool look_alike = strcmp(before.text, after.text) == 0;

    prose_add(prose, "the %s", figure_label(figure));
    if (change_is_clear(change) && !look_alike)
        prose_add(prose, " from %s to %s", before.text, after.text);
    if (change.margin > 0 || (change_is_clear(change) && look_alike))
        prose_add(prose, " (%s)", word_change(figure, change).text);
}

static void say_waits(struct prose *prose, const struct comparison_report *comparison,
                      const struct compared *compared)
{
    struct mean mean = change_in(compared, FIGURE_MEAN_WAIT);
    const char *p95_verb = verb_for(change_in(compared, FIGURE_P95_WAIT));

    prose_say(prose, "%s %s ", compared->candidate.name, verb_for(mean));
    add_wait(prose, comparison, compared, FIGURE_MEAN_WAIT);
    if (strcmp(p95_verb, verb_for(mean)) != 0)
        prose_add(prose, ", and %s ", p95_verb);
    else
        prose_add(prose, change_is_clear(mean) ? " and " : " or ");
    add_wait(prose, comparison, compared, FIGURE_P95_WAIT);
    prose_add(prose, ".");
}

void add_change_effect(struct prose *prose, enum figure figure, struct mean change)
{
    const struct figure_spec *spec = &figure_specs[figure];

    prose_add(prose, "%s", word_mean(figure, (struct mean){fabs(change.value), NAN}).text);
    if (spec->noun)
        prose_add(prose, " %s%s", spec->noun, fabs(change.value) == 1 ? "" : "s");
    prose_add(prose, "%s", spec->effect);
}

/* What a policy saves or costs, other than waiting. */
static void say_effects(struct prose *prose, const struct compared *compared,
                        enum direction direction)
{
    struct figure_list all = figures_with(EVERY_FIGURE), changed = {0};

    for (size_t i = 0; i < all.count; i++)
        if (figure_specs[all.items[i]].effect &&
            clearly_goes(change_in(compared, all.items[i]), direction))
            changed.items[changed.count++] = all.items[i];
    if (changed.count == 0)
        return;
    prose_say(prose, direction == UP ? "It adds " : "It saves ");
    for (size_t i = 0; i < changed.count; i++) {
        prose_add(prose, "%s", list_joint(i, changed.count));
        add_change_effect(prose, changed.items[i], change_in(compared, changed.items[i]));
    }
    prose_add(prose, ".");
}

/* Stopping jobs lowers every wait and idle figure, so the report also states the work that it
 * prevents. */
static void say_forgone(struct prose *prose, const struct compared *compared)
{
    struct mean busy = compared->cut_short_busy_change;
    double unmeasured = compared->cut_short_unmeasured_change.value;
    bool cuts_more = clearly_goes(change_in(compared, FIGURE_CUT_SHORT_GPU_HOURS), UP);

    if (clearly_goes(busy, UP) || (cuts_more && busy.value > 0))
        prose_say(prose, "The jobs that it stops would have been busy for another %s GPU-hours.",
                  word_amount(busy.value).text);
    else if (cuts_more && unmeasured <= 0)
        prose_say(prose, busy.value == 0 ? "None of the time cut short would have been busy."
                                         : "Less of the time cut short would have been busy.");
    if (cuts_more && unmeasured > 0)
        prose_say(prose,
                  "Whether %s of the time cut short would have been busy is unknown, for lack of "
                  "readings.",
                  word_gpu_hours(unmeasured).text);
}

/* This is about the case or the base, whichever has more hours with no reading. */
static void say_readings(struct prose *prose, const struct compared *compared)
{
    bool has_more = change_in(compared, FIGURE_UNMEASURED_GPU_HOURS).value > 0;

    say_lack_of_readings(prose,
                         &(has_more ? &compared->candidate : compared->base)->figures.mean.summary);
}

static void say_late(struct prose *prose, struct mean change)
{
    if (change_is_clear(change))
        prose_say(prose, "Lent pools go back late %s %s time%s.",
                  word_mean(FIGURE_JOBS, (struct mean){fabs(change.value), NAN}).text,
                  change.value > 0 ? "more" : "fewer", fabs(change.value) == 1 ? "" : "s");
}

/* Only the evictions of same_level are measured apart. Other rules may evict in both parts. */
static void say_source_of_wait(struct prose *prose, const struct compared *compared)
{
    struct mean whole = change_in(compared, FIGURE_MEAN_WAIT);
    struct mean by_sharing = compared->wait_change_without_eviction_s;
    struct mean over = change_in(compared, FIGURE_OVER_QUOTA_GPU_HOURS);

    if (change_is_clear(over))
        prose_say(prose, "Use above quota %s by %s GPU-hours.", over.value > 0 ? "rises" : "falls",
                  word_amount(fabs(over.value)).text);
    if (isnan(by_sharing.value) || !change_is_clear(whole))
        return;
    if (by_sharing.value == whole.value)
        prose_say(prose,
                  "None of the change in mean wait comes from evictions by same_level. It comes "
                  "from who may use siblings' free GPUs, or from another setting that differs.");
    else
        prose_say(
            prose,
            "The %s in mean wait has two parts: %s from who may use siblings' free GPUs and any "
            "other setting that differs, and %s from evictions by same_level.",
            word_change(FIGURE_MEAN_WAIT, (struct mean){whole.value, NAN}).text,
            word_change(FIGURE_MEAN_WAIT, by_sharing).text,
            word_change(FIGURE_MEAN_WAIT, compared->wait_change_by_eviction_s).text);
}

/* A parent's figures are mostly its children's, so it is never the one that is named. */
static bool is_parent(const struct comparison_report *comparison, size_t base_group)
{
    return comparison->depths &&
           comparison->depths[base_group + 1] > comparison->depths[base_group];
}

/* The group whose figure goes furthest in a direction, or NO_GROUP. */
static size_t most_changed(const struct comparison_report *comparison,
                           const struct compared *compared, enum figure figure,
                           enum direction direction)
{
    size_t most = NO_GROUP;
    double furthest = 0;

    for (size_t group = 0; group < compared->change.mean.group_count; group++) {
        struct mean change = compared_change(compared, group, figure);

        if (!is_parent(comparison, compared->base_groups[group]) &&
            clearly_goes(change, direction) && fabs(change.value) > furthest) {
            most = group;
            furthest = fabs(change.value);
        }
    }
    return most;
}

size_t comparison_most_delayed(const struct comparison_report *comparison,
                               const struct compared *compared)
{
    if (compared->change.mean.group_count < 2)
        return NO_GROUP;
    return most_changed(comparison, compared, FIGURE_MEAN_WAIT, UP);
}

static bool say_most_changed(struct prose *prose, const struct comparison_report *comparison,
                             const struct compared *compared, enum figure figure,
                             enum direction direction)
{
    size_t group = most_changed(comparison, compared, figure, direction);

    if (group == NO_GROUP)
        return false;

    const char *grouping = grouping_names[comparison->grouping];
    prose_say(prose, "%c%s %s %s most in %s (%s).", grouping[0] - 'a' + 'A', grouping + 1,
              compared->change.mean.groups[group].name, direction == UP ? "pays" : "gains",
              word_figure_name(figure).text,
              word_change(figure, compared_change(compared, group, figure)).text);
    return true;
}

static void say_whose(struct prose *prose, const struct comparison_report *comparison,
                      const struct compared *compared)
{
    static const enum figure costs[] = {FIGURE_CUT_SHORT_GPU_HOURS, FIGURE_LOST_GPU_HOURS,
                                        FIGURE_DOWNTIME};

    if (compared->change.mean.group_count < 2)
        return;
    say_most_changed(prose, comparison, compared, FIGURE_MEAN_WAIT, DOWN);
    say_most_changed(prose, comparison, compared, FIGURE_MEAN_WAIT, UP);
    for (size_t i = 0; i < COUNT_OF(costs); i++)
        if (say_most_changed(prose, comparison, compared, costs[i], UP))
            break;
}

static double priced_time_s(const struct result_candidate *candidate)
{
    const double *figures = candidate->figures.mean.summary.figures;

    return figures[FIGURE_COST] / figures[FIGURE_COST_PER_YEAR] * YEAR_S;
}

/* A run with no `duration` ends with its last job, so two costs may be for different times. */
static void say_unequal_times(struct prose *prose, const struct compared *compared)
{
    double own_s = priced_time_s(&compared->candidate), base_s = priced_time_s(compared->base);

    if (fabs(own_s - base_s) >= base_s / 100)
        prose_say(prose,
                  "Compare the costs a year, because the other costs are for runs of different "
                  "lengths: %s is measured for %s, and %s for %s.",
                  compared->candidate.name, word_duration(own_s).text, compared->base->name,
                  word_duration(base_s).text);
}

static void say_money(struct prose *prose, const struct comparison_report *comparison,
                      const struct compared *compared)
{
    static const struct {
        enum figure figure;
        const char *subject;
    } costs[] = {{FIGURE_COST_PER_YEAR, "The capacity"},
                 {FIGURE_IDLE_COST_PER_YEAR, "Time held idle"},
                 {FIGURE_LOST_COST_PER_YEAR, "Lost work"}};

    for (size_t i = 0; i < COUNT_OF(costs); i++) {
        struct mean change = change_in(compared, costs[i].figure);

        if (change_is_clear(change) && fabs(change.value) >= 0.005)
            prose_say(prose, "%s costs %s %s a year.", costs[i].subject,
                      word_money(fabs(change.value), comparison->provenance.currency).text,
                      change.value > 0 ? "more" : "less");
    }
}

static void say_goals(struct prose *prose, const struct comparison_report *comparison,
                      const struct compared *compared)
{
    const struct goal_mark *miss = result_first_miss(&compared->candidate.figures.mean);

    if (miss)
        prose_say(prose, "It misses the goal %s.", miss->goal);
    else if (comparison_has_goals(comparison))
        prose_say(prose, "It meets every goal.");
}

void comparison_add_choice(struct prose *prose, const struct comparison_report *comparison)
{
    const struct compared *best = comparison_best(comparison), *base = comparison->cases;
    const struct summary *summary = &best->candidate.figures.mean.summary;
    struct unserved unserved = unserved_of_summary(summary);

    if (!compared_meets_goals(best))
        prose_say(prose, "No case meets every goal, but %s ranks first", best->candidate.name);
    else
        prose_say(prose, "%s %sranks first", best->candidate.name,
                  comparison_has_goals(comparison) ? "meets every goal and " : "");
    prose_add(prose, ", with a mean wait of %s",
              word_summary_figure(summary, FIGURE_MEAN_WAIT).text);
    if (best != base)
        prose_add(prose, " against %s under %s%s",
                  word_summary_figure(&base->candidate.figures.mean.summary, FIGURE_MEAN_WAIT).text,
                  base->candidate.name,
                  change_is_clear(change_in(best, FIGURE_MEAN_WAIT))
                      ? ""
                      : ", which is no clear difference");
    prose_add(prose, ".");
    say_unserved_under(prose, "it", &unserved);
}

void comparison_add_verdict(struct prose *prose, const struct comparison_report *comparison,
                            const struct compared *compared)
{
    say_waits(prose, comparison, compared);
    say_goals(prose, comparison, compared);
    say_effects(prose, compared, DOWN);
    say_effects(prose, compared, UP);
    say_forgone(prose, compared);
    say_money(prose, comparison, compared);
    say_unequal_times(prose, compared);
    say_readings(prose, compared);
    say_late(prose, compared->late_handbacks_change);
    say_source_of_wait(prose, compared);
    say_whose(prose, comparison, compared);
    if (!compared->has_same_jobs)
        prose_say(prose, "Its jobs are not the same as those of %s, so not all of this is policy.",
                  comparison->cases->candidate.name);
}

void comparison_describe_case(struct prose *prose, const struct compared *compared)
{
    const struct result_candidate *candidate = &compared->candidate;

    for (size_t i = 0; i < candidate->setting_count; i++) {
        if (i == 0)
            prose_say(prose, "%s sets ", candidate->name);
        prose_add(prose, "%s%s=%s%s", list_joint(i, candidate->setting_count),
                  candidate->settings[i].path, candidate->settings[i].value,
                  i + 1 == candidate->setting_count ? "." : "");
    }
    say_unserved_under(prose, candidate->name, &compared->unserved);
}

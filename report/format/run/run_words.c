#include "report/format/run/run_words.h"

#include <math.h>

#include "report/analysis/common/measured.h"
#include "report/analysis/common/own_jobs.h"
#include "report/analysis/jobs/unserved.h"
#include "report/format/run/sharing_report.h"
#include "report/format/words.h"

enum { MOST_DECIMALS = 9 };

static struct word hours_of(gpu_time time)
{
    return word_gpu_hours(gpu_time_hours(time));
}

static struct word share_of(const struct ledger *ledger, enum ledger_entry entry)
{
    return word_percent(100 * (double)ledger->entries[entry] /
                        (double)ledger->entries[LEDGER_CAPACITY]);
}

static void say_outcomes(struct prose *prose, const double *figures, struct unserved unserved)
{
    double jobs = figures[FIGURE_JOBS];
    double ended = figures[FIGURE_COMPLETED] + figures[FIGURE_STOPPED] + figures[FIGURE_REJECTED];
    const double counts[] = {figures[FIGURE_STOPPED], figures[FIGURE_REJECTED], unserved.expired,
                             unserved.cancelled,
                             jobs - ended - unserved.expired - unserved.cancelled};
    const char *const fates[] = {"stopped", "rejected", "expired", "cancelled", "unfinished"};
    bool is_open = false;

    if (figures[FIGURE_COMPLETED] == jobs) {
        prose_say(prose, "%s %s completed.", jobs == 1 ? "The" : "All",
                  jobs == 1 ? "job" : word_counted(jobs, "job").text);
        return;
    }
    prose_say(prose, "%s of %s completed", word_count(figures[FIGURE_COMPLETED]).text,
              word_counted(jobs, "job").text);
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        if (counts[i] > 0)
            prose_add(prose, "%s%s %s", is_open ? ", " : " (", word_count(counts[i]).text,
                      fates[i]);
        is_open |= counts[i] > 0;
    }
    prose_add(prose, ").");
}

static void say_waits(struct prose *prose, const double *figures)
{
    struct word longest = word_duration(figures[FIGURE_MAX_WAIT]);

    if (isnan(figures[FIGURE_MAX_WAIT]))
        return;
    if (figures[FIGURE_MAX_WAIT] == 0)
        prose_say(prose, "No job waited.");
    else if (figures[FIGURE_P95_WAIT] == 0)
        prose_say(prose, "95%% or more did not wait; the longest wait was %s.", longest.text);
    else if (figures[FIGURE_P95_WAIT] == figures[FIGURE_MAX_WAIT])
        prose_say(prose, "The mean wait was %s, and the longest %s.",
                  word_duration(figures[FIGURE_MEAN_WAIT]).text, longest.text);
    else
        prose_say(prose, "95%% waited %s or less, and the longest %s.",
                  word_duration(figures[FIGURE_P95_WAIT]).text, longest.text);
}

static void say_use(struct prose *prose, const struct ledger *ledger)
{
    const gpu_time *entries = ledger->entries;
    gpu_time held = entries[LEDGER_BUSY] + entries[LEDGER_IDLE] + entries[LEDGER_UNMEASURED];

    if (held == 0)
        return;
    if (2 * entries[LEDGER_UNMEASURED] > held) {
        prose_say(prose, "Jobs held %s of the GPU time, %s readings of utilization.",
                  word_percent(100 * (double)held / (double)entries[LEDGER_CAPACITY]).text,
                  entries[LEDGER_BUSY] > 0 ? "mostly without" : "with no");
        return;
    }
    prose_say(prose, "The GPUs were busy %s of the time, and held but idle %s.",
              share_of(ledger, LEDGER_BUSY).text, share_of(ledger, LEDGER_IDLE).text);
}

void say_verdict(struct prose *prose, const struct analysis *analysis)
{
    if (analysis->summary.figures[FIGURE_JOBS] == 0) {
        prose_say(prose, "No job was submitted%s.",
                  analysis->record->job_count ? " within the measured time" : "");
        if (analysis->summary.figures[FIGURE_DOWNTIME] > 0)
            prose_say(prose, "Services from before it were down for %s of it.",
                      word_duration(analysis->summary.figures[FIGURE_DOWNTIME]).text);
        return;
    }
    say_outcomes(prose, analysis->summary.figures, unserved_of(analysis->record));
    say_waits(prose, analysis->summary.figures);
    say_use(prose, &analysis->ledger);
}

/* The fewest decimals that leave a value on its own side of the goal's bound. */
static int decimals_to_judge(const struct goal *goal, double value)
{
    int side = (value > goal->bound) - (value < goal->bound);

    for (int decimals = 0; decimals < MOST_DECIMALS; decimals++) {
        double scale = pow(10, decimals), shown = round(value * scale) / scale;

        if ((shown > goal->bound) - (shown < goal->bound) == side &&
            fabs(shown - value) <= fabs(value) / 200)
            return decimals;
    }
    return MOST_DECIMALS;
}

/* Rounding must not make a figure look as if it were on the other side of its bound. */
struct word goal_value(const struct goal *goal, struct bounds bounds)
{
    bool is_time = figure_unit(goal->figure) == UNIT_SECONDS;
    double value = bounds.least;

    if (bounds.is_unknown)
        return word_bounds(goal->figure, bounds);
    if (bounds.most > value && !goal_is_met_by(goal, bounds))
        return word_printf("%s to %s", word_amount(value).text, word_amount(bounds.most).text);
    if (!(fabs(value - goal->bound) < 0.05 * fabs(goal->bound)))
        return word_figure(goal->figure, value);

    int decimals = decimals_to_judge(goal, value);

    if (is_time && decimals == 0)
        return word_exact_duration(llround(value));
    return word_printf("%s%s", word_fixed(value, decimals).text, is_time ? "s" : "");
}

void add_cause_of_doubt(struct prose *prose, const struct goal *goal,
                        const struct goal_result *result)
{
    double doubt = result->value.most - result->value.least;
    bool is_money = figure_unit(goal->figure) == UNIT_MONEY;

    if (result->is_met)
        return;
    if (is_money && isnan(doubt))
        prose_add(prose, " (a pool has no price)");
    else if (is_money && doubt > 0)
        prose_add(prose, " (some GPU time has no reading)");
    else if (doubt > 0)
        prose_add(prose, " (no reading for %s)", word_gpu_hours(doubt).text);
}

void add_goal_subject(struct prose *prose, const struct goal *goal,
                      const struct goal_result *result)
{
    const char *noun = goal->scope == GOAL_PRIORITY ? "priority " : "";

    prose_add(prose, "%s%s", result->subject ? noun : "",
              result->subject ? result->subject : "the run");
}

void say_goal(struct prose *prose, const struct goal *goal, const struct goal_result *result)
{
    bool is_missing = isnan(result->value.least);

    prose_say(prose, "%s: %s", goal->text, result->value.is_unknown ? "it is unknown for " : "");
    add_goal_subject(prose, goal, result);
    if (result->word)
        prose_add(prose, " has %s", result->word);
    else if (is_missing)
        prose_add(prose, " has no %s", figure_names[goal->figure]);
    else if (!result->value.is_unknown)
        prose_add(prose, " has %s", goal_value(goal, result->value).text);
    add_cause_of_doubt(prose, goal, result);
    if (result->unmet_count > 1)
        prose_add(prose, ", the worst of %s that miss it", word_count(result->unmet_count).text);
    prose_add(prose, ".");
}

struct word word_ledger_hours(const double *hours, enum ledger_entry entry)
{
    return word_bounds(FIGURE_HELD_GPU_HOURS, ledger_bounds(hours, entry));
}

/* The shortest names, and no share that would round to 0%, so that it takes one line. */
void say_ledger(struct prose *prose, const struct analysis *analysis)
{
    const struct ledger *ledger = &analysis->ledger;
    const gpu_time *entries = ledger->entries;
    const char *joint = ": ";

    if (entries[LEDGER_CAPACITY] == 0)
        return;
    prose_say(prose, "%s%s", hours_of(entries[LEDGER_CAPACITY]).text,
              record_is_partly_measured(analysis->record) ? " of measured time" : "");
    for (enum ledger_entry entry = LEDGER_BUSY; entry <= LEDGER_UNAVAILABLE; entry++) {
        if (200 * entries[entry] < entries[LEDGER_CAPACITY])
            continue;
        prose_add(prose, "%s%s %s", joint, share_of(ledger, entry).text,
                  entry == LEDGER_FREE_WHILE_WAITING ? ledger_labels[entry] : ledger_names[entry]);
        joint = ", ";
    }
    prose_add(prose, ".");
}

static void say_rules(struct prose *prose, const struct analysis *analysis)
{
    uint64_t counts[MAX_RULE_NAMES] = {0};
    const char *joint = " (";

    for (size_t i = 0; i < analysis->eviction_count; i++)
        counts[analysis->evictions[i].rule] += analysis->evictions[i].count;
    for (size_t rule = 0; rule < analysis->record->scenario->rule_name_count; rule++) {
        if (counts[rule] == 0)
            continue;
        prose_add(prose, "%s%s %s", joint, word_count((double)counts[rule]).text,
                  analysis->record->scenario->rule_names[rule]);
        joint = ", ";
    }
    prose_add(prose, ")");
}

void say_evictions(struct prose *prose, const struct analysis *analysis)
{
    const struct scenario *scenario = analysis->record->scenario;
    size_t named = count_named(analysis->eviction_count);
    uint64_t count = 0;
    gpu_time lost = 0;

    if (named == 0)
        return;
    for (size_t i = 0; i < analysis->eviction_count; i++) {
        count += analysis->evictions[i].count;
        lost += analysis->evictions[i].lost;
    }
    prose_say(prose, "%s", word_counted((double)count, "eviction").text);
    say_rules(prose, analysis);
    prose_add(prose, " lost %s of %swork%s ", hours_of(lost).text,
              record_is_partly_measured(analysis->record) ? "measured jobs' " : "",
              named < analysis->eviction_count ? ". Most often," : ":");
    for (size_t i = 0; i < named; i++) {
        const struct eviction_count *pair = &analysis->evictions[i];

        prose_add(prose, "%s%s%s evicted ", list_joint(i, named),
                  scenario->quotas[pair->by_quota].name, own_jobs_mark(scenario, pair->by_quota));
        if (pair->by_quota == pair->of_quota)
            prose_add(prose, "its own jobs");
        else
            prose_add(prose, "%s%s", scenario->quotas[pair->of_quota].name,
                      own_jobs_mark(scenario, pair->of_quota));
        prose_add(prose, " %s", word_times(pair->count).text);
    }
    prose_add(prose, ".");
    say_moves(prose, analysis);
}

static void say_timeout(struct prose *prose, const char *setting, const struct stop_effect *effect)
{
    gpu_time unmeasured = stop_effect_unmeasured(effect);

    if (effect->job_count == 0)
        return;
    prose_say(prose, "%s stopped %s", setting, word_counted(effect->job_count, "job").text);
    if (unmeasured == effect->cut_short) {
        prose_add(prose, " that wanted %s more.", hours_of(effect->cut_short).text);
        return;
    }
    prose_add(prose, ": it saved %s of idling, and cost %s of busy time",
              hours_of(effect->saved).text, word_amount(gpu_time_hours(effect->forgone)).text);
    if (unmeasured > 0)
        prose_add(prose, " and %s with no reading", word_amount(gpu_time_hours(unmeasured)).text);
    prose_add(prose, ".");
}

void say_stopped(struct prose *prose, const struct analysis *analysis)
{
    const struct stop_effect *forced = &analysis->forced_stops;

    if (analysis->interruption_count > 0)
        prose_say(prose, "%s lost %s of work.",
                  word_counted((double)analysis->interruption_count, "interruption").text,
                  hours_of(analysis->interruption_lost).text);
    say_timeout(prose, "idle_timeout", &analysis->idle_timeouts);
    say_timeout(prose, "max_runtime", &analysis->runtime_limits);
    if (forced->job_count == 0)
        return;
    prose_say(prose, "%s ended %s that wanted %s more",
              analysis->interruption_count == 0 ? "Evictions" : "Evictions and interruptions",
              word_counted(forced->job_count, "job").text, hours_of(forced->cut_short).text);
    if (forced->forgone > 0)
        prose_add(prose, ", %s of them busy", word_amount(gpu_time_hours(forced->forgone)).text);
    prose_add(prose, ".");
}

void add_job_names(struct prose *prose, const struct scenario *scenario, const struct top *jobs)
{
    size_t named = count_named(jobs->offered), parts = named + (named < jobs->offered);

    for (size_t i = 0; i < named; i++)
        prose_add(prose, "%s%s", list_joint(i, parts),
                  scenario_job_name(scenario, (uint32_t)jobs->items[i].id));
    if (named < parts)
        prose_add(prose, " and %s more", word_count((double)(jobs->offered - named)).text);
}

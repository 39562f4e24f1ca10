/* run_opening.c - the three sentences that open a run's page, and the command to run next. */
#include <math.h>

#include "report/analysis/common/measured.h"
#include "report/analysis/common/own_jobs.h"
#include "report/analysis/goals.h"
#include "report/format/html/run/sections.h"
#include "report/format/run/provenance_report.h"
#include "report/format/run/run_words.h"
#include "report/format/waste/waste_words.h"

/* A loss below this share of the capacity is not worth a change. */
#define LEAST_SHARE 0.01

/* The waits of the measured jobs that were submitted to one quota itself. */
struct own_waits {
    uint32_t quota, job_count, longest_job;
    double sum_s;
};

static double mean_wait_s(struct own_waits waits)
{
    return waits.job_count ? waits.sum_s / waits.job_count : 0;
}

/* The quota with the longest mean wait. `team_count` is set to the number of quotas that had jobs.
 */
static struct own_waits longest_waits(const struct record *record, size_t *team_count)
{
    struct own_waits *all = memory_zeroed(record->scenario->quota_count, sizeof *all);
    struct job_interval jobs = measured_jobs(record);
    struct own_waits longest = {0};

    for (uint32_t job = jobs.first; job < jobs.end; job++) {
        uint32_t quota = scenario_spec(record->scenario, job)->quota;
        struct own_waits *own = &all[quota];

        if (record->jobs[job].outcome == OUTCOME_REJECTED)
            continue;
        if (own->job_count++ == 0 ||
            record->jobs[job].wait_s > record->jobs[own->longest_job].wait_s)
            own->longest_job = job;
        own->quota = quota;
        own->sum_s += record->jobs[job].wait_s;
    }
    *team_count = 0;
    for (uint32_t quota = 0; quota < record->scenario->quota_count; quota++) {
        *team_count += all[quota].job_count > 0;
        if (mean_wait_s(all[quota]) > mean_wait_s(longest))
            longest = all[quota];
    }
    free(all);
    return longest;
}

static void add_waits(struct prose *prose, const struct record *record)
{
    const struct scenario *scenario = record->scenario;
    size_t team_count;
    struct own_waits waits = longest_waits(record, &team_count);

    if (waits.sum_s == 0) {
        prose_add(prose, prose->length ? "no job waits" : "No job waits");
        return;
    }
    if (team_count > 1)
        prose_add(prose, "%s %s%s waits longest, ", prose->length ? "team" : "Team",
                  scenario->quotas[waits.quota].name, own_jobs_mark(scenario, waits.quota));
    else
        prose_add(prose, prose->length ? "jobs wait " : "Jobs wait ");
    prose_add(prose, "%s", word_duration(mean_wait_s(waits)).text);
    if (waits.job_count > 1)
        prose_add(prose, " on average and %s at worst",
                  word_duration(record->jobs[waits.longest_job].wait_s).text);
}

static void say_finding(struct prose *prose, const struct analysis *analysis)
{
    const struct scenario *scenario = analysis->record->scenario;
    const double *figures = analysis->summary.figures;
    double unmet = 0;

    if (figures[FIGURE_JOBS] == 0) {
        say_verdict(prose, analysis);
        return;
    }
    for (size_t i = 0; i < scenario->goal_count && !analysis_has_period(analysis); i++)
        unmet += !goal_judge(&scenario->goals[i], analysis).is_met;
    if (unmet > 0)
        prose_add(prose, "%s %s not met; ", word_counted(unmet, "goal").text,
                  unmet == 1 ? "is" : "are");
    if (figures[FIGURE_REJECTED] > 0)
        prose_add(prose, "%s can never run", word_counted(figures[FIGURE_REJECTED], "job").text);
    if (figures[FIGURE_REJECTED] < figures[FIGURE_JOBS]) {
        prose_add(prose, "%s", figures[FIGURE_REJECTED] > 0 ? "; " : "");
        add_waits(prose, analysis->record);
    }
    if (figures[FIGURE_NEVER_STARTED] > 0)
        prose_add(prose, "; %s in all never started",
                  word_counted(figures[FIGURE_NEVER_STARTED], "job").text);
    prose_add(prose, ".");
}

/* With random series, the idle hours are not the teams' own, so no advice may be based on them. */
static bool has_random_series(const struct scenario *scenario)
{
    for (size_t i = 0; i < scenario->note_count; i++)
        if (note_tells_of_random_series(&scenario->notes[i]))
            return true;
    return false;
}

enum loss_remedy { REMEDY_NONE, REMEDY_RELEASE, REMEDY_SHARE, REMEDY_CHECKPOINT };

/* GPU time that a change of policy or habit could win back. */
struct loss {
    enum loss_remedy remedy;
    double hours;
    double cost;                 /* NAN without prices */
    const struct holder *holder; /* for REMEDY_RELEASE, unless it takes several */
};

static struct loss ledger_loss(const struct analysis *analysis, enum loss_remedy remedy,
                               enum ledger_entry entry)
{
    const struct scenario *scenario = analysis->record->scenario;
    struct loss loss = {remedy, .hours = ledger_hours(&analysis->ledger, entry)};

    for (uint32_t id = 0; id < scenario->pool_count; id++) {
        const struct pool *pool = &scenario->pools[id];
        double hours = ledger_hours(&analysis->pool_ledgers[id], entry);

        if (hours > 0)
            loss.cost += pool->has_price ? hours * (double)pool->price_ppm / PPM : NAN;
    }
    return loss;
}

/* The idle time of the worst under-used holder, or of all of them if no single one has
 * `least_hours`. */
static struct loss idle_loss(const struct waste *waste, double least_hours)
{
    const struct holder *worst = waste_most_idle(waste, holder_is_under_used);
    struct loss all = {.remedy = REMEDY_RELEASE};

    if (worst && worst->exact_idle_gpu_hours > least_hours)
        return (struct loss){REMEDY_RELEASE, worst->exact_idle_gpu_hours, worst->idle_cost, worst};
    for (size_t i = 0; i < waste->checked; i++) {
        if (holder_is_under_used(&waste->holders[i])) {
            all.hours += waste->holders[i].exact_idle_gpu_hours;
            all.cost += waste->holders[i].idle_cost;
        }
    }
    return all;
}

static struct loss largest_loss(const struct analysis *analysis)
{
    double least_hours = LEAST_SHARE * ledger_hours(&analysis->ledger, LEDGER_CAPACITY);
    const struct loss losses[] = {
        has_random_series(analysis->record->scenario) ? (struct loss){0}
                                                      : idle_loss(analysis->waste, least_hours),
        ledger_loss(analysis, REMEDY_SHARE, LEDGER_FREE_WHILE_WAITING),
        ledger_loss(analysis, REMEDY_CHECKPOINT, LEDGER_LOST),
    };
    struct loss largest = {REMEDY_NONE, .hours = least_hours};

    for (size_t i = 0; i < COUNT_OF(losses); i++)
        if (losses[i].hours > largest.hours)
            largest = losses[i];
    return largest;
}

/* A period has no count of the GPUs that were free while jobs waited, so it cannot rule that out.
 */
static void say_no_loss(struct prose *prose, const struct analysis *analysis)
{
    if (analysis->summary.figures[FIGURE_REJECTED] > 0)
        prose_say(prose, "Make the jobs that can never run smaller, or give them a quota and a "
                         "pool that can hold them.");
    else if (!(analysis->summary.figures[FIGURE_MAX_WAIT] > 0))
        prose_say(prose, "These jobs need no more GPUs.");
    else if (ledger_measured_share(&analysis->ledger) < 0.5 ||
             has_random_series(analysis->record->scenario))
        prose_say(prose, "Measure how busy the held GPUs are before you buy more, since idle ones "
                         "cannot be found without the jobs' own readings.");
    else if (!analysis_has_period(analysis))
        prose_say(
            prose,
            "No team leaves many GPUs mostly idle, and few stand free while jobs wait, so shorter "
            "waits need more GPUs or another order of jobs.");
}

static void say_remedy(struct prose *prose, const struct analysis *analysis)
{
    struct loss loss = largest_loss(analysis);
    double capacity_hours = ledger_hours(&analysis->ledger, LEDGER_CAPACITY);

    if (loss.remedy == REMEDY_NONE) {
        say_no_loss(prose, analysis);
        return;
    }
    if (loss.holder)
        prose_say(prose, "First ask %s to release the GPUs that it holds idle", loss.holder->label);
    else if (loss.remedy == REMEDY_RELEASE)
        prose_say(prose, "First ask the teams that hold idle GPUs to release them");
    else if (loss.remedy == REMEDY_SHARE)
        prose_say(prose,
                  "First review the quotas and queues, since GPUs stand free while jobs wait");
    else
        prose_say(prose, "First save checkpoints more often, since %s undo work",
                  analysis->interruption_count == 0 ? "evictions"
                  : analysis->eviction_count == 0   ? "interruptions"
                                                    : "evictions and interruptions");
    prose_add(prose, ": that is worth up to %s (%s of the capacity)",
              word_gpu_hours(loss.hours).text,
              word_percent(100 * loss.hours / capacity_hours).text);
    if (loss.cost > 0)
        prose_add(prose, ", which cost %s",
                  word_money(loss.cost, analysis->record->scenario->currency).text);
    prose_add(prose, ".");
}

static void say_basis(struct prose *prose, const struct analysis *analysis)
{
    const struct record *record = analysis->record;
    double unread_share = 1 - ledger_measured_share(&analysis->ledger);

    prose_say(prose,
              "This is one simulated run of %s%s over %s, and it assumes that nobody "
              "submits less when the queue is long",
              word_counted(analysis->summary.figures[FIGURE_JOBS], "job").text,
              record->scenario->has_trace ? " from a trace" : "",
              word_duration((double)(record->measured.to_s - record->measured.from_s)).text);
    if (has_random_series(record->scenario))
        prose_add(prose, "; its busy and idle hours come from other jobs' readings");
    else if (unread_share >= LEAST_SHARE)
        prose_add(prose, "; %s of the held GPU time has no reading of its use",
                  word_percent(100 * unread_share).text);
    prose_add(prose, ".");
}

void run_opening(FILE *file, const struct analysis *analysis)
{
    struct opening opening = {0};

    say_finding(&opening.finding, analysis);
    if (analysis->summary.figures[FIGURE_JOBS] > 0) {
        say_remedy(&opening.worth, analysis);
        say_basis(&opening.basis, analysis);
    }
    page_opening(file, &opening);
}

void run_next_steps(FILE *file, const struct analysis *analysis)
{
    const struct record *record = analysis->record;
    size_t team_count;
    struct own_waits waits = longest_waits(record, &team_count);
    struct prose words = {0};

    if (waits.sum_s > 0) {
        prose_add_shell_word(&words, scenario_job_name(record->scenario, waits.longest_job));
        page_paragraph(file, "item",
                       "<b>Next</b><span><code>quotasim explain SCENARIO %s</code> says why that "
                       "job waited %s.</span>",
                       words.text, word_duration(record->jobs[waits.longest_job].wait_s).text);
        prose_clear(&words);
    }
    if (largest_loss(analysis).remedy == REMEDY_RELEASE && !analysis_has_period(analysis) &&
        say_next_options(&words, analysis->waste))
        page_paragraph(file, "item",
                       "<b>Next</b><span><code>quotasim waste%s</code> looks closer at the idle "
                       "GPUs.</span>",
                       words.text);
    prose_clear(&words);
}

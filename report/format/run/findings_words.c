/* findings_words.c - sentences about particular jobs, and about a run's edges. */
#include "report/format/run/loop_report.h"
#include "report/format/run/run_words.h"
#include "report/format/run/sharing_report.h"
#include "report/format/words.h"

static void say_starved(struct prose *prose, const struct analysis *analysis,
                        const struct top *starved)
{
    const struct record *record = analysis->record;
    double never = analysis->summary.figures[FIGURE_NEVER_STARTED];
    double late = (double)starved->offered - never;
    size_t named = count_named(starved->offered);

    if (named == 0)
        return;
    if (never > 0)
        prose_say(prose, "%s never started%s", word_counted(never, "job").text,
                  late > 0 ? ", and" : "");
    if (late > 0)
        prose_say(prose, "%s waited a day or more",
                  word_counted(late, never > 0 ? "other" : "job").text);
    prose_add(prose, "%s ", named < starved->offered ? ", led by" : ":");
    for (size_t i = 0; i < named; i++) {
        uint32_t job = (uint32_t)starved->items[i].id;
        const struct job_result *result = &record->jobs[job];

        prose_add(prose, "%s%s (%s%s)", list_joint(i, named),
                  scenario_job_name(record->scenario, job), word_duration(result->wait_s).text,
                  result->outcome == OUTCOME_CANCELLED             ? ", cancelled"
                  : late > 0 && result->first_start_s == NO_TIME_S ? ", never started"
                                                                   : "");
    }
    prose_add(prose, ".");
}

static void say_loop_limited(struct prose *prose, const struct record *record,
                             const struct top *limited)
{
    add_job_names(prose, record->scenario, limited);
    if (limited->offered > 0)
        prose_add(prose, " reached the loop limit: three starts by evicting an equal or higher "
                         "priority.");
}

void say_rejection_reason(struct prose *prose, const struct scenario *scenario,
                          const struct rejection *rejection)
{
    const struct demand *demand = &scenario->demands[rejection->demand];
    const struct pool *pool = &scenario->pools[demand->pool];
    struct word limit = word_gpus(rejection->limit_mgpus);

    prose_add(prose, "asks for %s", word_devices(pool, demand->mgpus).text);
    if (rejection->cause)
        prose_add(prose, ", and %s", rejection->cause);
    else if (rejection->quota != NO_ID)
        prose_add(prose, "%s%s, but %s allows at most %s", scenario->pool_count > 1 ? " of " : "",
                  scenario->pool_count > 1 ? pool->name : "",
                  scenario->quotas[rejection->quota].name, limit.text);
    else if (demand->mgpus > rejection->limit_mgpus)
        prose_add(prose, ", but pool %s has %s", pool->name, limit.text);
    else
        prose_add(prose, " as %s of %s, which the nodes of pool %s cannot hold",
                  word_counted((double)demand->gang.workers, "worker").text,
                  word_gpus(demand->gang.worker_mgpus).text, pool->name);
}

static void say_rejected(struct prose *prose, const struct record *record, uint32_t count)
{
    size_t named = count_named(record->rejections.count);

    if (count == 0)
        return;
    prose_say(prose, "%s could never fit", word_counted(count, "job").text);
    for (size_t i = 0; i < named; i++) {
        const struct rejection *rejection = &record->rejections.items[i];

        prose_add(prose, "%s%s ", i ? "; " : ": ",
                  scenario_job_name(record->scenario, rejection->first_job));
        if (rejection->job_count > 1)
            prose_add(prose, "(and %s like it) ", word_count(rejection->job_count - 1).text);
        say_rejection_reason(prose, record->scenario, rejection);
    }
    prose_add(prose, named < record->rejections.count ? "; --json lists the rest." : ".");
}

void say_findings(struct finding_words said[FINDING_COUNT], const struct analysis *analysis)
{
    struct findings findings = findings_of(analysis->record);

    said[0] = (struct finding_words){"Stopped", STYLE_BOLD, {0}};
    say_stopped(&said[0].prose, analysis);
    said[1] = (struct finding_words){"Starved", STYLE_WARN, {0}};
    say_starved(&said[1].prose, analysis, &findings.starved);
    said[2] = (struct finding_words){"Rejected", STYLE_BAD, {0}};
    say_rejected(&said[2].prose, analysis->record, findings.rejected_count);
    said[3] = (struct finding_words){"Loops", STYLE_WARN, {0}};
    say_loop_limited(&said[3].prose, analysis->record, &findings.loop_limited);
    say_eviction_loops(&said[3].prose, analysis->record);
    said[4] = (struct finding_words){"Denied", STYLE_BOLD, {0}};
    say_denied(&said[4].prose, analysis);
    said[5] = (struct finding_words){"Limits", STYLE_BOLD, {0}};
    say_held_back(&said[5].prose, analysis->record);
    said[6] = (struct finding_words){"Stranded", STYLE_WARN, {0}};
    say_stranded(&said[6].prose, analysis);
}

void say_drain(struct prose *prose, const struct record *record)
{
    int64_t drain_s = findings_long_drain_s(record);

    if (drain_s == 0)
        return;
    prose_say(prose,
              "the run drains for %s after the last arrival, which is over a fifth of the trace's "
              "length and makes the cluster look emptier than it was; to leave that out, add "
              "`measure: {to: %s}`",
              word_duration((double)drain_s).text,
              word_exact_duration(record->end_s - drain_s + 1).text);
}

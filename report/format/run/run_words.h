/* run_words.h - a run's findings in sentences, for the terminal, JSON and pages alike.
 *
 * Each adds to `prose`, or adds nothing where there is nothing to say.
 */
#ifndef REPORT_FORMAT_RUN_RUN_WORDS_H
#define REPORT_FORMAT_RUN_RUN_WORDS_H

#include "report/analysis/goals.h"
#include "report/analysis/jobs/findings.h"
#include "report/format/prose.h"
#include "report/format/terminal.h"
#include "report/format/words.h"

/* How many of so many things a sentence names: all of a few, or two as examples. */
static inline size_t count_named(size_t count)
{
    return count <= 3 ? count : 2;
}

/* Add "a, b and c", or "a, b and 7 more". The ids of `jobs` are those of the scenario's jobs. */
void add_job_names(struct prose *prose, const struct scenario *scenario, const struct top *jobs);

/* What became of the jobs, how long they waited, and how busy the GPUs were. */
void say_verdict(struct prose *prose, const struct analysis *analysis);
/* A value of the goal's figure. */
struct word goal_value(const struct goal *goal, struct bounds bounds);
/* For a goal that is missed: the readings or prices that its figure lacks, in brackets. */
void add_cause_of_doubt(struct prose *prose, const struct goal *goal,
                        const struct goal_result *result);
/* Add the subject that a result is about: "vision", "priority 7-9", or "the run". */
void add_goal_subject(struct prose *prose, const struct goal *goal,
                      const struct goal_result *result);
void say_goal(struct prose *prose, const struct goal *goal, const struct goal_result *result);
/* One entry of a ledger, given the hours of all: "unknown" where it lacks readings. */
struct word word_ledger_hours(const double *hours, enum ledger_entry entry);
void say_ledger(struct prose *prose, const struct analysis *analysis);
void say_evictions(struct prose *prose, const struct analysis *analysis);
/* What ending jobs early cost, and for timeouts what it saved. */
void say_stopped(struct prose *prose, const struct analysis *analysis);

/* What stood out about particular jobs and quotas, each kind under its label. */
#define FINDING_COUNT 7
struct finding_words {
    const char *label;
    enum style style;
    struct prose prose;
};
void say_findings(struct finding_words said[FINDING_COUNT], const struct analysis *analysis);

/* A phrase: "asks for 16 GPUs, but lab allows at most 8". */
void say_rejection_reason(struct prose *prose, const struct scenario *scenario,
                          const struct rejection *rejection);
void say_drain(struct prose *prose, const struct record *record);

#endif

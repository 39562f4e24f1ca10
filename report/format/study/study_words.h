/* study_words.h - what the studies found in words, for the terminal, JSON and pages alike. */
#ifndef REPORT_FORMAT_STUDY_STUDY_WORDS_H
#define REPORT_FORMAT_STUDY_STUDY_WORDS_H

#include "report/format/prose.h"
#include "report/format/words.h"
#include "report/results/comparison.h"
#include "report/results/plan.h"
#include "report/results/sweep.h"

/* A figure as it stands in a sentence: "GPU-hours idle". */
struct word word_figure_name(enum figure figure);

/* "2h ±5m", or "2h" where there is no margin. */
struct word word_mean(enum figure figure, struct mean mean);
/* The same with a sign: "+2h ±5m". A change in busy or idle hours that is NAN is "unknown". */
struct word word_change(enum figure figure, struct mean change);

/* The mean of a figure without its margin, or what is known of it where it lacks readings. */
struct word word_summary_figure(const struct summary *summary, enum figure figure);
/* A sentence on how far a lack of readings leaves idle hours in doubt; or nothing. */
void say_lack_of_readings(struct prose *prose, const struct summary *summary);

/* At most two sentences on the whole comparison: which case ranks first, and what it leaves out. */
void comparison_add_choice(struct prose *prose, const struct comparison_report *comparison);
/* Add the size of a change in a figure that has an `effect`: "3 jobs stopped early". */
void add_change_effect(struct prose *prose, enum figure figure, struct mean change);
/* The group whose mean wait rises most, and clearly; or NO_GROUP. It is never a parent quota. */
size_t comparison_most_delayed(const struct comparison_report *comparison,
                               const struct compared *compared);
/* What sets a case apart from the base, and the jobs that it leaves unserved; or nothing. */
void comparison_describe_case(struct prose *prose, const struct compared *compared);
/* Add a few sentences on one case other than the base: its gains, its costs, and whose they are. */
void comparison_add_verdict(struct prose *prose, const struct comparison_report *comparison,
                            const struct compared *compared);

/* The first of the unbeaten points that have least of a figure, or NULL. */
const struct sweep_point *sweep_least(const struct sweep *sweep, enum figure figure);
/* Add a few sentences on the unbeaten settings. */
void sweep_add_verdict(struct prose *prose, const struct sweep *sweep);

#define PLANNED_VARIANT "planned"

/* Add a clause that says why a value is not enough. */
void trial_add_faults(struct prose *prose, const struct plan_search *search,
                      const struct plan_trial *trial);

/* " of pool a100" for a split in a scenario with several pools; else empty. */
struct word plan_word_split_pool(const struct plan *plan);

/* At most three sentences in a buyer's words: what to buy, what it costs, and what is assumed. They
 * are about plan_advised, whose tables and variant a report should show. */
void plan_say_opening(struct opening *opening, const struct plan *whole);
/* The same as one paragraph. */
void plan_add_decision(struct prose *prose, const struct plan *whole);
/* Then a few with paths and flags: the answer, what decides it, and anything that qualifies it. */
void plan_add_details(struct prose *prose, const struct plan *plan);
/* The decision and the details together. */
void plan_add_verdict(struct prose *prose, const struct plan *plan);
/* A warning, where more demand seems to need less than the demand that was recorded; or nothing. */
void plan_add_lower_need(struct prose *prose, const struct plan *whole);

#endif

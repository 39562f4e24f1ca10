/* telling.h - a story's sentences, which its text and its JSON share. */
#ifndef REPORT_FORMAT_STORY_TELLING_H
#define REPORT_FORMAT_STORY_TELLING_H

#include "report/analysis/story/reasons.h"
#include "report/format/json.h"
#include "report/format/prose.h"
#include "report/format/terminal.h"
#include "report/format/words.h"

/* A time in the run, in a form that --at reads: from the start, or a date if the run is long. */
struct word word_moment(const struct record *record, int64_t at_s);

/* "4 GPUs", with "of pool a100" where there are several. */
void tell_demand(struct prose *prose, const struct scenario *scenario, uint32_t demand);
/* "priority 4", after the partition and the QOS where the job names them. */
void tell_priority(struct prose *prose, const struct job_spec *spec);
/* "train (quota vision, priority 4)" */
void tell_job(struct prose *prose, const struct scenario *scenario, uint32_t job);

/* What an event's job does, with no subject: "starts on 4 GPUs". Nothing for an event that another
 * one already tells of.
 */
void tell_event(struct prose *prose, const struct story *story, const struct story_event *told);
/* What follows "waits": the pool, if there are several, then a colon and the reason. */
void tell_wait(struct prose *prose, const struct story *story, const struct wait *wait);
/* What became of a running job, and why, as a phrase. */
void tell_fate(struct prose *prose, const struct story *story, const struct story_candidate *told);
/* Whole sentences: what the job is and how it fared; and what it does at the story's `at_s`. */
void tell_verdict(struct prose *prose, const struct story *story);
void tell_state(struct prose *prose, const struct story *story);

/* The one word that JSON has for a reason. */
const char *wait_reason_name(const struct wait *wait);

/* The cause of the job's whole wait: as a section of text, and as the member "cause". */
void cause_print(const struct terminal *terminal, const struct story *story);
void cause_put_json(struct json_writer *json, const struct story *story);

/* One sentence of a story, about an event, a reason for waiting, a slice or a change. */
struct sentence {
    int64_t at_s;
    size_t order;
    const char *kind;
    uint32_t job; /* whom it is about, or NO_ID */
    char *text;
    const struct story_event *event; /* or NULL */
    const struct reason *reason;     /* or NULL */
};

struct narrative {
    VEC(struct sentence) sentences; /* by time */
    struct reasons reasons;
};

struct narrative narrative_make(const struct story *story);
void narrative_print(const struct terminal *terminal, const struct story *story);
void narrative_free(struct narrative *narrative);

#endif

/* story.h - what the engine says of a job, or of a whole small run, collected as it runs.
 *
 * Create a story, give its `observer` to the run, then finish it with the run's record.
 */
#ifndef REPORT_ANALYSIS_STORY_STORY_H
#define REPORT_ANALYSIS_STORY_STORY_H

#include "model/observer.h"

/* A timeline follows no more than this. */
enum { TIMELINE_JOBS = 100, TIMELINE_EVENTS = 1000 };

struct story_event {
    struct event event;     /* whose `attempt` is NULL: see the copy */
    struct attempt attempt; /* as it ended if `has_left`; all zeroes if the event has none */
    bool has_left;
};

/* Seconds through which a reason for waiting, with all its numbers, stayed the same. */
struct stretch {
    struct wait wait; /* from its `at_s` */
    int64_t to_s;
    size_t events_before; /* how many of the story's */
};

struct story_candidate {
    struct appraisal candidate; /* whose `attempt` is NULL: see the copy */
    struct attempt attempt;
};

struct story {
    struct observer observer;
    const struct record *record;            /* borrowed */
    uint32_t job;                           /* NO_ID for a timeline */
    int64_t at_s;                           /* the second that is looked at closely, or NO_TIME_S */
    VEC(struct story_event) events;         /* the job's own, and those of its victims */
    int64_t cut_at_s;                       /* a timeline has no events after it; else NEVER_S */
    VEC(struct stretch) stretches;          /* by start */
    VEC(struct story_candidate) candidates; /* at `at_s`; the nearest to eviction first */

    VEC(size_t) leaving; /* evictions, in `events`, whose victim is still there */
    VEC(size_t) open;    /* in `stretches`: the latest for each pool, while the job waits */
    size_t told_count;   /* how many pools have been told of in second `told_s` */
    int64_t told_s;
};

struct story *story_of_job(uint32_t job, int64_t at_s);
struct story *story_of_run(void);
void story_finish(struct story *story, const struct record *record);
void story_destroy(struct story *story);

/* The quota whose limit a wait names, or NO_ID. */
uint32_t wait_quota(const struct wait *wait);

/* Have two waits the same reason, at the same quota? Their numbers may differ. */
bool wait_has_same_reason(const struct wait *a, const struct wait *b);

/* Do two waits differ only in their time? */
bool wait_says_the_same(const struct wait *a, const struct wait *b);

/* The attempt of the story's job that holds GPUs during `at_s`, or NULL. */
const struct attempt *story_attempt_at(const struct story *story);
/* The job that evicts it in that second, or NO_ID. */
uint32_t story_preemptor_at(const struct story *story);
/* GPU time that an attempt which has left lost, and that all of the job's did. */
gpu_time story_event_lost(const struct story *story, const struct story_event *told);
gpu_time story_lost(const struct story *story);

#endif

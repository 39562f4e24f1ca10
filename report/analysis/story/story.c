#include "report/analysis/story/story.h"

#include <string.h>

#include "report/analysis/common/attempt_usage.h"

static bool is_eviction(const struct event *event)
{
    return event->kind == EVENT_EVICTED || event->kind == EVENT_UNDONE;
}

static bool is_followed(struct story *story, const struct event *event)
{
    if (story->job != NO_ID)
        return event->job == story->job || (is_eviction(event) && event->by == story->job);
    if (story->events.count == TIMELINE_EVENTS)
        story->cut_at_s = min64(story->cut_at_s, event->at_s);
    return event->job < TIMELINE_JOBS && event->at_s <= story->cut_at_s;
}

/* What an eviction cost is known only once the victim has left. */
static void complete_eviction(struct story *story, const struct attempt *attempt)
{
    for (size_t i = 0; i < story->leaving.count; i++) {
        struct story_event *eviction = &story->events.items[story->leaving.items[i]];

        if (eviction->event.job == attempt->job) {
            eviction->attempt = *attempt;
            eviction->has_left = true;
            story->leaving.items[i] = story->leaving.items[--story->leaving.count];
            return;
        }
    }
}

static void stop_waiting(struct story *story, int64_t at_s)
{
    for (size_t i = 0; i < story->open.count; i++)
        story->stretches.items[story->open.items[i]].to_s = at_s;
    story->open.count = 0;
}

static void on_event(void *context, const struct event *event)
{
    struct story *story = context;
    struct story_event kept = {.event = *event};

    if (event->kind == EVENT_LEFT)
        complete_eviction(story, event->attempt);
    if (!is_followed(story, event))
        return;
    if (event->job == story->job)
        stop_waiting(story, event->at_s);
    if (event->kind == EVENT_EVICTED)
        vec_push(&story->leaving, story->events.count);
    if (event->attempt)
        kept.attempt = *event->attempt;
    kept.event.attempt = NULL;
    kept.has_left = event->kind == EVENT_LEFT;
    vec_push(&story->events, kept);
}

uint32_t wait_quota(const struct wait *wait)
{
    return wait->kind == WAIT_QUOTA_FULL || wait->kind == WAIT_POLICY ? wait->quota : NO_ID;
}

bool wait_has_same_reason(const struct wait *a, const struct wait *b)
{
    return a->kind == b->kind && wait_quota(a) == wait_quota(b) &&
           (a->kind != WAIT_POLICY || strcmp(a->reason, b->reason) == 0);
}

/* The engine also gives numbers that have no bearing on the kind of wait, and those may change. */
bool wait_says_the_same(const struct wait *a, const struct wait *b)
{
    if (a->kind != b->kind || a->demand != b->demand)
        return false;
    if (a->kind == WAIT_BEHIND || a->kind == WAIT_WOULD_DELAY)
        return a->head == b->head && a->count == b->count && a->until_s == b->until_s;
    if (a->kind == WAIT_POLICY && strcmp(a->text, b->text) != 0)
        return false;
    if (a->kind < WAIT_QUOTA_FULL)
        return a->until_s == b->until_s;
    if (a->no_victims != b->no_victims || a->candidate_mgpus != b->candidate_mgpus)
        return false;
    if (a->kind == WAIT_QUOTA_FULL)
        return a->quota == b->quota && a->used_mgpus == b->used_mgpus &&
               a->limit_mgpus == b->limit_mgpus;
    return a->free_mgpus == b->free_mgpus && a->down_mgpus == b->down_mgpus &&
           (a->kind == WAIT_POOL_FULL || a->largest_mgpus == b->largest_mgpus);
}

static void on_wait(void *context, const struct wait *wait)
{
    struct story *story = context;

    if (wait->at_s != story->told_s)
        story->told_count = 0;
    story->told_s = wait->at_s;

    size_t place = story->told_count++;

    /* These two are the same in every pool. */
    if (place > 0 && (wait->kind == WAIT_REQUEUE_DELAY || wait->kind == WAIT_VICTIMS_GRACE))
        return;
    if (place < story->open.count) {
        struct stretch *latest = &story->stretches.items[story->open.items[place]];

        if (wait_says_the_same(&latest->wait, wait))
            return;
        latest->to_s = wait->at_s;
        story->open.items[place] = story->stretches.count;
    } else {
        vec_push(&story->open, story->stretches.count);
    }
    vec_push(&story->stretches, (struct stretch){*wait, NEVER_S, story->events.count});
}

static void on_candidate(void *context, const struct appraisal *candidate)
{
    struct story *story = context;
    struct story_candidate kept = {*candidate, *candidate->attempt};

    kept.candidate.attempt = NULL;
    vec_push(&story->candidates, kept);
}

struct story *story_of_run(void)
{
    struct story *story = memory_zeroed(1, sizeof *story);

    story->observer = (struct observer){
        .context = story, .event = on_event, .job = NO_ID, .candidates_at_s = NO_TIME_S};
    story->job = NO_ID;
    story->at_s = story->told_s = NO_TIME_S;
    story->cut_at_s = NEVER_S;
    return story;
}

struct story *story_of_job(uint32_t job, int64_t at_s)
{
    struct story *story = story_of_run();

    story->job = story->observer.job = job;
    story->at_s = story->observer.candidates_at_s = at_s;
    story->observer.wait = on_wait;
    story->observer.candidate = at_s == NO_TIME_S ? NULL : on_candidate;
    return story;
}

static int compare_nearness(const void *left, const void *right)
{
    const struct story_candidate *a = left, *b = right;

    if (a->candidate.fate != b->candidate.fate)
        return a->candidate.fate > b->candidate.fate ? -1 : 1;
    return (a->attempt.job > b->attempt.job) - (a->attempt.job < b->attempt.job);
}

void story_finish(struct story *story, const struct record *record)
{
    story->record = record;
    stop_waiting(story, record->end_s);
    if (story->candidates.count > 1)
        qsort(story->candidates.items, story->candidates.count, sizeof *story->candidates.items,
              compare_nearness);
}

void story_destroy(struct story *story)
{
    if (!story)
        return;
    free(story->events.items);
    free(story->stretches.items);
    free(story->candidates.items);
    free(story->leaving.items);
    free(story->open.items);
    free(story);
}

const struct attempt *story_attempt_at(const struct story *story)
{
    for (size_t i = 0; i < story->record->attempts.count; i++) {
        const struct attempt *attempt = &story->record->attempts.items[i];

        if (attempt->job == story->job && attempt->start_s <= story->at_s &&
            story->at_s < attempt->finish_s)
            return attempt;
    }
    return NULL;
}

uint32_t story_preemptor_at(const struct story *story)
{
    for (size_t i = 0; i < story->events.count; i++) {
        const struct event *event = &story->events.items[i].event;

        if (is_eviction(event) && event->job == story->job && event->at_s == story->at_s)
            return event->by;
    }
    return NO_ID;
}

gpu_time story_event_lost(const struct story *story, const struct story_event *told)
{
    struct attempt_usage used;

    attempt_usage_read(&used, story->record->scenario, &told->attempt);
    return used.lost;
}

gpu_time story_lost(const struct story *story)
{
    gpu_time lost = 0;

    for (size_t i = 0; i < story->events.count; i++)
        if (story->events.items[i].event.kind == EVENT_LEFT)
            lost += story_event_lost(story, &story->events.items[i]);
    return lost;
}

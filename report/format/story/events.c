/* The engine's events, in words. */
#include "report/format/story/telling.h"

#include "model/usage.h"
#include "report/format/run/run_words.h"

static void tell_arrival(struct prose *prose, const struct scenario *scenario, uint32_t job)
{
    const struct job_spec *spec = scenario_spec(scenario, job);

    prose_add(prose, "arrives in quota %s (%s, ", scenario->quotas[spec->quota].name,
              module_names[spec->module]);
    tell_priority(prose, spec);
    prose_add(prose, ") and asks for %s on ",
              word_exact_duration(scenario_job(scenario, job)->duration_s).text);
    for (uint32_t i = 0; i < spec->demand_count; i++) {
        prose_add(prose, "%s", i > 0 ? ", or else " : "");
        tell_demand(prose, scenario, spec->first_demand + i);
    }
}

static void tell_start(struct prose *prose, const struct scenario *scenario,
                       const struct attempt *attempt)
{
    prose_add(prose, "starts%s%s on ", attempt->number > 1 ? " again" : "",
              attempt->is_spot ? " as a spot job" : "");
    tell_demand(prose, scenario, attempt->demand);
    if (attempt->progress_s > 0)
        prose_add(prose, ", from its checkpoint at %s of progress",
                  word_exact_duration(attempt->progress_s).text);
    if (attempt->startup_s > 0)
        prose_add(prose, ", with %s of start-up", word_exact_duration(attempt->startup_s).text);
}

static struct word word_work(gpu_time time, int64_t mgpus)
{
    int64_t length_s = (int64_t)((time / mgpus + PPM / 2) / PPM);

    return word_exact_duration(length_s);
}

/* A sentence on what an attempt that was cut off cost its job. */
static void tell_cost(struct prose *prose, const struct scenario *scenario,
                      const struct attempt *attempt)
{
    struct usage usage = usage_of(scenario, attempt);
    const char *name = scenario_job_name(scenario, attempt->job);
    gpu_time lost = usage_lost(&usage);

    if (spec_is_service(usage.spec)) {
        prose_add(prose, attempt->ends_job ? ". That ends %s" : ". %s stops serving", name);
    } else if (attempt->ends_job) {
        prose_add(prose, ". That ends %s, with %s of its %s of work done", name,
                  word_work(usage_progress(&usage), usage.mgpus).text,
                  word_exact_duration(usage.duration_s).text);
    } else if (lost == 0) {
        prose_add(prose, ". No work is lost");
    } else {
        prose_add(prose, ". Work lost: %s (%s)", word_work(lost, usage.mgpus).text,
                  word_gpu_hours(gpu_time_hours(lost)).text);
        if (usage.spec->checkpoint_s == 0)
            prose_add(prose, ", since %s has no checkpoint", name);
        else if (usage_kept_s(&usage) == 0)
            prose_add(prose, ", since %s had not reached its first checkpoint", name);
        else
            prose_add(prose, "; a checkpoint keeps %s",
                      word_exact_duration(usage_kept_s(&usage)).text);
    }
}

static void tell_eviction(struct prose *prose, const struct story *story,
                          const struct story_event *told)
{
    const struct scenario *scenario = story->record->scenario;
    const struct event *event = &told->event;
    bool is_preemptor = event->job != story->job && event->by == story->job;
    int64_t grace_s = scenario_spec(scenario, event->job)->grace_s;

    if (event->kind == EVENT_UNDONE)
        prose_add(prose, is_preemptor ? "takes the place of " : "gives its place up to ");
    else
        prose_add(prose, is_preemptor ? "evicts " : "is evicted by ");
    tell_job(prose, scenario, is_preemptor ? event->job : event->by);
    prose_add(prose, " under the %s rule", scenario->rule_names[event->rule]);
    if (event->kind == EVENT_UNDONE) {
        prose_add(prose, ". %s started in this very second, so its start is undone at no cost",
                  scenario_job_name(scenario, event->job));
        return;
    }
    if (grace_s > 0)
        prose_add(prose, ", with %s of grace", word_exact_duration(grace_s).text);
    if (told->has_left && told->attempt.outcome == OUTCOME_PREEMPTED)
        tell_cost(prose, scenario, &told->attempt);
}

static const char *interruption_cause(const struct record *record, const struct attempt *attempt)
{
    uint32_t pool = record->scenario->demands[attempt->demand].pool;

    for (size_t i = 0; i < record->slice_changes.count; i++) {
        const struct slice_change *change = &record->slice_changes.items[i];

        if (change->job == attempt->job && change->at_s == attempt->finish_s &&
            change->state == SLICE_CREATION_FAILED)
            return "its slice could not be formed";
    }
    for (size_t i = 0; i < record->handbacks.count; i++) {
        const struct handback *handback = &record->handbacks.items[i];

        if (handback->pool == pool && handback->loan.stop_s == attempt->finish_s - attempt->grace_s)
            return "the pool's window has closed";
    }
    return record->scenario->pools[pool].kind == POOL_CUBES ? "one of its hosts is down"
                                                            : "one of its nodes is down";
}

static void tell_leaving(struct prose *prose, const struct record *record,
                         const struct attempt *attempt)
{
    const struct job_spec *spec = scenario_spec(record->scenario, attempt->job);
    struct word held = word_exact_duration(attempt->finish_s - attempt->start_s);

    if (attempt->outcome == OUTCOME_COMPLETED) {
        prose_add(prose, "completes, %s after it started", held.text);
    } else if (attempt->outcome == OUTCOME_PREEMPTED && attempt->grace_s > 0) {
        prose_add(prose, "leaves, its grace being over");
    } else if (attempt->outcome == OUTCOME_TIMED_OUT) {
        prose_add(prose, "reaches its max_runtime of %s", held.text);
    } else if (attempt->outcome == OUTCOME_IDLE_STOPPED) {
        prose_add(prose, "is stopped by its idle_timeout, after %s below %s%%",
                  word_exact_duration(spec->idle_timeout_s).text,
                  word_exact((double)spec->idle_threshold_ppm / PERCENT_PPM).text);
    } else if (attempt->outcome == OUTCOME_INTERRUPTED) {
        prose_add(prose, "is interrupted: %s", interruption_cause(record, attempt));
    }
    if (attempt->outcome == OUTCOME_TIMED_OUT || attempt->outcome == OUTCOME_IDLE_STOPPED ||
        attempt->outcome == OUTCOME_INTERRUPTED)
        tell_cost(prose, record->scenario, attempt);
}

static void tell_rejection(struct prose *prose, const struct record *record, uint32_t job)
{
    const struct job_spec *spec = scenario_spec(record->scenario, job);
    const char *joint = ":";

    prose_add(prose, "is rejected, since it would not fit even in an empty cluster");
    for (size_t i = 0; i < record->rejections.count; i++) {
        const struct rejection *rejection = &record->rejections.items[i];

        if (rejection->demand - spec->first_demand >= spec->demand_count)
            continue;
        prose_add(prose, "%s it ", joint);
        say_rejection_reason(prose, record->scenario, rejection);
        joint = ";";
    }
}

static void tell_end(struct prose *prose, const struct record *record, uint32_t job)
{
    if (record->jobs[job].outcome == OUTCOME_REJECTED)
        tell_rejection(prose, record, job);
    else if (record->jobs[job].outcome == OUTCOME_EXPIRED)
        prose_add(prose, "expires: its lifetime ends while it is not serving");
    else if (record->jobs[job].outcome == OUTCOME_CANCELLED)
        prose_add(prose, "is cancelled: it has not started within its cancel_after of %s",
                  word_exact_duration(scenario_spec(record->scenario, job)->cancel_after_s).text);
}

void tell_event(struct prose *prose, const struct story *story, const struct story_event *told)
{
    const struct scenario *scenario = story->record->scenario;

    switch (told->event.kind) {
    case EVENT_ARRIVED:
        tell_arrival(prose, scenario, told->event.job);
        break;
    case EVENT_STARTED:
        tell_start(prose, scenario, &told->attempt);
        break;
    case EVENT_EVICTED:
    case EVENT_UNDONE:
        tell_eviction(prose, story, told);
        break;
    case EVENT_RESERVED:
        prose_add(prose, "has ");
        tell_demand(prose, scenario, told->event.demand);
        prose_add(prose, " set aside until its victims have left");
        break;
    case EVENT_CANCELLED:
        prose_add(prose, "goes back to its queue: the room set aside for it is down or closed");
        break;
    case EVENT_LEFT:
        tell_leaving(prose, story->record, &told->attempt);
        break;
    case EVENT_RETURNED:
        break;
    case EVENT_ENDED:
        tell_end(prose, story->record, told->event.job);
        break;
    }
}

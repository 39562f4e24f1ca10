#include "sim/sim.h"

#include "sim/allocations.h"
#include "sim/changes.h"
#include "sim/handover.h"
#include "sim/jobs.h"
#include "sim/lifecycle.h"
#include "sim/lookahead.h"
#include "sim/setup.h"
#include "sim/slices.h"

#define MOST_RESTARTS 100000000
#define SECONDS_BETWEEN_PROGRESS 8192
#define SECONDS_BETWEEN_CHECKS 256 /* it divides the above */

static void end_what_is_due(struct engine *engine)
{
    for (struct timer timer; timers_take(&engine->timers, &engine->timers.due_ends, &timer);)
        if (engine->cluster->jobs[timer.job])
            lifecycle_end_if_due(engine, engine->cluster->jobs[timer.job]);
}

static void wake(struct engine *engine, struct job_state *job, enum timer_kind kind)
{
    struct allocation *allocation = job->allocation;

    if (kind == TIMER_RETURN) {
        engine_tell(engine, (struct event){.kind = EVENT_RETURNED, .job = job->id});
        job_enqueue(engine, job);
    } else if (kind == TIMER_PREEMPTIBLE && allocation && allocation->state == ALLOCATION_RUNNING &&
               allocation->attempt.start_s + job->spec->min_runtime_s == engine_now_s(engine)) {
        allocation_make_preemptible(engine, allocation);
    } else if (kind == TIMER_ACTIVATED) {
        slices_note(engine->slices, job);
    }
}

static void fill_queues(struct engine *engine)
{
    for (struct timer timer; timers_take(&engine->timers, &engine->timers.due_others, &timer);)
        if (engine->cluster->jobs[timer.job])
            wake(engine, engine->cluster->jobs[timer.job], timer.kind);
    while (engine->next_arrival_s == engine_now_s(engine)) {
        struct job_state *job = job_arrive(engine);

        lookahead_arrivals(engine);
        if (job)
            job_enqueue(engine, job);
    }
}

static bool wants_candidates(const struct engine *engine)
{
    return engine->observer && engine->observer->candidate &&
           engine->observer->candidates_at_s == engine_now_s(engine);
}

static void apply_decisions(struct engine *engine)
{
    struct scheduler *scheduler = engine->scheduler;

    for (struct decision decision; scheduler->ops->decide(scheduler, &decision);) {
        if (wants_candidates(engine) && decision.job->id == engine->observer->job &&
            decision.victims && decision.victims->count > 0 && scheduler->ops->explain_victims)
            scheduler->ops->explain_victims(scheduler, &decision, engine->observer);
        lifecycle_apply(engine, &decision);
    }
}

/* Tell the observer why its job holds no GPUs, if that is so. */
static void explain_wait(struct engine *engine)
{
    const struct observer *observer = engine->observer;
    const struct job_state *job =
        observer->job < engine->arrived_count ? engine->cluster->jobs[observer->job] : NULL;
    struct wait wait = {.at_s = engine_now_s(engine)};

    if (!job || (job->allocation && job->allocation->state != ALLOCATION_RESERVED))
        return;
    if (job->is_queued) {
        engine->scheduler->ops->explain_wait(engine->scheduler, job, wants_candidates(engine),
                                             observer);
        return;
    }
    if (job->allocation) {
        wait.kind = WAIT_VICTIMS_GRACE;
        wait.demand = job->allocation->attempt.demand;
        wait.until_s = handover_due_s(job->allocation->handover);
        wait.count = (uint32_t)job->allocation->handover->victims.count;
    } else {
        wait.kind = WAIT_REQUEUE_DELAY;
        wait.demand = engine->record->jobs[job->id].demand;
        wait.until_s = job->returns_s;
    }
    observer->wait(observer->context, &wait);
}

/* Most jobs start when they arrive, so the meter is told only about those that did not. */
static void count_arrivals_that_wait(struct engine *engine, uint32_t first)
{
    for (uint32_t id = first; id < engine->arrived_count; id++) {
        struct job_state *job = engine->cluster->jobs[id];

        if (job && (!job->allocation || job->allocation->state == ALLOCATION_RESERVED))
            job_count_as_waiting(engine, job, true);
    }
}

/* Steps 2 to 4 of sim.h. */
static void finish_second(struct engine *engine)
{
    uint32_t first_arrival = engine->arrived_count;

    if (engine->next_change_s <= engine_now_s(engine))
        changes_apply(engine);
    if (engine->emptied.count > 0)
        handovers_complete(engine);
    fill_queues(engine);
    apply_decisions(engine);
    count_arrivals_that_wait(engine, first_arrival);
    meter_end_second(&engine->meter);
    slices_end_second(engine->slices);
    if (engine->observer && engine->observer->wait)
        explain_wait(engine);
}

static int64_t next_event_s(const struct engine *engine)
{
    int64_t next_s = min64(min64(engine->next_arrival_s, engine->timers.next_s),
                           min64(engine->next_change_s, engine->scenario->duration_s));

    if (engine->observer && engine->observer->candidate &&
        engine->observer->candidates_at_s > engine_now_s(engine))
        next_s = min64(next_s, engine->observer->candidates_at_s);
    return min64(next_s, engine->scheduler->ops->next_wake_s(engine->scheduler));
}

static bool check_in(const struct engine *engine, const struct sim_options *options,
                     struct sim_effort effort, struct error *error)
{
    if (effort.steps % SECONDS_BETWEEN_PROGRESS == 0 && options->progress)
        options->progress(options->context, engine->ended_count, engine->record->job_count);
    return !options->may_go_on || options->may_go_on(options->context, effort) ||
           error_failed(error, "the run was stopped before its end");
}

static bool refuse_attempts(const struct engine *engine, struct error *error)
{
    const struct attempt *last =
        &engine->record->attempts.items[engine->record->attempts.count - 1];

    return error_failed(error,
                        "jobs have been restarted 100 million times, which is the limit, the last "
                        "being \"%s\"; give jobs a `min_runtime`, or shorten the run's `duration`",
                        scenario_job_name(engine->scenario, last->job));
}

static bool run_seconds(struct engine *engine, const struct sim_options *options,
                        const struct acceleration *acceleration, struct sim_effort *effort,
                        struct error *error)
{
    int64_t duration_s = engine->scenario->duration_s;
    uint32_t job_count = engine->record->job_count;

    for (;;) {
        if (engine->timers.due_ends)
            lookahead_ends(engine);
        end_what_is_due(engine);
        if (engine_now_s(engine) == duration_s)
            return true;
        finish_second(engine);
        if (acceleration->has_failed) {
            *error = acceleration->error;
            return false;
        }
        if (engine->record->attempts.count > job_count + (size_t)MOST_RESTARTS)
            return refuse_attempts(engine, error);
        if (duration_s == NEVER_S && engine->ended_count == job_count)
            return true;

        int64_t next_s = next_event_s(engine);
        if (duration_s == NEVER_S && engine->arrived_count == job_count &&
            !watchdog_allows(&engine->watchdog, engine->cluster, next_s, error))
            return false;
        effort->job_s += (uint64_t)(engine->arrived_count - engine->ended_count) *
                         (uint64_t)(next_s - engine_now_s(engine));
        engine->cluster->now_s = next_s;
        timers_advance(&engine->timers, next_s);
        if (++effort->steps % SECONDS_BETWEEN_CHECKS == 0 &&
            !check_in(engine, options, *effort, error))
            return false;
    }
}

static void close_record(struct engine *engine)
{
    struct record *record = engine->record;
    struct interval measure = engine->scenario->measure;

    record->end_s = engine_now_s(engine);
    record->measured =
        (struct interval){min64(measure.from_s, record->end_s), min64(measure.to_s, record->end_s)};
    meter_finish(&engine->meter);
    for (uint32_t job = 0; engine->ended_count < engine->arrived_count; job++)
        if (engine->cluster->jobs[job])
            lifecycle_abandon(engine, engine->cluster->jobs[job]);
    handovers_complete(engine);
}

struct record *sim_run(const struct scenario *scenario, const struct sim_options *options,
                       struct error *error)
{
    struct acceleration usual = {0};
    struct acceleration *acceleration = options->acceleration ? options->acceleration : &usual;

    if (!options->acceleration && !accel_mode_from_environment(&usual.mode, error))
        return NULL;

    struct engine *engine = engine_create(scenario, options->observer, acceleration);
    struct record *record = engine->record;
    struct sim_effort effort = {0};
    bool is_done = run_seconds(engine, options, acceleration, &effort, error);

    if (options->effort)
        *options->effort = effort;
    close_record(engine);
    engine_destroy(engine);
    if (is_done)
        return record;
    record_destroy(record);
    return NULL;
}

struct record *sim_find_rejections(const struct scenario *scenario)
{
    struct engine *engine =
        engine_create(scenario, NULL, &(struct acceleration){.mode = ACCEL_OFF});
    struct record *record = engine->record;

    while (engine->arrived_count < record->job_count) {
        struct job_state *job = job_arrive(engine);

        if (job)
            job_end(engine, job, OUTCOME_WAITING);
    }
    engine_destroy(engine);
    return record;
}

#include "sim/allocations.h"

#include <assert.h>

#include "model/state/accounting.h"
#include "model/usage.h"
#include "policy/placement.h"
#include "sim/jobs.h"
#include "sim/slices.h"

static void take_room(struct allocation *allocation, const struct footprint *chosen)
{
    const struct pool_state *pool = allocation->quota->pool;

    if (chosen) {
        footprint_copy(&allocation->footprint, chosen);
        placement_claim(pool->placement, chosen);
    } else {
        placement_place(pool->placement, allocation->demand, &allocation->footprint);
    }
    if (pool->settled)
        placement_claim(pool->settled, &allocation->footprint);
    if (!allocation->attempt.is_spot)
        quota_add_use(allocation->quota, allocation->mgpus);
    pool_list_allocation(allocation);
}

struct allocation *allocation_create(struct engine *engine, const struct decision *decision)
{
    bool is_new = engine->allocation_slab.spare.count == 0;
    struct allocation *allocation = slab_take(&engine->allocation_slab, sizeof *allocation);
    struct job_state *job = decision->job;

    if (is_new)
        allocation->id = engine->allocation_count++;
    job->allocation = allocation;
    allocation->job = job;
    allocation->quota = engine->cluster->quota_of_demand[decision->demand];
    allocation->demand = &engine->scenario->demands[decision->demand];
    allocation->mgpus = allocation->demand->mgpus;
    allocation->state = ALLOCATION_RESERVED;
    allocation->is_new = true;
    allocation->priority = job->spec->priority;
    allocation->module = job->spec->module;
    allocation->attempt = (struct attempt){.progress_s = job->progress_s,
                                           .job = job->id,
                                           .demand = decision->demand,
                                           .number = job->attempt_count + 1,
                                           .preempted_by = NO_ID,
                                           .is_spot = decision->is_spot};
    take_room(allocation, decision->footprint);
    return allocation;
}

/* If two ends fall in the same second, the one that was planned first is kept. */
static void plan_end(struct attempt *attempt, int64_t at_s, enum outcome outcome)
{
    if (at_s < attempt->finish_s) {
        attempt->finish_s = at_s;
        attempt->outcome = (uint8_t)outcome;
    }
}

static void plan_attempt(const struct engine *engine, struct allocation *allocation)
{
    const struct job_spec *spec = allocation->job->spec;
    const struct pool *pool = allocation->quota->pool->config;
    struct attempt *attempt = &allocation->attempt;
    bool fails = pool->creation_failure_ppm && slice_fails_to_form(engine->scenario, attempt);
    int64_t forming_s = fails ? max64(pool->activation_s, 1) : pool->activation_s;

    attempt->start_s = engine_now_s(engine);
    attempt->startup_s = (uint32_t)min64(spec->startup_s + forming_s, UINT32_MAX);

    struct usage usage = usage_of(engine->scenario, attempt);
    attempt->finish_s = usage_done_s(&usage);
    attempt->outcome = OUTCOME_COMPLETED;
    if (spec->max_runtime_s)
        plan_end(attempt, attempt->start_s + spec->max_runtime_s, OUTCOME_TIMED_OUT);
    if (spec->idle_timeout_s) {
        usage.work.to_s = usage.held.to_s = attempt->finish_s;
        plan_end(attempt, usage_idle_stop_s(&usage), OUTCOME_IDLE_STOPPED);
    }
    if (fails)
        plan_end(attempt, attempt->start_s + forming_s, OUTCOME_INTERRUPTED);
    attempt->startup_s = (uint32_t)min64(attempt->startup_s, attempt->finish_s - attempt->start_s);
}

static bool may_be_preempted(const struct allocation *allocation)
{
    return allocation->attempt.is_spot || allocation->job->spec->preemptible;
}

void allocation_start(struct engine *engine, struct allocation *allocation)
{
    struct job_state *job = allocation->job;
    const struct attempt *attempt = &allocation->attempt;
    int64_t min_runtime_s = job->spec->min_runtime_s;

    job_count_as_waiting(engine, job, false);
    plan_attempt(engine, allocation);
    allocation->attempt.is_move = job->is_evicted && job->queued_s == attempt->start_s;
    allocation->state = ALLOCATION_RUNNING;
    allocation->is_preemptible = min_runtime_s == 0 && may_be_preempted(allocation);
    timers_set(&engine->timers, attempt->finish_s,
               (struct timer){.kind = TIMER_END, .job = job->id, .allocation = allocation});
    if (min_runtime_s > 0 && min_runtime_s < attempt->finish_s - attempt->start_s)
        timers_set(&engine->timers, attempt->start_s + min_runtime_s,
                   (struct timer){.kind = TIMER_PREEMPTIBLE, .job = job->id});
    meter_count_attempt(&engine->meter, allocation, 1);
    engine_allocation_changed(engine, allocation);
    slices_note(engine->slices, job);
    engine_tell_attempt(engine, EVENT_STARTED, attempt);
}

void allocation_make_preemptible(struct engine *engine, struct allocation *allocation)
{
    allocation->is_preemptible = may_be_preempted(allocation);
    if (allocation->is_preemptible)
        engine_allocation_changed(engine, allocation);
}

void allocation_vacate(struct allocation *allocation)
{
    const struct pool_state *pool = allocation->quota->pool;

    allocation->is_preemptible = false;
    if (!allocation->attempt.is_spot)
        quota_add_use(allocation->quota, -allocation->mgpus);
    placement_release(pool->placement, &allocation->footprint);
    if (pool->settled)
        placement_release(pool->settled, &allocation->footprint);
}

void allocation_cut(const struct engine *engine, struct allocation *allocation,
                    enum outcome outcome, int64_t grace_s)
{
    struct attempt *attempt = &allocation->attempt;
    int64_t stop_s = min64(engine_now_s(engine), attempt->finish_s - attempt->grace_s);

    attempt->startup_s = (uint32_t)min64(attempt->startup_s, stop_s - attempt->start_s);
    attempt->finish_s = engine_now_s(engine) + grace_s;
    attempt->grace_s = (uint32_t)(attempt->finish_s - stop_s);
    attempt->outcome = (uint8_t)outcome;
    if (outcome != OUTCOME_PREEMPTED)
        attempt->preempted_by = NO_ID;
}

static void record_attempt(struct engine *engine, const struct allocation *allocation)
{
    const struct attempt *attempt = &allocation->attempt;
    struct job_result *result = &engine->record->jobs[attempt->job];

    vec_push(&engine->record->attempts, *attempt);
    if (attempt->number == 1)
        result->first_start_s = attempt->start_s;
    result->demand = attempt->demand;
    result->preemptions += attempt->outcome == OUTCOME_PREEMPTED;
    allocation->job->attempt_count++;
    allocation->job->held_s += (uint32_t)(attempt->finish_s - attempt->start_s);
}

static void requeue(struct engine *engine, struct job_state *job, const struct attempt *attempt)
{
    struct usage usage = usage_of(engine->scenario, attempt);
    int64_t kept_s = usage_kept_s(&usage);

    if (kept_s > job->progress_s)
        watchdog_note_headway(&engine->watchdog, engine_now_s(engine));
    else if (attempt->outcome == OUTCOME_INTERRUPTED && !spec_is_service(job->spec))
        watchdog_note_setback(&engine->watchdog, attempt->finish_s - attempt->grace_s, job);
    job->progress_s = (uint32_t)kept_s;
    job->is_evicted = attempt->outcome == OUTCOME_PREEMPTED;
    job->queued_s = engine_now_s(engine) + engine->scheduler->requeue_delay_s;
    job_return_later(engine, job, job->queued_s);
}

void allocation_finish(struct engine *engine, struct allocation *allocation, bool comes_back)
{
    struct job_state *job = allocation->job;
    struct attempt *attempt = &allocation->attempt;
    enum outcome outcome = attempt->outcome;

    assert(attempt->finish_s == engine_now_s(engine));
    attempt->ends_job = !comes_back && outcome != OUTCOME_RUNNING;
    record_attempt(engine, allocation);
    meter_count_attempt(&engine->meter, allocation, -1);
    if (outcome != OUTCOME_RUNNING) {
        handbacks_note_departure(&engine->handbacks, allocation);
        slices_note_end(engine->slices, allocation);
        engine_tell_attempt(engine, EVENT_LEFT, attempt);
    }
    if (comes_back)
        requeue(engine, job, attempt);
    allocation_destroy(engine, allocation);
    if (!comes_back)
        job_end(engine, job, outcome);
}

void allocation_destroy(struct engine *engine, struct allocation *allocation)
{
    pool_unlist_allocation(allocation);
    allocation->state = ALLOCATION_RELEASED;
    engine_allocation_changed(engine, allocation);
    allocation->job->allocation = NULL;
    slab_give(&engine->allocation_slab, allocation);
}

void allocations_free(struct engine *engine)
{
    for (size_t i = 0; i < engine->allocation_slab.spare.count; i++) {
        struct allocation *allocation = engine->allocation_slab.spare.items[i];

        footprint_free(&allocation->footprint);
        footprint_free(&allocation->surplus);
        free(allocation->surplus_mgpus.items);
    }
    slab_free(&engine->allocation_slab);
}

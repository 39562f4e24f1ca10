/* A job from its arrival to its end. */
#include "tests/naive/world.h"

#include "base/random/random.h"

static uint32_t demand_id(const struct world *world, const struct demand *demand)
{
    return (uint32_t)(demand - world->scenario->demands);
}

static void end_job(struct world *world, struct naive_job *job, enum outcome outcome)
{
    job->phase = PHASE_ENDED;
    job->result->outcome = (uint8_t)outcome;
    job->result->finish_s = world->now_s;
    SEEN_IF(world, rejected, outcome == OUTCOME_REJECTED);
    SEEN_IF(world, expired, outcome == OUTCOME_EXPIRED);
    SEEN_IF(world, cancelled, outcome == OUTCOME_CANCELLED);
    SEEN_IF(world, timed_out, outcome == OUTCOME_TIMED_OUT);
    SEEN_IF(world, idle_stopped, outcome == OUTCOME_IDLE_STOPPED);
}

static void enter_queue(const struct world *world, struct naive_job *job)
{
    job->phase = PHASE_QUEUED;
    job->entered_s = world->now_s;
}

void life_arrive(struct world *world, struct naive_job *job)
{
    const struct job_spec *spec = job->spec;
    bool has_pool = false;

    job->result->demand = spec->first_demand;
    for (uint32_t i = spec->demand_count; i-- > 0;) {
        const struct demand *demand = &world->scenario->demands[spec->first_demand + i];
        struct naive_offer ordinary = {.job = job, .demand = demand};
        struct naive_offer spot = {.job = job, .demand = demand, .is_spot = true};

        job->queues_in[demand->pool] =
            spec->spot != SPOT_ONLY && offer_could_ever_fit(world, &ordinary);
        job->is_spot_in[demand->pool] =
            spec->spot != SPOT_NEVER && offer_could_ever_fit(world, &spot);
        if (job->queues_in[demand->pool] || job->is_spot_in[demand->pool]) {
            has_pool = true;
            job->result->demand = demand_id(world, demand);
        }
    }
    if (has_pool)
        enter_queue(world, job);
    else
        end_job(world, job, OUTCOME_REJECTED);
}

static bool slice_will_fail(const struct world *world, const struct naive_job *job)
{
    uint64_t seed = seed_with_name(world->scenario->seed, "slices");
    struct random random = random_start(
        seed_with_number(seed_with_number(seed, job->input->input_order), job->attempt.number));

    return random_unit(&random) <
           (double)world->pools[job->demand->pool].config->creation_failure_ppm / (double)PPM;
}

static void start(struct world *world, struct naive_job *job)
{
    job->phase = PHASE_RUNNING;
    job->attempt = (struct attempt){
        .start_s = world->now_s,
        .progress_s = (uint32_t)job->kept_s,
        .job = job->id,
        .demand = demand_id(world, job->demand),
        .number = job->attempt_count + 1,
        .preempted_by = NO_ID,
        .is_spot = job->is_spot,
        .is_move = job->evicted_back_s == world->now_s,
    };
    job->progress_ppm = job->kept_s * PPM;
    job->idle_s = 0;
    job->fails_s = NEVER_S;
    if (slice_will_fail(world, job))
        job->fails_s =
            world->now_s + max64(1, world->pools[job->demand->pool].config->activation_s);
    job->upward_starts += job->displaces_upward;
    if (job->displaces_upward)
        job->upward_start_s = world->now_s;
    job->result->is_loop_limited |= job->upward_starts >= LOOP_LIMIT;
    SEEN_IF(world, loop_limit_reached, job->result->is_loop_limited);
}

static void record_attempt(struct world *world, struct naive_job *job, enum outcome outcome,
                           bool ends_job)
{
    struct attempt attempt = job->attempt;

    attempt.finish_s = world->now_s;
    attempt.outcome = (uint8_t)outcome;
    attempt.ends_job = ends_job;
    if (outcome != OUTCOME_PREEMPTED)
        attempt.preempted_by = NO_ID;
    vec_push(&world->result->record->attempts, attempt);
    SEEN_IF(world, moved, attempt.is_move);
    if (job->attempt_count++ == 0)
        job->result->first_start_s = attempt.start_s;
    job->result->demand = attempt.demand;
    job->result->preemptions += outcome == OUTCOME_PREEMPTED;
    job->preemptor = NULL;
    if (outcome != OUTCOME_RUNNING)
        slice_take_down(world, job);
}

static void finish(struct world *world, struct naive_job *job, enum outcome outcome)
{
    if (ledger_measures(world, world->now_s - 1))
        world->result->time.forgone += work_forgone(world, job);
    record_attempt(world, job, outcome, true);
    end_job(world, job, outcome);
}

static bool has_kept_progress(const struct world *world, const struct naive_job *job)
{
    if (spec_is_service(job->spec))
        return world->now_s - job->attempt.start_s >= HOUR_S;
    return work_kept_s(job) > job->kept_s;
}

static void requeue(struct world *world, struct naive_job *job, enum outcome outcome)
{
    if (has_kept_progress(world, job)) {
        SEEN_IF(world, loop_count_reset, job->upward_starts > 0);
        job->upward_starts = 0;
    }
    job->kept_s = work_kept_s(job);
    SEEN_IF(world, checkpoint_kept, job->kept_s > 0);
    if (ledger_measures(world, world->now_s - 1))
        world->result->time.lost +=
            (gpu_time)job->demand->mgpus * (job->progress_ppm - job->kept_s * PPM);
    record_attempt(world, job, outcome, false);
    job->phase = PHASE_REQUEUING;
    job->entered_s = job->back_s = world->now_s + world->settings.requeue_delay_s;
    job->evicted_back_s = outcome == OUTCOME_PREEMPTED ? job->back_s : NO_TIME_S;
}

static void leave(struct world *world, struct naive_job *job, enum outcome outcome, bool comes_back)
{
    if (comes_back)
        requeue(world, job, outcome);
    else
        finish(world, job, outcome);
}

static void begin_grace(struct world *world, struct naive_job *job, enum outcome outcome)
{
    job->phase = PHASE_LEAVING;
    job->attempt.outcome = (uint8_t)outcome;
    job->leaves_s = world->now_s + job->spec->grace_s;
    if (spec_is_service(job->spec))
        job->leaves_s = min64(job->leaves_s, job_lifetime_end_s(job->input));
    if (job->leaves_s == world->now_s)
        leave(world, job, outcome, job->spec->requeues);
}

static void evict(struct world *world, const struct naive_job *preemptor,
                  struct naive_victim victim)
{
    struct naive_job *job = victim.job;

    if (job->attempt.start_s == world->now_s) {
        job->phase = PHASE_REQUEUING;
        job->back_s = world->now_s + 1;
        SEEN_IF(world, start_undone, true);
        return;
    }
    job->attempt.preempted_by = preemptor->id;
    job->attempt.rule = world->settings.rule_numbers[victim.rule];
    job->preemptor = preemptor;
    begin_grace(world, job, OUTCOME_PREEMPTED);
}

void life_take_over_if_clear(struct world *world, struct naive_job *preemptor)
{
    if (preemptor->phase != PHASE_RESERVED)
        return;
    FOR_JOBS (job, world)
        if (job->preemptor == preemptor)
            return;
    start(world, preemptor);
}

void life_carry_out(struct world *world, const struct naive_offer *offer,
                    const struct naive_plan *plan)
{
    struct naive_job *job = offer->job;

    job->phase = PHASE_RESERVED;
    job->demand = offer->demand;
    job->is_spot = offer->is_spot;
    job->share = plan->share;
    job->displaces_upward = false;
    for (size_t i = 0; i < plan->victim_count; i++) {
        const struct naive_job *victim = plan->victims[i].job;

        job->displaces_upward |= !victim->is_spot && victim->spec->priority >= job->spec->priority;
        evict(world, job, plan->victims[i]);
    }
    life_take_over_if_clear(world, job);
    SEEN_IF(world, handover, job->phase == PHASE_RESERVED);
}

/* Its victims leave all the same. */
static void drop_reservation(const struct world *world, const struct naive_job *preemptor)
{
    FOR_JOBS (job, world)
        if (job->preemptor == preemptor)
            job->preemptor = NULL;
}

static bool is_past_lifetime(const struct world *world, const struct naive_job *job)
{
    return spec_is_service(job->spec) && world->now_s >= job_lifetime_end_s(job->input);
}

static void end_running_if_due(struct world *world, struct naive_job *job)
{
    const struct job_spec *spec = job->spec;

    if (is_past_lifetime(world, job) || job->progress_ppm >= job->input->duration_s * PPM) {
        finish(world, job, OUTCOME_COMPLETED);
    } else if (spec->max_runtime_s && world->now_s - job->attempt.start_s >= spec->max_runtime_s) {
        finish(world, job, OUTCOME_TIMED_OUT);
    } else if (spec->idle_timeout_s && job->idle_s >= spec->idle_timeout_s) {
        finish(world, job, OUTCOME_IDLE_STOPPED);
    } else if (world->now_s >= job->fails_s) {
        SEEN_IF(world, slice_creation_failed, true);
        slice_fail(world, job, SLICE_CREATION_FAILED);
        leave(world, job, OUTCOME_INTERRUPTED, spec->retry_on_failure);
    }
}

static bool gives_up(const struct world *world, const struct naive_job *job)
{
    return job->spec->cancel_after_s && job->attempt_count == 0 && !job_holds_gpus(job) &&
           world->now_s - job->input->submit_s >= job->spec->cancel_after_s;
}

void life_end_if_due(struct world *world, struct naive_job *job)
{
    if (job->phase == PHASE_RUNNING)
        end_running_if_due(world, job);
    else if (job->phase == PHASE_LEAVING && world->now_s >= job->leaves_s)
        leave(world, job, job->attempt.outcome, job->spec->requeues);
    if (job->phase != PHASE_ENDED && (is_past_lifetime(world, job) || gives_up(world, job))) {
        drop_reservation(world, job);
        end_job(world, job, is_past_lifetime(world, job) ? OUTCOME_EXPIRED : OUTCOME_CANCELLED);
    }
}

static bool has_worker_down(const struct naive_pool *state, const struct naive_job *job)
{
    for (uint32_t slot = 0; slot < state->slot_count; slot++)
        if (state->is_down[slot] && job->share.slot[slot] > 0)
            return true;
    return false;
}

void life_meet_capacity(struct world *world, struct naive_job *job)
{
    if (!job_holds_gpus(job) && job->phase != PHASE_RESERVED)
        return;

    const struct naive_pool *state = &world->pools[job->demand->pool];
    bool is_down = has_worker_down(state, job);

    if (job->phase == PHASE_RESERVED && (is_down || state->is_closed)) {
        SEEN_IF(world, handover_dropped, true);
        drop_reservation(world, job);
        enter_queue(world, job);
        return;
    }
    if (job->phase == PHASE_RUNNING && state->is_closed) {
        SEEN_IF(world, pool_closed_on_job, true);
        begin_grace(world, job, OUTCOME_INTERRUPTED);
    }
    if (is_down && job_holds_gpus(job)) {
        SEEN_IF(world, fault_in_grace, job->phase == PHASE_LEAVING);
        SEEN_IF(world, fault_in_work, work_is_under_way(world, job));
        SEEN_IF(world, fault_in_startup,
                job->phase == PHASE_RUNNING && !work_is_under_way(world, job));
        slice_fail(world, job, SLICE_FAILED);
        leave(world, job, OUTCOME_INTERRUPTED, job->spec->requeues);
    }
}

void life_close(struct world *world, struct naive_job *job)
{
    if (job->phase == PHASE_ENDED)
        return;
    job->result->outcome = job_holds_gpus(job) ? OUTCOME_RUNNING : OUTCOME_WAITING;
    if (job_holds_gpus(job))
        record_attempt(world, job, OUTCOME_RUNNING, false);
}

/* Where each GPU's second went, and when lent pools were given back. */
#include "tests/naive/world.h"

bool ledger_measures(const struct world *world, int64_t at_s)
{
    return world->scenario->measure.from_s <= at_s && at_s < world->scenario->measure.to_s;
}

static int64_t asked_for_mgpus(const struct world *world, uint32_t pool)
{
    int64_t mgpus = 0;

    FOR_JOBS (job, world)
        if (job->phase != PHASE_ENDED && !job_holds_gpus(job) &&
            (job->queues_in[pool] || job->is_spot_in[pool]))
            mgpus += job_demand_in(world, job, pool)->mgpus;
    return mgpus;
}

static void count_pool(const struct world *world, uint32_t pool)
{
    const struct naive_pool *state = &world->pools[pool];
    struct record *record = world->result->record;
    struct pool_time *time = &record->pool_times[pool];
    struct counts held = counts_held(world, pool), taken = counts_taken(world, pool, NULL);
    int64_t free_mgpus = 0;

    for (uint32_t slot = 0; slot < state->slot_count; slot++) {
        if (state->is_closed || state->is_down[slot]) {
            time->unavailable += gpu_time_of(state->slot_mgpus - held.slot[slot], 1);
        } else {
            time->handover += gpu_time_of(taken.slot[slot] - held.slot[slot], 1);
            free_mgpus += state->slot_mgpus - taken.slot[slot];
        }
    }

    int64_t wanted_mgpus = min64(free_mgpus, asked_for_mgpus(world, pool));

    waiting_count_second(world, pool, wanted_mgpus);
    time->capacity += gpu_time_of(state->config->mgpus, 1);
    time->free_while_waiting += gpu_time_of(wanted_mgpus, 1);
    time->free += gpu_time_of(free_mgpus - wanted_mgpus, 1);
    for (uint32_t quota = 0; quota < world->scenario->quota_count; quota++)
        record->over_quota[quota] +=
            gpu_time_of(max64(0, held.quota[quota] - state->size_mgpus[quota]), 1);
}

static void count_running(const struct world *world, const struct naive_job *job)
{
    struct naive_time *time = &world->result->time;
    int32_t reading = work_reading_ppm(world, job);

    if (reading == NO_READING) {
        time->unmeasured += gpu_time_of(job->demand->mgpus, 1);
    } else {
        time->busy += (gpu_time)job->demand->mgpus * reading;
        time->idle += (gpu_time)job->demand->mgpus * (PPM - reading);
    }
}

void ledger_count_second(const struct world *world)
{
    if (!ledger_measures(world, world->now_s))
        return;
    for (uint32_t pool = 0; pool < world->scenario->pool_count; pool++)
        count_pool(world, pool);
    FOR_JOBS (job, world)
        if (job_holds_gpus(job))
            count_running(world, job);
}

void ledger_note_capacity(struct world *world)
{
    for (uint32_t pool = 0; pool < world->scenario->pool_count; pool++) {
        struct naive_pool *state = &world->pools[pool];
        int64_t usable_mgpus = 0;

        for (uint32_t slot = 0; slot < state->slot_count; slot++)
            usable_mgpus += state->is_closed || state->is_down[slot] ? 0 : state->slot_mgpus;
        if (usable_mgpus != state->usable_mgpus)
            vec_push(&world->result->record->capacity,
                     (struct capacity_step){world->now_s, pool, usable_mgpus});
        state->usable_mgpus = usable_mgpus;
    }
}

static bool has_job_from_before(const struct world *world, uint32_t pool, int64_t at_s)
{
    FOR_JOBS (job, world)
        if (job_holds_gpus(job) && job->demand->pool == pool && job->attempt.start_s < at_s)
            return true;
    return false;
}

void ledger_note_handbacks(const struct world *world)
{
    struct record *record = world->result->record;

    for (size_t i = 0; i < record->handbacks.count; i++) {
        struct handback *handback = &record->handbacks.items[i];
        int64_t stop_s = handback->loan.stop_s;

        if (handback->emptied_s == NO_TIME_S && stop_s <= world->now_s &&
            stop_s < world->scenario->duration_s &&
            !has_job_from_before(world, handback->pool, stop_s))
            handback->emptied_s = world->now_s;
    }
}

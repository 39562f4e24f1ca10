/* The states that each job's slice goes through. */
#include "tests/naive/world.h"

#include <string.h>

static void set_state(const struct world *world, struct naive_job *job, uint32_t pool,
                      enum slice_state state)
{
    if (world->pools[pool].config->kind != POOL_CUBES || state == job->slice_state)
        return;
    job->slice_state = state;
    vec_push(&world->result->record->slice_changes,
             (struct slice_change){world->now_s, job->id, pool, state});
}

static bool has_whole_cubes(const struct demand *demand)
{
    return demand->gang.worker_mgpus >= CUBE_CHIPS * GPU_MGPUS;
}

static void watch_waiting(const struct world *world, struct naive_job *job)
{
    const struct demand *demand = &world->scenario->demands[job->spec->first_demand];

    while (!job->queues_in[demand->pool] && !job->is_spot_in[demand->pool])
        demand++;

    const struct naive_pool *state = &world->pools[demand->pool];
    int64_t usable_mgpus = 0;

    for (uint32_t first = 0; first + CUBE_HOSTS <= state->slot_count; first += CUBE_HOSTS)
        if (!memchr(&state->is_down[first], true, CUBE_HOSTS))
            usable_mgpus += CUBE_CHIPS * GPU_MGPUS;
    set_state(world, job, demand->pool,
              has_whole_cubes(demand) && usable_mgpus < demand->mgpus ? SLICE_INCOMPLETE
                                                                      : SLICE_NOT_CREATED);
}

static void watch_running(const struct world *world, struct naive_job *job)
{
    uint32_t pool = job->demand->pool;
    const struct naive_pool *state = &world->pools[pool];
    bool is_degraded = false;

    if (job->attempt.start_s == world->now_s) {
        if (job->slice_state != SLICE_INCOMPLETE)
            set_state(world, job, pool, SLICE_NOT_CREATED);
        set_state(world, job, pool, SLICE_ACTIVATING);
    }
    if (world->now_s < job->attempt.start_s + state->config->activation_s ||
        job->fails_s != NEVER_S)
        return;
    for (uint32_t slot = 0; has_whole_cubes(job->demand) && slot < state->slot_count; slot++)
        is_degraded |= job->share.slot[slot] > 0 && state->is_degraded[slot / CUBE_HOSTS];
    set_state(world, job, pool, is_degraded ? SLICE_ACTIVE_DEGRADED : SLICE_ACTIVE);
}

void slice_watch(const struct world *world, struct naive_job *job)
{
    if (job->phase == PHASE_QUEUED)
        watch_waiting(world, job);
    else if (job->phase == PHASE_RESERVED)
        set_state(world, job, job->demand->pool, SLICE_NOT_CREATED);
    else if (job_holds_gpus(job))
        watch_running(world, job);
}

void slice_fail(const struct world *world, struct naive_job *job, enum slice_state state)
{
    set_state(world, job, job->demand->pool, state);
}

void slice_take_down(const struct world *world, struct naive_job *job)
{
    if (job->slice_state != SLICE_CREATION_FAILED)
        set_state(world, job, job->demand->pool, SLICE_DEACTIVATING);
}

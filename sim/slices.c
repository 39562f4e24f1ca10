#include "sim/slices.h"

#include "base/random/random.h"

/* The cubes of one pool. */
struct cube_pool {
    struct node_health *health;
    int64_t unusable_count;
    VEC(uint32_t) waiting; /* jobs that want whole cubes; some may since have started or ended */
};

struct slices {
    struct engine *engine;
    struct cube_pool *cube_pools; /* by pool */
    VEC(uint32_t) noted;
    VEC(uint32_t) changed_pools;
};

struct slices *slices_create(struct engine *engine)
{
    const struct scenario *scenario = engine->scenario;
    struct slices *slices = NULL;

    for (uint32_t pool = 0; pool < scenario->pool_count; pool++) {
        if (scenario->pools[pool].kind != POOL_CUBES)
            continue;
        if (!slices) {
            slices = memory_zeroed(1, sizeof *slices);
            slices->engine = engine;
            slices->cube_pools = memory_zeroed(scenario->pool_count, sizeof(struct cube_pool));
        }
        slices->cube_pools[pool].health =
            memory_zeroed(scenario->pools[pool].node_count, sizeof(struct node_health));
    }
    return slices;
}

void slices_destroy(struct slices *slices)
{
    if (!slices)
        return;
    for (uint32_t pool = 0; pool < slices->engine->scenario->pool_count; pool++) {
        free(slices->cube_pools[pool].health);
        free(slices->cube_pools[pool].waiting.items);
    }
    free(slices->cube_pools);
    free(slices->noted.items);
    free(slices->changed_pools.items);
    free(slices);
}

bool slice_fails_to_form(const struct scenario *scenario, const struct attempt *attempt)
{
    const struct pool *pool = &scenario->pools[scenario->demands[attempt->demand].pool];
    uint64_t seed = seed_with_number(seed_with_name(scenario->seed, "slices"),
                                     scenario_job(scenario, attempt->job)->input_order);
    struct random random = random_start(seed_with_number(seed, attempt->number));

    return random_unit(&random) < (double)pool->creation_failure_ppm / (double)PPM;
}

static void set_state(struct slices *slices, struct job_state *job, uint32_t pool,
                      enum slice_state state)
{
    if (!slices->cube_pools[pool].health || state == job->slice_state)
        return;
    job->slice_state = (uint8_t)state;
    vec_push(&slices->engine->record->slice_changes,
             (struct slice_change){engine_now_s(slices->engine), job->id, pool, state});
}

void slices_note(struct slices *slices, const struct job_state *job)
{
    if (slices)
        vec_push(&slices->noted, job->id);
}

void slices_note_fault(struct slices *slices, const struct allocation *allocation,
                       enum slice_state state)
{
    if (slices)
        set_state(slices, allocation->job, allocation->demand->pool, state);
}

void slices_note_end(struct slices *slices, const struct allocation *allocation)
{
    if (slices && allocation->job->slice_state != SLICE_CREATION_FAILED)
        set_state(slices, allocation->job, allocation->demand->pool, SLICE_DEACTIVATING);
}

static bool is_unusable(struct node_health health)
{
    return health_unusable_hosts(health) != 0;
}

void slices_note_health(struct slices *slices, const struct pool_state *pool, uint32_t cube,
                        struct node_health health)
{
    if (pool->config->kind != POOL_CUBES)
        return;

    struct cube_pool *cube_pool = &slices->cube_pools[pool->id];
    int more_unusable = is_unusable(health) - is_unusable(cube_pool->health[cube]);
    size_t changed = slices->changed_pools.count;

    cube_pool->unusable_count += more_unusable;
    cube_pool->health[cube] = health;
    if (more_unusable && (changed == 0 || slices->changed_pools.items[changed - 1] != pool->id))
        vec_push(&slices->changed_pools, pool->id);
    for (size_t i = 0; i < pool->tenants[cube].count; i++)
        slices_note(slices, pool->tenants[cube].items[i].allocation->job);
}

/* Returns 0 for a sub-slice. */
static int64_t whole_cubes(const struct demand *demand)
{
    return demand->gang.workers * (demand->gang.worker_mgpus / (CUBE_CHIPS * GPU_MGPUS));
}

static void note_forming(struct slices *slices, const struct allocation *allocation,
                         int64_t formed_s)
{
    if (allocation->job->slice_state > SLICE_ACTIVE_DEGRADED)
        set_state(slices, allocation->job, allocation->demand->pool, SLICE_NOT_CREATED);
    set_state(slices, allocation->job, allocation->demand->pool, SLICE_ACTIVATING);
    if (formed_s > allocation->attempt.start_s)
        timers_set(&slices->engine->timers, formed_s,
                   (struct timer){.kind = TIMER_ACTIVATED, .job = allocation->job->id});
}

static bool is_told_as_holding(const struct job_state *job)
{
    return job->slice_state >= SLICE_ACTIVATING && job->slice_state <= SLICE_ACTIVE_DEGRADED;
}

static void update_holder(struct slices *slices, const struct allocation *allocation)
{
    const struct engine *engine = slices->engine;
    const struct node_health *health = slices->cube_pools[allocation->demand->pool].health;
    int64_t formed_s = allocation->attempt.start_s + allocation->quota->pool->config->activation_s;
    bool is_degraded = false;

    if (!health)
        return;
    if (!is_told_as_holding(allocation->job))
        note_forming(slices, allocation, formed_s);
    if (formed_s > engine_now_s(engine) ||
        slice_fails_to_form(engine->scenario, &allocation->attempt))
        return;
    for (size_t i = 0; whole_cubes(allocation->demand) && i < allocation->footprint.count; i++)
        is_degraded |= health[allocation->footprint.items[i].node].degraded;
    set_state(slices, allocation->job, allocation->demand->pool,
              is_degraded ? SLICE_ACTIVE_DEGRADED : SLICE_ACTIVE);
}

/* If a job has several pools, its state is recorded in the pool that it prefers. */
static void update_waiter(struct slices *slices, struct job_state *job)
{
    const struct demand *demand = &slices->engine->scenario->demands[job->first_demand];
    const struct cube_pool *cube_pool = &slices->cube_pools[demand->pool];
    int64_t usable_count =
        slices->engine->scenario->pools[demand->pool].node_count - cube_pool->unusable_count;

    set_state(slices, job, demand->pool,
              whole_cubes(demand) > usable_count ? SLICE_INCOMPLETE : SLICE_NOT_CREATED);
}

static void update_noted(struct slices *slices, struct job_state *job)
{
    if (job->is_queued) {
        const struct demand *demand = &slices->engine->scenario->demands[job->first_demand];

        update_waiter(slices, job);
        if (!job->awaits_cubes && slices->cube_pools[demand->pool].health && whole_cubes(demand)) {
            job->awaits_cubes = true;
            vec_push(&slices->cube_pools[demand->pool].waiting, job->id);
        }
    } else if (job->allocation && job->allocation->state == ALLOCATION_RESERVED) {
        set_state(slices, job, job->allocation->demand->pool, SLICE_NOT_CREATED);
    } else if (job->allocation) {
        update_holder(slices, job->allocation);
    }
}

static void update_pool(struct slices *slices, struct cube_pool *cube_pool)
{
    size_t kept = 0;

    for (size_t i = 0; i < cube_pool->waiting.count; i++) {
        struct job_state *job = slices->engine->cluster->jobs[cube_pool->waiting.items[i]];

        if (job && job->is_queued) {
            update_waiter(slices, job);
            cube_pool->waiting.items[kept++] = job->id;
        } else if (job) {
            job->awaits_cubes = false;
        }
    }
    cube_pool->waiting.count = kept;
}

void slices_end_second(struct slices *slices)
{
    if (!slices)
        return;
    for (size_t i = 0; i < slices->noted.count; i++)
        if (slices->engine->cluster->jobs[slices->noted.items[i]])
            update_noted(slices, slices->engine->cluster->jobs[slices->noted.items[i]]);
    for (size_t i = 0; i < slices->changed_pools.count; i++)
        update_pool(slices, &slices->cube_pools[slices->changed_pools.items[i]]);
    slices->noted.count = slices->changed_pools.count = 0;
}

/* What must be true whatever the rules decide. */
#include "tests/naive/world.h"

static void require(const struct world *world, bool holds, const char *otherwise)
{
    if (!holds && !world->result->broken_invariant)
        world->result->broken_invariant = otherwise;
}

static bool has_lending(const struct scenario *scenario)
{
    for (uint32_t quota = 0; quota < scenario->quota_count; quota++)
        if (scenario->quotas[quota].lend_ppm)
            return true;
    return false;
}

/* A quota may be over a size that has since been cut, and its own exempt jobs may take it over. */
static void check_quotas(const struct world *world, uint32_t pool, enum phase also_counted,
                         struct counts held)
{
    FOR_JOBS (job, world)
        if ((job_is_in(job, PHASE_RUNNING, pool) || job_is_in(job, also_counted, pool)) &&
            job_is_exempt(world, job))
            held.quota[job->spec->quota] -= job->share.quota[job->spec->quota];
    for (uint32_t quota = 0; quota < world->scenario->quota_count; quota++)
        require(world,
                held.quota[quota] <= world->pools[pool].greatest_size_mgpus[quota] +
                                         world->scenario->quotas[quota].borrow_mgpus[pool],
                "a quota is over its limit");
}

void check_limits(const struct world *world)
{
    for (uint32_t pool = 0; pool < world->scenario->pool_count; pool++) {
        const struct naive_pool *state = &world->pools[pool];
        struct counts taken = counts_taken(world, pool, NULL);

        for (uint32_t slot = 0; slot < state->slot_count; slot++)
            require(world, taken.slot[slot] <= (state->is_down[slot] ? 0 : state->slot_mgpus),
                    "a GPU is given out twice, or while it is down");
        for (uint32_t node = 0; node < state->host_count; node++)
            require(world, host_fits(taken.host[node], state->config->hosts[node]),
                    "a node gives out more CPUs or memory than it has");
        FOR_JOBS (job, world)
            require(world, !state->is_closed || !job_is_in(job, PHASE_RUNNING, pool),
                    "a job runs in a closed pool");
        /* A job on kept GPUs is not tested above its quota. So it can start beside a victim in
         * grace, or in a quota that has just grown, although an ancestor is full.
         */
        if (!has_lending(world->scenario))
            check_quotas(world, pool, PHASE_LEAVING, counts_held(world, pool));
        else if (world->scenario->changes.resize_count == 0)
            check_quotas(world, pool, PHASE_RESERVED, counts_settled(world, pool));
    }
}

/* Does the job fit if all its victims go but `staying`, which may be NULL? */
static bool fits_beside(const struct world *world, const struct naive_offer *offer,
                        const struct naive_plan *plan, const struct naive_job *staying)
{
    bool is_gone[MOST_JOBS] = {0};

    for (size_t i = 0; i < plan->victim_count; i++)
        is_gone[plan->victims[i].job->id] = plan->victims[i].job != staying;

    struct counts taken = counts_taken(world, offer->demand->pool, is_gone);

    return plan_fits(world, offer, plan, &taken);
}

void check_plan(const struct world *world, const struct naive_offer *offer,
                const struct naive_plan *plan)
{
    int64_t placed_mgpus = 0;

    for (uint32_t slot = 0; slot < MOST_SLOTS; slot++)
        placed_mgpus += plan->share.slot[slot];
    require(world, placed_mgpus == offer->demand->mgpus, "a gang is placed in part");
    require(world, fits_beside(world, offer, plan, NULL), "jobs are evicted in vain");
    for (size_t i = 0; i < plan->victim_count; i++)
        require(world, !fits_beside(world, offer, plan, plan->victims[i].job),
                "a victim could be spared");
}

void check_ledger(const struct world *world)
{
    const struct naive_time *held = &world->result->time;
    gpu_time rest = held->busy + held->idle + held->unmeasured;

    for (uint32_t pool = 0; pool < world->scenario->pool_count; pool++) {
        const struct pool_time *time = &world->result->record->pool_times[pool];

        rest += time->handover + time->free_while_waiting + time->free + time->unavailable -
                time->capacity;
    }
    require(world, rest == 0, "the ledger does not add up");
}

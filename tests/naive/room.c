/* Who has what, counted afresh, and whether a job fits beside it. */
#include "tests/naive/world.h"

void counts_add(const struct world *world, uint32_t pool, struct counts *sum,
                const struct counts *part, int sign)
{
    for (uint32_t quota = 0; quota < world->scenario->quota_count; quota++)
        sum->quota[quota] += sign * part->quota[quota];
    for (uint32_t slot = 0; slot < world->pools[pool].slot_count; slot++)
        sum->slot[slot] += sign * part->slot[slot];
    for (uint32_t node = 0; node < world->pools[pool].host_count; node++)
        host_add(&sum->host[node], part->host[node], sign);
}

static struct counts running_and(const struct world *world, uint32_t pool, enum phase phase)
{
    struct counts sum = {0};

    FOR_JOBS (job, world)
        if (job_is_in(job, PHASE_RUNNING, pool) || job_is_in(job, phase, pool))
            counts_add(world, pool, &sum, &job->share, 1);
    return sum;
}

struct counts counts_held(const struct world *world, uint32_t pool)
{
    return running_and(world, pool, PHASE_LEAVING);
}

struct counts counts_settled(const struct world *world, uint32_t pool)
{
    return running_and(world, pool, PHASE_RESERVED);
}

/* A handover takes the larger of two shares: that of the victims, and that of the preemptor. The
 * victims are already counted, so this adds what the preemptor has beyond them. */
static void add_reservation(const struct world *world, const struct naive_job *preemptor,
                            const bool *is_gone, struct counts *sum)
{
    uint32_t pool = preemptor->demand->pool;
    struct counts beyond = preemptor->share;

    FOR_JOBS (job, world)
        if (job->preemptor == preemptor && !(is_gone && is_gone[job->id]))
            counts_add(world, pool, &beyond, &job->share, -1);
    for (uint32_t quota = 0; quota < world->scenario->quota_count; quota++)
        sum->quota[quota] += max64(0, beyond.quota[quota]);
    for (uint32_t slot = 0; slot < world->pools[pool].slot_count; slot++)
        sum->slot[slot] += max64(0, beyond.slot[slot]);
    for (uint32_t node = 0; node < world->pools[pool].host_count; node++) {
        sum->host[node].microcpus += max64(0, beyond.host[node].microcpus);
        sum->host[node].memory_bytes += max64(0, beyond.host[node].memory_bytes);
    }
}

struct counts counts_taken(const struct world *world, uint32_t pool, const bool *is_gone)
{
    struct counts sum = {0};

    FOR_JOBS (job, world) {
        if (is_gone && is_gone[job->id])
            continue;
        if (job_is_in(job, PHASE_RESERVED, pool))
            add_reservation(world, job, is_gone, &sum);
        else if (job_holds_gpus(job) && job->demand->pool == pool)
            counts_add(world, pool, &sum, &job->share, 1);
        if (job_is_in(job, PHASE_RUNNING, pool) || job_is_in(job, PHASE_RESERVED, pool))
            for (uint32_t quota = 0; quota < world->scenario->quota_count; quota++)
                sum.surplus[quota] -= job->share.quota[quota];
    }
    for (uint32_t quota = 0; quota < world->scenario->quota_count; quota++)
        sum.surplus[quota] += sum.quota[quota];
    return sum;
}

bool offer_takes_over(const struct world *world, const struct naive_offer *offer,
                      const struct counts *taken, uint32_t quota, int64_t extra_mgpus)
{
    const struct naive_pool *state = &world->pools[offer->demand->pool];
    int64_t before = uses_of(world, state, taken).mgpus[quota];
    int64_t after = uses_with(world, state, taken, offer).mgpus[quota];

    return after > before && after > state->size_mgpus[quota] + extra_mgpus;
}

bool offer_is_within_limits(const struct world *world, const struct naive_offer *offer,
                            const struct naive_pool *state, const struct counts *taken)
{
    const struct quota *quotas = world->scenario->quotas;
    uint32_t own = offer->job->spec->quota;

    if (offer->is_spot)
        return true;

    struct uses before = uses_of(world, state, taken),
                after = uses_with(world, state, taken, offer);

    for (uint32_t x = job_is_exempt(world, offer->job) ? quotas[own].parent : own; x != NO_ID;
         x = quotas[x].parent) {
        int64_t limit_mgpus = state->size_mgpus[x] + quotas[x].borrow_mgpus[offer->demand->pool];

        if (after.mgpus[x] > before.mgpus[x] && after.mgpus[x] > limit_mgpus) {
            SEEN_IF(world, kept_gpus_blocked,
                    taken->quota[x] + offer->demand->mgpus <= limit_mgpus);
            return false;
        }
        SEEN_IF(world, kept_gpus_used, after.mgpus[x] == before.mgpus[x] && taken->quota[x] > 0);
    }
    return true;
}

static bool fits_on(const struct world *world, const struct naive_offer *offer,
                    const struct naive_pool *state, const struct counts *taken,
                    struct counts *share)
{
    if (!offer_is_within_limits(world, offer, state, taken))
        return false;
    *share = (struct counts){0};
    if (!offer->is_spot)
        for (uint32_t x = offer->job->spec->quota; x != NO_ID;
             x = world->scenario->quotas[x].parent)
            share->quota[x] = offer->demand->mgpus;
    return naive_pool_place(state, taken, offer->demand, share);
}

bool offer_fits(const struct world *world, const struct naive_offer *offer,
                const struct counts *taken, struct counts *share)
{
    struct counts unused;

    return fits_on(world, offer, &world->pools[offer->demand->pool], taken,
                   share ? share : &unused);
}

/* Does one limit of a quota allow an offer alone? With no limit: does it fit alone? */
static bool passes_alone(const struct world *world, const struct naive_offer *offer,
                         const struct naive_pool *pools, uint32_t quota,
                         const struct quota_limit *limit)
{
    const struct counts empty = {0};
    struct counts share;

    return limit ? cap_allows_alone(world, pools, quota, limit, offer)
                 : fits_on(world, offer, &pools[offer->demand->pool], &empty, &share);
}

/* The same in a healthy cluster, as the tree stands or after any later second's changes. */
static bool ever_passes(const struct world *world, const struct naive_offer *offer, uint32_t quota,
                        const struct quota_limit *limit)
{
    const struct change_plan *changes = &world->scenario->changes;
    struct naive_pool pools[MOST_POOLS];
    int64_t since_s = world->now_s;

    for (uint32_t pool = 0; pool < world->scenario->pool_count; pool++)
        pools[pool] = naive_pool_when_new(world->scenario, pool);
    for (size_t i = 0; i < changes->resize_count; i++) {
        const struct resize *resize = &changes->resizes[i];

        if (resize->at_s > since_s && passes_alone(world, offer, pools, quota, limit))
            return true;
        since_s = max64(since_s, resize->at_s);
        pools[resize->pool].size_mgpus[resize->quota] = resize->size_mgpus;
    }
    return passes_alone(world, offer, pools, quota, limit);
}

/* The tree and each limit are asked apart, so they may allow it at different times. */
bool offer_could_ever_fit(const struct world *world, const struct naive_offer *offer)
{
    const struct quota *quotas = world->scenario->quotas;
    bool is_allowed = true;

    if (!ever_passes(world, offer, NO_ID, NULL))
        return false;
    for (uint32_t x = offer->job->spec->quota; x != NO_ID && !offer->is_spot; x = quotas[x].parent)
        for (uint32_t i = 0; i < quotas[x].limit_count; i++)
            is_allowed &= ever_passes(world, offer, x, &quotas[x].limits[i]);
    SEEN_IF(world, rejected_by_limit, !is_allowed);
    return is_allowed;
}

/* The last step of a second: the first offered job that can start, starts. */
#include "tests/naive/world.h"

struct round {
    struct world *world;
    struct counts taken[MOST_POOLS];
    struct naive_offers offers;
};

static bool has_fitting_offer(const struct round *round, const struct naive_job *job)
{
    for (size_t i = 0; i < round->offers.count; i++) {
        const struct naive_offer *offer = &round->offers.items[i];

        if (offer->job == job && !offer->is_spot &&
            offer_fits(round->world, offer, &round->taken[offer->demand->pool], NULL))
            return true;
    }
    return false;
}

static bool may_evict(const struct round *round, const struct naive_offer *offer)
{
    if (offer->is_spot || has_fitting_offer(round, offer->job))
        return false;

    struct counts settled = counts_settled(round->world, offer->demand->pool);
    bool awaits_handovers = offer_fits(round->world, offer, &settled, NULL);

    SEEN_IF(round->world, handover_awaited, awaits_handovers);
    return !awaits_handovers;
}

static void note_placement(const struct round *round, const struct naive_offer *offer,
                           const struct naive_plan *plan)
{
    const struct world *world = round->world;
    const struct naive_pool *state = &world->pools[offer->demand->pool];
    bool has_cubes = state->config->kind == POOL_CUBES;
    bool is_super = has_cubes && offer->demand->gang.worker_mgpus >= CUBE_CHIPS * GPU_MGPUS;

    SEEN_IF(world, super_slice, is_super);
    SEEN_IF(world, sub_slice, has_cubes && !is_super);
    for (uint32_t slot = 0; slot < state->slot_count; slot++) {
        if (plan->share.slot[slot] == 0 || plan->victim_count > 0)
            continue;
        SEEN_IF(world, degraded_cube_used, is_super && state->is_degraded[slot / CUBE_HOSTS]);
        SEEN_IF(world, gpu_shared,
                state->config->kind == POOL_NODES &&
                    round->taken[offer->demand->pool].slot[slot] > 0);
    }
}

static void note_start(const struct round *round, const struct naive_offer *offer,
                       const struct naive_plan *plan)
{
    const struct world *world = round->world;
    uint32_t own = offer->job->spec->quota, pool = offer->demand->pool;

    note_placement(round, offer, plan);
    SEEN_IF(world, spot_started, offer->is_spot);
    SEEN_IF(world, borrowed, offer->levels_borrowed > 0);
    SEEN_IF(world, later_pool_used,
            offer->demand != &world->scenario->demands[offer->job->spec->first_demand]);
    SEEN_IF(world, exempt_over_quota,
            job_is_exempt(world, offer->job) &&
                plan->share.quota[own] > world->pools[pool].size_mgpus[own]);
    for (size_t i = 0; i < plan->victim_count; i++) {
        enum rule_kind rule = plan->victims[i].rule;

        SEEN_IF(world, same_level, rule == RULE_SAME_LEVEL);
        SEEN_IF(world, child_level, rule == RULE_CHILD_LEVEL);
        SEEN_IF(world, within_quota, rule == RULE_WITHIN_QUOTA);
        SEEN_IF(world, reclaim, rule == RULE_RECLAIM);
        SEEN_IF(world, reclaim_through_parent, rule == RULE_RECLAIM && plan->claimant != own);
        SEEN_IF(world, won_node_by_node, rule == RULE_RECLAIM && plan->is_node_by_node);
        SEEN_IF(world, fair_share, rule == RULE_FAIR_SHARE);
        SEEN_IF(world, fair_share_node_by_node, rule == RULE_FAIR_SHARE && plan->is_node_by_node);
        SEEN_IF(world, spot_evicted, rule == RULE_SPOT);
    }
}

static void note_wait(const struct round *round, const struct naive_offer *offer)
{
    const struct naive_pool *state = &round->world->pools[offer->demand->pool];
    const struct counts *taken = &round->taken[offer->demand->pool];
    int64_t free_mgpus = 0;

    for (uint32_t slot = 0; slot < state->slot_count; slot++)
        free_mgpus += state->is_down[slot] ? 0 : state->slot_mgpus - taken->slot[slot];
    SEEN_IF(round->world, fragmented,
            !state->is_closed && free_mgpus >= offer->demand->mgpus &&
                offer_is_within_limits(round->world, offer, state, taken));
}

bool schedule_one(struct world *world)
{
    struct round round;
    struct naive_plan plan;

    round.world = world;
    round.offers.count = 0;
    for (uint32_t pool = 0; pool < world->scenario->pool_count; pool++)
        round.taken[pool] = counts_taken(world, pool, NULL);
    offers_list(world, round.taken, &round.offers);
    for (size_t i = 0; i < round.offers.count; i++) {
        const struct naive_offer *offer = &round.offers.items[i];
        const struct counts *taken = &round.taken[offer->demand->pool];

        if (plan_without_victims(world, offer, taken, &plan) ||
            (may_evict(&round, offer) &&
             plan_with_victims(world, offer, taken, world->settings.victim_order, &plan))) {
            check_plan(world, offer, &plan);
            note_start(&round, offer, &plan);
            life_carry_out(world, offer, &plan);
            return true;
        }
        note_wait(&round, offer);
    }
    return false;
}

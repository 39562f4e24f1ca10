#include "policy/accel/fit_bound.h"

#include "policy/accel/standing_bounds.h"

/* How much a job may raise a quota's use and still be tested nowhere above it: in effect, any. */
#define ALL_KEPT_MGPUS UNLIMITED_MGPUS

static void add_victims(struct fit_bound *bound, int64_t shared_mgpus, int64_t borrowed_mgpus)
{
    bound->victim_mgpus += shared_mgpus + borrowed_mgpus;
    bound->need_mgpus -= shared_mgpus + borrowed_mgpus;
    bound->claim_mgpus -= shared_mgpus;
}

static bool pass_claim(struct fit_bound *bound, const struct bound_basis *basis,
                       const struct quota_state *quota)
{
    int64_t unused_mgpus = quota_unused_mgpus(quota);

    if (basis->claimant && basis->claimant != quota)
        return true;
    if (unused_mgpus <= 0 || bound->claim_mgpus - bound->kept_mgpus > unused_mgpus)
        return !basis->claimant;
    bound->over_size |= bound->claimable;
    return true;
}

static bool pass_limit(struct fit_bound *bound, const struct quota_state *quota)
{
    int64_t raise_mgpus = bound->mgpus - bound->kept_mgpus;

    if (raise_mgpus > 0 && quota->borrow_mgpus > 0 && raise_mgpus > quota_unused_mgpus(quota))
        bound->rank += RANKS_PER_LEVEL;
    return bound->need_mgpus - bound->kept_mgpus <= quota_room_mgpus(quota);
}

static void pass_kept(struct fit_bound *bound, const struct quota_state *quota)
{
    int64_t spare_mgpus = quota->kept_mgpus - quota->settled_mgpus;

    if (quota->kept_mgpus == 0)
        return;
    if (bound->need_mgpus - bound->kept_mgpus <= spare_mgpus)
        bound->kept_mgpus = ALL_KEPT_MGPUS;
    else
        bound->kept_mgpus += max64(0, spare_mgpus);
}

/* The victims that a bound meets at one quota. */
struct level_victims {
    kind_set own, inside, outside;
    kind_set claimed;
    struct victim_filter over_share;
    bool has_any; /* in the quota or below it */
};

/* A node is counted at the lowest quota under which one of its victims runs. */
static void count_slots(struct fit_bound *bound, const struct bound_basis *basis,
                        const struct quota_state *quota, const struct level_victims *victims)
{
    struct node_query query = {
        .quota = quota,
        .own = victims->own,
        .inside = victims->inside,
        .over_size_inside = victims->claimed | victims->over_share.kinds,
        .outside = victims->outside,
        .over_size_outside =
            quota->parent ? bound->over_size | bound->claimable | bound->over_share : 0,
        .slot = basis->size->slot};
    struct victim_filter filter = victims->over_share;

    filter.kinds = basis->taken_in_order | (filter.kinds & ~victims->claimed);
    if (basis->own && basis->own != quota)
        for (filter.counted = basis->own; filter.counted->parent != quota;)
            filter.counted = filter.counted->parent;
    if (basis->survey)
        node_index_survey(basis->nodes, &query, &filter, basis->survey);
    else if (basis->is_asked_once && !node_index_knows(basis->nodes, &query))
        bound->slots = 0;
    else
        bound->slots -= min64(bound->slots, node_index_count(basis->nodes, &query, &filter,
                                                             bound->slots, basis->is_kept));
}

/* False if no job of the size class with this many GPUs or more can be placed as things are. */
static bool may_be_placed(struct placement *placement, const struct size_class *size, int64_t mgpus)
{
    if (size->is_uniform)
        return placement_fits_gpus(placement, &size->sample);
    return !size->is_one_worker || mgpus <= placement->kind->largest_mgpus(placement);
}

static bool pass_pool(struct fit_bound *bound, const struct bound_basis *basis,
                      const struct quota_state *root, const struct level_victims *victims)
{
    const struct pool_state *pool = root->pool;
    const struct size_class *size = basis->size;
    int64_t spot_mgpus = basis->index->pools[pool->id].spot_mgpus;

    if (bound->need_mgpus > pool->placement->free_mgpus + spot_mgpus ||
        (bound->victim_mgpus + spot_mgpus == 0 &&
         !may_be_placed(pool->placement, size, bound->mgpus)))
        return ruled_out_by(basis->acceleration, ACCEL_FIT_BOUND);
    if (bound->slots > 0)
        bound->slots -= node_index_free_slots(basis->nodes, pool, size->slot, bound->slots);
    if ((victims->has_any || spot_mgpus > 0) && (bound->slots > 0 || basis->survey))
        count_slots(bound, basis, root, victims);
    return bound->slots <= 0 || ruled_out_by(basis->acceleration, ACCEL_NODE_INDEX);
}

static inline bool leave(struct fit_bound *bound, const struct bound_basis *basis,
                         const struct quota_state *quota, const struct level_victims *victims)
{
    if (!quota->parent)
        return pass_pool(bound, basis, quota, victims);
    if (victims->has_any && (bound->slots > 0 || basis->survey))
        count_slots(bound, basis, quota, victims);
    if (bound->over_share)
        bound->standing = standing_at_least(basis->index->standings, quota,
                                            bound->need_mgpus - bound->kept_mgpus);
    pass_kept(bound, quota);
    return true;
}

bool fit_bound_begin(struct fit_bound *bound, const struct bound_basis *basis,
                     const struct quota_state *own, const struct offer_summary *offers,
                     bool is_exempt)
{
    const struct quota_victims *jobs = &basis->index->quotas[own->id];
    struct level_victims victims = {.own = offers->victims[ZONE_OWN_QUOTA],
                                    .inside = offers->victims[ZONE_BELOW],
                                    .outside = own->parent ? offers->victims[ZONE_SIBLINGS] : 0};

    *bound = (struct fit_bound){.rank = offers->fixed_rank,
                                .mgpus = offers->mgpus,
                                .need_mgpus = offers->mgpus,
                                .claim_mgpus = offers->mgpus,
                                .slots = basis->size->slots > 0 ? offers->slots : 0,
                                .siblings = victims.outside,
                                .claimable = offers->victims[ZONE_CLAIMED],
                                .over_share = offers->victims[ZONE_OVER_SHARE],
                                .standing = INFINITY};
    add_victims(bound,
                usage_sum(&jobs->own.usage, victims.own) + usage_sum(&jobs->below, victims.inside),
                0);
    victims.has_any = bound->victim_mgpus > 0;
    if (!pass_claim(bound, basis, own) || (!is_exempt && !pass_limit(bound, own)))
        return ruled_out_by(basis->acceleration, ACCEL_FIT_BOUND);
    if (!leave(bound, basis, own, &victims))
        return false;
    /* The parent's total will count this quota's own jobs among those of its siblings. */
    add_victims(bound,
                -usage_sum(&jobs->own.usage, bound->siblings) -
                    usage_sum(&jobs->below, bound->siblings),
                0);
    return true;
}

bool fit_bound_cross(struct fit_bound *bound, const struct bound_basis *basis,
                     const struct quota_state *quota)
{
    const struct quota_victims *jobs = &basis->index->quotas[quota->id];
    struct level_victims victims = {.inside = bound->siblings, .claimed = bound->over_size};
    uint64_t branches =
        bound->over_share ? preemptible_branches_above(basis->index, quota, bound->standing) : 0;

    if (branches)
        victims.over_share = (struct victim_filter){.kinds = bound->over_share,
                                                    .standings = basis->index->standings,
                                                    .branches = branches,
                                                    .standing = bound->standing};

    int64_t shared_mgpus = usage_sum(&jobs->below, victims.inside);
    int64_t borrowed_mgpus =
        usage_sum(&jobs->over_size, victims.claimed | victims.over_share.kinds);
    add_victims(bound, shared_mgpus, borrowed_mgpus);
    victims.has_any = shared_mgpus + borrowed_mgpus > 0;
    bound->siblings = 0;
    if (!pass_claim(bound, basis, quota) || !pass_limit(bound, quota))
        return ruled_out_by(basis->acceleration, ACCEL_FIT_BOUND);
    return leave(bound, basis, quota, &victims);
}

bool fit_bound_climb(struct fit_bound *bound, const struct bound_basis *basis,
                     const struct quota_state *quota)
{
    while (quota && fit_bound_cross(bound, basis, quota))
        quota = quota->parent;
    return !quota;
}

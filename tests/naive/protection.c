/* `reserve_after`: one starved job in each pool is protected from the jobs that would delay it. */
#include "tests/naive/world.h"

static bool own_quota_lets_in(const struct world *world, const struct naive_offer *offer,
                              const struct counts *taken)
{
    uint32_t own = offer->job->spec->quota;

    return own == ROOT_QUOTA || job_is_exempt(world, offer->job) ||
           !offer_takes_over(world, offer, taken, own,
                             world->scenario->quotas[own].borrow_mgpus[offer->demand->pool]);
}

/* Its `at_s` is NEVER_S if no job is protected. */
static struct foreseen_start find_protected(const struct world *world, uint32_t pool,
                                            const struct counts *taken,
                                            const struct naive_offers *offers)
{
    struct foreseen_start start = {.at_s = NEVER_S};

    for (size_t i = 0; i < offers->count && start.at_s == NEVER_S; i++) {
        const struct naive_offer *offer = &offers->items[i];

        if (!offer->is_spot && offer->demand->pool == pool && !offer->is_behind_first &&
            world->now_s - offer->job->entered_s >= world->settings.reserve_after_s &&
            own_quota_lets_in(world, offer, taken))
            start = foresee_start(world, offer, SPOT_IS_EVICTED);
    }
    return start;
}

static bool may_delay(const struct naive_offer *offer, const struct naive_offer *protected)
{
    unsigned own = offer->job->spec->priority, other = protected->job->spec->priority;

    return own > other || (own == other && offer->levels_borrowed < protected->levels_borrowed);
}

void protection_hold_back(const struct world *world, uint32_t pool, const struct counts *taken,
                          struct naive_offers *offers)
{
    struct foreseen_start start = find_protected(world, pool, taken, offers);

    if (start.at_s == NEVER_S)
        return;

    struct naive_offer protected = *start.offer;
    size_t kept = 0;

    start.offer = &protected;
    for (size_t i = 0; i < offers->count; i++) {
        const struct naive_offer *offer = &offers->items[i];

        if (offer->is_spot || offer->demand->pool != pool || offer->job == protected.job ||
            may_delay(offer, &protected) || cannot_delay(world, offer, &start))
            offers->items[kept++] = *offer;
    }
    offers->count = kept;
}

/* Weighted fair share through the tree. Offers rank by:
 *
 *   1. whether the job would have to borrow, in however many quotas;
 *   2. a list, compared from its start, lowest first. It has one term for each quota on the job's
 *      path, from the root's child down: that quota's standing if the job would raise its use above
 *      its size, and otherwise 0. A shorter list is filled with 0;
 *   3. the highest priority, then the earliest submit.
 */
#include "policy/fit.h"
#include "policy/order.h"
#include "policy/standings.h"

enum { HALF_LIFE, PERIOD };

static const struct param_spec history_params[] = {
    [HALF_LIFE] = {"half_life", PARAM_DURATION, PARAM_OFF, .min = 1, .may_be_off = true,
                   .help = "How soon past use counts half as much. Without it, only present use "
                           "counts.",
                   .tries = "[off, 1d, 7d]"},
    [PERIOD] = {"period", PARAM_DURATION, 5 * MINUTE_S, .min = 1,
                .help = "How often the history of use is brought up to date.",
                .role = PARAM_IS_FIXED},
};

static const struct policy_spec history_spec = {.name = "fair_share",
                                                POLICY_PARAMS(history_params)};

static const struct param_spec params[] = {
    {"fair_share", PARAM_GROUP, .group = &history_spec,
     .help = "Share what is borrowed among the quotas by their weights."},
};

static bool create(struct policy_instance *self)
{
    struct policy_list group = self->settings->values[0].items;
    const struct cluster *cluster = self->scheduling->cluster;

    if (group.count == 0)
        return false;

    struct standings *standings = self->state = memory_zeroed(1, sizeof *standings);
    standings->cluster = cluster;
    standings->histories = memory_zeroed(cluster->quotas.count, sizeof *standings->histories);
    if (policy_number(group.items, HALF_LIFE) != PARAM_OFF)
        standings->decay =
            decay_make(policy_number(group.items, PERIOD), policy_number(group.items, HALF_LIFE));
    for (size_t id = 0; id < cluster->quotas.count; id++)
        standings_update(standings, cluster->quotas.items[id]);
    self->scheduling->standings = standings;
    return true;
}

static void destroy(struct policy_instance *self, struct record *record)
{
    struct standings *standings = self->state;

    (void)record;
    free(standings->histories);
    free(standings);
}

static void allocation_changed(struct policy_instance *self, const struct allocation *allocation)
{
    standings_update(self->state, allocation->quota);
}

static void capacity_changed(struct policy_instance *self, const struct change *change)
{
    standings_update(self->state, cluster_resized_quota(self->scheduling->cluster, change));
}

static int64_t next_change_s(struct policy_instance *self)
{
    const struct standings *standings = self->state;

    return decay_next_change_s(&standings->decay, standings->changed_s, policy_now_s(self));
}

/* The term of a job's list for the quota at some depth. */
static struct standing term_at(const struct standings *standings, const struct job_key *key,
                               uint32_t depth)
{
    for_each_raised_quota (step, fit_own_step(key))
        if (step.quota->depth == depth && step.mgpus > quota_unused_mgpus(step.quota))
            return standing_of(standings, step.quota, 0);
    return ZERO_STANDING;
}

static int compare(const struct policy_instance *self, const struct offer *a, const struct offer *b)
{
    uint32_t length = (uint32_t)max64(a->key->quota->depth, b->key->quota->depth);
    int order = (a->borrowed_levels > 0) - (b->borrowed_levels > 0);

    for (uint32_t depth = 1; depth <= length && order == 0; depth++)
        order = standings_compare(term_at(self->state, a->key, depth),
                                  term_at(self->state, b->key, depth));
    return order != 0 ? order : offers_compare_by_priority(a, b);
}

static int64_t horizon(const struct policy_instance *self, const struct offer *offer)
{
    if (offer->borrowed_levels > 0)
        return NO_HORIZON;
    for (uint32_t depth = 1; depth <= offer->key->quota->depth; depth++)
        if (standings_compare(term_at(self->state, offer->key, depth), ZERO_STANDING) > 0)
            return RANKS_PER_LEVEL - 1;
    return offer_horizon_by_priority(offer);
}

const struct order_ops fair_share_order = {
    .spec = {.name = "fair_share",
             .sentence = "Of the jobs that borrow, those of the quota that has had the least for "
                         "its weight go first.",
             POLICY_PARAMS(params)},
    .hooks = {.create = create,
              .destroy = destroy,
              .allocation_changed = allocation_changed,
              .capacity_changed = capacity_changed,
              .next_change_s = next_change_s},
    .compare = compare,
    .horizon = horizon,
};

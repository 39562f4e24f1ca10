/* Fair-share preemption: a job evicts borrowers from a branch that has more than its share.
 *
 * The two branches that are compared are the children of the quotas' common ancestor: ours on the
 * job's side, and theirs on the victim's. Their standing without the victim must be at least ours
 * with the job, so that the victim cannot evict the job in turn. The rule does nothing unless
 * `scheduler.fair_share` is on.
 */
#include "policy/preempt.h"
#include "policy/standings.h"

enum { ONLY_LOWER = RULE_OWN_KEYS };

static const struct param_spec params[] = {
    RULE_COMMON_PARAMS,
    [ONLY_LOWER] = RULE_ONLY_LOWER_PARAM,
};

/* The highest quota on the path of `quota` that does not contain `other`. */
static const struct quota_state *branch_of(const struct quota_state *quota,
                                           const struct quota_state *other)
{
    while (quota->parent && !quota_state_contains(quota->parent, other))
        quota = quota->parent;
    return quota;
}

/* There is one try. */
static const struct quota_state *next_claimant(const struct search *search)
{
    return search->scheduling->standings && !search->claimant ? search->key->quota : NULL;
}

/* The branch that had the highest standing at the start of the try loses its jobs first. */
static int compare_quotas(const struct search *search, const struct quota_state *a,
                          const struct quota_state *b)
{
    const struct standings *standings = search->scheduling->standings;
    const struct quota_state *own = search->key->quota;

    return standings_compare(standing_before_what_if(standings, branch_of(b, own)),
                             standing_before_what_if(standings, branch_of(a, own)));
}

static bool is_fair(const struct search *search, const struct allocation *victim)
{
    const struct standings *standings = search->scheduling->standings;
    const struct quota_state *ours = branch_of(search->key->quota, victim->quota);
    const struct quota_state *theirs = branch_of(victim->quota, search->key->quota);
    int64_t their_change_mgpus = quota_change_at_mgpus(victim->quota, -victim->mgpus, theirs);

    if (!standings || ours->config->weight_ppm == 0)
        return false;
    if (theirs->config->weight_ppm == 0)
        return theirs->settled_mgpus + their_change_mgpus >= theirs->size_mgpus;
    return standings_compare(standing_of(standings, theirs, their_change_mgpus),
                             standing_of(standings, ours, fit_raise_mgpus(search->key, ours))) >= 0;
}

static enum fate judge(const struct search *search, const struct allocation *victim)
{
    if (!quota_states_are_apart(search->key->quota, victim->quota))
        return FATE_NO_RULE;

    enum fate fate = rule_judge_priorities(search, victim, policy_number(search->rule, ONLY_LOWER));
    if (fate != FATE_EVICTED)
        return fate;
    if (!branch_is_over_size(victim->quota, search->key->quota))
        return FATE_NOT_OVER;
    return is_fair(search, victim) ? FATE_EVICTED : FATE_CONDITION;
}

static struct victim_bound bound(const struct policy *rule)
{
    return (struct victim_bound){ZONE_OVER_SHARE, .only_lower = policy_number(rule, ONLY_LOWER),
                                 .only_lower_when_exempt = true, .is_exact = true};
}

const struct preempt_ops fair_share_rule = {
    .spec = {.name = "fair_share",
             .sentence = "in any other branch that has borrowed more than its fair share",
             POLICY_PARAMS(params),
             .needs = "fair_share"},
    .judge = judge,
    .condition = "takes only from a branch that would still have as much for its weight as the "
                 "preemptor's",
    .bound = bound,
    .own_tries = &(const struct own_tries){.stage = TRIES_LAST,
                                           .next_claimant = next_claimant,
                                           .compare_quotas = compare_quotas},
};

/* Reclaim: a quota takes its own GPUs back from the branches that have borrowed them.
 *
 * There is one try for each quota on the job's path that is under its size, from the job's own
 * upwards, but not for the root. A try takes back that claimant's size and no more, so the job must
 * also fit within that size. A victim's branch must still be over size at the victim's turn.
 */
#include "policy/preempt.h"

enum { ONLY_LOWER = RULE_OWN_KEYS };

static const struct param_spec params[] = {
    RULE_COMMON_PARAMS,
    [ONLY_LOWER] = RULE_ONLY_LOWER_PARAM,
};

static const struct quota_state *next_claimant(const struct search *search)
{
    const struct quota_state *quota =
        search->claimant ? search->claimant->parent : search->key->quota;

    while (quota->parent && quota_unused_mgpus(quota) <= 0)
        quota = quota->parent;
    return quota->parent ? quota : NULL;
}

static bool fits_claimants_size(const struct search *search)
{
    int64_t mgpus = fit_raise_mgpus(search->key, search->claimant);

    return mgpus == 0 || mgpus <= quota_unused_mgpus(search->claimant);
}

static enum fate judge(const struct search *search, const struct allocation *victim)
{
    if (!quota_states_are_apart(search->key->quota, victim->quota))
        return FATE_NO_RULE;

    enum fate fate = rule_judge_priorities(search, victim, policy_number(search->rule, ONLY_LOWER));
    if (fate != FATE_EVICTED)
        return fate;
    if (!search->claimant || quota_state_contains(search->claimant, victim->quota))
        return FATE_NO_CLAIM;
    return branch_is_over_size(victim->quota, search->claimant) ? FATE_EVICTED : FATE_NOT_OVER;
}

static struct victim_bound bound(const struct policy *rule)
{
    return (struct victim_bound){ZONE_CLAIMED, .only_lower = policy_number(rule, ONLY_LOWER),
                                 .only_lower_when_exempt = true, .is_exact = true};
}

const struct preempt_ops reclaim_rule = {
    .spec = {.name = "reclaim",
             .sentence = "in any other branch that is over its size, to get their own GPUs back",
             POLICY_PARAMS(params)},
    .judge = judge,
    .bound = bound,
    .own_tries = &(const struct own_tries){.stage = TRIES_BEFORE_SHARED,
                                           .has_shared_list = true,
                                           .next_claimant = next_claimant,
                                           .is_satisfied = fits_claimants_size},
};

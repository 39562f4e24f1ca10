/* A job evicts lower priorities in its own quota. PAI's API calls this self-quota preemption. */
#include "policy/preempt.h"

static const struct param_spec params[] = {RULE_COMMON_PARAMS};

static enum fate judge(const struct search *search, const struct allocation *victim)
{
    if (victim->quota != search->key->quota)
        return FATE_NO_RULE;
    return victim->priority < search->key->priority ? FATE_EVICTED : FATE_NOT_LOWER;
}

static struct victim_bound bound(const struct policy *rule)
{
    (void)rule;
    return (struct victim_bound){ZONE_OWN_QUOTA, .only_lower = true, .is_exact = true};
}

const struct preempt_ops within_quota_rule = {
    .spec = {.name = "within_quota", .sentence = "in the same quota", POLICY_PARAMS(params)},
    .judge = judge,
    .bound = bound,
};

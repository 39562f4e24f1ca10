/* PAI's child-level preemption: a job of a parent quota evicts jobs in its children. The victim may
 * be of any priority that the rule lists, even a higher one.
 */
#include "policy/preempt.h"

enum { DESCENDANTS = RULE_OWN_KEYS };

static const struct param_spec params[] = {
    RULE_COMMON_PARAMS,
    [DESCENDANTS] = {"descendants", PARAM_BOOL, true,
                     .help = "Whether it also reaches the quotas below the children."},
};

static enum fate judge(const struct search *search, const struct allocation *victim)
{
    bool descendants = policy_number(search->rule, DESCENDANTS);

    return quota_is_below(search->key->quota, victim->quota, descendants) ? FATE_EVICTED
                                                                          : FATE_NO_RULE;
}

static struct victim_bound bound(const struct policy *rule)
{
    return (struct victim_bound){
        ZONE_BELOW, .spares_descendants = !policy_number(rule, DESCENDANTS), .is_exact = true};
}

const struct preempt_ops child_level_rule = {
    .spec = {.name = "child_level", .sentence = "in child quotas", POLICY_PARAMS(params)},
    .judge = judge,
    .bound = bound,
};

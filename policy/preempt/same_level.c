/* PAI's same-level preemption: a job evicts lower priorities in its quota's siblings.
 *
 * PAI requires that every victim priority lies below every preemptor priority. A preemptor is
 * exempt from its own quota's limit, so it uses its siblings' free GPUs before it evicts anybody.
 */
#include "base/bitset.h"
#include "policy/preempt.h"

enum { DESCENDANTS = RULE_OWN_KEYS };

static const struct param_spec params[] = {
    RULE_COMMON_PARAMS,
    [DESCENDANTS] = {"descendants", PARAM_BOOL, true,
                     .help = "Whether it also reaches the quotas below the siblings."},
};

static bool validate(const struct policy *rule, struct policy_problem *problem)
{
    if (!rule->values[RULE_PRIORITY].is_given || !rule->values[RULE_VICTIM_PRIORITY].is_given)
        return policy_refuse(problem, NULL,
                             "this rule needs both priority and victim_priority; write {priority: "
                             "6-9, victim_priority: 1-5}");

    unsigned lowest = lowest_bit((uint64_t)policy_number(rule, RULE_PRIORITY));
    if (policy_number(rule, RULE_VICTIM_PRIORITY) >> lowest)
        return policy_refuse(problem, "victim_priority",
                             "under same_level every victim's priority must be below every "
                             "preemptor's, and the lowest preemptor has %u; lower "
                             "victim_priority, or raise priority",
                             lowest);
    return true;
}

static enum fate judge(const struct search *search, const struct allocation *victim)
{
    const struct quota_state *own = search->key->quota;
    bool descendants = policy_number(search->rule, DESCENDANTS);

    if (quota_state_contains(own, victim->quota))
        return FATE_NO_RULE;
    return quota_is_below(own->parent, victim->quota, descendants) ? FATE_EVICTED : FATE_NO_RULE;
}

static struct victim_bound bound(const struct policy *rule)
{
    return (struct victim_bound){
        ZONE_SIBLINGS, .spares_descendants = !policy_number(rule, DESCENDANTS), .is_exact = true};
}

const struct preempt_ops same_level_rule = {
    .spec = {.name = "same_level",
             .sentence = "in sibling quotas",
             POLICY_PARAMS(params),
             .validate = validate},
    .exempts_preemptors = true,
    .judge = judge,
    .bound = bound,
};

/* preempt.h - the interface of a preemption rule.
 *
 * A rule stands on the quota of the job that preempts. Its first three keys are the same for every
 * rule, and the search applies them, with the loop limit, `preemptible` and `min_runtime`. The rule
 * itself judges only what is its own.
 */
#ifndef POLICY_PREEMPT_H
#define POLICY_PREEMPT_H

#include "model/observer.h"
#include "policy/fit.h"
#include "policy/hooks.h"

/* The indexes of the keys that every rule has. A rule's own keys begin at RULE_OWN_KEYS. */
enum { RULE_PRIORITY, RULE_VICTIM_PRIORITY, RULE_MODULES, RULE_OWN_KEYS };

/* The first entries of every rule's `params`. */
#define RULE_COMMON_PARAMS                                                                         \
    {"priority", PARAM_PRIORITIES, ALL_PRIORITIES, .help = "The priorities that may preempt."},    \
        {"victim_priority", PARAM_PRIORITIES, ALL_PRIORITIES,                                      \
         .help = "The priorities that may be preempted."},                                         \
    {                                                                                              \
        "modules", PARAM_MODULES, ALL_MODULES, .help = "The modules that may be preempted."        \
    }

/* For a rule that calls rule_judge_priorities. */
#define RULE_ONLY_LOWER_PARAM                                                                      \
    {                                                                                              \
        "only_lower", PARAM_BOOL, false,                                                           \
            .help = "Whether a victim must be of lower priority than its preemptor."               \
    }

/* One rule, in one try of a search for victims. The victims so far are removed from the state. */
struct search {
    const struct scheduling *scheduling;
    const struct policy *rule;
    const struct job_state *job; /* the preemptor */
    const struct job_key *key;
    const struct quota_state *claimant; /* for whom a rule's own try is made, or NULL */
};

/* Which lists of candidates one try has, beside that of spot jobs. */
struct victim_try {
    const struct policy *rule; /* whose own try it is, or NULL */
    const struct quota_state *claimant;
    bool has_shared_list;
    bool is_node_by_node;
};

/* What it costs to win a node, in a try node by node. The members are compared in this order. */
struct node_price {
    uint32_t top_priority; /* a spot job counts as 0 */
    int64_t mgpus;
    uint32_t node;
};

/* A node that such a try might win. */
struct node_lead {
    struct node_price least;            /* no more than its price */
    const struct quota_state *borrower; /* it can be won only while this is over size; or NULL */
};

typedef VEC(struct node_lead) node_leads;

/* Where a rule's victims run, seen from the preemptor's quota. */
enum victim_zone {
    ZONE_OWN_QUOTA,
    ZONE_BELOW,    /* in its descendants */
    ZONE_SIBLINGS, /* in its siblings and their descendants */
    /* The last two are in another branch, all of which is over size at the victim's turn. */
    ZONE_OVER_SHARE, /* its standing without the victim is at least the job's own branch's with the
                        job */
    ZONE_CLAIMED,    /* it lies outside the claimant, within whose size the job must then fit */
    ZONE_COUNT,
};

/* A superset of the jobs that a rule can take. */
struct victim_bound {
    enum victim_zone zone;
    bool spares_descendants;     /* of the children or siblings */
    bool only_lower;             /* every victim is of lower priority */
    bool only_lower_when_exempt; /* every exempt victim is */
    /* The rule takes every job that the members above allow, but for what weights of 0 decide. Then
     * jobs of several priorities fail alike, and some tries are known to fail without being made.
     */
    bool is_exact;
};

/* When a rule's own tries are made, beside the try that the other rules share. */
enum try_stage { TRIES_BEFORE_SHARED, TRIES_LAST };

/* For a rule that has tries of its own, and so a list of candidates of its own. */
struct own_tries {
    enum try_stage stage;
    bool has_shared_list; /* the other rules' candidates follow its own in each try */
    /* The claimant of the next try, or NULL. `search->claimant` is that of the last, or NULL. */
    const struct quota_state *(*next_claimant)(const struct search *search);
    /* Optional. What must hold, beside the job fitting, for the try to succeed. */
    bool (*is_satisfied)(const struct search *search);
    /* Optional. Negative if the candidates in quota `a` go before those in `b`, whatever their
     * priorities. Its answer must not change as the try removes victims.
     */
    int (*compare_quotas)(const struct search *search, const struct quota_state *a,
                          const struct quota_state *b);
};

struct preempt_ops {
    /* Its sentence follows "Jobs of priority P in QUOTA may preempt jobs of priority V". */
    struct policy_spec spec;
    struct policy_hooks hooks;
    /* Its preemptors are exempt from their own quota's limit. */
    bool exempts_preemptors;

    /* The whole rule, asked at each ordinary candidate's turn: FATE_EVICTED, or why not. Its answer
     * is also what `explain` says.
     */
    enum fate (*judge)(const struct search *search, const struct allocation *victim);
    /* What `explain` says for FATE_CONDITION, after the rule's name. */
    const char *condition;

    /* Optional, for the accelerators and `check`. It sees no clock and no state, so it cannot go
     * stale. With it, the rule promises that it reads no more of the preemptor than its key, and
     * that removing a job elsewhere than under the common ancestor changes no judgement.
     */
    struct victim_bound (*bound)(const struct policy *rule);

    const struct own_tries *own_tries; /* NULL: its candidates are on the shared list */
};

static inline const struct preempt_ops *rule_ops(const struct policy *rule)
{
    return (const struct preempt_ops *)rule->spec;
}

static inline void quota_set_rules(struct quota *quota, struct policy_list rules)
{
    quota->rules = rules;
    for (uint32_t i = 0; i < rules.count; i++)
        if (rule_ops(&rules.items[i])->exempts_preemptors)
            quota->exempt_priorities |= (uint16_t)policy_number(&rules.items[i], RULE_PRIORITY);
}

/* Its bound; or, if it has none, one that promises nothing and whose zone is ZONE_COUNT. */
static inline struct victim_bound rule_bound(const struct policy *rule)
{
    return rule_ops(rule)->bound ? rule_ops(rule)->bound(rule)
                                 : (struct victim_bound){.zone = ZONE_COUNT};
}

static inline bool rule_is_for(const struct policy *rule, unsigned preemptor_priority)
{
    return set_has((unsigned)policy_number(rule, RULE_PRIORITY), preemptor_priority);
}

/* What the common keys and the loop limit make of a victim: FATE_EVICTED, or why not. */
static inline enum fate rule_judge_common(const struct policy *rule, const struct job_key *key,
                                          unsigned victim_priority, unsigned victim_module)
{
    if (!rule_is_for(rule, key->priority))
        return FATE_PREEMPTOR_PRIORITY;
    if (!set_has((unsigned)policy_number(rule, RULE_VICTIM_PRIORITY), victim_priority))
        return FATE_VICTIM_PRIORITY;
    if (!set_has((unsigned)policy_number(rule, RULE_MODULES), victim_module))
        return FATE_MODULE;
    if (key->is_loop_limited && victim_priority >= key->priority)
        return FATE_LOOP_LIMIT;
    return FATE_EVICTED;
}

/* Both judgements together. The first reason in the order of enum fate counts. */
static inline enum fate rule_judge(const struct search *search, const struct allocation *victim)
{
    enum fate own = rule_ops(search->rule)->judge(search, victim);
    enum fate common = own == FATE_NO_RULE ? own
                                           : rule_judge_common(search->rule, search->key,
                                                               victim->priority, victim->module);

    return own < common ? own : common;
}

/* Tests that several rules share. */

/* Is `quota` a child of `parent`, or with `descendants` anywhere below it? */
static inline bool quota_is_below(const struct quota_state *parent, const struct quota_state *quota,
                                  bool descendants)
{
    return descendants ? quota != parent && quota_state_contains(parent, quota)
                       : quota->parent == parent;
}

/* Is `quota` over size, and each above it short of the ancestor that it shares with `other`? */
static inline bool branch_is_over_size(const struct quota_state *quota,
                                       const struct quota_state *other)
{
    for (; !quota_state_contains(quota, other); quota = quota->parent)
        if (!quota_is_over_size(quota))
            return false;
    return true;
}

/* For rules that evict across branches. An exempt victim must be of lower priority even without
 * `only_lower`: otherwise it and its preemptor could evict each other by turns.
 */
static inline enum fate rule_judge_priorities(const struct search *search,
                                              const struct allocation *victim, bool only_lower)
{
    if (victim->priority < search->key->priority)
        return FATE_EVICTED;
    if (only_lower)
        return FATE_NOT_LOWER;
    return quota_exempts(victim->quota->config, victim->priority) ? FATE_EXEMPT : FATE_EVICTED;
}

#endif

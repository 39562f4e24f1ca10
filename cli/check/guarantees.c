/* Warnings about quotas whose jobs may have to wait for the quota's own GPUs. They follow from the
 * scenario alone, so the wait may never happen in a run. Quotas with the same risk share one
 * warning.
 */
#include <string.h>

#include "cli/check/findings.h"
#include "policy/preempt.h"
#include "report/analysis/capacity/fair_shares.h"

enum risk { NO_RECLAIM, NOT_PREEMPTIBLE, OUT_OF_REACH, PARENTS_JOBS, OVERCOMMITTED, RISK_COUNT };

/* A set of the kinds of job has a bit for each priority of each module, and the bit below. */
typedef uint32_t kind_bits;
#define NOT_PREEMPTIBLE_BIT (UINT32_C(1) << 31)

static kind_bits bit_of(unsigned priority, unsigned module)
{
    return UINT32_C(1) << (module * MAX_PRIORITY + priority - MIN_PRIORITY);
}

/* One quota in the pool that is being looked at. */
struct quota_use {
    uint16_t priorities; /* of its own ordinary jobs */
    kind_bits own;
    kind_bits borrowers; /* the jobs in it and below it that can take it over its size */
    kind_bits by_one_child,
        by_two_children; /* the kinds that at least one, or two, children borrow with */
    int64_t most_mgpus;  /* that it can use */
    int64_t children_most_mgpus, children_size_mgpus;
    /* What can take the GPUs that it lends: */
    kind_bits threats;
    bool has_jobs_above, is_overcommitted;
};

/* Does a limit keep all of the quota's non-preemptible jobs within its size? */
static bool borrows_only_preemptibly(const struct quota *quota, uint32_t pool)
{
    for (uint32_t i = 0; i < quota->limit_count; i++) {
        const struct quota_limit *limit = &quota->limits[i];
        bool is_within = limit->share_ppm != NO_SHARE ? limit->share_ppm <= PPM
                                                      : limit->mgpus <= quota->size_mgpus[pool];

        if (is_within && limit->counts_non_preemptible && !limit->is_per_user &&
            limit->user_count == 0 && limit->priorities == ALL_PRIORITIES &&
            limit->modules == ALL_MODULES && (!limit->pools || limit->pools[pool]))
            return true;
    }
    return false;
}

static void note_jobs(const struct scenario *scenario, uint32_t pool, struct quota_use *uses)
{
    for (uint32_t id = 0; id < scenario->spec_count; id++) {
        const struct job_spec *spec = &scenario->specs[id];

        for (uint32_t demand = spec->first_demand; demand < spec_demand_end(spec); demand++) {
            if (scenario->demands[demand].pool != pool || spec->spot == SPOT_ONLY)
                continue;
            uses[spec->quota].priorities |= (uint16_t)(1U << spec->priority);
            uses[spec->quota].own |=
                spec->preemptible ? bit_of(spec->priority, spec->module) : NOT_PREEMPTIBLE_BIT;
        }
    }
}

static void find_borrowers(const struct scenario *scenario, uint32_t pool, struct quota_use *uses)
{
    for (uint32_t id = scenario->quota_count; id-- > 1;) {
        const struct quota *quota = &scenario->quotas[id];
        struct quota_use *use = &uses[id], *parent = &uses[quota->parent];

        use->borrowers = quota->borrow_mgpus[pool] > 0 ? use->own | use->by_one_child : 0;
        if (borrows_only_preemptibly(quota, pool))
            use->borrowers &= ~NOT_PREEMPTIBLE_BIT;
        use->most_mgpus =
            min64(quota->size_mgpus[pool] + (use->borrowers ? quota->borrow_mgpus[pool] : 0),
                  scenario->pools[pool].mgpus);
        parent->by_two_children |= parent->by_one_child & use->borrowers;
        parent->by_one_child |= use->borrowers;
        parent->children_most_mgpus += use->most_mgpus;
        parent->children_size_mgpus += quota->size_mgpus[pool];
    }
}

static void find_threats(const struct scenario *scenario, uint32_t pool, struct quota_use *uses)
{
    for (uint32_t id = 1; id < scenario->quota_count; id++) {
        const struct quota *quota = &scenario->quotas[id];
        struct quota_use *use = &uses[id], *parent = &uses[quota->parent];
        int64_t size_mgpus = quota->size_mgpus[pool];
        int64_t whole_mgpus = scenario->quotas[quota->parent].size_mgpus[pool];

        if (size_mgpus > 0 && quota_kept_mgpus(quota, pool, size_mgpus) == size_mgpus)
            continue;
        use->threats = parent->threats;
        if (parent->children_most_mgpus - use->most_mgpus + size_mgpus > whole_mgpus)
            use->threats |= parent->by_two_children | (parent->by_one_child & ~use->borrowers);
        use->has_jobs_above = parent->has_jobs_above || parent->own != 0;
        use->is_overcommitted =
            parent->is_overcommitted || parent->children_size_mgpus > whole_mgpus;
    }
}

static bool takes_from_borrowers(const struct scenario *scenario, const struct policy *rule)
{
    return rule_bound(rule).zone == ZONE_CLAIMED ||
           (rule_bound(rule).zone == ZONE_OVER_SHARE && scenario_has_fair_share(scenario));
}

/* The kinds of borrower that a job of this priority may evict. */
static kind_bits within_reach(const struct scenario *scenario, const struct quota *quota,
                              uint8_t priority)
{
    const struct job_key key = {.priority = priority};
    kind_bits reached = 0;

    for (uint32_t i = 0; i < quota->rules.count; i++) {
        const struct policy *rule = &quota->rules.items[i];

        for (unsigned victim = MIN_PRIORITY; victim <= MAX_PRIORITY; victim++)
            for (unsigned module = 0; module < MODULE_COUNT; module++)
                if (takes_from_borrowers(scenario, rule) &&
                    rule_judge_common(rule, &key, victim, module) == FATE_EVICTED &&
                    (victim < priority || !rule_bound(rule).only_lower))
                    reached |= bit_of(victim, module);
    }
    return reached;
}

/* The set of risks that apply to one quota. */
static unsigned find_risks(const struct scenario *scenario, const struct quota *quota,
                           const struct quota_use *use)
{
    bool reclaims = false;
    unsigned risks = 0;

    for (uint32_t i = 0; i < quota->rules.count; i++)
        reclaims |= takes_from_borrowers(scenario, &quota->rules.items[i]);
    if (!reclaims)
        return use->threats ? 1U << NO_RECLAIM : 0;
    for (uint8_t priority = MIN_PRIORITY; priority <= MAX_PRIORITY; priority++)
        if (set_has(use->priorities, priority) &&
            use->threats & ~NOT_PREEMPTIBLE_BIT & ~within_reach(scenario, quota, priority))
            risks |= 1U << OUT_OF_REACH;
    return risks | (use->threats & NOT_PREEMPTIBLE_BIT ? 1U << NOT_PREEMPTIBLE : 0) |
           (unsigned)use->has_jobs_above << PARENTS_JOBS |
           (unsigned)use->is_overcommitted << OVERCOMMITTED;
}

static void warn(struct check_findings *findings, const uint8_t *risks, enum risk risk)
{
    static const char *const words[RISK_COUNT] = {
        [NO_RECLAIM] = "other quotas may borrow those GPUs, and no rule takes them back; add "
                       "`preemption: {reclaim: on}`, or `lend: 0`",
        [NOT_PREEMPTIBLE] = "jobs that are not preemptible may borrow those GPUs; give each quota "
                            "that borrows `limits: [{gpus: 100%, preemptible: false}]`",
        [OUT_OF_REACH] =
            "some borrowers cannot be evicted for some of the owner's jobs; widen the "
            "rule's `priority`, `victim_priority` or `modules`, or turn off `only_lower`",
        [PARENTS_JOBS] =
            "jobs that are submitted to a parent may take those GPUs, and reclaim does "
            "not reach them; move those jobs to a child of their own, or set `lend: 0`",
        [OVERCOMMITTED] = "the children of a quota above add up to more than it has, and reclaim "
                          "takes nothing from a quota that is within its size; lower their `gpus`",
    };
    struct finding finding = {.kind = "guarantee"};

    for (uint32_t id = 0; id < findings->scenario->quota_count; id++)
        if (set_has(risks[id], risk))
            vec_push(&finding.quotas, id);
    if (finding.quotas.count == 0)
        return;
    prose_add(&finding.text, "the guarantee of ");
    finding_add_names(&finding.text, findings->scenario, finding.quotas.items,
                      finding.quotas.count);
    prose_add(&finding.text, " may not hold: %s", words[risk]);
    vec_push(&findings->warnings, finding);
}

void findings_on_guarantees(struct check_findings *findings)
{
    const struct scenario *scenario = findings->scenario;
    struct quota_use *uses = memory_zeroed(scenario->quota_count, sizeof *uses);
    uint8_t *risks = memory_zeroed(scenario->quota_count, sizeof *risks);
    bool *is_used = memory_zeroed(scenario->pool_count, sizeof *is_used);

    for (uint32_t demand = 0; demand < scenario->demand_count; demand++)
        is_used[scenario->demands[demand].pool] = true;
    for (uint32_t pool = 0; pool < scenario->pool_count; pool++) {
        if (!is_used[pool])
            continue;
        memset(uses, 0, scenario->quota_count * sizeof *uses);
        note_jobs(scenario, pool, uses);
        find_borrowers(scenario, pool, uses);
        find_threats(scenario, pool, uses);
        for (uint32_t id = 1; id < scenario->quota_count; id++)
            if (uses[id].own && scenario->quotas[id].size_mgpus[pool] > 0)
                risks[id] |= (uint8_t)find_risks(scenario, &scenario->quotas[id], &uses[id]);
    }
    for (enum risk risk = 0; risk < RISK_COUNT; risk++)
        warn(findings, risks, risk);
    free(uses);
    free(risks);
    free(is_used);
}

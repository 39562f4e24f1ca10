#include "policy/accel/failed_tries.h"

/* All that a claim depends on, apart from the borrowers. */
struct claim_setting {
    int64_t free_slots, free_rest_slots;
    size_t node_count;     /* of those that have a gain */
    uint64_t newest_clock; /* of the last change to one of them */
};

struct failed_try {
    const struct policy *rule;
    uint64_t plain_clock; /* the index's clock when the try last failed in its plain form */
    uint64_t clock;       /* when it last failed in both forms, or 0 */
    uint64_t same_clock;  /* when it was last found that nothing had changed since */
    struct claim_setting setting;
};

/* Only a claim with no other candidates is remembered, and only if slots decide its placement. */
static bool is_remembered(const struct fit_class *fit, const struct bound_basis *basis,
                          const struct victim_try *plan)
{
    const struct demand *demand = fit->key->demand;
    int64_t rest_mgpus = demand->gang.rest_mgpus;

    if (!plan->rule || basis->index->pools[demand->pool].spot_mgpus > 0 ||
        rule_ops(plan->rule)->own_tries->compare_quotas ||
        (plan->has_shared_list && fit_class_has_shared_victims(fit)))
        return false;

    struct victim_bound bound = rule_bound(plan->rule);
    return bound.zone == ZONE_CLAIMED && bound.is_exact && fit->size.slot.gpus > 0 &&
           (rest_mgpus == 0 || (rest_mgpus >= GPU_MGPUS && !fit->key->quota->pool->config->hosts));
}

static struct claim_setting read_setting(const struct fit_class *fit, struct bound_basis basis,
                                         const struct victim_try *plan)
{
    const struct pool_state *pool = fit->key->quota->pool;
    struct slot rest = {.gpus = fit->key->demand->gang.rest_mgpus / GPU_MGPUS};
    struct node_survey survey = {0};
    struct victim_try by_node = *plan;

    by_node.is_node_by_node = true; /* which can take any candidate, whatever their order */
    fit_class_survey_nodes(fit, basis, &by_node, fit->key->demand->gang.worker_mgpus, &survey);
    if (rest.gpus)
        fit_class_survey_nodes(fit, basis, &by_node, rest.gpus * GPU_MGPUS, &survey);
    return (struct claim_setting){
        .free_slots = node_index_free_slots(basis.nodes, pool, fit->size.slot, INT64_MAX),
        .free_rest_slots =
            rest.gpus ? node_index_free_slots(basis.nodes, pool, rest, INT64_MAX) : 0,
        .node_count = survey.node_count,
        .newest_clock = survey.newest_clock};
}

void failed_tries_note(struct fit_classes *fits, struct fit_class *fit, struct bound_basis basis,
                       const struct victim_try *plan)
{
    if (!is_remembered(fit, &basis, plan))
        return;
    if (!fit->failed_tries)
        fit->failed_tries =
            arena_alloc(&fits->arena, fit->key->quota->depth + 1, sizeof *fit->failed_tries);

    struct failed_try *failed = &fit->failed_tries[plan->claimant->depth];
    if (!plan->is_node_by_node) {
        *failed = (struct failed_try){.rule = plan->rule, .plain_clock = basis.index->clock};
    } else if (failed->rule == plan->rule && failed->plain_clock == basis.index->clock) {
        failed->clock = basis.index->clock;
        failed->setting = read_setting(fit, basis, plan);
    }
}

static bool borrowers_have_changed(const struct preemptible_index *index,
                                   const struct quota_state *claimant, uint64_t clock)
{
    for (const struct quota_state *quota = claimant->parent; quota; quota = quota->parent)
        if (index->quotas[quota->id].borrowers_clock > clock)
            return true;
    return false;
}

bool failed_tries_include(struct fit_class *fit, struct bound_basis basis,
                          const struct victim_try *plan)
{
    struct failed_try *failed =
        fit->failed_tries && plan->claimant ? &fit->failed_tries[plan->claimant->depth] : NULL;

    if (!failed || !failed->clock || failed->rule != plan->rule)
        return false;
    if (failed->same_clock == basis.index->clock)
        return true;
    if (!is_remembered(fit, &basis, plan) ||
        borrowers_have_changed(basis.index, plan->claimant, failed->clock))
        return false;

    struct claim_setting now = read_setting(fit, basis, plan);
    if (now.newest_clock > failed->clock || now.node_count != failed->setting.node_count ||
        now.free_slots != failed->setting.free_slots ||
        now.free_rest_slots != failed->setting.free_rest_slots)
        return false;
    failed->same_clock = basis.index->clock;
    return true;
}

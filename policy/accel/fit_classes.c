#include "policy/accel/fit_classes.h"

#include "policy/registry.h"

/* Equal for the classes of one fit class. Only as many `rule_kinds` count as there are rules. */
struct fit_key {
    struct job_key job;
    kind_set rule_kinds[MAX_POLICIES_OF_A_KIND];
};

static struct policy_list rules_of(const struct job_key *key)
{
    return key->is_spot ? (struct policy_list){0} : key->quota->config->rules;
}

/* The bounds assume that a rule which takes borrowers has tries of its own. */
bool rules_are_bounded(const struct job_key *key)
{
    struct policy_list rules = rules_of(key);

    for (uint32_t i = 0; i < rules.count; i++) {
        const struct policy *rule = &rules.items[i];

        if (rule_is_for(rule, key->priority) &&
            (!rule_ops(rule)->bound ||
             (!rule_ops(rule)->own_tries && rule_bound(rule).zone >= ZONE_OVER_SHARE)))
            return false;
    }
    return true;
}

static void fill_key(struct fit_key *fit, const struct preemptible_index *index,
                     const struct job_key *key)
{
    struct policy_list rules = rules_of(key);
    bool reads_priority = false, reads_more = false;

    for (uint32_t i = 0; i < rules.count; i++) {
        const struct policy *rule = &rules.items[i];
        struct victim_bound bound = rule_bound(rule);

        fit->rule_kinds[i] = 0;
        if (!rule_is_for(rule, key->priority) ||
            (bound.zone == ZONE_OVER_SHARE && !index->standings))
            continue;
        fit->rule_kinds[i] =
            rule_victim_kinds(rule, key, index->pools[key->quota->pool->id].present);
        reads_priority |= !bound.is_exact;
        reads_more |= rule_ops(rule)->hooks.describe != NULL;
    }
    fit->job = reads_more ? *key
                          : (struct job_key){.quota = key->quota,
                                             .demand = key->demand,
                                             .priority = reads_priority ? key->priority : 0,
                                             .is_spot = key->is_spot,
                                             .is_exempt = key->is_exempt};
}

struct fit_class *fit_class_of(struct fit_classes *fits, const struct job_key *key)
{
    struct policy_list rules = rules_of(key);
    struct fit_key fit_key;

    fill_key(&fit_key, fits->index, key);

    uint32_t id = intern_add(&fits->ids, &fit_key, sizeof *key + rules.count * sizeof(kind_set));
    if (id < fits->by_id.count)
        return fits->by_id.items[id];

    struct fit_class *fit = arena_alloc(&fits->arena, 1, sizeof *fit);
    *fit = (struct fit_class){
        .key = key,
        .summary.mgpus = key->mgpus,
        .rule_kinds = arena_copy(&fits->arena, fit_key.rule_kinds, rules.count, sizeof(kind_set)),
        .size_class = fits->sizes->of_demand[key->demand - fits->scenario->demands],
        .size = size_class_of(key->quota->pool->config, key->demand)};
    fit->summary.slots = fit->size.slots;
    for (uint32_t i = 0; i < rules.count; i++)
        if (fit->rule_kinds[i])
            fit->summary.victims[rule_bound(&rules.items[i]).zone] |= fit->rule_kinds[i];
    vec_push(&fits->by_id, fit);
    return fit;
}

void fit_class_add_victims(const struct fit_class *fit, const struct policy *rule,
                           kind_set kinds[ZONE_COUNT])
{
    struct policy_list rules = rules_of(fit->key);

    for (uint32_t i = 0; i < rules.count; i++)
        if (fit->rule_kinds[i] &&
            (rule ? &rules.items[i] == rule : !rule_ops(&rules.items[i])->own_tries))
            kinds[rule_bound(&rules.items[i]).zone] |= fit->rule_kinds[i];
}

/* Does a try go through all the borrowers' jobs in `youngest` order, and take each that it can? */
static bool is_plain_claim(const struct victim_try *plan)
{
    if (!plan->rule || plan->is_node_by_node || rule_ops(plan->rule)->own_tries->compare_quotas)
        return false;

    struct victim_bound bound = rule_bound(plan->rule);
    return bound.zone == ZONE_CLAIMED && bound.is_exact;
}

bool fit_class_try_climbs(const struct fit_class *fit, struct bound_basis basis,
                          const struct victim_try *plan)
{
    const struct quota_state *own = fit->key->quota;
    struct offer_summary summary = {.mgpus = fit->summary.mgpus, .slots = fit->summary.slots};
    struct fit_bound bound;

    basis.own = own;
    if (!basis.size)
        basis.size = &fit->size;
    if (plan->rule)
        fit_class_add_victims(fit, plan->rule, summary.victims);
    if (summary.victims[ZONE_CLAIMED])
        basis.claimant = plan->claimant;
    if (is_plain_claim(plan))
        basis.taken_in_order = summary.victims[ZONE_CLAIMED];
    if (plan->has_shared_list)
        fit_class_add_victims(fit, NULL, summary.victims);
    return fit_bound_begin(&bound, &basis, own, &summary, fit->key->is_exempt) &&
           fit_bound_climb(&bound, &basis, own->parent);
}

/* Any victim might make room for a worker of less than a GPU, as it would for a slot of one. */
void fit_class_survey_nodes(const struct fit_class *fit, struct bound_basis basis,
                            const struct victim_try *plan, int64_t worker_mgpus,
                            struct node_survey *survey)
{
    struct size_class size = fit->size;

    size.slot = worker_mgpus < GPU_MGPUS
                    ? (struct slot){.gpus = 1}
                    : slot_of_worker(fit->key->quota->pool->config, fit->key->demand, worker_mgpus);
    basis.size = &size;
    basis.survey = survey;
    fit_class_try_climbs(fit, basis, plan);
}

void fit_classes_free(struct fit_classes *fits)
{
    intern_free(&fits->ids);
    free(fits->by_id.items);
    arena_free(&fits->arena);
}

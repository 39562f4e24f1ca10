#include "policy/scheduler/native/trial.h"

#include "policy/registry.h"
#include "policy/what_if.h"

uint8_t rule_number(const struct policy *rule)
{
    return (uint8_t)(rule ? registry_index(POLICY_RULE, rule->spec)
                          : registry_list(POLICY_RULE).count);
}

static bool has_list(const struct trial *trial, enum list_kind kind)
{
    if (kind == LIST_SPOT) /* they count in no quota, so they matter only for placement */
        return !trial->request.accel ||
               (accel_has_spot_jobs(trial->request.accel, trial->search.key) &&
                !fit_can_be_placed(trial->search.key));
    return kind == LIST_OWN ? trial->plan.rule != NULL : trial->plan.has_shared_list;
}

bool trial_open_list(struct trial *trial, enum list_kind kind, const struct tenants *tenants)
{
    if (!has_list(trial, kind))
        return false;
    trial->request.kind = kind;
    trial->request.search = kind == LIST_OWN ? &trial->search : &trial->shared_search;
    candidates_open(trial->list, &trial->request, tenants);
    return true;
}

/* The first of the rules on the shared list that takes a candidate, or NULL. */
static const struct policy *shared_rule_that_takes(struct search search,
                                                   const struct allocation *candidate)
{
    struct policy_list rules = search.key->quota->config->rules;

    for (uint32_t i = 0; i < rules.count; i++) {
        search.rule = &rules.items[i];
        if (!rule_ops(search.rule)->own_tries && rule_is_for(search.rule, search.key->priority) &&
            rule_judge(&search, candidate) == FATE_EVICTED)
            return search.rule;
    }
    return NULL;
}

bool trial_judge(const struct trial *trial, enum list_kind kind, struct allocation *candidate,
                 struct victim *victim)
{
    const struct policy *rule = NULL;

    if (candidate->removed_parts)
        return false;
    if (kind == LIST_SHARED)
        rule = shared_rule_that_takes(trial->shared_search, candidate);
    else if (kind == LIST_OWN && rule_judge(&trial->search, candidate) == FATE_EVICTED)
        rule = trial->search.rule;
    if (!rule && kind != LIST_SPOT)
        return false;
    *victim = (struct victim){.allocation = candidate, .rule = rule_number(rule)};
    return true;
}

static void mark(const struct trial *trial, struct victim victim, enum fate fate)
{
    if (trial->marks)
        trial->marks[victim.allocation->index] = (struct victim_mark){fate, victim.rule};
}

void trial_take(struct trial *trial, struct victim victim)
{
    what_if_remove(trial->search.scheduling->what_if, victim.allocation, PART_ALL);
    vec_push(trial->taken, victim);
    mark(trial, victim, FATE_NOT_ENOUGH);
}

bool trial_lacks_only_placement(const struct trial *trial)
{
    const struct own_tries *tries = trial->plan.rule ? rule_ops(trial->plan.rule)->own_tries : NULL;

    return !fit_blocking_step(trial->search.key).quota &&
           (!tries || !tries->is_satisfied || tries->is_satisfied(&trial->search));
}

bool trial_is_won(const struct trial *trial)
{
    return fit_can_be_placed(trial->search.key) && trial_lacks_only_placement(trial);
}

bool trial_take_until_won(struct trial *trial)
{
    struct victim victim;

    for (enum list_kind kind = 0; kind < LIST_KIND_COUNT; kind++) {
        if (!trial_open_list(trial, kind, NULL))
            continue;
        for (struct allocation *candidate; (candidate = candidates_next(trial->list));) {
            if (!trial_judge(trial, kind, candidate, &victim))
                continue;
            trial_take(trial, victim);
            if (trial_is_won(trial))
                return true;
        }
    }
    return false;
}

/* The last victim is needed, or the job would have fitted before its turn. */
void trial_spare(struct trial *trial)
{
    for (size_t i = trial->taken->count - 1; i-- > 0;) {
        struct victim victim = trial->taken->items[i];

        what_if_restore(victim.allocation);
        mark(trial, victim, FATE_SPARED);
        if (!trial_is_won(trial))
            what_if_remove(trial->search.scheduling->what_if, victim.allocation, PART_ALL);
    }
}

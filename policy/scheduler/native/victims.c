#include "policy/scheduler/native/victims.h"

#include "policy/what_if.h"

static struct search search_of(const struct victim_search *self, struct victim_try plan)
{
    return (struct search){self->scheduling, plan.rule, self->entry->job,
                           &self->entry->job_class->key, plan.claimant};
}

static struct accel *accel_of(const struct victim_search *self)
{
    return self->accel && accel_class_is_bounded(self->accel, self->entry->job_class) ? self->accel
                                                                                      : NULL;
}

/* A rule's own try evicts nobody unless that rule itself takes somebody. Otherwise reclaim could
 * evict a quota's own jobs, only to get within a size that nothing requires.
 */
static bool keep_victims(struct victim_search *self, const struct policy *rule)
{
    bool has_own_victim = !rule;

    for (size_t i = 0; i < self->taken.count && !has_own_victim; i++)
        has_own_victim = self->taken.items[i].allocation->removed_parts &&
                         self->taken.items[i].rule == rule_number(rule);
    if (!has_own_victim)
        return false;
    self->chosen.count = 0;
    for (size_t i = 0; i < self->taken.count; i++)
        if (self->taken.items[i].allocation->removed_parts)
            vec_push(&self->chosen, self->taken.items[i]);
    return true;
}

/* A try that fails leaves `chosen` as it was. */
static bool make_try(struct victim_search *self, struct victim_try plan, enum victim_order order)
{
    struct trial trial = {
        .plan = plan,
        .search = search_of(self, plan),
        .shared_search = search_of(self, (struct victim_try){0}),
        .request = {.order = order, .accel = accel_of(self), .job_class = self->entry->job_class},
        .list = &self->list,
        .taken = &self->taken,
        .marks = self->marks,
    };
    size_t mark = what_if_begin(self->scheduling->what_if);

    trial.request.may_skip_work = trial.request.accel && !self->only_reads_index;
    if (trial.request.accel)
        trial.request.scope = accel_search_scope(trial.search.key);
    self->taken.count = 0;

    bool is_won = plan.is_node_by_node ? node_by_node_take_until_won(&trial, &self->nodes)
                                       : trial_take_until_won(&trial);
    if (is_won)
        trial_spare(&trial);
    is_won = is_won && keep_victims(self, plan.rule);
    what_if_undo(self->scheduling->what_if, mark);
    return is_won;
}

static bool may_succeed(const struct victim_search *self, const struct victim_try *plan)
{
    struct accel *accel = self->only_reads_index ? NULL : accel_of(self);

    return !accel || accel_try_may_succeed(accel, self->entry->job_class, plan);
}

static bool decides(struct victim_search *self, struct victim_try plan)
{
    self->deciding = plan;
    return may_succeed(self, &plan) && make_try(self, plan, VICTIM_YOUNGEST);
}

static bool rule_decides(struct victim_search *self, const struct policy *rule, bool node_by_node)
{
    const struct own_tries *tries = rule_ops(rule)->own_tries;
    struct search search = search_of(self, (struct victim_try){.rule = rule});

    while ((search.claimant = tries->next_claimant(&search)))
        if (decides(self, (struct victim_try){rule, search.claimant,
                                              tries->has_shared_list && self->has_shared_rules,
                                              node_by_node}))
            return true;
    return false;
}

static bool stage_decides(struct victim_search *self, enum try_stage stage, bool node_by_node)
{
    const struct job_key *key = &self->entry->job_class->key;
    struct policy_list rules = key->quota->config->rules;

    for (uint32_t i = 0; i < rules.count; i++) {
        const struct policy *rule = &rules.items[i];

        if (rule_ops(rule)->own_tries && rule_ops(rule)->own_tries->stage == stage &&
            rule_is_for(rule, key->priority) && rule_decides(self, rule, node_by_node))
            return true;
    }
    return false;
}

static bool has_shared_rules(const struct job_key *key)
{
    struct policy_list rules = key->quota->config->rules;

    for (uint32_t i = 0; i < rules.count; i++)
        if (!rule_ops(&rules.items[i])->own_tries && rule_is_for(&rules.items[i], key->priority))
            return true;
    return false;
}

bool victims_choose(struct victim_search *self, const struct queue_entry *entry)
{
    const struct job_key *key = &entry->job_class->key;
    bool is_within_quotas = !fit_blocking_step(key).quota;
    bool lacks_nodes = key->quota->pool->config->kind == POOL_NODES && !fit_can_be_placed(key);

    self->entry = entry;
    self->has_shared_rules = has_shared_rules(key);
    return (is_within_quotas && decides(self, (struct victim_try){0})) ||
           stage_decides(self, TRIES_BEFORE_SHARED, false) ||
           decides(self, (struct victim_try){.has_shared_list = self->has_shared_rules}) ||
           (lacks_nodes && stage_decides(self, TRIES_BEFORE_SHARED, true)) ||
           stage_decides(self, TRIES_LAST, false) ||
           (lacks_nodes && stage_decides(self, TRIES_LAST, true));
}

void victims_reorder(struct victim_search *self, enum victim_order order)
{
    if (order != VICTIM_YOUNGEST && self->chosen.count > 0)
        make_try(self, self->deciding, order);
}

void victim_search_free(struct victim_search *self)
{
    free(self->chosen.items);
    free(self->taken.items);
    candidates_free(&self->list);
    free(self->nodes.items);
}

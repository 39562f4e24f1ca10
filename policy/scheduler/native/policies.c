#include "policy/scheduler/native/policies.h"

#include "policy/preempt.h"
#include "policy/registry.h"

/* NULL if the policy finds that the scenario does not use it. */
static struct policy_instance *start(struct policies *policies, const struct policy_spec *spec,
                                     const struct policy_hooks *hooks)
{
    struct policy_list settings = policies->scheduling.cluster->scenario->scheduler;
    struct policy_instance *instance = memory_zeroed(1, sizeof *instance);

    *instance = (struct policy_instance){.hooks = hooks, .scheduling = &policies->scheduling};
    for (uint32_t i = 0; i < settings.count; i++)
        if (settings.items[i].spec == spec)
            instance->settings = &settings.items[i];
    if (hooks->create && !hooks->create(instance)) {
        free(instance);
        return NULL;
    }
    vec_push(&policies->all, instance);
    if (hooks->allocation_changed)
        vec_push(&policies->listeners, instance);
    if (hooks->next_change_s)
        vec_push(&policies->timed, instance);
    return instance;
}

/* The same for a policy that bears on the jobs of every queue. */
static struct policy_instance *start_for_all(struct policies *policies,
                                             const struct policy_spec *spec,
                                             const struct policy_hooks *hooks)
{
    struct policy_instance *instance = start(policies, spec, hooks);

    if (instance && hooks->describe)
        vec_push(&policies->describers, instance);
    return instance;
}

static void start_order(struct policies *policies)
{
    struct policy_specs orders = registry_list(POLICY_ORDER);

    for (size_t i = 0; i < orders.count && !policies->scheduling.order; i++)
        policies->scheduling.order = start_for_all(
            policies, orders.items[i], &((const struct order_ops *)orders.items[i])->hooks);
}

static void start_queues(struct policies *policies)
{
    const struct cluster *cluster = policies->scheduling.cluster;
    struct policy_instance *started[MAX_POLICIES_OF_A_KIND] = {0};

    for (size_t id = 0; id < cluster->quotas.count; id++) {
        const struct queue_ops *ops = queue_ops_of(cluster->quotas.items[id]->config);
        struct queue *queue = &policies->scheduling.waiting->queues[id];
        size_t index = registry_index(POLICY_QUEUE, &ops->spec);

        if (!started[index])
            started[index] = start(policies, &ops->spec, &ops->hooks);
        queue->ops = ops;
        queue->policy = started[index];
        queue->is_ordered = ops->last_offered || ops->hold_back;
        policies->has_hold_backs |= ops->hold_back != NULL;
    }
}

static void start_limits(struct policies *policies)
{
    struct policy_specs limits = registry_list(POLICY_LIMIT);

    for (size_t i = 0; i < limits.count; i++) {
        const struct limit_ops *ops = (const struct limit_ops *)limits.items[i];
        struct policy_instance *limit = start_for_all(policies, &ops->spec, &ops->hooks);

        if (!limit)
            continue;
        vec_push(&policies->limits, limit);
        policies->has_hold_backs |= ops->hold_back != NULL;
        policies->has_leave_outs |= ops->leaves_out != NULL;
    }
}

static void start_rules(struct policies *policies)
{
    struct cluster *cluster = policies->scheduling.cluster;
    const struct scenario *scenario = cluster->scenario;
    bool is_started[MAX_POLICIES_OF_A_KIND] = {0}, has_own_tries = false;

    for (uint32_t id = 0; id < scenario->quota_count; id++)
        for (uint32_t i = 0; i < scenario->quotas[id].rules.count; i++) {
            const struct preempt_ops *ops = rule_ops(&scenario->quotas[id].rules.items[i]);
            size_t index = registry_index(POLICY_RULE, &ops->spec);

            if (!is_started[index])
                start_for_all(policies, &ops->spec, &ops->hooks);
            is_started[index] = true;
            has_own_tries |= ops->own_tries != NULL;
        }
    for (uint32_t pool = 0; has_own_tries && pool < scenario->pool_count; pool++)
        pool_track_tenants(cluster, &cluster->pools[pool]); /* for the tries node by node */
}

void policies_start(struct policies *policies, struct cluster *cluster)
{
    policies->scheduling = (struct scheduling){
        .cluster = cluster, .waiting = waiting_create(cluster), .what_if = &policies->what_if};
    start_order(policies);
    start_queues(policies);
    start_limits(policies);
    start_rules(policies);
}

void policies_end(struct policies *policies, struct record *record)
{
    for (size_t i = policies->all.count; i-- > 0;) {
        struct policy_instance *instance = policies->all.items[i];

        if (instance->hooks->destroy)
            instance->hooks->destroy(instance, record);
        free(instance);
    }
    free(policies->all.items);
    free(policies->limits.items);
    free(policies->describers.items);
    free(policies->listeners.items);
    free(policies->timed.items);
    what_if_free(&policies->what_if);
    waiting_destroy(policies->scheduling.waiting);
}

void policies_allocation_changed(const struct policies *policies,
                                 const struct allocation *allocation)
{
    for (size_t i = 0; i < policies->listeners.count; i++)
        policies->listeners.items[i]->hooks->allocation_changed(policies->listeners.items[i],
                                                                allocation);
}

void policies_capacity_changed(const struct policies *policies, const struct change *change)
{
    for (size_t i = 0; i < policies->all.count; i++)
        if (policies->all.items[i]->hooks->capacity_changed)
            policies->all.items[i]->hooks->capacity_changed(policies->all.items[i], change);
}

int64_t policies_next_change_s(const struct policies *policies)
{
    int64_t next_s = NEVER_S;

    for (size_t i = 0; i < policies->timed.count; i++)
        next_s =
            min64(next_s, policies->timed.items[i]->hooks->next_change_s(policies->timed.items[i]));
    return next_s;
}

bool policies_leave_out(const struct policies *policies, const struct equivalence_class *job_class,
                        struct wait *why)
{
    for (size_t i = 0; i < policies->limits.count && !job_class->key.is_spot; i++) {
        struct policy_instance *limit = policies->limits.items[i];

        if (limit_ops_of(limit)->leaves_out &&
            limit_ops_of(limit)->leaves_out(limit, job_class, why))
            return true;
    }
    return false;
}

int64_t policies_hold_back(const struct policies *policies, const struct offer *offer,
                           const struct victims *victims, struct wait *why)
{
    const struct queue *queue = offer->entry->job_class->queue;
    int64_t end_s = NEVER_S;

    if (!policies->has_hold_backs || offer->key->is_spot)
        return NEVER_S;
    if (queue->ops->hold_back)
        end_s = queue->ops->hold_back(queue->policy, offer, victims, why);
    for (size_t i = 0; i < policies->limits.count && end_s == NEVER_S; i++) {
        struct policy_instance *limit = policies->limits.items[i];

        if (limit_ops_of(limit)->hold_back)
            end_s = limit_ops_of(limit)->hold_back(limit, offer, victims, why);
    }
    return end_s;
}

#include "policy/scheduler/kueue/reasons.h"

#include <stdarg.h>
#include <string.h>

#include "policy/placement.h"
#include "policy/scheduler/kueue/feasibility.h"

/* A waiting job, and what it asks of one flavor. */
struct inquiry {
    const struct kueue_cache *cache;
    const struct job_state *job;
    const struct cluster_queue *queue;
    const struct flavor_request *request;
    unsigned short_cells;
};

__attribute__((format(printf, 2, 3))) static void say(struct wait *wait, const char *format, ...)
{
    size_t length = strlen(wait->text);
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(wait->text + length, sizeof wait->text - length, format, arguments);
    va_end(arguments);
}

static struct inquiry inquire(const struct kueue_cache *cache, const struct job_state *job,
                              uint32_t demand)
{
    const struct job_shape *shape = ((const struct pending_job *)job->queued)->shape;
    uint32_t flavor = cache->cluster->scenario->demands[demand].pool;
    struct inquiry inquiry = {cache, job, shape->queue, &shape_option(shape, flavor)->request, 0};

    for_each_bit (resource, inquiry.request->cells)
        if (inquiry.request->amounts[resource] > node_free(shape->queue->node, flavor, resource))
            inquiry.short_cells |= 1U << resource;
    return inquiry;
}

/* The queue must be over. In classical sharing, so must each cohort below the shared one. */
static bool is_borrowing(const struct inquiry *inquiry, const struct quota_node *node)
{
    unsigned cells = inquiry->short_cells ? inquiry->short_cells : inquiry->request->cells;

    for (; !node_contains(node, inquiry->queue->node); node = node->parent) {
        if (!node_is_over(node, inquiry->request->flavor, cells))
            return false;
        if (inquiry->cache->settings.is_fair)
            break;
    }
    return true;
}

/* Why classical preemption passes over another queue's candidate; NULL if it does not. */
static const char *protection_of(const struct inquiry *inquiry, const struct admitted_job *victim,
                                 uint8_t *rule)
{
    const struct queue_policy *policy = &inquiry->queue->policy;
    const struct quota_node *home = node_home(inquiry->queue->node, inquiry->request);

    if (home && !node_contains(home, victim->queue->node))
        return NULL;
    if (!policy->borrows_within_cohort)
        return "takes it only if the preemptor's queue then stays within its nominal quota";
    *rule = IN_COHORT_RECLAIM_WHILE_BORROWING;
    if (victim->priority >= inquiry->job->spec->priority)
        return "takes only lower priorities";
    return victim->priority > policy->max_priority_threshold
               ? "takes nothing above its max_priority_threshold"
               : NULL;
}

/* The fate of a running job as far as the policies decide it. A candidate has `otherwise`. */
static struct appraisal appraise(const struct inquiry *inquiry, const struct admitted_job *victim,
                                 enum fate otherwise)
{
    const struct cluster_queue *queue = inquiry->queue;
    bool is_own = victim->queue == queue;
    enum reach reach = is_own ? queue->policy.within_queue : queue->policy.within_cohort;
    struct appraisal appraisal = {&victim->allocation->attempt, otherwise,
                                  is_own ? IN_CLUSTER_QUEUE : IN_COHORT_RECLAMATION, NULL, 0};

    if (victim->queue->node->tree != queue->node->tree) {
        appraisal.fate = FATE_NO_RULE;
    } else if (reach == REACH_NEVER) {
        appraisal.condition = is_own ? "is off: within_cluster_queue is never"
                                     : "is off: reclaim_within_cohort is never";
    } else if (!reach_allows(reach, inquiry->job->queued, victim)) {
        appraisal.condition = reach == REACH_LOWER
                                  ? "takes only lower priorities"
                                  : "takes only lower priorities, and newer jobs of the same";
    } else if (!is_own && !is_borrowing(inquiry, victim->queue->node)) {
        appraisal.fate = FATE_NOT_OVER;
    } else if (!is_own && !inquiry->cache->settings.is_fair) {
        appraisal.condition = protection_of(inquiry, victim, &appraisal.rule);
    } else if (!is_own && node_home(queue->node, inquiry->request) != queue->node) {
        appraisal.rule = IN_COHORT_FAIR_SHARING;
        appraisal.condition = "takes it only while its branch has the higher share";
    }
    if (appraisal.condition)
        appraisal.fate = FATE_CONDITION;
    return appraisal;
}

static void tell_candidates(const struct inquiry *inquiry, enum fate otherwise,
                            const struct victims *victims, const struct observer *observer)
{
    const struct pool_state *pool = &inquiry->cache->cluster->pools[inquiry->request->flavor];

    for (size_t i = 0; i < pool->allocations.count; i++) {
        const struct allocation *allocation = pool->allocations.items[i];
        struct appraisal appraisal =
            appraise(inquiry, inquiry->cache->admitted.items[allocation->id], otherwise);

        for (size_t v = 0; victims && v < victims->count; v++)
            if (victims->items[v].allocation == allocation)
                appraisal = (struct appraisal){.attempt = &allocation->attempt,
                                               .fate = FATE_EVICTED,
                                               .rule = victims->items[v].rule};
        observer->candidate(observer->context, &appraisal);
    }
}

/* Count the jobs of a shape that go before `order`, up to `most`. */
static uint32_t count_ahead(const struct cluster *cluster, const struct job_shape *shape,
                            int64_t order, uint32_t most)
{
    uint32_t count = 0;

    for (size_t i = 0; i < shape->jobs.count && count < most; i++) {
        const struct job_state *job = cluster->jobs[shape->jobs.items[i].value];

        count += shape->jobs.items[i].key < order && job && job->queued;
    }
    return count;
}

static void tell_place_in_queue(const struct inquiry *inquiry, struct wait *wait)
{
    const struct cluster *cluster = inquiry->cache->cluster;
    const struct cluster_queue *queue = inquiry->queue;
    int64_t order = pending_order(inquiry->job);

    wait->kind = WAIT_BEHIND;
    wait->head = queue_head(queue)->job->id;
    for (size_t i = 0; i < queue->slots.count && queue->slots.items[i].order < order; i++)
        wait->count += count_ahead(cluster, queue->slots.items[i].shape, order,
                                   MOST_COUNTED_AHEAD - wait->count);
}

/* The lowest node on the queue's path whose own limit leaves too little. */
static const struct quota_node *find_full_node(const struct inquiry *inquiry, size_t resource)
{
    const struct quota_node *node = inquiry->queue->node;

    for (int64_t amount = inquiry->request->amounts[resource]; node->parent; node = node->parent) {
        const struct quota_cell *cell = node_cell(node, inquiry->request->flavor, resource);

        if (cell->use + amount > cell->ceiling)
            break;
        amount = cell_passed_up(cell, amount);
    }
    return node;
}

static void tell_shortage(const struct inquiry *inquiry, struct wait *wait)
{
    static const char *const keys[] = {"missing_gpus", "missing_cpus", "missing_memory_bytes"};
    static const double units[] = {GPU_MGPUS, CPU_MICROCPUS, 1};
    size_t resource = lowest_bit(inquiry->short_cells);
    uint32_t flavor = inquiry->request->flavor;
    const struct quota_node *full = find_full_node(inquiry, resource);
    const struct quota_cell *cell = node_cell(full, flavor, resource);
    int64_t missing = inquiry->request->amounts[resource] -
                      max64(0, node_free(inquiry->queue->node, flavor, resource));

    wait->reason = "insufficient_quota";
    wait->quota = full->quota;
    wait->figures[0] = (struct wait_figure){keys[resource], (double)missing / units[resource]};
    say(wait, "Kueue finds insufficient unused quota, %s short: %s %.40s uses %s",
        kueue_resource_words(resource, missing).text, full->queue ? "queue" : "cohort",
        inquiry->cache->cluster->scenario->quotas[full->quota].name,
        kueue_resource_words(resource, cell->use).text);
    say(wait, " of the %s that it %s", kueue_resource_words(resource, cell->ceiling).text,
        cell->ceiling > cell->size ? "has or may borrow"
        : full->queue              ? "has"
                                   : "can lend");
}

static void tell_no_victims(const struct inquiry *inquiry, const struct flavor_plan *plan,
                            struct wait *wait)
{
    const struct queue_policy *policy = &inquiry->queue->policy;

    if (policy->within_queue == REACH_NEVER && policy->within_cohort == REACH_NEVER)
        say(wait, ". Its queue never preempts");
    else if (!plan->option)
        say(wait, ". It asks for more than its queue's nominal quota, so it may not preempt");
    else if (inquiry->queue->tree->forbids_eviction)
        say(wait, ". An eviction loop was cut short, so it does not preempt for now");
    else
        say(wait, ". It may preempt, but no set of candidates would make room");
}

/* It would fit, or find victims, if it were handled first in a cycle. */
static void tell_why_not_now(const struct inquiry *inquiry, struct wait *wait)
{
    const struct cluster *cluster = inquiry->cache->cluster;
    const struct pending_job *pending = inquiry->job->queued;
    const struct pool_state *pool = &cluster->pools[inquiry->request->flavor];

    if (!inquiry->short_cells &&
        pool->placement->free_mgpus < inquiry->request->amounts[RESOURCE_GPU]) {
        placement_describe_shortage(pool->placement, &cluster->scenario->demands[wait->demand],
                                    wait);
    } else if (shape_is_inadmissible(pending->shape)) {
        wait->reason = "inadmissible";
        say(wait, "Kueue has set it aside as inadmissible, and tries it again only after a job of "
                  "its cohort releases quota");
    } else if (queue_head(inquiry->queue) != pending) {
        wait->reason = "not_head";
        wait->head = queue_head(inquiry->queue)->job->id;
        say(wait, "its queue offers one job in each cycle, and keeps offering %.80s",
            scenario_job_name(cluster->scenario, wait->head));
    } else {
        wait->reason = "no_longer_fits";
        say(wait, "in each cycle it no longer fits once Kueue has held quota for the head of "
                  "another queue, which waits too");
    }
}

void kueue_explain_wait(struct target_search *search, const struct job_state *job, uint32_t demand,
                        bool with_candidates, const struct observer *observer)
{
    const struct pending_job *pending = job->queued;
    struct inquiry inquiry = inquire(search->cache, job, demand);
    const struct flavor_option *option = shape_option(pending->shape, inquiry.request->flavor);
    struct flavor_plan plan = plan_job(search, pending, option, option + 1);
    enum fate fate = FATE_NOT_OFFERED;
    struct wait wait = {.at_s = search->cache->cluster->now_s,
                        .kind = WAIT_POLICY,
                        .demand = demand,
                        .head = NO_ID,
                        .quota = NO_ID};

    if (inquiry.queue->policy.is_strict && queue_head(inquiry.queue) != pending) {
        tell_place_in_queue(&inquiry, &wait);
    } else if (inquiry.short_cells && (!plan.option || search->targets.count == 0)) {
        tell_shortage(&inquiry, &wait);
        tell_no_victims(&inquiry, &plan, &wait);
        fate = plan.option ? FATE_NOT_ENOUGH : FATE_NOT_OFFERED;
    } else {
        tell_why_not_now(&inquiry, &wait);
    }
    observer->wait(observer->context, &wait);
    if (with_candidates)
        tell_candidates(&inquiry, fate, NULL, observer);
}

void kueue_explain_victims(const struct kueue_cache *cache, const struct decision *decision,
                           const struct observer *observer)
{
    struct inquiry inquiry = inquire(cache, decision->job, decision->demand);

    tell_candidates(&inquiry, FATE_NOT_REACHED, decision->victims, observer);
}

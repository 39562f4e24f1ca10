#include "policy/scheduler/kueue/cycle.h"

#include "policy/placement.h"
#include "policy/scheduler/kueue/skip.h"

struct cycle cycle_make(struct kueue_cache *cache)
{
    return (struct cycle){.cache = cache, .search = search_make(cache), .heads = heads_make(cache)};
}

void cycle_free(struct cycle *cycle)
{
    search_free(&cycle->search);
    heads_free(&cycle->heads);
    free((void *)cycle->offering.items);
    free(cycle->planned.items);
    free(cycle->evicted.items);
    free(cycle->holds.items);
    free((void *)cycle->preemptors.items);
    free((void *)cycle->admitted.items);
}

static void set_bookmark(struct cycle *cycle, struct pending_job *pending, uint32_t bookmark)
{
    if (bookmark != pending->bookmark) {
        uint32_t before[] = {pending->job->id, pending->bookmark};
        uint32_t after[] = {pending->job->id, bookmark};

        cycle->bookmarks ^= hash_bytes(before, sizeof before) ^ hash_bytes(after, sizeof after);
    }
    queue_set_bookmark(pending, bookmark, cycle->cache->cycle);
}

static void plan_head(struct cycle *cycle, struct queue_head *head,
                      const struct flavor_option *first, const struct flavor_option *end)
{
    const target_list *targets = &cycle->search.targets;

    head->plan = plan_job(&cycle->search, head->pending, first, end);
    head->first_target = cycle->planned.count;
    head->target_count = targets->count;
    for (size_t i = 0; i < targets->count; i++)
        vec_push(&cycle->planned, targets->items[i]);
    set_bookmark(cycle, head->pending, head->plan.bookmark);
}

/* A bookmark from before the last cycle is ignored if the queue's jobs have changed since. */
static void plan_from_bookmark(struct cycle *cycle, struct queue_head *head)
{
    const struct pending_job *pending = head->pending;
    const struct flavor_option *first = pending->shape->options;
    const struct flavor_option *end = first + pending->shape->option_count;
    bool is_outdated = cycle->cache->cycle - pending->bookmark_cycle > 1 &&
                       head->queue->changed_cycle >= pending->bookmark_cycle;

    while (!is_outdated && first < end && first->position < pending->bookmark)
        first++;
    plan_head(cycle, head, first, end);
}

static void hold(struct cycle *cycle, const struct queue_head *head,
                 const struct flavor_request *request)
{
    node_add_use(head->queue->node, request, 1);
    vec_push(&cycle->holds, (struct quota_hold){head->queue->node, *request});
}

/* The hold keeps later heads from taking the quota that this one waits for. */
static void hold_what_it_may_have(struct cycle *cycle, const struct queue_head *head)
{
    struct flavor_request part = head->plan.option->request;

    for_each_bit (resource, part.cells) {
        const struct quota_cell *cell = node_cell(head->queue->node, part.flavor, resource);
        int64_t room = (head->plan.level == 0 ? cell->size : cell->ceiling) - cell->use;

        part.amounts[resource] = max64(0, min64(part.amounts[resource], room));
    }
    hold(cycle, head, &part);
}

/* A head that has failed and has no bookmark becomes inadmissible, unless its queue is strict. */
static void set_aside(struct cycle *cycle, struct cluster_queue *queue)
{
    queue->inadmissible_count += !queue->policy.is_strict;
    cycle->has_set_aside |= !queue->policy.is_strict;
}

static const struct preemption_target *targets_of(const struct cycle *cycle,
                                                  const struct queue_head *head)
{
    return head->target_count > 0 ? &cycle->planned.items[head->first_target] : NULL;
}

static bool shares_a_victim(const struct cycle *cycle, const struct queue_head *head)
{
    for (size_t i = 0; i < head->target_count; i++)
        if (targets_of(cycle, head)[i].job->is_evicted)
            return true;
    return false;
}

static void replan_without_victims(struct cycle *cycle, struct queue_head *head)
{
    targets_add_use(cycle->evicted.items, cycle->evicted.count, -1);
    cycle->search.omits_evicted = true;
    plan_head(cycle, head, head->plan.option, head->plan.option + 1);
    cycle->search.omits_evicted = false;
    targets_add_use(cycle->evicted.items, cycle->evicted.count, 1);
}

/* Quota can promise more than a pool has only after a resize, while a shrunken quota's jobs run. */
static bool pool_has_room(const struct cycle *cycle, const struct flavor_request *request)
{
    const struct cluster *cluster = cycle->cache->cluster;
    int64_t free_mgpus = cluster->pools[request->flavor].placement->free_mgpus;

    if (cluster->scenario->changes.resize_count == 0)
        return true;
    for (size_t i = 0; i < cycle->evicted.count; i++)
        if (cycle->evicted.items[i].job->request->flavor == request->flavor)
            free_mgpus += cycle->evicted.items[i].job->request->amounts[RESOURCE_GPU];
    for (size_t i = 0; i < cycle->admitted.count; i++)
        if (cycle->admitted.items[i]->plan.option->request.flavor == request->flavor)
            free_mgpus -= cycle->admitted.items[i]->plan.option->request.amounts[RESOURCE_GPU];
    return request->amounts[RESOURCE_GPU] <= free_mgpus;
}

static bool still_fits(const struct cycle *cycle, const struct queue_head *head)
{
    const struct flavor_request *request = &head->plan.option->request;

    targets_add_use(cycle->evicted.items, cycle->evicted.count, -1);
    targets_add_use(targets_of(cycle, head), head->target_count, -1);

    bool fits = node_fits(head->queue->node, request);
    targets_add_use(targets_of(cycle, head), head->target_count, 1);
    targets_add_use(cycle->evicted.items, cycle->evicted.count, 1);
    return fits && (head->target_count > 0 || pool_has_room(cycle, request));
}

/* The head stays ready, and must win its quota in a later cycle, when the victims have left. */
static void await_victims(struct cycle *cycle, const struct queue_head *head)
{
    hold(cycle, head, &head->plan.option->request);
    set_bookmark(cycle, head->pending, 0);
    queue_make_sticky(head->pending);
}

static void evict(struct cycle *cycle, const struct queue_head *head)
{
    for (size_t i = 0; i < head->target_count; i++) {
        struct preemption_target target = targets_of(cycle, head)[i];

        target.job->is_evicted = true;
        vec_push(&cycle->evicted, target);
    }
    vec_push(&cycle->preemptors, head);
    await_victims(cycle, head);
}

static void handle(struct cycle *cycle, struct queue_head *head)
{
    /* a. If an earlier head has evicted one of its victims, plan it again without those. */
    if (shares_a_victim(cycle, head)) {
        replan_without_victims(cycle, head);
        if (head->plan.option && !head->plan.short_cells) {
            await_victims(cycle, head);
            return;
        }
    }
    /* b. It fails if no flavor can take it, or if it needs victims and has none. */
    if (!head->plan.option || (head->plan.short_cells && head->target_count == 0)) {
        if (head->plan.option && head->queue->policy.within_cohort != REACH_ANY)
            hold_what_it_may_have(cycle, head);
        if (head->pending->bookmark == 0)
            set_aside(cycle, head->queue);
        return;
    }
    /* c. If earlier heads have taken its quota, it stays ready for the next cycle. */
    if (!still_fits(cycle, head))
        return;
    /* d. Otherwise it evicts its victims, or is admitted if it needs none. */
    if (head->target_count > 0) {
        evict(cycle, head);
    } else {
        hold(cycle, head, &head->plan.option->request);
        vec_push(&cycle->admitted, head);
    }
}

static void list_heads(struct cycle *cycle, size_t skipped_cycles)
{
    const queue_list *queues = &cycle->cache->ready_queues;

    if (cycle->cache->bound) {
        cycle->has_set_aside = skip_to_next_heads(&cycle->search, skipped_cycles, &cycle->offering);
        queues = &cycle->offering;
    }
    for (size_t i = 0; i < queues->count; i++) {
        struct pending_job *pending = queue_head(queues->items[i]);

        vec_push(&cycle->heads.list, (struct queue_head){.pending = pending,
                                                         .queue = queues->items[i],
                                                         .order = pending->order});
    }
}

void cycle_run(struct cycle *cycle, size_t skipped_cycles)
{
    cycle->cache->cycle++;
    cycle->heads.list.count = cycle->planned.count = cycle->evicted.count = 0;
    cycle->holds.count = cycle->preemptors.count = cycle->admitted.count = 0;
    cycle->has_set_aside = false;

    /* 1. Each queue that has a ready job offers one, its head. */
    list_heads(cycle, skipped_cycles);
    /* 2. Plan every head against the same state: choose its flavor, and any victims. */
    for (size_t i = 0; i < cycle->heads.list.count; i++)
        plan_from_bookmark(cycle, &cycle->heads.list.items[i]);
    /* 3. Put the heads in order: by how far they borrow, or under fair sharing by their shares. */
    heads_begin(&cycle->heads);
    /* 4. Handle them one at a time. Each may hold quota, which later heads then cannot have. */
    for (struct queue_head *head; (head = heads_take(&cycle->heads));)
        handle(cycle, head);
    /* 5. Let go of the holds. */
    for (size_t i = 0; i < cycle->holds.count; i++)
        node_add_use(cycle->holds.items[i].queue, &cycle->holds.items[i].request, -1);
}

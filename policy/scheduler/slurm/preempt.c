#include "policy/scheduler/slurm/preempt.h"

enum { ROUNDS = 3 };

bool preempt_remove_candidates(struct controller *controller, const struct shape *shape,
                               struct node_pool *pool, bool removes_all)
{
    controller->removed.count = 0;
    for (struct treap_node *node = shape->may_evict ? pool->by_victim_order.first : NULL;
         node && (removes_all || !trial_fits(pool)); node = treap_next(node)) {
        struct running_job *running = owner_of(node, struct running_job, by_victim_order);

        if (shape_may_preempt(&controller->site, shape, running->shape) &&
            trial_remove(pool, &running->request->need, &running->nodes))
            vec_push(&controller->removed, running);
    }
    return trial_fits(pool);
}

static void mark_chosen(struct controller *controller, bool is_marked)
{
    for (size_t i = 0; i < controller->chosen.count; i++)
        nodes_put(controller->marked, controller->chosen.items[i], is_marked);
}

static size_t count_marked(const struct controller *controller, const struct running_job *running)
{
    size_t count = 0;

    for (size_t i = 0; i < running->nodes.count; i++)
        count += nodes_have(controller->marked, running->nodes.items[i]);
    return count;
}

/* Step 2. Most jobs hold no chosen node, and an insertion sort does not move those. */
static void reorder(struct controller *controller)
{
    struct running_job **jobs = controller->removed.items;
    size_t count = controller->removed.count;

    mark_chosen(controller, true);
    for (size_t i = 1; i < count; i++) {
        struct running_job *running = jobs[i];
        size_t held = count_marked(controller, running), at = i;

        for (; at > 0 && (i == count - 1 || count_marked(controller, jobs[at - 1]) < held); at--)
            jobs[at] = jobs[at - 1];
        jobs[at] = running;
    }
    mark_chosen(controller, false);
}

static void remove_again(struct controller *controller, const struct request *request)
{
    struct running_jobs *removed = &controller->removed;

    trial_begin(request->pool, &request->need, controller->usable);
    for (removed->count = 0; !trial_fits(request->pool); removed->count++) {
        const struct running_job *running = removed->items[removed->count];

        trial_remove(request->pool, &running->request->need, &running->nodes);
    }
}

static void order_eviction(struct controller *controller, struct pending *pending, uint32_t request)
{
    struct order order = {
        .job = pending->job, .request = request, .first_victim = controller->victims.count};

    mark_chosen(controller, true);
    for (size_t i = 0; i < controller->removed.count; i++) {
        struct running_job *running = controller->removed.items[i];

        if (running->is_leaving || count_marked(controller, running) == 0)
            continue;
        running->is_leaving = true;
        vec_push(&controller->victims, running);
        order.victim_count++;
    }
    mark_chosen(controller, false);
    if (order.victim_count == 0)
        return;
    vec_push(&controller->orders, order);
    pending->may_evict_s = controller->cluster->now_s +
                           policy_number(controller->site.preemption, PREEMPTION_RETRY_AFTER);
}

bool preempt_for(struct controller *controller, struct pending *pending, uint32_t request)
{
    const struct shape *shape = pending->kind->shape;
    const struct request *asked = &shape->requests[request];

    if (!shape->may_evict)
        return false;
    trial_begin(asked->pool, &asked->need, controller->usable);
    if (!preempt_remove_candidates(controller, shape, asked->pool, false))
        return false;
    trial_choose(asked->pool, &controller->chosen);
    for (int round = 2; round <= ROUNDS; round++) {
        reorder(controller);
        remove_again(controller, asked);
        trial_choose(asked->pool, &controller->chosen);
    }
    if (pending->may_evict_s <= controller->cluster->now_s)
        order_eviction(controller, pending, request);
    else
        controller->has_put_off_eviction = true;
    return true;
}

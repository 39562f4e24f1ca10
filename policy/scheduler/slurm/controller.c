#include "policy/scheduler/slurm/controller.h"

void controller_start(struct controller *controller, const struct cluster *cluster,
                      struct acceleration *acceleration)
{
    const struct scenario *scenario = cluster->scenario;
    struct slurm_site *site = &controller->site;

    controller->cluster = cluster;
    controller->acceleration = acceleration;
    controller->settings = slurm_settings(scenario);
    slurm_site_start(site, cluster);
    slurm_limits_start(&controller->limits, site);
    priorities_start(&controller->priorities, site);
    slurm_queue_start(&controller->queue, site, &controller->limits, &controller->priorities);
    if (acceleration->mode != ACCEL_OFF && slurm_group(controller->settings, SLURM_BACKFILL))
        timelines_start(&controller->timelines, site);
    controller->start_priorities = memory_zeroed(scenario->table.count, sizeof(uint32_t));
    for (uint32_t id = 0; id < scenario->pool_count; id++)
        controller->word_count =
            (uint32_t)max64(controller->word_count, site->pools[id].word_count);
    controller->usable = arena_alloc(&site->arena, controller->word_count, sizeof(uint64_t));
    controller->marked = arena_alloc(&site->arena, controller->word_count, sizeof(uint64_t));
}

void controller_end(struct controller *controller)
{
    for (size_t i = 0; i < controller->running_slab.spare.count; i++)
        free(((struct running_job *)controller->running_slab.spare.items[i])->nodes.items);
    slab_free(&controller->running_slab);
    free(controller->start_priorities);
    free(controller->orders.items);
    free(controller->victims.items);
    free(controller->chosen.items);
    free(controller->removed.items);
    timelines_end(&controller->timelines);
    slurm_queue_end(&controller->queue);
    priorities_end(&controller->priorities);
    slurm_limits_end(&controller->limits);
    slurm_site_end(&controller->site);
}

static void charge(struct controller *controller, struct running_job *running, int64_t until_s)
{
    if (controller->priorities.fair_share_weight > 0 && until_s > running->charged_s)
        fair_tree_charge(&controller->priorities.tree, running->kind->association,
                         running->request->billing, until_s - running->charged_s);
    running->charged_s = until_s;
}

/* Returns whether any job runs. */
static bool charge_all(struct controller *controller, int64_t until_s)
{
    bool has_jobs = false;

    for (uint32_t id = 0; id < controller->site.scenario->pool_count; id++) {
        for (struct treap_node *node = controller->site.pools[id].by_limit_end.first; node;
             node = treap_next(node)) {
            charge(controller, owner_of(node, struct running_job, by_limit_end), until_s);
            has_jobs = true;
        }
    }
    return has_jobs;
}

bool controller_follow_clock(struct controller *controller)
{
    struct priorities *priorities = &controller->priorities;
    int64_t now_s = controller->cluster->now_s, period_s = priorities->period_s;
    bool has_usage = priorities->fair_share_weight > 0;

    if (priorities->next_period_s > now_s)
        return false;
    for (bool is_charging = has_usage; priorities->next_period_s <= now_s;) {
        int64_t length_s =
            is_charging ? period_s : (now_s - priorities->last_period_s) / period_s * period_s;

        priorities->last_period_s += length_s;
        priorities->next_period_s += length_s;
        fair_tree_decay(&priorities->tree, length_s);
        is_charging = is_charging && charge_all(controller, priorities->last_period_s);
    }
    if (has_usage)
        fair_tree_rank(&priorities->tree);
    slurm_queue_reorder(&controller->queue);
    return true;
}

enum standing kind_standing(const struct job_kind *kind)
{
    enum standing standing = STANDING_POOLS_CLOSED;

    for (uint32_t i = 0; i < kind->shape->request_count; i++) {
        const struct request *request = &kind->shape->requests[i];

        if (request_is_allowed(kind, i))
            return STANDING_ALLOWED;
        if (request->nodes && request->pool->state->is_open)
            standing = STANDING_OVER_LIMIT;
    }
    return standing;
}

void controller_find_usable(struct controller *controller, const struct request *request,
                            const uint64_t *within)
{
    for (uint32_t word = 0; word < request->pool->word_count; word++)
        controller->usable[word] = request->nodes[word] & request->pool->is_up[word] &
                                   (within ? within[word] : UINT64_MAX);
}

static void list_by_end(struct running_job *running, int64_t end_s)
{
    running->limit_end_s = end_s;
    treap_add(&running->request->pool->by_limit_end, &running->by_limit_end,
              (uint64_t)end_s << JOB_ID_BITS | running->job->id, 0);
}

/* Candidates go by (1) the lower QOS priority or partition tier, (2) fewer nodes, (3) the lower id.
 * With `youngest_first` they go by (1) the later start, (2) the lower id. Returns whether the
 * job has become one.
 */
static bool list_as_candidate(const struct controller *controller, struct running_job *running)
{
    uint64_t key = (uint64_t)running->shape->victim_rank << NODE_BITS | running->nodes.count;

    if (running->is_candidate || running->shape->as_victim == PREEMPT_NEVER)
        return false;
    if (policy_number(controller->site.preemption, PREEMPTION_YOUNGEST_FIRST))
        key = (uint64_t)(MAX_TIME_S - running->start_s);
    treap_add(&running->request->pool->by_victim_order, &running->by_victim_order,
              key << JOB_ID_BITS | running->job->id, 0);
    running->is_candidate = true;
    return true;
}

static void count_running(const struct running_job *running, int64_t sign)
{
    const struct request *request = running->request;

    nodes_add_room(request->pool, &request->need, &running->nodes, -sign);
    slurm_limits_count(&running->kind->checks[request - running->shape->requests],
                       &request->amounts, sign);
}

void controller_start_job(struct controller *controller, struct pending *pending, uint32_t request)
{
    struct running_job *running = slab_take(&controller->running_slab, sizeof *running);
    struct node_list spare = running->nodes;
    int64_t now_s = controller->cluster->now_s;

    *running = (struct running_job){.shape = pending->kind->shape,
                                    .request = &pending->kind->shape->requests[request],
                                    .nodes = controller->chosen,
                                    .job = pending->job,
                                    .kind = pending->kind,
                                    .start_s = now_s,
                                    .charged_s = now_s};
    controller->chosen = spare;
    controller->start_priorities[running->job->id] =
        slurm_queue_priority(&controller->queue, pending);
    count_running(running, 1);
    list_by_end(running, now_s + pending->limit_s);
    if (running->job->spec->preemptible && running->job->spec->min_runtime_s == 0)
        list_as_candidate(controller, running);
    timelines_note_job(&controller->timelines, running, 1);
    vec_push(&controller->orders,
             (struct order){.job = running->job, .request = request, .running = running});
}

void controller_update_job(struct controller *controller, struct running_job *running,
                           const struct allocation *allocation)
{
    struct node_pool *pool = running->request->pool;

    if (allocation->state == ALLOCATION_RUNNING) {
        if (allocation->is_preemptible && list_as_candidate(controller, running))
            timelines_note_job(&controller->timelines, running, 0);
        return;
    }
    treap_remove(&pool->by_limit_end, &running->by_limit_end);
    if (allocation->state == ALLOCATION_LEAVING) {
        running->is_leaving = true;
        list_by_end(running, allocation->attempt.finish_s);
        timelines_note_job(&controller->timelines, running, 0);
        return;
    }
    if (running->is_candidate)
        treap_remove(&pool->by_victim_order, &running->by_victim_order);
    charge(controller, running, controller->cluster->now_s);
    count_running(running, -1);
    timelines_note_job(&controller->timelines, running, -1);
    nodes_free_units(pool, &allocation->footprint);
    slab_give(&controller->running_slab, running);
}

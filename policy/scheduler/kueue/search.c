#include "policy/scheduler/kueue/search.h"

#include "policy/scheduler/accel_check.h"
#include "policy/scheduler/kueue/bound.h"

struct target_search search_make(struct kueue_cache *cache)
{
    return (struct target_search){
        .cache = cache,
        .notes = memory_zeroed(cache->forest.node_count, sizeof(struct search_note))};
}

void search_free(struct target_search *search)
{
    free(search->targets.items);
    free(search->notes);
    free((void *)search->sources.items);
    free(search->next_sources.items);
}

/* A search that omits this cycle's victims runs while quota is held, and the bound is not valid
 * then.
 */
static bool is_hopeless(const struct target_search *search)
{
    return search->cache->bound && !search->omits_evicted &&
           bound_rules_out(search->cache->bound, search->queue, search->job->shape->priority,
                           search->request);
}

void search_targets(struct target_search *search, const struct pending_job *job,
                    const struct flavor_request *request, unsigned short_cells)
{
    search->job = job;
    search->queue = job->shape->queue;
    search->request = request;
    search->short_cells = short_cells;
    search->targets.count = search->sources.count = 0;
    if (search->queue->tree->forbids_eviction)
        return;

    struct acceleration *acceleration = search->cache->acceleration;
    bool is_filtered = is_hopeless(search);

    acceleration->fired[ACCEL_HOPELESS_TRY] += is_filtered;
    if (is_filtered && acceleration->mode == ACCEL_ON)
        return;
    if (search->cache->settings.is_fair)
        search_fairly(search);
    else
        search_classically(search);
    if (is_filtered)
        accel_check(acceleration, search->cache->cluster, search->targets.count == 0, job->job,
                    "has victims, but its search was filtered out");
}

bool reach_allows(enum reach reach, const struct pending_job *preemptor,
                  const struct admitted_job *victim)
{
    if (reach == REACH_NEVER || reach == REACH_ANY)
        return reach == REACH_ANY;
    if (victim->priority != preemptor->shape->priority)
        return victim->priority < preemptor->shape->priority;
    return reach == REACH_LOWER_OR_NEWER &&
           victim->allocation->job->input->submit_s > preemptor->job->input->submit_s;
}

struct admitted_job *search_next_candidate(const struct target_search *search,
                                           const struct cluster_queue *queue,
                                           const struct admitted_job *previous)
{
    const struct queue_policy *policy = &search->queue->policy;
    const struct admitted_jobs *jobs = &queue->admitted[search->request->flavor];
    enum reach reach = queue == search->queue ? policy->within_queue : policy->within_cohort;
    int top = reach_top_priority(reach, search->job->shape->priority);

    for (struct admitted_job *job = previous ? admitted_after(jobs, previous)
                                             : admitted_above(jobs, 0);
         job && job->priority <= top; job = admitted_after(jobs, job))
        if (job->request->cells & search->short_cells && reach_allows(reach, search->job, job) &&
            !(job->is_evicted && search->omits_evicted))
            return job;
    return NULL;
}

void search_take(struct target_search *search, struct admitted_job *job,
                 enum preemption_reason reason)
{
    node_add_use(job->queue->node, job->request, -1);
    vec_push(&search->targets, (struct preemption_target){job, reason});
}

void search_spare(struct target_search *search, bool (*test)(const struct target_search *))
{
    struct preemption_target *targets = search->targets.items;

    for (size_t i = search->targets.count - 1; i-- > 0;) {
        targets_add_use(&targets[i], 1, 1);
        if (test(search))
            targets[i] = targets[--search->targets.count];
        else
            targets_add_use(&targets[i], 1, -1);
    }
}

void targets_add_use(const struct preemption_target *targets, size_t count, int64_t sign)
{
    for (size_t i = 0; i < count; i++)
        node_add_use(targets[i].job->queue->node, targets[i].job->request, sign);
}

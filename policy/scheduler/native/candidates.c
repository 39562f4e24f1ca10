#include "policy/scheduler/native/candidates.h"

#include "model/usage.h"

static gpu_time cost_of(const struct list_request *request, const struct allocation *allocation)
{
    const struct cluster *cluster = request->search->scheduling->cluster;
    int64_t until_s;

    if (request->order == VICTIM_YOUNGEST)
        return 0;

    struct usage usage = usage_of(cluster->scenario, &allocation->attempt);
    if (request->order == VICTIM_IDLEST) {
        int32_t gpu_ppm = usage_reading(&usage, cluster->now_s, &until_s).gpu_ppm;

        return gpu_ppm == NO_READING ? PPM : gpu_ppm;
    }
    usage.work.to_s = max64(usage.work.from_s, cluster->now_s);
    return usage.spec->requeues || spec_is_service(usage.spec) ? usage_lost(&usage)
                                                               : usage_progress(&usage);
}

static bool has_quota_order(const struct list_request *request)
{
    return request->kind == LIST_OWN && rule_ops(request->search->rule)->own_tries->compare_quotas;
}

static int compare_candidates(const void *left, const void *right, void *context)
{
    const struct list_request *request = ((struct candidates *)context)->request;
    const struct candidate *a = left, *b = right;
    int order = 0;

    if (has_quota_order(request) && a->allocation->quota != b->allocation->quota)
        order = rule_ops(request->search->rule)
                    ->own_tries->compare_quotas(request->search, a->allocation->quota,
                                                b->allocation->quota);
    if (order != 0)
        return order;
    if (a->priority != b->priority)
        return a->priority < b->priority ? -1 : 1;
    if (a->cost != b->cost)
        return a->cost < b->cost ? -1 : 1;
    return a->youth > b->youth ? -1 : 1;
}

static void add(struct candidates *list, struct allocation *allocation)
{
    vec_push(&list->sorted, (struct candidate){allocation, cost_of(list->request, allocation),
                                               allocation_youth(allocation), allocation->priority});
}

static void sort(struct candidates *list)
{
    if (list->sorted.count > 1)
        qsort_r(list->sorted.items, list->sorted.count, sizeof *list->sorted.items,
                compare_candidates, list);
}

static void add_if_listed(struct candidates *list, struct allocation *allocation)
{
    if (allocation->is_preemptible &&
        allocation->attempt.is_spot == (list->request->kind == LIST_SPOT))
        add(list, allocation);
}

/* Read and sort the jobs of the next priority; or all of them, if they are ordered by quota. */
static void read_batch(struct candidates *list)
{
    struct allocation *next =
        list->read_ahead ? list->read_ahead : victim_reader_next(&list->reader);
    unsigned priority = next ? next->priority : 0;

    list->sorted.count = list->next = 0;
    for (; next && (next->priority == priority || has_quota_order(list->request));
         next = victim_reader_next(&list->reader))
        add(list, next);
    list->read_ahead = next;
    list->is_reading = next != NULL;
    sort(list);
}

void candidates_open(struct candidates *list, const struct list_request *request,
                     const struct tenants *tenants)
{
    const struct pool_state *pool = request->search->key->quota->pool;

    list->request = request;
    list->sorted.count = list->next = 0;
    list->read_ahead = NULL;
    list->is_reading = request->accel && !tenants;
    if (!list->is_reading) {
        size_t count = tenants ? tenants->count : pool->allocations.count;

        list->read_count += (int64_t)count;
        for (size_t i = 0; i < count; i++)
            add_if_listed(list,
                          tenants ? tenants->items[i].allocation : pool->allocations.items[i]);
        sort(list);
    } else if (request->kind == LIST_SPOT) {
        accel_read_spot_jobs(request->accel, request->search->key, &list->reader);
    } else {
        accel_read_candidates(request->accel, request->job_class, request->search, request->scope,
                              &list->reader);
    }
}

struct allocation *candidates_next(struct candidates *list)
{
    list->read_count++;
    if (list->is_reading && list->request->order == VICTIM_YOUNGEST &&
        !has_quota_order(list->request))
        return victim_reader_next(&list->reader);
    if (list->is_reading && list->next == list->sorted.count)
        read_batch(list);
    return list->next < list->sorted.count ? list->sorted.items[list->next++].allocation : NULL;
}

void candidates_free(struct candidates *list)
{
    free(list->sorted.items);
    victim_reader_free(&list->reader);
}

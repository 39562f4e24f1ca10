#include "policy/scheduler/kueue/cache.h"

#define YOUTH_BITS (32 + JOB_ID_BITS)

static void add_queue(struct kueue_cache *cache, struct quota_node *node)
{
    const struct scenario *scenario = cache->cluster->scenario;
    struct cluster_queue *queue = arena_alloc(&cache->arena, 1, sizeof *queue);
    struct cohort_tree *tree = &cache->trees[node->tree];
    uint32_t flavors[MAX_POOLS];

    queue->node = node;
    queue->tree = tree;
    queue->policy = kueue_policy_of(&scenario->quotas[node->quota]);
    queue->flavor_count = kueue_list_flavors(scenario, node->quota, flavors);
    queue->flavors = arena_copy(&cache->arena, flavors, queue->flavor_count, sizeof *flavors);
    queue->admitted = arena_alloc(&cache->arena, scenario->pool_count, sizeof *queue->admitted);
    cache->queue_of_quota[node->quota] = node->queue = queue;
    vec_push(&tree->queues, queue);
}

void cache_start(struct kueue_cache *cache, struct cluster *cluster,
                 struct acceleration *acceleration)
{
    const struct scenario *scenario = cluster->scenario;
    struct arena *arena = &cache->arena;

    cache->cluster = cluster;
    cache->acceleration = acceleration;
    cache->settings = kueue_settings_of(scenario);
    cache->forest = forest_make(scenario, arena);
    cache->trees = arena_alloc(arena, scenario->quota_count, sizeof *cache->trees);
    cache->queue_of_quota =
        arena_alloc(arena, scenario->quota_count, sizeof *cache->queue_of_quota);
    cache->shape_of_spec = arena_alloc(arena, scenario->spec_count, sizeof *cache->shape_of_spec);
    for (uint32_t id = 0; id < cache->forest.node_count; id++)
        if (forest_is_queue(&cache->forest, &cache->forest.nodes[id]))
            add_queue(cache, &cache->forest.nodes[id]);
}

void cache_free(struct kueue_cache *cache)
{
    for (uint32_t id = 0; id < cache->cluster->scenario->quota_count; id++) {
        free((void *)cache->trees[id].queues.items);
        if (cache->queue_of_quota[id])
            free(cache->queue_of_quota[id]->slots.items);
    }
    for (size_t i = 0; i < cache->shapes.count; i++)
        free(cache->shapes.items[i]->jobs.items);
    intern_free(&cache->shape_ids);
    free((void *)cache->shapes.items);
    free((void *)cache->admitted.items);
    free((void *)cache->ready_queues.items);
    free((void *)cache->released_trees.items);
    slab_free(&cache->pending_slab);
    arena_free(&cache->arena);
}

/* A resource of which the queue states no quota is not asked for. */
static struct flavor_request request_of(const struct scenario *scenario, uint32_t quota,
                                        const struct demand *demand)
{
    struct flavor_request request = {
        .flavor = demand->pool,
        .amounts = {demand->mgpus, demand->host.microcpus, demand->host.memory_bytes}};

    for (enum resource resource = 0; resource < RESOURCE_COUNT; resource++) {
        if (!kueue_stated_quota(scenario, quota, demand->pool, resource).is_counted)
            request.amounts[resource] = 0;
        request.cells |= (unsigned)(request.amounts[resource] > 0) << resource;
    }
    return request;
}

static struct job_shape *make_shape(struct kueue_cache *cache, const struct job_spec *spec)
{
    const struct scenario *scenario = cache->cluster->scenario;
    struct cluster_queue *queue = cache->queue_of_quota[spec->quota];
    struct job_shape *shape = arena_alloc(&cache->arena, 1, sizeof *shape);
    struct flavor_option *options = arena_alloc(&cache->arena, spec->demand_count, sizeof *options);

    *shape = (struct job_shape){.queue = queue, .priority = spec->priority, .options = options};
    for (uint32_t position = 0; position < queue->flavor_count; position++)
        for (uint32_t d = spec->first_demand; d < spec_demand_end(spec); d++)
            if (scenario->demands[d].pool == queue->flavors[position])
                options[shape->option_count++] = (struct flavor_option){
                    position, request_of(scenario, spec->quota, &scenario->demands[d])};
    return shape;
}

/* Specs that differ only in what Kueue does not see, such as a checkpoint, have one shape. */
static struct job_shape *find_shape(struct kueue_cache *cache, const struct job_spec *spec)
{
    VEC(int64_t) key = {0};

    vec_push(&key, (int64_t)spec->quota * (MAX_PRIORITY + 1) + spec->priority);
    for (uint32_t d = spec->first_demand; d < spec_demand_end(spec); d++) {
        const struct demand *demand = &cache->cluster->scenario->demands[d];

        vec_push(&key, demand->pool);
        vec_push(&key, demand->mgpus);
        vec_push(&key, demand->host.microcpus);
        vec_push(&key, demand->host.memory_bytes);
    }

    uint32_t id = intern_add(&cache->shape_ids, key.items, key.count * sizeof *key.items);
    free(key.items);
    if (id == cache->shapes.count)
        vec_push(&cache->shapes, make_shape(cache, spec));
    return cache->shapes.items[id];
}

struct job_shape *cache_shape_of(struct kueue_cache *cache, const struct job_state *job)
{
    struct job_shape **shape = &cache->shape_of_spec[job->input->spec];

    if (!*shape)
        *shape = find_shape(cache, job->spec);
    return *shape;
}

const struct flavor_option *shape_option(const struct job_shape *shape, uint32_t flavor)
{
    for (uint32_t i = 0; i < shape->option_count; i++)
        if (shape->options[i].request.flavor == flavor)
            return &shape->options[i];
    return NULL;
}

static void list_if_ready(struct kueue_cache *cache, struct cluster_queue *queue)
{
    if (queue->is_listed || queue_ready_count(queue) == 0)
        return;
    queue->is_listed = true;
    vec_push(&cache->ready_queues, queue);
}

void cache_add_pending(struct kueue_cache *cache, struct job_state *job)
{
    struct pending_job *pending = slab_take(&cache->pending_slab, sizeof *pending);

    *pending = (struct pending_job){
        .job = job, .shape = cache_shape_of(cache, job), .order = pending_order(job)};
    job->queued = pending;
    queue_add(pending);
    list_if_ready(cache, pending->shape->queue);
}

void cache_remove_pending(struct kueue_cache *cache, struct job_state *job)
{
    struct pending_job *pending = job->queued;

    queue_remove(pending, cache->cluster);
    slab_give(&cache->pending_slab, pending);
}

/* Only jobs that started in this same second can come before a new one. */
static void admitted_add(struct admitted_jobs *jobs, struct admitted_job *job)
{
    struct admitted_job **link = &jobs->first[job->priority];

    job->order =
        ((int64_t)job->priority << YOUTH_BITS) - (int64_t)allocation_youth(job->allocation);
    job->previous = NULL;
    for (; *link && (*link)->order < job->order; link = &(*link)->next)
        job->previous = *link;
    job->next = *link;
    if (job->next)
        job->next->previous = job;
    *link = job;
    jobs->priorities |= 1U << job->priority;
}

static void admitted_remove(struct admitted_jobs *jobs, const struct admitted_job *job)
{
    *(job->previous ? &job->previous->next : &jobs->first[job->priority]) = job->next;
    if (job->next)
        job->next->previous = job->previous;
    if (!jobs->first[job->priority])
        jobs->priorities &= ~(1U << job->priority);
}

static void count_admitted(struct kueue_cache *cache, const struct admitted_job *job, int64_t sign)
{
    const struct flavor_request *request = job->request;
    struct use_by_priority *use = &job->queue->admitted[request->flavor].use;

    for_each_bit (resource, request->cells)
        for (int priority = job->priority; priority <= MAX_PRIORITY; priority++)
            use->up_to[resource][priority] += sign * request->amounts[resource];
    node_add_use(job->queue->node, request, sign);
    job->queue->changed_cycle = cache->cycle;
}

void cache_add_admitted(struct kueue_cache *cache, struct allocation *allocation)
{
    const struct job_shape *shape = cache_shape_of(cache, allocation->job);
    uint32_t flavor = allocation->demand->pool;

    while (cache->admitted.count <= allocation->id)
        vec_push(&cache->admitted, arena_alloc(&cache->arena, 1, sizeof(struct admitted_job)));

    struct admitted_job *job = cache->admitted.items[allocation->id];
    *job = (struct admitted_job){.allocation = allocation,
                                 .queue = shape->queue,
                                 .request = &shape_option(shape, flavor)->request,
                                 .priority = shape->priority};
    admitted_add(&job->queue->admitted[flavor], job);
    count_admitted(cache, job, 1);
    cache->admitted_count++;
}

void cache_remove_admitted(struct kueue_cache *cache, const struct allocation *allocation)
{
    const struct admitted_job *job = cache->admitted.items[allocation->id];

    admitted_remove(&job->queue->admitted[job->request->flavor], job);
    count_admitted(cache, job, -1);
    cache->admitted_count--;
    cache_note_release(cache, job->queue->tree);
}

void cache_note_release(struct kueue_cache *cache, struct cohort_tree *tree)
{
    if (!tree->has_released)
        vec_push(&cache->released_trees, tree);
    tree->has_released = true;
}

void cache_requeue_inadmissible(struct kueue_cache *cache)
{
    for (size_t i = 0; i < cache->released_trees.count; i++) {
        struct cohort_tree *tree = cache->released_trees.items[i];

        tree->has_released = false;
        for (size_t q = 0; q < tree->queues.count; q++)
            if (tree->queues.items[q]->inadmissible_count > 0) {
                queue_requeue_inadmissible(tree->queues.items[q]);
                list_if_ready(cache, tree->queues.items[q]);
            }
    }
    cache->released_trees.count = 0;
}

void cache_list_ready(struct kueue_cache *cache)
{
    size_t count = 0;

    for (size_t i = 0; i < cache->ready_queues.count; i++) {
        struct cluster_queue *queue = cache->ready_queues.items[i];

        queue->is_listed = queue_ready_count(queue) > 0;
        cache->ready_queues.items[count] = queue;
        count += queue->is_listed;
    }
    cache->ready_queues.count = count;
}

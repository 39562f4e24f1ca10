/* Kueue's scheduler. docs/kueue.md states its rules. The function `decide` below is one second of
 * them, and `cycle_run` in kueue/cycle.c is one scheduling cycle.
 */
#include "policy/scheduler/kueue/bound.h"
#include "policy/scheduler/kueue/cycle.h"
#include "policy/scheduler/kueue/feasibility.h"
#include "policy/scheduler/kueue/loops.h"
#include "policy/scheduler/kueue/reasons.h"
#include "policy/scheduler/kueue/skip.h"

struct kueue {
    struct scheduler scheduler;
    struct kueue_cache cache;
    struct cycle cycle;
    struct loop_watch loops;
    const int64_t *most_mgpus;

    bool has_news;    /* something has happened since the cycles of the last second */
    bool is_cycling;  /* this second's cycles have begun, and are not over */
    bool is_resized;  /* forest_settle must be called */
    bool has_retried; /* see retry_if_stalled */
    size_t pending_count;
    size_t told_count; /* of the last cycle's decisions, those that the engine has had */
    struct victims victims;
    VEC(uint64_t) seen; /* the bookmarks before each cycle since the ready jobs last changed */
};

static uint32_t demand_in(const struct scenario *scenario, const struct job_state *job,
                          uint32_t pool)
{
    uint32_t demand = job->spec->first_demand;

    while (scenario->demands[demand].pool != pool)
        demand++;
    return demand;
}

/* A cycle's evictions come before its admissions, which may count on the victims' quota. */
static bool tell_next_decision(struct kueue *self, struct decision *decision)
{
    const struct cycle *cycle = &self->cycle;
    size_t at = self->told_count, evicting = cycle->preemptors.count;

    if (at == evicting + cycle->admitted.count)
        return false;

    const struct queue_head *head =
        at < evicting ? cycle->preemptors.items[at] : cycle->admitted.items[at - evicting];
    struct job_state *job = head->pending->job;

    self->told_count++;
    self->victims.count = 0;
    for (size_t i = 0; i < head->target_count; i++) {
        struct preemption_target target = cycle->planned.items[head->first_target + i];

        vec_push(&self->victims, (struct victim){.allocation = target.job->allocation,
                                                 .rule = (uint8_t)target.reason});
        loop_watch_note_eviction(&self->loops, target.job, job);
    }
    *decision = (struct decision){
        .job = job,
        .demand = demand_in(self->cache.cluster->scenario, job, head->plan.option->request.flavor),
        .victims = &self->victims,
        .only_evicts = at < evicting};
    return true;
}

/* Heads that stay ready could try their flavors in turn for ever. */
static bool repeats_itself(struct kueue *self)
{
    for (size_t i = 0; i < self->seen.count; i++)
        if (self->seen.items[i] == self->cycle.bookmarks)
            return true;
    vec_push(&self->seen, self->cycle.bookmarks);
    return false;
}

/* Returns false, and runs no cycle, if no further cycle could change anything. */
static bool run_cycle(struct kueue *self)
{
    struct cycle *cycle = &self->cycle;

    cache_list_ready(&self->cache);

    size_t skipped = self->cache.bound ? skip_count_cycles(&self->cache) : 0;
    if (skipped > 0)
        self->seen.count = 0;
    if (self->cache.ready_queues.count == 0 || repeats_itself(self))
        return false;
    cycle_run(cycle, skipped);
    self->told_count = 0;
    if (cycle->has_set_aside || cycle->preemptors.count > 0 || cycle->admitted.count > 0)
        self->seen.count = 0;
    return true;
}

/* Because of its bookmark, a job that would fit can become inadmissible, and only a release makes
 * it ready again. If no job is left to run or to arrive, Kueue would wait for ever. Here the
 * inadmissible jobs get one more try.
 */
static void retry_if_stalled(struct kueue *self)
{
    struct kueue_cache *cache = &self->cache;
    const struct scenario *scenario = cache->cluster->scenario;

    if (cache->admitted_count > 0 || self->pending_count == 0 || self->has_retried ||
        cache->cluster->now_s < scenario_job(scenario, scenario->table.count - 1)->submit_s)
        return;
    self->has_retried = true;
    for (uint32_t root = 0; root < scenario->quota_count; root++)
        cache_note_release(cache, &cache->trees[root]);
}

static bool decide(struct scheduler *scheduler, struct decision *decision)
{
    struct kueue *self = (struct kueue *)scheduler;

    /* 1. The engine has ended the jobs that were due, and queued those that arrive or return. */
    if (!self->is_cycling) {
        if (!self->has_news && self->cache.released_trees.count == 0)
            return false;
        if (self->is_resized) {
            forest_settle(&self->cache.forest);
            bound_note_sizes(self->cache.bound);
        }
        /* 2. In each tree that has released quota, the inadmissible jobs become ready. */
        cache_requeue_inadmissible(&self->cache);
        self->is_resized = false;
        self->is_cycling = true;
        self->seen.count = 0;
    }
    /* 3. Cycles run until no job is ready, or they repeat themselves. */
    do {
        if (tell_next_decision(self, decision))
            return true;
    } while (run_cycle(self));
    self->is_cycling = self->has_news = false;
    retry_if_stalled(self);
    return false;
}

/* After an eviction, the inadmissible jobs become ready only in the next second. */
static int64_t next_wake_s(struct scheduler *scheduler)
{
    const struct kueue_cache *cache = &((struct kueue *)scheduler)->cache;

    return cache->released_trees.count > 0 ? cache->cluster->now_s + 1 : NEVER_S;
}

static bool can_ever_run(struct scheduler *scheduler, const struct job_state *job, uint32_t demand,
                         struct rejection *why)
{
    struct kueue *self = (struct kueue *)scheduler;

    return kueue_can_ever_run(&self->cache, self->most_mgpus, job, demand, why);
}

static void job_queued(struct scheduler *scheduler, struct job_state *job)
{
    struct kueue *self = (struct kueue *)scheduler;

    self->has_news = true;
    self->pending_count++;
    cache_add_pending(&self->cache, job);
    if (job->attempt_count == 0)
        loop_watch_note_progress(&self->loops, self->cache.queue_of_quota[job->spec->quota]);
}

static void job_dequeued(struct scheduler *scheduler, struct job_state *job)
{
    struct kueue *self = (struct kueue *)scheduler;

    self->has_news = true;
    self->pending_count--;
    cache_remove_pending(&self->cache, job);
}

/* Kueue honours neither `grace` nor `min_runtime`, so an allocation only starts and ends. */
static void allocation_changed(struct scheduler *scheduler, struct allocation *allocation)
{
    struct kueue *self = (struct kueue *)scheduler;
    struct cluster_queue *queue = self->cache.queue_of_quota[allocation->job->spec->quota];
    bool is_running = allocation->state == ALLOCATION_RUNNING;

    self->has_retried = false;
    if (is_running)
        cache_add_admitted(&self->cache, allocation);
    else
        cache_remove_admitted(&self->cache, allocation);
    bound_note_use(self->cache.bound, queue, allocation->demand->pool);
    if (!is_running && allocation->attempt.outcome != OUTCOME_PREEMPTED)
        loop_watch_note_progress(&self->loops, queue);
}

/* Under Kueue, pools are flat and have no calendar, so every change is a quota's new size. */
static void capacity_changed(struct scheduler *scheduler, const struct change *change)
{
    struct kueue *self = (struct kueue *)scheduler;
    struct kueue_cache *cache = &self->cache;

    forest_resize(&cache->forest, change->quota, change->pool, change->size_mgpus);
    cache_note_release(cache, &cache->trees[cache->forest.nodes[change->quota].tree]);
    self->is_resized = true;
}

static void explain_wait(struct scheduler *scheduler, const struct job_state *job,
                         bool with_candidates, const struct observer *observer)
{
    struct kueue *self = (struct kueue *)scheduler;
    const struct job_shape *shape = cache_shape_of(&self->cache, job);

    for (uint32_t i = 0; i < shape->option_count; i++) {
        uint32_t demand =
            demand_in(self->cache.cluster->scenario, job, shape->options[i].request.flavor);

        if (can_ever_run(scheduler, job, demand, NULL))
            kueue_explain_wait(&self->cycle.search, job, demand, with_candidates, observer);
    }
}

static void explain_victims(struct scheduler *scheduler, const struct decision *decision,
                            const struct observer *observer)
{
    kueue_explain_victims(&((struct kueue *)scheduler)->cache, decision, observer);
}

static struct scheduler *create(struct cluster *cluster, struct acceleration *acceleration)
{
    struct kueue *self = memory_zeroed(1, sizeof *self);

    self->scheduler.requeue_delay_s = 1;
    cache_start(&self->cache, cluster, acceleration);
    self->cache.bound = bound_create(&self->cache);
    self->cycle = cycle_make(&self->cache);
    self->loops = loop_watch_make(&self->cache);
    self->most_mgpus = kueue_find_most_mgpus(&self->cache);
    return &self->scheduler;
}

static void destroy(struct scheduler *scheduler, struct record *record)
{
    struct kueue *self = (struct kueue *)scheduler;

    loop_watch_free(&self->loops, record);
    cycle_free(&self->cycle);
    cache_free(&self->cache);
    free(self->victims.items);
    free(self->seen.items);
    free(self);
}

const struct scheduler_ops kueue_scheduler = {
    .spec = {.name = "kueue",
             .sentence = "Kubernetes's Kueue, with quotas as its cohorts and cluster queues.",
             POLICY_PARAMS(kueue_params)},
    .quota_spec = &kueue_quota_spec,
    .honours = &kueue_honoured_keys,
    .validate = kueue_validate,
    .rule_names = kueue_reason_names,
    .rule_name_count = PREEMPTION_REASON_COUNT,
    .create = create,
    .destroy = destroy,
    .can_ever_run = can_ever_run,
    .job_queued = job_queued,
    .job_dequeued = job_dequeued,
    .allocation_changed = allocation_changed,
    .capacity_changed = capacity_changed,
    .decide = decide,
    .next_wake_s = next_wake_s,
    .explain_wait = explain_wait,
    .explain_victims = explain_victims,
};

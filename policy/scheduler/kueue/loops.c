#include "policy/scheduler/kueue/loops.h"

#define LOOP_EVICTIONS 5
#define LOOP_GAP_S 10
#define LONG_PATIENCE_S DAY_S
#define SHORT_PATIENCE_S 60
#define MOST_EVICTIONS_WITH_PATIENCE 1000000

/* A series of evictions of one job, each soon after the last. */
struct job_evictions {
    uint32_t first_s, last_s;
    uint32_t count;
    uint32_t loop; /* the last loop that it was in, counting from 1; or 0 */
};

struct tree_evictions {
    int64_t since_s, last_s; /* it has had evictions in every second between, and no progress */
    uint32_t loop;           /* its last loop, counting from 1; or 0 */
};

struct loop_watch loop_watch_make(struct kueue_cache *cache)
{
    const struct scenario *scenario = cache->cluster->scenario;

    return (struct loop_watch){
        .cache = cache,
        .jobs = memory_zeroed(scenario->table.count, sizeof(struct job_evictions)),
        .trees = memory_zeroed(scenario->quota_count, sizeof(struct tree_evictions))};
}

void loop_watch_free(struct loop_watch *watch, struct record *record)
{
    for (size_t i = 0; i < watch->loops.count; i++)
        vec_push(&record->loops, watch->loops.items[i]);
    for (size_t i = 0; i < watch->members.count; i++)
        vec_push(&record->loop_members, watch->members.items[i]);
    free(watch->loops.items);
    free(watch->members.items);
    free(watch->jobs);
    free(watch->trees);
}

static void name_in_loop(struct loop_watch *watch, uint32_t job, uint32_t loop)
{
    if (watch->jobs[job].loop != loop)
        vec_push(&watch->members, (struct loop_member){loop - 1, job});
    watch->jobs[job].loop = loop;
}

/* Returns the tree's present loop, which the job's last evictions have joined or begun. */
static struct eviction_loop *add_to_loop(struct loop_watch *watch, struct tree_evictions *tree,
                                         const struct job_evictions *job)
{
    uint32_t added = job->count == LOOP_EVICTIONS ? LOOP_EVICTIONS : 1;

    if (!tree->loop || job->last_s - watch->loops.items[tree->loop - 1].to_s > LOOP_GAP_S) {
        vec_push(&watch->loops, (struct eviction_loop){.from_s = job->first_s});
        tree->loop = (uint32_t)watch->loops.count;
    }

    struct eviction_loop *loop = &watch->loops.items[tree->loop - 1];
    loop->from_s = min64(loop->from_s, job->first_s);
    loop->to_s = job->last_s;
    loop->evictions += added;
    watch->eviction_count += added;
    return loop;
}

static int64_t patience_s(const struct loop_watch *watch)
{
    return watch->has_cut || watch->eviction_count >= MOST_EVICTIONS_WITH_PATIENCE
               ? SHORT_PATIENCE_S
               : LONG_PATIENCE_S;
}

void loop_watch_note_eviction(struct loop_watch *watch, const struct admitted_job *victim,
                              const struct job_state *preemptor)
{
    uint32_t now_s = (uint32_t)watch->cache->cluster->now_s, id = victim->allocation->job->id;
    struct tree_evictions *tree = &watch->trees[victim->queue->node->tree];
    struct job_evictions *job = &watch->jobs[id];

    if (now_s - tree->last_s > 1)
        tree->since_s = now_s;
    tree->last_s = now_s;
    if (job->count == 0 || now_s - job->last_s > LOOP_GAP_S)
        *job = (struct job_evictions){.first_s = now_s, .loop = job->loop};
    job->last_s = now_s;
    if (++job->count < LOOP_EVICTIONS)
        return;

    struct eviction_loop *loop = add_to_loop(watch, tree, job);
    name_in_loop(watch, id, tree->loop);
    name_in_loop(watch, preemptor->id, tree->loop);
    if (now_s - tree->since_s >= patience_s(watch))
        victim->queue->tree->forbids_eviction = loop->is_cut = watch->has_cut = true;
}

void loop_watch_note_progress(struct loop_watch *watch, const struct cluster_queue *queue)
{
    watch->trees[queue->node->tree].since_s = watch->cache->cluster->now_s;
    queue->tree->forbids_eviction = false;
}

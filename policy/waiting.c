#include "policy/waiting.h"

#include "policy/queue_ops.h"

struct waiting *waiting_create(const struct cluster *cluster)
{
    struct waiting *waiting = memory_zeroed(1, sizeof *waiting);
    size_t count = cluster->quotas.count + cluster->scenario->pool_count;

    waiting->queues = arena_alloc(&waiting->arena, count, sizeof *waiting->queues);
    waiting->spot_queues = waiting->queues + cluster->quotas.count;
    for (size_t i = 0; i < count; i++)
        waiting->queues[i].last_offered = ALL_OFFERED;
    return waiting;
}

void waiting_destroy(struct waiting *waiting)
{
    free(waiting->classes.items);
    free(waiting->changed.items);
    intern_free(&waiting->class_ids);
    arena_free(&waiting->arena);
    slab_free(&waiting->entries);
    free(waiting);
}

struct equivalence_class *waiting_class(struct waiting *waiting, const struct job_key *key)
{
    uint32_t id = intern_add(&waiting->class_ids, key, sizeof *key);

    if (id == waiting->classes.count) {
        struct equivalence_class job_class = {
            .key = *key,
            .queue = key->is_spot ? &waiting->spot_queues[key->quota->pool->id]
                                  : &waiting->queues[key->quota->id],
            .id = id,
        };

        vec_push(&waiting->classes, arena_copy(&waiting->arena, &job_class, 1, sizeof job_class));
    }
    return waiting->classes.items[id];
}

static void mark_changed(struct waiting *waiting, struct equivalence_class *job_class)
{
    waiting->version++;
    if (!job_class->is_changed)
        vec_push(&waiting->changed, job_class);
    job_class->is_changed = true;
}

/* Ask the queue's policy again how far down it offers its jobs. */
static void update_offers(struct waiting *waiting, struct queue *queue)
{
    uint64_t was = queue->last_offered;
    uint64_t is = queue->classes.root ? queue->ops->last_offered(queue) : ALL_OFFERED;

    queue->last_offered = is;
    if (is == was)
        return;
    for (const struct treap_node *node = treap_from(&queue->classes, (is < was ? is : was) + 1);
         node && node->key <= (is < was ? was : is); node = treap_next(node))
        mark_changed(waiting, class_of_node(node));
}

/* The first entry of a class has changed, or whether the class is left out. */
static void update_class(struct waiting *waiting, struct equivalence_class *job_class)
{
    struct queue *queue = job_class->queue;

    if (queue->is_ordered && job_class->is_in_queue)
        treap_remove(&queue->classes, &job_class->in_queue);
    job_class->is_in_queue = job_class->entries.first && !job_class->is_left_out;
    if (job_class->is_in_queue)
        job_class->in_queue.key = job_class->entries.first->key;
    mark_changed(waiting, job_class);
    if (!queue->is_ordered)
        return;
    if (job_class->is_in_queue)
        treap_add(&queue->classes, &job_class->in_queue, job_class->in_queue.key, 0);
    if (queue->ops->last_offered)
        update_offers(waiting, queue);
}

void waiting_add(struct waiting *waiting, struct equivalence_class *job_class,
                 struct job_state *job, uint32_t demand, const struct queue_place *place)
{
    struct queue_entry *entry = slab_take(&waiting->entries, sizeof *entry);

    entry->job = job;
    entry->job_class = job_class;
    entry->next = job_entries(job);
    entry->until_s = place->until_s;
    entry->demand = demand;
    entry->preference = demand - job->spec->first_demand;
    job->queued = entry;
    waiting->entry_count++;
    job_class->entry_count++;
    if (job_class->entries.root && place->end < job_class->entries.root->least)
        mark_changed(waiting, job_class);
    treap_add(&job_class->entries, &entry->in_class, place_in_queue(place, job), place->end);
    if (class_first(job_class) == entry)
        update_class(waiting, job_class);
}

struct equivalence_class *waiting_remove(struct waiting *waiting, struct job_state *job)
{
    struct queue_entry *entry = job_entries(job);
    struct equivalence_class *job_class = entry->job_class;
    bool was_first = class_first(job_class) == entry;

    treap_remove(&job_class->entries, &entry->in_class);
    job_class->entry_count--;
    waiting->entry_count--;
    job->queued = entry->next;
    slab_give(&waiting->entries, entry);
    if (was_first)
        update_class(waiting, job_class);
    return job_class;
}

void waiting_set_left_out(struct waiting *waiting, struct equivalence_class *job_class,
                          bool is_left_out)
{
    if (job_class->is_left_out == is_left_out)
        return;
    job_class->is_left_out = is_left_out;
    if (job_class->entries.first)
        update_class(waiting, job_class);
}

#include "policy/scheduler/kueue/queue.h"

#include <string.h>

#define STICKY_ORDER (-1)

static size_t find_slot(const struct job_shape *shape)
{
    const struct shape_slot *slots = shape->queue->slots.items;
    size_t at = 0;

    while (slots[at].shape != shape)
        at++;
    return at;
}

/* Move a shape to its place, after its first job has changed. An inadmissible shape is moved only
 * when it becomes ready.
 */
static void reorder(struct job_shape *shape, size_t at)
{
    struct cluster_queue *queue = shape->queue;
    struct shape_slot *slots = queue->slots.items;
    bool is_sticky = queue->sticky && queue->sticky->shape == shape;
    struct shape_slot slot = slots[at];

    slot.order = is_sticky ? STICKY_ORDER : shape->jobs.items[0].key;
    if (at >= queue->inadmissible_count) {
        for (; at > queue->inadmissible_count && slots[at - 1].order > slot.order; at--)
            slots[at] = slots[at - 1];
        for (; at + 1 < queue->slots.count && slots[at + 1].order < slot.order; at++)
            slots[at] = slots[at + 1];
    }
    slots[at] = slot;
    queue->is_unsorted |=
        at < queue->inadmissible_count || (at > 0 && slots[at - 1].order > slot.order);
}

static void add_slot(struct job_shape *shape)
{
    struct cluster_queue *queue = shape->queue;
    struct shape_slot slot = {.shape = shape, .priority = shape->priority};

    for (size_t resource = 0; resource < RESOURCE_COUNT; resource++) {
        int64_t least = shape->options[0].request.amounts[resource];

        for (uint32_t i = 1; i < shape->option_count; i++)
            least = min64(least, shape->options[i].request.amounts[resource]);
        slot.of[resource].amount = least;
        if (least > 0 && resource >= queue->resource_count)
            queue->resource_count = (uint8_t)(resource + 1);
    }
    vec_push(&queue->slots, slot);
    queue->knows_needs = false;
}

void queue_add(struct pending_job *pending)
{
    struct job_shape *shape = pending->shape;
    struct cluster_queue *queue = shape->queue;

    heap_push(&shape->jobs, pending->order, pending->job->id);
    if (shape->jobs.items[0].key == pending->order)
        shape->first = pending;
    if (shape->job_count++ == 0) {
        add_slot(shape);
        reorder(shape, queue->slots.count - 1);
    } else if (shape->first == pending) {
        reorder(shape, find_slot(shape));
    }
}

static bool has_left(const struct cluster *cluster, uint64_t job)
{
    return !cluster->jobs[job] || !cluster->jobs[job]->queued;
}

void queue_remove(struct pending_job *pending, const struct cluster *cluster)
{
    struct job_shape *shape = pending->shape;
    struct cluster_queue *queue = shape->queue;
    size_t at = find_slot(shape);

    queue_set_bookmark(pending, 0, 0);
    if (queue->sticky == pending)
        queue->sticky = NULL;
    pending->job->queued = NULL;
    if (--shape->job_count > 0) {
        while (has_left(cluster, shape->jobs.items[0].value))
            heap_pop(&shape->jobs);
        shape->first = cluster->jobs[shape->jobs.items[0].value]->queued;
        reorder(shape, at);
        return;
    }
    shape->jobs.count = 0;
    queue->knows_needs = false;
    queue->inadmissible_count -= at < queue->inadmissible_count;
    memmove(&queue->slots.items[at], &queue->slots.items[at + 1],
            (--queue->slots.count - at) * sizeof *queue->slots.items);
}

void queue_make_sticky(struct pending_job *pending)
{
    struct cluster_queue *queue = pending->shape->queue;
    struct pending_job *former = queue->sticky;

    if (queue->policy.is_strict || former == pending)
        return;
    queue->sticky = pending;
    if (former)
        reorder(former->shape, find_slot(former->shape));
    reorder(pending->shape, find_slot(pending->shape));
}

void queue_set_bookmark(struct pending_job *pending, uint32_t bookmark, int64_t cycle)
{
    pending->shape->queue->bookmark_count -= pending->bookmark > 0;
    pending->shape->queue->bookmark_count += bookmark > 0;
    pending->bookmark = bookmark;
    pending->bookmark_cycle = cycle;
}

/* Few shapes are out of place, so an insertion sort takes little more than one pass. */
void queue_requeue_inadmissible(struct cluster_queue *queue)
{
    struct shape_slot *slots = queue->slots.items;

    for (size_t next = 1; queue->is_unsorted && next < queue->slots.count; next++) {
        struct shape_slot slot = slots[next];
        size_t at = next;

        for (; at > 0 && slots[at - 1].order > slot.order; at--)
            slots[at] = slots[at - 1];
        slots[at] = slot;
    }
    queue->is_unsorted = false;
    queue->inadmissible_count = 0;
}

bool shape_is_inadmissible(const struct job_shape *shape)
{
    return find_slot(shape) < shape->queue->inadmissible_count;
}

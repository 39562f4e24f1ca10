#include "policy/accel/hold_backs.h"

#include "policy/limit.h"

/* An entry's memory is used again, so an entry is known by its class and its place. */
struct entry_name {
    const struct equivalence_class *job_class;
    uint64_t place;
};

struct queue_note {
    struct entry_name first;
    uint64_t last_offered;
};

struct hold_backs {
    const struct instances *limits;
    struct queue_note *queues;    /* by the id of the quota's state */
    struct entry_name *protected; /* by pool, then limit */
};

struct hold_backs *hold_backs_create(const struct cluster *cluster, const struct instances *limits)
{
    struct hold_backs *self = memory_zeroed(1, sizeof *self);

    self->limits = limits;
    self->queues = memory_zeroed(cluster->quotas.count, sizeof *self->queues);
    self->protected =
        memory_zeroed(cluster->scenario->pool_count * limits->count, sizeof *self->protected);
    return self;
}

void hold_backs_destroy(struct hold_backs *self)
{
    if (!self)
        return;
    free(self->queues);
    free(self->protected);
    free(self);
}

/* Store the name of an entry, which may be NULL. Returns whether another was stored before. */
static bool rename_to(struct entry_name *name, const struct queue_entry *entry)
{
    struct entry_name was = *name;

    *name =
        entry ? (struct entry_name){entry->job_class, entry->in_class.key} : (struct entry_name){0};
    return name->job_class != was.job_class || name->place != was.place;
}

bool hold_backs_queue_has_changed(struct hold_backs *self,
                                  const struct equivalence_class *job_class)
{
    const struct queue *queue = job_class->queue;
    const struct equivalence_class *first = queue_first_class(queue);
    struct queue_note *note = &self->queues[job_class->key.quota->id];
    bool offers_others = note->last_offered != queue->last_offered;

    note->last_offered = queue->last_offered;
    return rename_to(&note->first, first ? class_first(first) : NULL) || offers_others;
}

bool hold_backs_limits_have_changed(struct hold_backs *self, const struct pool_state *pool)
{
    struct entry_name *names = &self->protected[pool->id * self->limits->count];
    bool has_changed = false;

    for (size_t i = 0; i < self->limits->count; i++) {
        struct policy_instance *limit = self->limits->items[i];
        const struct limit_ops *ops = limit_ops_of(limit);

        if (ops->hold_back)
            has_changed |=
                !ops->holds_back_for || rename_to(&names[i], ops->holds_back_for(limit, pool));
    }
    return has_changed;
}

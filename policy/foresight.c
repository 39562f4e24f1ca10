#include "policy/foresight.h"

#include "policy/fit.h"
#include "policy/slot_forecast.h"
#include "policy/what_if.h"

#define LATEST_END_S (INT64_MAX >> JOB_ID_BITS) /* thousands of years; later ends tie with it */
#define MEMO_BITS 10

/* The allocations of a pool, or of a quota and those below it, by foreseen end. Many end before the
 * set is next read, so they are sorted only then.
 */
struct endings {
    struct treap sorted;
    VEC(struct ending *) unsorted;
};

/* An allocation's place in one such set. */
struct ending {
    struct treap_node node;
    struct endings *set;
    struct allocation *allocation;
    uint32_t place; /* in `unsorted`, or NO_ID */
};

typedef VEC(struct ending) ending_list;

/* An answer that stays true until the pool's version rises. */
struct memo {
    const void *subject, *beside;
    uint64_t version;
    int64_t at_s;
};

struct foresight {
    struct cluster *cluster;
    struct what_if *what_if;
    enum foreseen_ends ends;
    struct endings *of_pool, *of_quota; /* a root has its pool's */
    VEC(ending_list) of_allocation;     /* by the allocation's id */
    struct slot_forecast forecast;
    struct memo memos[1 << MEMO_BITS];
};

struct foresight *foresight_create(struct scheduling *scheduling, enum foreseen_ends ends)
{
    struct foresight *self = memory_zeroed(1, sizeof *self);

    self->cluster = scheduling->cluster;
    self->what_if = scheduling->what_if;
    self->ends = ends;
    self->of_pool = memory_zeroed(self->cluster->scenario->pool_count, sizeof *self->of_pool);
    self->of_quota = memory_zeroed(self->cluster->quotas.count, sizeof *self->of_quota);
    return self;
}

void foresight_destroy(struct foresight *self)
{
    for (size_t i = 0; i < self->of_allocation.count; i++)
        free(self->of_allocation.items[i].items);
    free(self->of_allocation.items);
    for (size_t id = 0; id < self->cluster->scenario->pool_count; id++)
        free(self->of_pool[id].unsorted.items);
    for (size_t id = 0; id < self->cluster->quotas.count; id++)
        free(self->of_quota[id].unsorted.items);
    slot_forecast_free(&self->forecast);
    free(self->of_pool);
    free(self->of_quota);
    free(self);
}

static bool has_fixed_end(const struct job_spec *spec)
{
    return spec_is_service(spec) && !spec->max_runtime_s;
}

/* When an attempt that starts at `start_s` would end, by what a scheduler can know. */
static int64_t job_end_s(const struct job_state *job, const struct pool *pool, int64_t start_s)
{
    if (has_fixed_end(job->spec))
        return job_lifetime_end_s(job->input);
    if (job->spec->max_runtime_s)
        return start_s + job->spec->max_runtime_s;
    return start_s + job->spec->startup_s + pool->activation_s +
           divide_up((job->input->duration_s - job->progress_s) * PPM, pool->speed_ppm);
}

void foresight_describe(const struct job_state *job, struct queue_place *place)
{
    place->key.end_kind = has_fixed_end(job->spec) ? END_FIXED : END_AFTER_LENGTH;
    place->end = job_end_s(job, place->key.quota->pool->config, 0);
}

static int64_t allocation_end_s(const struct foresight *self, const struct allocation *allocation)
{
    const struct job_state *job = allocation->job;
    bool is_reserved = allocation->state == ALLOCATION_RESERVED;

    if (allocation->state == ALLOCATION_LEAVING)
        return allocation->attempt.finish_s;

    int64_t start_s =
        is_reserved ? handover_due_s(allocation->handover) : allocation->attempt.start_s;
    int64_t end_s = max64(start_s, job_end_s(job, allocation->quota->pool->config, start_s));
    if (allocation->attempt.is_spot && self->ends == FORESEE_SPOT_EVICTED)
        return min64(end_s, start_s + job->spec->min_runtime_s);
    return end_s;
}

static void add_endings(struct foresight *self, struct allocation *allocation, ending_list *list)
{
    int64_t end_s = min64(allocation_end_s(self, allocation), LATEST_END_S);
    const struct quota_state *quota = allocation->quota;

    vec_push(list, (struct ending){.set = &self->of_pool[quota->pool->id]});
    for (; quota->parent && !allocation->attempt.is_spot; quota = quota->parent)
        vec_push(list, (struct ending){.set = &self->of_quota[quota->id]});
    for (size_t i = 0; i < list->count; i++) {
        struct ending *ending = &list->items[i];

        ending->allocation = allocation;
        ending->node.key = (uint64_t)end_s << JOB_ID_BITS | allocation->attempt.job;
        ending->place = (uint32_t)ending->set->unsorted.count;
        vec_push(&ending->set->unsorted, ending);
    }
}

static void remove_ending(struct ending *ending)
{
    struct endings *set = ending->set;

    if (ending->place == NO_ID) {
        treap_remove(&set->sorted, &ending->node);
        return;
    }
    set->unsorted.items[ending->place] = set->unsorted.items[--set->unsorted.count];
    set->unsorted.items[ending->place]->place = ending->place;
}

static const struct treap_node *first_ending(struct foresight *self,
                                             const struct quota_state *quota)
{
    struct endings *set =
        quota->parent ? &self->of_quota[quota->id] : &self->of_pool[quota->pool->id];

    while (set->unsorted.count > 0) {
        struct ending *ending = set->unsorted.items[--set->unsorted.count];

        ending->place = NO_ID;
        treap_add(&set->sorted, &ending->node, ending->node.key, 0);
    }
    return set->sorted.first;
}

void foresight_update(struct foresight *self, const struct allocation *allocation)
{
    while (self->of_allocation.count <= allocation->id)
        vec_push(&self->of_allocation, (ending_list){0});

    ending_list *list = &self->of_allocation.items[allocation->id];
    for (size_t i = 0; i < list->count; i++)
        remove_ending(&list->items[i]);
    list->count = 0;
    if (allocation->state != ALLOCATION_RELEASED)
        add_endings(self, allocation->job->allocation, list);
}

static int64_t ending_s(const struct treap_node *node)
{
    return (int64_t)(node->key >> JOB_ID_BITS);
}

/* End the allocation of a node in the what-if, and return the second at which it ends. */
static int64_t end_allocation(struct foresight *self, const struct treap_node *node, unsigned parts)
{
    what_if_remove(self->what_if, owner_of(node, struct ending, node)->allocation, parts);
    return ending_s(node);
}

/* When no quota blocks the job. Only the jobs under a quota that does block it have to end. */
static int64_t quotas_allow_s(struct foresight *self, const struct job_key *key, int64_t latest_s)
{
    size_t mark = what_if_begin(self->what_if);
    const struct quota_state *blocking, *reading = NULL;
    const struct treap_node *node = NULL;
    int64_t at_s = 0;

    while (at_s <= latest_s && at_s != NEVER_S && (blocking = fit_blocking_step(key).quota)) {
        node = blocking == reading ? treap_next(node) : first_ending(self, blocking);
        reading = blocking;
        at_s = node ? max64(at_s, end_allocation(self, node, PART_QUOTAS)) : NEVER_S;
    }
    what_if_undo(self->what_if, mark);
    return at_s;
}

/* When the job can be placed. It may give up at any time after `latest_s`. */
static int64_t placed_in_what_if_s(struct foresight *self, const struct job_key *key,
                                   int64_t latest_s)
{
    const struct treap_node *node = NULL;
    int64_t at_s = 0;

    while (at_s <= latest_s && at_s != NEVER_S && !fit_can_be_placed(key)) {
        node = node ? treap_next(node) : first_ending(self, key->quota->pool->root);
        at_s = node ? end_allocation(self, node, PART_PLACEMENT) : NEVER_S;
    }
    return at_s;
}

/* The same by a forecast, or NO_TIME_S if that cannot tell. */
static int64_t placed_in_forecast_s(struct foresight *self, const struct job_key *key,
                                    int64_t latest_s)
{
    const struct treap_node *node = NULL;
    int64_t at_s = 0;

    if (!slot_forecast_begin(&self->forecast, key->quota->pool, key->demand))
        return NO_TIME_S;
    while (at_s <= latest_s && self->forecast.lacking > 0) {
        node = node ? treap_next(node) : first_ending(self, key->quota->pool->root);
        if (!node)
            return NEVER_S;

        struct allocation *allocation = owner_of(node, struct ending, node)->allocation;
        if (!(allocation->removed_parts & PART_PLACEMENT) &&
            !slot_forecast_release(&self->forecast, allocation_counted(allocation)))
            return NO_TIME_S;
        at_s = ending_s(node);
    }
    return at_s;
}

/* The same with `beside` placed first, unless that is NULL. */
static int64_t pool_allows_s(struct foresight *self, const struct job_key *key,
                             const struct job_key *beside, int64_t latest_s)
{
    size_t mark = what_if_begin(self->what_if);

    if (beside)
        what_if_add(self->what_if, beside, PART_PLACEMENT);

    int64_t at_s = placed_in_forecast_s(self, key, latest_s);
    if (at_s == NO_TIME_S)
        at_s = placed_in_what_if_s(self, key, latest_s);
    what_if_undo(self->what_if, mark);
    return at_s;
}

/* The memo for a question. Its `at_s` is NO_TIME_S if the answer is not known. */
static struct memo *memo_of(struct foresight *self, const struct pool_state *pool,
                            const void *subject, const void *beside)
{
    uint64_t hash = ((uintptr_t)subject * HASH_MULTIPLIER + (uintptr_t)beside) * HASH_MULTIPLIER;
    struct memo *memo = &self->memos[hash >> (64 - MEMO_BITS)];

    if (memo->subject != subject || memo->beside != beside || memo->version != pool->version)
        *memo = (struct memo){subject, beside, pool->version, NO_TIME_S};
    return memo;
}

/* With nobody evicted, the answer depends only on the two demands, so all queues share it. */
static int64_t recall_pool_allows_s(struct foresight *self, const struct job_key *key,
                                    const struct job_key *beside)
{
    struct memo *memo =
        memo_of(self, key->quota->pool, key->demand, beside ? beside->demand : NULL);

    if (memo->at_s == NO_TIME_S)
        memo->at_s = pool_allows_s(self, key, beside, NEVER_S);
    return memo->at_s;
}

int64_t foresight_start_s(struct foresight *self, const struct equivalence_class *job_class)
{
    int64_t pool_s = recall_pool_allows_s(self, &job_class->key, NULL);
    struct memo *memo = memo_of(self, job_class->key.quota->pool, job_class, NULL);

    if (memo->at_s == NO_TIME_S)
        memo->at_s = quotas_allow_s(self, &job_class->key, NEVER_S);
    return max64(self->cluster->now_s, max64(pool_s, memo->at_s));
}

static bool fits_beside(struct foresight *self, const struct job_key *first, int64_t start_s,
                        const struct job_key *other, const struct victims *victims)
{
    if (victims->count == 0 && recall_pool_allows_s(self, first, other) > start_s)
        return false;

    size_t mark = what_if_begin(self->what_if);
    for (size_t i = 0; i < victims->count; i++)
        what_if_remove(self->what_if, victims->items[i].allocation, PART_ALL);
    what_if_add(self->what_if, other, PART_QUOTAS);

    bool fits = quotas_allow_s(self, first, start_s) <= start_s &&
                (victims->count == 0 || pool_allows_s(self, first, other, start_s) <= start_s);
    what_if_undo(self->what_if, mark);
    return fits;
}

int64_t foresight_delayed_start_s(struct foresight *self, const struct queue_entry *first,
                                  const struct queue_entry *other, const struct victims *victims)
{
    int64_t start_s = first == other ? NEVER_S : foresight_start_s(self, first->job_class);

    if (start_s == NEVER_S ||
        other->in_class.value <=
            class_greatest_end(other->job_class, self->cluster->now_s, start_s) ||
        fits_beside(self, &first->job_class->key, start_s, &other->job_class->key, victims))
        return NEVER_S;
    return start_s;
}

struct queue_entry *foresight_first_ending_by(struct queue_entry *entry, int64_t now_s,
                                              int64_t end_s)
{
    int64_t limit = class_greatest_end(entry->job_class, now_s, end_s);

    if (entry->job_class->key.end_kind == END_UNKNOWN)
        return entry;
    if (entry->job_class->entries.root->least > limit)
        return NULL;
    return entry_of_node(treap_first_within(&entry->in_class, limit));
}

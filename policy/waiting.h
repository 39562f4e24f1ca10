/* waiting.h - the queues of waiting jobs.
 *
 * A job has one entry for each offer that it can make: ordinary or spot, in each of its pools. A
 * queue holds the ordinary entries of one quota in one pool, or all the spot entries of a pool. It
 * stores them by equivalence class, so that a limit can leave out a whole class at once.
 */
#ifndef POLICY_WAITING_H
#define POLICY_WAITING_H

#include "base/slab.h"
#include "base/treap.h"
#include "policy/hooks.h"

#define ALL_OFFERED UINT64_MAX

struct queue_entry {
    struct treap_node in_class; /* its key is the place in queue order; its value is the `end` */
    struct job_state *job;
    struct equivalence_class *job_class;
    struct queue_entry *next; /* of the same job */
    int64_t until_s;
    uint32_t demand;
    uint32_t preference; /* the pool's place in the job's list */
};

struct equivalence_class {
    struct job_key key;
    struct queue *queue;
    struct treap entries;
    struct treap_node in_queue; /* it has the key of the first entry */
    uint32_t id, entry_count;
    bool is_left_out; /* a limit leaves its jobs out of their queue */
    bool is_in_queue; /* it has entries, and is not left out */
    bool is_changed;  /* it is in the `changed` list */
};

struct queue {
    const struct queue_ops *ops; /* NULL for spot jobs, which are all offered */
    struct policy_instance *policy;
    bool is_ordered;       /* its policy asks which job is first */
    struct treap classes;  /* those that are in the queue, if it is ordered */
    uint64_t last_offered; /* the key of the last entry that is offered */
};

struct waiting {
    struct queue *queues;      /* by the id of the quota's state */
    struct queue *spot_queues; /* by pool */
    size_t entry_count;
    uint64_t version; /* rises whenever the first offer of a class may have changed */
    VEC(struct equivalence_class *) classes; /* by id */
    /* Those whose first entry, or whether that is offered, may have changed, or whose least `end`
     * has fallen. An accelerator empties the list, and clears their flags.
     */
    VEC(struct equivalence_class *) changed;
    struct intern class_ids;
    struct arena arena;
    struct slab entries;
};

/* The queues have no policy yet. */
struct waiting *waiting_create(const struct cluster *cluster);
void waiting_destroy(struct waiting *waiting);

/* The class of a key. It is made if it is new, and then has the highest id. */
struct equivalence_class *waiting_class(struct waiting *waiting, const struct job_key *key);

/* Give the job one more entry, at the front of its list. */
void waiting_add(struct waiting *waiting, struct equivalence_class *job_class,
                 struct job_state *job, uint32_t demand, const struct queue_place *place);
/* Remove the entry at the front of the job's list, and return its class. */
struct equivalence_class *waiting_remove(struct waiting *waiting, struct job_state *job);

void waiting_set_left_out(struct waiting *waiting, struct equivalence_class *job_class,
                          bool is_left_out);

/* The key of an entry. The least comes first in its queue. */
static inline uint64_t place_in_queue(const struct queue_place *place, const struct job_state *job)
{
    uint64_t order = (uint64_t)(MAX_PRIORITY - place->key.queue_priority) << 32 | place->sort_key;

    return order << JOB_ID_BITS | job->id;
}

static inline struct queue_entry *job_entries(const struct job_state *job)
{
    return job->queued;
}

/* These give NULL where there is no such entry or class. */

static inline struct queue_entry *entry_of_node(const struct treap_node *node)
{
    return node ? owner_of(node, struct queue_entry, in_class) : NULL;
}

static inline struct queue_entry *class_first(const struct equivalence_class *job_class)
{
    return entry_of_node(job_class->entries.first);
}

static inline struct queue_entry *entry_next_in_class(const struct queue_entry *entry)
{
    return entry_of_node(treap_next(&entry->in_class));
}

static inline struct equivalence_class *class_of_node(const struct treap_node *node)
{
    return node ? owner_of(node, struct equivalence_class, in_queue) : NULL;
}

/* The classes of an ordered queue, in the order of their first entries. */
static inline struct equivalence_class *queue_first_class(const struct queue *queue)
{
    return class_of_node(queue->classes.first);
}

static inline struct equivalence_class *queue_next_class(const struct equivalence_class *job_class)
{
    return class_of_node(treap_next(&job_class->in_queue));
}

/* The greatest `end` with which an entry of the class ends by `end_s`. */
static inline int64_t class_greatest_end(const struct equivalence_class *job_class, int64_t now_s,
                                         int64_t end_s)
{
    return job_class->key.end_kind == END_FIXED ? end_s : end_s - now_s;
}

static inline bool entry_is_offered(const struct queue_entry *entry)
{
    return entry->job_class->is_in_queue &&
           entry->in_class.key <= entry->job_class->queue->last_offered;
}

/* Is its first entry offered? */
static inline bool class_is_offered(const struct equivalence_class *job_class)
{
    return job_class->is_in_queue && job_class->in_queue.key <= job_class->queue->last_offered;
}

#endif

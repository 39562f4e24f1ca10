/* nodes.h - the nodes of one pool as Slurm sees them, and its choice among them.
 *
 * A job of N workers needs N different nodes. The nodes that have room for a worker form blocks of
 * consecutive numbers. The job takes the lowest nodes of (1) the shortest block that is long
 * enough, and of two such (2) the first. If none is long enough, it takes all of the longest, and
 * chooses again for the rest. How many GPUs a node has to spare plays no part. A last, smaller
 * worker takes the lowest other node that has room for it.
 *
 * A flat pool counts as nodes of one GPU each. A set of nodes is a bitmap of `word_count` words.
 */
#ifndef POLICY_SCHEDULER_SLURM_NODES_H
#define POLICY_SCHEDULER_SLURM_NODES_H

#include "base/bitset.h"
#include "base/treap.h"
#include "model/state/cluster.h"

#define NODE_BITS 20 /* for sort keys that hold a node, or a count of nodes */
_Static_assert(MAX_NODES < 1 << NODE_BITS, "a node must fit its bits");

struct node_room {
    int64_t gpus;
    struct host host;
};

/* What a job takes of each of its nodes. */
struct node_need {
    uint32_t workers;
    struct node_room worker, rest; /* `rest.gpus` is 0 if there is no smaller worker */
};

/* The nodes of a job, with that of the smaller worker last. */
struct node_list {
    uint32_t *items;
    size_t count, room;
};

struct node_pool {
    const struct pool_state *state;
    uint32_t node_count, word_count;
    struct node_room *free;     /* by node */
    uint64_t *is_up, *has_free; /* `has_free` is of GPUs */
    uint64_t *taken_units;      /* by node, `unit_words` each: the GPUs that the engine has given */
    uint32_t unit_words;
    struct treap by_limit_end;    /* the running jobs */
    struct treap by_victim_order; /* those of them that some job may preempt */

    /* A trial: could a job be placed if some running jobs were gone? */
    const struct node_need *need;
    const uint64_t *usable;
    struct node_room *freed; /* by node */
    struct node_list touched;
    uint64_t *holds_worker, *holds_rest;
    uint32_t worker_count, rest_count;
};

static inline bool nodes_have(const uint64_t *set, uint32_t node)
{
    return set[node / 64] >> node % 64 & 1;
}

static inline void nodes_put(uint64_t *set, uint32_t node, bool is_member)
{
    set[node / 64] = (set[node / 64] & ~bit_of(node % 64)) | (uint64_t)is_member << node % 64;
}

static inline uint32_t need_node_count(const struct node_need *need)
{
    return need->workers + (need->rest.gpus > 0);
}

static inline bool room_holds(const struct node_room *room, const struct node_room *need)
{
    return need->gpus <= room->gpus && host_fits(need->host, room->host);
}

static inline void room_add(struct node_room *sum, const struct node_room *room, int64_t sign)
{
    sum->gpus += sign * room->gpus;
    host_add(&sum->host, room->host, sign);
}

static inline const struct node_room *need_room_at(const struct node_need *need, size_t place)
{
    return place < need->workers ? &need->worker : &need->rest;
}

/* How many nodes two sets have in common. If 1 is `enough`, it gives no more, which is quicker. */
static inline uint32_t nodes_count_common(const struct node_pool *pool, const uint64_t *a,
                                          const uint64_t *b, uint32_t enough)
{
    uint32_t count = 0;
    uint64_t any = 0;

    for (uint32_t word = 0; enough == 1 && word < pool->word_count; word++)
        any |= a[word] & b[word];
    for (uint32_t word = 0; enough > 1 && word < pool->word_count; word++)
        count += count_bits(a[word] & b[word]);
    return count + (any != 0);
}

void node_pool_start(struct node_pool *pool, const struct pool_state *state, struct arena *arena);
void node_pool_end(struct node_pool *pool);

struct node_need node_need_of(const struct pool *pool, const struct demand *demand);
/* All that one node has. */
struct node_room node_capacity(const struct pool *pool, uint32_t node);
/* Would the job fit on these nodes if they were empty? */
bool nodes_could_hold(const struct node_pool *pool, const struct node_need *need,
                      const uint64_t *nodes);

/* Take a job's room with `sign` -1, or give it back with 1. */
void nodes_add_room(struct node_pool *pool, const struct node_need *need,
                    const struct node_list *nodes, int64_t sign);
/* Choose the lowest free GPUs of each node. They count as taken until nodes_free_units. */
void nodes_take_units(struct node_pool *pool, const struct node_need *need,
                      const struct node_list *nodes, struct footprint *footprint);
void nodes_free_units(struct node_pool *pool, const struct footprint *footprint);

/* Begin a trial with the nodes as they are. It borrows `need` and `usable`. */
void trial_begin(struct node_pool *pool, const struct node_need *need, const uint64_t *usable);
/* Count a running job as gone. Returns false, and does nothing, if it has no usable node. */
bool trial_remove(struct node_pool *pool, const struct node_need *need,
                  const struct node_list *nodes);

static inline bool trial_fits(const struct node_pool *pool)
{
    return pool->worker_count >= pool->need->workers &&
           (pool->need->rest.gpus == 0 || pool->rest_count > pool->need->workers);
}

/* Choose the nodes of a trial that fits. That ends the trial. */
void trial_choose(struct node_pool *pool, struct node_list *chosen);

#endif

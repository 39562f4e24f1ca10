/* quota.h - Kueue's trees of cohorts and queues, and the arithmetic of their quota.
 *
 * Quota is counted in cells, of which a node has one for each resource of each flavor. A flavor is
 * a pool. A set of the cells of one flavor has bit r for resource r.
 */
#ifndef POLICY_SCHEDULER_KUEUE_QUOTA_H
#define POLICY_SCHEDULER_KUEUE_QUOTA_H

#include "base/bitset.h"
#include "policy/scheduler/kueue/keys.h"

struct quota_cell {
    int64_t use;     /* a queue's running jobs; for a cohort, what its children use beyond `kept` */
    int64_t size;    /* `nominal`, and all that its children lend */
    int64_t kept;    /* the part of its size that it does not lend */
    int64_t ceiling; /* its size and its borrowing limit; at a root, its size */
    int64_t most;    /* what it could use if nothing else ran */
    int64_t nominal, borrowing_limit, lending_limit;
};

/* What a job asks of one flavor. */
struct flavor_request {
    uint32_t flavor;
    unsigned cells; /* those whose amount is above 0 */
    int64_t amounts[RESOURCE_COUNT];
};

/* A node's dominant resource share. With a weight of 0 it is infinite, and `value` is unweighted.
 */
struct dominant_share {
    double value;
    bool is_infinite;
    bool is_over; /* in any cell */
};

/* A cohort or a queue. */
struct quota_node {
    struct quota_node *parent, *first_child, *next_sibling;
    struct quota_cell *cells;    /* by flavor, and then by resource */
    struct cluster_queue *queue; /* NULL for a cohort */
    uint32_t id;                 /* a parent's is less than its children's */
    uint32_t tree;               /* the id of its root */
    uint32_t quota;              /* in the scenario */
    uint32_t flavor_count;
    int depth, height;
    double weight;
    int64_t lendable[RESOURCE_COUNT]; /* its parent's `most`, over all flavors */
    struct dominant_share share;
    bool is_share_known;
};

/* A quota that has children is a cohort. If it also has jobs, they get a queue of their own in that
 * cohort, which has no nominal quota and may borrow without limit.
 */
struct forest {
    const struct scenario *scenario;
    struct quota_node *nodes; /* first one for each quota, by its id; then those further queues */
    uint32_t node_count;
    int64_t *size_mgpus; /* by quota, and then by pool: its `gpus` now */
};

struct forest forest_make(const struct scenario *scenario, struct arena *arena);

/* Give a quota a new `gpus`. Call forest_settle after the last of a second's changes. */
void forest_resize(struct forest *forest, uint32_t quota, uint32_t pool, int64_t size_mgpus);
void forest_settle(struct forest *forest);

/* Is it a queue, and not a cohort nor a root that only groups trees? */
bool forest_is_queue(const struct forest *forest, const struct quota_node *node);

static inline struct quota_cell *node_cell(const struct quota_node *node, uint32_t flavor,
                                           size_t resource)
{
    return &node->cells[(size_t)flavor * RESOURCE_COUNT + resource];
}

/* By how much the parent's use changes if this cell's use changes by `amount`. */
static inline int64_t cell_passed_up(const struct quota_cell *cell, int64_t amount)
{
    return max64(cell->use + amount, cell->kept) - max64(cell->use, cell->kept);
}

/* What a node could still take. It is negative where holds have taken more than there is. */
static inline int64_t node_free(const struct quota_node *node, uint32_t flavor, size_t resource)
{
    int64_t free = INT64_MAX, kept_below = 0;

    for (; node; node = node->parent) {
        const struct quota_cell *cell = node_cell(node, flavor, resource);

        free = min64(free, kept_below + cell->ceiling - cell->use);
        kept_below += max64(0, cell->kept - cell->use);
    }
    return free;
}

static inline bool node_is_over(const struct quota_node *node, uint32_t flavor, unsigned cells)
{
    for_each_bit (resource, cells)
        if (node_cell(node, flavor, resource)->use > node_cell(node, flavor, resource)->size)
            return true;
    return false;
}

/* Count a request as a queue's use with `sign` 1, or remove it with -1. */
void node_add_use(struct quota_node *queue, const struct flavor_request *request, int64_t sign);

bool node_fits(const struct quota_node *queue, const struct flavor_request *request);

/* The lowest node on a queue's path that would be over in no cell of the request; or NULL. */
const struct quota_node *node_home(const struct quota_node *queue,
                                   const struct flavor_request *request);

/* The height of the request's home, or of the root if it has none. */
int node_level(const struct quota_node *queue, const struct flavor_request *request);

/* Is `inner` the node `outer`, or below it? */
bool node_contains(const struct quota_node *outer, const struct quota_node *inner);

/* The share that a node would have if its own use changed by `added`. */
struct dominant_share node_share_with(const struct quota_node *node,
                                      const struct flavor_request *added);

static inline struct dominant_share node_share(struct quota_node *node)
{
    if (!node->is_share_known)
        node->share = node_share_with(node, &(struct flavor_request){0});
    node->is_share_known = true;
    return node->share;
}

/* Negative if `a` is the lower, as for qsort. */
static inline int share_compare(struct dominant_share a, struct dominant_share b)
{
    if (a.is_infinite != b.is_infinite)
        return a.is_infinite ? 1 : -1;
    return (a.value > b.value) - (a.value < b.value);
}

#endif

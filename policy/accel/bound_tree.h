/* bound_tree.h - for each quota and size class, the joint fit bound of all the offers below it.
 *
 * A change makes the bounds on one path stale, and they are renewed when they are next read. A
 * quota with many children has them in groups, so the cost follows the depth of the tree, and
 * neither its width nor the backlog.
 */
#ifndef POLICY_ACCEL_BOUND_TREE_H
#define POLICY_ACCEL_BOUND_TREE_H

#include "policy/accel/offered_classes.h"

/* A quota, or a group of its children. Sets of size classes and of children are bit sets. */
struct bound_node {
    const struct quota_state *quota; /* NULL for a group */
    struct bound_node *parent;
    unsigned place, width; /* its place among the parent's children; how many it has itself */
    struct bound_node **children;
    uint64_t joined_sizes;      /* where `joined` is set */
    uint64_t passed_sizes;      /* where its entry in the parent's `of_child` is set */
    uint64_t stale_sizes;       /* what has changed in its own quota, and is not yet marked above */
    uint64_t stale_children;    /* whose entries may be out of date */
    uint64_t *stale_of_child;   /* by child: in which size classes */
    uint64_t *live_children;    /* by size class: the children that have a bound */
    struct fit_bound *of_child; /* by size class, then child */
    struct fit_bound *joined;   /* by size class: all of those together */
};

struct bound_tree {
    struct offered_classes *offered;
    struct bound_basis basis;     /* with no size */
    struct bound_node **of_quota; /* by the id of the quota's state */
    VEC(struct bound_node *) stale;
    struct arena arena;
};

struct bound_tree bound_tree_make(const struct cluster *cluster, struct offered_classes *offered,
                                  struct bound_basis basis);
void bound_tree_free(struct bound_tree *tree);

/* The offers of some size classes have changed in a quota. ALL_SIZES says that the use, the size or
 * the preemptible jobs of every quota on its path may have changed.
 */
static inline void bound_tree_mark(struct bound_tree *tree, const struct quota_state *quota,
                                   uint64_t sizes)
{
    struct bound_node *node = tree->of_quota[quota->id];

    if (!node->stale_sizes)
        vec_push(&tree->stale, node);
    node->stale_sizes |= sizes;
}

static inline struct bound_basis
bound_tree_basis(const struct bound_tree *tree, const struct pool_state *pool, unsigned size_class)
{
    struct bound_basis basis = tree->basis;

    basis.size = &tree->offered->sizes->pools[pool->id].classes[size_class];
    return basis;
}

/* Bring a pool's bounds up to date. Returns the size classes in which its root may have a bound. */
uint64_t bound_tree_renew(struct bound_tree *tree, const struct pool_state *pool);

/* The joint bound that leaves a node upwards. Returns false if no offer under it can start. */
bool bound_tree_above(struct bound_tree *tree, const struct bound_node *node, unsigned size_class,
                      struct fit_bound *bound);

#endif

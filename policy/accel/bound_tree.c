#include "policy/accel/bound_tree.h"

#include <string.h>

#define MAX_WIDTH 32

static struct bound_node *join(struct bound_tree *tree, struct bound_node **children, size_t count,
                               unsigned size_count)
{
    struct arena *arena = &tree->arena;
    struct bound_node *node = arena_alloc(arena, 1, sizeof *node);
    size_t group_size = 1;

    while (group_size * MAX_WIDTH < count)
        group_size *= MAX_WIDTH;
    node->width = (unsigned)divide_up((int64_t)count, (int64_t)group_size);
    if (count == 0)
        return node;
    node->children = arena_alloc(arena, node->width, sizeof *node->children);
    node->stale_of_child = arena_alloc(arena, node->width, sizeof *node->stale_of_child);
    node->live_children = arena_alloc(arena, size_count, sizeof *node->live_children);
    node->joined = arena_alloc(arena, size_count, sizeof *node->joined);
    node->of_child = arena_alloc(arena, (size_t)size_count * node->width, sizeof *node->of_child);
    for (unsigned place = 0; place < node->width; place++, children += group_size) {
        size_t size = (size_t)min64((int64_t)group_size, (int64_t)(count - place * group_size));
        struct bound_node *child = size > 1 ? join(tree, children, size, size_count) : *children;

        child->parent = node;
        child->place = place;
        node->children[place] = child;
    }
    return node;
}

struct bound_tree bound_tree_make(const struct cluster *cluster, struct offered_classes *offered,
                                  struct bound_basis basis)
{
    struct bound_tree tree = {.offered = offered, .basis = basis};
    VEC(struct bound_node *) children = {0};

    tree.of_quota = arena_alloc(&tree.arena, cluster->quotas.count, sizeof *tree.of_quota);
    for (size_t id = cluster->quotas.count; id-- > 0;) {
        const struct quota_state *quota = cluster->quotas.items[id];

        children.count = 0;
        for (const struct quota_state *child = quota->first_child; child;
             child = child->next_sibling)
            vec_push(&children, tree.of_quota[child->id]);
        tree.of_quota[id] = join(&tree, children.items, children.count,
                                 offered->sizes->pools[quota->pool->id].count);
        tree.of_quota[id]->quota = quota;
    }
    free(children.items);
    return tree;
}

void bound_tree_free(struct bound_tree *tree)
{
    free(tree->stale.items);
    arena_free(&tree->arena);
}

static uint64_t live_sizes(const struct bound_tree *tree, const struct bound_node *node)
{
    return node->joined_sizes | (node->quota ? tree->offered->quotas[node->quota->id].sizes : 0);
}

bool bound_tree_above(struct bound_tree *tree, const struct bound_node *node, unsigned size_class,
                      struct fit_bound *bound)
{
    const struct quota_state *quota = node->quota;
    bool has_below = node->joined_sizes >> size_class & 1;

    if (has_below)
        *bound = node->joined[size_class];
    if (!quota)
        return has_below;

    struct bound_basis basis = bound_tree_basis(tree, quota->pool, size_class);
    struct fit_bound own;
    basis.is_kept = quota->parent != NULL;
    if (!has_below || !fit_bound_cross(bound, &basis, quota))
        return offered_classes_bound(tree->offered, &basis, quota, size_class, 0, bound);
    if (offered_classes_bound(tree->offered, &basis, quota, size_class, 0, &own))
        fit_bound_join(bound, &own);
    return true;
}

/* Renew a node's entry in its parent. Returns whether the entry changed. */
static bool pass_up(struct bound_tree *tree, struct bound_node *node, unsigned size_class)
{
    struct bound_node *parent = node->parent;
    struct fit_bound *entry = &parent->of_child[(size_t)size_class * parent->width + node->place];
    struct fit_bound fresh;
    bool had_any = node->passed_sizes >> size_class & 1;
    bool has_any = bound_tree_above(tree, node, size_class, &fresh);

    if (has_any != had_any) {
        node->passed_sizes ^= bit_of(size_class);
        parent->live_children[size_class] ^= bit_of(node->place);
    } else if (!has_any || fit_bound_equals(entry, &fresh)) {
        return false;
    }
    if (has_any)
        *entry = fresh;
    return true;
}

static void rejoin(struct bound_node *node, unsigned size_class)
{
    const struct fit_bound *of_child = &node->of_child[(size_t)size_class * node->width];
    uint64_t children = node->live_children[size_class];

    node->joined_sizes &= ~bit_of(size_class);
    if (!children)
        return;

    struct fit_bound joined = of_child[lowest_bit(children)];
    for_each_bit (place, children & (children - 1))
        fit_bound_join(&joined, &of_child[place]);
    node->joined[size_class] = joined;
    node->joined_sizes |= bit_of(size_class);
}

static void mark_path(struct bound_tree *tree, struct bound_node *stale)
{
    uint64_t changed = stale->stale_sizes, sizes = 0;

    stale->stale_sizes = 0;
    for (const struct bound_node *node = stale; node->parent; node = node->parent) {
        sizes |= changed & (live_sizes(tree, node) | node->passed_sizes);
        if (sizes) {
            node->parent->stale_of_child[node->place] |= sizes;
            node->parent->stale_children |= bit_of(node->place);
        }
        changed = changed == ALL_SIZES ? changed : 0;
    }
}

static void renew(struct bound_tree *tree, struct bound_node *node)
{
    uint64_t changed = 0;

    for_each_bit (place, node->stale_children) {
        struct bound_node *child = node->children[place];

        if (child->stale_children)
            renew(tree, child);
        for_each_bit (size_class, node->stale_of_child[place])
            changed |= (uint64_t)pass_up(tree, child, (unsigned)size_class) << size_class;
        node->stale_of_child[place] = 0;
    }
    node->stale_children = 0;
    for_each_bit (size_class, changed)
        rejoin(node, (unsigned)size_class);
}

static void mark_changed_nodes(struct bound_tree *tree)
{
    uint64_t slot_sizes;

    node_index_refresh(tree->basis.nodes);
    for (const struct quota_state *quota;
         (quota = node_index_next_changed(tree->basis.nodes, &slot_sizes));)
        for_each_bit (slot_size, slot_sizes)
            bound_tree_mark(tree, quota,
                            tree->offered->sizes->pools[quota->pool->id].by_slot_size[slot_size]);
}

uint64_t bound_tree_renew(struct bound_tree *tree, const struct pool_state *pool)
{
    struct bound_node *root = tree->of_quota[pool->root->id];

    mark_changed_nodes(tree);
    while (tree->stale.count > 0)
        mark_path(tree, tree->stale.items[--tree->stale.count]);
    renew(tree, root);
    return live_sizes(tree, root);
}

/* A random quota tree. */
#include "tests/naive/draft/draft.h"

enum { WIDE_CHILDREN = 36 };

struct drafted_tree {
    struct random_draft *draft;
    int most_quotas, most_depth;
    int wide_depth; /* at which a quota has WIDE_CHILDREN, or -1 */
    int even_percent, queue_percent, borrow_percent, filter_percent;
    int same_level_percent, child_level_percent, within_percent, reclaim_percent;
    int indent;                      /* of the quota that is being written */
    int most_kept_gpus[DRAFT_POOLS]; /* by it, so that the children never keep more than their
                                        parent has */
};

static void put_key(const struct drafted_tree *tree, int depth, const char *key)
{
    put(tree->draft, "%*s%s:", tree->indent + 2 * depth, "", key);
}

static void draft_range(const struct drafted_tree *tree, const char *key, int low, int high)
{
    if (chance(tree->draft, tree->filter_percent))
        low = between(tree->draft, low, high);
    if (chance(tree->draft, tree->filter_percent))
        high = between(tree->draft, low, high);
    put_key(tree, 2, key);
    put(tree->draft, " %d-%d\n", low, high);
}

/* Victims have priorities up to `top_victim`; `option` is a switch that the rule has, or NULL. */
static void draft_rule(const struct drafted_tree *tree, const char *name, int top_victim,
                       const char *option)
{
    put_key(tree, 1, name);
    put(tree->draft, "\n");
    draft_range(tree, "priority", top_victim % 9 + 1, 9);
    draft_range(tree, "victim_priority", 1, top_victim);
    if (chance(tree->draft, tree->filter_percent)) {
        put_key(tree, 2, "modules");
        put(tree->draft, " [%s]\n", one_of(tree->draft, "DLC", "DLC, DSW", "DLC, EAS", "DSW, EAS"));
    }
    if (option && chance(tree->draft, 25)) {
        put_key(tree, 2, option);
        put(tree->draft, " %s\n", one_of(tree->draft, "true", "false"));
    }
}

static void draft_rules(const struct drafted_tree *tree, bool is_root, bool is_leaf)
{
    struct random_draft *draft = tree->draft;
    bool same_level = !is_root && chance(draft, tree->same_level_percent);
    bool child_level = !is_leaf && chance(draft, tree->child_level_percent);
    bool within_quota = chance(draft, tree->within_percent);
    bool reclaim = !is_root && chance(draft, tree->reclaim_percent);
    bool fair_share = !is_root && chance(draft, draft->sharing.fair_rule_percent);

    if (!same_level && !child_level && !within_quota && !reclaim && !fair_share)
        return;
    put_key(tree, 0, "preemption");
    put(draft, "\n");
    if (same_level)
        draft_rule(tree, "same_level", between(draft, 2, 7), "descendants");
    if (child_level)
        draft_rule(tree, "child_level", 9, "descendants");
    if (within_quota)
        draft_rule(tree, "within_quota", 9, NULL);
    if (reclaim)
        draft_rule(tree, "reclaim", 9, "only_lower");
    if (fair_share)
        draft_rule(tree, "fair_share", 9, "only_lower");
}

static void put_by_pool(const struct drafted_tree *tree, const char *key, const int *gpus)
{
    put_key(tree, 0, key);
    for (int pool = 0; pool < tree->draft->pool_count; pool++)
        put(tree->draft, "%sp%d: %d", pool ? ", " : " {", pool, gpus[pool]);
    put(tree->draft, "}\n");
}

static void draft_borrow(const struct drafted_tree *tree)
{
    int gpus[DRAFT_POOLS] = {0};

    if (chance(tree->draft, 65)) {
        put_key(tree, 0, "borrow");
        put(tree->draft, " unlimited\n");
        return;
    }
    for (int pool = 0; pool < tree->draft->pool_count; pool++)
        gpus[pool] = between(tree->draft, 0, tree->draft->pools[pool].gpus / 2);
    put_by_pool(tree, "borrow", gpus);
}

static void draft_quota(struct drafted_tree tree, int depth, const int *gpus);

static void draft_children(struct drafted_tree tree, int depth, const int *gpus)
{
    struct random_draft *draft = tree.draft;
    bool is_wide = depth == tree.wide_depth && draft->quota_count < WIDE_CHILDREN;
    int count =
        is_wide ? WIDE_CHILDREN : between(draft, depth == 0 || draft->is_crowded ? 2 : 1, 3);
    int shares = is_wide ? between(draft, 2, 8) : count;

    put_key(&tree, 0, "overcommit");
    put(draft, " true\n");
    put_key(&tree, 0, "children");
    put(draft, "\n");
    tree.indent += 4;
    for (int pool = 0; pool < draft->pool_count; pool++) {
        int kept_gpus = depth == 0 ? gpus[pool] : (int)min64(gpus[pool], tree.most_kept_gpus[pool]);

        draft->sizes[draft->quota_count - 1][pool].least_gpus =
            draft->sharing.lend_percent ? kept_gpus : 0;
        tree.most_kept_gpus[pool] = kept_gpus / count;
    }
    for (int i = 0; i < count && draft->quota_count < tree.most_quotas; i++) {
        int child_gpus[DRAFT_POOLS] = {0};

        for (int pool = 0; pool < draft->pool_count; pool++)
            child_gpus[pool] = chance(draft, tree.even_percent)
                                   ? (gpus[pool] + i % shares) / shares
                                   : between(draft, gpus[pool] / 4, gpus[pool]);
        draft_quota(tree, depth + 1, child_gpus);
    }
}

static void draft_quota(struct drafted_tree tree, int depth, const int *gpus)
{
    struct random_draft *draft = tree.draft;

    put(draft, "%*s- name: q%d\n", tree.indent - 2, "", draft->quota_count++);

    bool is_leaf = depth == tree.most_depth || draft->quota_count == tree.most_quotas ||
                   (depth > tree.wide_depth && chance(draft, tree.wide_depth >= 0 ? 96
                                                             : depth == 0         ? 12
                                                                                  : 55));

    put_by_pool(&tree, "gpus", gpus);
    if (depth > 0 && chance(draft, tree.borrow_percent))
        draft_borrow(&tree);
    draft_sharing_quota(draft, tree.indent, gpus, depth > 0 ? tree.most_kept_gpus : NULL);
    if (chance(draft, draft->sharing.fair_queue_percent)) {
        put_key(&tree, 0, "queue");
        put(draft, " fair\n");
    } else if (chance(draft, tree.queue_percent)) {
        put_key(&tree, 0, "queue");
        put(draft, " %s\n",
            one_of(draft, "best_effort", "fifo", "balance", "intelligent", "sjf", "backfill",
                   "backfill"));
    }
    draft_rules(&tree, depth == 0, is_leaf);
    if (!is_leaf)
        draft_children(tree, depth, gpus);
}

/* Nearly all may borrow and reclaim, and the rules often differ in whom they pass over. */
static void crowd(struct drafted_tree *tree)
{
    struct random_draft *draft = tree->draft;

    tree->most_quotas = between(draft, 4, 14);
    tree->even_percent = 90;
    tree->borrow_percent = 90;
    tree->reclaim_percent = chance(draft, 85) ? 90 : 0;
    tree->queue_percent /= 2;
    tree->filter_percent = draw_percent(draft, 60) / 2;
    if (draft->genre == GENRE_WIDE) {
        tree->wide_depth = between(draft, 0, 1);
        tree->most_quotas = WIDE_CHILDREN + 10;
    }
}

void draft_quotas(struct random_draft *draft)
{
    struct drafted_tree tree = {.draft = draft,
                                .indent = 4,
                                .most_depth = draft->is_large ? 5 : 3,
                                .wide_depth = -1,
                                .even_percent = 60};
    int gpus[DRAFT_POOLS] = {0};

    tree.most_quotas = between(draft, 3, draft->is_large ? 20 : 7);
    tree.queue_percent = draw_percent(draft, 70);
    tree.borrow_percent = 2 * draw_percent(draft, 70);
    tree.filter_percent = draw_percent(draft, 40) / 2;
    tree.same_level_percent = draw_percent(draft, 55);
    tree.child_level_percent = 2 * draw_percent(draft, 55);
    tree.within_percent = draw_percent(draft, 55);
    tree.reclaim_percent = 2 * draw_percent(draft, 65);
    if (draft->is_crowded)
        crowd(&tree);
    if (draft->has_every_rule) {
        tree.same_level_percent = tree.child_level_percent = tree.reclaim_percent = 95;
        tree.queue_percent = draft->has_many_faults ? 70 : 5;
        tree.filter_percent = 5;
    }
    for (int pool = 0; pool < draft->pool_count; pool++)
        gpus[pool] = draft->pools[pool].gpus - chance(draft, 10);
    put(draft, "quotas:\n");
    draft_quota(tree, 0, gpus);
}

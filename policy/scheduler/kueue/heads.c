/* Classical sharing sorts the heads once: the lowest level first, then by priority and submit time.
 *
 * Fair sharing holds a tournament for each pick, in which every cohort passes up the best of its
 * children's winners. A pick changes only the nodes above the picked queue, so only their matches
 * are played again.
 */
#include "policy/scheduler/kueue/heads.h"

struct heads heads_make(const struct kueue_cache *cache)
{
    struct heads heads = {.cache = cache};

    if (cache->settings.is_fair)
        heads.winners = memory_zeroed(cache->forest.node_count, sizeof *heads.winners);
    return heads;
}

void heads_free(struct heads *heads)
{
    free(heads->list.items);
    free((void *)heads->sorted.items);
    free(heads->winners);
}

static int compare_classically(const void *left, const void *right)
{
    const struct queue_head *a = *(struct queue_head *const *)left,
                            *b = *(struct queue_head *const *)right;

    if (a->plan.level != b->plan.level)
        return a->plan.level - b->plan.level;
    return (a->order > b->order) - (a->order < b->order);
}

/* Most cycles have few heads, and for those an insertion sort is much faster than qsort. */
static void sort_classically(struct heads *heads)
{
    enum { FEW_HEADS = 100 };
    size_t count = heads->list.count;

    vec_reserve(&heads->sorted, count);
    struct queue_head **sorted = heads->sorted.items;
    for (size_t i = 0; i < count; i++) {
        struct queue_head *head = &heads->list.items[i];
        size_t at = i;

        for (; count <= FEW_HEADS && at > 0 && compare_classically(&head, &sorted[at - 1]) < 0;
             at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = head;
    }
    if (count > FEW_HEADS)
        qsort((void *)sorted, count, sizeof *sorted, compare_classically);
}

static bool wins(const struct match_winner *a, const struct match_winner *b)
{
    if (a->is_over != b->is_over)
        return b->is_over;

    int order = share_compare(a->share, b->share);
    return order != 0 ? order < 0 : a->head->order < b->head->order;
}

static void enter(struct heads *heads, const struct quota_node *node, struct queue_head *head,
                  const struct flavor_request *added)
{
    struct match_winner *winner = &heads->winners[node->id];

    *winner = (struct match_winner){head, *added, false, node_share_with(node, added)};
    for_each_bit (resource, added->cells) {
        const struct quota_cell *cell = node_cell(node, added->flavor, resource);

        winner->is_over |= cell->use + added->amounts[resource] > cell->size;
    }
}

static void play_match(struct heads *heads, const struct quota_node *cohort)
{
    const struct quota_node *best = NULL;

    for (const struct quota_node *child = cohort->first_child; child; child = child->next_sibling)
        if (heads->winners[child->id].head &&
            (!best || wins(&heads->winners[child->id], &heads->winners[best->id])))
            best = child;
    heads->winners[cohort->id].head = NULL;
    if (!best)
        return;

    struct flavor_request added = heads->winners[best->id].added;
    for_each_bit (resource, added.cells)
        added.amounts[resource] =
            cell_passed_up(node_cell(best, added.flavor, resource), added.amounts[resource]);
    enter(heads, cohort, heads->winners[best->id].head, &added);
}

/* Each cohort that has a head below it is marked with one, and plays after its children. */
static void play_marked(struct heads *heads, const struct quota_node *node)
{
    if (node->queue || !heads->winners[node->id].head)
        return;
    for (const struct quota_node *child = node->first_child; child; child = child->next_sibling)
        play_marked(heads, child);
    play_match(heads, node);
}

void heads_begin(struct heads *heads)
{
    static const struct flavor_request nothing;
    struct queue_head *list = heads->list.items;

    heads->next = 0;
    heads->last_taken = NULL;
    if (!heads->winners) {
        sort_classically(heads);
        return;
    }
    for (struct queue_head *head = list; head < list + heads->list.count; head++) {
        const struct quota_node *node = head->queue->node;

        enter(heads, node, head, head->plan.option ? &head->plan.option->request : &nothing);
        while ((node = node->parent))
            heads->winners[node->id].head = head;
    }
}

/* Trees share nothing, so each has its whole tournament in turn. */
static struct queue_head *take_winner(struct heads *heads)
{
    if (heads->last_taken) {
        const struct quota_node *node = heads->last_taken->queue->node;

        heads->winners[node->id].head = NULL;
        for (; node->parent; node = node->parent)
            play_match(heads, node->parent);
        if (heads->winners[node->id].head)
            return heads->winners[node->id].head;
    }
    for (; heads->next < heads->list.count; heads->next++) {
        uint32_t root = heads->list.items[heads->next].queue->node->tree;

        play_marked(heads, &heads->cache->forest.nodes[root]);
        if (heads->winners[root].head)
            return heads->winners[root].head;
    }
    return NULL;
}

struct queue_head *heads_take(struct heads *heads)
{
    if (!heads->winners)
        return heads->next < heads->list.count ? heads->sorted.items[heads->next++] : NULL;

    struct queue_head *winner = take_winner(heads);
    heads->last_taken = winner;
    return winner;
}

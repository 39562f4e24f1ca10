#include "policy/accel/watch.h"

/* Add the nodes of the candidates below a quota. The kinds in `over_size` count only in branches
 * that are over size. */
static void add_nodes_below(struct watch *watch, const struct quota_state *quota,
                            kind_set over_size)
{
    for (const struct quota_state *child = quota->first_child; child; child = child->next_sibling) {
        const struct quota_victims *victims = &watch->pool->victims->quotas[child->id];
        kind_set borrowed = victims->is_over_size ? over_size : 0;

        for_each_piece (piece, &victims->own, watch->query.inside | borrowed)
            watch_add_node(watch, piece->node);
        if (watch->query.inside | borrowed)
            add_nodes_below(watch, child, borrowed);
    }
}

struct watch *watch_make(struct pool_notes *pool, const struct node_query *query)
{
    const struct quota_state *quota = query->quota;
    uint32_t node_count = quota->pool->config->node_count;
    struct watch *watch =
        memory_zeroed(1, sizeof *watch + (node_count / 64 + 1) * sizeof(uint64_t));

    *watch = (struct watch){.query = *query, .pool = pool};
    for_each_piece (piece, &pool->victims->pools[quota->pool->id].spot,
                    quota->parent ? 0 : ALL_KINDS)
        watch_add_node(watch, piece->node);
    for_each_piece (piece, &pool->victims->quotas[quota->id].own, query->own)
        watch_add_node(watch, piece->node);
    add_nodes_below(watch, quota, query->over_size_inside);
    return watch;
}

void watch_free(struct watch *watch)
{
    free(watch->nodes.items);
    free(watch);
}

int64_t watch_count(struct watch *watch, const struct victim_filter *filter, int64_t enough,
                    struct node_survey *survey)
{
    int64_t slots = 0;

    for (size_t i = watch->nodes.count; slots < enough && i-- > 0;) {
        uint32_t node = watch->nodes.items[i];
        const struct node_note *note = pool_note_of(watch->pool, node);
        int64_t gain = node_note_gain(note, &watch->query, filter);

        slots += gain;
        if (gain > 0 && survey)
            node_survey_add(survey, note, node, &watch->query, filter);
        if (gain == 0 &&
            (!filter_narrows(filter) || node_note_gain(note, &watch->query, NO_FILTER) == 0)) {
            watch->has_node[node / 64] &= ~bit_of(node % 64);
            watch->nodes.items[i] = watch->nodes.items[--watch->nodes.count];
        }
    }
    return slots;
}

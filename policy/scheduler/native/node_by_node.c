#include "policy/scheduler/native/node_by_node.h"

#include "policy/what_if.h"

#define NO_PRICE ((struct node_price){MAX_PRIORITY + 1, 0, 0})

static bool is_cheaper(struct node_price a, struct node_price b)
{
    if (a.top_priority != b.top_priority)
        return a.top_priority < b.top_priority;
    return a.mgpus != b.mgpus ? a.mgpus < b.mgpus : a.node < b.node;
}

static int64_t count_workers(const struct trial *trial)
{
    const struct job_key *key = trial->search.key;

    return placement_count_workers(key->quota->pool->placement, key->demand);
}

/* Take a node's candidates until more than `workers` can be placed, and return the price. It gives
 * up, with NO_PRICE, once that could not be cheaper than `best`.
 */
static struct node_price take_on_node(struct trial *trial, uint32_t node, int64_t workers,
                                      struct node_price best)
{
    struct node_price price = {.node = node};
    struct victim victim;

    for (enum list_kind kind = 0; kind < LIST_KIND_COUNT; kind++) {
        if (!trial_open_list(trial, kind, &trial->search.key->quota->pool->tenants[node]))
            continue;
        for (struct allocation *candidate; (candidate = candidates_next(trial->list));) {
            if (!trial_judge(trial, kind, candidate, &victim))
                continue;
            if (kind != LIST_SPOT && candidate->priority > price.top_priority)
                price.top_priority = candidate->priority;
            price.mgpus += candidate->mgpus;
            if (!is_cheaper(price, best))
                return NO_PRICE;
            trial_take(trial, victim);
            if (count_workers(trial) > workers)
                return price;
        }
    }
    return NO_PRICE;
}

/* Steps 1 and 2. `nodes` has the least that each can cost. Returns false if none can be won. */
static bool take_cheapest_node(struct trial *trial, node_prices *nodes)
{
    struct what_if *what_if = trial->search.scheduling->what_if;
    size_t mark = what_if_begin(what_if), taken_count = trial->taken->count;
    int64_t workers = count_workers(trial);
    struct node_price best = NO_PRICE, *least = nodes->items;

    for (size_t i = 1; i < nodes->count; i++) /* the most promising goes first */
        if (is_cheaper(least[i], least[0])) {
            struct node_price first = least[0];

            least[0] = least[i];
            least[i] = first;
        }
    for (size_t i = 0; i < nodes->count; i++) {
        if (!is_cheaper(least[i], best))
            continue;

        struct node_price price = take_on_node(trial, least[i].node, workers, best);
        if (is_cheaper(price, best))
            best = price;
        what_if_undo(what_if, mark);
        trial->taken->count = taken_count;
    }
    if (!is_cheaper(best, NO_PRICE))
        return false;
    take_on_node(trial, best.node, workers, NO_PRICE);
    return true;
}

/* A node that has lost a job may now be cheaper, so its lower bound becomes 0. */
static void forget_prices(const struct trial *trial, node_prices *nodes)
{
    const struct tenants *tenants = trial->search.key->quota->pool->tenants;

    for (size_t i = 0; i < nodes->count; i++) {
        uint32_t node = nodes->items[i].node;

        for (size_t k = 0; k < tenants[node].count; k++)
            if (tenants[node].items[k].allocation->removed_parts)
                nodes->items[i] = (struct node_price){.node = node};
    }
}

bool node_by_node_take_until_won(struct trial *trial, node_prices *nodes)
{
    const struct list_request *request = &trial->request;

    nodes->count = 0;
    if (request->may_skip_work)
        accel_price_nodes(request->accel, request->job_class, &trial->plan, nodes);
    else
        for (uint32_t node = 0; node < trial->search.key->quota->pool->config->node_count; node++)
            vec_push(nodes, (struct node_price){.node = node});
    while (take_cheapest_node(trial, nodes)) {
        if (fit_can_be_placed(trial->search.key))
            return trial_is_won(trial) || trial_take_until_won(trial);
        forget_prices(trial, nodes);
    }
    return false;
}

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

/* Drop the nodes that can no longer be won, and move the most promising one to the front. */
static void sift(const struct trial *trial, node_leads *nodes)
{
    struct node_lead *leads = nodes->items;
    size_t count = 0;

    for (size_t i = 0; i < nodes->count; i++) {
        struct node_lead lead = leads[i];

        if (lead.borrower && !quota_is_over_size(lead.borrower)) {
            accel_note_spent_node(trial->request.accel);
        } else if (count > 0 && is_cheaper(lead.least, leads[0].least)) {
            leads[count++] = leads[0];
            leads[0] = lead;
        } else {
            leads[count++] = lead;
        }
    }
    nodes->count = count;
}

/* Steps 1 and 2. Returns false if no node can be won. */
static bool take_cheapest_node(struct trial *trial, node_leads *nodes)
{
    struct what_if *what_if = trial->search.scheduling->what_if;
    size_t mark = what_if_begin(what_if), taken_count = trial->taken->count;
    int64_t workers = count_workers(trial);
    struct node_price best = NO_PRICE;
    bool holds_best = false; /* the victims of the best node are still removed */

    sift(trial, nodes);
    for (size_t i = 0; i < nodes->count; i++) {
        if (!is_cheaper(nodes->items[i].least, best))
            continue;
        what_if_undo(what_if, mark);
        trial->taken->count = taken_count;

        struct node_price price = take_on_node(trial, nodes->items[i].least.node, workers, best);
        holds_best = is_cheaper(price, best);
        if (holds_best)
            best = price;
    }
    if (holds_best)
        return true;
    what_if_undo(what_if, mark);
    trial->taken->count = taken_count;
    return is_cheaper(best, NO_PRICE) &&
           is_cheaper(take_on_node(trial, best.node, workers, NO_PRICE), NO_PRICE);
}

static bool has_tenants_left(const struct tenants *tenants)
{
    for (size_t i = 0; i < tenants->count; i++)
        if (!tenants->items[i].allocation->removed_parts)
            return true;
    return false;
}

/* A node that has lost a job may now be cheaper, and may need no borrower. */
static void forget_price(const struct trial *trial, node_leads *nodes, uint32_t node)
{
    for (size_t i = nodes->count; i-- > 0;)
        if (nodes->items[i].least.node == node)
            nodes->items[i] = nodes->items[--nodes->count];
    if (has_tenants_left(&trial->search.key->quota->pool->tenants[node]))
        vec_push(nodes, (struct node_lead){.least.node = node});
}

/* The same for the nodes of the victims from number `first` on. */
static void forget_prices(const struct trial *trial, node_leads *nodes, size_t first)
{
    for (size_t i = first; i < trial->taken->count; i++) {
        const struct footprint *footprint = &trial->taken->items[i].allocation->footprint;

        for (size_t k = 0; k < footprint->count; k++)
            forget_price(trial, nodes, footprint->items[k].node);
    }
}

static void add_leads(const struct trial *trial, int64_t worker_mgpus, node_leads *nodes)
{
    accel_survey_nodes(trial->request.accel, trial->request.job_class, &trial->plan, worker_mgpus,
                       nodes);
}

/* The accelerators know only the real state, so the victims are put back for a moment. */
static void add_leads_for_rest(const struct trial *trial, size_t mark, node_leads *nodes)
{
    struct what_if *what_if = trial->search.scheduling->what_if;

    what_if_undo(what_if, mark);
    add_leads(trial, trial->search.key->demand->gang.rest_mgpus, nodes);
    for (size_t i = 0; i < trial->taken->count; i++)
        what_if_remove(what_if, trial->taken->items[i].allocation, PART_ALL);
    forget_prices(trial, nodes, 0);
}

bool node_by_node_take_until_won(struct trial *trial, node_leads *nodes)
{
    const struct job_key *key = trial->search.key;
    const struct gang *gang = &key->demand->gang;
    size_t mark = what_if_begin(trial->search.scheduling->what_if);
    /* Most tries fail before they come to a gang's smaller last worker. */
    bool lacks_leads_for_rest = trial->request.may_skip_work && gang->rest_mgpus > 0;

    nodes->count = 0;
    if (trial->request.may_skip_work)
        add_leads(trial, gang->worker_mgpus, nodes);
    else
        for (uint32_t node = 0; node < key->quota->pool->config->node_count; node++)
            vec_push(nodes, (struct node_lead){.least.node = node});
    for (;;) {
        size_t first = trial->taken->count;

        if (lacks_leads_for_rest && count_workers(trial) == gang->workers) {
            add_leads_for_rest(trial, mark, nodes);
            lacks_leads_for_rest = false;
        }
        if (!take_cheapest_node(trial, nodes))
            return false;
        if (fit_can_be_placed(key))
            return trial_is_won(trial) || trial_take_until_won(trial);
        if (trial->request.may_skip_work)
            forget_prices(trial, nodes, first);
    }
}

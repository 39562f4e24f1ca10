/* The victims of preemption under fair sharing.
 *
 * While it searches, the request counts as the use of the job's queue. It picks the queue with the
 * highest share, takes a candidate there if a strategy allows, and picks again. "Ours" and "theirs"
 * are the shares of the two children of the lowest cohort that the two queues have in common.
 */
#include "policy/scheduler/kueue/search.h"

struct rivals {
    struct quota_node *ours, *theirs;
};

static struct search_note *note_of(const struct target_search *search,
                                   const struct quota_node *node)
{
    return &search->notes[node->id];
}

static bool fits(const struct target_search *search)
{
    for_each_bit (resource, search->request->cells)
        if (node_free(search->queue->node, search->request->flavor, resource) < 0)
            return false;
    return true;
}

/* Let the picks of this round reach a queue, if it has a candidate. */
static void open_queue(struct target_search *search, const struct cluster_queue *queue,
                       struct admitted_job *candidate)
{
    note_of(search, queue->node)->candidate = candidate;
    for (const struct quota_node *node = queue->node; candidate && node; node = node->parent)
        note_of(search, node)->open_in = search->round;
}

/* Shares only fall during a search, so no pick will reach a cohort that is left out here. */
static void list_sources(struct target_search *search, struct quota_node *node)
{
    if (node->queue && node->queue != search->queue &&
        node_is_over(node, search->request->flavor, search->short_cells))
        vec_push(&search->sources, node->queue);
    if (!node->queue && (node_share(node).is_over || node_contains(node, search->queue->node)))
        for (struct quota_node *child = node->first_child; child; child = child->next_sibling)
            list_sources(search, child);
}

/* In a tie a cohort goes before a queue, and queues go by their candidates. Kueue takes tied
 * cohorts at random, and here the one that is written first is taken.
 */
static bool is_picked_before(const struct target_search *search, struct quota_node *a,
                             struct quota_node *b)
{
    int order = share_compare(node_share(a), node_share(b));

    if (order != 0)
        return order > 0;
    if (!a->queue || !b->queue)
        return !a->queue && (b->queue || a->id < b->id);
    if (a->queue == search->queue || b->queue == search->queue)
        return b->queue == search->queue;
    return note_of(search, a)->candidate->order < note_of(search, b)->candidate->order;
}

static bool is_open(const struct target_search *search, struct quota_node *node)
{
    const struct search_note *note = note_of(search, node);

    return note->open_in == search->round && (!node->queue || note->candidate) &&
           (node_share(node).is_over || node_contains(node, search->queue->node));
}

/* Descend to a queue that has a candidate, always through the child with the highest share. */
static struct cluster_queue *pick_queue(struct target_search *search, struct quota_node *node)
{
    while (is_open(search, node)) {
        struct quota_node *best = NULL;

        if (node->queue)
            return node->queue;
        for (struct quota_node *child = node->first_child; child; child = child->next_sibling)
            if (is_open(search, child) && (!best || is_picked_before(search, child, best)))
                best = child;

        struct cluster_queue *queue = best ? pick_queue(search, best) : NULL;
        if (queue)
            return queue;
        note_of(search, best ? best : node)->open_in = 0;
    }
    return NULL;
}

static struct cluster_queue *pick(struct target_search *search)
{
    return pick_queue(search, &search->cache->forest.nodes[search->queue->node->tree]);
}

static struct rivals rivals_of(const struct target_search *search,
                               const struct cluster_queue *other)
{
    struct rivals rivals = {search->queue->node, other->node};

    while (rivals.ours->parent != rivals.theirs->parent)
        if (rivals.ours->depth > rivals.theirs->depth)
            rivals.ours = rivals.ours->parent;
        else
            rivals.theirs = rivals.theirs->parent;
    return rivals;
}

static bool passes_initial_share(struct rivals rivals)
{
    return share_compare(node_share(rivals.ours), node_share(rivals.theirs)) < 0;
}

/* For a victim in `queue` that has this request. */
static bool passes_final_share(struct rivals rivals, const struct cluster_queue *queue,
                               const struct flavor_request *request)
{
    struct flavor_request change = *request;

    for_each_bit (resource, change.cells) {
        change.amounts[resource] = -change.amounts[resource];
        for (const struct quota_node *node = queue->node; node != rivals.theirs;
             node = node->parent)
            change.amounts[resource] =
                cell_passed_up(node_cell(node, change.flavor, resource), change.amounts[resource]);
    }
    return share_compare(node_share(rivals.ours), node_share_with(rivals.theirs, &change)) <= 0;
}

/* The queue's first candidate that passes the first strategy. Those before it are set aside. */
static struct admitted_job *find_fair_candidate(struct target_search *search,
                                                const struct cluster_queue *queue)
{
    struct search_note *note = note_of(search, queue->node);
    struct rivals rivals = rivals_of(search, queue);
    struct admitted_job *job = note->candidate;
    struct flavor_request smallest = {
        search->request->flavor, 1U << RESOURCE_GPU, {[RESOURCE_GPU] = 1}};

    if (search->cache->settings.strategies == STRATEGIES_INITIAL_SHARE)
        job = passes_initial_share(rivals) ? job : NULL;
    else if (!passes_final_share(rivals, queue, &smallest))
        job = NULL; /* a larger victim could only leave them a lower share */
    else
        while (job && !passes_final_share(rivals, queue, job->request))
            job = search_next_candidate(search, queue, job);
    if (job != note->candidate && !note->set_aside)
        note->set_aside = note->candidate;
    return job;
}

static bool run_first_strategy(struct target_search *search)
{
    bool is_within_size =
        !node_is_over(search->queue->node, search->request->flavor, search->short_cells);

    search->round++;
    for (size_t i = 0; i < search->sources.count; i++) {
        const struct cluster_queue *queue = search->sources.items[i];

        note_of(search, queue->node)->set_aside = NULL;
        open_queue(search, queue, search_next_candidate(search, queue, NULL));
    }
    for (const struct cluster_queue *queue; (queue = pick(search));) {
        struct search_note *note = note_of(search, queue->node);
        enum preemption_reason reason = queue == search->queue ? IN_CLUSTER_QUEUE
                                        : is_within_size       ? IN_COHORT_RECLAMATION
                                                               : IN_COHORT_FAIR_SHARING;
        struct admitted_job *job =
            reason == IN_COHORT_FAIR_SHARING ? find_fair_candidate(search, queue) : note->candidate;

        note->candidate = job ? search_next_candidate(search, queue, job) : NULL;
        if (!job)
            continue;
        search_take(search, job, reason);
        if (fits(search))
            return true;
    }
    return false;
}

/* Each queue gives at most one of the candidates that were set aside. */
static bool run_second_strategy(struct target_search *search)
{
    search->round++;
    for (size_t i = 0; i < search->sources.count; i++)
        open_queue(search, search->sources.items[i],
                   note_of(search, search->sources.items[i]->node)->set_aside);
    for (const struct cluster_queue *queue; (queue = pick(search));) {
        struct admitted_job *job = note_of(search, queue->node)->candidate;

        note_of(search, queue->node)->candidate = NULL;
        if (!passes_initial_share(rivals_of(search, queue)))
            continue;
        search_take(search, job, IN_COHORT_FAIR_SHARING);
        if (fits(search))
            return true;
    }
    return false;
}

void search_fairly(struct target_search *search)
{
    vec_push(&search->sources, search->queue);
    if (search->queue->policy.within_cohort != REACH_NEVER)
        list_sources(search, &search->cache->forest.nodes[search->queue->node->tree]);
    node_add_use(search->queue->node, search->request, 1);

    bool has_room =
        run_first_strategy(search) ||
        (search->cache->settings.strategies == STRATEGIES_BOTH && run_second_strategy(search));
    if (has_room)
        search_spare(search, fits);
    targets_add_use(search->targets.items, search->targets.count, 1);
    node_add_use(search->queue->node, search->request, -1);
    if (!has_room)
        search->targets.count = 0;
}

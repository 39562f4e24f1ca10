/* The victims of classical preemption. Candidates come in three groups, each in order:
 *
 *   1. those outside the subtree of the request's home, where it has one;
 *   2. the rest of other queues' candidates, which are protected unless
 *      `borrow_within_cohort` covers them;
 *   3. those of the job's own queue.
 *
 * A borrowing try passes over the protected ones. A nominal try takes any, but must also leave the
 * queue within its size.
 */
#include "policy/scheduler/kueue/search.h"

enum try_kind { TRY_BORROWING, TRY_NOMINAL };

/* The sources of group 2 come first, since they are found first on the way up the tree. */
struct groups {
    size_t near_count, count;
};

static bool is_over(const struct target_search *search, const struct quota_node *node)
{
    return node_is_over(node, search->request->flavor, search->short_cells);
}

/* List the queues that have candidates and are over, as is every cohort up to `branch`. */
static void list_sources(struct target_search *search, const struct quota_node *node,
                         const struct quota_node *branch)
{
    if (!is_over(search, node))
        return;
    for (const struct quota_node *child = node->first_child; child; child = child->next_sibling)
        list_sources(search, child, branch);
    if (node->queue && search_next_candidate(search, node->queue, NULL)) {
        search->notes[node->id].branch = branch;
        vec_push(&search->sources, node->queue);
    }
}

static struct groups list_groups(struct target_search *search)
{
    const struct quota_node *own = search->queue->node;
    struct groups groups = {0};

    if (search->queue->policy.within_cohort == REACH_NEVER)
        return groups;

    const struct quota_node *home = node_home(own, search->request);
    for (; own->parent; own = own->parent) {
        for (const struct quota_node *other = own->parent->first_child; other;
             other = other->next_sibling)
            if (other != own)
                list_sources(search, other, other);
        if (!home || home->depth < own->depth)
            groups.near_count = search->sources.count;
    }
    groups.count = search->sources.count;
    return groups;
}

static bool is_still_over(const struct target_search *search, const struct quota_node *node)
{
    const struct quota_node *shared = search->notes[node->id].branch->parent;

    for (; node != shared; node = node->parent)
        if (!is_over(search, node))
            return false;
    return true;
}

static bool fits_borrowing(const struct target_search *search)
{
    return node_fits(search->queue->node, search->request);
}

static bool fits_nominal(const struct target_search *search)
{
    return node_home(search->queue->node, search->request) == search->queue->node &&
           fits_borrowing(search);
}

static bool (*const tests[])(const struct target_search *) = {
    [TRY_BORROWING] = fits_borrowing, [TRY_NOMINAL] = fits_nominal};

static bool is_protected(const struct target_search *search, const struct admitted_job *job)
{
    const struct queue_policy *policy = &search->queue->policy;

    return !policy->borrows_within_cohort || job->priority >= search->job->shape->priority ||
           job->priority > policy->max_priority_threshold;
}

static void advance(struct target_search *search, size_t source,
                    const struct admitted_job *previous)
{
    const struct cluster_queue *queue = search->sources.items[source];
    struct admitted_job *next = search_next_candidate(search, queue, previous);

    search->notes[queue->node->id].candidate = next;
    if (next)
        heap_push(&search->next_sources, next->order, source);
}

/* Take the candidates of group 1 or 2 until the request fits. A queue that is no longer over stays
 * so, and the protected candidates come last, since they have the highest priorities.
 */
static bool take_from_others(struct target_search *search, struct groups groups, bool is_near,
                             enum try_kind kind)
{
    search->next_sources.count = 0;
    for (size_t source = is_near ? 0 : groups.near_count;
         source < (is_near ? groups.near_count : groups.count); source++)
        advance(search, source, NULL);
    while (search->next_sources.count > 0) {
        size_t source = heap_pop(&search->next_sources).value;
        const struct quota_node *node = search->sources.items[source]->node;
        struct admitted_job *job = search->notes[node->id].candidate;
        bool reclaims = !is_near || is_protected(search, job);

        if (is_near && reclaims && kind == TRY_BORROWING)
            return false;
        if (!is_still_over(search, node))
            continue;
        search_take(search, job,
                    reclaims ? IN_COHORT_RECLAMATION : IN_COHORT_RECLAIM_WHILE_BORROWING);
        if (tests[kind](search))
            return true;
        advance(search, source, job);
    }
    return false;
}

static bool take_from_own_queue(struct target_search *search, enum try_kind kind)
{
    for (struct admitted_job *job = NULL;
         (job = search_next_candidate(search, search->queue, job));) {
        search_take(search, job, IN_CLUSTER_QUEUE);
        if (tests[kind](search))
            return true;
    }
    return false;
}

static bool make_try(struct target_search *search, struct groups groups, enum try_kind kind)
{
    bool fits = take_from_others(search, groups, false, kind) ||
                take_from_others(search, groups, true, kind) || take_from_own_queue(search, kind);

    if (fits)
        search_spare(search, tests[kind]);
    targets_add_use(search->targets.items, search->targets.count, 1);
    if (!fits)
        search->targets.count = 0;
    return fits;
}

static bool is_under_size(const struct target_search *search)
{
    for_each_bit (resource, search->short_cells) {
        const struct quota_cell *cell =
            node_cell(search->queue->node, search->request->flavor, resource);

        if (cell->use >= cell->size)
            return false;
    }
    return true;
}

void search_classically(struct target_search *search)
{
    bool may_borrow = search->queue->policy.borrows_within_cohort;
    struct groups groups = list_groups(search);

    if (groups.count == 0 || (!may_borrow && !is_under_size(search))) {
        make_try(search, groups, TRY_BORROWING);
    } else if (!may_borrow && groups.near_count == groups.count) {
        if (!make_try(search, groups, TRY_NOMINAL))
            make_try(search, groups, TRY_BORROWING);
    } else if (!make_try(search, groups, TRY_BORROWING)) {
        make_try(search, groups, TRY_NOMINAL);
    }
}

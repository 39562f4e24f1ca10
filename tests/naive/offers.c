/* Which waiting jobs each queue offers, and in what order the offers are tried. */
#include "tests/naive/world.h"

#include <assert.h>

enum { AGED_AT_MOST = 6, URGENT_FROM = 7 };

struct naive_queue {
    struct naive_offer items[MOST_JOBS];
    size_t count;
};

static unsigned raised_priority(const struct world *world, const struct naive_job *job)
{
    bool stands_in_queue = false;
    unsigned priority = job->spec->priority;

    for (uint32_t pool = 0; pool < world->scenario->pool_count; pool++)
        stands_in_queue |= job->queues_in[pool];
    if (!stands_in_queue || priority >= AGED_AT_MOST ||
        world->settings.quotas[job->spec->quota].queue != QUEUE_INTELLIGENT)
        return priority;

    int64_t steps = (world->now_s - job->entered_s) / world->settings.aging_s;

    SEEN_IF(world, priority_aged, steps > 0);
    return (unsigned)min64(AGED_AT_MOST, priority + steps);
}

static struct naive_standing present_standing(const struct world *world, uint32_t pool,
                                              uint32_t quota)
{
    struct counts settled = counts_settled(world, pool);
    struct uses uses = uses_of(world, &world->pools[pool], &settled);

    return standing_of(world, pool, &uses, quota);
}

/* Fill in the terms of the rank that do not order a queue. */
static void rank(const struct world *world, const struct counts *taken, struct naive_offer *offer)
{
    const struct quota *quotas = world->scenario->quotas;
    uint32_t own = offer->job->spec->quota, pool = offer->demand->pool;
    const struct naive_pool *state = &world->pools[pool];
    struct uses before = uses_of(world, state, taken),
                after = uses_with(world, state, taken, offer);

    for (uint32_t x = own; x != NO_ID; x = quotas[x].parent) {
        if (after.mgpus[x] == before.mgpus[x] || after.mgpus[x] <= state->size_mgpus[x])
            continue;
        if (quotas[x].borrow_mgpus[pool] > 0 && !(x == own && job_is_exempt(world, offer->job)))
            offer->levels_borrowed++;
        if (world->settings.has_fair_share && x != ROOT_QUOTA) {
            assert(quotas[x].depth <= MOST_DEPTH);
            offer->standings[quotas[x].depth - 1] = present_standing(world, pool, x);
            SEEN_IF(world, history_ranked, state->quota_history[x].mean > 0);
        }
    }
    if (world->settings.has_fair_share && offer->levels_borrowed > 1)
        offer->levels_borrowed = 1;
    if (world->settings.quotas[own].queue == QUEUE_FAIR)
        offer->user_share = user_share_of(world, offer->job, pool);
}

static int compare_standings(const struct naive_offer *a, const struct naive_offer *b)
{
    int order = 0;

    for (size_t depth = 0; order == 0 && depth < MOST_DEPTH; depth++)
        order = standings_compare(a->standings[depth], b->standings[depth]);
    return order;
}

/* Also the order within a queue, whose offers are not ranked yet. */
static bool ranks_before(const struct world *world, const struct naive_offer *a,
                         const struct naive_offer *b)
{
    if (a->is_spot != b->is_spot)
        return b->is_spot;
    if (a->levels_borrowed != b->levels_borrowed)
        return a->levels_borrowed < b->levels_borrowed;
    if (world->settings.has_fair_share && compare_standings(a, b) != 0) {
        SEEN_IF(world, standing_ranked, true);
        return compare_standings(a, b) < 0;
    }
    if (a->priority != b->priority)
        return a->priority > b->priority;
    if (a->user_share != b->user_share) {
        SEEN_IF(world, user_share_ranked, a->job->spec->quota == b->job->spec->quota);
        return a->user_share < b->user_share;
    }
    if (a->job->input->submit_s != b->job->input->submit_s)
        return a->job->input->submit_s < b->job->input->submit_s;
    if (a->job != b->job)
        return a->job->input->input_order < b->job->input->input_order;
    return a->demand < b->demand;
}

static void insert(const struct world *world, struct naive_offer *items, size_t *count,
                   struct naive_offer offer)
{
    size_t at = (*count)++;

    for (; at > 0 && ranks_before(world, &offer, &items[at - 1]); at--)
        items[at] = items[at - 1];
    items[at] = offer;
}

static struct naive_offer offer_of(const struct world *world, struct naive_job *job, uint32_t pool,
                                   bool is_spot)
{
    struct naive_offer offer = {.job = job,
                                .demand = job_demand_in(world, job, pool),
                                .is_spot = is_spot,
                                .priority = raised_priority(world, job)};

    for (size_t depth = 0; depth < MOST_DEPTH; depth++)
        offer.standings[depth].weight_ppm = PPM;
    return offer;
}

static size_t balance_width(const struct world *world, const struct naive_queue *queue)
{
    size_t width = 1;

    while (width < queue->count && world->now_s - queue->items[width - 1].job->entered_s >=
                                       world->settings.balance_timeout_s)
        width++;
    SEEN_IF(world, balance_widened, width > 1);
    return width;
}

static void keep_shortest(const struct world *world, struct naive_queue *queue)
{
    struct naive_offer *best = &queue->items[0];

    for (struct naive_offer *offer = best; offer < queue->items + queue->count; offer++)
        if (offer->priority == best->priority &&
            offer->job->input->duration_s < best->job->input->duration_s)
            best = offer;
    SEEN_IF(world, shortest_overtook, best != &queue->items[0]);
    queue->items[0] = *best;
    queue->count = 1;
}

static void keep_harmless(const struct world *world, struct naive_queue *queue)
{
    struct foreseen_start start = foresee_start(world, &queue->items[0], SPOT_RUNS_TO_ITS_END);
    size_t kept = 1;

    for (size_t i = 1; i < queue->count; i++) {
        queue->items[i].is_behind_first = true;
        if (start.at_s == NEVER_S || cannot_delay(world, &queue->items[i], &start))
            queue->items[kept++] = queue->items[i];
    }
    queue->count = kept;
}

static void keep_offered(const struct world *world, enum queue_kind kind, struct naive_queue *queue)
{
    if (kind == QUEUE_FIFO ||
        (kind == QUEUE_INTELLIGENT && queue->items[0].priority >= URGENT_FROM))
        queue->count = 1;
    else if (kind == QUEUE_BALANCE)
        queue->count = balance_width(world, queue);
    else if (kind == QUEUE_SJF)
        keep_shortest(world, queue);
    else if (kind == QUEUE_BACKFILL)
        keep_harmless(world, queue);
}

static void add_queue(const struct world *world, uint32_t quota, uint32_t pool,
                      const struct counts *taken, struct naive_offers *offers)
{
    struct naive_queue queue;

    queue.count = 0;
    FOR_JOBS (job, world) {
        if (job->phase != PHASE_QUEUED || job->spec->quota != quota || !job->queues_in[pool])
            continue;

        struct naive_offer offer = offer_of(world, job, pool, false);

        if (caps_leave_out(world, &offer))
            SEEN_IF(world, left_out_by_limit, true);
        else
            insert(world, queue.items, &queue.count, offer);
    }
    if (queue.count > 1)
        keep_offered(world, world->settings.quotas[quota].queue, &queue);
    for (size_t i = 0; i < queue.count; i++) {
        rank(world, taken, &queue.items[i]);
        insert(world, offers->items, &offers->count, queue.items[i]);
    }
}

void offers_list(const struct world *world, const struct counts *taken, struct naive_offers *offers)
{
    for (uint32_t pool = 0; pool < world->scenario->pool_count; pool++) {
        for (uint32_t quota = 0; quota < world->scenario->quota_count; quota++)
            add_queue(world, quota, pool, &taken[pool], offers);
        FOR_JOBS (job, world)
            if (job->phase == PHASE_QUEUED && job->is_spot_in[pool])
                insert(world, offers->items, &offers->count, offer_of(world, job, pool, true));
        protection_hold_back(world, pool, &taken[pool], offers);
    }
}

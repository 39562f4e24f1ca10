/* The change feed of model/change.h. It merges three sources, each in order of time. Within a
 * second, quota sizes come first, then the pools' calendars, then the nodes.
 */
#include "model/change.h"

#include <assert.h>

#include "base/heap.h"
#include "model/capacity/calendar.h"
#include "model/capacity/outage.h"
#include "model/scenario.h"

struct lent_pool {
    struct loan_cursor cursor;
    struct loan loan;
    bool is_open;
};

struct change_feed {
    const struct change_plan *plan;
    size_t resizes_taken;
    struct lent_pool *lent_pools; /* by pool */
    struct heap switches;         /* when each pool next opens or closes */
    struct health_feed *health;
    int64_t next_s;
};

int64_t change_horizon_s(const struct scenario *scenario)
{
    return min64(scenario->duration_s, MAX_TIME_S);
}

static void await_loan(struct change_feed *feed, uint32_t pool)
{
    struct lent_pool *lent = &feed->lent_pools[pool];

    while (calendar_next_loan(&lent->cursor, &lent->loan))
        if (lent->loan.stop_s > 0) {
            heap_push(&feed->switches, max64(0, lent->loan.ready_s), pool);
            return;
        }
}

static struct change take_switch(struct change_feed *feed)
{
    struct heap_item next = heap_pop(&feed->switches);
    struct lent_pool *lent = &feed->lent_pools[next.value];
    struct change change = {.at_s = next.key,
                            .kind = lent->is_open ? CHANGE_POOL_STOP : CHANGE_POOL_READY,
                            .pool = (uint32_t)next.value,
                            .loan = lent->loan};

    lent->is_open = !lent->is_open;
    if (!lent->is_open)
        await_loan(feed, change.pool);
    else if (lent->loan.stop_s < NEVER_S)
        heap_push(&feed->switches, lent->loan.stop_s, change.pool);
    return change;
}

static struct change take_resize(struct change_feed *feed)
{
    const struct resize *resize = &feed->plan->resizes[feed->resizes_taken++];

    return (struct change){.at_s = resize->at_s,
                           .kind = CHANGE_QUOTA_SIZE,
                           .pool = resize->pool,
                           .quota = resize->quota,
                           .size_mgpus = resize->size_mgpus};
}

static struct change take_health(struct change_feed *feed)
{
    struct change change = *health_feed_peek(feed->health);

    health_feed_skip(feed->health);
    return change;
}

static int64_t next_resize_s(const struct change_feed *feed)
{
    const struct change_plan *plan = feed->plan;

    return feed->resizes_taken < plan->resize_count ? plan->resizes[feed->resizes_taken].at_s
                                                    : NEVER_S;
}

static int64_t next_switch_s(const struct change_feed *feed)
{
    return feed->switches.count > 0 ? feed->switches.items[0].key : NEVER_S;
}

static void find_next(struct change_feed *feed)
{
    const struct change *health = health_feed_peek(feed->health);

    feed->next_s =
        min64(min64(next_resize_s(feed), next_switch_s(feed)), health ? health->at_s : NEVER_S);
}

struct change_feed *change_feed_create(const struct scenario *scenario)
{
    struct change_feed *feed = memory_zeroed(1, sizeof *feed);
    struct interval run = {0, change_horizon_s(scenario)};

    feed->plan = &scenario->changes;
    feed->health = health_feed_create(scenario);
    feed->lent_pools = memory_zeroed(scenario->pool_count, sizeof *feed->lent_pools);
    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        if (scenario->pools[pool].calendar) {
            feed->lent_pools[pool].cursor = calendar_loans(scenario->pools[pool].calendar, run);
            await_loan(feed, pool);
        }
    find_next(feed);
    return feed;
}

void change_feed_destroy(struct change_feed *feed)
{
    if (!feed)
        return;
    health_feed_destroy(feed->health);
    free(feed->lent_pools);
    free(feed->switches.items);
    free(feed);
}

int64_t change_feed_next_s(const struct change_feed *feed)
{
    return feed->next_s;
}

struct change change_feed_take(struct change_feed *feed)
{
    assert(feed->next_s < NEVER_S);
    struct change change = next_resize_s(feed) == feed->next_s   ? take_resize(feed)
                           : next_switch_s(feed) == feed->next_s ? take_switch(feed)
                                                                 : take_health(feed);

    find_next(feed);
    return change;
}

int64_t change_last_dated_s(const struct scenario *scenario)
{
    const struct change_plan *plan = &scenario->changes;
    int64_t last_s = plan->resize_count > 0 ? plan->resizes[plan->resize_count - 1].at_s : 0;

    for (size_t i = 0; i < plan->outage_count; i++)
        last_s = max64(last_s, interval_last_named_s(plan->outages[i].when));
    for (size_t i = 0; i < plan->failure_count; i++)
        last_s = max64(last_s, interval_last_named_s(plan->failures[i].when));
    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        if (scenario->pools[pool].calendar)
            last_s = max64(last_s, calendar_last_dated_s(scenario->pools[pool].calendar));
    return last_s;
}

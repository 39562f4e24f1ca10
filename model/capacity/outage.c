#include "model/capacity/outage.h"

#include <math.h>

#include "base/heap.h"
#include "base/random/random.h"
#include "model/scenario.h"

const char *const outage_names[OUTAGE_KIND_COUNT] = {"down", "incomplete", "degraded"};

enum step_kind { OUTAGE_BEGINS, OUTAGE_ENDS, HOST_FAILS, HOST_IS_REPAIRED };

/* Something that is due. It is packed into the value of a heap item. */
struct step {
    enum step_kind kind;
    uint32_t source; /* the outage or the failure process */
    uint32_t host;   /* node x CUBE_HOSTS + host */
};

enum { KIND_SHIFT = 62, SOURCE_SHIFT = 30 };
_Static_assert((int64_t)MAX_NODES *CUBE_HOSTS < 1 << SOURCE_SHIFT, "a host must fit in a step");

struct pool_health {
    uint32_t host_count;          /* of one node */
    uint32_t *causes;             /* how many are under way, by node, host and kind of outage */
    struct node_health *reported; /* by node */
};

struct health_feed {
    const struct change_plan *plan;
    int64_t horizon_s;
    struct pool_health *pools; /* all zeroes where nothing happens */
    uint32_t pool_count;
    struct heap due;
    VEC(struct change) batch; /* those of one second */
    size_t taken;
};

static void schedule(struct health_feed *feed, int64_t at_s, struct step step)
{
    if (at_s < NEVER_S)
        heap_push(&feed->due, max64(0, at_s),
                  (uint64_t)step.kind << KIND_SHIFT | (uint64_t)step.source << SOURCE_SHIFT |
                      step.host);
}

static struct step take_step(struct health_feed *feed)
{
    uint64_t value = heap_pop(&feed->due).value;

    return (struct step){(enum step_kind)(value >> KIND_SHIFT), (uint32_t)(value >> SOURCE_SHIFT),
                         (uint32_t)(value & ((1U << SOURCE_SHIFT) - 1))};
}

static uint32_t *causes_of(const struct pool_health *pool, uint32_t node, uint32_t host)
{
    return &pool->causes[((size_t)node * pool->host_count + host) * OUTAGE_KIND_COUNT];
}

static void count_cause(struct health_feed *feed, struct host_range where, enum outage_kind kind,
                        bool begins)
{
    const struct pool_health *pool = &feed->pools[where.pool];

    for (uint32_t node = where.first_node; node < where.first_node + where.node_count; node++) {
        for (uint32_t host = 0; host < pool->host_count; host++)
            if (set_has(where.hosts, host))
                causes_of(pool, node, host)[kind] += begins ? 1 : UINT32_MAX;
        vec_push(&feed->batch,
                 (struct change){.kind = CHANGE_NODE, .pool = where.pool, .node = node});
    }
}

static struct random host_random(const struct failure_process *process, struct step step,
                                 int64_t at_s)
{
    uint64_t seed = seed_with_number(seed_with_number(process->seed, step.host), step.kind);

    return random_start(seed_with_number(seed, (uint64_t)at_s));
}

/* For a host that is up from `at_s` on. */
static void schedule_failure(struct health_feed *feed, uint32_t source, uint32_t host, int64_t at_s)
{
    const struct failure_process *process = &feed->plan->failures[source];
    struct step step = {HOST_FAILS, source, host};
    struct random random = host_random(process, step, at_s);
    int64_t fails_s =
        at_s + max64(1, llround(random_exponential(&random, (double)process->mtbf_s)));

    if (fails_s < min64(process->when.to_s, feed->horizon_s))
        schedule(feed, fails_s, step);
}

static void schedule_repair(struct health_feed *feed, uint32_t source, uint32_t host, int64_t at_s)
{
    const struct failure_process *process = &feed->plan->failures[source];
    struct step step = {HOST_IS_REPAIRED, source, host};
    struct random random = host_random(process, step, at_s);

    schedule(feed, at_s + max64(1, distribution_draw(&process->repair_s, &random)), step);
}

static void apply_step(struct health_feed *feed, struct step step, int64_t at_s)
{
    if (step.kind == OUTAGE_BEGINS || step.kind == OUTAGE_ENDS) {
        const struct outage *outage = &feed->plan->outages[step.source];

        count_cause(feed, outage->where, outage->kind, step.kind == OUTAGE_BEGINS);
        return;
    }
    struct host_range host = {feed->plan->failures[step.source].where.pool, step.host / CUBE_HOSTS,
                              1, (uint16_t)(1U << step.host % CUBE_HOSTS)};

    count_cause(feed, host, OUTAGE_DOWN, step.kind == HOST_FAILS);
    if (step.kind == HOST_FAILS)
        schedule_repair(feed, step.source, step.host, at_s);
    else
        schedule_failure(feed, step.source, step.host, at_s);
}

static struct node_health health_of(const struct pool_health *pool, uint32_t node)
{
    struct node_health health = {0};

    for (uint32_t host = 0; host < pool->host_count; host++) {
        const uint32_t *causes = causes_of(pool, node, host);

        health.down_hosts |= (uint16_t)((causes[OUTAGE_DOWN] > 0) << host);
        health.incomplete_hosts |= (uint16_t)((causes[OUTAGE_INCOMPLETE] > 0) << host);
        health.degraded |= causes[OUTAGE_DEGRADED] > 0;
    }
    return health;
}

/* The batch names each node that a step touched. Keep one entry for each node whose health changed.
 */
static void keep_real_changes(struct health_feed *feed, int64_t at_s)
{
    size_t kept = 0;

    for (size_t i = 0; i < feed->batch.count; i++) {
        struct change change = feed->batch.items[i];
        struct node_health *reported = &feed->pools[change.pool].reported[change.node];

        change.at_s = at_s;
        change.health = health_of(&feed->pools[change.pool], change.node);
        if (change.health.down_hosts != reported->down_hosts ||
            change.health.incomplete_hosts != reported->incomplete_hosts ||
            change.health.degraded != reported->degraded)
            feed->batch.items[kept++] = change;
        *reported = change.health;
    }
    feed->batch.count = kept;
}

static void fill_batch(struct health_feed *feed)
{
    feed->batch.count = feed->taken = 0;
    while (feed->batch.count == 0 && feed->due.count > 0) {
        int64_t at_s = feed->due.items[0].key;

        while (feed->due.count > 0 && feed->due.items[0].key == at_s)
            apply_step(feed, take_step(feed), at_s);
        keep_real_changes(feed, at_s);
    }
}

static void watch_pool(struct health_feed *feed, const struct scenario *scenario, uint32_t id)
{
    const struct pool *pool = &scenario->pools[id];
    struct pool_health *health = &feed->pools[id];

    if (health->causes)
        return;
    health->host_count = pool->kind == POOL_CUBES ? CUBE_HOSTS : 1;
    health->causes = memory_zeroed((size_t)pool->node_count * health->host_count,
                                   OUTAGE_KIND_COUNT * sizeof *health->causes);
    health->reported = memory_zeroed(pool->node_count, sizeof *health->reported);
}

static void start_failures(struct health_feed *feed, uint32_t source)
{
    const struct failure_process *process = &feed->plan->failures[source];
    struct host_range where = process->where;

    for (uint32_t node = where.first_node; node < where.first_node + where.node_count; node++)
        for (uint32_t host = 0; host < CUBE_HOSTS; host++)
            if (set_has(where.hosts, host))
                schedule_failure(feed, source, node * CUBE_HOSTS + host,
                                 max64(0, process->when.from_s));
}

struct health_feed *health_feed_create(const struct scenario *scenario)
{
    const struct change_plan *plan = &scenario->changes;
    struct health_feed *feed = memory_zeroed(1, sizeof *feed);

    feed->plan = plan;
    feed->horizon_s = change_horizon_s(scenario);
    feed->pool_count = scenario->pool_count;
    feed->pools = memory_zeroed(scenario->pool_count, sizeof *feed->pools);
    for (uint32_t i = 0; i < plan->outage_count; i++) {
        watch_pool(feed, scenario, plan->outages[i].where.pool);
        schedule(feed, plan->outages[i].when.from_s, (struct step){OUTAGE_BEGINS, i, 0});
        schedule(feed, plan->outages[i].when.to_s, (struct step){OUTAGE_ENDS, i, 0});
    }
    for (uint32_t i = 0; i < plan->failure_count; i++) {
        watch_pool(feed, scenario, plan->failures[i].where.pool);
        start_failures(feed, i);
    }
    fill_batch(feed);
    return feed;
}

void health_feed_destroy(struct health_feed *feed)
{
    for (uint32_t pool = 0; pool < feed->pool_count; pool++) {
        free(feed->pools[pool].causes);
        free(feed->pools[pool].reported);
    }
    free(feed->pools);
    free(feed->due.items);
    free(feed->batch.items);
    free(feed);
}

const struct change *health_feed_peek(const struct health_feed *feed)
{
    return feed->taken < feed->batch.count ? &feed->batch.items[feed->taken] : NULL;
}

void health_feed_skip(struct health_feed *feed)
{
    if (++feed->taken == feed->batch.count)
        fill_batch(feed);
}

/* Random pools, and their events. Only a run with a `duration` gets changes that recur for
 * ever: without one, the engine would follow years of them before it gave up on a job.
 */
#include "tests/naive/draft/draft.h"

static void put_date(struct random_draft *draft, const char *key, int at_s)
{
    put(draft, "%s: 2026-01-05T00:%02d:%02dZ", key, at_s / 60, at_s % 60);
}

/* The last of the dated windows is long, so that most work can finish. */
static void draft_dated_windows(struct random_draft *draft)
{
    int at_s = chance(draft, 70) ? 0 : draw_seconds(draft, 0, 10);

    for (int left = between(draft, 1, 4); left > 0; left--) {
        put_date(draft, "        - {start", at_s);
        at_s += left == 1 && chance(draft, 80) ? 1500 : draw_seconds(draft, 5, 30);
        put_date(draft, ", end", at_s);
        put(draft, "}\n");
        at_s += draw_seconds(draft, 0, 8);
    }
}

static void draft_calendar(struct random_draft *draft)
{
    put(draft, "    availability:\n      windows:\n");
    if (draft->has_duration && chance(draft, 35))
        put(draft, "        - {cron: \"* * * * *\", duration: %d}\n", draw_seconds(draft, 15, 58));
    else
        draft_dated_windows(draft);
    if (chance(draft, 30))
        put(draft, "      prepare: %d\n", between(draft, 1, 3));
    if (chance(draft, 40))
        put(draft, "      return: %d\n", between(draft, 1, 4));
}

static void draw_node_sizes(struct random_draft *draft, struct draft_pool *pool)
{
    if (draft->is_crowded) {
        pool->largest_node_gpus = draft->genre == GENRE_MOTLEY ? 8 : 2 * between(draft, 1, 4);
        pool->nodes = between(draft, 2, 2 + 24 / pool->largest_node_gpus / draft->pool_count);
        return;
    }
    pool->nodes = between(draft, 1, draft->is_large ? 9 : 4);
    pool->largest_node_gpus = between(draft, 1, draft->is_large ? 8 : 4);
    if (draft->is_large && chance(draft, 25)) {
        /* More nodes, or more GPUs on one, than a word has bits. */
        int many = between(draft, 65, 75), few = between(draft, 1, 2);

        pool->nodes = chance(draft, 50) ? many : few;
        pool->largest_node_gpus = many + few - pool->nodes;
    }
}

static void draft_nodes(struct random_draft *draft, struct draft_pool *pool)
{
    pool->kind = POOL_NODES;
    draw_node_sizes(draft, pool);
    pool->gpus = pool->nodes * pool->largest_node_gpus;
    if (chance(draft, 70)) {
        put(draft, "    nodes: %d\n    gpus_per_node: %d\n", pool->nodes, pool->largest_node_gpus);
        draft_host(draft, pool->largest_node_gpus, "    ", "_per_node", "\n");
        return;
    }

    int others = between(draft, 1, 2);
    int other_gpus = between(draft, 1, 5);

    put(draft, "    nodes: [{count: %d, gpus: %d", pool->nodes, pool->largest_node_gpus);
    draft_host(draft, pool->largest_node_gpus, ", ", "", "");
    put(draft, "}, {count: %d, gpus: %d", others, other_gpus);
    draft_host(draft, other_gpus, ", ", "", "");
    put(draft, "}]\n");
    pool->nodes += others;
    pool->gpus += others * other_gpus;
    if (other_gpus > pool->largest_node_gpus)
        pool->largest_node_gpus = other_gpus;
}

static void draft_cubes(struct random_draft *draft, struct draft_pool *pool)
{
    pool->kind = POOL_CUBES;
    pool->nodes = between(draft, draft->is_crowded ? 2 : 1, 4);
    pool->gpus = pool->nodes * CUBE_CHIPS;
    put(draft, "    type: tpu7x\n    cubes: %d\n", pool->nodes);
    if (chance(draft, 50))
        put(draft, "    activation: %d\n", draw_seconds(draft, 1, 5));
    if (chance(draft, 30))
        put(draft, "    creation_failure_rate: 0.%d\n", between(draft, 1, 5));
}

void draft_pools(struct random_draft *draft)
{
    bool has_cubes = draft->is_crowded ? draft->genre == GENRE_CUBES : chance(draft, 14);

    draft->pool_count = chance(draft, 75) ? 1 : between(draft, 2, DRAFT_POOLS);
    put(draft, "pools:\n");
    for (int i = 0; i < draft->pool_count; i++) {
        struct draft_pool *pool = &draft->pools[i];

        put(draft, "  - name: p%d\n", i);
        if (has_cubes) {
            draft_cubes(draft, pool);
        } else if (draft->genre == GENRE_NODES || chance(draft, 65)) {
            draft_nodes(draft, pool);
        } else {
            pool->gpus = between(draft, 2, draft->is_large ? 200 : draft->is_crowded ? 40 : 10);
            put(draft, "    gpus: %d\n", pool->gpus);
            draft_host(draft, pool->gpus, "    ", "", "\n");
        }
        if (chance(draft, 15))
            put(draft, "    speed: %s\n", one_of(draft, "0.5", "0.85", "1.3", "2", "3.7"));
        if (chance(draft, 12))
            draft_calendar(draft);
    }
}

static void draft_cube_fault(struct random_draft *draft, const struct draft_pool *pool)
{
    bool is_degraded = chance(draft, 35);

    if (!is_degraded || chance(draft, 80))
        put(draft, ", cube: %d", between(draft, 0, pool->nodes - 1));
    if (!is_degraded) {
        int host = between(draft, 0, CUBE_HOSTS - 2);

        put(draft, ", hosts: [%d, %d]", host, between(draft, host + 1, CUBE_HOSTS - 1));
    }
    put(draft, ", %s", is_degraded ? "degraded" : one_of(draft, "down", "down", "incomplete"));
}

static void draft_fault(struct random_draft *draft, int pool_id)
{
    const struct draft_pool *pool = &draft->pools[pool_id];

    put(draft, "  - {at: %d, pool: p%d", draw_seconds(draft, 0, draft->span_s + 20), pool_id);
    if (pool->kind == POOL_CUBES)
        draft_cube_fault(draft, pool);
    else
        put(draft, ", nodes: [%d], down", between(draft, 0, pool->nodes - 1));
    put(draft, ": %d}\n", draw_seconds(draft, 1, 20));
}

static void draft_resize(struct random_draft *draft, int pool_id)
{
    int quota = between(draft, 0, draft->quota_count - 1);
    struct draft_sizes sizes = draft->sizes[quota][pool_id];

    put(draft, "  - {at: %d, quota: q%d", draw_seconds(draft, 0, draft->span_s + 20), quota);
    put(draft, ", gpus: {p%d: %d}}\n", pool_id, between(draft, sizes.least_gpus, sizes.most_gpus));
}

static void draft_failures(struct random_draft *draft, int pool_id)
{
    int parts = draft->pools[pool_id].kind == POOL_CUBES ? CUBE_HOSTS : 1;

    put(draft, "  - {pool: p%d, failures: {mtbf: %d", pool_id, parts * between(draft, 30, 200));
    put(draft, ", repair: {exponential: %d}}}\n", between(draft, 2, 10));
}

void draft_events(struct random_draft *draft)
{
    int resize_percent = between(draft, -50, 100);

    if (!draft->has_many_faults && chance(draft, 55))
        return;
    put(draft, "events:\n");
    for (int left = between(draft, 1, draft->is_large || draft->has_many_faults ? 16 : 7); left > 0;
         left--) {
        int pool_id = between(draft, 0, draft->pool_count - 1);

        if (draft->pools[pool_id].kind == POOL_FLAT || chance(draft, resize_percent))
            draft_resize(draft, pool_id);
        else if (left == 1 && draft->has_duration && chance(draft, 35))
            draft_failures(draft, pool_id);
        else
            draft_fault(draft, pool_id);
    }
}

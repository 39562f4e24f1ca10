#include "tests/support/unit.h"

#include <stdio.h>

#include "model/capacity/calendar.h"
#include "model/capacity/outage.h"
#include "model/scenario.h"

#define LIST(type, ...) (const type[]){__VA_ARGS__}, COUNT_OF(((const type[]){__VA_ARGS__}))
#define ALWAYS                                                                                     \
    {                                                                                              \
        -NEVER_S, NEVER_S                                                                          \
    }

enum { NODES, CUBES, NODE_COUNT = 200 };

static const struct pool plain_pools[] = {
    [NODES] = {.kind = POOL_NODES, .node_count = NODE_COUNT},
    [CUBES] = {.kind = POOL_CUBES, .node_count = 2},
};

static const struct row {
    const char *name;
    struct change_plan plan;
    struct calendar calendar; /* of the first pool, if it has windows */
    const char *want;
} rows[] = {
    {"nothing planned, nothing fed", .want = ""},
    {"a node is back after the last of its outages",
     {.outages = LIST(struct outage, {{NODES, 3, 1, 1}, OUTAGE_DOWN, {10, 30}, NULL},
                      {{NODES, 3, 2, 1}, OUTAGE_DOWN, {20, 40}, NULL},
                      {{NODES, 4, 1, 1}, OUTAGE_DOWN, {40, 50}, NULL})},
     .want = "10 node3=1/0/0; 20 node4=1/0/0; 40 node3=0/0/0; 50 node4=0/0/0; "},
    {"what is under way comes at second 0, and what is over never",
     {.outages = LIST(struct outage, {{NODES, 0, 1, 1}, OUTAGE_DOWN, {-9, 0}, NULL},
                      {{NODES, 1, 1, 1}, OUTAGE_DOWN, {-9, NEVER_S}, NULL})},
     .want = "0 node1=1/0/0; "},
    {"a cube changes once a second",
     {.outages = LIST(struct outage, {{CUBES, 1, 1, 0x3}, OUTAGE_DOWN, {5, 9}, NULL},
                      {{CUBES, 1, 1, 0x8000}, OUTAGE_INCOMPLETE, {5, 7}, NULL},
                      {{CUBES, 1, 1, 0xffff}, OUTAGE_DEGRADED, {5, 9}, NULL})},
     .want = "5 node1=3/8000/1; 7 node1=3/0/1; 9 node1=0/0/0; "},
    {"sizes come before calendars, and those before nodes",
     {.resizes = LIST(struct resize, {10, 2, NODES, 7000}),
      .outages = LIST(struct outage, {{NODES, 0, 1, 1}, OUTAGE_DOWN, {10, NEVER_S}, NULL})},
     {.windows.dated = {LIST(struct interval, {10, 20})}, .bounds = ALWAYS},
     "10 quota2=7000; 10 ready; 10 node0=1/0/0; 20 stop; "},
    {"preparation that began before second 0 counts",
     .calendar = {.windows.dated = {LIST(struct interval, {-90, -50}, {-3, 20})},
                  .bounds = ALWAYS,
                  .prepare_s = 5,
                  .return_s = 2},
     .want = "2 ready; 18 stop; "},
    {"a loan too short for its margins opens and closes at once",
     .calendar = {.windows.dated = {LIST(struct interval, {10, 16})},
                  .bounds = ALWAYS,
                  .prepare_s = 5,
                  .return_s = 2},
     .want = "14 ready; 14 stop; "},
    {"a pool that is there throughout needs no preparation until an exception",
     .calendar = {.windows.dated = {LIST(struct interval, ALWAYS)},
                  .bounds = ALWAYS,
                  .prepare_s = 5,
                  .return_s = 2,
                  .cuts = {LIST(struct interval, {30, 40})}},
     .want = "0 ready; 28 stop; 45 ready; "},
};

static void describe(FILE *out, struct change change)
{
    fprintf(out, "%lld ", (long long)change.at_s);
    if (change.kind == CHANGE_QUOTA_SIZE)
        fprintf(out, "quota%u=%lld; ", change.quota, (long long)change.size_mgpus);
    else if (change.kind == CHANGE_NODE)
        fprintf(out, "node%u=%x/%x/%d; ", change.node, change.health.down_hosts,
                change.health.incomplete_hosts, change.health.degraded);
    else
        fputs(change.kind == CHANGE_POOL_READY ? "ready; " : "stop; ", out);
}

/* Every change; or those of one node. The caller frees the text. */
static char *read_feed(const struct scenario *scenario, uint32_t node)
{
    struct change_feed *feed = change_feed_create(scenario);
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);

    for (int64_t at_s; (at_s = change_feed_next_s(feed)) < NEVER_S;) {
        struct change change = change_feed_take(feed);

        assert_int_equal(change.at_s, at_s);
        if (node == NO_ID || change.node == node)
            describe(out, change);
    }
    fclose(out);
    change_feed_destroy(feed);
    return text;
}

static void feeds_in_order(void **state)
{
    const struct row *row = *state;
    struct pool pools[] = {plain_pools[NODES], plain_pools[CUBES]};
    struct scenario scenario = {
        .duration_s = NEVER_S, .pools = pools, .pool_count = 2, .changes = row->plan};

    pools[NODES].calendar = row->calendar.windows.dated.count ? &row->calendar : NULL;
    char *text = read_feed(&scenario, NO_ID);

    assert_string_equal(text, row->want);
    free(text);
}

static struct scenario failing(struct failure_process *process, uint32_t first_node, uint64_t seed)
{
    *process = (struct failure_process){{NODES, first_node, NODE_COUNT - first_node, 1},
                                        {0, NEVER_S},
                                        seed,
                                        9 * DAY_S,
                                        distribution_constant(DAY_S)};
    return (struct scenario){.duration_s = 1000 * DAY_S,
                             .pools = plain_pools,
                             .pool_count = 2,
                             .changes = {.failures = process, .failure_count = 1}};
}

static void a_node_fails_by_its_own_draws(void **state)
{
    (void)state;
    struct failure_process processes[3];
    struct scenario all = failing(&processes[0], 0, 1), some = failing(&processes[1], 150, 1);
    struct scenario reseeded = failing(&processes[2], 0, 2);
    char *texts[] = {read_feed(&all, 160), read_feed(&some, 160), read_feed(&reseeded, 160)};

    assert_string_equal(texts[0], texts[1]);
    assert_string_not_equal(texts[0], texts[2]);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        free(texts[i]);
}

/* A cycle is 10 days on average: 20,000 failures, with a standard deviation of about 130. */
static void nodes_fail_at_the_given_rate(void **state)
{
    (void)state;
    struct failure_process process;
    struct scenario scenario = failing(&process, 0, 1);
    struct change_feed *feed = change_feed_create(&scenario);
    int64_t failed_s[NODE_COUNT] = {0}, failures = 0;

    while (change_feed_next_s(feed) < NEVER_S) {
        struct change change = change_feed_take(feed);

        if (change.health.down_hosts)
            failed_s[change.node] = change.at_s;
        else
            assert_int_equal(change.at_s - failed_s[change.node], DAY_S);
        failures += change.health.down_hosts;
    }
    assert_in_range(failures, 19500, 20500);
    change_feed_destroy(feed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_node_fails_by_its_own_draws),
        cmocka_unit_test(nodes_fail_at_the_given_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) + run_rows(rows, feeds_in_order);
}

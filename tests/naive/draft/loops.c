/* A random scenario in which a few long jobs evict each other in a circle: a parent takes from its
 * children, and they take from each other. It lasts long enough for the loop limit to run out.
 */
#include "tests/naive/draft/draft.h"

static int draw_minutes(struct random_draft *draft, int low, int high)
{
    return (int)MINUTE_S * between(draft, low, high);
}

static void draft_child(struct random_draft *draft, int number)
{
    put(draft, "      - name: q%d\n        borrow: unlimited\n", number);
    put(draft, "        gpus: %d\n", between(draft, 0, 2));
    put(draft, "        preemption:\n          reclaim: on\n          fair_share: on\n");
    if (chance(draft, 70))
        put(draft, "          within_quota: on\n");
    if (chance(draft, 50))
        put(draft, "          same_level: {priority: 3-9, victim_priority: 1-2}\n");
}

static void draft_long_job(struct random_draft *draft, int number)
{
    put(draft, "  - name: j%d\n", number);
    put(draft, "    quota: q%d\n", between(draft, 0, 2));
    put(draft, "    priority: %d\n", between(draft, 1, 4));
    put(draft, "    gpus: %d\n", between(draft, 1, 2));
    put(draft, "    submit: %d\n", draw_minutes(draft, 0, 90));
    if (chance(draft, 25)) {
        put(draft, "    duration: %d\n", draw_minutes(draft, 1, 10));
        put(draft, "    arrivals: {every: %d, limit: 6}\n", draw_minutes(draft, 20, 80));
        return;
    }
    put(draft, "    duration: %d\n", draw_minutes(draft, 200, 600));
    if (chance(draft, 25))
        put(draft, "    module: EAS\n");
    if (chance(draft, 30))
        put(draft, "    checkpoint: %d\n", draw_minutes(draft, 10, 90));
    if (chance(draft, 30))
        put(draft, "    min_runtime: %d\n", draw_minutes(draft, 1, 70));
    if (chance(draft, 30))
        put(draft, "    grace: %d\n", draw_minutes(draft, 1, 3));
}

void draft_loops(struct random_draft *draft)
{
    if (chance(draft, 60))
        put(draft, "duration: %d\n", draw_minutes(draft, 300, 840));
    put(draft, "scheduler:\n  interval: %s\n", one_of(draft, "30", "60", "70"));
    if (chance(draft, 40))
        put(draft, "  fair_share: {half_life: 1h, period: 5m}\n");
    put(draft, "quotas:\n  - name: q0\n    gpus: %d\n", between(draft, 2, 3));
    put(draft, "    overcommit: true\n    preemption: {child_level: on}\n    children:\n");
    draft_child(draft, 1);
    draft_child(draft, 2);
    put(draft, "workloads:\n");
    for (int number = between(draft, 3, 6); number > 0; number--)
        draft_long_job(draft, number);
}

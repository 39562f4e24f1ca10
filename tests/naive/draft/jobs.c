/* Random jobs. */
#include "tests/naive/draft/draft.h"

enum { GRACE };

static const struct {
    const char *key;
    int present_percent, low_s, high_s;
} timers[] = {
    [GRACE] = {"grace", 55, 1, 10}, {"startup", 35, 1, 6},      {"min_runtime", 30, 1, 12},
    {"checkpoint", 45, 1, 8},       {"max_runtime", 22, 2, 35}, {"idle_timeout", 22, 1, 10},
};

/* How common each kind of job is in this scenario. */
struct mix {
    int timer_percent[COUNT_OF(timers)];
    int pinned_percent, triplet_percent;
    int fraction_percent, workers_percent, list_percent, spot_percent, module_percent;
    int on_preempt_percent, priority_step, longest_s;
    int small_percent; /* of a crowd */
};

static void draft_slices(struct random_draft *draft, const struct mix *mix)
{
    put(draft, "    topology: %s\n",
        draft->is_crowded && !chance(draft, mix->small_percent)
            ? one_of(draft, "4x4x4", "4x4x4", "4x4x8")
            : one_of(draft, "2x2x1", "2x2x1", "2x2x2", "2x2x4", "2x4x4", "2x4x4", "4x4x4",
                     "4x4x8"));
    if (chance(draft, mix->workers_percent / 2))
        put(draft, "    slices: %d\n", between(draft, 2, 3));
    if (chance(draft, 60))
        put(draft, "    retry_on_failure: true\n");
}

static void draft_gpus(struct random_draft *draft, const struct mix *mix,
                       const struct draft_pool *pool)
{
    int workers = chance(draft, mix->workers_percent) ? between(draft, 1, 4) : 0;
    int most_gpus = chance(draft, 75) ? (pool->gpus + 3) / 4 : pool->gpus;
    int mgpus = 1000 * between(draft, 1, workers ? (most_gpus + workers - 1) / workers : most_gpus);

    if (chance(draft, mix->fraction_percent)) {
        mgpus = chance(draft, 50) ? 250 * between(draft, 1, 3) : 100 * between(draft, 1, 9);
        if (!workers && draft->pool_count == 1 && chance(draft, 15))
            mgpus += 1000 * pool->largest_node_gpus;
    }
    put(draft, "    gpus: %g\n", (workers ? workers * mgpus : mgpus) / 1000.0);
    if (workers)
        put(draft, "    workers: %d\n", workers);
}

/* One of a crowd: several small jobs, or a gang. */
static void draft_small_or_gang(struct random_draft *draft, const struct mix *mix,
                                const struct draft_pool *pool)
{
    int node_gpus = pool->kind == POOL_FLAT ? 4 : pool->largest_node_gpus;

    if (chance(draft, mix->small_percent)) {
        put(draft, "    gpus: %s\n",
            chance(draft, mix->fraction_percent / 2) ? one_of(draft, "0.3", "0.5")
                                                     : one_of(draft, "1", "1", "1", "2"));
    } else if (chance(draft, 35)) {
        put(draft, "    gpus: %d\n",
            chance(draft, 60) ? node_gpus : between(draft, node_gpus, 2 * node_gpus));
    } else {
        int workers = chance(draft, mix->workers_percent) ? between(draft, 2, 3) : 1;

        put(draft, "    gpus: %d\n    workers: %d\n",
            workers * between(draft, 2, (int)max64(2, node_gpus)), workers);
    }
}

static void draft_motley_gpus(struct random_draft *draft)
{
    int workers = chance(draft, 50) ? 1 : between(draft, 2, 4);
    int mgpus =
        chance(draft, 50) ? 50 * between(draft, 1, 19) : 1000 * between(draft, 1, 10 / workers);

    put(draft, "    gpus: %g\n", workers * mgpus / 1000.0);
    if (workers > 1)
        put(draft, "    workers: %d\n", workers);
}

static void draft_demand(struct random_draft *draft, const struct mix *mix)
{
    int pool = between(draft, 0, draft->pool_count - 1);
    int more = chance(draft, mix->list_percent) ? between(draft, 0, draft->pool_count - 1) : 0;

    put(draft, "    pool: [p%d", pool);
    for (int i = 1; i <= more; i++)
        put(draft, ", p%d", (pool + i) % draft->pool_count);
    put(draft, "]\n");
    if (draft->pools[pool].kind == POOL_CUBES)
        draft_slices(draft, mix);
    else if (draft->genre == GENRE_MOTLEY)
        draft_motley_gpus(draft);
    else if (draft->is_crowded)
        draft_small_or_gang(draft, mix, &draft->pools[pool]);
    else
        draft_gpus(draft, mix, &draft->pools[pool]);
}

static void draft_utilization(struct random_draft *draft)
{
    put(draft, "    utilization: [");
    for (int left = between(draft, 0, 3); left > 0; left--) {
        put(draft, "{for: %d", draw_seconds(draft, 1, 8));
        put(draft, "%s}, ", one_of(draft, "", ", gpu: 0", ", gpu: 4", ", gpu: 5", ", gpu: 70"));
    }
    put(draft, "{%s", one_of(draft, "", "for: 3, ", "for: 5, "));
    put(draft, "gpu: %s}]\n", one_of(draft, "0", "2", "40", "100"));
}

/* Jobs of one entry share a spec, and the later ones find what the engine kept from the first. */
static void draft_triplets(struct random_draft *draft)
{
    if (chance(draft, 35))
        put(draft, "    count: 3\n");
    else
        put(draft, "    arrivals: {every: %d, limit: 3}\n", draw_seconds(draft, 1, 25));
}

static void draft_job(struct random_draft *draft, const struct mix *mix, int number)
{
    put(draft, "  - name: j%d\n", number);
    put(draft, "    quota: q%d\n",
        draft->genre == GENRE_WIDE && number < draft->quota_count
            ? number
            : between(draft, 0, draft->quota_count - 1));
    put(draft, "    priority: %d\n",
        1 + mix->priority_step * between(draft, 0, 8 / mix->priority_step));
    put(draft, "    submit: %d\n",
        chance(draft, 15) ? 0 : draw_job_seconds(draft, 0, draft->span_s));
    put(draft, "    duration: %d\n", draw_job_seconds(draft, 1, mix->longest_s));
    draft_demand(draft, mix);
    if (chance(draft, mix->module_percent))
        put(draft, "    module: %s\n", one_of(draft, "DSW", "EAS"));
    if (chance(draft, mix->on_preempt_percent))
        put(draft, "    on_preempt: %s\n", one_of(draft, "stop", "requeue"));
    if (chance(draft, mix->spot_percent))
        put(draft, "    spot: %s\n", one_of(draft, "allowed", "only"));
    for (size_t i = 0; i < COUNT_OF(timers); i++)
        if (chance(draft, mix->timer_percent[i]))
            put(draft, "    %s: %d\n", timers[i].key,
                draw_job_seconds(draft, timers[i].low_s, timers[i].high_s));
    if (chance(draft, mix->pinned_percent))
        put(draft, "    preemptible: false\n");
    draft_sharing_job(draft);
    if (chance(draft, mix->triplet_percent))
        draft_triplets(draft);
    if (chance(draft, 80))
        draft_utilization(draft);
}

static int draw_entry_count(struct random_draft *draft)
{
    if (draft->genre == GENRE_WIDE || draft->genre == GENRE_MOTLEY)
        return between(draft, 55, 70);
    if (draft->is_large || draft->is_crowded)
        return between(draft, 20, 40);
    return between(draft, 4, draft->genre == GENRE_LONG ? 8 : 16);
}

void draft_jobs(struct random_draft *draft)
{
    struct mix mix;
    int count = draw_entry_count(draft);

    for (size_t i = 0; i < COUNT_OF(timers); i++)
        mix.timer_percent[i] = draw_percent(draft, timers[i].present_percent);
    mix.pinned_percent = draw_percent(draft, 15) / 2;
    mix.triplet_percent = draw_percent(draft, 45) / 2;
    if (draft->has_many_faults)
        mix.timer_percent[GRACE] = 90;
    mix.fraction_percent = draw_percent(draft, 35);
    mix.workers_percent = draw_percent(draft, 45);
    mix.list_percent = 2 * draw_percent(draft, 80);
    mix.spot_percent = draw_percent(draft, 35) / 2;
    mix.module_percent = draw_percent(draft, 50) / 2;
    mix.on_preempt_percent = draw_percent(draft, 20);
    mix.priority_step = 1 << between(draft, 0, 3);
    mix.longest_s = between(draft, 10, draft->is_crowded ? 120 : 45);
    mix.small_percent = between(draft, 60, 90);
    put(draft, "workloads:\n");
    for (int number = 0; number < count; number++)
        draft_job(draft, &mix, number);
}

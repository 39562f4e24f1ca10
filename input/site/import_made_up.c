/* Made-up workloads, for an import whose exports hold no jobs. */
#include <inttypes.h>

#include "input/site/import.h"
#include "input/site/steps.h"

enum { MOST_MADE_UP_WORKLOADS = 20 };

/* The GPUs that a quota can expect in a pool: its size, or else a share of what it may borrow. */
static int64_t usable_mgpus(const struct scenario *loaded, uint32_t id, uint32_t pool)
{
    const struct quota *quota = &loaded->quotas[id];
    int64_t mgpus = quota->size_mgpus[pool];

    if (mgpus == 0)
        mgpus = min64(quota->borrow_mgpus[pool],
                      loaded->pools[pool].mgpus / max64(loaded->quota_count, 1));
    return min64(mgpus, loaded->pools[pool].mgpus);
}

/* The same, but less if the leaves' sizes add up to more than the pool, as Slurm's ceilings do. */
static int64_t expected_mgpus(const struct scenario *loaded, uint32_t id, uint32_t pool)
{
    int64_t own_mgpus = usable_mgpus(loaded, id, pool), pool_mgpus = loaded->pools[pool].mgpus;
    int128 all_mgpus = 0;

    for (uint32_t leaf = 0; leaf < loaded->quota_count; leaf++)
        all_mgpus += quota_is_leaf(loaded->quotas, leaf) ? usable_mgpus(loaded, leaf, pool) : 0;
    if (all_mgpus == 0 || all_mgpus <= pool_mgpus)
        return own_mgpus;
    return (int64_t)((int128)own_mgpus * pool_mgpus / all_mgpus);
}

/* Jobs of two hours on average that ask for about 70% of what the quota can expect. */
static bool make_up_workload(struct import *import, const struct scenario *loaded, uint32_t id)
{
    const char *quota = loaded->quotas[id].name;
    uint32_t pool = 0;

    for (uint32_t other = 1; other < loaded->pool_count; other++)
        if (usable_mgpus(loaded, id, other) > usable_mgpus(loaded, id, pool))
            pool = other;

    int64_t mgpus = usable_mgpus(loaded, id, pool);
    int64_t job_mgpus = min64(mgpus, max64(1, mgpus / (16 * GPU_MGPUS)) * GPU_MGPUS);
    if (job_mgpus == 0)
        return false;

    struct draft *entry = draft_row(import->scenario, "workloads");
    draft_text(entry, "name", arena_printf(&import->arena, "made-up-%s", quota));
    draft_text(entry, "quota", quota);
    if (loaded->pool_count > 1)
        draft_text(entry, "pool", loaded->pools[pool].name);
    draft_gpus(entry, "gpus", job_mgpus);
    draft_value(entry, "priority", "{choice: {1: 2, 4: 2, 8: 1}}");
    draft_value(entry, "duration", "{exponential: 2h, min: 1m}");
    draft_value(entry, "arrivals", "{rate: %" PRId64 "/d, until: 7d}",
                max64(1, expected_mgpus(loaded, id, pool) * 12 * 7 / 10 / job_mgpus));
    return true;
}

void import_make_up_workloads(struct import *import, const struct scenario *loaded)
{
    int count = 0;

    for (uint32_t id = 0; id < loaded->quota_count && count < MOST_MADE_UP_WORKLOADS; id++)
        if (quota_is_leaf(loaded->quotas, id))
            count += make_up_workload(import, loaded, id);
    if (count == 0)
        count = make_up_workload(import, loaded, ROOT_QUOTA);
    draft_comment(
        draft_list(import->scenario, "workloads"),
        "These workloads are made up, because the exports hold no jobs. They show how the "
        "rules work, and say nothing about your demand.");
    account_add(&import->account, ACCOUNT_WARNING, NULL,
                "the files hold no jobs to replay, %s. Add the job history%s",
                count ? "so the scenario's workloads are made up"
                      : "and no quota has GPUs to run any",
                import_hint(import, "; to export it, "));
}

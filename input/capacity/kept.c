#include "input/capacity/kept.h"

#include "base/zone.h"

/* One quota in one pool. */
struct keeper {
    int64_t size_mgpus;
    int64_t children_mgpus; /* what its children keep, all together */
};

struct keepers {
    const struct scenario *scenario;
    struct keeper **pools; /* by pool, then by quota */
};

/* What a quota takes from its parent even when it has no jobs. A quota that lends all still takes
 * what its own children keep.
 */
static int64_t taken_mgpus(const struct keepers *keepers, uint32_t quota, uint32_t pool)
{
    const struct keeper *keeper = &keepers->pools[pool][quota];

    return max64(quota_kept_mgpus(&keepers->scenario->quotas[quota], pool, keeper->size_mgpus),
                 keeper->children_mgpus);
}

static void open_pool(struct keepers *keepers, uint32_t pool)
{
    const struct scenario *scenario = keepers->scenario;
    struct keeper *all = keepers->pools[pool] = memory_zeroed(scenario->quota_count, sizeof *all);

    for (uint32_t quota = scenario->quota_count; quota-- > 0;) {
        all[quota].size_mgpus = scenario->quotas[quota].size_mgpus[pool];
        if (quota != ROOT_QUOTA)
            all[scenario->quotas[quota].parent].children_mgpus += taken_mgpus(keepers, quota, pool);
    }
}

static void apply(struct keepers *keepers, const struct resize *resize)
{
    const struct quota *quotas = keepers->scenario->quotas;
    struct keeper *all = keepers->pools[resize->pool];
    int64_t before_mgpus = taken_mgpus(keepers, resize->quota, resize->pool);

    all[resize->quota].size_mgpus = resize->size_mgpus;
    for (uint32_t quota = resize->quota; quota != ROOT_QUOTA; quota = quotas[quota].parent) {
        int64_t change_mgpus = taken_mgpus(keepers, quota, resize->pool) - before_mgpus;

        before_mgpus = taken_mgpus(keepers, quotas[quota].parent, resize->pool);
        all[quotas[quota].parent].children_mgpus += change_mgpus;
    }
}

static bool check_quota(const struct keepers *keepers, uint32_t pool, struct kept_excess at,
                        struct kept_excess *excess, struct error *error)
{
    const struct scenario *scenario = keepers->scenario;
    const struct keeper *keeper = &keepers->pools[pool][at.quota];

    if (keeper->children_mgpus <= keeper->size_mgpus)
        return true;
    *excess = at;
    (void)error_input(error, "the quotas below \"%s\" keep %.12g GPUs",
                      scenario->quotas[at.quota].name, mgpus_to_gpus(keeper->children_mgpus));
    if (scenario->pool_count > 1)
        error_append(error, " of pool \"%s\"", scenario->pools[pool].name);
    if (at.cause)
        error_append(
            error, " from %s",
            date_format(scenario->zone, scenario->start_unix_s + at.cause->at_s, DATE_MINUTE).text);
    error_append(error, ", but it has only %.12g; raise their `lend`, or its `gpus`",
                 mgpus_to_gpus(keeper->size_mgpus));
    return false;
}

static bool check_resizes(struct keepers *keepers, struct kept_excess *excess, struct error *error)
{
    const struct scenario *scenario = keepers->scenario;
    const struct resize *resizes = scenario->changes.resizes;
    size_t count = scenario->changes.resize_count;

    for (size_t checked = 0, applied = 0; checked < count; checked++) {
        const struct resize *resize = &resizes[checked];

        for (; applied < count && resizes[applied].at_s == resize->at_s; applied++) {
            if (!keepers->pools[resizes[applied].pool])
                open_pool(keepers, resizes[applied].pool);
            apply(keepers, &resizes[applied]);
        }
        for (uint32_t quota = resize->quota; quota != NO_ID; quota = scenario->quotas[quota].parent)
            if (!check_quota(keepers, resize->pool, (struct kept_excess){quota, resize}, excess,
                             error))
                return false;
    }
    return true;
}

static bool check_written(struct keepers *keepers, struct kept_excess *excess, struct error *error)
{
    const struct scenario *scenario = keepers->scenario;
    bool ok = true;

    for (uint32_t pool = 0; ok && pool < scenario->pool_count; pool++) {
        open_pool(keepers, pool);
        for (uint32_t quota = scenario->quota_count; ok && quota-- > 0;)
            ok = check_quota(keepers, pool, (struct kept_excess){quota, NULL}, excess, error);
        free(keepers->pools[pool]);
        keepers->pools[pool] = NULL;
    }
    return ok;
}

bool kept_check(const struct scenario *scenario, struct kept_excess *excess, struct error *error)
{
    bool has_lend = false;

    for (uint32_t quota = 0; quota < scenario->quota_count; quota++)
        has_lend |= scenario->quotas[quota].lend_ppm != NULL;
    if (!has_lend)
        return true;

    struct keepers keepers = {scenario, memory_zeroed(scenario->pool_count, sizeof *keepers.pools)};
    bool ok = check_written(&keepers, excess, error) && check_resizes(&keepers, excess, error);

    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        free(keepers.pools[pool]);
    free(keepers.pools);
    return ok;
}

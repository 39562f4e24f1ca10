#include "model/scenario.h"

#include <string.h>

#include "base/memory.h"

#define DEFAULT_START_UNIX_S INT64_C(1767571200) /* Monday 2026-01-05, 00:00 UTC */

struct scenario *scenario_create(void)
{
    struct scenario *scenario = memory_zeroed(1, sizeof *scenario);

    *scenario = (struct scenario){
        .name = "",
        .text = "",
        .seed = 1,
        .start_unix_s = DEFAULT_START_UNIX_S,
        .duration_s = NEVER_S,
        .measure = {0, NEVER_S},
    };
    return scenario;
}

void scenario_destroy(struct scenario *scenario)
{
    if (scenario)
        arena_free(&scenario->arena);
    free(scenario);
}

uint32_t scenario_find_quota(const struct scenario *scenario, const char *name)
{
    for (uint32_t quota = 0; quota < scenario->quota_count; quota++)
        if (strcmp(scenario->quotas[quota].name, name) == 0)
            return quota;
    return NO_ID;
}

uint32_t scenario_find_pool(const struct scenario *scenario, const char *name)
{
    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        if (strcmp(scenario->pools[pool].name, name) == 0)
            return pool;
    return NO_ID;
}

bool scenario_has_rules(const struct scenario *scenario)
{
    for (uint32_t quota = 0; quota < scenario->quota_count; quota++)
        if (scenario->quotas[quota].rules.count > 0)
            return true;
    return false;
}

int64_t scenario_capacity_mgpus(const struct scenario *scenario)
{
    int64_t mgpus = 0;

    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        mgpus += scenario->pools[pool].mgpus;
    return mgpus;
}

int64_t scenario_quota_mgpus(const struct scenario *scenario, uint32_t quota)
{
    int64_t mgpus = 0;

    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        mgpus += scenario->quotas[quota].size_mgpus[pool];
    return mgpus;
}

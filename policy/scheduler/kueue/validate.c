/* The keys that Kueue honours, and the checks on a scenario that concern more than one key. */
#include "policy/scheduler/kueue/keys.h"

#define MAX_QUOTAS_TIMES_POOLS 2000000
#define MAX_TOTAL_QUOTA INT64_C(1000000000000000000) /* so that no sum overflows */

#define PLACES_NOTHING "Kueue counts quota and places nothing, so give the pool just its `gpus`"
#define QUOTA_OF_HOST "give each quota its CPUs and memory under `kueue.flavors`"

static const struct honoured_key quota_keys[] = {
    {.key = "gpus"},
    {.key = "borrow"},
    {.key = "lend"},
    {.key = "weight"},
    {"queue", (const char *const[]){"fifo", NULL},
     "write fifo for StrictFIFO, or best_effort for BestEffortFIFO"},
    {"overcommit", (const char *const[]){"false", NULL},
     "a cohort has all that its children have, so remove this and make them fit"},
    {"preemption", .instead =
                       "set `within_cluster_queue` and `reclaim_within_cohort` under `kueue` "
                       "and remove it"},
    {0},
};

static const struct honoured_key pool_keys[] = {
    ENGINE_POOL_KEYS,
    {.key = "gpus"},
    {"nodes", .instead = PLACES_NOTHING},
    {"gpus_per_node", .instead = PLACES_NOTHING},
    {"type", .instead = PLACES_NOTHING},
    {"cubes", .instead = PLACES_NOTHING},
    {"cpus", .instead = QUOTA_OF_HOST},
    {"memory", .instead = QUOTA_OF_HOST},
    {0},
};

static const struct honoured_key job_keys[] = {
    ENGINE_JOB_KEYS,
    {.key = "quota"},
    {.key = "pool"},
    {.key = "priority"},
    {.key = "gpus"},
    {.key = "workers"},
    {.key = "cpus"},
    {.key = "memory"},
    {.key = "cpus_per_gpu"},
    {.key = "memory_per_gpu"},
    {0},
};

const struct honoured_keys kueue_honoured_keys = {quota_keys, pool_keys, job_keys};

static bool check_flavors(const struct scenario *scenario, const struct quota *quota,
                          struct policy_problem *problem)
{
    struct policy_list rows = kueue_flavor_rows(quota);

    for (uint32_t i = 0; i < rows.count; i++)
        if (scenario_find_pool(scenario, rows.items[i].name) == NO_ID)
            return policy_refuse(problem, "flavors",
                                 "flavors: there is no pool named \"%.80s\"; a flavor is a pool, "
                                 "such as \"%.80s\"",
                                 rows.items[i].name, scenario->pools[0].name);
    return true;
}

/* A root that has its whole pool has nothing to borrow under any scheduler. */
static bool check_borrowing(const struct scenario *scenario, uint32_t id,
                            struct policy_problem *problem)
{
    const struct quota *quota = &scenario->quotas[id];

    for (uint32_t pool = 0; kueue_is_top(scenario, id) && pool < scenario->pool_count; pool++)
        if (quota->borrow_mgpus[pool] > 0 && quota->size_mgpus[pool] < scenario->pools[pool].mgpus)
            return policy_refuse(problem, "borrow",
                                 "borrow: under Kueue, \"%.80s\" has no cohort to borrow from; "
                                 "remove this, or %s",
                                 quota->name,
                                 id == ROOT_QUOTA ? "raise its `gpus`"
                                                  : "set `scheduler.root_is_cohort: true`");
    return true;
}

static bool check_total(const struct scenario *scenario, uint32_t id,
                        int64_t totals[RESOURCE_COUNT], struct policy_problem *problem)
{
    struct policy_list rows = kueue_flavor_rows(&scenario->quotas[id]);

    for (uint32_t i = 0; i < rows.count; i++) {
        uint32_t pool = scenario_find_pool(scenario, rows.items[i].name);

        for (enum resource resource = RESOURCE_CPU; resource < RESOURCE_COUNT; resource++)
            if ((totals[resource] += kueue_stated_quota(scenario, id, pool, resource).nominal) >
                MAX_TOTAL_QUOTA)
                return policy_refuse(problem, "flavors",
                                     "flavors: the quotas of CPUs or of memory add up to more than "
                                     "can be counted; leave out those that never limit a job");
    }
    return true;
}

static bool check_root(const struct scenario *scenario, struct scenario_problem *problem)
{
    if (kueue_settings_of(scenario).root_is_cohort)
        return true;
    if (kueue_flavor_rows(&scenario->quotas[ROOT_QUOTA]).count > 0 || scenario->quota_count == 1)
        return policy_refuse(&problem->cause, "root_is_cohort",
                             "root_is_cohort: with false, the root only groups other quotas, so it "
                             "needs children and has no `flavors`; remove this key");
    for (uint32_t spec = 0; spec < scenario->spec_count; spec++)
        if (scenario->specs[spec].quota == ROOT_QUOTA) {
            problem->spec = spec;
            return policy_refuse(&problem->cause, NULL,
                                 "this job is in the root quota, which with `root_is_cohort: "
                                 "false` only groups the others; give it another `quota`");
        }
    return true;
}

bool kueue_validate(const struct scenario *scenario, struct scenario_problem *problem)
{
    int64_t totals[RESOURCE_COUNT] = {0};

    if ((uint64_t)scenario->quota_count * scenario->pool_count > MAX_QUOTAS_TIMES_POOLS)
        return policy_refuse(&problem->cause, "kind",
                             "kind: under Kueue, the quotas times the pools may be at most 2 "
                             "million; join the pools that are alike");
    for (uint32_t id = 0; id < scenario->quota_count; id++)
        if (!check_flavors(scenario, &scenario->quotas[id], &problem->cause) ||
            !check_borrowing(scenario, id, &problem->cause) ||
            !check_total(scenario, id, totals, &problem->cause)) {
            problem->quota = id;
            return false;
        }
    return check_root(scenario, problem);
}

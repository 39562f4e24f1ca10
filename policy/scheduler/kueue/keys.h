/* keys.h - Kueue's settings in a scenario: under `scheduler`, and under `kueue` on each quota. */
#ifndef POLICY_SCHEDULER_KUEUE_KEYS_H
#define POLICY_SCHEDULER_KUEUE_KEYS_H

#include "policy/scheduler.h"

/* The most that one quota may state of each. */
#define KUEUE_MAX_MICROCPUS (INT64_C(10000000) * CPU_MICROCPUS)
#define KUEUE_MAX_MEMORY_BYTES (INT64_C(1) << 50)

enum resource { RESOURCE_GPU, RESOURCE_CPU, RESOURCE_MEMORY, RESOURCE_COUNT };

/* Whom a preemption policy lets a job evict. */
enum reach { REACH_NEVER, REACH_LOWER, REACH_LOWER_OR_NEWER, REACH_ANY };

/* The highest priority of which a policy lets a job evict some; 0 if there is none. */
static inline int reach_top_priority(enum reach reach, int priority)
{
    if (reach == REACH_NEVER || reach == REACH_ANY)
        return reach == REACH_ANY ? MAX_PRIORITY : 0;
    return reach == REACH_LOWER ? priority - 1 : priority;
}

enum strategies { STRATEGIES_BOTH, STRATEGIES_FINAL_SHARE, STRATEGIES_INITIAL_SHARE };

/* Kueue's reasons for a preemption, which are the scenario's `rule_names`. */
enum preemption_reason {
    IN_CLUSTER_QUEUE,
    IN_COHORT_RECLAMATION,
    IN_COHORT_FAIR_SHARING,
    IN_COHORT_RECLAIM_WHILE_BORROWING,
    PREEMPTION_REASON_COUNT,
};

struct kueue_settings {
    bool is_fair;
    enum strategies strategies;
    bool root_is_cohort;
};

/* The settings of one ClusterQueue. */
struct queue_policy {
    enum reach within_queue, within_cohort;
    bool borrows_within_cohort, has_threshold;
    int max_priority_threshold; /* MAX_PRIORITY if there is none */
    bool tries_next_when_borrowing, tries_next_when_preempting;
    bool prefers_preemption;
    bool is_strict;
};

/* What one quota states of one resource in one flavor. A limit that is absent is UNLIMITED_HOST. */
struct stated_quota {
    bool is_counted;
    int64_t nominal, borrowing_limit, lending_limit;
};

enum { KUEUE_PARAM_COUNT = 2 };
extern const struct param_spec kueue_params[KUEUE_PARAM_COUNT];
extern const struct policy_spec kueue_quota_spec;
extern const struct honoured_keys kueue_honoured_keys;
extern const char *const kueue_reason_names[PREEMPTION_REASON_COUNT];

/* The words of a scenario, and those of a manifest, for each `enum reach`. */
extern const char *const kueue_reach_words[REACH_ANY + 1];
extern const char *const kueue_reach_names[REACH_ANY + 1];

/* Under another scheduler, these give Kueue's defaults. */
struct kueue_settings kueue_settings_of(const struct scenario *scenario);
struct queue_policy kueue_policy_of(const struct quota *quota);

/* The rows of a quota's `flavors`. Each has the name of a pool. */
struct policy_list kueue_flavor_rows(const struct quota *quota);

/* List the pools that a quota's own jobs try, in order, and return how many there are. Without
 * `flavors`, they are those of which it has GPUs or may borrow some, or which an event resizes.
 */
uint32_t kueue_list_flavors(const struct scenario *scenario, uint32_t quota, uint32_t *pools);

/* For GPUs, `nominal` is the quota's `gpus`, which includes those of its children. */
struct stated_quota kueue_stated_quota(const struct scenario *scenario, uint32_t quota,
                                       uint32_t pool, enum resource resource);

/* The `lendingLimit` of GPUs that a quota's `lend` amounts to at a given size. */
int64_t kueue_lending_limit_mgpus(const struct quota *quota, uint32_t pool, int64_t size_mgpus);

/* Does the quota have no cohort above it? */
bool kueue_is_top(const struct scenario *scenario, uint32_t quota);

/* The scheduler's `validate`. */
bool kueue_validate(const struct scenario *scenario, struct scenario_problem *problem);

#endif

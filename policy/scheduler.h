/* scheduler.h - all that the engine knows of a scheduler.
 *
 * The engine tells the scheduler what happens. At the end of each second that has an event, it asks
 * for decisions, and applies each one before it asks for the next. A scheduler keeps its own
 * queues, and leaves the cluster's state as it found it.
 */
#ifndef POLICY_SCHEDULER_H
#define POLICY_SCHEDULER_H

#include "model/observer.h"
#include "model/policy.h"
#include "model/state/cluster.h"
#include "policy/acceleration.h"

struct victim {
    struct allocation *allocation;
    uint8_t rule;      /* in the scenario's `rule_names` */
    bool is_undone;    /* its start, in this second, is taken back and leaves no attempt */
    bool is_cancelled; /* its job ends, whatever its `on_preempt` says */
};

struct victims {
    struct victim *items;
    size_t count, room;
};

/* Evict the victims, and give the job its room. It starts as soon as they have left. */
struct decision {
    struct job_state *job; /* it is queued */
    uint32_t demand;
    bool is_spot;
    const struct victims *victims; /* in the order of their eviction; or NULL */
    bool only_evicts;              /* the job stays queued, and the room is not kept for it */
    /* The free GPUs that the job takes. With NULL, the pool's own placement chooses them. */
    const struct footprint *footprint;
};

/* The first member of each scheduler's own struct. */
struct scheduler {
    const struct scheduler_ops *ops;
    int64_t requeue_delay_s; /* from the end of an attempt until the job is queued; 1 or more */
};

/* A key that all schedulers share. With neither `values` nor `instead`, every value is honoured. */
struct honoured_key {
    const char *key;
    const char *const *values; /* only these words are honoured; it ends in NULL */
    const char *instead;       /* what is not honoured is refused with this fix */
};

/* Each list ends in an entry with no key. A key that its list does not name is refused. */
struct honoured_keys {
    const struct honoured_key *quota, *pool, *job;
};

/* The keys that the loader and the engine carry out, with no help from the scheduler. */
/* clang-format off */
#define ENGINE_POOL_KEYS {.key = "gpu_memory"}, {.key = "speed"}, {.key = "power"}, \
    {.key = "price"}
#define ENGINE_JOB_KEYS {.key = "name"}, {.key = "user"}, {.key = "submit"}, {.key = "duration"}, \
    {.key = "utilization"}, {.key = "count"}, {.key = "replicas"}, {.key = "module"}, \
    {.key = "gpu_memory"}, {.key = "on_preempt"}, {.key = "checkpoint"}, {.key = "startup"}, \
    {.key = "max_runtime"}, {.key = "idle_timeout"}, {.key = "idle_threshold"}, \
    {.key = "cancel_after"}
/* clang-format on */

/* The message points at the first job of `spec`, or else at the key of `cause` in the `quota` or
 * the `pool`. They are NO_ID until they are set; with none, it points under `scheduler`.
 */
struct scenario_problem {
    uint32_t quota, pool, spec;
    struct policy_problem cause;
};

struct scheduler_ops {
    struct policy_spec spec; /* its keys under `scheduler` */
    /* Optional. Its keys on each quota, which stand under its name there, and are `quota.own`. */
    const struct policy_spec *quota_spec;
    const struct honoured_keys *honours; /* NULL if it honours every key */
    /* Optional. With this, jobs may have a `qos` and a `partition`. It lists the pools of a job
     * that names none, and returns how many there are. `partition` may be NULL or unknown.
     */
    uint32_t (*default_pools)(const struct scenario *scenario, const char *partition,
                              uint32_t pools[MAX_POOLS]);
    /* Optional. How many of a pool's nodes are in the partition of a kind of job, or with NULL in
     * any partition.
     */
    uint32_t (*usable_nodes)(const struct scenario *scenario, const struct job_spec *spec,
                             uint32_t pool);
    /* Optional. Fill in what the scheduler's own keys say of a kind of job, such as a time limit.
     */
    void (*complete_spec)(const struct scenario *scenario, struct job_spec *spec);
    /* Optional. Is a scenario one that it can run? Its pools, quotas and jobs have been read. */
    bool (*validate)(const struct scenario *scenario, struct scenario_problem *problem);
    /* It runs the registry's orders, queues, limits and preemption rules, and so has their keys. */
    bool uses_registered_policies;
    /* A quota is an account: its size is a ceiling and no guarantee, and it has no queue of its
     * own. The reports then give no denied time, and show no queue for a quota.
     */
    bool quotas_are_accounts;
    /* The names that its evictions are credited to, after those of the rules that it runs. */
    const char *const *rule_names;
    size_t rule_name_count;

    struct scheduler *(*create)(struct cluster *cluster, struct acceleration *acceleration);
    /* It may first add what it has counted to the record. */
    void (*destroy)(struct scheduler *scheduler, struct record *record);

    /* Could the job ever run in the pool of this demand? The answer for a job must never change. A
     * job that can run in none of its pools is rejected. If not, and `why` is not NULL, it fills in
     * all of `why` but the demand and the jobs.
     */
    bool (*can_ever_run)(struct scheduler *scheduler, const struct job_state *job, uint32_t demand,
                         struct rejection *why);

    /* Optional. Could it run there only as a spot job? That answer too must never change. */
    bool (*is_spot_only)(struct scheduler *scheduler, const struct job_state *job, uint32_t demand);

    /* Optional. A job with this demand will soon arrive, so what it needs may be prefetched. */
    void (*prefetch_demand)(const struct scheduler *scheduler, uint32_t demand);

    /* A job arrives or returns; it leaves its queue, to start or to end. */
    void (*job_queued)(struct scheduler *scheduler, struct job_state *job);
    void (*job_dequeued)(struct scheduler *scheduler, struct job_state *job);
    /* An allocation is new, or its state, `is_preemptible`, surplus or handover has changed. The
     * quotas and the placement already show the change. The last call has ALLOCATION_RELEASED.
     */
    void (*allocation_changed)(struct scheduler *scheduler, struct allocation *allocation);
    /* A quota's size, a node's health or a pool's calendar has changed, and is in the state. */
    void (*capacity_changed)(struct scheduler *scheduler, const struct change *change);

    /* Returns false when there is nothing more to do in this second. */
    bool (*decide)(struct scheduler *scheduler, struct decision *decision);
    /* The next second at which it must be asked even if nothing happens, or NEVER_S. */
    int64_t (*next_wake_s)(struct scheduler *scheduler);

    /* Tell the observer why a queued job waits, once for each pool that it waits for. With
     * `with_candidates`, also tell it why each running job there is not evicted.
     */
    void (*explain_wait)(struct scheduler *scheduler, const struct job_state *job,
                         bool with_candidates, const struct observer *observer);
    /* Optional. Tell the observer of each running job in the pool of a decision that evicts. */
    void (*explain_victims)(struct scheduler *scheduler, const struct decision *decision,
                            const struct observer *observer);
};

static inline const struct scheduler_ops *scheduler_ops_of(const struct scenario *scenario)
{
    return (const struct scheduler_ops *)scenario->scheduler.items[0].spec;
}

static inline uint32_t scheduler_usable_nodes(const struct scenario *scenario,
                                              const struct job_spec *spec, uint32_t pool)
{
    const struct scheduler_ops *ops = scheduler_ops_of(scenario);

    return ops->usable_nodes ? ops->usable_nodes(scenario, spec, pool)
                             : scenario->pools[pool].node_count;
}

#endif

/* limits.h - the limits of QOS and of accounts on what may run at once.
 *
 * A job is over a limit if its start would take any of these above its cap:
 *   - the totals of its partition's QOS and of its own, for all jobs, its user or its account;
 *   - the `gpus` plus `borrow` of its account or of one above, where that is less than the pool;
 *   - the `limits` of those accounts.
 * As in Slurm, some caps replace others on the same resource, even if they are higher:
 *   - a cap of the partition's QOS replaces that of the job's QOS, or with `over_partition` the
 * other way round;
 *   - a QOS's `per_user.jobs` or `per_account.jobs` replaces the accounts' caps on one user's jobs;
 *   - a QOS's `total` replaces all the other caps of accounts and their users.
 * A job is counted in every total, even where the cap is replaced.
 */
#ifndef POLICY_SCHEDULER_SLURM_LIMITS_H
#define POLICY_SCHEDULER_SLURM_LIMITS_H

#include "policy/scheduler/slurm/site.h"

/* What the running jobs under one limit hold. */
struct counter {
    struct slurm_amounts used, caps;
    const struct qos *qos;           /* NULL for an account's */
    enum qos_scope scope;            /* SCOPE_TOTAL or SCOPE_USER for an account's */
    uint32_t quota, user;            /* each may be NO_ID */
    const struct quota_limit *limit; /* NULL for a QOS's, and for an account's size */
    uint32_t pool;                   /* of a size */
};

struct limit_check {
    struct counter *counter;
    unsigned resources; /* bit r: its cap on resource r binds the job */
};

/* All that a job counts in when it runs in one pool. */
struct limit_checks {
    struct limit_check *items;
    size_t count, room;
};

struct limits {
    const struct slurm_site *site;
    const int64_t **size_mgpus; /* by quota and pool, as they are now */
    struct intern counter_ids;
    VEC(struct counter *) counters;
    bool has_new_sizes;
    struct arena arena;
};

/* The limit that a job is over. `counter` is NULL if there is none. */
struct excess {
    const struct counter *counter;
    enum slurm_resource resource;
};

void slurm_limits_start(struct limits *limits, const struct slurm_site *site);
void slurm_limits_end(struct limits *limits);

/* A quota has a new size. The caps follow at the next slurm_limits_refresh. */
void slurm_limits_resize(struct limits *limits, const struct change *change);
void slurm_limits_refresh(struct limits *limits);

/* The result lasts as long as `limits`. */
struct limit_checks slurm_limits_find(struct limits *limits, const struct job_state *job,
                                      const struct shape *shape, uint32_t pool);

/* The QOS whose limits bind a job, the stronger first. The second may be NULL. */
void slurm_limits_order_qos(const struct shape *shape, const struct qos *ordered[2]);

static inline struct excess slurm_limits_excess(const struct limit_checks *checks,
                                                const struct slurm_amounts *amounts)
{
    for (const struct limit_check *check = checks->items; check < checks->items + checks->count;
         check++)
        for_each_bit (resource, check->resources)
            if (check->counter->used.of[resource] + amounts->of[resource] >
                check->counter->caps.of[resource])
                return (struct excess){check->counter, (enum slurm_resource)resource};
    return (struct excess){0};
}

/* Count a job that starts with `sign` 1, and one that ends with -1. */
void slurm_limits_count(const struct limit_checks *checks, const struct slurm_amounts *amounts,
                        int64_t sign);

#endif

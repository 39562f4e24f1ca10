#include "policy/scheduler/slurm/limits.h"

#include <string.h>

void slurm_limits_start(struct limits *limits, const struct slurm_site *site)
{
    const struct scenario *scenario = site->scenario;

    *limits = (struct limits){.site = site};
    limits->size_mgpus =
        arena_alloc(&limits->arena, scenario->quota_count, sizeof *limits->size_mgpus);
    for (uint32_t id = 0; id < scenario->quota_count; id++)
        limits->size_mgpus[id] = scenario->quotas[id].size_mgpus;
}

void slurm_limits_end(struct limits *limits)
{
    intern_free(&limits->counter_ids);
    free(limits->counters.items);
    arena_free(&limits->arena);
}

void slurm_limits_resize(struct limits *limits, const struct change *change)
{
    const struct scenario *scenario = limits->site->scenario;
    const int64_t **row = &limits->size_mgpus[change->quota];

    if (*row == scenario->quotas[change->quota].size_mgpus)
        *row = arena_copy(&limits->arena, *row, scenario->pool_count, sizeof **row);
    ((int64_t *)*row)[change->pool] = change->size_mgpus;
    limits->has_new_sizes = true;
}

static int64_t cap_or_none(int64_t cap, int64_t unlimited)
{
    return cap >= unlimited ? SLURM_NO_LIMIT : cap;
}

static struct slurm_amounts account_caps(const struct limits *limits, const struct counter *counter)
{
    const struct scenario *scenario = limits->site->scenario;
    const int64_t *size_mgpus = limits->size_mgpus[counter->quota];
    const struct quota_limit *limit = counter->limit;

    if (!limit) {
        int64_t mgpus = size_mgpus[counter->pool] +
                        scenario->quotas[counter->quota].borrow_mgpus[counter->pool];

        return (struct slurm_amounts){{cap_or_none(mgpus, scenario->pools[counter->pool].mgpus),
                                       SLURM_NO_LIMIT, SLURM_NO_LIMIT, SLURM_NO_LIMIT}};
    }

    int64_t whole_mgpus = 0;
    for (uint32_t pool = 0; limit->share_ppm != NO_SHARE && pool < scenario->pool_count; pool++)
        whole_mgpus += !limit->pools || limit->pools[pool] ? size_mgpus[pool] : 0;
    return (struct slurm_amounts){{limit->share_ppm != NO_SHARE
                                       ? (int64_t)((int128)whole_mgpus * limit->share_ppm / PPM)
                                       : cap_or_none(limit->mgpus, UNLIMITED_MGPUS),
                                   cap_or_none(limit->host.microcpus, UNLIMITED_HOST),
                                   cap_or_none(limit->host.memory_bytes, UNLIMITED_HOST),
                                   cap_or_none(limit->jobs, UNLIMITED_MGPUS)}};
}

void slurm_limits_refresh(struct limits *limits)
{
    for (size_t i = 0; limits->has_new_sizes && i < limits->counters.count; i++)
        if (!limits->counters.items[i]->qos)
            limits->counters.items[i]->caps = account_caps(limits, limits->counters.items[i]);
    limits->has_new_sizes = false;
}

static struct counter *find_counter(struct limits *limits, struct counter wanted)
{
    uint64_t key[] = {(uintptr_t)wanted.qos, (uintptr_t)wanted.limit,
                      (uint64_t)wanted.quota << 32 | wanted.user,
                      (uint64_t)wanted.pool << 32 | wanted.scope};
    uint32_t id = intern_add(&limits->counter_ids, key, sizeof key);

    if (id == limits->counters.count) {
        wanted.caps = wanted.qos ? wanted.qos->limits[wanted.scope] : account_caps(limits, &wanted);
        vec_push(&limits->counters, arena_copy(&limits->arena, &wanted, 1, sizeof wanted));
    }
    return limits->counters.items[id];
}

static unsigned capped_resources(const struct slurm_amounts *caps)
{
    unsigned resources = 0;

    for (unsigned i = 0; i < SLURM_RESOURCE_COUNT; i++)
        resources |= (unsigned)(caps->of[i] != SLURM_NO_LIMIT) << i;
    return resources;
}

void slurm_limits_order_qos(const struct shape *shape, const struct qos *ordered[2])
{
    const struct qos *other = shape->partition->qos == shape->qos ? NULL : shape->partition->qos;
    bool is_own_first = !other || slurm_number_or(shape->qos->keys, QOS_OVER_PARTITION, false);

    ordered[0] = is_own_first ? shape->qos : other;
    ordered[1] = is_own_first ? other : shape->qos;
}

/* One job's checks while they are gathered. */
struct gathering {
    struct limits *limits;
    const struct job_state *job;
    uint32_t pool;
    struct limit_checks checks;
    unsigned capped[SCOPE_COUNT]; /* the resources that a QOS has capped already */
};

static void add_qos(struct gathering *all, const struct qos *qos)
{
    for (enum qos_scope scope = SCOPE_TOTAL; scope < SCOPE_JOB; scope++) {
        unsigned resources = capped_resources(&qos->limits[scope]);
        struct counter wanted = {.qos = qos,
                                 .scope = scope,
                                 .quota = scope == SCOPE_ACCOUNT ? all->job->spec->quota : NO_ID,
                                 .user = scope == SCOPE_USER ? all->job->input->user : NO_ID};

        if (!resources || (scope == SCOPE_USER && wanted.user == NO_ID))
            continue;
        vec_push(&all->checks, (struct limit_check){find_counter(all->limits, wanted),
                                                    resources & ~all->capped[scope]});
        all->capped[scope] |= resources;
    }
}

static bool is_counted_by(const struct gathering *all, const struct quota_limit *limit)
{
    const struct job_spec *spec = all->job->spec;
    uint32_t user = all->job->input->user;
    bool is_named = limit->user_count == 0;

    for (uint32_t i = 0; user != NO_ID && !is_named && i < limit->user_count; i++)
        is_named = strcmp(limit->users[i], all->limits->site->scenario->table.users[user]) == 0;
    return is_named && (user != NO_ID || !limit->is_per_user) &&
           set_has(limit->priorities, spec->priority) && set_has(limit->modules, spec->module) &&
           (spec->preemptible ? limit->counts_preemptible : limit->counts_non_preemptible) &&
           (!limit->pools || limit->pools[all->pool]);
}

static void add_account_check(struct gathering *all, struct counter wanted)
{
    struct counter *counter = find_counter(all->limits, wanted);
    bool may_change = all->limits->site->scenario->changes.resize_count > 0;
    unsigned resources = capped_resources(&counter->caps) | (unsigned)may_change << SLURM_GPUS;
    unsigned replaced = all->capped[SCOPE_TOTAL];

    /* A user's cap on jobs is MaxJobs. Every other cap here is one of Slurm's Grp limits. */
    if (wanted.scope == SCOPE_USER)
        replaced = (replaced & ~(1U << SLURM_JOBS)) |
                   ((all->capped[SCOPE_USER] | all->capped[SCOPE_ACCOUNT]) & 1U << SLURM_JOBS);
    if (resources)
        vec_push(&all->checks, (struct limit_check){counter, resources & ~replaced});
}

/* The highest account comes first. So if a parent and its child are both full, the reason names the
 * parent.
 */
static void add_accounts(struct gathering *all, uint32_t id)
{
    const struct quota *quota = &all->limits->site->scenario->quotas[id];

    if (quota->parent != NO_ID)
        add_accounts(all, quota->parent);
    add_account_check(all, (struct counter){.quota = id, .user = NO_ID, .pool = all->pool});
    for (uint32_t i = 0; i < quota->limit_count; i++) {
        const struct quota_limit *limit = &quota->limits[i];
        bool is_of_user = limit->is_per_user || limit->user_count == 1;

        if (is_counted_by(all, limit))
            add_account_check(all,
                              (struct counter){.scope = is_of_user ? SCOPE_USER : SCOPE_TOTAL,
                                               .quota = id,
                                               .user = is_of_user ? all->job->input->user : NO_ID,
                                               .limit = limit});
    }
}

struct limit_checks slurm_limits_find(struct limits *limits, const struct job_state *job,
                                      const struct shape *shape, uint32_t pool)
{
    struct gathering all = {.limits = limits, .job = job, .pool = pool};
    const struct qos *ordered[2];

    slurm_limits_order_qos(shape, ordered);
    for (size_t i = 0; i < COUNT_OF(ordered) && ordered[i]; i++)
        add_qos(&all, ordered[i]);
    add_accounts(&all, job->spec->quota);

    struct limit_checks kept = {
        .items = arena_copy(&limits->arena, all.checks.items, all.checks.count, sizeof *kept.items),
        .count = all.checks.count};
    free(all.checks.items);
    return kept;
}

void slurm_limits_count(const struct limit_checks *checks, const struct slurm_amounts *amounts,
                        int64_t sign)
{
    for (size_t i = 0; i < checks->count; i++) {
        struct counter *counter = checks->items[i].counter;

        /* What has no cap is not added up, since a sum of memory could overflow. */
        for_each_bit (resource, capped_resources(&counter->caps) | 1U << SLURM_GPUS)
            counter->used.of[resource] += sign * amounts->of[resource];
    }
}

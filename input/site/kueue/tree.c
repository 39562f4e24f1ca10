/* Cohorts and cluster queues as a tree of quotas. */
#include <string.h>

#include "input/site/kueue/importer.h"

const struct site_quota *kueue_quota_of(const struct kueue_importer *importer, const char *name,
                                        bool is_cohort)
{
    return import_find_quota(importer->import,
                             kueue_owner_id(&importer->import->arena, name, is_cohort));
}

struct draft *kueue_site_entry(const struct kueue_importer *importer, const char *quota)
{
    return draft_map(draft_map(importer->import->for_export, "quotas"), quota);
}

/* A cohort that is only named has no quota of its own. */
static void add_implicit_cohorts(struct kueue_importer *importer)
{
    struct kueue_config *config = &importer->config;

    for (size_t i = 0; i < config->owners.count; i++) {
        struct kueue_owner child = config->owners.items[i];

        if (!*child.parent || kueue_find_owner(config, child.parent, true))
            continue;
        account_add(importer->account, ACCOUNT_EXACT, child.parent,
                    "a cohort that no file defines has no quota of its own, as in Kueue");
        kueue_put_owner(config,
                        (struct kueue_owner){.name = child.parent,
                                             .parent = "",
                                             .title = child.parent,
                                             .is_cohort = true,
                                             .place = child.place,
                                             .weight_ppm = PPM,
                                             .kept = draft_create(&importer->import->arena)});
    }
}

/* By owner and then by pool, its GPUs with those of all below it; NULL for one that has no flavor
 * of an accelerator in it or below it. A cycle is cut short here, and is refused later.
 */
static int64_t **add_up_gpus(struct kueue_importer *importer)
{
    const struct kueue_config *config = &importer->config;
    struct arena *arena = &importer->import->arena;
    int64_t **mgpus = (int64_t **)arena_alloc(arena, config->owners.count, sizeof *mgpus);

    for (size_t i = 0; i < config->owners.count; i++) {
        const struct kueue_owner *owner = &config->owners.items[i], *above = owner;

        for (int level = 0; owner->flavor_count > 0 && above && level < MAX_YAML_DEPTH; level++) {
            int64_t **row = &mgpus[above - config->owners.items];

            if (!*row)
                *row = arena_alloc(arena, importer->pools.count, sizeof **row);
            for (uint32_t f = 0; f < owner->flavor_count; f++)
                (*row)[kueue_pool_of(importer, owner->flavors[f].flavor)] +=
                    owner->flavors[f].of[RESOURCE_GPU].nominal;
            above = *above->parent ? kueue_find_owner(config, above->parent, true) : NULL;
        }
    }
    return mgpus;
}

/* A size by pool. One of `omitted` is what a pool gets that is not named. */
static void write_sizes(const struct kueue_importer *importer, struct draft *entry, const char *key,
                        const int64_t *mgpus, int64_t omitted)
{
    size_t count = importer->pools.count, unlimited = 0;

    for (size_t pool = 0; pool < count; pool++)
        unlimited += mgpus[pool] == UNLIMITED_HOST;
    for (size_t pool = 0; pool < count; pool++) {
        bool is_alone = count == 1 || unlimited == count;

        if (mgpus[pool] == omitted)
            continue;

        struct draft *map = is_alone ? entry : draft_map(entry, key);
        const char *name = is_alone ? key : importer->pools.items[pool].name;
        if (mgpus[pool] == UNLIMITED_HOST)
            draft_value(map, name, "unlimited");
        else
            draft_gpus(map, name, mgpus[pool]);
    }
}

/* A cohort may borrow any flavor. A queue may borrow only those that it lists. */
static void write_limits(const struct kueue_importer *importer, const struct kueue_owner *owner,
                         struct draft *entry)
{
    int64_t borrow_mgpus[MAX_POOLS], lend_mgpus[MAX_POOLS];

    for (size_t pool = 0; pool < importer->pools.count; pool++) {
        borrow_mgpus[pool] = owner->is_cohort ? UNLIMITED_HOST : 0;
        lend_mgpus[pool] = UNLIMITED_HOST;
    }
    for (uint32_t f = 0; f < owner->flavor_count; f++) {
        uint32_t pool = kueue_pool_of(importer, owner->flavors[f].flavor);

        borrow_mgpus[pool] = owner->flavors[f].of[RESOURCE_GPU].borrowing_limit;
        lend_mgpus[pool] = owner->flavors[f].of[RESOURCE_GPU].lending_limit;
    }
    write_sizes(importer, entry, "borrow", borrow_mgpus, 0);
    write_sizes(importer, entry, "lend", lend_mgpus, UNLIMITED_HOST);
}

static void write_host_quota(struct draft *row, enum resource resource, struct stated_quota quota)
{
    static const char *const keys[][3] = {
        [RESOURCE_CPU] = {"cpus", "cpu_borrowing_limit", "cpu_lending_limit"},
        [RESOURCE_MEMORY] = {"memory", "memory_borrowing_limit", "memory_lending_limit"}};
    const int64_t amounts[] = {quota.nominal, quota.borrowing_limit, quota.lending_limit};

    for (size_t i = 0; quota.is_counted && i < COUNT_OF(amounts); i++) {
        if (amounts[i] == UNLIMITED_HOST)
            continue;
        if (resource == RESOURCE_CPU)
            draft_cpus(row, keys[resource][i], amounts[i]);
        else
            draft_bytes(row, keys[resource][i], amounts[i]);
    }
}

static void write_flavors(const struct kueue_importer *importer, const struct kueue_owner *owner,
                          struct draft *entry)
{
    bool is_needed = !owner->is_cohort && importer->pools.count > 1;

    for (uint32_t f = 0; f < owner->flavor_count; f++)
        is_needed |= owner->flavors[f].of[RESOURCE_CPU].is_counted ||
                     owner->flavors[f].of[RESOURCE_MEMORY].is_counted;
    for (uint32_t f = 0; is_needed && f < owner->flavor_count; f++) {
        const struct flavor_quotas *flavor = &owner->flavors[f];
        struct draft *row = draft_row(draft_map(entry, "kueue"), "flavors");

        draft_text(row, "name",
                   importer->pools.items[kueue_pool_of(importer, flavor->flavor)].name);
        write_host_quota(row, RESOURCE_CPU, flavor->of[RESOURCE_CPU]);
        write_host_quota(row, RESOURCE_MEMORY, flavor->of[RESOURCE_MEMORY]);
    }
}

/* Only what differs from Kueue's defaults is written. */
static void write_policy(const struct queue_policy *policy, struct draft *entry)
{
    const struct {
        bool is_set;
        const char *key, *value;
    } settings[] = {
        {policy->within_queue != REACH_NEVER, "within_cluster_queue",
         kueue_reach_words[policy->within_queue]},
        {policy->within_cohort != REACH_NEVER, "reclaim_within_cohort",
         kueue_reach_words[policy->within_cohort]},
        {policy->borrows_within_cohort, "borrow_within_cohort", "on"},
        {policy->tries_next_when_borrowing, "when_can_borrow", "try_next_flavor"},
        {!policy->tries_next_when_preempting, "when_can_preempt", "may_stop_search"},
        {policy->prefers_preemption, "preference", "preemption_over_borrowing"},
    };

    if (policy->is_strict)
        draft_value(entry, "queue", "fifo");
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (settings[i].is_set)
            draft_value(draft_map(entry, "kueue"), settings[i].key, "%s", settings[i].value);
}

static void keep_for_export(struct kueue_importer *importer, struct kueue_owner *owner,
                            const char *quota)
{
    if (strcmp(quota, owner->name) != 0)
        draft_text(owner->kept, "name", owner->name);
    if (owner->is_cohort)
        draft_value(owner->kept, "kind", "Cohort");
    if (owner->kept->first)
        draft_adopt(draft_map(importer->import->for_export, "quotas"), quota, owner->kept);
}

/* Jobs name queues, so a queue keeps its name where a cohort has the same. */
static void add_quota(struct kueue_importer *importer, struct kueue_owner *owner,
                      const int64_t *mgpus)
{
    struct import *import = importer->import;
    bool clashes = owner->is_cohort && kueue_find_owner(&importer->config, owner->name, false);
    struct draft *entry = import_add_quota(
        import, (struct site_quota){
                    .id = kueue_owner_id(&import->arena, owner->name, owner->is_cohort),
                    .name = clashes ? arena_printf(&import->arena, "%s-cohort", owner->title)
                                    : owner->title,
                    .parent_id =
                        *owner->parent ? kueue_owner_id(&import->arena, owner->parent, true) : NULL,
                    .place = owner->place});

    write_sizes(importer, entry, "gpus", mgpus, 0);
    if (!draft_find(entry, "gpus"))
        draft_gpus(entry, "gpus", 0);
    if (*owner->parent)
        write_limits(importer, owner, entry);
    if (owner->weight_ppm != PPM)
        draft_value(entry, "weight", "%.15g", (double)owner->weight_ppm / PPM);
    if (!owner->is_cohort)
        write_policy(&owner->policy, entry);
    write_flavors(importer, owner, entry);
    keep_for_export(importer, owner, import->quotas.items[import->quotas.count - 1].name);
}

static void write_scheduler(struct kueue_importer *importer, size_t tree_count)
{
    struct kueue_settings settings = importer->config.settings;
    struct draft *scheduler = draft_map(importer->import->scenario, "scheduler");

    draft_value(scheduler, "kind", "kueue");
    if (settings.is_fair && settings.strategies == STRATEGIES_BOTH)
        draft_value(scheduler, "fair_sharing", "on");
    else if (settings.is_fair)
        draft_value(draft_map(scheduler, "fair_sharing"), "strategies",
                    settings.strategies == STRATEGIES_FINAL_SHARE ? "final_share"
                                                                  : "initial_share");
    if (tree_count > 1)
        draft_value(scheduler, "root_is_cohort", "false");
    if (importer->config.has_configuration)
        account_add(importer->account, ACCOUNT_EXACT, NULL, "fair sharing, which is %s",
                    settings.is_fair ? "on" : "off");
    else
        account_add(importer->account, ACCOUNT_APPROXIMATED, NULL,
                    "no file has Kueue's Configuration, so fair sharing is off, as it is by "
                    "default. To be sure, add the output of `kubectl get configmap "
                    "kueue-manager-config -n kueue-system -o yaml`");
}

static void keep_local_queues(struct kueue_importer *importer)
{
    const struct kueue_config *config = &importer->config;

    for (size_t i = 0; i < config->locals.count; i++) {
        const char *key = config->local_ids.keys.items[i].bytes;
        const struct site_quota *quota =
            kueue_quota_of(importer, config->locals.items[i].cluster_queue, false);

        if (quota)
            draft_text(draft_list(kueue_site_entry(importer, quota->name), "local_queues"), NULL,
                       key);
        else
            account_add(importer->account, ACCOUNT_LEFT_OUT, key,
                        "local queues whose ClusterQueue is in no file, or has no accelerator");
    }
}

bool kueue_import_tree(struct kueue_importer *importer, struct error *error)
{
    size_t tree_count = 0;

    add_implicit_cohorts(importer);

    int64_t **mgpus = add_up_gpus(importer);
    for (size_t i = 0; i < importer->config.owners.count; i++) {
        struct kueue_owner *owner = &importer->config.owners.items[i];

        if (mgpus[i])
            add_quota(importer, owner, mgpus[i]);
        else
            account_add(importer->account, ACCOUNT_LEFT_OUT, owner->name,
                        "queues and cohorts that have no accelerator");
        tree_count += mgpus[i] && !*owner->parent;
    }
    account_add(importer->account, ACCOUNT_EXACT, NULL,
                "the cohorts and cluster queues, with their nominal quotas, borrowing and lending "
                "limits, weights, queueing strategies, preemption policies, and the order and "
                "fungibility of their flavors");
    write_scheduler(importer, tree_count);
    keep_local_queues(importer);
    return import_nest_quotas(importer->import, error);
}

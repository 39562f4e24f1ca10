/* KAI's configuration: its Queue and SchedulingShard objects. */
#include "input/site/kai/cluster.h"

#include <string.h>

#include "base/table/table.h"
#include "input/records/member.h"

static bool read_duration(const struct yaml *map, const char *path, int64_t *duration_s,
                          struct error *error)
{
    const struct yaml *node = member(map, path);

    return !node || value_duration(member_text(node, ""), duration_s, error) ||
           member_refuse(node, "a duration such as 10m", error);
}

static bool read_resources(struct kai_cluster *cluster, const struct yaml *resources,
                           struct kai_queue *queue, struct error *error)
{
    const struct kai_share *shares = queue->shares;

    for (int i = 0; i < KAI_RESOURCE_COUNT; i++) {
        const struct yaml *map = member(resources, kai_resource_names[i]);
        char prefix[32];

        if (!kai_share_read(map, "quota", kai_resource_units[i], &queue->shares[i], error))
            return false;
        snprintf(prefix, sizeof prefix, "spec.resources.%s.", kai_resource_names[i]);
        account_unread_keys(cluster->account, queue->id, prefix, map,
                            WORDS("quota", "limit", "overQuotaWeight"));
    }
    account_unread_keys(cluster->account, queue->id, "spec.resources.", resources,
                        WORDS("gpu", "cpu", "memory"));
    if (!member(resources, "gpu.limit"))
        account_add(cluster->account, ACCOUNT_WARNING, queue->id,
                    "this queue has no GPU `limit`, which KAI reads as 0, so no GPU job can start "
                    "in it or below it; for no limit, write -1");
    else if (shares[KAI_GPU].limit != 0 &&
             (shares[KAI_CPU].limit == 0 || shares[KAI_MEMORY].limit == 0))
        account_add(cluster->account, ACCOUNT_WARNING, queue->id,
                    "this queue's `limit` of CPUs or memory is 0 or absent, so no pod that asks "
                    "for them can start in it or below it; for no limit, write -1");
    return true;
}

bool kai_read_queue(struct kai_cluster *cluster, const struct yaml *object, struct error *error)
{
    const struct yaml *spec = member(object, "spec");
    const char *pool = kube_label(object, KAI_POOL_LABEL);
    const char *quota = kai_shared_text(cluster, kube_annotation(object, KAI_QUOTA_ANNOTATION));
    struct kai_queue queue = {
        .id = kai_shared_text(cluster, kube_name(object)),
        .parent_id = kai_shared_text(cluster, member_text(spec, "parentQueue")),
        .pool = kai_shared_text(cluster, *pool ? pool : KAI_DEFAULT_POOL),
        .display_name = kai_shared_text(cluster, member_text(spec, "displayName")),
        .place = object->place,
        .priority = KAI_DEFAULT_QUEUE_PRIORITY,
        .preempt_min_s = KAI_NOT_STATED,
        .reclaim_min_s = KAI_NOT_STATED};

    if (!queue.id)
        return error_at(error, object->place,
                        "this Queue has no metadata.name; export it again with `kubectl get "
                        "queues." KAI_GROUP " -o json`");
    queue.quota_id = queue.quota_name = quota ? quota : queue.id;
    if (!read_resources(cluster, member(spec, "resources"), &queue, error) ||
        !member_whole(spec, "priority", INT32_MIN, INT32_MAX, &queue.priority, error) ||
        !read_duration(spec, "preemptMinRuntime", &queue.preempt_min_s, error) ||
        !read_duration(spec, "reclaimMinRuntime", &queue.reclaim_min_s, error))
        return false;
    account_unread_keys(cluster->account, queue.id, "spec.", spec,
                        WORDS("parentQueue", "displayName", "resources", "priority",
                              "preemptMinRuntime", "reclaimMinRuntime"));
    kai_cluster_add_queue(cluster, &queue);
    return true;
}

/* KAI counts the use within a window, and may let it decay too. A scenario has only the decay. */
static bool read_history(struct kai_cluster *cluster, const struct yaml *spec,
                         struct kai_shard *shard, struct error *error)
{
    const struct yaml *usage = member(spec, "usageDBConfig"), *k_value = member(spec, "kValue");
    int64_t window_s = WEEK_S;
    double k = 1;

    if (k_value && !value_real(member_text(k_value, ""), &k, error))
        return member_refuse(k_value, "a number", error);
    if (!usage || k <= 0)
        return true;
    if (!read_duration(usage, "usageParams.windowSize", &window_s, error) ||
        !read_duration(usage, "usageParams.halfLifePeriod", &shard->half_life_s, error))
        return false;
    account_add(
        cluster->account, ACCOUNT_APPROXIMATED, NULL,
        "time-based fair share becomes a `half_life`, which is %s. KAI has another formula, "
        "and its kValue and window are not modelled",
        shard->half_life_s ? "the halfLifePeriod" : "half of the windowSize");
    if (shard->half_life_s == 0)
        shard->half_life_s = window_s / 2;
    return true;
}

/* A scenario has one scheduler, so the settings of several shards are joined. */
static void join_shard(struct kai_shard *all, const struct kai_shard *one)
{
    all->has_no_reclaim |= one->has_no_reclaim;
    all->has_no_preemption |= one->has_no_preemption;
    all->half_life_s = max64(all->half_life_s, one->half_life_s);
    all->preempt_min_s = max64(all->preempt_min_s, one->preempt_min_s);
    all->reclaim_min_s = max64(all->reclaim_min_s, one->reclaim_min_s);
}

static void note_unread_keys(struct account *account, const char *name, const struct yaml *spec)
{
    const struct {
        const char *path;
        const char *const *known;
    } maps[] = {
        {"", WORDS("actions", "minRuntime", "kValue", "usageDBConfig", "partitionLabelValue",
                   "placementStrategy")},
        {"actions.", WORDS("reclaim", "preempt")},
        {"actions.reclaim.", WORDS("enabled")},
        {"actions.preempt.", WORDS("enabled")},
        {"minRuntime.", WORDS("preemptMinRuntime", "reclaimMinRuntime")},
        {"placementStrategy.", WORDS("gpu", "cpu")},
        {"usageDBConfig.",
         WORDS("usageParams", "clientType", "connectionString", "connectionStringEnvVar")},
        {"usageDBConfig.usageParams.", WORDS("windowSize", "halfLifePeriod")},
    };

    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        char prefix[40];

        snprintf(prefix, sizeof prefix, "spec.%s", maps[i].path);
        account_unread_keys(account, name, prefix, member(spec, maps[i].path), maps[i].known);
    }
}

/* A shard replaces an earlier one of the same name. */
static void put_shard(struct kai_cluster *cluster, const char *name, struct kai_shard shard)
{
    uint32_t id = intern_add_text(&cluster->shard_names, name);

    if (id == cluster->shards.count)
        vec_push(&cluster->shards, shard);
    cluster->shards.items[id] = cluster->shard = shard;
    for (size_t i = 0; i < cluster->shards.count; i++)
        join_shard(&cluster->shard, &cluster->shards.items[i]);
}

bool kai_read_shard(struct kai_cluster *cluster, const struct yaml *object, struct error *error)
{
    const struct yaml *spec = member(object, "spec");
    const char *name = kube_name(object);
    struct kai_shard shard = {0};
    bool reclaims = true, preempts = true;

    if (!member_bool(spec, "actions.reclaim.enabled", &reclaims, error) ||
        !member_bool(spec, "actions.preempt.enabled", &preempts, error) ||
        !read_duration(spec, "minRuntime.preemptMinRuntime", &shard.preempt_min_s, error) ||
        !read_duration(spec, "minRuntime.reclaimMinRuntime", &shard.reclaim_min_s, error) ||
        !read_history(cluster, spec, &shard, error))
        return false;
    shard.has_no_reclaim = !reclaims;
    shard.has_no_preemption = !preempts;
    put_shard(cluster, name, shard);
    if (member(spec, "partitionLabelValue"))
        account_add(cluster->account, ACCOUNT_APPROXIMATED, name,
                    "the settings of a shard apply to all node pools");
    if (member_is(spec, "placementStrategy.gpu", "spread"))
        account_add(cluster->account, ACCOUNT_APPROXIMATED, name,
                    "jobs are packed onto nodes, though the shard spreads them");
    note_unread_keys(cluster->account, name, spec);
    return true;
}

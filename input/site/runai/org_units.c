/* Run:ai's departments and projects. */
#include <string.h>

#include "base/table/table.h"
#include "input/records/member.h"
#include "input/site/runai/answers.h"

/* The keys of a project or a department that are read, or that do not affect scheduling. */
static const char *const known_keys[] = {"id",
                                         "name",
                                         "parentId",
                                         "parent",
                                         "resources",
                                         "schedulingRules",
                                         "defaultNodePools",
                                         "clusterId",
                                         "clusterUuid",
                                         "clusterName",
                                         "description",
                                         "createdAt",
                                         "createdBy",
                                         "updatedAt",
                                         "updatedBy",
                                         "status",
                                         "totalResources",
                                         "effective",
                                         "overtimeData",
                                         "children",
                                         "requestedNamespace",
                                         "enforceRunaiScheduler",
                                         NULL};

const char *runai_join_names(struct kai_cluster *cluster, struct yaml_items names)
{
    char text[sizeof(struct error)] = "";
    size_t length = 0;

    for (uint32_t i = 0; i < names.count && length < sizeof text; i++)
        length += (size_t)snprintf(text + length, sizeof text - length, "%s%s", i ? "," : "",
                                   member_text(&names.items[i], ""));
    return kai_shared_text(cluster, text);
}

/* Run:ai does not publish the numbers behind its words, so only their order is kept. */
static bool read_priority(const struct yaml *resources, int64_t *priority, struct error *error)
{
    static const char *const words[] = {"very_low",    "low",  "medium_low", "medium",
                                        "medium_high", "high", "very_high"};
    const char *text = member_text(resources, "priority");
    int index =
        value_find_word(value_is_word(text, "normal") ? "medium" : text, words, COUNT_OF(words));

    if (index >= 0)
        *priority = KAI_DEFAULT_QUEUE_PRIORITY + 10 * (index - (int64_t)COUNT_OF(words) / 2);
    return index >= 0 ||
           member_whole(resources, "priority", INT32_MIN, INT32_MAX, priority, error) ||
           member_refuse(member(resources, "priority"), "a number, or a word such as High", error);
}

/* Unlike KAI, Run:ai leaves out what it does not limit. */
static bool read_shares(struct kai_cluster *cluster, const struct yaml *resources,
                        struct kai_queue *queue, struct error *error)
{
    const char *unit_name = member_text(resources, "memory.units");
    int64_t memory_unit = value_size_unit_bytes(unit_name, strlen(unit_name));
    struct kai_share *gpu = &queue->shares[KAI_GPU];

    if (*unit_name && !memory_unit)
        return member_refuse(member(resources, "memory.units"), "a unit such as MB, GB or Mib",
                             error);
    for (int i = 0; i < KAI_RESOURCE_COUNT; i++) {
        const struct yaml *map = member(resources, kai_resource_names[i]);
        char prefix[32];

        queue->shares[i] = (struct kai_share){i == KAI_GPU ? 0 : KAI_UNLIMITED, KAI_UNLIMITED, PPM};
        if (!kai_share_read(map, "deserved",
                            i == KAI_MEMORY && memory_unit ? memory_unit : kai_resource_units[i],
                            &queue->shares[i], error))
            return false;
        snprintf(prefix, sizeof prefix, "resources.%s.", kai_resource_names[i]);
        account_unread_keys(cluster->account, queue->quota_name, prefix, map,
                            WORDS("deserved", "limit", "overQuotaWeight", "units"));
    }
    if (!member(resources, "gpu.deserved"))
        account_add(cluster->account, ACCOUNT_APPROXIMATED, queue->quota_name,
                    "where there is no gpu.deserved, the quota is 0 GPUs");
    if (!member(resources, "gpu.overQuotaWeight")) {
        gpu->weight_ppm = gpu->quota == KAI_UNLIMITED
                              ? PPM
                              : min64(gpu->quota * (PPM / GPU_MGPUS), KAI_MOST_WEIGHT_PPM);
        account_add(cluster->account, ACCOUNT_APPROXIMATED, queue->quota_name,
                    "where there is no overQuotaWeight, the weight is the number of deserved GPUs");
    }
    account_unread_keys(cluster->account, queue->quota_name, "resources.", resources,
                        WORDS("nodePool", "gpu", "cpu", "memory", "priority"));
    account_unread_keys(cluster->account, queue->quota_name, "resources.nodePool.",
                        member(resources, "nodePool"), WORDS("name", "id"));
    return read_priority(resources, &queue->priority, error);
}

static bool read_rules(struct kai_cluster *cluster, const struct yaml *rules,
                       struct kai_queue *queue, struct error *error)
{
    static const char *const keys[] = {
        "trainingJobTimeLimitSeconds", "interactiveJobTimeLimitSeconds",
        "trainingJobMaxIdleDurationSeconds", "interactiveJobMaxIdleDurationSeconds", NULL};
    int64_t *const values[] = {&queue->max_runtime_s[MODULE_DLC], &queue->max_runtime_s[MODULE_DSW],
                               &queue->idle_timeout_s[MODULE_DLC],
                               &queue->idle_timeout_s[MODULE_DSW]};

    for (size_t i = 0; i < COUNT_OF(values); i++) {
        if (!member_whole(rules, keys[i], -1, MAX_TIME_S, values[i], error))
            return false;
        *values[i] = max64(*values[i], 0);
        if (*values[i])
            account_add(cluster->account, ACCOUNT_APPROXIMATED, queue->quota_name, "%s becomes %s",
                        keys[i],
                        strstr(keys[i], "Idle") ? "`idle_timeout`, and idle is a reading below 5%"
                                                : "`max_runtime`, which counts each attempt apart");
    }
    account_unread_keys(cluster->account, queue->quota_name, "schedulingRules.", rules, keys);
    return true;
}

/* A workload names its project, and a project gives the id of its department. */
static const char *department_key(struct kai_cluster *cluster, const char *id)
{
    return *id ? arena_printf(&cluster->arena, "department %s", id) : NULL;
}

static uint64_t digest_settings(const struct yaml *record)
{
    const uint64_t digests[] = {member_digest(member(record, "resources")),
                                member_digest(member(record, "schedulingRules")),
                                member_digest(member(record, "defaultNodePools")),
                                member_digest(member(record, "parentId"))};

    return hash_bytes(digests, sizeof digests);
}

/* A later copy may have fewer node pools, so all the queues of the earlier one are dropped. */
static void drop_queues(struct kai_cluster *cluster, const char *quota_id)
{
    size_t count = kai_cluster_find_queue(cluster, quota_id) ? cluster->queues.count : 0;

    for (size_t i = 0; i < count; i++)
        if (strcmp(cluster->queues.items[i].quota_id, quota_id) == 0)
            cluster->queues.items[i].pool = NULL;
}

static bool add_queues(struct kai_cluster *cluster, const struct kai_queue *unit,
                       struct yaml_items resources, struct error *error)
{
    drop_queues(cluster, unit->quota_id);
    for (uint32_t i = 0; i < resources.count || i == 0; i++) {
        const struct yaml *entry = i < resources.count ? &resources.items[i] : NULL;
        const char *pool = member_text(entry, "nodePool.name");
        struct kai_queue queue = *unit;

        queue.pool = kai_shared_text(cluster, *pool ? pool : KAI_DEFAULT_POOL);
        queue.id = i == 0 ? unit->quota_id
                          : arena_printf(&cluster->arena, "%s in %s", unit->quota_id, queue.pool);
        if (!read_shares(cluster, entry, &queue, error))
            return false;
        kai_cluster_add_queue(cluster, &queue);
    }
    return true;
}

bool runai_read_org_unit(struct kai_cluster *cluster, const struct yaml *record, bool is_project,
                         struct error *error)
{
    const char *kind = is_project ? "project" : "department";
    const char *parent = member_either(record, "parentId", "parent.id");
    struct kai_queue unit = {
        .quota_name = kai_shared_text(cluster, member_text(record, "name")),
        .parent_id = department_key(cluster, parent),
        .default_pools = runai_join_names(cluster, member_items(record, "defaultNodePools")),
        .place = record->place,
        .priority = KAI_DEFAULT_QUEUE_PRIORITY,
        .preempt_min_s = KAI_NOT_STATED,
        .reclaim_min_s = KAI_NOT_STATED};

    unit.quota_id =
        is_project ? unit.quota_name : department_key(cluster, member_text(record, "id"));
    if (!unit.quota_id || !unit.quota_name)
        return error_at(error, record->place, "this %s has no name or no id; export it again",
                        kind);

    struct site_copy copy = {.kind = kind,
                             .id = unit.quota_id,
                             .name = unit.quota_name,
                             .file = record->place.file,
                             .version_key = "updatedAt",
                             .digest = digest_settings(record)};
    if (!member_time(record, copy.version_key, &copy.version, error))
        return false;
    if (!account_takes_copy(cluster->account, copy))
        return true;
    account_unread_keys(cluster->account, unit.quota_name, "", record, known_keys);
    return read_rules(cluster, member(record, "schedulingRules"), &unit, error) &&
           add_queues(cluster, &unit, member_items(record, "resources"), error);
}

/* The EAS services of a PAI site. PAI exports a service's present size and its scalers, but no
 * history of its replicas or its load. So each becomes a listed workload that runs across the
 * replay.
 */
#include <inttypes.h>

#include "base/zone.h"
#include "input/site/pai/importer.h"
#include "model/service.h"

struct eas_service {
    const struct yaml *record;
    const struct yaml *config; /* its ServiceConfig, or NULL */
    const char *name, *quota_id;
    int64_t mgpus, workers, replicas, most_replicas, created_s;
    int64_t cpus, memory_mb; /* of one instance; 0 if it is not stated */
    int8_t priority;
};

/* ServiceConfig is JSON inside a string. It holds secrets, so a complaint about it is not shown. */
static void read_config(struct pai_importer *importer, struct eas_service *service)
{
    const struct yaml *config = member(service->record, "ServiceConfig");
    struct error ignored;

    service->config =
        config && config->kind == YAML_SCALAR
            ? yaml_read_value(config->place.file, config->text, &importer->import->arena, &ignored)
            : config;
    if (config && (!service->config || service->config->kind != YAML_MAP))
        account_add(importer->account, ACCOUNT_LEFT_OUT, service->name,
                    "a ServiceConfig that cannot be read, with any priority in it");
    service->quota_id = member_text(service->record, "QuotaId");
    if (!*service->quota_id)
        service->quota_id = member_text(service->config, "metadata.quota_id");
}

/* A replica that shares a GPU takes the larger of its shares of the compute and of the memory. */
static bool read_size(struct pai_importer *importer, struct eas_service *service,
                      const struct pai_pool *pool, struct error *error)
{
    int64_t percent = 0, memory_gb = 0, pool_gb = pool ? pool->gpu_memory_gb : 0;

    service->workers = 1;
    if (!member_gpus(service->record, "Gpu", &service->mgpus, error) ||
        !member_whole(service->record, "GPUCorePercentage", 0, 100, &percent, error) ||
        !member_whole(service->record, "GPUMemory", 0, INT32_MAX, &memory_gb, error) ||
        !member_whole(service->record, "Cpu", 0, MAX_NODE_GPUS, &service->cpus, error) ||
        !member_whole(service->record, "Memory", 0, INT32_MAX, &service->memory_mb, error) ||
        !member_whole(service->config, "unit.size", 0, MAX_NODE_GPUS, &service->workers, error))
        return false;
    if (service->mgpus <= GPU_MGPUS && (percent > 0 || memory_gb > 0)) {
        int64_t share_mgpus = max64(percent * GPU_MGPUS / 100,
                                    pool_gb ? divide_up(memory_gb * GPU_MGPUS, pool_gb) : 0);

        service->mgpus = share_mgpus > 0 ? min64(share_mgpus, GPU_MGPUS) : GPU_MGPUS;
        account_add(importer->account, ACCOUNT_APPROXIMATED, service->name,
                    "a replica that shares a GPU takes %s",
                    share_mgpus > 0 ? "the larger of its shares of the compute and the memory"
                                    : "a whole one, since no file gives the GPU's memory");
    }
    service->workers = max64(service->workers, 1);
    service->mgpus *= service->workers;
    return true;
}

/* The scaler of a kind that is at work, or NULL. */
static const struct yaml *find_scaler(struct pai_importer *importer,
                                      const struct eas_service *service, enum pai_kind kind)
{
    const struct yaml *scaler = pai_find(&importer->answers.sets[kind], service->name);
    const char *enabled = member_text(
        service->record, kind == PAI_AUTOSCALER ? "AutoscalerEnabled" : "CronscalerEnabled");

    if (!scaler && strcmp(enabled, "true") == 0)
        account_add(
            importer->account, ACCOUNT_WARNING, service->name,
            "no file has this service's scaler, so it keeps its present size; export it with "
            "`aliyun eas describe-service-%s-scaler`",
            kind == PAI_AUTOSCALER ? "auto" : "cron");
    return strcmp(enabled, "false") == 0 ? NULL : scaler;
}

static bool write_bounds(const struct yaml *autoscaler, struct draft *replicas, struct error *error)
{
    int64_t min = 0, max = 0, wait_s = 0;

    if (!member_whole(autoscaler, "MinReplica", 0, MAX_REPLICAS, &min, error) ||
        !member_whole(autoscaler, "MaxReplica", min, MAX_REPLICAS, &max, error) ||
        !member_whole(autoscaler, "Behavior.scaleDown.stabilizationWindowSeconds", 0, MAX_TIME_S,
                      &wait_s, error))
        return false;
    draft_whole(replicas, "min", min);
    if (max > 0)
        draft_whole(replicas, "max", max);
    if (wait_s > 0)
        draft_duration(replicas, "scale_down_after", wait_s);
    return true;
}

static void write_zone(struct account *account, const struct eas_service *service,
                       const struct yaml *scaler, struct draft *replicas)
{
    struct yaml_items jobs = member_items(scaler, "ScaleJobs");
    const char *zone = member_text(member(scaler, "TimeZone") ? scaler : jobs.items, "TimeZone");
    bool is_in_china = strncmp(member_text(service->record, "Region"), "cn-", strlen("cn-")) == 0;

    if (*zone) {
        account_add(account, ACCOUNT_EXACT, service->name, "scheduled scaling");
    } else {
        zone = is_in_china ? "Asia/Shanghai" : "UTC";
        account_add(account, ACCOUNT_APPROXIMATED, service->name,
                    "PAI does not export the time zone of scheduled scaling, so %s is assumed; "
                    "correct `timezone` if it is another",
                    zone);
    }
    draft_text(replicas, "timezone", zone);
}

static bool write_replicas(struct pai_importer *importer, struct eas_service *service,
                           struct draft *entry, struct error *error)
{
    const struct yaml *autoscaler = find_scaler(importer, service, PAI_AUTOSCALER);
    const struct yaml *cron_scaler = find_scaler(importer, service, PAI_CRON_SCALER);
    struct draft *replicas = draft_map(entry, "replicas");

    service->most_replicas = service->replicas;
    if ((autoscaler && !write_bounds(autoscaler, replicas, error)) ||
        !pai_write_schedule(cron_scaler, service->name, importer->account, replicas,
                            &service->most_replicas, error))
        return false;
    if (draft_find(replicas, "schedule")) {
        write_zone(importer->account, service, cron_scaler, replicas);
    } else if (autoscaler) {
        draft_value(replicas, "schedule", "[{cron: \"@daily\", size: %" PRId64 "}]",
                    service->replicas);
        draft_comment(draft_find(replicas, "schedule"),
                      "Its present size. To let it scale, write its `load` in place of this.");
    } else {
        draft_whole(entry, "replicas", service->replicas);
    }
    if (autoscaler)
        account_add(
            importer->account, ACCOUNT_APPROXIMATED, service->name,
            "an autoscaler keeps its bounds, but PAI exports no load for its ScaleStrategies "
            "to follow, so the service has its present or its scheduled size");
    return true;
}

static bool write_service(struct pai_importer *importer, struct eas_service *service,
                          struct error *error)
{
    const struct site_quota *quota = import_find_quota(importer->import, service->quota_id);
    struct draft *entry = draft_row(importer->import->scenario, "workloads");
    int64_t from_s = max64(service->created_s, importer->span.from_s);

    draft_text(entry, "name", service->name);
    draft_value(entry, "module", "EAS");
    if (quota) {
        draft_text(entry, "quota", quota->name);
        pai_write_pools_of(importer, quota->id, NULL, entry, "pool");
    }
    if (service->priority)
        draft_value(entry, "priority", "%d", service->priority);
    else
        account_add(importer->account, ACCOUNT_APPROXIMATED, service->name,
                    "a service that states no priority has priority 1");
    draft_gpus(entry, "gpus", service->mgpus);
    if (service->workers > 1)
        draft_whole(entry, "workers", service->workers);
    if (service->cpus > 0)
        draft_whole(entry, "cpus", service->cpus * service->workers);
    if (service->memory_mb > 0)
        draft_value(entry, "memory", "%" PRId64 "MB", service->memory_mb * service->workers);
    if (from_s > importer->span.from_s)
        draft_value(entry, "submit", "%s", date_rfc3339(NULL, from_s).text);
    draft_duration(entry, "duration", importer->span.to_s - from_s);
    account_add(importer->account, ACCOUNT_APPROXIMATED, service->name,
                "a service runs to the end of the replay with its present settings, and has no "
                "readings, since PAI exports no history of its replicas");
    return write_replicas(importer, service, entry, error);
}

/* Why a service has no workload; NULL if it has one. */
static const char *why_left_out(const struct pai_importer *importer,
                                const struct eas_service *service)
{
    static const char *const idle[] = {"Stopped",  "Stopping", "Failed",
                                       "Deleting", "Deleted",  "Complete"};

    if (service->mgpus == 0)
        return "services with no GPUs";
    if (!*service->quota_id)
        return "services outside the quotas";
    if (value_find_word(member_text(service->record, "Status"), idle, COUNT_OF(idle)) >= 0)
        return "services that are not running";
    return service->created_s >= importer->span.to_s
               ? "services that were created after the job history ends"
               : NULL;
}

static bool import_service(struct pai_importer *importer, const struct yaml *record, int64_t *mgpus,
                           struct error *error)
{
    struct eas_service service = {.record = record, .name = member_text(record, "ServiceName")};

    read_config(importer, &service);

    bool is_in_tree = import_find_quota(importer->import, service.quota_id) != NULL;
    if (!read_size(importer, &service,
                   is_in_tree ? pai_write_pools_of(importer, service.quota_id, NULL, NULL, NULL)
                              : NULL,
                   error) ||
        !member_whole(record, "RunningInstance", 0, MAX_REPLICAS, &service.replicas, error) ||
        !member_whole(record, "TotalInstance", 0, MAX_REPLICAS, &service.replicas, error) ||
        !member_time(record, "CreateTime", &service.created_s, error))
        return false;
    if (why_left_out(importer, &service)) {
        account_add(importer->account, ACCOUNT_LEFT_OUT, service.name, "%s",
                    why_left_out(importer, &service));
        return true;
    }
    if (!is_in_tree && importer->quota_count > 0) {
        pai_warn_of_unknown_quota(importer, record->place.file, service.quota_id);
        return true;
    }
    if (!pai_read_priority(service.config, "options.priority", service.name, importer->account,
                           &service.priority, error) ||
        !write_service(importer, &service, error))
        return false;
    *mgpus += min64(service.mgpus, MAX_GPUS) * service.most_replicas;
    return true;
}

bool pai_import_services(struct pai_importer *importer, int64_t *mgpus, struct error *error)
{
    const struct pai_set *set = &importer->answers.sets[PAI_SERVICE];
    const uint32_t *order = pai_order(set, &importer->import->arena);

    *mgpus = 0;
    for (size_t i = 0; i < set->records.count; i++)
        if (!import_service(importer, &set->records.items[order[i]], mgpus, error))
            return false;
    for (enum pai_kind kind = PAI_AUTOSCALER; kind <= PAI_CRON_SCALER; kind++) {
        const struct pai_set *scalers = &importer->answers.sets[kind];

        for (size_t i = 0; i < scalers->records.count; i++)
            if (!pai_find(set, scalers->ids.keys.items[i].bytes))
                account_add(importer->account, ACCOUNT_WARNING,
                            scalers->records.items[i].place.file,
                            "no file has the service of this scaler; export it with `aliyun eas "
                            "list-services`");
    }
    return true;
}

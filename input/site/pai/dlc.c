#include "input/site/pai/dlc.h"

#include <string.h>

#include "input/host.h"
#include "input/records/member.h"
#include "input/site/pai/host.h"

/* The GPU pods of a job, over all its roles. */
struct pods {
    int64_t count, mgpus, pod_mgpus;
    int64_t largest_role_mgpus;
    bool are_unequal;
};

/* A lasting copy of a text that many jobs share; NULL for "". */
static const char *share(struct dlc_jobs *jobs, const char *text)
{
    uint32_t id = *text ? intern_add_text(&jobs->texts, text) : NO_ID;

    if (id == jobs->user_names.count)
        vec_push(&jobs->user_names, NULL);
    return id == NO_ID ? NULL : jobs->texts.keys.items[id].bytes;
}

bool pai_read_priority(const struct yaml *record, const char *path, const char *subject,
                       struct account *account, int8_t *priority, struct error *error)
{
    int64_t stated = -1;

    if (!member_whole(record, path, 0, INT32_MAX, &stated, error))
        return false;
    if (stated == 0)
        account_add(account, ACCOUNT_APPROXIMATED, subject, "priority 0 is merged with priority 1");
    if (stated > MAX_PRIORITY)
        account_add(account, ACCOUNT_APPROXIMATED, subject, "priorities above 9 are merged with 9");
    if (stated >= 0)
        *priority = (int8_t)min64(max64(stated, MIN_PRIORITY), MAX_PRIORITY);
    return true;
}

const char *pai_spot(const char *oversold_type, const char *subject, struct account *account)
{
    static const char *const types[] = {"Forbidden", "Accept", "Force"};
    static const char *const spots[] = {"never", "allowed", "only"};

    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strncasecmp(oversold_type, types[i], strlen(types[i])) == 0)
            return spots[i];
    if (*oversold_type)
        account_add(account, ACCOUNT_LEFT_OUT, subject, "an OversoldType that is not known");
    return NULL;
}

/* A role may name a quota of its own. The job goes to the quota of its largest role. */
static bool add_role(struct dlc_jobs *jobs, const struct yaml *role, struct pods *pods,
                     struct pai_job *job, struct error *error)
{
    int64_t count = 1, pod_mgpus = 0;
    struct host host;

    if (!member_whole(role, "PodCount", 0, MAX_NODES, &count, error) ||
        !member_gpus(role, "ResourceConfig.GPU", &pod_mgpus, error))
        return false;
    job->has_gpus |= member(role, "ResourceConfig") &&
                     (!member(role, "EcsSpec") || member(role, "ResourceConfig.GPU"));
    if (count * pod_mgpus == 0)
        return true;
    if (count * pod_mgpus > MAX_GPUS * GPU_MGPUS)
        return member_refuse(member(role, "ResourceConfig.GPU"), "a possible number of GPUs",
                             error);
    if (!pai_read_host(member(role, "ResourceConfig"), &host, error))
        return false;
    job->host.microcpus =
        min64(job->host.microcpus + count * host.microcpus, MAX_CPUS * CPU_MICROCPUS);
    job->host.memory_bytes +=
        min64(count, (MAX_HOST_BYTES - job->host.memory_bytes) / max64(host.memory_bytes, 1)) *
        host.memory_bytes;
    pods->are_unequal |= (pods->count > 0 && pod_mgpus != pods->pod_mgpus) ||
                         (pod_mgpus > GPU_MGPUS && pod_mgpus % GPU_MGPUS != 0);
    pods->pod_mgpus = pod_mgpus;
    pods->count += count;
    pods->mgpus += count * pod_mgpus;
    if (count * pod_mgpus > pods->largest_role_mgpus) {
        pods->largest_role_mgpus = count * pod_mgpus;
        job->quota = share(jobs, member_text(role, "QuotaId"));
        job->gpu_type = share(jobs, member_text(role, "ResourceConfig.GPUType"));
    }
    return true;
}

static bool read_size(struct dlc_jobs *jobs, const struct yaml *record, struct account *account,
                      struct pai_job *job, struct error *error)
{
    struct yaml_items roles = member_items(record, "JobSpecs");
    const char *own_quota = share(jobs, member_text(record, "ResourceId"));
    struct pods pods = {0};

    for (uint32_t i = 0; i < roles.count; i++)
        if (!add_role(jobs, &roles.items[i], &pods, job, error))
            return false;
    job->quota = job->quota ? job->quota : own_quota;
    job->quota_name =
        job->quota == own_quota ? share(jobs, member_text(record, "ResourceQuotaName")) : NULL;
    for (uint32_t i = 0; i < roles.count; i++) {
        const char *quota = share(jobs, member_text(&roles.items[i], "QuotaId"));

        if (pods.mgpus > 0 && !member(&roles.items[i], "PodCount"))
            account_add(account, ACCOUNT_APPROXIMATED, job->id,
                        "a role with no PodCount counts as one pod");
        if ((quota ? quota : own_quota) != job->quota)
            account_add(account, ACCOUNT_APPROXIMATED, job->id,
                        "a job whose roles are in several quotas goes to that of its largest role");
    }
    if (pods.are_unequal)
        account_add(account, ACCOUNT_APPROXIMATED, job->id,
                    "a job whose pods differ in size keeps its total GPUs, and fills whole nodes");
    job->mgpus = pods.are_unequal ? divide_up(pods.mgpus, GPU_MGPUS) * GPU_MGPUS : pods.mgpus;
    job->workers = pods.are_unequal ? 0 : (int32_t)min64(pods.count, INT32_MAX);
    if (job->has_gpus)
        return true;
    job->has_gpus = member(record, "RequestGPU") != NULL;
    return member_gpus(record, "RequestGPU", &job->mgpus, error);
}

static bool read_status_history(const struct yaml *record, struct pai_job *job, struct error *error)
{
    struct yaml_items steps = member_items(record, "StatusHistory");

    for (uint32_t i = 0; i < steps.count; i++) {
        int64_t at_s = 0;

        if (!member_time(&steps.items[i], "StartTime", &at_s, error))
            return false;
        job->seen_s = max64(job->seen_s, at_s);
        if (at_s && (!job->start_s || at_s < job->start_s) &&
            strcasecmp(member_text(&steps.items[i], "Status"), "Running") == 0)
            job->start_s = at_s;
    }
    return true;
}

/* `Duration` counts from the job's creation, so it includes the wait and is not the job's length.
 * For a job that has not ended, it shows when the record was made.
 */
static bool read_times(const struct yaml *record, struct pai_job *job, struct error *error)
{
    static const char *const ends[] = {"GmtFinishTime", "GmtSuccessedTime", "GmtFailedTime",
                                       "GmtStoppedTime"};
    static const char *const last_statuses[] = {"Succeeded", "Failed", "Stopped"};
    bool is_over =
        job->status && value_find_word(job->status, last_statuses, COUNT_OF(last_statuses)) >= 0;
    int64_t age_s = 0;

    if (!member_time(record, "GmtCreateTime", &job->submit_s, error) ||
        !member_time(record, "GmtRunningTime", &job->start_s, error) ||
        !member_whole(record, "Duration", INT64_MIN / 2, INT64_MAX / 2, &age_s, error) ||
        !read_status_history(record, job, error))
        return false;
    for (size_t i = 0; !job->end_s && i < (is_over ? COUNT_OF(ends) : 1); i++)
        if (!member_time(record, ends[i], &job->end_s, error))
            return false;
    if (!job->submit_s)
        job->submit_s = job->start_s;
    if (!job->end_s && job->submit_s && age_s <= MAX_TIME_S / 10)
        job->seen_s = max64(job->seen_s, job->submit_s + age_s);
    job->seen_s = max64(max64(job->seen_s, job->submit_s), max64(job->start_s, job->end_s));
    if (is_over && !job->end_s)
        job->end_s = job->seen_s;
    return true;
}

static bool read_job(struct dlc_jobs *jobs, const struct yaml *record, struct account *account,
                     struct pai_job *job, struct error *error)
{
    int64_t limit_min = 0;
    bool is_elastic = false;

    job->name = share(jobs, member_text(record, "DisplayName"));
    job->status = share(jobs, member_text(record, "Status"));
    job->user_id = share(jobs, member_text(record, "UserId"));
    job->user = share(jobs, member_either(record, "Username", "UserName"));
    job->spot = pai_spot(member_text(record, "Settings.OversoldType"), job->id, account);
    if (job->user && job->user_id)
        jobs->user_names.items[intern_find_text(&jobs->texts, job->user_id)] = job->user;
    if (!read_size(jobs, record, account, job, error) || !read_times(record, job, error) ||
        !member_whole(record, "JobMaxRunningTimeMinutes", -1, INT32_MAX, &limit_min, error) ||
        !member_bool(record, "ElasticSpec.EnableElasticTraining", &is_elastic, error))
        return false;
    job->max_runtime_min = (int32_t)min64(max64(limit_min, 0), MAX_TIME_S / MINUTE_S);
    if (!job->quota || job->mgpus == 0)
        return true;
    for (uint32_t i = 0; i < member_items(record, "JobSpecs").count; i++)
        is_elastic |= member(&member_items(record, "JobSpecs").items[i],
                             "AutoScalingSpec.MaxReplicas") != NULL;
    if (is_elastic)
        account_add(account, ACCOUNT_APPROXIMATED, job->id,
                    "an elastic job keeps its PodCount throughout");
    return pai_read_priority(record, "Priority", job->id, account, &job->priority, error);
}

#define FILL(field) (kept.field = kept.field ? kept.field : other->field)

/* The record that knows the later state decides, and the other fills in what it lacks. */
static struct pai_job merge(const struct pai_job *old, const struct pai_job *fresh)
{
    bool is_later = !old->end_s != !fresh->end_s ? fresh->end_s != 0 : fresh->seen_s > old->seen_s;
    const struct pai_job *other = is_later ? old : fresh;
    struct pai_job kept = is_later ? *fresh : *old;

    FILL(name);
    FILL(quota);
    FILL(quota_name);
    FILL(user_id);
    FILL(user);
    FILL(spot);
    FILL(start_s);
    FILL(max_runtime_min);
    FILL(priority);
    if (!kept.has_gpus) {
        FILL(has_gpus);
        FILL(mgpus);
        FILL(workers);
        FILL(gpu_type);
        kept.host = other->host;
    }
    return kept;
}

bool dlc_jobs_add(struct dlc_jobs *jobs, const struct yaml *record, struct account *account,
                  struct error *error)
{
    const char *id = member_text(record, "JobId");
    uint32_t index = intern_add_text(&jobs->ids, id);
    struct pai_job job = {.id = jobs->ids.keys.items[index].bytes, .place = record->place};

    if (!read_job(jobs, record, account, &job, error))
        return false;
    if (index == jobs->all.count)
        vec_push(&jobs->all, job);
    else
        jobs->all.items[index] = merge(&jobs->all.items[index], &job);
    return true;
}

const char *dlc_user(const struct dlc_jobs *jobs, const struct pai_job *job)
{
    if (job->user || !job->user_id)
        return job->user;

    uint32_t id = intern_find_text(&jobs->texts, job->user_id);
    return id != NO_ID && jobs->user_names.items[id] ? jobs->user_names.items[id] : job->user_id;
}

void dlc_jobs_free(struct dlc_jobs *jobs)
{
    intern_free(&jobs->ids);
    intern_free(&jobs->texts);
    free(jobs->all.items);
    free((void *)jobs->user_names.items);
}

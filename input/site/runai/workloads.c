/* Run:ai's workloads. A record has no start, only the total times that it was pending and running.
 */
#include <string.h>

#include "input/host.h"
#include "input/records/member.h"
#include "input/site/runai/answers.h"

struct runai_workload {
    struct kai_job job;
    int64_t seen_s;         /* the latest moment that its record describes */
    int32_t gpu_memory_mib; /* for each pod, where it asks for that in place of GPUs */
    bool is_open;           /* it is running, and its record does not say since when */
};

static uint8_t module_of(const struct yaml *record)
{
    static const char *const notebooks[] = {"workspace", "interactive", "notebook", "build"};
    static const char *const services[] = {"inference", "inference_service", "deploy", "deployment",
                                           "distributed_inference"};
    const char *const kinds[] = {member_text(record, "type"), member_text(record, "category")};

    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (value_find_word(kinds[i], notebooks, COUNT_OF(notebooks)) >= 0)
            return MODULE_DSW;
        if (value_find_word(kinds[i], services, COUNT_OF(services)) >= 0)
            return MODULE_EAS;
    }
    return MODULE_DLC;
}

static bool read_priority(const struct yaml *record, struct kai_job *job, struct error *error)
{
    job->priority = KAI_DEFAULT_JOB_PRIORITY;
    kai_builtin_priority(member_text(record, "priorityClassName"), &job->priority);

    int64_t priority = job->priority;
    if (!member_whole(record, "priority", INT32_MIN, INT32_MAX, &priority, error))
        return false;
    job->priority = (int32_t)priority;
    job->is_preemptible = priority < KAI_LOWEST_UNPREEMPTIBLE_PRIORITY;
    return member_bool(record, "preemptible", &job->is_preemptible, error);
}

/* The request is taken to be the total over the pods. */
static bool read_size(const struct yaml *record, struct runai_workload *workload,
                      struct error *error)
{
    const struct yaml *wanted = member(record, "workloadRequestedResources");
    struct kube_amounts *amounts = &workload->job.amounts;
    int64_t pods = 1, gpu_bytes = 0;

    if (!member_whole(record, "requestedPods.min", 0, MAX_NODES, &pods, error) ||
        !member_whole(record, "requestedPods.parallelism", 0, MAX_NODES, &pods, error) ||
        !member_whole(record, "requestedPods.number", 0, MAX_NODES, &pods, error) ||
        !member_gpus(wanted, member(wanted, "gpu.request") ? "gpu.request" : "gpu.limit",
                     &amounts->mgpus, error) ||
        !kube_quantity(member(wanted, "gpuMemory.request"), 1, MAX_MEMORY_BYTES, &gpu_bytes,
                       error) ||
        !kube_quantity(member(wanted, "cpu.request"), CPU_MICROCPUS, MAX_CPUS * CPU_MICROCPUS,
                       &amounts->host.microcpus, error) ||
        !kube_quantity(member(wanted, "cpuMemory.request"), 1, MAX_MEMORY_BYTES,
                       &amounts->host.memory_bytes, error))
        return false;
    workload->job.workers = (int32_t)max64(pods, 1);
    if (amounts->mgpus > 0 || gpu_bytes == 0)
        return true;
    workload->gpu_memory_mib = (int32_t)divide_up(gpu_bytes / workload->job.workers, 1 << 20);
    return member_gpus(record, "allocatedResources.gpu", &amounts->mgpus, error);
}

static bool read_times(const struct yaml *record, struct account *account,
                       struct runai_workload *workload, struct error *error)
{
    struct kai_job *job = &workload->job;
    int64_t pending_s = 0, running_s = -1, ended_s = 0;
    bool is_running = job->status && value_is_word(job->status, "Running");

    if (!member_time(record, "createdAt", &job->submit_s, error) ||
        !member_time(record, "deletedAt", &ended_s, error) ||
        !member_time(record, "completedAt", &ended_s, error) ||
        !member_whole(record, "totalPendingTimeSeconds", 0, MAX_TIME_S / 4, &pending_s, error) ||
        !member_whole(record, "totalRunningTimeSeconds", 0, MAX_TIME_S / 4, &running_s, error))
        return false;
    if (!job->submit_s)
        return error_at(error, record->place, "this workload has no createdAt; export it again");
    if (running_s < 0 && (ended_s || is_running) &&
        !(job->status && value_is_word(job->status, "Pending"))) {
        running_s = max64(ended_s - job->submit_s - pending_s, 0);
        workload->is_open = !ended_s;
        account_add(account, ACCOUNT_APPROXIMATED, job->name,
                    "a workload with no totalRunningTimeSeconds runs for all the time that it was "
                    "not known to be pending");
    }
    if (running_s > 0 || workload->is_open) {
        job->start_s = job->submit_s + pending_s;
        job->end_s = job->start_s + running_s;
    }
    workload->seen_s = job->submit_s + pending_s + max64(running_s, 0);
    return true;
}

bool runai_read_workload(struct runai_workloads *workloads, struct kai_cluster *cluster,
                         const struct yaml *record, struct error *error)
{
    const char *name = member_text(record, "name"), *id = member_text(record, "id");
    struct runai_workload workload = {
        .job = {.name = arena_string(&cluster->arena, *name ? name : id),
                .namespace = kai_shared_text(cluster, member_text(record, "namespace")),
                .user = kai_shared_text(cluster, member_text(record, "submittedBy")),
                .status = kai_shared_text(cluster, member_text(record, "phase")),
                .queue = kai_shared_text(cluster, member_text(record, "projectName")),
                .pools = runai_join_names(cluster, member_items(record, "requestedNodePools")),
                .place = record->place,
                .module = module_of(record)}};

    if (!*id || !workload.job.queue)
        return error_at(error, record->place,
                        "this workload has no id or no projectName; export it again");
    if (!read_priority(record, &workload.job, error) || !read_size(record, &workload, error) ||
        !read_times(record, cluster->account, &workload, error))
        return false;

    uint32_t index = intern_add_text(&workloads->ids, id);
    workload.job.id = workloads->ids.keys.items[index].bytes;
    workloads->has_deleted |= member(record, "deletedAt") != NULL;
    if (index == workloads->all.count)
        vec_push(&workloads->all, workload);
    else if (workload.seen_s > workloads->all.items[index].seen_s)
        workloads->all.items[index] = workload;
    return true;
}

/* A worker has whole GPUs, or less than one. A master pod with no GPUs makes the pods one too many.
 */
static void fit_workers(struct kai_job *job, struct account *account)
{
    int64_t mgpus = job->amounts.mgpus, each_mgpus = mgpus / job->workers;

    if (mgpus % job->workers == 0 && (each_mgpus < GPU_MGPUS || each_mgpus % GPU_MGPUS == 0))
        return;
    job->workers = 0;
    if (mgpus > GPU_MGPUS)
        job->amounts.mgpus = divide_up(mgpus, GPU_MGPUS) * GPU_MGPUS;
    account_add(account, ACCOUNT_APPROXIMATED, job->name,
                "a workload whose GPUs do not divide evenly among its pods fills whole nodes");
}

void runai_make_jobs(struct runai_workloads *workloads, struct kai_cluster *cluster)
{
    for (size_t i = 0; i < workloads->all.count; i++)
        cluster->exported_s = max64(cluster->exported_s, workloads->all.items[i].seen_s);
    for (size_t i = 0; i < workloads->all.count; i++) {
        const struct runai_workload *workload = &workloads->all.items[i];
        struct kai_job job = workload->job;

        if (job.amounts.mgpus == 0 && workload->gpu_memory_mib > 0)
            job.amounts.mgpus =
                job.workers * kai_memory_mgpus(cluster, NULL, workload->gpu_memory_mib);
        if (job.amounts.mgpus == 0 && workload->gpu_memory_mib > 0) {
            cluster->unsized_jobs++;
            account_add(cluster->account, ACCOUNT_WARNING, job.name,
                        "this workload asks for GPU memory, and is left out because no file says "
                        "how much a GPU has; export the nodes with `kubectl get nodes -o json`");
            continue;
        }
        if (job.amounts.mgpus > 0)
            fit_workers(&job, cluster->account);
        job.id = arena_string(&cluster->arena, job.id);
        job.end_s = workload->is_open ? cluster->exported_s : job.end_s;
        vec_push(&cluster->jobs, job);
    }
}

void runai_workloads_free(struct runai_workloads *workloads)
{
    intern_free(&workloads->ids);
    free(workloads->all.items);
}

/* Pods to jobs.
 *
 * The pods of a group that ran together are one gang, up to the group's `minMember`. Each further
 * pod that ran beside that gang is a job of its own, since KAI starts and evicts it alone. Pods
 * that began after the gang had ended make the next gang.
 */
#include <string.h>

#include "base/zone.h"
#include "input/site/kai/pods.h"

enum { UID_BYTES = 36 };

struct gang_maker {
    struct kai_pods *pods;
    struct kai_cluster *cluster;
};

/* A listing does not say when it was made. A node's heartbeat is at most minutes old, so it shows
 * that, unless the nodes were exported on another day.
 */
static int64_t find_export_time(const struct kai_pods *pods, const char **basis)
{
    int64_t last_s = 0;

    for (size_t i = 0; i < pods->listings.count; i++)
        last_s = max64(last_s, pods->listings.items[i].last_s);
    if (llabs(pods->heartbeat_s - last_s) < DAY_S) {
        *basis = "the last moment that the pods and nodes describe";
        return max64(last_s, pods->heartbeat_s);
    }
    *basis = "a guess: the files do not say when they were made, and this is the end of the last "
             "hour that they describe";
    return (last_s / HOUR_S + 1) * HOUR_S;
}

static void mark_replaced_listings(struct kai_pods *pods)
{
    struct kai_listing *listings = pods->listings.items;

    for (size_t i = 0; i < pods->overlaps.keys.count; i++) {
        const uint32_t *pair = (const void *)pods->overlaps.keys.items[i].bytes;

        listings[pair[0]].is_replaced |= listings[pair[0]].last_s < listings[pair[1]].last_s;
        listings[pair[1]].is_replaced |= listings[pair[1]].last_s < listings[pair[0]].last_s;
    }
}

static void end_running_pods(struct kai_pods *pods, struct kai_cluster *cluster)
{
    const char *basis;
    int64_t exported_s = find_export_time(pods, &basis);

    mark_replaced_listings(pods);
    for (size_t i = 0; i < pods->pods.count; i++) {
        struct kai_pod *pod = &pods->pods.items[i];
        const struct kai_listing *listing =
            &pods->listings.items[kai_newer_listing(pods, pod->listing, pod->earlier_listing)];

        if (pod->start_s && !pod->end_s) {
            pod->end_s = listing->is_replaced ? listing->last_s : exported_s;
            if (listing->is_replaced && pod->amounts.mgpus > 0)
                account_add(cluster->account, ACCOUNT_APPROXIMATED, pod->name,
                            "a pod that was running in one export and is not in the next ends at "
                            "the last moment of the first");
            else if (pod->amounts.mgpus > 0)
                account_add(cluster->account, ACCOUNT_APPROXIMATED, pod->name,
                            "pods that were still running end at %s, which is %s",
                            date_rfc3339(NULL, exported_s).text, basis);
        }
        pod->end_s = pod->start_s ? max64(pod->end_s, pod->start_s) : 0;
        cluster->exported_s = max64(cluster->exported_s, max64(pod->end_s, pod->seen_s));
    }
}

static void size_memory_requests(struct kai_pods *pods, struct kai_cluster *cluster)
{
    for (size_t i = 0; i < pods->pods.count; i++) {
        struct kai_pod *pod = &pods->pods.items[i];

        if (pod->gpu_memory_mib == 0)
            continue;
        pod->amounts.mgpus =
            pod->devices * kai_memory_mgpus(cluster, pod->node, pod->gpu_memory_mib);
        if (pod->amounts.mgpus == 0) {
            cluster->unsized_jobs++;
            account_add(cluster->account, ACCOUNT_WARNING, pod->name,
                        "this pod asks for `gpu-memory`, and is left out because no node has the "
                        "label nvidia.com/gpu.memory; export the nodes with `kubectl get nodes -o "
                        "json`");
        }
    }
}

/* By group, then in order of start. Those that never started come last. */
static int compare_pods(const void *left, const void *right)
{
    const struct kai_pod *a = left, *b = right;
    int64_t a_s = a->start_s ? a->start_s : NEVER_S, b_s = b->start_s ? b->start_s : NEVER_S;

    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    if (a_s != b_s)
        return a_s < b_s ? -1 : 1;
    return a->created_s != b->created_s ? (a->created_s < b->created_s ? -1 : 1)
                                        : strverscmp(a->name, b->name);
}

/* KAI calls a group pg-OWNER-UID. */
static const char *owner_name(struct arena *arena, const char *group)
{
    const char *name = group + (strncmp(group, "pg-", 3) == 0 && group[3] ? 3 : 0);
    size_t length = strlen(name);
    const char *uid = length > UID_BYTES + 1 ? name + length - UID_BYTES : NULL;

    if (uid && uid[-1] == '-' && uid[8] == '-' && strspn(uid, "0123456789abcdef-") == UID_BYTES)
        length -= UID_BYTES + 1;
    return arena_text(arena, name, length);
}

/* The whole words with which all of the pods' names begin. */
static const char *common_name(struct arena *arena, const struct kai_pod *pods, size_t count)
{
    size_t length = strlen(pods->name);

    for (size_t i = 1; i < count; i++)
        while (length > 0 && (strncmp(pods->name, pods[i].name, length) != 0 ||
                              pods->name[length] != '-' || pods[i].name[length] != '-'))
            length--;
    return arena_text(arena, pods->name, length);
}

static int32_t find_priority(const struct gang_maker *maker, const struct kai_pod *pod,
                             const char *class_name)
{
    int32_t priority = pod->has_priority ? pod->priority : KAI_DEFAULT_JOB_PRIORITY;

    if (!class_name || (pod->has_priority && class_name == pod->labels.priority_class))
        return priority;

    uint32_t id = intern_find_text(&maker->pods->class_names, class_name);
    if (id != NO_ID)
        return maker->pods->class_values.items[id];
    if (!kai_builtin_priority(class_name, &priority))
        account_add(maker->cluster->account, ACCOUNT_WARNING, class_name,
                    "no file has this priority class, so its jobs have their pod's priority, or "
                    "50; export it with `kubectl get priorityclasses -o json`");
    return priority;
}

static void label_job(const struct gang_maker *maker, const struct kai_pod *pod,
                      struct kai_job *job)
{
    struct kai_labels labels = pod->labels;

    if (pod->group != NO_ID) {
        const struct kai_labels *first = &maker->pods->groups.items[pod->group].labels;

        labels.queue = first->queue ? first->queue : labels.queue;
        labels.priority_class =
            first->priority_class ? first->priority_class : labels.priority_class;
        labels.preemptibility =
            first->preemptibility ? first->preemptibility : labels.preemptibility;
    }

    const char *class_name = labels.priority_class ? labels.priority_class : "";
    job->queue = labels.queue;
    job->priority = find_priority(maker, pod, labels.priority_class);
    job->is_preemptible = labels.preemptibility ? labels.preemptibility == PREEMPTIBLE_YES
                                                : job->priority < KAI_LOWEST_UNPREEMPTIBLE_PRIORITY;
    if (strcmp(class_name, "inference") == 0)
        job->module = MODULE_EAS;
    else if (strncmp(class_name, "build", strlen("build")) == 0)
        job->module = MODULE_DSW;
}

/* The job begins with its first GPU pod, and lasts so long that it has its pods' GPU-hours. */
static void size_job(const struct kai_pod *pods, size_t count, struct account *account,
                     struct kai_job *job)
{
    int64_t worker_mgpus = 0, last_s = 0, workers = 0;
    bool are_unequal = false;
    int128 work = 0;

    for (const struct kai_pod *pod = pods; pod < pods + count; pod++) {
        int64_t devices = max64(pod->devices, 1);

        job->submit_s = min64(job->submit_s, pod->created_s);
        if (pod->amounts.mgpus == 0)
            continue;
        are_unequal |= workers > 0 && worker_mgpus != pod->amounts.mgpus / devices;
        worker_mgpus = pod->amounts.mgpus / devices;
        job->start_s = workers > 0 ? job->start_s : pod->start_s;
        workers += devices;
        job->amounts.mgpus += pod->amounts.mgpus;
        if (host_fits(job->amounts.host, (struct host){UNLIMITED_HOST, UNLIMITED_HOST}))
            host_add(&job->amounts.host, pod->amounts.host, 1);
        work += (int128)pod->amounts.mgpus * (pod->end_s - pod->start_s);
        last_s = max64(last_s, pod->end_s);
    }
    job->workers = are_unequal ? 0 : (int32_t)min64(workers, INT32_MAX);
    if (are_unequal) {
        job->amounts.mgpus = divide_up(job->amounts.mgpus, GPU_MGPUS) * GPU_MGPUS;
        account_add(account, ACCOUNT_APPROXIMATED, job->name,
                    "a job whose pods differ in size keeps its total GPUs, and fills whole nodes");
    }
    if (!job->start_s)
        return;
    job->end_s = job->start_s + (int64_t)((work + job->amounts.mgpus / 2) / job->amounts.mgpus);
    if (last_s - job->end_s > MINUTE_S)
        account_add(account, ACCOUNT_APPROXIMATED, job->name,
                    "the pods of a gang all last for their mean time, which keeps its GPU-hours");
}

static void add_job(const struct gang_maker *maker, const struct kai_pod *pods, size_t count,
                    bool is_gang)
{
    struct kai_cluster *cluster = maker->cluster;
    const char *pod_name = common_name(&cluster->arena, pods, count);
    struct kai_job job = {
        .name = is_gang ? owner_name(&cluster->arena, maker->pods->groups.items[pods->group].name)
                        : pod_name,
        .pod = pod_name,
        .namespace = pods->namespace,
        .user = pods->user,
        .status = pods->phase,
        .place = pods->place,
        .submit_s = pods->created_s};

    size_job(pods, count, cluster->account, &job);
    if (job.amounts.mgpus > 0)
        label_job(maker, pods, &job);
    if (job.amounts.mgpus == 0)
        account_add(cluster->account, ACCOUNT_LEFT_OUT, NULL,
                    "pods with no GPUs, and the CPUs and memory that they take");
    else if (!job.queue)
        account_add(cluster->account, ACCOUNT_LEFT_OUT, job.name,
                    "GPU pods that are in no queue, such as those of other schedulers, and those "
                    "with which KAI reserves a shared GPU");
    else
        vec_push(&cluster->jobs, job);
}

/* Make the jobs of the gang that begins with the first of a group's pods, and of the pods that ran
 * beside it. It returns how many pods that was.
 */
static size_t take_gang(const struct gang_maker *maker, const struct kai_pod *pods, size_t count)
{
    const struct kai_group *group = &maker->pods->groups.items[pods->group];
    size_t most = group->min_member ? (size_t)group->min_member : count, taken = 1;
    int64_t first_end_s = pods->end_s, last_end_s = pods->end_s;

    if (!pods->start_s)
        taken = count;
    for (; taken < most && taken < count && pods[taken].start_s &&
           (pods[taken].start_s < first_end_s || pods[taken].start_s == pods->start_s);
         taken++) {
        first_end_s = min64(first_end_s, pods[taken].end_s);
        last_end_s = max64(last_end_s, pods[taken].end_s);
    }
    add_job(maker, pods, taken, true);
    for (; taken < count && pods[taken].start_s && pods[taken].start_s < last_end_s; taken++) {
        add_job(maker, &pods[taken], 1, false);
        account_add(maker->cluster->account, ACCOUNT_APPROXIMATED, pods[taken].name,
                    "a pod above its group's minMember, or one that replaced another, is a job of "
                    "its own");
    }
    return taken;
}

void kai_pods_make_jobs(struct kai_pods *pods, struct kai_cluster *cluster)
{
    const struct gang_maker maker = {pods, cluster};
    const struct kai_pod *all = pods->pods.items;
    size_t count = pods->pods.count;

    if (count == 0)
        return;
    size_memory_requests(pods, cluster);
    end_running_pods(pods, cluster);
    qsort(pods->pods.items, count, sizeof *all, compare_pods);
    for (size_t first = 0, end = 0; first < count;) {
        while (end < count && all[end].group == all[first].group)
            end++;
        if (all[first].group == NO_ID)
            add_job(&maker, &all[first++], 1, false);
        else
            first += take_gang(&maker, &all[first], end - first);
    }
}

#include "input/site/kai/pods.h"

#include <inttypes.h>
#include <string.h>

#include "input/records/member.h"

#define QUEUE_LABEL "kai.scheduler/queue"

enum { KEY_BYTES = 640, MOST_DEVICES = 1024 };

bool kai_owns_pod(const struct yaml *object)
{
    return *kube_label(object, QUEUE_LABEL) ||
           member_is(object, "spec.schedulerName", "kai-scheduler");
}

void kai_pods_begin_listing(struct kai_pods *pods)
{
    vec_push(&pods->listings, (struct kai_listing){0});
}

uint32_t kai_newer_listing(const struct kai_pods *pods, uint32_t one, uint32_t other)
{
    const struct kai_listing *listings = pods->listings.items;

    return other != NO_ID && listings[other].last_s > listings[one].last_s ? other : one;
}

static uint8_t preemptibility_of(const char *text, const struct yaml *object,
                                 struct account *account)
{
    if (strcmp(text, "preemptible") == 0)
        return PREEMPTIBLE_YES;
    if (strcmp(text, "non-preemptible") == 0)
        return PREEMPTIBLE_NO;
    if (*text)
        account_add(account, ACCOUNT_LEFT_OUT, kube_name(object),
                    "a preemptibility other than preemptible and non-preemptible");
    return PREEMPTIBLE_BY_PRIORITY;
}

static uint32_t find_group(struct kai_pods *pods, const char *namespace, const char *name)
{
    char key[KEY_BYTES];
    int length = snprintf(key, sizeof key, "%.300s/%.300s", namespace, name);
    uint32_t id = intern_add(&pods->group_ids, key, (size_t)length);

    if (id == pods->groups.count)
        vec_push(&pods->groups,
                 (struct kai_group){.name = strchr(pods->group_ids.keys.items[id].bytes, '/') + 1});
    return id;
}

bool kai_read_pod_group(struct kai_pods *pods, struct kai_cluster *cluster,
                        const struct yaml *object, struct error *error)
{
    static const char *const known[] = {
        "minMember",         "queue", "priorityClassName", "preemptibility", "markUnschedulable",
        "schedulingBackoff", NULL};
    const struct yaml *spec = member(object, "spec");
    uint32_t id = find_group(pods, kube_namespace(object), kube_name(object));
    struct kai_group *group = &pods->groups.items[id];
    int64_t min_member = 0;

    if (!member_whole(spec, "minMember", 0, INT32_MAX, &min_member, error))
        return false;
    group->min_member = (int32_t)min_member;
    group->labels = (struct kai_labels){
        kai_shared_text(cluster, member_text(spec, "queue")),
        kai_shared_text(cluster, member_text(spec, "priorityClassName")),
        preemptibility_of(member_text(spec, "preemptibility"), object, cluster->account)};
    account_unread_keys(cluster->account, NULL, "a PodGroup's spec.", spec, known);
    return true;
}

bool kai_read_priority_class(struct kai_pods *pods, const struct yaml *object, struct error *error)
{
    const char *name = kube_name(object);
    int64_t value = 0;

    if (!member_whole(object, "value", INT32_MIN, INT32_MAX, &value, error))
        return false;

    uint32_t id = intern_add_text(&pods->class_names, name);
    if (id == pods->class_values.count)
        vec_push(&pods->class_values, 0);
    pods->class_values.items[id] = (int32_t)value;
    return true;
}

/* Raise `*latest_s` to the time that is at a path in any of a list's items. */
static bool read_latest(struct yaml_items list, const char *path, int64_t *latest_s,
                        struct error *error)
{
    for (uint32_t i = 0; i < list.count; i++) {
        int64_t at_s = 0;

        if (!member_time(&list.items[i], path, &at_s, error))
            return false;
        *latest_s = max64(*latest_s, at_s);
    }
    return true;
}

bool kai_read_heartbeat(struct kai_pods *pods, const struct yaml *node, struct error *error)
{
    return read_latest(member_items(node, "status.conditions"), "lastHeartbeatTime",
                       &pods->heartbeat_s, error);
}

/* A pod holds its GPUs from when it is bound to a node, which is before its containers start. */
static bool read_times(const struct yaml *object, struct kai_pod *pod, struct error *error)
{
    const struct yaml *status = member(object, "status");
    struct yaml_items conditions = member_items(status, "conditions");
    struct yaml_items containers = member_items(status, "containerStatuses");
    const char *phase = member_text(status, "phase");
    int64_t finished_s = 0, deleted_s = 0;

    if (!member_time(object, "metadata.creationTimestamp", &pod->created_s, error) ||
        !member_time(object, "metadata.deletionTimestamp", &deleted_s, error) ||
        !member_time(status, "startTime", &pod->start_s, error) ||
        !read_latest(conditions, "lastTransitionTime", &pod->seen_s, error) ||
        !read_latest(containers, "state.running.startedAt", &pod->seen_s, error) ||
        !read_latest(containers, "state.terminated.finishedAt", &finished_s, error))
        return false;
    for (const struct yaml *one = conditions.items; one < conditions.items + conditions.count;
         one++)
        if (member_is(one, "type", "PodScheduled") &&
            strcasecmp(member_text(one, "status"), "True") == 0 &&
            !member_time(one, "lastTransitionTime", &pod->start_s, error))
            return false;
    pod->created_s = pod->created_s ? pod->created_s : pod->start_s;
    pod->start_s = pod->start_s ? max64(pod->start_s, pod->created_s) : 0;
    pod->seen_s = max64(max64(pod->seen_s, finished_s), max64(pod->created_s, pod->start_s));
    if (strcmp(phase, "Succeeded") == 0 || strcmp(phase, "Failed") == 0)
        pod->end_s = finished_s ? finished_s : pod->seen_s;
    else
        pod->end_s = deleted_s;
    return true;
}

static bool read_shared_gpus(const struct yaml *object, struct kai_pod *pod, struct error *error)
{
    const struct yaml *annotations = member(object, "metadata.annotations");
    const struct yaml *fraction = member(annotations, "gpu-fraction");
    int64_t mgpus = 0, memory_mib = 0, devices = 1;

    if (fraction && !value_scaled(member_text(fraction, ""), GPU_MGPUS, 1, &mgpus, error))
        return member_refuse(fraction, "a share of one GPU, such as 0.5", error);
    if (!member_whole(annotations, "gpu-memory", 0, INT32_MAX, &memory_mib, error) ||
        !member_whole(annotations, "gpu-fraction-num-devices", 1, MOST_DEVICES, &devices, error))
        return false;
    if (mgpus > 0 || memory_mib > 0) {
        pod->amounts.mgpus = mgpus * devices;
        pod->gpu_memory_mib = mgpus > 0 ? 0 : (int32_t)memory_mib;
        pod->devices = (int32_t)devices;
    }
    return true;
}

/* KAI takes the class from a label of that name before it looks at the pod's spec. */
static bool read_labels(struct kai_cluster *cluster, const struct yaml *object, struct kai_pod *pod,
                        struct error *error)
{
    const char *queue = kube_label(object, QUEUE_LABEL), *user = kube_label(object, "user");
    const char *labelled = kube_label(object, "priorityClassName");
    const char *stated = member_text(object, "spec.priorityClassName");
    const char *preemptibility = kube_label(object, "kai.scheduler/preemptibility");
    int64_t priority = 0;

    if (!member_whole(object, "spec.priority", INT32_MIN, INT32_MAX, &priority, error))
        return false;
    if (!*preemptibility)
        preemptibility = kube_annotation(object, "kai.scheduler/preemptibility");
    pod->labels = (struct kai_labels){
        kai_shared_text(cluster, *queue ? queue : kube_label(object, "runai/queue")),
        kai_shared_text(cluster, *labelled ? labelled : stated),
        preemptibility_of(preemptibility, object, cluster->account)};
    pod->priority = (int32_t)priority;
    pod->has_priority = member(object, "spec.priority") && (*stated || priority != 0) &&
                        (!*labelled || strcmp(labelled, stated) == 0);
    pod->namespace = kai_shared_text(cluster, kube_namespace(object));
    pod->node = kai_shared_text(cluster, member_text(object, "spec.nodeName"));
    pod->user = kai_shared_text(cluster, *user ? user : kube_annotation(object, "user"));
    pod->phase = kai_shared_text(cluster, member_text(object, "status.phase"));
    return true;
}

/* Of two records of one pod, the one that knows the later state is kept. */
static void merge(struct kai_pods *pods, struct kai_pod *kept, const struct kai_pod *fresh)
{
    bool is_later =
        !kept->end_s != !fresh->end_s ? fresh->end_s != 0 : fresh->seen_s > kept->seen_s;
    uint32_t earlier = kept->earlier_listing;

    if (kept->listing != fresh->listing) {
        earlier = kai_newer_listing(pods, kept->listing, earlier);
        intern_add(&pods->overlaps, (uint32_t[]){earlier, fresh->listing}, 2 * sizeof earlier);
    }
    if (is_later)
        *kept = *fresh;
    kept->listing = fresh->listing;
    kept->earlier_listing = earlier;
}

/* A name may be used again, so the time of creation is a part of a pod's identity. */
static void keep_pod(struct kai_pods *pods, const struct yaml *object, struct kai_pod *pod)
{
    char key[KEY_BYTES];
    int length = snprintf(key, sizeof key, "%" PRIx64 " %.300s/%.300s", pod->created_s,
                          kube_namespace(object), kube_name(object));
    uint32_t id = intern_add(&pods->pod_ids, key, (size_t)length);

    pod->name = strchr(pods->pod_ids.keys.items[id].bytes, '/') + 1;
    if (id == pods->pods.count)
        vec_push(&pods->pods, *pod);
    else
        merge(pods, &pods->pods.items[id], pod);
}

bool kai_read_pod(struct kai_pods *pods, struct kai_cluster *cluster, const struct yaml *object,
                  struct error *error)
{
    const char *group = kube_annotation(object, "pod-group-name");
    struct kai_listing *listing = &pods->listings.items[pods->listings.count - 1];
    struct kai_pod pod = {.place = object->place,
                          .listing = (uint32_t)pods->listings.count - 1,
                          .earlier_listing = NO_ID};

    if (!read_times(object, &pod, error) || !read_labels(cluster, object, &pod, error) ||
        !kube_pod_requests(&cluster->resources, member(object, "spec"), &pod.amounts, error) ||
        !read_shared_gpus(object, &pod, error))
        return false;
    listing->last_s = max64(listing->last_s, pod.seen_s);
    if (!pod.created_s) {
        account_add(cluster->account, ACCOUNT_LEFT_OUT, kube_name(object),
                    "pods that have no creationTimestamp, and so were never in the cluster");
    } else if (*group || pod.labels.queue || pod.amounts.mgpus > 0) {
        pod.group = *group ? find_group(pods, kube_namespace(object), group) : NO_ID;
        keep_pod(pods, object, &pod);
    }
    return true;
}

void kai_pods_free(struct kai_pods *pods)
{
    intern_free(&pods->pod_ids);
    intern_free(&pods->group_ids);
    intern_free(&pods->class_names);
    intern_free(&pods->overlaps);
    free(pods->pods.items);
    free(pods->groups.items);
    free(pods->class_values.items);
    free(pods->listings.items);
}

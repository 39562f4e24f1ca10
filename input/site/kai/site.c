/* KAI as a site: which Kubernetes objects are its own, and how they are read. */
#include <string.h>

#include "input/records/member.h"
#include "input/site/kai/cluster.h"
#include "input/site/kai/export.h"
#include "input/site/kai/importer.h"
#include "input/site/kai/pods.h"

extern const struct site kai_site;

enum kai_kind { POD, POD_GROUP, NODE, QUEUE, SHARD, PRIORITY_CLASS, KIND_COUNT };

static const struct {
    const char *group, *name;
    enum claim claim;
} kinds[KIND_COUNT] = {
    [POD] = {"", "Pod", CLAIM_SHARED},
    [POD_GROUP] = {KAI_GROUP, "PodGroup", CLAIM_OWN},
    [NODE] = {"", "Node", CLAIM_SHARED},
    [QUEUE] = {KAI_GROUP, "Queue", CLAIM_OWN},
    [SHARD] = {"kai.scheduler", "SchedulingShard", CLAIM_OWN},
    [PRIORITY_CLASS] = {"scheduling.k8s.io", "PriorityClass", CLAIM_SHARED},
};

struct kai_reader {
    struct kai_cluster *cluster;
    struct kai_pods pods;
    unsigned kinds;    /* bit k: the current file has an object of kind k */
    bool is_continued; /* its last list says that another page follows */
    bool has_pods;
};

/* KIND_COUNT for a record of any other kind. */
static enum kai_kind kind_of(const struct file_record *record)
{
    enum kai_kind kind = 0;

    while (kind < KIND_COUNT && !kube_is(record, kinds[kind].group, kinds[kind].name))
        kind++;
    return kind;
}

static enum claim claims_record(const struct file_record *record)
{
    enum kai_kind kind = kind_of(record);

    if (kind == KIND_COUNT)
        return CLAIM_NONE;
    return kind == POD && kai_owns_pod(record->node) ? CLAIM_OWN : kinds[kind].claim;
}

static void take_other(struct kai_reader *reader, const struct file_record *record)
{
    if (!record->list && yaml_get(record->node, "items")) {
        reader->is_continued = member(record->node, "metadata.continue") != NULL;
        if (!reader->is_continued)
            kai_pods_begin_listing(&reader->pods);
    } else {
        kube_leave_out(reader->cluster->account, record->node);
    }
}

static bool take_record(void *context, const struct file_record *record, struct error *error)
{
    struct kai_reader *reader = context;
    struct kai_cluster *cluster = reader->cluster;
    const struct yaml *object = record->node;
    enum kai_kind kind = kind_of(record);

    reader->kinds |= 1U << kind;
    if ((kind == QUEUE || kind == SHARD || kind == PRIORITY_CLASS) &&
        !kube_takes_copy(cluster->account, kinds[kind].name, object))
        return true;
    switch (kind) {
    case POD:
        return kai_read_pod(&reader->pods, cluster, object, error);
    case POD_GROUP:
        return kai_read_pod_group(&reader->pods, cluster, object, error);
    case NODE:
        return kube_nodes_add(&cluster->nodes, &cluster->resources, object, cluster->account,
                              error) &&
               kai_read_heartbeat(&reader->pods, object, error);
    case QUEUE:
        return kai_read_queue(cluster, object, error);
    case SHARD:
        return kai_read_shard(cluster, object, error);
    case PRIORITY_CLASS:
        return kai_read_priority_class(&reader->pods, object, error);
    default:
        take_other(reader, record);
        return true;
    }
}

/* The jobs depend on the nodes too, for the time of the export and for the memory of a GPU. */
static bool read_file(struct kai_reader *reader, const struct listed_file *file,
                      struct error *error)
{
    const unsigned of_history = 1U << POD | 1U << POD_GROUP | 1U << NODE | 1U << PRIORITY_CLASS;
    struct file_list *history = &reader->cluster->history_files;

    if (!reader->is_continued)
        kai_pods_begin_listing(&reader->pods);
    reader->kinds = 0;
    if (!site_read_file(&kai_site, file, take_record, reader, error))
        return false;
    if (reader->kinds & of_history)
        vec_push(&history->files, *file);
    /* Messages name a history by its first file, so that is one with pods. The others keep
     * their order, which decides between two copies of an object. */
    if (reader->kinds & 1U << POD && !reader->has_pods) {
        memmove(history->files.items + 1, history->files.items,
                (history->files.count - 1) * sizeof *file);
        history->files.items[0] = *file;
        reader->has_pods = true;
    }
    return true;
}

static bool read_cluster(struct kai_cluster *cluster, const struct file_list *files,
                         struct error *error)
{
    struct kai_reader reader = {.cluster = cluster};
    const char *unfinished = NULL;
    unsigned continued_kinds = 0;
    bool ok = true;

    for (size_t i = 0; ok && i < files->files.count; i++) {
        ok = read_file(&reader, &files->files.items[i], error);
        if (reader.is_continued) {
            unfinished = files->files.items[i].path;
            continued_kinds = reader.kinds & ~(1U << KIND_COUNT);
        } else if (reader.kinds & continued_kinds) {
            unfinished = NULL;
        }
    }
    if (unfinished)
        account_add(cluster->account, ACCOUNT_WARNING, unfinished,
                    "the list goes on in a page that is missing; export all of it with `kubectl "
                    "get KIND -A -o json`");
    if (ok)
        kai_pods_make_jobs(&reader.pods, cluster);
    kai_pods_free(&reader.pods);
    return ok;
}

static const struct kai_source source = {
    .read = read_cluster,
    .pool_label = KAI_POOL_LABEL,
    .nodes_command = "`kubectl get nodes -o json`",
    .queues_command = "`kubectl get queues." KAI_GROUP " -o json`",
    .readings_hint = "export DCGM's from Prometheus, as the manual's page on readings says",
    .job_times = "a job holds its GPUs from when its pods were scheduled until they ended. Pods "
                 "that were deleted before the export are not in the history",
};

static bool import_site(struct import *import, struct error *error)
{
    return kai_import(import, &source, error);
}

static bool read_jobs(const struct file_list *files, struct job_history *history,
                      struct error *error)
{
    return kai_read_history(&source, files, history, error);
}

const struct site kai_site = {
    .name = "kai",
    .title = "KAI",
    .export_hint =
        "run `kubectl get queues." KAI_GROUP ",nodes,pods,podgroups." KAI_GROUP " -A -o json`",
    .lists = (const char *const[]){"items", NULL},
    .claims_record = claims_record,
    .import = import_site,
    .read_jobs = read_jobs,
    .target = &kai_target,
};

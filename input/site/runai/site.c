/* Run:ai as a site: which answers of its API are its own, and whether their pages are all there. */
#include <string.h>

#include "input/records/member.h"
#include "input/site/kai/export.h"
#include "input/site/kai/importer.h"
#include "input/site/runai/answers.h"

/* The first four are in the order of `lists`. */
enum runai_kind { PROJECT, DEPARTMENT, WORKLOAD, NODE, KUBERNETES_NODE, METRICS, PAGE, OTHER };
enum { LIST_COUNT = NODE + 1 };

static const char *const lists[] = {"projects", "departments", "workloads", "nodes", "items", NULL};
static const char *const endpoints[LIST_COUNT] = {"org-unit/projects", "org-unit/departments",
                                                  "workloads", "nodes"};

/* What has been seen of one of the API's lists. */
struct paging {
    int64_t furthest_next; /* `next` is the offset of the page that follows */
    const char *file;      /* that has the furthest `next` */
    bool has_last_page;
    int64_t page_items; /* of the page that is being read */
    /* Offsets at which a page with a `next` begins and ends. Each start but 0 must be an end too.
     */
    VEC(int64_t) starts;
    struct intern ends;
};

struct metrics_file {
    struct listed_file file;
    const char *subject;
};

struct runai_reader {
    struct kai_cluster *cluster;
    struct runai_workloads workloads;
    struct paging pages[LIST_COUNT];
    VEC(struct metrics_file) metrics;
    const struct listed_file *file;
    const char *cluster_id, *cluster_file;
    unsigned kinds; /* bit k: the current file has a record of kind k */
};

/* A record is told by its members, so that it may also stand outside a page. */
static enum runai_kind kind_of(const struct file_record *record)
{
    const struct yaml *node = record->node;
    const char *list = record->list ? record->list : "";

    if (kube_is(record, "", "Node"))
        return KUBERNETES_NODE;
    if (member(node, "projectName") && (member(node, "phase") || member(node, "createdAt")))
        return WORKLOAD;
    if (member(node, "nodePool") && strcmp(list, lists[NODE]) == 0)
        return NODE;
    if (strcmp(list, lists[DEPARTMENT]) == 0 && yaml_get(node, "resources"))
        return DEPARTMENT;
    if (strcmp(list, lists[PROJECT]) == 0 && yaml_get(node, "resources"))
        return PROJECT;
    if (!record->list && member(node, "clusterId") && member(node, "resources"))
        return member(node, "parentId") ? PROJECT : DEPARTMENT;
    if (!record->list && (member(node, "measurements") || member(node, "series.gpuUtilization")))
        return METRICS;
    for (int i = 0; !record->list && i < NODE; i++)
        if (yaml_get(node, lists[i]) && !yaml_get(node, "quotas") && !yaml_get(node, "pools"))
            return PAGE;
    return OTHER;
}

static enum claim claims_record(const struct file_record *record)
{
    enum runai_kind kind = kind_of(record);

    if (kind == OTHER)
        return CLAIM_NONE;
    return kind <= NODE ? CLAIM_OWN : CLAIM_SHARED;
}

static bool check_cluster(struct runai_reader *reader, const struct yaml *record,
                          struct error *error)
{
    const char *id =
        kai_shared_text(reader->cluster, member_either(record, "clusterId", "clusterUuid"));

    if (id && !reader->cluster_id) {
        reader->cluster_id = id;
        reader->cluster_file = record->place.file;
    }
    return !id || id == reader->cluster_id ||
           error_at(error, record->place,
                    "this record has another clusterId than the first in %s; export one cluster at "
                    "a time, with `filterBy=clusterId==ID`",
                    reader->cluster_file);
}

static bool read_node(struct kai_cluster *cluster, const struct yaml *record, struct error *error)
{
    const struct yaml labels[] = {
        {.key = RUNAI_POOL_LABEL,
         .text = kai_shared_text(cluster, member_text(record, "nodePool"))},
        {.key = "nvidia.com/gpu.product",
         .text = arena_string(&cluster->arena, member_text(record, "gpuInfo.gpuType"))}};
    struct yaml map = {.key = "labels",
                       .items =
                           arena_copy(&cluster->arena, labels, COUNT_OF(labels), sizeof *labels),
                       .count = COUNT_OF(labels),
                       .kind = YAML_MAP};
    const char *name = member_text(record, "name");
    int64_t gpus = 0;

    if (!labels->text)
        return member_refuse(member(record, "nodePool"), "the name of a node pool", error);
    if (!member_whole(record, "gpuInfo.gpuCount", 0, MAX_NODE_GPUS, &gpus, error))
        return false;
    kube_nodes_put(&cluster->nodes,
                   (struct kube_node){.name = name,
                                      .labels = arena_copy(&cluster->arena, &map, 1, sizeof map),
                                      .room.mgpus = gpus * GPU_MGPUS,
                                      .pool = NO_ID},
                   record->place.file, cluster->account);
    return true;
}

static bool read_page(struct runai_reader *reader, const struct yaml *page, struct error *error)
{
    int64_t next = 0;

    if (!member_whole(page, "next", 0, INT32_MAX, &next, error))
        return false;
    for (int i = 0; i < LIST_COUNT; i++) {
        struct paging *paging = &reader->pages[i];

        if (!yaml_get(page, lists[i]))
            continue;
        paging->has_last_page |= next == 0;
        if (next > paging->page_items)
            vec_push(&paging->starts, next - paging->page_items);
        intern_add(&paging->ends, &next, sizeof next);
        paging->page_items = 0;
        if (next > paging->furthest_next) {
            paging->furthest_next = next;
            paging->file = page->place.file;
        }
    }
    return true;
}

static bool take_record(void *context, const struct file_record *record, struct error *error)
{
    struct runai_reader *reader = context;
    struct kai_cluster *cluster = reader->cluster;
    const struct yaml *node = record->node;
    enum runai_kind kind = kind_of(record);

    reader->kinds |= 1U << kind;
    if (kind <= NODE) {
        reader->pages[kind].page_items += record->list != NULL;
        if (!check_cluster(reader, node, error))
            return false;
    }
    if (kind == PROJECT || kind == DEPARTMENT)
        return runai_read_org_unit(cluster, node, kind == PROJECT, error);
    if (kind == WORKLOAD)
        return runai_read_workload(&reader->workloads, cluster, node, error);
    if (kind == NODE)
        return read_node(cluster, node, error);
    if (kind == KUBERNETES_NODE)
        return kube_nodes_add(&cluster->nodes, &cluster->resources, node, cluster->account, error);
    if (kind == METRICS)
        vec_push(&reader->metrics,
                 (struct metrics_file){
                     *reader->file, runai_metrics_have_utilization(node)
                                        ? arena_string(&cluster->arena,
                                                       runai_metrics_subject(node, &cluster->arena))
                                        : ""});
    if (kind == OTHER && record->list && strcmp(record->list, "items") != 0)
        return error_at(error, node->place,
                        "this item of `%s` lacks the members that Run:ai gives it; export the list "
                        "again, from /api/v1",
                        record->list);
    return record->list || read_page(reader, node, error);
}

static void check_pages(struct runai_reader *reader)
{
    for (int i = 0; i < LIST_COUNT; i++) {
        const struct paging *paging = &reader->pages[i];
        bool is_whole = paging->has_last_page;

        for (size_t k = 0; k < paging->starts.count; k++)
            is_whole &=
                intern_find(&paging->ends, &paging->starts.items[k], sizeof(int64_t)) != NO_ID;
        if (paging->file && !is_whole)
            account_add(reader->cluster->account, ACCOUNT_WARNING, paging->file,
                        "a page is missing from the %s; export each with `GET "
                        "/api/v1/%s?offset=NEXT`, until an answer has no `next`",
                        lists[i], endpoints[i]);
    }
    if (reader->workloads.all.count > 0 && !reader->workloads.has_deleted)
        account_add(reader->cluster->account, ACCOUNT_WARNING, NULL,
                    "no workload in the files has been deleted, so the history may be incomplete; "
                    "export the deleted ones too, with `GET /api/v1/workloads?deleted=true`");
}

/* Keep the files whose readings are of a workload that is in the history. */
static void choose_readings(struct runai_reader *reader)
{
    struct kai_cluster *cluster = reader->cluster;
    struct intern names = {0};
    const char *previous = NULL;

    for (size_t i = 0; reader->metrics.count > 0 && i < cluster->jobs.count; i++)
        intern_add_text(&names, cluster->jobs.items[i].name);
    for (size_t i = 0; i < reader->metrics.count; i++) {
        const struct metrics_file *metrics = &reader->metrics.items[i];
        size_t length = strlen(metrics->subject);

        if (intern_find(&reader->workloads.ids, metrics->subject, length) == NO_ID &&
            intern_find(&names, metrics->subject, length) == NO_ID)
            account_add(cluster->account, ACCOUNT_WARNING, metrics->file.path,
                        "this has no GPU_UTILIZATION of a workload in the history, so it is passed "
                        "over; name a workload's readings like metrics.ID.json, and give those of "
                        "a project or a cluster to `quotasim waste --metrics`");
        else if (metrics->file.path != previous) {
            vec_push(&cluster->reading_files.files, metrics->file);
            previous = metrics->file.path;
        }
    }
    intern_free(&names);
}

/* Where a project and a department have one name, the quota that comes first keeps it.
 * Queues that were replaced are dropped. */
static void put_projects_first(struct kai_cluster *cluster)
{
    size_t count = cluster->queues.count;
    struct kai_queue *queues = cluster->queues.items;

    cluster->queues.items = NULL;
    cluster->queues.count = cluster->queues.room = 0;
    intern_free(&cluster->queue_ids);
    cluster->queue_ids = (struct intern){0};
    for (int turn = 0; turn < 2; turn++)
        for (size_t i = 0; i < count; i++)
            /* A project's id is its name. */
            if (queues[i].pool && (queues[i].quota_id == queues[i].quota_name) == (turn == 0))
                kai_cluster_add_queue(cluster, &queues[i]);
    free(queues);
}

static bool read_cluster(struct kai_cluster *cluster, const struct file_list *files,
                         struct error *error)
{
    struct runai_reader reader = {.cluster = cluster};
    bool ok = true;

    for (size_t i = 0; ok && i < files->files.count; i++) {
        reader.file = &files->files.items[i];
        reader.kinds = 0;
        ok = site_read_file(&runai_site, reader.file, take_record, &reader, error);
        if (reader.kinds & (1U << WORKLOAD | 1U << KUBERNETES_NODE))
            vec_push(&cluster->history_files.files, *reader.file);
    }
    if (ok) {
        put_projects_first(cluster);
        runai_make_jobs(&reader.workloads, cluster);
        check_pages(&reader);
        choose_readings(&reader);
    }
    runai_workloads_free(&reader.workloads);
    free(reader.metrics.items);
    for (int i = 0; i < LIST_COUNT; i++) {
        free(reader.pages[i].starts.items);
        intern_free(&reader.pages[i].ends);
    }
    return ok;
}

static const struct kai_source source = {
    .read = read_cluster,
    .pool_label = RUNAI_POOL_LABEL,
    .nodes_command = "`GET /api/v1/nodes`",
    .queues_command = "`GET /api/v1/org-unit/departments` and `GET /api/v1/org-unit/projects`",
    .readings_hint = "save `GET /api/v1/workloads/ID/metrics?metricType=GPU_UTILIZATION` as "
                     "metrics.ID.json for each workload, or export DCGM's",
    .job_times = "a workload waits for its totalPendingTimeSeconds and then runs for its "
                 "totalRunningTimeSeconds without a break, so one that was still running ends at "
                 "the export. Its request is taken to be the total over its pods",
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

const struct site runai_site = {
    .name = "runai",
    .title = "Run:ai",
    .export_hint = "save the answers to `GET /api/v1/org-unit/departments`, `/org-unit/projects`, "
                   "`/nodes` and `/workloads`, as the manual says",
    .lists = lists,
    .claims_record = claims_record,
    .import = import_site,
    .read_jobs = read_jobs,
    .read_readings = runai_read_readings,
    .target = &kai_target,
};

/* Kueue as a site: which files are its own, and the order of its import. */
#include "input/site/kueue/config.h"
#include "input/site/kueue/importer.h"

struct kueue_file_reader {
    struct kueue_importer *importer;
    bool has_workloads;
};

static bool take_record(void *context, const struct file_record *record, struct error *error)
{
    struct kueue_file_reader *reader = context;

    if (!kube_is(record, KUEUE_GROUP, "Workload"))
        return kueue_config_take(&reader->importer->config, record, error);
    reader->has_workloads = true;
    return kueue_workloads_add(&reader->importer->workloads, record->node, error);
}

static bool import_all(struct kueue_importer *importer, struct error *error)
{
    const struct file_list *files = &importer->import->files;
    bool has_queues = false;

    for (size_t i = 0; i < files->files.count; i++) {
        struct kueue_file_reader reader = {importer, false};

        if (!site_read_file(&kueue_site, &files->files.items[i], take_record, &reader, error))
            return false;
        if (reader.has_workloads)
            vec_push(&importer->workload_files.files, files->files.items[i]);
    }
    for (size_t i = 0; i < importer->config.owners.count; i++)
        has_queues |= !importer->config.owners.items[i].is_cohort;
    if (!has_queues)
        return kueue_import_workloads_alone(importer, error);
    return kueue_import_pools(importer, error) && kueue_import_tree(importer, error) &&
           kueue_import_history(importer, error);
}

static bool import_site(struct import *import, struct error *error)
{
    struct kueue_importer importer = {
        .import = import,
        .account = &import->account,
        .config = {.import = import, .resources.gpu_resource = import->request->gpu_resource},
        .workloads = {.resources = &importer.config.resources, .account = &import->account}};
    bool ok = import_all(&importer, error);

    kueue_config_free(&importer.config);
    kueue_workloads_free(&importer.workloads);
    file_list_free(&importer.workload_files);
    intern_free(&importer.pool_ids);
    free(importer.pools.items);
    priority_scale_free(&importer.priorities);
    return ok;
}

const struct site kueue_site = {
    .name = "kueue",
    .title = "Kueue",
    .export_hint = "run " KUEUE_EXPORT_WORKLOADS " for the jobs, and `kubectl get clusterqueues,"
                   "cohorts,resourceflavors,localqueues -A -o yaml` for the configuration",
    .lists = (const char *const[]){"items", NULL},
    .claims_record = kueue_claims_record,
    .import = import_site,
    .read_jobs = kueue_read_jobs,
    .target = &kueue_target,
};

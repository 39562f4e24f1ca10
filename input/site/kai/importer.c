#include "input/site/kai/importer.h"

#include <string.h>

static void write_scheduler(struct kai_importer *importer)
{
    struct draft *scheduler = draft_map(importer->import->scenario, "scheduler");
    const struct kai_shard *shard = &importer->cluster.shard;
    struct account *account = importer->account;

    if (shard->half_life_s > 0) {
        draft_duration(draft_map(scheduler, "fair_share"), "half_life", shard->half_life_s);
        draft_duration(importer->import->for_export, "half_life", shard->half_life_s);
    } else {
        draft_value(scheduler, "fair_share", "on");
    }
    account_add(account, ACCOUNT_EXACT, NULL,
                "the tree, with each queue's GPU quota and its limits of GPUs, CPUs and memory");
    account_add(account, ACCOUNT_EXACT, NULL,
                "work that is not preemptible stays within the quota of each queue above it");
    account_add(
        account, ACCOUNT_APPROXIMATED, NULL,
        "overQuotaWeight becomes `weight` under `fair_share`. Under steady demand for single "
        "GPUs, that gives KAI's shares to within one GPU. CPUs and memory are not shared "
        "by weight");
    if (!shard->has_no_reclaim)
        account_add(account, ACCOUNT_APPROXIMATED, NULL,
                    "reclaim between queues becomes the rules `reclaim` and `fair_share`, which "
                    "may choose other victims than KAI");
    if (!shard->has_no_preemption)
        account_add(account, ACCOUNT_APPROXIMATED, NULL,
                    "preemption of lower priorities within a queue becomes the rule "
                    "`within_quota`, which may choose other victims than KAI");
    account_add(account, ACCOUNT_LEFT_OUT, NULL,
                "consolidation, in which KAI moves running jobs to make room on a node");
}

static void warn_of_mig(struct kai_importer *importer)
{
    const struct kube_resources *resources = &importer->cluster.resources;

    for (size_t i = 0; i < resources->names.keys.count; i++) {
        const char *name = resources->names.keys.items[i].bytes;

        if (strstr(name, "/mig-") && !resource_is_accelerator(name, resources->gpu_resource))
            account_add(importer->account, ACCOUNT_WARNING, name,
                        "MIG instances are not counted; to count each as one GPU, name all the "
                        "resources with --gpu-resource");
    }
}

static bool import_without_queues(struct kai_importer *importer, struct error *error)
{
    struct import *import = importer->import;

    kai_import_history(importer);
    if (!import->trace && import->tables.files.count > 0)
        import_add_trace(import, &import->tables, NULL);
    if (!import->trace)
        return error_at(error, import_place(import),
                        "these files have no quotas, and no job that ran on GPUs; if they are from "
                        "%s, export the quotas with %s, and give both to --from",
                        import->site->title, importer->source->queues_command);
    if (importer->cluster.nodes.all.count > 0)
        account_add(importer->account, ACCOUNT_LEFT_OUT, NULL,
                    "the nodes, which are used only together with the site's quotas");
    return import_quotas_from_use(import, 0, error);
}

static bool import_cluster(struct kai_importer *importer, struct error *error)
{
    if (!importer->source->read(&importer->cluster, &importer->import->files, error))
        return false;
    warn_of_mig(importer);
    if (importer->cluster.queues.count == 0)
        return import_without_queues(importer, error);
    write_scheduler(importer);
    if (!kai_import_pools(importer, error) || !kai_import_quotas(importer, error))
        return false;
    kai_import_history(importer);
    return true;
}

bool kai_import(struct import *import, const struct kai_source *source, struct error *error)
{
    struct kai_importer importer = {
        .import = import,
        .account = &import->account,
        .source = source,
        .cluster = {.account = &import->account,
                    .resources.gpu_resource = import->request->gpu_resource}};
    bool ok = import_cluster(&importer, error);

    kai_cluster_free(&importer.cluster);
    intern_free(&importer.pool_names);
    free(importer.pool_mgpus.items);
    return ok;
}

/* A pool for each flavor in which some queue or cohort has a quota of accelerators. */
#include <string.h>

#include "input/site/kueue/importer.h"

uint32_t kueue_pool_of(const struct kueue_importer *importer, const char *flavor)
{
    return intern_find_text(&importer->pool_ids, flavor);
}

/* NULL if no file has that ResourceFlavor. */
static const struct kueue_flavor *find_flavor(const struct kueue_config *config, const char *name)
{
    uint32_t id = intern_find_text(&config->flavor_ids, name);

    return id == NO_ID ? NULL : &config->flavors.items[id];
}

static void count_quota(struct kueue_importer *importer, const struct flavor_quotas *quotas)
{
    const struct kueue_flavor *flavor = find_flavor(&importer->config, quotas->flavor);
    uint32_t id = intern_add_text(&importer->pool_ids, quotas->flavor);

    if (id == importer->pools.count)
        vec_push(&importer->pools,
                 (struct kueue_pool){.flavor = quotas->flavor,
                                     .name = flavor ? flavor->title : quotas->flavor});

    struct kueue_pool *pool = &importer->pools.items[id];
    if (pool->quota_mgpus == 0)
        pool->accelerator = quotas->accelerator;
    else if (quotas->of[RESOURCE_GPU].nominal > 0 &&
             strcmp(pool->accelerator, quotas->accelerator) != 0)
        account_add(importer->account, ACCOUNT_APPROXIMATED, pool->name,
                    "several kinds of accelerator in one flavor are added up as one");
    pool->quota_mgpus += quotas->of[RESOURCE_GPU].nominal;
}

static bool has_labels(const struct kube_node *node, const struct kueue_flavor *flavor)
{
    for (size_t i = 0; i < flavor->label_count; i++)
        if (strcmp(kube_node_label(node, flavor->labels[2 * i]), flavor->labels[2 * i + 1]) != 0)
            return false;
    return true;
}

/* A node belongs to a flavor only if it has all of the flavor's labels. Of several such flavors, it
 * takes the one with the most labels. */
static void assign_node(struct kueue_importer *importer, struct kube_node *node)
{
    int64_t most = -1;

    for (uint32_t pool = 0; pool < importer->pools.count; pool++) {
        const struct kueue_flavor *flavor =
            find_flavor(&importer->config, importer->pools.items[pool].flavor);

        if (flavor && flavor->label_count > most && has_labels(node, flavor)) {
            most = flavor->label_count;
            node->pool = pool;
        }
    }
    if (node->pool == NO_ID && node->room.mgpus > 0)
        account_add(importer->account, ACCOUNT_LEFT_OUT, node->name,
                    "nodes with GPUs that match the labels of no flavor");
}

static void write_pool(struct kueue_importer *importer, uint32_t id)
{
    const struct kueue_pool *pool = &importer->pools.items[id];
    const struct kueue_flavor *flavor = find_flavor(&importer->config, pool->flavor);
    struct draft *scenario = importer->import->scenario;
    struct draft *entry = draft_row(scenario, "pools");
    struct draft *kept = draft_map(draft_map(draft_map(scenario, "site"), "flavors"), pool->name);
    int64_t node_mgpus = kube_nodes_mgpus(&importer->config.nodes, id);

    draft_text(entry, "name", pool->name);
    draft_gpus(entry, "gpus", max64(pool->quota_mgpus, node_mgpus));
    draft_text(kept, "resource", pool->accelerator);
    if (strcmp(pool->name, pool->flavor) != 0)
        draft_text(kept, "name", pool->flavor);
    if (flavor)
        draft_adopt(kept, "spec", flavor->spec);
    if (node_mgpus == 0)
        account_add(importer->account, ACCOUNT_APPROXIMATED, pool->name,
                    "no file has a flavor's nodes, so its pool is as large as its quotas together");
    else if (node_mgpus < pool->quota_mgpus)
        account_add(importer->account, ACCOUNT_WARNING, pool->name,
                    "the quotas add up to %.12g GPUs, but the nodes have only %.12g. The pool has "
                    "the larger number, since Kueue admits by quota; if the cluster does not "
                    "scale up, lower the quotas",
                    mgpus_to_gpus(pool->quota_mgpus), mgpus_to_gpus(node_mgpus));
    else
        account_add(importer->account, ACCOUNT_APPROXIMATED, pool->name,
                    "a pool has the GPUs of its flavor's nodes but not their layout, since Kueue "
                    "counts quota and places nothing");
}

bool kueue_import_pools(struct kueue_importer *importer, struct error *error)
{
    struct kueue_config *config = &importer->config;

    for (size_t i = 0; i < config->owners.count; i++)
        for (uint32_t f = 0; f < config->owners.items[i].flavor_count; f++)
            count_quota(importer, &config->owners.items[i].flavors[f]);
    if (importer->pools.count == 0)
        return import_refuse_no_accelerator(importer->import, &config->resources.names, error);
    if (importer->pools.count > MAX_POOLS)
        return error_at(error, config->owners.items[0].place,
                        "there are more than 1,000 flavors with accelerators, which is the limit; "
                        "import fewer queues");
    for (size_t i = 0; i < config->nodes.all.count; i++)
        assign_node(importer, &config->nodes.all.items[i]);
    for (uint32_t pool = 0; pool < importer->pools.count; pool++)
        write_pool(importer, pool);
    return true;
}

/* The pools of a KAI cluster: one for each node pool that a GPU node or a queue is in. */
#include <string.h>

#include "input/series/track.h"
#include "input/site/kai/importer.h"

enum { MADE_UP_GPUS = 16 };

static uint32_t add_pool(struct kai_importer *importer, const char *name)
{
    uint32_t id = intern_add_text(&importer->pool_names, name);

    if (id == importer->pool_mgpus.count)
        vec_push(&importer->pool_mgpus, 0);
    return id;
}

static size_t find_pools(const struct kai_importer *importer, const char *names,
                         uint32_t pools[MAX_POOLS])
{
    size_t count = 0;

    for (const char *name = names; name && count < MAX_POOLS; name = strchr(name, ',')) {
        name += *name == ',';
        pools[count] = intern_find(&importer->pool_names, name, strcspn(name, ","));
        count += pools[count] != NO_ID;
    }
    return count;
}

size_t kai_pools_of_job(const struct kai_importer *importer, const struct kai_job *job,
                        uint32_t pools[MAX_POOLS])
{
    const struct kai_queue *queue = kai_cluster_find_queue(&importer->cluster, job->queue);
    size_t count = find_pools(importer, job->pools, pools);

    if (count == 0 && queue)
        count = find_pools(importer, queue->default_pools, pools);
    if (count == 0 && queue)
        count = find_pools(importer, queue->pool, pools);
    return count;
}

/* The most GPUs that were held at once by the jobs that could run only in this pool. */
static int64_t recorded_peak_mgpus(const struct kai_importer *importer, uint32_t pool)
{
    struct track steps = {0}; /* changes in the GPUs held; an end sorts before a start */
    uint32_t pools[MAX_POOLS];
    int64_t peak_mgpus = 0, mgpus = 0;

    for (size_t i = 0; i < importer->cluster.jobs.count; i++) {
        const struct kai_job *job = &importer->cluster.jobs.items[i];

        if (job->start_s && kai_pools_of_job(importer, job, pools) == 1 && pools[0] == pool) {
            vec_push(&steps, (struct point){job->start_s, job->amounts.mgpus});
            vec_push(&steps, (struct point){job->end_s, -job->amounts.mgpus});
        }
    }
    track_sort(&steps);
    for (size_t i = 0; i < steps.count; i++)
        peak_mgpus = max64(peak_mgpus, mgpus += steps.items[i].value);
    free(steps.items);
    return divide_up(peak_mgpus, GPU_MGPUS) * GPU_MGPUS;
}

/* The quotas at the top may be 0 or unlimited, and then those of their children say more. */
static int64_t promised_mgpus(const struct kai_importer *importer, uint32_t pool)
{
    int64_t mgpus[2] = {0};

    for (size_t i = 0; i < importer->cluster.queues.count; i++) {
        const struct kai_queue *queue = &importer->cluster.queues.items[i];

        if (strcmp(queue->pool, kai_pool_name(importer, pool)) == 0)
            mgpus[queue->parent_id != NULL] +=
                min64(max64(queue->shares[KAI_GPU].quota, 0), MAX_GPUS * GPU_MGPUS);
    }
    return min64(mgpus[0] ? mgpus[0] : mgpus[1], MAX_GPUS * GPU_MGPUS);
}

static int64_t guess_size(struct kai_importer *importer, uint32_t pool, bool has_nodes)
{
    int64_t promised = promised_mgpus(importer, pool), peak = recorded_peak_mgpus(importer, pool);
    int64_t mgpus = max64(promised, peak);
    const char *basis = peak > promised ? "the most that its jobs held at once"
                                        : "the sum of the quotas at the top";

    if (mgpus == 0 && (has_nodes || importer->pool_names.keys.count > 1))
        return 0;
    if (mgpus == 0) {
        mgpus = MADE_UP_GPUS * GPU_MGPUS;
        basis = "made up, since no queue has a quota";
    }
    account_add(importer->account, ACCOUNT_WARNING, NULL,
                "no file has the GPU nodes of the pool %s, so its GPUs are counted and not placed. "
                "Its size, %.12g, is %s; export the nodes with %s",
                kai_pool_name(importer, pool), mgpus_to_gpus(mgpus), basis,
                importer->source->nodes_command);
    return mgpus;
}

/* Put each GPU node in its pool. It returns false if there is none. */
static bool assign_nodes(struct kai_importer *importer)
{
    struct kube_nodes *nodes = &importer->cluster.nodes;
    const char **products = (const char **)memory_zeroed(nodes->all.count, sizeof *products);

    for (size_t i = 0; i < nodes->all.count; i++) {
        struct kube_node *node = &nodes->all.items[i];
        const char *pool = kube_node_label(node, importer->source->pool_label);
        const char *product = kube_node_label(node, "nvidia.com/gpu.product");

        if (node->room.mgpus == 0)
            continue;
        node->pool = add_pool(importer, *pool ? pool : KAI_DEFAULT_POOL);
        importer->pool_mgpus.items[node->pool] += node->room.mgpus;
        if (!products[node->pool])
            products[node->pool] = product;
        if (strcmp(products[node->pool], product) != 0)
            account_add(importer->account, ACCOUNT_APPROXIMATED,
                        kai_pool_name(importer, node->pool),
                        "the types of GPU in one node pool count as one, and a pod's choice of "
                        "nodes is not read");
    }
    free((void *)products);
    return importer->pool_mgpus.count > 0;
}

bool kai_import_pools(struct kai_importer *importer, struct error *error)
{
    const struct kai_cluster *cluster = &importer->cluster;
    bool has_nodes = assign_nodes(importer);
    int64_t total_mgpus = 0;

    if (!has_nodes && cluster->nodes.all.count > 0)
        return import_refuse_no_accelerator(importer->import, &cluster->resources.names, error);
    for (size_t i = 0; i < cluster->queues.count; i++)
        add_pool(importer, cluster->queues.items[i].pool);
    if (importer->pool_mgpus.count > MAX_POOLS)
        return error_at(error, cluster->queues.items[0].place,
                        "the site has more than %d node pools; export a part of it", MAX_POOLS);
    for (uint32_t pool = 0; pool < importer->pool_mgpus.count; pool++) {
        struct draft *entry = draft_row(importer->import->scenario, "pools");
        int64_t *mgpus = &importer->pool_mgpus.items[pool];

        draft_text(entry, "name", kai_pool_name(importer, pool));
        if (*mgpus > 0) {
            kube_nodes_write(&cluster->nodes, pool, entry);
            account_add(importer->account, ACCOUNT_EXACT, kai_pool_name(importer, pool),
                        "the nodes, with their GPUs, CPUs and memory");
        } else {
            *mgpus = guess_size(importer, pool, has_nodes);
            draft_gpus(entry, "gpus", *mgpus);
        }
        total_mgpus += *mgpus;
    }
    return total_mgpus > 0 ||
           error_at(error, cluster->queues.items[0].place,
                    "no queue has a GPU quota, so the size of the cluster is unknown; export the "
                    "nodes with %s, and give both to --from",
                    importer->source->nodes_command);
}

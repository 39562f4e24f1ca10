/* The nodes of a PAI site. A quota's `Min` counts nodes by type, and the size of a type comes from
 * whichever list names it. `ActualMinQuota` has the GPUs that the quota really got.
 */
#include <inttypes.h>

#include "input/site/kubernetes/nodes.h"
#include "input/site/pai/host.h"
#include "input/site/pai/importer.h"

/* How each list describes a type of node. */
static const struct {
    enum pai_kind kind;
    const char *type, *gpus, *gpu_type;
} sources[] = {
    {PAI_NODE_TYPE, "NodeType", "GPU", "GPUType"},
    {PAI_NODE, "NodeType", "GPU", "GPUType"},
    {PAI_MACHINE_GROUP, "EcsSpec", "Gpu", "GpuType"},
};

/* It leaves `node_gpus` at -1 if no list has the type. A GPU's memory is "80" or "80G". */
static bool look_up_type(const struct pai_answers *answers, struct pai_holding *holding,
                         struct error *error)
{
    holding->node_gpus = -1;
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        const struct pai_set *set = &answers->sets[sources[i].kind];

        for (size_t k = 0; k < set->records.count; k++) {
            const struct yaml *record = &set->records.items[k];

            if (!member_is(record, sources[i].type, holding->node_type) ||
                !member(record, sources[i].gpus))
                continue;
            if (member(record, sources[i].gpu_type))
                holding->gpu_type = member_text(record, sources[i].gpu_type);

            char *unit;
            long memory = strtol(member_text(record, "GPUMemory"), &unit, 10);
            holding->gpu_memory_gb =
                memory > 0 && memory < 1024 && (!*unit || *unit == 'G') ? memory : 0;
            return pai_read_host(record, &holding->node_host, error) &&
                   member_whole(record, sources[i].gpus, 0, MAX_NODE_GPUS, &holding->node_gpus,
                                error);
        }
    }
    return true;
}

static const char *quota_gpu_type(const struct yaml *record)
{
    return member_either(record, "QuotaDetails.ActualMinQuota.GPUType", "GPUType");
}

static bool read_holdings(struct pai_importer *importer, struct pai_quota *quota,
                          struct error *error)
{
    struct yaml_items specs = member_items(quota->record, "Min.NodeSpecs");

    account_unread_keys(importer->account, quota->name, "Min.", member(quota->record, "Min"),
                        WORDS("NodeSpecs"));
    quota->holdings =
        arena_alloc(&importer->import->arena, specs.count + 1, sizeof *quota->holdings);
    for (uint32_t i = 0; i < specs.count; i++) {
        const struct yaml *spec = &specs.items[i];
        const char *key = member(spec, "HyperType") ? "HyperType" : "Type";
        struct pai_holding *holding = &quota->holdings[quota->holding_count++];

        *holding = (struct pai_holding){.key = key,
                                        .node_type =
                                            member_text(spec, member(spec, key) ? key : "NodeSpec"),
                                        .gpu_type = quota_gpu_type(quota->record),
                                        .pool = NO_ID};
        account_unread_keys(importer->account, quota->name, "Min.NodeSpecs.", spec,
                            WORDS("Type", "HyperType", "NodeSpec", "Count"));
        if (!member_whole(spec, "Count", 0, MAX_NODES, &holding->nodes, error) ||
            !look_up_type(&importer->answers, holding, error))
            return false;
    }
    return true;
}

/* Find the size of a quota's one unknown type from its total, and tell the other quotas of it. */
static bool infer_type(struct pai_importer *importer, struct pai_quota *quota, struct error *error)
{
    const struct pai_holding *unknown = NULL;
    int64_t mgpus = -1;

    if (!member_gpus(quota->record, "QuotaDetails.ActualMinQuota.GPU", &mgpus, error) ||
        !member_gpus(quota->record, "QuotaDetails.DesiredMinQuota.GPU", &mgpus, error))
        return false;
    for (const struct pai_holding *holding = quota->holdings;
         holding < quota->holdings + quota->holding_count; holding++) {
        if (holding->node_gpus < 0 && unknown)
            return true;
        unknown = holding->node_gpus < 0 ? holding : unknown;
        mgpus -= holding->nodes * max64(holding->node_gpus, 0) * GPU_MGPUS;
    }
    if (!unknown || mgpus < 0 || unknown->nodes == 0 || mgpus % (unknown->nodes * GPU_MGPUS) != 0)
        return true;

    int64_t node_gpus = mgpus / unknown->nodes / GPU_MGPUS;
    for (struct pai_quota *other = importer->quotas;
         other < importer->quotas + importer->quota_count; other++)
        for (uint32_t i = 0; i < other->holding_count; i++)
            if (strcmp(other->holdings[i].node_type, unknown->node_type) == 0)
                other->holdings[i].node_gpus = node_gpus;
    return true;
}

/* What was ordered and what was got differ while a quota is scaled, or when a node is lost. */
static void fit_to_actual(struct pai_importer *importer, struct pai_quota *quota,
                          int64_t actual_mgpus)
{
    account_add(importer->account, ACCOUNT_APPROXIMATED, NULL,
                "%s has ordered nodes with %.12g GPUs, but its ActualMinQuota is %.12g, which is "
                "taken as its size",
                quota->name, mgpus_to_gpus(quota->mgpus), mgpus_to_gpus(actual_mgpus));
    for (uint32_t i = quota->holding_count; i-- > 0;) {
        struct pai_holding *holding = &quota->holdings[i];
        int64_t change_mgpus =
            holding->node_gpus > 0 ? max64(actual_mgpus - quota->mgpus, -holding->mgpus) : 0;

        holding->mgpus += change_mgpus;
        quota->mgpus += change_mgpus;
    }
}

static bool settle_size(struct pai_importer *importer, struct pai_quota *quota, struct error *error)
{
    int64_t actual_mgpus = -1, desired_mgpus = -1;
    bool knows_nodes = quota->holding_count > 0;

    if (!member_gpus(quota->record, "QuotaDetails.ActualMinQuota.GPU", &actual_mgpus, error) ||
        !member_gpus(quota->record, "QuotaDetails.DesiredMinQuota.GPU", &desired_mgpus, error))
        return false;
    for (uint32_t i = 0; i < quota->holding_count; i++) {
        struct pai_holding *holding = &quota->holdings[i];

        knows_nodes &= holding->node_gpus >= 0 || holding->nodes == 0;
        holding->node_gpus = max64(holding->node_gpus, 0);
        quota->mgpus += holding->mgpus = holding->nodes * holding->node_gpus * GPU_MGPUS;
    }
    if (knows_nodes && (quota->mgpus > 0 || actual_mgpus <= 0)) {
        if (actual_mgpus >= 0 && actual_mgpus != quota->mgpus)
            fit_to_actual(importer, quota, actual_mgpus);
        return true;
    }
    if (actual_mgpus < 0 && desired_mgpus < 0 &&
        !member(quota->record, "QuotaDetails.ActualMinQuota"))
        return error_at(error, quota->record->place,
                        "no file says how many GPUs the quota \"%s\" has; export the quotas with "
                        "`--verbose true`, or add `aliyun paistudio list-node-types --quota-id %s`",
                        quota->name, quota->id);
    quota->mgpus = actual_mgpus >= 0 ? actual_mgpus : max64(desired_mgpus, 0);
    quota->holdings[0] = (struct pai_holding){
        .gpu_type = quota_gpu_type(quota->record), .mgpus = quota->mgpus, .pool = NO_ID};
    quota->holding_count = 1;
    return true;
}

/* A child whose type of GPU is unknown, or is not its root's, takes the root's first pool. */
static void choose_pool(struct pai_importer *importer, const struct pai_quota *quota,
                        struct pai_holding *holding)
{
    for (uint32_t i = (uint32_t)importer->pools.count; i-- > 0;) {
        const struct pai_pool *pool = &importer->pools.items[i];

        if (pool->root == quota->root && strcasecmp(pool->gpu_type, holding->gpu_type) == 0) {
            holding->pool = i;
            return;
        }
        if (pool->root == quota->root && quota->parent != NO_ID)
            holding->pool = i;
    }
    if (quota->parent != NO_ID)
        return;
    holding->pool = (uint32_t)importer->pools.count;
    vec_push(&importer->pools,
             (struct pai_pool){NULL, holding->gpu_type, quota->root, holding->gpu_memory_gb});
}

static void name_pool(struct pai_importer *importer, struct pai_pool *pool)
{
    const struct pai_quota *root = &importer->quotas[pool->root];
    struct arena *arena = &importer->import->arena;
    const char *type = pool->name = *pool->gpu_type ? pool->gpu_type : "gpu";

    for (const struct pai_pool *other = importer->pools.items;
         other < importer->pools.items + importer->pools.count; other++) {
        if (other == pool || strcmp(other->gpu_type, pool->gpu_type) != 0)
            continue;
        pool->name = arena_printf(arena, "%s-%s", type, root->name);
        if (strcmp(importer->quotas[other->root].name, root->name) == 0) {
            pool->name = arena_printf(arena, "%s-%s", type, root->id);
            return;
        }
    }
}

static void account_for_host(struct pai_importer *importer, const struct pai_holding *holding)
{
    if (host_is_empty(holding->node_host))
        account_add(importer->account, ACCOUNT_LEFT_OUT, holding->node_type,
                    "the CPUs and host memory of nodes for which no file gives them");
    else
        account_add(importer->account, ACCOUNT_APPROXIMATED, holding->node_type,
                    "all of a node's CPUs and host memory are there for its GPU pods, though the "
                    "system and other pods take some");
}

static void write_pool(struct pai_importer *importer, uint32_t id)
{
    const struct pai_pool *pool = &importer->pools.items[id];
    const struct pai_quota *root = &importer->quotas[pool->root];
    struct draft *entry = draft_row(importer->import->scenario, "pools");
    uint32_t kinds = 0;

    draft_text(entry, "name", pool->name);
    for (uint32_t i = 0; i < root->holding_count; i++)
        kinds += root->holdings[i].pool == id;
    for (const struct pai_holding *holding = root->holdings;
         holding < root->holdings + root->holding_count; holding++) {
        if (holding->pool != id)
            continue;
        if (!holding->key) {
            draft_gpus(entry, "gpus", holding->mgpus);
            account_add(importer->account, ACCOUNT_APPROXIMATED, pool->name,
                        "no file gives the size of the nodes, so GPUs are counted and not placed");
            break;
        }

        int64_t count = divide_up(holding->mgpus, holding->node_gpus * GPU_MGPUS);
        import_write_nodes(
            entry, (struct node_group){count, holding->node_gpus, holding->node_host}, kinds == 1);
        account_for_host(importer, holding);
        if (strcmp(holding->key, "Type") == 0)
            account_add(importer->account, ACCOUNT_EXACT, pool->name, "the nodes and their GPUs");
        else
            account_add(importer->account, ACCOUNT_APPROXIMATED, pool->name,
                        "a supernode counts as one node");
    }
    if (pool->gpu_memory_gb)
        draft_value(entry, "gpu_memory", "%" PRId64 "GB", pool->gpu_memory_gb);
}

static void account_for_nodes(struct pai_importer *importer)
{
    const struct pai_set *nodes = &importer->answers.sets[PAI_NODE];

    for (size_t i = 0; i < nodes->records.count; i++) {
        const struct yaml *node = &nodes->records.items[i];
        const char *name = member_text(node, "NodeName"), *status = member_text(node, "NodeStatus");

        if (member_is(node, "IsBound", "false"))
            account_add(importer->account, ACCOUNT_LEFT_OUT, name, "nodes that are in no quota");
        else if (*status && !value_is_word(status, "Ready"))
            account_add(importer->account, ACCOUNT_APPROXIMATED, name,
                        "a node that was not Ready at the export counts as working, if its quota's "
                        "size includes it");
    }
    account_add(
        importer->account, ACCOUNT_APPROXIMATED, NULL,
        "a quota's jobs may be placed on any node of its root, though PAI binds each node to "
        "certain quotas");
}

bool pai_import_hardware(struct pai_importer *importer, struct error *error)
{
    bool (*const steps[])(struct pai_importer *, struct pai_quota *,
                          struct error *) = {read_holdings, infer_type, settle_size};

    for (size_t step = 0; step < COUNT_OF(steps); step++)
        for (size_t i = 0; i < importer->quota_count; i++)
            if (!steps[step](importer, &importer->quotas[importer->quota_order[i]], error))
                return false;
    /* The roots come first, since they make the pools. */
    for (size_t turn = 0; turn < 2 * importer->quota_count; turn++) {
        struct pai_quota *quota =
            &importer->quotas[importer->quota_order[turn % importer->quota_count]];

        for (uint32_t i = 0;
             (quota->parent == NO_ID) == (turn < importer->quota_count) && i < quota->holding_count;
             i++)
            if (quota->holdings[i].mgpus > 0)
                choose_pool(importer, quota, &quota->holdings[i]);
    }
    for (uint32_t i = 0; i < importer->pools.count; i++) {
        name_pool(importer, &importer->pools.items[i]);
        write_pool(importer, i);
    }
    if (importer->pools.count == 0)
        return import_refuse_no_accelerator(importer->import, NULL, error) ||
               (error_append(
                    error,
                    ". PAI lists only ECS quotas unless it is given `--resource-type Lingjun`"),
                false);
    account_for_nodes(importer);
    return true;
}

int64_t pai_quota_mgpus(const struct pai_quota *quota, uint32_t pool)
{
    int64_t mgpus = 0;

    for (uint32_t i = 0; i < quota->holding_count; i++)
        mgpus += quota->holdings[i].pool == pool ? quota->holdings[i].mgpus : 0;
    return mgpus;
}

const struct pai_pool *pai_write_pools_of(const struct pai_importer *importer, const char *quota_id,
                                          const char *gpu_type, struct draft *map, const char *key)
{
    const struct intern *ids = &importer->answers.sets[PAI_QUOTA].ids;
    const struct pai_quota *quota = &importer->quotas[intern_find_text(ids, quota_id)];
    const struct pai_pool *pools = importer->pools.items;
    uint32_t chosen[MAX_POOLS], count = 0;

    quota = quota->mgpus > 0 ? quota : &importer->quotas[quota->root];
    for (uint32_t i = 0; i < importer->pools.count && count < MAX_POOLS; i++) {
        if (pai_quota_mgpus(quota, i) == 0)
            continue;
        if (gpu_type && strcasecmp(pools[i].gpu_type, gpu_type) == 0) {
            chosen[0] = i;
            count = 1;
            break;
        }
        chosen[count++] = i;
    }
    for (uint32_t i = 0; map && importer->pools.count > 1 && i < count; i++)
        draft_text(count > 1 ? draft_list(map, key) : map, count > 1 ? NULL : key,
                   pools[chosen[i]].name);
    return count ? &pools[chosen[0]] : NULL;
}

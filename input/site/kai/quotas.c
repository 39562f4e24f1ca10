/* KAI's queues as the quotas of a scenario. */
#include <inttypes.h>
#include <string.h>

#include "input/cluster/quotas.h"
#include "input/site/kai/importer.h"

/* The id of a root that the import adds. No queue can have a space at the start of its name. */
#define ADDED_ROOT_ID " root"

struct joined_quota {
    const struct kai_queue *first;   /* it gives the settings that do not differ by pool */
    const struct kai_queue **queues; /* by pool; NULL where it has none */
    uint32_t queue_count;
    const char *parent_id;
    struct joined_quota *parent, *first_child, *next_sibling;
    int64_t weight_ppm;
};

struct tree {
    struct kai_importer *importer;
    size_t pool_count;
    struct intern ids;
    struct joined_quota *quotas; /* by id */
    struct joined_quota top;     /* its children are the quotas that have no parent */
};

static void join_queue(struct tree *tree, const struct kai_queue *queue)
{
    struct kai_importer *importer = tree->importer;
    uint32_t id = intern_add_text(&tree->ids, queue->quota_id);
    uint32_t pool = intern_find_text(&importer->pool_names, queue->pool);
    const struct kai_queue *parent = kai_cluster_find_queue(&importer->cluster, queue->parent_id);
    struct joined_quota *quota = &tree->quotas[id];

    if (!quota->first) {
        quota->first = queue;
        quota->queues = (const struct kai_queue **)arena_alloc(
            &importer->import->arena, tree->pool_count, sizeof *quota->queues);
        quota->parent_id = parent ? parent->quota_id : queue->parent_id;
    }
    quota->queue_count += !quota->queues[pool];
    quota->queues[pool] = queue;
    if (queue->priority != quota->first->priority ||
        queue->shares[KAI_GPU].weight_ppm != quota->first->shares[KAI_GPU].weight_ppm)
        account_add(importer->account, ACCOUNT_APPROXIMATED, queue->quota_name,
                    "a quota has the weight and the priority of its first node pool in all pools");
}

/* A parent that is missing, and a cycle, are reported when the quotas are nested. */
static void link_quotas(struct tree *tree)
{
    for (size_t i = tree->ids.keys.count; i-- > 0;) {
        struct joined_quota *quota = &tree->quotas[i];
        const char *parent_id = quota->parent_id;
        uint32_t id = parent_id ? intern_find_text(&tree->ids, parent_id) : NO_ID;
        struct joined_quota *above = id == NO_ID ? &tree->top : &tree->quotas[id];

        quota->parent = id == NO_ID ? NULL : above;
        quota->next_sibling = above->first_child;
        above->first_child = quota;
    }
}

static void weigh_children(struct tree *tree, const struct joined_quota *parent)
{
    VEC(struct kai_sibling) siblings = {0};
    bool has_priorities = false;
    size_t index = 0;

    for (const struct joined_quota *child = parent->first_child; child;
         child = child->next_sibling) {
        vec_push(&siblings, (struct kai_sibling){child->first->priority,
                                                 child->first->shares[KAI_GPU].weight_ppm, 0});
        has_priorities |= child->first->priority != parent->first_child->first->priority;
    }
    kai_weigh_siblings(siblings.items, siblings.count);
    for (struct joined_quota *child = parent->first_child; child; child = child->next_sibling) {
        child->weight_ppm = siblings.items[index++].scenario_weight_ppm;
        if (has_priorities)
            account_add(tree->importer->account, ACCOUNT_APPROXIMATED, child->first->quota_name,
                        "a queue's priority decides only who gets spare GPUs first: where siblings "
                        "with weights differ in priority, the lower get far smaller weights, or 0");
    }
    free(siblings.items);
}

static int64_t size_mgpus(const struct tree *tree, const struct joined_quota *quota, size_t pool)
{
    int64_t stated = quota->queues[pool] ? quota->queues[pool]->shares[KAI_GPU].quota : 0;

    return stated == KAI_UNLIMITED ? tree->importer->pool_mgpus.items[pool]
                                   : min64(stated, MAX_GPUS * GPU_MGPUS);
}

static bool is_overcommitted(const struct tree *tree, const struct joined_quota *quota)
{
    for (size_t pool = 0; pool < tree->pool_count; pool++) {
        int64_t left_mgpus = quota == &tree->top ? tree->importer->pool_mgpus.items[pool]
                                                 : size_mgpus(tree, quota, pool);

        for (const struct joined_quota *child = quota->first_child; child;
             child = child->next_sibling)
            left_mgpus -= size_mgpus(tree, child, pool);
        if (left_mgpus < 0)
            return true;
    }
    return false;
}

/* A size by pool, or a plain one where there is one pool. */
static void write_size(const struct tree *tree, struct draft *entry, const char *key, size_t pool,
                       int64_t mgpus)
{
    if (tree->pool_count > 1) {
        entry = draft_map(entry, key);
        key = kai_pool_name(tree->importer, pool);
    }
    if (mgpus == KAI_UNLIMITED)
        draft_value(entry, key, "unlimited");
    else
        draft_gpus(entry, key, min64(mgpus, MAX_GPUS * GPU_MGPUS));
}

/* Add a limit, unless it would cap nothing. `gpus` is its cap on GPUs, or NULL. */
static void write_limit(const struct joined_quota *quota, const struct kai_queue *queue,
                        struct draft *entry, const char *gpus, bool is_of_unpreemptible)
{
    const struct kai_share *cpu = &queue->shares[KAI_CPU], *memory = &queue->shares[KAI_MEMORY];
    int64_t microcpus = is_of_unpreemptible ? cpu->quota : cpu->limit;
    int64_t bytes = is_of_unpreemptible ? memory->quota : memory->limit;

    if (!gpus && microcpus == KAI_UNLIMITED && bytes == KAI_UNLIMITED)
        return;

    struct draft *limit = draft_row(entry, "limits");
    if (gpus)
        draft_value(limit, "gpus", "%s", gpus);
    if (microcpus != KAI_UNLIMITED)
        draft_cpus(limit, "cpus", microcpus);
    if (bytes == 0)
        draft_value(limit, "memory", "0");
    else if (bytes != KAI_UNLIMITED)
        draft_bytes(limit, "memory", bytes);
    if (is_of_unpreemptible)
        draft_value(limit, "preemptible", "false");
    if (quota->queue_count > 1)
        draft_text(limit, "pool", queue->pool);
}

/* A limit above the quota is `borrow`. One below it is an entry of `limits`. */
static void write_sizes(const struct tree *tree, const struct joined_quota *quota,
                        struct draft *entry)
{
    for (size_t pool = 0; pool < tree->pool_count; pool++) {
        int64_t mgpus = size_mgpus(tree, quota, pool);
        int64_t limit = quota->queues[pool] ? quota->queues[pool]->shares[KAI_GPU].limit : 0;

        if (quota->queues[pool])
            write_size(tree, entry, "gpus", pool, mgpus);
        if (limit == KAI_UNLIMITED || limit > mgpus)
            write_size(tree, entry, "borrow", pool, limit > mgpus ? limit - mgpus : limit);
    }
    if (quota->weight_ppm != PPM)
        draft_value(entry, "weight", "%.13g", (double)quota->weight_ppm / PPM);
    if (is_overcommitted(tree, quota))
        draft_value(entry, "overcommit", "true");
    for (size_t pool = 0; pool < tree->pool_count; pool++) {
        const struct kai_queue *queue = quota->queues[pool];
        int64_t limit = queue ? queue->shares[KAI_GPU].limit : 0;
        bool is_below = limit != KAI_UNLIMITED && limit < size_mgpus(tree, quota, pool);

        if (!queue)
            continue;
        write_limit(quota, queue, entry,
                    is_below ? arena_printf(entry->arena, "%.12g", mgpus_to_gpus(limit)) : NULL,
                    false);
        write_limit(quota, queue, entry, "100%", true);
    }
}

static void write_rules(const struct kai_shard *shard, struct draft *entry)
{
    if (!shard->has_no_preemption)
        draft_value(draft_map(entry, "preemption"), "within_quota", "on");
    if (!shard->has_no_reclaim) {
        draft_value(draft_map(entry, "preemption"), "reclaim", "on");
        draft_value(draft_map(entry, "preemption"), "fair_share", "on");
    }
}

/* The quota's times, with those that it inherits. The nearest minimum runtime counts. Where the
 * quota has one of Run:ai's time limits, a shorter one above it replaces that. Where it has none,
 * the scenario inherits the limit by itself. */
static struct kai_queue inherit_times(const struct joined_quota *quota)
{
    struct kai_queue times = *quota->first;

    for (int level = 0; (quota = quota->parent) && level < MAX_YAML_DEPTH; level++) {
        const struct kai_queue *above = quota->first;

        if (times.preempt_min_s == KAI_NOT_STATED)
            times.preempt_min_s = above->preempt_min_s;
        if (times.reclaim_min_s == KAI_NOT_STATED)
            times.reclaim_min_s = above->reclaim_min_s;
        for (int i = 0; i < MODULE_COUNT; i++) {
            if (above->max_runtime_s[i])
                times.max_runtime_s[i] = min64(times.max_runtime_s[i], above->max_runtime_s[i]);
            if (above->idle_timeout_s[i])
                times.idle_timeout_s[i] = min64(times.idle_timeout_s[i], above->idle_timeout_s[i]);
        }
    }
    return times;
}

static void write_times(struct tree *tree, const struct joined_quota *quota, struct draft *entry)
{
    const struct kai_queue *own = quota->first, times = inherit_times(quota);
    bool has_minimum = own->preempt_min_s != KAI_NOT_STATED || own->reclaim_min_s != KAI_NOT_STATED;

    for (int i = 0; i < MODULE_COUNT; i++) {
        if (!has_minimum && !times.max_runtime_s[i] && !times.idle_timeout_s[i])
            continue;

        struct draft *module = draft_map(draft_map(entry, "modules"), module_names[i]);
        if (has_minimum)
            draft_duration(module, "min_runtime", max64(times.preempt_min_s, times.reclaim_min_s));
        if (times.max_runtime_s[i])
            draft_duration(module, "max_runtime", times.max_runtime_s[i]);
        if (times.idle_timeout_s[i])
            draft_duration(module, "idle_timeout", times.idle_timeout_s[i]);
    }
    if (has_minimum)
        account_add(
            tree->importer->account, ACCOUNT_APPROXIMATED, own->quota_name,
            "a job has one `min_runtime` against every eviction, which is the longer of the "
            "nearest preemptMinRuntime and the nearest reclaimMinRuntime");
}

static void keep_for_export(struct tree *tree, const struct joined_quota *quota, const char *name)
{
    static const char *const weight_keys[] = {"gpu_weight", "cpu_weight", "memory_weight"};
    struct import *import = tree->importer->import;
    const struct kai_queue *first = quota->first;
    struct draft *kept = draft_create(&import->arena);

    if (first->display_name)
        draft_text(kept, "displayName", first->display_name);
    if (first->priority != KAI_DEFAULT_QUEUE_PRIORITY)
        draft_whole(kept, "priority", first->priority);
    if (first->preempt_min_s != KAI_NOT_STATED)
        draft_duration(kept, "preemptMinRuntime", first->preempt_min_s);
    if (first->reclaim_min_s != KAI_NOT_STATED)
        draft_duration(kept, "reclaimMinRuntime", first->reclaim_min_s);
    for (int i = 0; i < KAI_RESOURCE_COUNT; i++)
        if (first->shares[i].weight_ppm != (i == KAI_GPU ? quota->weight_ppm : PPM))
            draft_value(kept, weight_keys[i], "%.13g", (double)first->shares[i].weight_ppm / PPM);
    if (quota->weight_ppm != first->shares[KAI_GPU].weight_ppm)
        draft_value(kept, "imported_weight", "%.13g", (double)quota->weight_ppm / PPM);
    for (size_t pool = 0; pool < tree->pool_count; pool++) {
        const struct kai_queue *queue = quota->queues[pool];

        if (queue && queue->shares[KAI_GPU].quota == KAI_UNLIMITED)
            draft_text(draft_list(kept, "unlimited_in"), NULL, queue->pool);
        if (queue && tree->pool_count > 1 && kube_name_is_valid(queue->id))
            draft_text(draft_map(kept, "queues"), queue->pool, queue->id);
    }
    if (kept->first) {
        kept->key = name;
        draft_append(draft_map(import->for_export, "quotas"), kept);
    }
}

/* The root of a scenario is the whole cluster, which a queue at the top need not be. */
static bool needs_root(const struct tree *tree)
{
    const struct joined_quota *first = tree->top.first_child;

    if (!first || first->next_sibling)
        return is_overcommitted(tree, &tree->top) ||
               intern_find_text(&tree->ids, DEFAULT_ROOT) != NO_ID;
    for (size_t pool = 0; pool < tree->pool_count; pool++)
        if (size_mgpus(tree, first, pool) != tree->importer->pool_mgpus.items[pool])
            return true;
    return false;
}

static void add_root(struct tree *tree)
{
    struct import *import = tree->importer->import;
    bool is_taken = intern_find_text(&import->quota_names, DEFAULT_ROOT) != NO_ID;
    struct draft *entry = import_add_quota(
        import,
        (struct site_quota){.id = ADDED_ROOT_ID, .name = is_taken ? "all queues" : DEFAULT_ROOT});

    if (is_overcommitted(tree, &tree->top))
        draft_value(entry, "overcommit", "true");
    draft_text(import->for_export, "added_root", import_find_quota(import, ADDED_ROOT_ID)->name);
}

static void add_quota(struct tree *tree, const struct joined_quota *quota, bool has_root)
{
    struct import *import = tree->importer->import;
    const char *id = quota->first->quota_id;
    const char *parent_id = !quota->parent_id && has_root ? ADDED_ROOT_ID : quota->parent_id;
    struct draft *entry =
        import_add_quota(import, (struct site_quota){id, quota->first->quota_name, parent_id,
                                                     quota->first->place, NULL});

    write_sizes(tree, quota, entry);
    if (!quota->first_child)
        write_rules(&tree->importer->cluster.shard, entry);
    write_times(tree, quota, entry);
    keep_for_export(tree, quota, import_find_quota(import, id)->name);
}

/* A shard's minimum runtimes are the default of the queues at the top. */
static void apply_shard(const struct kai_shard *shard, struct kai_queue *queue)
{
    if (!queue->parent_id && queue->preempt_min_s == KAI_NOT_STATED && shard->preempt_min_s > 0)
        queue->preempt_min_s = shard->preempt_min_s;
    if (!queue->parent_id && queue->reclaim_min_s == KAI_NOT_STATED && shard->reclaim_min_s > 0)
        queue->reclaim_min_s = shard->reclaim_min_s;
}

bool kai_import_quotas(struct kai_importer *importer, struct error *error)
{
    struct kai_cluster *cluster = &importer->cluster;
    struct tree tree = {.importer = importer,
                        .pool_count = importer->pool_mgpus.count,
                        .quotas = arena_alloc(&importer->import->arena, cluster->queues.count,
                                              sizeof *tree.quotas)};

    for (size_t i = 0; i < cluster->queues.count; i++) {
        apply_shard(&cluster->shard, &cluster->queues.items[i]);
        join_queue(&tree, &cluster->queues.items[i]);
    }
    link_quotas(&tree);
    weigh_children(&tree, &tree.top);
    for (size_t i = 0; i < tree.ids.keys.count; i++)
        weigh_children(&tree, &tree.quotas[i]);

    bool has_root = needs_root(&tree);
    for (size_t i = 0; i < tree.ids.keys.count; i++)
        add_quota(&tree, &tree.quotas[i], has_root);
    if (has_root)
        add_root(&tree);
    intern_free(&tree.ids);
    return import_nest_quotas(importer->import, error);
}

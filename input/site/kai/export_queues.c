/* The quotas of a scenario as KAI's queues: their names, resources and weights. */
#include <string.h>

#include "base/parse/scan.h"
#include "input/records/member.h"
#include "input/site/kai/export.h"
#include "input/site/kubernetes/object.h"

struct translation {
    struct export *export;
    const struct scenario *scenario;
    struct kai_exported *quotas;
    struct intern names; /* of the queues so far */
};

static void refuse(struct translation *translation, uint32_t id, const char *key, const char *why)
{
    if (translation->scenario == translation->export->wanted)
        export_refuse(translation->export, translation->scenario->quotas[id].name, key, "%s", why);
}

static int64_t kept_ppm(const struct yaml *kept, const char *key, int64_t otherwise_ppm)
{
    int64_t ppm;

    return value_scaled(member_text(kept, key), PPM, KAI_MOST_WEIGHT_PPM / PPM, &ppm,
                        &(struct error){0})
               ? ppm
               : otherwise_ppm;
}

static bool is_added_root(const struct translation *translation)
{
    return !export_root_is_written(translation->export) ||
           member_is(translation->export->site, "added_root",
                     translation->scenario->quotas[ROOT_QUOTA].name);
}

static bool has_queue_in(const struct translation *translation, uint32_t id, uint32_t pool)
{
    const struct quota *quotas = translation->scenario->quotas;
    const struct yaml *imported = yaml_get(translation->quotas[id].kept, "queues");

    for (uint32_t child = id + 1; child < quotas[id].end; child = quotas[child].end)
        if (translation->quotas[child].queues[pool].pool)
            return true;
    return quotas[id].size_mgpus[pool] > 0 || quotas[id].borrow_mgpus[pool] > 0 ||
           yaml_get(imported, translation->scenario->pools[pool].name);
}

/* A queue needs its parent in the same pool, so the children go first. */
static void choose_pools(struct translation *translation, uint32_t id)
{
    const struct scenario *scenario = translation->scenario;
    struct kai_exported *quota = &translation->quotas[id];

    for (uint32_t pool = scenario->pool_count; pool-- > 0;) {
        if (has_queue_in(translation, id, pool) || (pool == 0 && quota->queue_count == 0)) {
            quota->queues[pool].pool = scenario->pools[pool].name;
            quota->queue_count++;
        }
    }
}

/* The nearest valid name that no other queue has. */
static const char *take_name(struct translation *translation, const char *wanted)
{
    enum { MOST_MADE_NAME_BYTES = 240 };
    struct arena *arena = &translation->export->arena;
    const char *name =
        kube_name_is_valid(wanted) ? wanted : kube_valid_name(arena, wanted, MOST_MADE_NAME_BYTES);

    return arena_string(arena, intern_unique(&translation->names, name ? name : "queue"));
}

/* A quota's first queue has its name, and the others have their pool's name after it. */
static const char *name_queue(struct translation *translation, uint32_t id, const char *pool,
                              bool is_first)
{
    const char *name = translation->scenario->quotas[id].name;
    const struct yaml *imported = yaml_get(translation->quotas[id].kept, "queues");

    if (*member_text(yaml_get(imported, pool), ""))
        return take_name(translation, yaml_get(imported, pool)->text);
    if (!kube_name_is_valid(name))
        refuse(translation, id, "name",
               "the name of a Queue has only lower-case letters, digits, \"-\" and \".\"; with "
               "--partial it gets the nearest such name");
    return take_name(translation, is_first && !imported ? name
                                                        : arena_printf(&translation->export->arena,
                                                                       "%s-%s", name, pool));
}

static void lower(int64_t *amount, int64_t cap)
{
    *amount = *amount == KAI_UNLIMITED ? cap : min64(*amount, cap);
}

/* How many of the quota's queues a limit counts. */
static uint32_t count_limited_queues(const struct translation *translation, uint32_t id,
                                     const struct quota_limit *limit)
{
    uint32_t count = 0;

    for (uint32_t pool = 0; pool < translation->scenario->pool_count; pool++)
        count += translation->quotas[id].queues[pool].pool && (!limit->pools || limit->pools[pool]);
    return count;
}

/* KAI's `limit` caps all work. Its `quota` caps the work that is not preemptible. */
static void apply_limit(struct translation *translation, uint32_t id, uint32_t pool,
                        const struct quota_limit *limit)
{
    struct kai_share *shares = translation->quotas[id].queues[pool].shares;
    int64_t size_mgpus = translation->scenario->quotas[id].size_mgpus[pool];
    int64_t mgpus = limit->share_ppm == NO_SHARE
                        ? limit->mgpus
                        : (int64_t)((int128)size_mgpus * limit->share_ppm / PPM);
    bool is_of_all = limit->counts_preemptible;

    if (limit->is_per_user || limit->user_count > 0 || limit->priorities != ALL_PRIORITIES ||
        limit->modules != ALL_MODULES || limit->jobs != UNLIMITED_MGPUS ||
        !limit->counts_non_preemptible || count_limited_queues(translation, id, limit) > 1 ||
        (!is_of_all && mgpus != UNLIMITED_MGPUS && mgpus != size_mgpus)) {
        refuse(translation, id, "limits",
               "KAI limits only the GPUs, CPUs and memory of a whole queue in one pool, and always "
               "keeps work that is not preemptible to 100% of its quota");
        return;
    }
    if (is_of_all && mgpus != UNLIMITED_MGPUS)
        lower(&shares[KAI_GPU].limit, mgpus);
    if (limit->host.microcpus != UNLIMITED_HOST)
        lower(is_of_all ? &shares[KAI_CPU].limit : &shares[KAI_CPU].quota, limit->host.microcpus);
    if (limit->host.memory_bytes != UNLIMITED_HOST)
        lower(is_of_all ? &shares[KAI_MEMORY].limit : &shares[KAI_MEMORY].quota,
              limit->host.memory_bytes);
}

static void fill_shares(struct translation *translation, uint32_t id, uint32_t pool)
{
    const struct quota *quota = &translation->scenario->quotas[id];
    const struct pool *hardware = &translation->scenario->pools[pool];
    const struct yaml *kept = translation->quotas[id].kept;
    struct kai_share *shares = translation->quotas[id].queues[pool].shares;
    struct yaml_items unlimited = member_items(kept, "unlimited_in");
    int64_t size_mgpus = quota->size_mgpus[pool], borrow_mgpus = quota->borrow_mgpus[pool];
    bool is_as_imported = kept_ppm(kept, "imported_weight", -1) == quota->weight_ppm;

    shares[KAI_GPU] = (struct kai_share){
        size_mgpus, borrow_mgpus == UNLIMITED_MGPUS ? KAI_UNLIMITED : size_mgpus + borrow_mgpus,
        is_as_imported ? kept_ppm(kept, "gpu_weight", PPM) : quota->weight_ppm};
    shares[KAI_CPU] =
        (struct kai_share){KAI_UNLIMITED, KAI_UNLIMITED, kept_ppm(kept, "cpu_weight", PPM)};
    shares[KAI_MEMORY] =
        (struct kai_share){KAI_UNLIMITED, KAI_UNLIMITED, kept_ppm(kept, "memory_weight", PPM)};
    for (uint32_t i = 0; i < unlimited.count && size_mgpus == hardware->mgpus; i++)
        if (strcmp(member_text(&unlimited.items[i], ""), hardware->name) == 0)
            shares[KAI_GPU].quota = KAI_UNLIMITED;
    for (uint32_t i = 0; i < quota->limit_count; i++)
        if (!quota->limits[i].pools || quota->limits[i].pools[pool])
            apply_limit(translation, id, pool, &quota->limits[i]);
}

static void fill_queues(struct translation *translation, uint32_t id)
{
    const struct quota *quota = &translation->scenario->quotas[id];
    struct kai_exported *exported = &translation->quotas[id];
    const char *display_name = member_text(exported->kept, "displayName");
    int64_t priority = KAI_DEFAULT_QUEUE_PRIORITY;
    bool is_first = true;

    if (!member_whole(exported->kept, "priority", INT32_MIN, INT32_MAX, &priority,
                      &(struct error){0}))
        refuse(translation, id, "priority", "its `priority` under `site` is not a whole number");
    if (!*display_name && !kube_name_is_valid(quota->name))
        display_name = quota->name;
    for (uint32_t pool = 0; pool < translation->scenario->pool_count; pool++) {
        struct kai_queue *queue = &exported->queues[pool];

        if (!queue->pool)
            continue;
        queue->id = name_queue(translation, id, queue->pool, is_first);
        queue->quota_name = quota->name;
        queue->parent_id =
            id == ROOT_QUOTA ? NULL : translation->quotas[quota->parent].queues[pool].id;
        queue->display_name = *display_name ? display_name : NULL;
        queue->priority = priority;
        fill_shares(translation, id, pool);
        is_first = false;
    }
}

/* KAI weighs only siblings of the same priority, so the priorities that an import kept may undo a
 * change of weight.
 */
static void check_weights(struct translation *translation, uint32_t parent)
{
    const struct quota *quotas = translation->scenario->quotas;
    VEC(struct kai_sibling) siblings = {0};

    for (uint32_t id = parent + 1; id < quotas[parent].end; id = quotas[id].end) {
        const struct kai_queue *queue = translation->quotas[id].queues;

        while (!queue->id)
            queue++;
        vec_push(&siblings,
                 (struct kai_sibling){queue->priority, queue->shares[KAI_GPU].weight_ppm, 0});
    }
    kai_weigh_siblings(siblings.items, siblings.count);
    for (uint32_t id = parent + 1, i = 0; i < siblings.count; id = quotas[id].end, i++)
        if (siblings.items[i].scenario_weight_ppm != quotas[id].weight_ppm)
            refuse(translation, id, "weight",
                   "a sibling with a weight has another priority in KAI, which comes before any "
                   "weight; to share by weight, remove their `priority` under `site.quotas`");
    free(siblings.items);
}

static void check_added_root(struct translation *translation)
{
    const struct scenario *scenario = translation->scenario;
    const struct quota *root = &scenario->quotas[ROOT_QUOTA];
    static const char why[] = "this root stands for the whole cluster, and is not a queue in KAI";

    if (root->limit_count > 0)
        refuse(translation, ROOT_QUOTA, "limits", why);
    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        if (root->size_mgpus[pool] + root->borrow_mgpus[pool] < scenario->pools[pool].mgpus)
            refuse(translation, ROOT_QUOTA, "gpus", why);
}

struct kai_exported *kai_export_queues(struct export *export, const struct scenario *scenario)
{
    struct translation translation = {
        .export = export,
        .scenario = scenario,
        .quotas = arena_alloc(&export->arena, scenario->quota_count, sizeof *translation.quotas)};
    uint32_t first = is_added_root(&translation) ? ROOT_QUOTA + 1 : ROOT_QUOTA;

    for (uint32_t id = scenario->quota_count; id-- > 0;) {
        struct kai_exported *quota = &translation.quotas[id];

        quota->queues = arena_alloc(&export->arena, scenario->pool_count, sizeof *quota->queues);
        quota->kept = yaml_get(yaml_get(export->site, "quotas"), scenario->quotas[id].name);
        if (id >= first)
            choose_pools(&translation, id);
    }
    if (first != ROOT_QUOTA)
        check_added_root(&translation);
    for (uint32_t id = first; id < scenario->quota_count; id++)
        fill_queues(&translation, id);
    for (uint32_t id = 0; id < scenario->quota_count; id++)
        check_weights(&translation, id);
    intern_free(&translation.names);
    return translation.quotas;
}

/* A scenario's policy as Queue manifests. */
#include "input/site/kai/export.h"

#include <inttypes.h>
#include <string.h>

#include "input/cluster/quotas.h"
#include "input/records/member.h"
#include "input/site/draft.h"

struct queue_manifests {
    struct export *export;
    struct kai_exported *wanted, *base; /* by quota; `base` is NULL for the whole policy */
    unsigned modules;                   /* those that have preemptible jobs */
    size_t count;
};

/* What a quota inherits: the scenario's `min_runtime` by module, and KAI's two times. */
struct minimums {
    int64_t by_module_s[MODULE_COUNT];
    int64_t preempt_s, reclaim_s;
};

static void inherit_minimums(const struct yaml *modules, struct minimums *minimums)
{
    for (uint32_t i = 0; modules && modules->kind == YAML_MAP && i < modules->count; i++) {
        int module = value_find_word(modules->items[i].key, module_names, MODULE_COUNT);

        if (module >= 0)
            minimums->by_module_s[module] =
                kai_duration_at(&modules->items[i], "min_runtime", minimums->by_module_s[module]);
    }
}

/* The times that were imported stay, as long as they still give the scenario's `min_runtime`. */
static void set_minimums(struct queue_manifests *manifests, uint32_t id, struct minimums *minimums)
{
    const struct scenario *scenario = manifests->export->wanted;
    struct kai_exported *quota = &manifests->wanted[id];
    int64_t wanted_s = minimums->by_module_s[__builtin_ctz(manifests->modules)];
    int64_t preempt_s = kai_duration_at(quota->kept, "preemptMinRuntime", KAI_NOT_STATED);
    int64_t reclaim_s = kai_duration_at(quota->kept, "reclaimMinRuntime", KAI_NOT_STATED);

    for (unsigned module = 0; module < MODULE_COUNT; module++)
        if (set_has(manifests->modules, module) && minimums->by_module_s[module] != wanted_s &&
            quota_is_leaf(scenario->quotas, id))
            export_refuse(manifests->export, scenario->quotas[id].name, "modules",
                          "KAI has one minimum runtime for all the jobs of a queue; give every "
                          "module the same `min_runtime`");
    minimums->preempt_s = preempt_s == KAI_NOT_STATED ? minimums->preempt_s : preempt_s;
    minimums->reclaim_s = reclaim_s == KAI_NOT_STATED ? minimums->reclaim_s : reclaim_s;
    if (max64(minimums->preempt_s, minimums->reclaim_s) != wanted_s)
        minimums->preempt_s = minimums->reclaim_s = preempt_s = reclaim_s = wanted_s;
    for (uint32_t pool = 0; pool < scenario->pool_count; pool++) {
        quota->queues[pool].preempt_min_s = preempt_s;
        quota->queues[pool].reclaim_min_s = reclaim_s;
    }
}

/* The YAML of the tree is in the same order as the quotas. */
static void walk_minimums(struct queue_manifests *manifests, const struct yaml *entry, uint32_t id,
                          struct minimums minimums)
{
    const struct quota *quotas = manifests->export->wanted->quotas;
    struct yaml_items children = yaml_as_list(yaml_get(entry, "children"));

    inherit_minimums(yaml_get(entry, "modules"), &minimums);
    if (manifests->wanted[id].queue_count > 0)
        set_minimums(manifests, id, &minimums);
    for (uint32_t i = 0, child = id + 1; i < children.count; i++, child = quotas[child].end)
        walk_minimums(manifests, &children.items[i], child, minimums);
}

static void find_minimums(struct queue_manifests *manifests)
{
    struct export *export = manifests->export;
    const struct yaml *quotas = yaml_get(export->tree, "quotas");
    struct yaml_items top = yaml_as_list(quotas);
    struct minimums minimums = {0};

    for (uint32_t i = 0; i < export->wanted->spec_count; i++)
        if (export->wanted->specs[i].preemptible)
            manifests->modules |= 1U << export->wanted->specs[i].module;
    manifests->modules = manifests->modules ? manifests->modules : 1U << MODULE_DLC;
    inherit_minimums(yaml_get(export->tree, "modules"), &minimums);
    if (top.count > 0)
        walk_minimums(manifests,
                      top.count == 1 ? top.items : quotas_default_root(quotas, &export->arena),
                      ROOT_QUOTA, minimums);
}

static void write_amount(struct draft *map, const char *key, int64_t amount, int64_t unit)
{
    draft_value(map, key, "%.15g", amount == KAI_UNLIMITED ? -1 : (double)amount / (double)unit);
}

/* Go's durations have no days. */
static void write_minimum(struct draft *spec, const char *key, int64_t duration_s)
{
    int unit = duration_s == 0 || duration_s % MINUTE_S != 0 ? 0 : 1 + (duration_s % HOUR_S == 0);

    if (duration_s != KAI_NOT_STATED)
        draft_value(spec, key, "%" PRId64 "%c", duration_s / (int64_t[]){1, MINUTE_S, HOUR_S}[unit],
                    "smh"[unit]);
}

static void write_metadata(const struct export *export, const struct kai_exported *quota,
                           const struct kai_queue *queue, struct draft *metadata)
{
    draft_text(metadata, "name", queue->id);
    if ((export->site || export->wanted->pool_count > 1) &&
        strcmp(queue->pool, KAI_DEFAULT_POOL) != 0)
        draft_text(draft_map(metadata, "labels"), KAI_POOL_LABEL, queue->pool);
    if (quota->queue_count > 1)
        draft_text(draft_map(metadata, "annotations"), KAI_QUOTA_ANNOTATION, queue->quota_name);
}

/* Every number is written, because KAI reads one that is absent as 0. */
static void write_queue(struct queue_manifests *manifests, const struct kai_exported *quota,
                        const struct kai_queue *queue)
{
    struct draft *top = draft_create(&manifests->export->arena);

    draft_value(top, "apiVersion", KAI_GROUP "/v2");
    draft_value(top, "kind", "Queue");
    write_metadata(manifests->export, quota, queue, draft_map(top, "metadata"));

    struct draft *spec = draft_map(top, "spec");
    if (queue->display_name)
        draft_text(spec, "displayName", queue->display_name);
    if (queue->parent_id)
        draft_text(spec, "parentQueue", queue->parent_id);
    if (queue->priority != KAI_DEFAULT_QUEUE_PRIORITY)
        draft_whole(spec, "priority", queue->priority);
    write_minimum(spec, "preemptMinRuntime", queue->preempt_min_s);
    write_minimum(spec, "reclaimMinRuntime", queue->reclaim_min_s);
    for (int i = 0; i < KAI_RESOURCE_COUNT; i++) {
        struct draft *share = draft_map(draft_map(spec, "resources"), kai_resource_names[i]);
        int64_t weight_ppm = queue->shares[i].weight_ppm;

        write_amount(share, "quota", queue->shares[i].quota, kai_resource_units[i]);
        write_amount(share, "limit", queue->shares[i].limit, kai_resource_units[i]);
        draft_value(share, "overQuotaWeight",
                    weight_ppm < PPM / 1000 && weight_ppm ? "%.6f" : "%.13g",
                    (double)weight_ppm / PPM);
    }
    fputs(manifests->count++ ? "---\n" : "", manifests->export->out);
    draft_write(top, DRAFT_MANIFEST, manifests->export->out);
}

/* Does the change set a minimum runtime of this quota, or one that it inherits? */
static bool minimum_changes(const struct export *export, uint32_t id)
{
    for (size_t i = 0; i < export->settings.count; i++) {
        const struct policy_setting *setting = &export->settings.items[i];

        if (!strstr(setting->key, "min_runtime") || strcmp(setting->section, "workloads") == 0)
            continue;

        uint32_t owner =
            setting->owner ? scenario_find_quota(export->wanted, setting->owner) : ROOT_QUOTA;
        if (owner != NO_ID && quota_contains(export->wanted->quotas, owner, id))
            return true;
    }
    return false;
}

static bool is_unchanged(const struct queue_manifests *manifests, uint32_t id,
                         const struct kai_queue *queue)
{
    const struct scenario *base = manifests->base ? manifests->export->base : NULL;
    uint32_t base_id = base ? scenario_find_quota(base, queue->quota_name) : NO_ID;
    uint32_t pool = base ? scenario_find_pool(base, queue->pool) : NO_ID;

    if (base_id == NO_ID || pool == NO_ID || minimum_changes(manifests->export, id))
        return false;

    const struct kai_queue *old = &manifests->base[base_id].queues[pool];
    return old->id && strcmp(old->id, queue->id) == 0 &&
           strcmp(old->parent_id ? old->parent_id : "", queue->parent_id ? queue->parent_id : "") ==
               0 &&
           memcmp(old->shares, queue->shares, sizeof old->shares) == 0;
}

static void refuse_removals(struct queue_manifests *manifests)
{
    struct export *export = manifests->export;

    for (uint32_t id = 0; manifests->base && id < export->base->quota_count; id++) {
        const char *name = export->base->quotas[id].name;
        uint32_t now = scenario_find_quota(export->wanted, name);

        if (manifests->base[id].queue_count >
            (now == NO_ID ? 0 : manifests->wanted[now].queue_count))
            export_refuse(export, name, now == NO_ID ? "" : "gpus",
                          "a manifest cannot remove a queue; use `kubectl delete`");
    }
}

static bool write_manifests(struct export *export, struct error *error)
{
    const struct scenario *wanted = export->wanted;
    struct queue_manifests manifests = {
        .export = export,
        .wanted = kai_export_queues(export, wanted),
        .base = export->base ? kai_export_queues(export, export->base) : NULL};

    (void)error;
    find_minimums(&manifests);
    refuse_removals(&manifests);
    kai_check_behaviour(export);
    write_comment_lines(
        export->out, 0,
        arena_printf(&export->arena,
                     "%s %s, for KAI, from `quotasim export`.\nSee what it would "
                     "change with `kubectl diff -f FILE` before you apply it.",
                     export->base ? "A change to the policy of" : "The whole policy of",
                     wanted->name));
    for (uint32_t id = 0; id < wanted->quota_count; id++)
        for (const struct kai_queue *queue = manifests.wanted[id].queues;
             queue < manifests.wanted[id].queues + wanted->pool_count; queue++)
            if (queue->id && !is_unchanged(&manifests, id, queue))
                write_queue(&manifests, &manifests.wanted[id], queue);
    if (manifests.count == 0 && export_refusal_count(export) == 0)
        export_warn(export, "no queue of KAI changes, so there are no manifests");
    if (value_is_word(member_text(export->site, "kind"), "runai"))
        export_warn(export, "Run:ai writes its own queues and would undo these; enter their "
                            "numbers in its departments and projects instead");
    return true;
}

static const char *const paths[] = {
    "quotas.*.gpus",
    "quotas.*.borrow",
    "quotas.*.weight",
    "quotas.*.limits",
    "quotas.*.overcommit",
    "quotas.*.parent",
    "quotas.*.queue",
    "quotas.*.preemption.within_quota",
    "quotas.*.preemption.reclaim",
    "quotas.*.preemption.fair_share",
    "quotas.*.modules.*.min_runtime",
    "modules.*.min_runtime",
    "scheduler.fair_share",
    "scheduler.fair_share.half_life",
    NULL,
};

const struct export_target kai_target = {"kai", "KAI", paths, write_manifests};

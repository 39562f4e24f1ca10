/* The quota tree of a PAI site, with each quota's queue and rules. */
#include <inttypes.h>

#include "input/site/pai/importer.h"
#include "input/site/pai/rules.h"

#define OTHER_READING "self-is-within-quota"

/* The keys of a quota that are read, or that do not affect scheduling. */
static const char *const known_keys[] = {"QuotaId",
                                         "QuotaName",
                                         "ParentQuotaId",
                                         "Min",
                                         "QueueStrategy",
                                         "QuotaConfig",
                                         "QuotaDetails",
                                         "GPUType",
                                         "SubQuotas",
                                         "GmtModifiedTime",
                                         "GmtCreatedTime",
                                         "AllocateStrategy",
                                         "CreatorId",
                                         "Description",
                                         "HyperZones",
                                         "Labels",
                                         "LatestOperationId",
                                         "QuotaCluster",
                                         "ReasonCode",
                                         "ReasonMessage",
                                         "RequestId",
                                         "ResourceGroupIds",
                                         "ResourceType",
                                         "Status",
                                         "Version",
                                         "Workspaces",
                                         NULL};

static bool has_parent(const struct yaml *record)
{
    const char *parent = member_text(record, "ParentQuotaId");

    return *parent && strcmp(parent, "0") != 0;
}

/* A parent that is missing, and a cycle, get the shared errors of import_nest_quotas. */
static bool refuse_tree(struct pai_importer *importer, struct error *error)
{
    for (const struct pai_quota *quota = importer->quotas;
         quota < importer->quotas + importer->quota_count; quota++)
        import_add_quota(importer->import,
                         (struct site_quota){quota->id, quota->name,
                                             has_parent(quota->record)
                                                 ? member_text(quota->record, "ParentQuotaId")
                                                 : NULL,
                                             quota->record->place, NULL});
    return import_nest_quotas(importer->import, error);
}

static bool link_quotas(struct pai_importer *importer, struct error *error)
{
    const struct pai_set *set = &importer->answers.sets[PAI_QUOTA];
    struct pai_quota *quotas =
        arena_alloc(&importer->import->arena, set->records.count, sizeof *quotas);
    bool is_whole = true;

    importer->quotas = quotas;
    importer->quota_count = set->records.count;
    importer->quota_order = pai_order(set, &importer->import->arena);
    for (size_t i = 0; i < set->records.count; i++) {
        const struct yaml *record = &set->records.items[i];
        const char *parent = member_text(record, "ParentQuotaId"),
                   *id = set->ids.keys.items[i].bytes;

        quotas[i] = (struct pai_quota){
            .record = record,
            .id = id,
            .name = *member_text(record, "QuotaName") ? member_text(record, "QuotaName") : id,
            .parent = has_parent(record) ? intern_find_text(&set->ids, parent) : NO_ID};
        account_unread_keys(importer->account, quotas[i].name, "a quota's ", record, known_keys);
        is_whole &= !has_parent(record) || quotas[i].parent != NO_ID;
    }
    for (uint32_t i = 0; is_whole && i < set->records.count; i++) {
        quotas[i].root = i;
        for (int level = 0; is_whole && quotas[quotas[i].root].parent != NO_ID; level++) {
            quotas[i].root = quotas[quotas[i].root].parent;
            is_whole = level < MAX_YAML_DEPTH;
        }
    }
    return is_whole || refuse_tree(importer, error);
}

static bool fills_all_pools(const struct pai_importer *importer, const struct pai_quota *quota)
{
    bool fills = quota->parent == NO_ID;

    for (size_t i = 0; i < importer->pools.count; i++)
        fills &= importer->pools.items[i].root == quota->root;
    for (uint32_t i = 0; i < quota->holding_count; i++)
        fills &= quota->holdings[i].mgpus % max64(quota->holdings[i].node_gpus * GPU_MGPUS, 1) == 0;
    return fills;
}

/* A root that has all of the nodes gets no size, so that it grows with its pools in a study. */
static void write_size(const struct pai_importer *importer, const struct pai_quota *quota,
                       struct draft *entry)
{
    account_add(importer->account, ACCOUNT_EXACT, quota->name,
                "the quotas' places in the tree, and their sizes");
    if (fills_all_pools(importer, quota))
        return;
    if (importer->pools.count == 1) {
        draft_gpus(entry, "gpus", quota->mgpus);
        return;
    }

    struct draft *sizes = draft_map(entry, "gpus");
    for (uint32_t i = 0; i < importer->pools.count; i++)
        if (pai_quota_mgpus(quota, i) > 0 || (quota->mgpus == 0 && i == 0))
            draft_gpus(sizes, importer->pools.items[i].name, pai_quota_mgpus(quota, i));
}

static void check_children(const struct pai_importer *importer, const struct pai_quota *quota,
                           struct draft *entry)
{
    struct yaml_items named = member_items(quota->record, "SubQuotas");

    for (uint32_t i = 0; i < named.count; i++) {
        const char *id = member_text(&named.items[i], "QuotaId");

        if (*id && !pai_find(&importer->answers.sets[PAI_QUOTA], id))
            account_add(
                importer->account, ACCOUNT_WARNING, quota->record->place.file,
                "%s has the child %s, which is in none of the files; export it with `aliyun "
                "paistudio get-quota --quota-id %s --verbose true`",
                quota->name, id, id);
    }
    for (uint32_t pool = 0; pool < importer->pools.count; pool++) {
        int64_t mgpus = 0;

        for (const struct pai_quota *child = importer->quotas;
             child < importer->quotas + importer->quota_count; child++)
            mgpus += child->parent == quota - importer->quotas ? pai_quota_mgpus(child, pool) : 0;
        if (mgpus <= pai_quota_mgpus(quota, pool))
            continue;
        draft_value(entry, "overcommit", "true");
        account_add(importer->account, ACCOUNT_WARNING, quota->record->place.file,
                    "the children of %s add up to more than it has, so it gets `overcommit: true`; "
                    "if the files are from different days, export the quotas again",
                    quota->name);
    }
}

static const struct pai_queue *find_queue(const char *stated)
{
    const char *bare = value_after_word(stated, "pai_strategy")
                           ? value_after_word(stated, "pai_strategy")
                           : stated;
    const struct pai_queue *found = NULL;

    for (const struct pai_queue *known = pai_queues; known < pai_queues + PAI_QUEUE_COUNT; known++)
        if (strcasecmp(bare, known->strategy + strlen("PaiStrategy")) == 0 ||
            strcasecmp(stated, known->strategy) == 0 || value_is_word(bare, known->queue))
            found = known;
    return found;
}

/* Every quota states its queue, because a quota of a scenario would otherwise take its parent's. */
static void write_queue(struct account *account, const struct pai_quota *quota, struct draft *entry)
{
    const char *stated = member_text(quota->record, "QueueStrategy");
    const struct pai_queue *found = find_queue(stated);

    draft_value(entry, "queue", "%s", (found ? found : pai_queues)->queue);
    if (!found)
        account_add(account, ACCOUNT_APPROXIMATED, quota->name,
                    "a QueueStrategy that is %s is taken as best_effort",
                    *stated ? "not known" : "not given");
    else if (strcmp(found->queue, "balance") == 0 || strcmp(found->queue, "intelligent") == 0)
        account_add(account, ACCOUNT_APPROXIMATED, quota->name,
                    "%s is the queue %s, with quotasim's own timing, since PAI publishes none",
                    found->strategy, found->queue);
    else
        account_add(account, ACCOUNT_EXACT, quota->name, "%s is the queue %s", found->strategy,
                    found->queue);
}

static void write_rule(struct draft *parent, const char *key, struct pai_rule rule,
                       bool names_preemptors)
{
    struct draft *map = draft_map(parent, key);

    if (names_preemptors)
        draft_priorities(map, "priority", rule.priorities);
    draft_priorities(map, "victim_priority", rule.victim_priorities);
    for (unsigned module = 0; module < MODULE_COUNT; module++)
        if (set_has(rule.modules, module))
            draft_value(draft_list(map, "modules"), NULL, "%s", module_names[module]);
}

static void write_self_rule(struct import *import, const char *name, struct pai_rule self,
                            struct draft *entry)
{
    struct pai_rule same_level = pai_as_same_level(self);

    if (!same_level.priorities) {
        write_rule(draft_map(entry, "preemption"), "within_quota", self, true);
        account_add(&import->account, ACCOUNT_APPROXIMATED, name,
                    "the self rule is within_quota, as PAI's API describes it. It cannot be "
                    "same_level, because no victim's priority is below every preemptor's");
        return;
    }

    struct draft *variant = draft_map(draft_map(import->scenario, "variants"), OTHER_READING);
    write_rule(draft_map(entry, "preemption"), "same_level", same_level, true);
    draft_value(variant, arena_printf(&import->arena, "quotas.%s.preemption.same_level", name),
                "off");
    write_rule(variant, arena_printf(&import->arena, "quotas.%s.preemption.within_quota", name),
               self, true);
    account_add(&import->account, ACCOUNT_APPROXIMATED, name,
                "the self rule is same_level, as PAI's guide describes it. PAI's API describes "
                "within_quota, which is the variant " OTHER_READING
                "; compare the two with the recorded waits");
    if (!pai_rules_are_equal(same_level, self))
        account_add(
            &import->account, ACCOUNT_APPROXIMATED, name,
            "same_level keeps only the victims' priorities that are below every preemptor's");
}

static bool write_rules(struct import *import, const struct pai_quota *quota, struct draft *entry,
                        struct error *error)
{
    const struct yaml *config = member(quota->record, "QuotaConfig");
    struct pai_rules rules;

    if (!config)
        account_add(&import->account, ACCOUNT_WARNING, quota->name,
                    "no file has this quota's QuotaConfig, so it gets no rules; export it with "
                    "`aliyun paistudio get-quota --quota-id ID --verbose true`");
    if (!pai_rules_read(config, quota->name, &import->account, &rules, error))
        return false;
    if (rules.self.priorities)
        write_self_rule(import, quota->name, rules.self, entry);
    if (rules.sub.priorities) {
        write_rule(draft_map(entry, "preemption"), "child_level", rules.sub, false);
        account_add(&import->account, ACCOUNT_EXACT, quota->name,
                    "the sub-quota rule is child_level");
    }
    account_unread_keys(&import->account, quota->name, "QuotaConfig.", config,
                        WORDS("EnableSelfQuotaPreemption", "SelfQuotaPreemptionConfig",
                              "EnableSubQuotaPreemption", "EnablePreemptSubquotaWorkloads",
                              "SubQuotaPreemptionConfig"));
    return true;
}

/* Copy a part of a QuotaConfig. The result is false if something that may be secret was left out.
 */
static bool carry_config(struct draft *parent, const char *key, const struct yaml *node)
{
    bool is_whole = true;

    if (node->kind == YAML_SCALAR) {
        draft_copy(parent, key, node);
        return true;
    }

    struct draft *copy = node->kind == YAML_MAP ? draft_map(parent, key) : draft_list(parent, key);
    for (const struct yaml *item = node->items; item < node->items + node->count; item++)
        is_whole &= !(node->kind == YAML_MAP && key_may_be_secret(item->key)) &&
                    carry_config(copy, node->kind == YAML_MAP ? item->key : NULL, item);
    return is_whole;
}

static void write_for_export(const struct pai_importer *importer, const struct pai_quota *quota)
{
    struct draft *site = importer->import->for_export;
    struct draft *entry = draft_map(draft_map(site, "quotas"), quota->name);
    const struct yaml *config = member(quota->record, "QuotaConfig");

    draft_text(entry, "id", quota->id);
    if (!find_queue(member_text(quota->record, "QueueStrategy")))
        draft_value(entry, "queue_is_unknown", "true");
    for (const struct pai_holding *holding = quota->holdings;
         holding < quota->holdings + quota->holding_count; holding++) {
        struct draft *nodes = holding->key ? draft_row(entry, "nodes") : NULL;

        if (!nodes)
            continue;
        draft_text(nodes, holding->key, holding->node_type);
        draft_whole(nodes, "Count", holding->nodes);
        if (holding->pool != NO_ID) {
            draft_text(nodes, "pool", importer->pools.items[holding->pool].name);
            draft_whole(nodes, "gpus_per_node", holding->node_gpus);
        }
        if (holding->mgpus != holding->nodes * holding->node_gpus * GPU_MGPUS)
            draft_gpus(nodes, "actual_gpus", holding->mgpus);
    }
    if (config && !carry_config(entry, "config", config)) {
        draft_value(entry, "lacks_secrets", "true");
        account_add(
            importer->account, ACCOUNT_LEFT_OUT, quota->name,
            "keys of QuotaConfig that may hold secrets, which export therefore cannot send back");
    }
}

bool pai_import_quotas(struct pai_importer *importer, struct error *error)
{
    struct import *import = importer->import;

    if (!link_quotas(importer, error) || !pai_import_hardware(importer, error))
        return false;
    for (size_t i = 0; i < importer->quota_count; i++) {
        struct pai_quota *quota = &importer->quotas[importer->quota_order[i]];
        const char *parent = quota->parent == NO_ID ? NULL : importer->quotas[quota->parent].id;

        if (importer->quotas[quota->root].mgpus == 0) {
            account_add(importer->account, ACCOUNT_LEFT_OUT, quota->name,
                        "trees of quotas that have no GPUs");
            continue;
        }

        struct draft *entry =
            import_add_quota(import, (struct site_quota){quota->id, quota->name, parent,
                                                         quota->record->place, NULL});
        quota->name = import_find_quota(import, quota->id)->name;
        write_size(importer, quota, entry);
        check_children(importer, quota, entry);
        write_queue(importer->account, quota, entry);
        if (!write_rules(import, quota, entry, error))
            return false;
        write_for_export(importer, quota);
    }
    account_add(importer->account, ACCOUNT_LEFT_OUT, NULL,
                "the workspaces' caps on each user's GPUs and running time, for which PAI "
                "documents no export");
    return import_nest_quotas(import, error);
}

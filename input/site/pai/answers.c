#include "input/site/pai/answers.h"

#include <inttypes.h>

const char *const pai_lists[PAI_LIST_COUNT + 1] = {"Quotas",        "Jobs",          "Instances",
                                                   "Services",      "Nodes",         "NodeTypes",
                                                   "MachineGroups", "ResourceGroups"};

static const struct {
    const char *id;      /* the member that tells its records apart */
    const char *mark;    /* a member that it has when it stands alone */
    const char *changed; /* the member that dates it */
    const char *command; /* that lists it */
} kinds[PAI_PAGE] = {
    [PAI_QUOTA] = {"QuotaId", "QuotaName", "GmtModifiedTime", "paistudio list-quotas"},
    [PAI_JOB] = {"JobId", "GmtCreateTime", NULL, "pai-dlc list-jobs"},
    [PAI_INSTANCE] = {"InstanceId", "GmtCreateTime", "GmtModifiedTime", "pai-dsw list-instances"},
    [PAI_SERVICE] = {"ServiceName", "TotalInstance", "UpdateTime", "eas list-services"},
    [PAI_NODE] = {"NodeName", "NodeType", "GmtModifiedTime", "paistudio list-nodes"},
    [PAI_NODE_TYPE] = {"NodeType", "GPU", NULL, "paistudio list-node-types"},
    [PAI_MACHINE_GROUP] = {"MachineGroupID", "EcsSpec", NULL,
                           "paistudio list-resource-group-machine-groups"},
    [PAI_RESOURCE_GROUP] = {"ResourceGroupID", "NodeCount", NULL, "paistudio list-resource-groups"},
    [PAI_LIFECYCLE] = {"InstanceId", "Lifecycle", NULL, NULL},
    [PAI_CULLER] = {"InstanceId", "MaxIdleTimeInMinutes", NULL, NULL},
    [PAI_AUTOSCALER] = {"ServiceName", "MaxReplica", NULL, NULL},
    [PAI_CRON_SCALER] = {"ServiceName", "ScaleJobs", NULL, NULL},
    [PAI_METRICS] = {"JobId", "PodMetrics", NULL, NULL},
    [PAI_WINDOW] = {NULL, "PaiExportWindow", NULL, NULL},
};

struct pai_file_reader {
    struct pai_answers *answers;
    struct account *account;
    uint32_t kinds; /* bit k: the current file has a record of kind k */
    int64_t page_items;
    uint64_t page_hash;
};

enum pai_kind pai_kind_of(const struct file_record *record)
{
    for (enum pai_kind kind = 0; record->list && kind < PAI_LIST_COUNT; kind++)
        if (strcmp(record->list, pai_lists[kind]) == 0)
            return *member_text(record->node, kinds[kind].id) || kind > PAI_NODE_TYPE ? kind
                                                                                      : PAI_UNKNOWN;
    for (enum pai_kind kind = 0; !record->list && kind < PAI_PAGE; kind++)
        if (yaml_get(record->node, kinds[kind].mark) &&
            (kind >= PAI_LIST_COUNT || *member_text(record->node, kinds[kind].id)))
            return kind;
    for (enum pai_kind kind = 0; !record->list && kind < PAI_LIST_COUNT; kind++)
        if (yaml_get(record->node, pai_lists[kind]))
            return PAI_PAGE;
    return PAI_UNKNOWN;
}

/* A copy of a tree, without the members that may hold secrets. */
static struct yaml keep_tree(const struct yaml *node, struct arena *arena)
{
    struct yaml copy = *node;

    copy.key = arena_string(arena, node->key);
    if (node->kind == YAML_SCALAR) {
        copy.text = arena_string(arena, node->text);
        return copy;
    }

    struct yaml *items = arena_alloc(arena, node->count, sizeof *items);
    for (uint32_t i = 0; i < node->count; i++) {
        items[i] = node->items[i];
        if (node->kind == YAML_MAP && key_may_be_secret(items[i].key))
            items[i] = (struct yaml){.key = items[i].key, .text = "", .place = items[i].place};
        items[i] = keep_tree(&items[i], arena);
    }
    copy.items = items;
    return copy;
}

/* The members of `first`, and those of `second` that it lacks. */
static struct yaml merge(const struct yaml *first, const struct yaml *second, struct arena *arena)
{
    struct yaml *items = arena_alloc(arena, first->count + second->count, sizeof *items);
    struct yaml merged = *first;

    merged.items = memcpy(items, first->items, first->count * sizeof *items);
    for (uint32_t i = 0; i < second->count; i++)
        if (!yaml_get(first, second->items[i].key))
            items[merged.count++] = second->items[i];
    return merged;
}

/* A list gives less of a quota than get-quota does, so each setting is compared on its own. */
static void compare_settings(struct account *account, const struct file_record *record,
                             int64_t changed_s)
{
    static const char *const paths[] = {"ParentQuotaId",
                                        "QueueStrategy",
                                        "Min.NodeSpecs",
                                        "QuotaDetails.ActualMinQuota.GPU",
                                        "QuotaConfig.EnableSelfQuotaPreemption",
                                        "QuotaConfig.SelfQuotaPreemptionConfig",
                                        "QuotaConfig.EnableSubQuotaPreemption",
                                        "QuotaConfig.EnablePreemptSubquotaWorkloads",
                                        "QuotaConfig.SubQuotaPreemptionConfig"};
    const struct yaml *quota = record->node;

    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        char id[256];
        struct site_copy copy = {.kind = "quota",
                                 .id = id,
                                 .name = member_either(quota, "QuotaName", "QuotaId"),
                                 .file = quota->place.file,
                                 .version_key = kinds[PAI_QUOTA].changed,
                                 .version = changed_s ? 2 * changed_s + !record->list : 0,
                                 .digest = member_digest(member(quota, paths[i]))};

        snprintf(id, sizeof id, "%s %s", paths[i], member_text(quota, "QuotaId"));
        if (copy.digest)
            account_takes_copy(account, copy);
    }
}

/* The newer record replaces the older. Two of the same date are merged, and one that was requested
 * alone wins over one from a list, because it has more detail. One with no date, such as a
 * proposal, is merged too, and wins. */
static bool add_to_set(struct pai_file_reader *reader, enum pai_kind kind, const char *id,
                       const struct file_record *record, struct error *error)
{
    struct pai_answers *answers = reader->answers;
    struct pai_set *set = &answers->sets[kind];
    struct yaml copy = keep_tree(record->node, &answers->arena);
    uint32_t index = intern_add_text(&set->ids, id);
    const char *changed = kinds[kind].changed;
    int64_t old_s = 0, new_s = 0;

    if (kind == PAI_QUOTA) {
        if (!member_time(&copy, changed, &new_s, error))
            return false;
        compare_settings(reader->account, record, new_s);
    }
    if (index == set->records.count) {
        vec_push(&set->records, copy);
        return true;
    }

    struct yaml *old = &set->records.items[index];
    if (changed &&
        (!member_time(old, changed, &old_s, error) || !member_time(&copy, changed, &new_s, error)))
        return false;
    if (new_s > old_s)
        *old = copy;
    else if ((changed && !new_s) || (new_s == old_s && (!record->list || *old->key)))
        *old = merge(&copy, old, &answers->arena);
    else if (new_s == old_s)
        *old = merge(old, &copy, &answers->arena);
    return true;
}

/* A page that has been read before counts once. */
static bool end_page(struct pai_file_reader *reader, const struct yaml *page, struct error *error)
{
    struct pai_answers *answers = reader->answers;
    int64_t total = 0, kind = 0;

    while (!yaml_get(page, pai_lists[kind]))
        kind++;
    if (!member_whole(page, "TotalCount", 0, INT32_MAX, &total, error))
        return false;

    const int64_t key[] = {kind, total, (int64_t)reader->page_hash};
    uint32_t id = intern_add(&answers->listing_keys, key, 2 * sizeof *key);
    size_t known = answers->page_keys.keys.count;

    if (id == answers->listings.count)
        vec_push(&answers->listings,
                 (struct pai_listing){(enum pai_kind)kind, total, 0, page->place.file});
    if (intern_add(&answers->page_keys, key, sizeof key) == known)
        answers->listings.items[id].items += reader->page_items;
    reader->page_items = 0;
    reader->page_hash = 0;
    return true;
}

static bool widen_window(struct interval *window, const struct yaml *answer, struct error *error)
{
    struct interval stated = {0};

    if (!member_time(answer, "PaiExportWindow.StartTime", &stated.from_s, error) ||
        !member_time(answer, "PaiExportWindow.EndTime", &stated.to_s, error))
        return false;
    if (stated.from_s && (!window->from_s || stated.from_s < window->from_s))
        window->from_s = stated.from_s;
    window->to_s = max64(window->to_s, stated.to_s);
    return true;
}

static bool take_subject(struct pai_file_reader *reader, enum pai_kind kind,
                         const struct file_record *record, struct error *error)
{
    struct pai_answers *answers = reader->answers;
    const char *id = kind < PAI_LIST_COUNT
                         ? member_text(record->node, kinds[kind].id)
                         : member_subject(record->node, kinds[kind].id, &answers->arena);

    if (record->list) {
        reader->page_items++;
        reader->page_hash += hash_bytes(id, strlen(id));
    }
    if (kind == PAI_JOB)
        return dlc_jobs_add(&answers->jobs, record->node, reader->account, error);
    if (!*id && kind >= PAI_LIST_COUNT) {
        account_add(reader->account, ACCOUNT_WARNING, record->node->place.file,
                    "the answer does not say which %s it is about, so it is passed over; name the "
                    "file COMMAND.ID.json",
                    kind < PAI_AUTOSCALER ? "instance" : "service");
    } else if (kind == PAI_LIFECYCLE) {
        struct yaml copy = keep_tree(record->node, &answers->arena);

        copy.key = arena_string(&answers->arena, id);
        vec_push(&answers->lifecycles, copy);
    } else if (record->node->kind == YAML_MAP) {
        return add_to_set(reader, kind, id, record, error);
    }
    return true;
}

static bool take_record(void *context, const struct file_record *record, struct error *error)
{
    struct pai_file_reader *reader = context;
    enum pai_kind kind = pai_kind_of(record);

    if (kind == PAI_METRICS && !pai_metrics_are_usable(record->node, reader->account))
        return true;
    reader->kinds |= UINT32_C(1) << kind;
    if (kind == PAI_PAGE)
        return end_page(reader, record->node, error);
    if (kind == PAI_WINDOW)
        return widen_window(&reader->answers->window, record->node, error);
    if (kind == PAI_UNKNOWN && reader->kinds != UINT32_C(1) << kind)
        account_add(reader->account, ACCOUNT_WARNING, record->node->place.file,
                    "a part of the file is an error from the API, or has no id, and is passed "
                    "over; export the file again");
    return kind >= PAI_METRICS || take_subject(reader, kind, record, error);
}

bool pai_answers_read(struct pai_answers *answers, const struct file_list *files,
                      struct account *account, struct error *error)
{
    const uint32_t of_history = 1U << PAI_JOB | 1U << PAI_INSTANCE | 1U << PAI_LIFECYCLE |
                                1U << PAI_CULLER | 1U << PAI_WINDOW;

    for (size_t i = 0; i < files->files.count; i++) {
        struct pai_file_reader reader = {.answers = answers, .account = account};

        if (!site_read_file(&pai_site, &files->files.items[i], take_record, &reader, error))
            return false;
        if (reader.kinds & of_history)
            vec_push(&answers->history_files.files, files->files.items[i]);
        if (set_has(reader.kinds, PAI_METRICS))
            vec_push(&answers->metric_files.files, files->files.items[i]);
    }
    return true;
}

/* The total can grow a little while the pages of one list are fetched. */
static int64_t count_items(const struct pai_answers *answers, const struct pai_listing *listing)
{
    int64_t items = 0;

    for (size_t i = 0; i < answers->listings.count; i++) {
        const struct pai_listing *other = &answers->listings.items[i];

        if (other->kind == listing->kind && other->items < other->total &&
            llabs(other->total - listing->total) * 20 <= listing->total)
            items += other->items;
    }
    return items;
}

void pai_check_pages(const struct pai_answers *answers, struct account *account)
{
    for (size_t i = 0; i < answers->listings.count; i++) {
        const struct pai_listing *listing = &answers->listings.items[i];
        size_t distinct = listing->kind == PAI_JOB ? answers->jobs.all.count
                                                   : answers->sets[listing->kind].records.count;
        int64_t items =
            listing->items < listing->total ? count_items(answers, listing) : listing->items;

        items = listing->kind > PAI_NODE_TYPE ? items : min64(items, (int64_t)distinct);
        if (items < listing->total)
            account_add(account, ACCOUNT_WARNING, listing->file,
                        "its TotalCount is %" PRId64 ", but the pages hold only %" PRId64
                        " of those %s, so a page is missing; export every page with `aliyun %s "
                        "--page-number N`",
                        listing->total, items, pai_lists[listing->kind],
                        kinds[listing->kind].command);
    }
}

static int compare_ids(const void *left, const void *right, void *ids)
{
    const struct intern_key *keys = ((const struct intern *)ids)->keys.items;

    return strcmp(keys[*(const uint32_t *)left].bytes, keys[*(const uint32_t *)right].bytes);
}

const uint32_t *pai_order(const struct pai_set *set, struct arena *arena)
{
    uint32_t *order = arena_alloc(arena, set->records.count, sizeof *order);
    struct intern ids = set->ids;

    for (uint32_t i = 0; i < set->records.count; i++)
        order[i] = i;
    qsort_r(order, set->records.count, sizeof *order, compare_ids, &ids);
    return order;
}

void pai_answers_free(struct pai_answers *answers)
{
    for (size_t i = 0; i < COUNT_OF(answers->sets); i++) {
        intern_free(&answers->sets[i].ids);
        free(answers->sets[i].records.items);
    }
    dlc_jobs_free(&answers->jobs);
    free(answers->lifecycles.items);
    file_list_free(&answers->history_files);
    file_list_free(&answers->metric_files);
    free(answers->listings.items);
    intern_free(&answers->listing_keys);
    intern_free(&answers->page_keys);
    arena_free(&answers->arena);
}

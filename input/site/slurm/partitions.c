/* Each partition that has GPUs becomes a row of `scheduler.partitions`. */
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/parse/scan.h"
#include "input/site/slurm/hostlist.h"
#include "input/site/slurm/importer.h"

struct membership {
    struct slurm_importer *importer;
    const char *partition;
    bool *is_member; /* by node */
    bool is_in_set;
};

static void add_member(void *context, const char *name);

static void add_node_set(struct membership *members, struct slurm_entry *set)
{
    struct slurm_importer *importer = members->importer;
    const char *feature = slurm_text(importer, set, "Feature");

    members->is_in_set = true;
    hostlist_expand(slurm_text(importer, set, "Nodes"), add_member, members);
    members->is_in_set = false;
    for (size_t i = 0; *feature && i < importer->nodes.count; i++) {
        const struct slurm_field *features = slurm_field(
            importer->nodes.items[i].entry, WORDS("AvailableFeatures", "Features", "Feature"));

        members->is_member[i] |= features && slurm_list_has(features->value, feature);
    }
}

static void add_member(void *context, const char *name)
{
    struct membership *members = context;
    struct slurm_importer *importer = members->importer;
    const struct slurm_entries *sets = &importer->files.lists[LIST_NODE_SETS];
    uint32_t node = intern_find_text(&importer->node_names, name);

    if (node != NO_ID) {
        members->is_member[node] = true;
        return;
    }
    if (strcasecmp(name, "ALL") == 0) {
        memset(members->is_member, true, importer->nodes.count * sizeof *members->is_member);
        return;
    }
    for (size_t i = 0; !members->is_in_set && i < sets->count; i++) {
        if (strcmp(sets->items[i]->name, name) == 0) {
            add_node_set(members, sets->items[i]);
            return;
        }
    }
    account_add(importer->account, ACCOUNT_WARNING, members->partition,
                "this partition lists nodes that no file describes, so it lacks them. Add the "
                "output of `scontrol show nodes`");
}

/* Write the members of one pool as ranges. Returns how many there are. */
static uint32_t write_ranges(const struct membership *members, uint32_t id, struct draft *row)
{
    struct slurm_importer *importer = members->importer;
    const struct slurm_pool *pool = &importer->pools.items[id];
    uint32_t first = NO_ID, count = 0;

    for (size_t i = 0; i < importer->nodes.count; i++) {
        const struct slurm_node *node = &importer->nodes.items[i];

        if (node->pool != id)
            continue;
        count += members->is_member[i];
        if (members->is_member[i] && first == NO_ID)
            first = node->number;
        if (first == NO_ID || (members->is_member[i] && node->number + 1 < pool->node_count))
            continue;
        draft_text(draft_list(row, "nodes"), NULL,
                   count == pool->node_count
                       ? pool->name
                       : arena_printf(&importer->files.arena, "%s:%u-%u", pool->name, first,
                                      node->number - !members->is_member[i]));
        first = NO_ID;
    }
    return count;
}

/* Returns whether the partition has any GPUs. */
static bool import_members(struct slurm_importer *importer, struct slurm_entry *partition,
                           struct draft *row)
{
    const struct slurm_field *list = slurm_field(partition, WORDS("Nodes"));
    struct membership members = {importer, partition->name,
                                 memory_zeroed(importer->nodes.count, sizeof(bool)), false};
    uint32_t count = 0;

    if (importer->nodes.count > 0 && list && !hostlist_expand(list->value, add_member, &members))
        slurm_refuse(importer, list, "a list of nodes such as gpu[01-16]; correct it");
    for (uint32_t id = 0; id < importer->pools.count; id++)
        count += write_ranges(&members, id, row);
    free(members.is_member);
    if (count > 0)
        draft_text(draft_map(importer->import->for_export, "partition_nodes"), partition->name,
                   list->value);
    return count > 0 || importer->nodes.count == 0;
}

/* A billing weight for each GPU, CPU or GiB. With a suffix such as G, Slurm's weight is for that
 * many units. Without one, its weight of memory is for 1 MiB. */
static double read_weight(struct slurm_importer *importer, struct slurm_entry *weights,
                          const char *key)
{
    static const char suffixes[] = "KMGTP";
    const struct slurm_field *field = slurm_field(weights, WORDS(key));
    bool is_memory = strcmp(key, "mem") == 0;
    double weight = 0;

    if (!field)
        return 0;

    char *number = arena_string(&importer->files.arena, field->value);
    char *last = number + strlen(number) - 1;
    const char *suffix = is_letter(*last) ? strchr(suffixes, *last & ~' ') : NULL;
    if (suffix)
        *last = '\0';
    if (!value_real(number, &weight, &(struct error){0}) || weight < 0 || weight > 1e6)
        slurm_refuse(importer, field, "a billing weight such as 1.0 or 0.25G; correct it");

    int power = suffix ? (int)(suffix - suffixes) + 1 : 2 * is_memory;
    return weight * (is_memory ? 1 << 30 : 1) / (double)(INT64_C(1) << 10 * power);
}

static void write_weight(struct draft *billing, const char *key, double weight)
{
    if (weight > 0)
        draft_value(billing, key, "%.12g", round(weight * PPM) / PPM);
}

static void import_billing(struct slurm_importer *importer, struct slurm_entry *partition,
                           struct draft *row)
{
    const struct slurm_field *field = slurm_field(partition, WORDS("TRESBillingWeights"));
    struct slurm_entry *weights = slurm_items(importer, field);

    if (!field && !importer->counts_cpus) {
        account_add(importer->account, ACCOUNT_APPROXIMATED, partition->name,
                    "usage is billed by GPUs and not by CPUs, since the nodes' CPUs are not known");
        return;
    }

    struct draft *billing = draft_map(row, "billing");
    write_weight(billing, "gpus", read_weight(importer, weights, "gres/gpu"));
    if (importer->counts_cpus)
        write_weight(billing, "cpus", field ? read_weight(importer, weights, "cpu") : 1);
    if (importer->counts_memory)
        write_weight(billing, "memory", read_weight(importer, weights, "mem"));
    for (size_t id = 0; id < importer->pools.count; id++) {
        const char *name = importer->pools.items[id].name;
        double weight = read_weight(importer, weights,
                                    arena_printf(&importer->files.arena, "gres/gpu:%s", name));

        if (weight > 0) {
            struct draft *of_pool = draft_row(billing, "pools");

            draft_text(of_pool, "name", name);
            write_weight(of_pool, "gpus", weight);
        }
    }
    if (slurm_list_has(slurm_text(importer, importer->settings, "PriorityFlags"), "MAX_TRES"))
        draft_value(billing, "largest", "true");
    slurm_account_unread(importer, weights, partition->name, "the billing weight of ", NO_WORDS);
}

static void import_numbers(struct slurm_importer *importer, struct slurm_entry *partition,
                           struct draft *row)
{
    const struct {
        const char *key;
        const char *const *names;
        int64_t usual, most;
    } numbers[] = {{"tier", WORDS("PriorityTier", "Priority"), 1, 65533},
                   {"priority", WORDS("PriorityJobFactor", "Priority"), 1, 65533},
                   {"max_nodes", WORDS("MaxNodes"), NOT_SET, MAX_NODES}};
    static const char *const times[][2] = {{"max_time", "MaxTime"},
                                           {"default_time", "DefaultTime"}};

    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        int64_t number = slurm_whole(importer, slurm_field(partition, numbers[i].names));

        if (number != NOT_SET && number != numbers[i].usual)
            draft_whole(row, numbers[i].key, min64(number, numbers[i].most));
    }
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        int64_t time_s = slurm_time_s(importer, slurm_field(partition, WORDS(times[i][1])));

        if (time_s > 0)
            draft_duration(row, times[i][0], divide_up(time_s, MINUTE_S) * MINUTE_S);
    }
}

static void import_preemption(struct slurm_importer *importer, struct slurm_entry *partition,
                              struct draft *row)
{
    const char *mode = slurm_text(importer, partition, "PreemptMode");
    int64_t grace_s = slurm_whole(importer, slurm_field(partition, WORDS("GraceTime")));

    if (!importer->preempts_by_partition)
        return;
    if (slurm_list_has(mode, "OFF") || slurm_list_has(mode, "CANCEL"))
        draft_value(row, "preempt_mode", slurm_list_has(mode, "OFF") ? "never" : "cancel");
    else if (*mode && !value_is_word(mode, slurm_text(importer, importer->settings, "PreemptMode")))
        draft_value(row, "preempt_mode", "requeue");
    if (slurm_list_has(mode, "SUSPEND"))
        account_add(importer->account, ACCOUNT_APPROXIMATED, partition->name,
                    "a job that would be suspended is requeued");
    if (grace_s > 0)
        draft_duration(row, "grace", min64(grace_s, MAX_TIME_S));
}

/* slurm.conf may name a QOS in any letter case. */
static const char *stored_qos_name(const struct slurm_importer *importer, const char *name)
{
    for (size_t i = 0; i < importer->qos_names.keys.count; i++)
        if (strcasecmp(importer->qos_names.keys.items[i].bytes, name) == 0)
            return importer->qos_names.keys.items[i].bytes;
    return name;
}

/* Returns false for a partition that has no GPUs. */
static bool import_one(struct slurm_importer *importer, struct slurm_entry *partition,
                       bool *has_default)
{
    struct draft *row = draft_create(&importer->import->arena);
    const char *qos = slurm_text(importer, partition, "QOS");

    draft_text(row, "name", partition->name);
    if (!import_members(importer, partition, row)) {
        account_add(importer->account, ACCOUNT_LEFT_OUT, partition->name,
                    "partitions that have no GPUs");
        return false;
    }
    if (value_is_word(slurm_text(importer, partition, "Default"), "YES") && !*has_default) {
        draft_value(row, "default", "true");
        *has_default = true;
    }
    import_numbers(importer, partition, row);
    if (*qos)
        draft_text(row, "qos", slurm_need_qos(importer, stored_qos_name(importer, qos)));
    import_preemption(importer, partition, row);
    import_billing(importer, partition, row);
    draft_append(draft_list(importer->scheduler, "partitions"), row);
    slurm_account_unread(importer, partition, partition->name, "a partition's ",
                         WORDS("TotalCPUs", "TotalNodes", "TRES", "Hidden", "NodeSets"));
    account_add(importer->account, ACCOUNT_EXACT, partition->name,
                "a partition's nodes, tier, priority, time limits, QOS and billing");
    return true;
}

void slurm_import_partitions(struct slurm_importer *importer)
{
    const struct slurm_entries *all = &importer->files.lists[LIST_PARTITIONS];
    const struct intern *used = &importer->history.terms.partition_names;
    struct intern seen = {0}, kept = {0};
    bool has_default = false;

    for (size_t i = 0; i < all->count; i++) {
        const char *name = all->items[i]->name;

        if (intern_is_new(&seen, name) && import_one(importer, all->items[i], &has_default))
            intern_add_text(&kept, name);
    }
    for (size_t i = 0; i < used->keys.count; i++) {
        const struct intern_key *name = &used->keys.items[i];

        if (intern_find(&kept, name->bytes, name->length) != NO_ID)
            continue;
        draft_text(draft_row(importer->scheduler, "partitions"), "name", name->bytes);
        account_add(importer->account, ACCOUNT_WARNING, name->bytes,
                    "jobs ran on GPUs in this partition, but no file gives it any, so it has every "
                    "node. Add the output of `scontrol show partition`");
    }
    intern_free(&seen);
    intern_free(&kept);
}

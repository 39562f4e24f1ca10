#include "input/site/kueue/workloads.h"

#include <inttypes.h>
#include <string.h>

#include "base/zone.h"
#include "input/host.h"
#include "input/records/member.h"
#include "input/site/history_cells.h"
#include "input/site/kueue/config.h"

static const char *owner_of(const struct yaml *object)
{
    struct yaml_items owners = member_items(object, "metadata.ownerReferences");

    return owners.count == 1 && *member_text(owners.items, "name")
               ? member_text(owners.items, "name")
               : kube_name(object);
}

/* It holds its quota from QuotaReserved. Older releases have only Admitted. */
static bool read_times(const struct yaml *object, struct kueue_workload *workload,
                       struct error *error)
{
    struct yaml_items conditions = member_items(object, "status.conditions");

    if (!member_time(object, "metadata.creationTimestamp", &workload->submit_s, error))
        return false;
    workload->seen_s = workload->submit_s;
    for (uint32_t i = 0; i < conditions.count; i++) {
        const char *type = member_text(&conditions.items[i], "type");
        int64_t at_s = 0;

        if (!member_time(&conditions.items[i], "lastTransitionTime", &at_s, error))
            return false;
        workload->seen_s = max64(workload->seen_s, at_s);
        if (strcasecmp(member_text(&conditions.items[i], "status"), "True") != 0)
            continue;
        if (strcmp(type, "QuotaReserved") == 0 ||
            (strcmp(type, "Admitted") == 0 && !workload->start_s))
            workload->start_s = at_s;
        else if (strcmp(type, "Finished") == 0)
            workload->end_s = at_s;
    }
    if (!*workload->queue)
        workload->start_s = workload->end_s = 0;
    if (!workload->submit_s)
        workload->submit_s = workload->start_s;
    return true;
}

static const struct yaml *find_assignment(const struct yaml *object, const struct yaml *pod_set)
{
    struct yaml_items assignments = member_items(object, "status.admission.podSetAssignments");

    for (uint32_t i = 0; i < assignments.count; i++)
        if (member_is(&assignments.items[i], "name", member_text(pod_set, "name")))
            return &assignments.items[i];
    return NULL;
}

static const char *flavor_of(const struct kueue_workloads *workloads, const struct yaml *assignment)
{
    const struct yaml *flavors = member(assignment, "flavors");

    for (uint32_t i = 0; flavors && flavors->kind == YAML_MAP && i < flavors->count; i++)
        if (resource_is_accelerator(flavors->items[i].key, workloads->resources->gpu_resource))
            return member_text(&flavors->items[i], "");
    return "";
}

static int64_t times(int64_t amount, int64_t count, int64_t max)
{
    return count > 0 && amount > max / count ? max : amount * count;
}

/* An assignment's resourceUsage is already the total over its pods. */
static bool read_pod_set(struct kueue_workloads *workloads, const struct yaml *pod_set,
                         const struct yaml *assignment, struct kube_amounts *total, int64_t *count,
                         struct error *error)
{
    *count = 1;
    if (!member_whole(pod_set, "count", 0, INT32_MAX, count, error) ||
        !member_whole(assignment, "count", 0, INT32_MAX, count, error))
        return false;
    if (member(assignment, "resourceUsage"))
        return kube_amounts_read(workloads->resources, member(assignment, "resourceUsage"), total,
                                 error);
    if (!kube_pod_requests(workloads->resources, member(pod_set, "template.spec"), total, error))
        return false;
    total->mgpus = times(total->mgpus, *count, MAX_GPUS * GPU_MGPUS);
    total->host.microcpus = times(total->host.microcpus, *count, MAX_CPUS * CPU_MICROCPUS);
    total->host.memory_bytes = times(total->host.memory_bytes, *count, MAX_MEMORY_BYTES);
    return true;
}

static void add_amounts(struct kube_amounts *sum, struct kube_amounts more)
{
    sum->mgpus = min64(sum->mgpus + more.mgpus, MAX_GPUS * GPU_MGPUS);
    sum->host.microcpus =
        min64(sum->host.microcpus + more.host.microcpus, MAX_CPUS * CPU_MICROCPUS);
    sum->host.memory_bytes =
        min64(sum->host.memory_bytes + more.host.memory_bytes, MAX_MEMORY_BYTES);
}

static bool read_size(struct kueue_workloads *workloads, const struct yaml *object,
                      struct kueue_workload *workload, struct error *error)
{
    struct yaml_items pod_sets = member_items(object, "spec.podSets");
    int64_t largest_mgpus = 0, pod_mgpus = 0;
    bool are_alike = true;

    for (uint32_t i = 0; i < pod_sets.count; i++) {
        const struct yaml *assignment = find_assignment(object, &pod_sets.items[i]);
        const char *flavor = intern_copy(&workloads->texts, flavor_of(workloads, assignment));
        struct kube_amounts total;
        int64_t count;

        if (!read_pod_set(workloads, &pod_sets.items[i], assignment, &total, &count, error))
            return false;
        add_amounts(&workload->amounts, total);
        if (total.mgpus == 0 || count == 0)
            continue;
        if (largest_mgpus > 0 && flavor != workload->flavor)
            account_add(workloads->account, ACCOUNT_APPROXIMATED, workload->owner,
                        "a Workload that ran in several flavors goes to that of its largest part");
        if (total.mgpus > largest_mgpus)
            workload->flavor = flavor;
        are_alike &= total.mgpus % (count * GPU_MGPUS) == 0 &&
                     (largest_mgpus == 0 || total.mgpus / count == pod_mgpus);
        largest_mgpus = max64(largest_mgpus, total.mgpus);
        pod_mgpus = total.mgpus / count;
        workload->pods += count;
    }
    workload->pods = are_alike ? workload->pods : 0;
    return true;
}

bool kueue_workloads_add(struct kueue_workloads *workloads, const struct yaml *object,
                         struct error *error)
{
    struct kueue_workload workload = {
        .name = intern_copy(&workloads->texts, kube_name(object)),
        .namespace = intern_copy(&workloads->texts, kube_namespace(object)),
        .owner = intern_copy(&workloads->texts, owner_of(object)),
        .queue =
            intern_copy(&workloads->texts, member_text(object, "status.admission.clusterQueue")),
        .flavor = "",
        .place = object->place};
    const char *uid = member_text(object, "metadata.uid");

    if (!member_whole(object, "spec.priority", INT32_MIN, INT32_MAX, &workload.priority, error) ||
        !read_times(object, &workload, error) || !read_size(workloads, object, &workload, error))
        return false;
    if (!*uid)
        uid = arena_printf(&workloads->texts.arena, "%s/%s@%" PRId64, workload.namespace,
                           workload.name, workload.submit_s);
    if (member(object, "status.accumulatedPastExecutionTimeSeconds"))
        account_add(workloads->account, ACCOUNT_APPROXIMATED, workload.owner,
                    "only the last run of an evicted Workload is its work, since the replay makes "
                    "its own evictions");

    uint32_t id = intern_add_text(&workloads->uids, uid);
    workload.uid = workloads->uids.keys.items[id].bytes;
    workloads->last_s = max64(workloads->last_s, workload.seen_s);
    workloads->gpu_count += workload.amounts.mgpus > 0;
    if (id == workloads->all.count)
        vec_push(&workloads->all, workload);
    else if (workload.seen_s + (workload.end_s != 0) > workloads->all.items[id].seen_s)
        workloads->all.items[id] = workload;
    return true;
}

void kueue_workloads_free(struct kueue_workloads *workloads)
{
    intern_free(&workloads->uids);
    intern_free(&workloads->texts);
    free(workloads->all.items);
}

static bool take_workload(void *context, const struct file_record *record, struct error *error)
{
    return !kube_is(record, KUEUE_GROUP, "Workload") ||
           kueue_workloads_add(context, record->node, error);
}

static int compare_workloads(const void *left, const void *right)
{
    const struct kueue_workload *a = left, *b = right;

    return a->submit_s != b->submit_s ? (a->submit_s < b->submit_s ? -1 : 1)
                                      : strcmp(a->uid, b->uid);
}

static const char *const headings[] = {"name",   "job_name", "uid",   "namespace", "quota",
                                       "pool",   "priority", "gpus",  "workers",   "cpus",
                                       "memory", "submit",   "start", "end",       NULL};

/* A job has its owner's name, unless an earlier job has taken that. One that still runs ends at the
 * last time that the files name.
 */
static void add_row(const struct kueue_workload *workload, int64_t last_s, struct intern *names,
                    struct memory_table *rows)
{
    struct arena scratch = {0};
    bool is_new = intern_is_new(names, workload->owner);
    const char *cells[COUNT_OF(headings)] = {
        is_new ? workload->owner
               : arena_printf(&scratch, "%s/%s", workload->namespace, workload->name),
        workload->owner,
        workload->uid,
        workload->namespace,
        workload->queue,
        workload->flavor,
        arena_printf(&scratch, "%" PRId64, workload->priority),
        history_gpus_cell(&scratch, workload->amounts.mgpus),
        history_number_cell(&scratch, workload->pods, ""),
        arena_printf(&scratch, "%.6f",
                     (double)workload->amounts.host.microcpus / (double)CPU_MICROCPUS),
        arena_printf(&scratch, "%" PRId64 "B", workload->amounts.host.memory_bytes),
        history_time_cell(&scratch, workload->submit_s),
        history_time_cell(&scratch, workload->start_s),
        history_time_cell(&scratch,
                          workload->start_s && !workload->end_s ? last_s : workload->end_s),
    };

    memory_table_add(rows, workload->place, cells);
    arena_free(&scratch);
}

bool kueue_read_jobs(const struct file_list *files, struct job_history *history,
                     struct error *error)
{
    struct kube_resources resources = {.gpu_resource = history->gpu_resource};
    struct account account = {0};
    struct kueue_workloads workloads = {.resources = &resources, .account = &account};
    struct intern names = {0};
    bool ok = true;

    for (size_t i = 0; ok && i < files->files.count; i++)
        ok = site_read_file(&kueue_site, &files->files.items[i], take_workload, &workloads, error);
    if (workloads.all.count > 1)
        qsort(workloads.all.items, workloads.all.count, sizeof *workloads.all.items,
              compare_workloads);
    memory_table_add_columns(&history->rows, headings);
    for (size_t i = 0; ok && i < workloads.all.count; i++)
        add_row(&workloads.all.items[i], workloads.last_s, &names, &history->rows);
    intern_free(&names);
    intern_free(&resources.names);
    account_clear(&account);
    kueue_workloads_free(&workloads);
    return ok;
}

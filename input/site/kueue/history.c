/* The workload that replays a Kueue site's jobs, and the site's priorities. */
#include <inttypes.h>
#include <string.h>

#include "base/zone.h"
#include "input/site/kueue/importer.h"

static bool is_known(const struct kueue_importer *importer, const struct kueue_workload *workload)
{
    return importer->pools.count == 0 ||
           (kueue_quota_of(importer, workload->queue, false) &&
            (!*workload->flavor || kueue_pool_of(importer, workload->flavor) != NO_ID));
}

/* What the Workloads that can be replayed have in common. */
struct workload_survey {
    size_t count, unknown_count;
    int64_t first_s;
};

static struct workload_survey survey_workloads(struct kueue_importer *importer)
{
    const struct kueue_workloads *workloads = &importer->workloads;
    struct workload_survey survey = {.first_s = NEVER_S};

    for (size_t i = 0; i < workloads->all.count; i++) {
        const struct kueue_workload *workload = &workloads->all.items[i];

        if (!kueue_workload_is_replayed(workload))
            continue;
        if (!is_known(importer, workload)) {
            survey.unknown_count++;
            account_add(importer->account, ACCOUNT_WARNING, workload->owner,
                        "jobs that ran in queue %.100s and flavor %.100s are left out, because the "
                        "files give no quota for those; add `kubectl get clusterqueues -o yaml`",
                        workload->queue, workload->flavor);
            continue;
        }
        survey.count++;
        survey.first_s = min64(survey.first_s, workload->submit_s);
        priority_scale_add(&importer->priorities, workload->priority, 1);
        if (!workload->end_s)
            account_add(importer->account, ACCOUNT_APPROXIMATED, workload->owner,
                        "work that was still running ends at %s, the last moment that the files "
                        "describe",
                        date_rfc3339(NULL, workloads->last_s).text);
    }
    return survey;
}

/* Translate the names that differ in the scenario, and pass over the jobs of unknown queues. */
static void map_names(struct kueue_importer *importer, struct draft *entry, bool has_unknown)
{
    for (size_t i = 0; i < importer->config.owners.count; i++) {
        const struct kueue_owner *owner = &importer->config.owners.items[i];
        const struct site_quota *quota =
            owner->is_cohort ? NULL : kueue_quota_of(importer, owner->name, false);

        if (quota && strcmp(quota->name, owner->name) != 0)
            draft_text(draft_map(draft_map(entry, "map"), "quota"), owner->name, quota->name);
        if (quota && has_unknown)
            draft_text(draft_list(draft_map(entry, "where"), "quota"), NULL, owner->name);
    }
    for (size_t i = 0; i < importer->pools.count; i++) {
        const struct kueue_pool *pool = &importer->pools.items[i];

        if (strcmp(pool->name, pool->flavor) != 0)
            draft_text(draft_map(draft_map(entry, "map"), "pool"), pool->flavor, pool->name);
        if (has_unknown)
            draft_text(draft_list(draft_map(entry, "where"), "pool"), NULL, pool->flavor);
    }
}

/* Returns whether any Workload can be replayed. */
static bool add_workloads(struct kueue_importer *importer)
{
    struct workload_survey survey = survey_workloads(importer);

    if (survey.count == 0) {
        if (importer->workloads.all.count > 0)
            account_add(importer->account, ACCOUNT_LEFT_OUT, NULL,
                        "all the Workloads, since none of them ran on the GPUs of these queues");
        return false;
    }

    struct draft *entry =
        import_add_trace(importer->import, &importer->workload_files, kueue_site.name);
    import_set_span(importer->import,
                    (struct interval){survey.first_s, importer->workloads.last_s});
    map_names(importer, entry, survey.unknown_count > 0);
    if (importer->pools.count > 1)
        account_add(importer->account, ACCOUNT_APPROXIMATED, NULL,
                    "a job keeps the flavor in which it ran. To let Kueue choose, give the trace "
                    "`columns: {pool: none}`");
    account_add(importer->account, ACCOUNT_WARNING, NULL,
                "Kubernetes lists only the Workloads that still exist, so old, finished work may "
                "be missing. Save the output of " KUEUE_EXPORT_WORKLOADS
                " every day, and give all the files to --from");
    return true;
}

static bool is_renumbered(const struct priority_scale *scale)
{
    for (size_t i = 0; i < scale->priorities.count; i++)
        if (scale->priorities.items[i].value != scale->priorities.items[i].level)
            return true;
    return false;
}

static void write_threshold(struct kueue_importer *importer, const struct kueue_owner *owner)
{
    const struct site_quota *quota = kueue_quota_of(importer, owner->name, false);
    int64_t level = is_renumbered(&importer->priorities)
                        ? priority_scale_level(&importer->priorities, owner->threshold)
                        : max64(0, min64(owner->threshold, MAX_PRIORITY));

    if (!quota)
        return;
    draft_value(draft_map(quota->entry, "kueue"), "borrow_within_cohort",
                "{max_priority_threshold: %" PRId64 "}", level);
    if (level != owner->threshold)
        draft_value(kueue_site_entry(importer, quota->name), "threshold",
                    "{priority: %" PRId64 ", value: %" PRId64 "}", level, owner->threshold);
}

/* A scenario has only nine priorities, so a class that no job uses gets none, unless there are no
 * jobs at all. */
static void settle_priorities(struct kueue_importer *importer)
{
    const struct kueue_config *config = &importer->config;
    struct priority_scale *scale = &importer->priorities;
    struct draft *site = importer->import->for_export;

    for (size_t i = 0; i < config->classes.count; i++) {
        struct priority_class class = config->classes.items[i];

        if (!class.is_for_pods)
            draft_whole(draft_map(site, "priority_classes"), class.name, class.value);
        if (!class.is_for_pods && !importer->import->trace)
            priority_scale_add(scale, class.value, 0);
    }
    for (size_t i = 0; i < config->owners.count; i++)
        if (config->owners.items[i].policy.has_threshold)
            priority_scale_separate(scale, config->owners.items[i].threshold + 1);
    priority_scale_settle(scale, importer->account);
    for (size_t i = 0; is_renumbered(scale) && i < scale->priorities.count; i++)
        draft_whole(draft_map(site, "priorities"),
                    arena_printf(site->arena, "%d", scale->priorities.items[i].level),
                    scale->priorities.items[i].value);
    for (size_t i = 0; i < config->owners.count; i++)
        if (config->owners.items[i].policy.has_threshold)
            write_threshold(importer, &config->owners.items[i]);
    if (importer->import->trace)
        priority_scale_write_map(scale, importer->import->trace);
}

bool kueue_import_history(struct kueue_importer *importer, struct error *error)
{
    struct import *import = importer->import;
    bool uses_tables = !add_workloads(importer) && import->tables.files.count > 0;

    if (uses_tables && !kueue_import_tables(importer, error))
        return false;
    settle_priorities(importer);
    if (uses_tables)
        kueue_map_classes(importer);
    for (size_t i = 0; import->trace && importer->pools.count > 1 && i < importer->pools.count; i++)
        draft_text(draft_list(import->trace, "pool"), NULL, importer->pools.items[i].name);
    return true;
}

bool kueue_import_workloads_alone(struct kueue_importer *importer, struct error *error)
{
    struct import *import = importer->import;

    if (!add_workloads(importer)) {
        if (importer->workloads.all.count > 0 && importer->config.resources.names.keys.count > 0 &&
            importer->workloads.gpu_count == 0)
            return import_refuse_no_accelerator(import, &importer->config.resources.names, error);
        return error_at(error, import_place(import),
                        "these Kueue files have no ClusterQueue, and no Workload that ran on GPUs; "
                        "add the output of `kubectl get clusterqueues,cohorts,resourceflavors,"
                        "localqueues -A -o yaml`");
    }
    draft_value(draft_map(import->trace, "columns"), "pool", "none");
    settle_priorities(importer);
    return import_quotas_from_use(import, 0, error);
}

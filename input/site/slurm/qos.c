/* Each QOS becomes a row of `scheduler.qos`. */
#include <inttypes.h>
#include <string.h>

#include "input/site/slurm/caps.h"

static struct draft *add_row(const struct slurm_importer *importer, const char *name)
{
    struct draft *row = draft_row(importer->scheduler, "qos");

    draft_text(row, "name", name);
    return row;
}

const char *slurm_need_qos(struct slurm_importer *importer, const char *name)
{
    if (!intern_is_new(&importer->qos_names, name))
        return name;
    add_row(importer, name);
    account_add(importer->account, ACCOUNT_WARNING, name,
                "no file describes this QOS, so it has no priority and no limits. Add the output "
                "of `sacctmgr -P show qos`");
    return name;
}

static void import_limits(struct slurm_importer *importer, struct slurm_entry *qos,
                          struct draft *row)
{
    const struct {
        const char *group;
        const char *const *resources, *const *jobs;
    } scopes[] = {
        {"total", WORDS("GrpTRES"), WORDS("GrpJobs")},
        {"per_user", WORDS("MaxTRESPerUser", "MaxTRESPU"), WORDS("MaxJobsPerUser", "MaxJobsPU")},
        {"per_account", WORDS("MaxTRESPerAccount", "MaxTRESPA"),
         WORDS("MaxJobsPerAccount", "MaxJobsPA")},
        {"per_job", WORDS("MaxTRESPerJob", "MaxTRES"), NULL}};

    for (size_t i = 0; i < COUNT_OF(scopes); i++) {
        struct slurm_entry *items =
            slurm_items(importer, slurm_whole_field(importer, qos, scopes[i].resources));
        struct slurm_caps caps = caps_read(importer, items,
                                           scopes[i].jobs ? slurm_field(qos, scopes[i].jobs)
                                                          : slurm_field(items, WORDS("node")),
                                           qos->name);

        if (!caps_are_empty(caps))
            caps_write(caps, draft_map(row, scopes[i].group), scopes[i].jobs ? "jobs" : "nodes");
        slurm_account_unread(
            importer, items, qos->name,
            arena_printf(&importer->files.arena, "a QOS's %s on ", scopes[i].resources[0]),
            NO_WORDS);
    }

    int64_t most_s = slurm_time_s(
        importer, slurm_whole_field(importer, qos, WORDS("MaxWall", "MaxWallDurationPerJob")));
    if (most_s > 0 && importer->enforces_limits)
        draft_duration(row, "max_time", most_s);
}

static void import_preemption(struct slurm_importer *importer, struct slurm_entry *qos,
                              struct draft *row)
{
    const struct slurm_entry *victims =
        slurm_items(importer, slurm_whole_field(importer, qos, WORDS("Preempt")));
    const char *mode = slurm_text(importer, qos, "PreemptMode");
    const struct slurm_field *grace = slurm_field(qos, WORDS("GraceTime"));
    int64_t grace_s = grace && strchr(grace->value, ':') ? slurm_time_s(importer, grace)
                                                         : slurm_whole(importer, grace);
    int64_t exempt_s = slurm_time_s(importer, slurm_field(qos, WORDS("PreemptExemptTime")));

    for (size_t i = 0; i < victims->fields.count; i++) {
        const char *name = victims->fields.items[i].key;

        if (strcmp(name, qos->name) == 0)
            account_add(importer->account, ACCOUNT_LEFT_OUT, name, "a QOS that preempts itself");
        else
            draft_text(draft_list(row, "preempt"), NULL, slurm_need_qos(importer, name));
    }
    if (slurm_list_has(mode, "cancel") || slurm_list_has(mode, "requeue"))
        draft_value(row, "preempt_mode", slurm_list_has(mode, "cancel") ? "cancel" : "requeue");
    if (slurm_list_has(mode, "suspend") || slurm_list_has(mode, "within"))
        account_add(importer->account, ACCOUNT_APPROXIMATED, qos->name,
                    "a QOS's PreemptMode SUSPEND or WITHIN is replaced by the cluster's mode");
    if (grace_s > 0)
        draft_duration(row, "grace", min64(grace_s, MAX_TIME_S));
    if (exempt_s != NOT_SET)
        draft_duration(row, "min_runtime", exempt_s);
}

static void import_one(struct slurm_importer *importer, struct slurm_entry *qos, struct draft *row)
{
    int64_t priority = slurm_whole(importer, slurm_field(qos, WORDS("Priority"))), factor_ppm = PPM;
    const struct slurm_field *factor = slurm_field(qos, WORDS("UsageFactor"));
    struct slurm_entry *flags = slurm_items(importer, slurm_field(qos, WORDS("Flags")));

    slurm_whole_field(importer, qos, WORDS("Name"));
    if (priority > 0)
        draft_whole(row, "priority", priority);
    import_preemption(importer, qos, row);
    if (factor && !value_scaled(factor->value, PPM, PPM, &factor_ppm, &(struct error){0}))
        slurm_refuse(importer, factor, "a number such as 0.5; correct it");
    if (factor_ppm != PPM)
        draft_value(row, "usage_factor", "%.12g", (double)factor_ppm / PPM);
    if (slurm_field(flags, WORDS("OverPartQOS")))
        draft_value(row, "over_partition", "true");
    import_limits(importer, qos, row);
    slurm_account_unread(importer, flags, qos->name, "a QOS's flag ", WORDS("DenyOnLimit"));
    slurm_account_unread(importer, qos, qos->name, "a QOS's ", WORDS("Description", "Descr", "ID"));
    account_add(importer->account, ACCOUNT_EXACT, qos->name,
                "a QOS's priority, preemption, usage factor, and limits on running jobs");
}

void slurm_import_qos(struct slurm_importer *importer)
{
    const struct slurm_entries *all = &importer->files.lists[LIST_QOS];
    const struct intern *used = &importer->history.terms.qos_names;
    struct draft **rows = arena_alloc(&importer->files.arena, all->count, sizeof *rows);

    for (size_t i = 0; i < all->count; i++)
        if (intern_is_new(&importer->qos_names, all->items[i]->name))
            rows[i] = add_row(importer, all->items[i]->name);
    for (size_t i = 0; i < all->count; i++)
        if (rows[i])
            import_one(importer, all->items[i], rows[i]);
    for (size_t i = 0; i < used->keys.count; i++)
        slurm_need_qos(importer, used->keys.items[i].bytes);
}

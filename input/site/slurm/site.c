/* Slurm as a site. Its jobs are sacct's output, which is a format of trace in its own right. */
#include "input/site/slurm/export.h"
#include "input/site/slurm/importer.h"

static bool survey_history(struct slurm_importer *importer)
{
    struct import *import = importer->import;
    struct trace_survey *history = &importer->history;
    const char *path;

    if (import->tables.files.count == 0)
        return true;
    import_add_trace(import, &import->tables, NULL);

    const struct yaml *entry = import_trace_entry(import, &path, importer->error);
    history->optional_keys = LABEL_KEYS;
    if (!entry || !survey_take(history, path, entry, importer->error))
        return false;

    int64_t first = history->submits.items[0].at_s;
    if (job_time_is_dated(first))
        import_set_span(import, (struct interval){first - DATED_S, history->last_end - DATED_S});
    account_add(importer->account, ACCOUNT_APPROXIMATED, NULL,
                "only a requeued job's last run is its work, since the evictions are simulated; "
                "fair-share usage begins at 0; and jobs with no GPUs are left out");
    if (!job_keys_have(history->given, JOB_MAX_RUNTIME))
        account_add(importer->account, ACCOUNT_WARNING, NULL,
                    "the jobs have no time limits, which backfill plans with; export sacct's "
                    "Timelimit too");
    if (!job_keys_have(history->given, JOB_QOS) || !job_keys_have(history->given, JOB_PARTITION))
        account_add(importer->account, ACCOUNT_WARNING, NULL,
                    "the jobs have no QOS or no partition, so they take the default; export "
                    "sacct's QOS and Partition too");
    return true;
}

static bool import_all(struct slurm_importer *importer)
{
    struct import *import = importer->import;
    const struct slurm_entries *settings = &importer->files.lists[LIST_SETTINGS];

    if (!slurm_files_read(&importer->files, &import->files, importer->account, importer->error) ||
        !survey_history(importer))
        return false;
    importer->settings = settings->count > 0 ? settings->items[0] : NULL;
    draft_value(importer->scheduler, "kind", "slurm");
    if (!slurm_import_nodes(importer))
        return false;
    slurm_import_settings(importer);
    slurm_import_qos(importer);
    slurm_import_partitions(importer);
    slurm_import_accounts(importer);
    return !importer->has_failed && import_nest_quotas(import, importer->error);
}

static bool import_site(struct import *import, struct error *error)
{
    struct slurm_importer importer = {.import = import,
                                      .account = &import->account,
                                      .scheduler = draft_map(import->scenario, "scheduler"),

                                      .error = error};
    bool ok = import_all(&importer);

    slurm_files_free(&importer.files);
    survey_free(&importer.history);
    intern_free(&importer.node_names);
    intern_free(&importer.pool_names);
    intern_free(&importer.qos_names);
    free(importer.nodes.items);
    free(importer.pools.items);
    return ok;
}

const struct site slurm_site = {
    .name = "slurm",
    .title = "Slurm",
    .export_hint = "run `sacct -a -X -D -P -S DATE -o JobID,User,Account,Partition,QOS,State,"
                   "Submit,Eligible,Start,End,Timelimit,NNodes,ReqTRES,AllocTRES`, or the manual's "
                   "`scontrol` and `sacctmgr` commands",
    .claims_text = slurm_claims_text,
    .import = import_site,
    .target = &slurm_target,
};

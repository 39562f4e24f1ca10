/* Alibaba PAI as a site: which files are its own, and the order of its import. */
#include "base/zone.h"
#include "input/site/pai/answers.h"
#include "input/site/pai/export.h"
#include "input/site/pai/history.h"
#include "input/site/pai/importer.h"

/* Where only services are known, the replay is this long. */
#define SPAN_WITHOUT_JOBS_S WEEK_S

static enum claim claims_record(const struct file_record *record)
{
    return pai_kind_of(record) == PAI_UNKNOWN ? CLAIM_NONE : CLAIM_OWN;
}

void pai_warn_of_unknown_quota(struct pai_importer *importer, const char *file, const char *id)
{
    account_add(
        importer->account, ACCOUNT_WARNING, file,
        "the work in %.100s is left out, because no file has a quota with that id and with "
        "GPUs; export it with `aliyun paistudio get-quota --quota-id %.100s --verbose true`",
        id, id);
}

/* Translate the ids of the quotas, and pass over the jobs of those that are not in the tree. */
static void map_quotas(struct pai_importer *importer, struct draft *entry)
{
    struct import *import = importer->import;
    const struct dlc_jobs *jobs = &importer->answers.jobs;
    struct draft *names = draft_map(draft_map(entry, "map"), "quota");
    struct intern seen = {0};
    struct arena scratch = {0};
    bool has_unknown = false;

    for (const struct pai_job *job = jobs->all.items; job < jobs->all.items + jobs->all.count;
         job++) {
        const struct site_quota *quota = import_find_quota(import, job->quota);
        const char *hardware = pai_job_hardware(job, &scratch);

        if (!quota && job->mgpus > 0)
            pai_warn_of_unknown_quota(importer, job->place.file, job->quota);
        has_unknown |= !quota && job->mgpus > 0;
        if (quota && intern_is_new(&seen, hardware)) {
            draft_text(names, quota->id, quota->name);
            if (importer->pools.count > 1)
                pai_write_pools_of(importer, quota->id, job->gpu_type,
                                   draft_map(draft_map(entry, "map"), "pool"), hardware);
        }
        arena_clear(&scratch);
    }
    if (importer->pools.count > 1)
        draft_value(draft_map(entry, "columns"), "pool", "hardware");
    for (const struct draft *name = names->first; has_unknown && name; name = name->next)
        draft_text(draft_list(draft_map(entry, "where"), "quota"), NULL, name->key);
    intern_free(&seen);
    arena_free(&scratch);
}

static bool has_work_to_replay(struct pai_importer *importer)
{
    const struct dlc_jobs *jobs = &importer->answers.jobs;

    for (const struct pai_job *job = jobs->all.items; job < jobs->all.items + jobs->all.count;
         job++)
        if (job->mgpus > 0 && job->start_s &&
            (importer->quota_count == 0 || import_find_quota(importer->import, job->quota)))
            return true;
    for (const struct pai_job *job = jobs->all.items; job < jobs->all.items + jobs->all.count;
         job++)
        if (job->mgpus > 0 && job->start_s)
            pai_warn_of_unknown_quota(importer, job->place.file, job->quota);
        else
            account_add(importer->account, ACCOUNT_LEFT_OUT, job->id,
                        "jobs that have no GPUs, or that never ran");
    return false;
}

static void account_for_history(struct pai_importer *importer)
{
    const struct dlc_jobs *jobs = &importer->answers.jobs;

    account_add(
        importer->account, ACCOUNT_EXACT, NULL,
        "the jobs' and notebooks' GPUs, users, priorities, time limits and use of idle resources");
    account_add(
        importer->account, ACCOUNT_APPROXIMATED, NULL,
        "a job holds its GPUs from GmtRunningTime to GmtFinishTime, with any restarts. The "
        "time in which its pods were prepared counts as waiting, and a job that PAI preempted "
        "lasts only as long as it ran");
    for (const struct pai_job *job = jobs->all.items; job < jobs->all.items + jobs->all.count;
         job++)
        if (job->mgpus > 0 && job->start_s && !job->end_s)
            account_add(
                importer->account, ACCOUNT_APPROXIMATED, job->id,
                "work that was still running ends at %s, the last moment that the files describe",
                date_rfc3339(NULL, importer->span.to_s).text);
}

static void add_history(struct pai_importer *importer)
{
    struct import *import = importer->import;
    struct draft *entry = import_add_trace(import, &importer->answers.history_files, pai_site.name);

    import_set_span(import, importer->span);
    if (importer->quota_count > 0)
        map_quotas(importer, entry);
    else
        draft_value(draft_map(entry, "columns"), "quota", "quota_name");
    import_add_readings(import, &importer->answers.metric_files,
                        "export them with `aliyun pai-dlc get-job-metrics` and `aliyun pai-dsw "
                        "get-instance-metrics`");
    if (importer->answers.metric_files.files.count > 0)
        account_add(importer->account, ACCOUNT_APPROXIMATED, NULL,
                    "a job's utilization is the mean of those of its pods that have a reading");
    account_for_history(importer);
}

/* With no jobs, any services run for a week from the latest change to one of them. */
static bool choose_span_without_jobs(struct pai_importer *importer, struct error *error)
{
    const struct pai_set *services = &importer->answers.sets[PAI_SERVICE];
    int64_t from_s = 0;

    for (size_t i = 0; i < services->records.count; i++) {
        int64_t created_s = 0;

        if (!member_time(&services->records.items[i], "CreateTime", &created_s, error))
            return false;
        from_s = max64(from_s, created_s);
    }
    if (from_s)
        draft_value(importer->import->scenario, "start", "%s", date_rfc3339(NULL, from_s).text);
    importer->span = (struct interval){from_s, from_s + SPAN_WITHOUT_JOBS_S};
    if (services->records.count > 0)
        account_add(
            importer->account, ACCOUNT_WARNING, NULL,
            "the files hold no DLC jobs or notebooks to replay, so any services run alone, for "
            "a week; export the jobs with `aliyun pai-dlc list-jobs`");
    return true;
}

static bool import_all(struct pai_importer *importer, struct error *error)
{
    struct import *import = importer->import;
    int64_t service_mgpus;

    if (!pai_answers_read(&importer->answers, &import->files, importer->account, error))
        return false;
    pai_check_pages(&importer->answers, importer->account);
    if ((importer->answers.sets[PAI_QUOTA].records.count > 0 &&
         !pai_import_quotas(importer, error)) ||
        !pai_history_settle(&importer->answers, importer->account, &importer->span, error))
        return false;
    importer->span.to_s = max64(importer->span.to_s, importer->span.from_s + 1);
    if (has_work_to_replay(importer))
        add_history(importer);
    else if (importer->quota_count == 0)
        return error_at(
            error, import_place(import),
            "this PAI export has no quotas, and no job that ran on the GPUs of a quota; "
            "export the quotas with `aliyun paistudio list-quotas --resource-type "
            "Lingjun --verbose true`, and give both to --from");
    else if (!choose_span_without_jobs(importer, error))
        return false;
    return pai_import_services(importer, &service_mgpus, error) &&
           (importer->quota_count > 0 || import_quotas_from_use(import, service_mgpus, error));
}

static bool import_site(struct import *import, struct error *error)
{
    struct pai_importer importer = {.import = import, .account = &import->account};
    bool ok = import_all(&importer, error);

    pai_answers_free(&importer.answers);
    free(importer.pools.items);
    return ok;
}

const struct site pai_site = {
    .name = "pai",
    .title = "Alibaba PAI",
    .export_hint = "run `quotasim-gather-pai`, or `aliyun paistudio list-quotas`, `aliyun pai-dlc "
                   "list-jobs --start-time TIME` and the manual's other commands",
    .lists = pai_lists,
    .claims_record = claims_record,
    .import = import_site,
    .read_jobs = pai_read_jobs,
    .read_readings = pai_read_readings,
    .target = &pai_target,
};

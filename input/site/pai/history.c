#include "input/site/pai/history.h"

#include <inttypes.h>

#include "base/zone.h"
#include "input/site/history_cells.h"

/* The history begins with the first DLC job, because DLC lists the jobs of a requested period,
 * while a notebook's sessions can go much further back. Work outside the quotas is not counted for
 * this. */
static struct interval find_span(const struct pai_answers *answers)
{
    int64_t first_s[2] = {NEVER_S, NEVER_S}, last_s = answers->window.to_s;

    for (size_t i = 0; i < answers->jobs.all.count; i++) {
        const struct pai_job *job = &answers->jobs.all.items[i];

        if (job->submit_s && job->quota)
            first_s[job->is_notebook] = min64(first_s[job->is_notebook], job->submit_s);
        last_s = max64(last_s, job->seen_s);
    }
    if (answers->window.from_s)
        return (struct interval){answers->window.from_s, last_s};

    int64_t from_s = first_s[0] < NEVER_S ? first_s[0] : first_s[1];
    return from_s < NEVER_S ? (struct interval){from_s, last_s} : (struct interval){0};
}

static int compare_jobs(const void *left, const void *right)
{
    const struct pai_job *a = left, *b = right;

    return a->submit_s != b->submit_s ? (a->submit_s < b->submit_s ? -1 : 1) : strcmp(a->id, b->id);
}

static bool has_row(const struct pai_job *job, struct account *account)
{
    if (!job->quota)
        account_add(account, ACCOUNT_LEFT_OUT, job->id,
                    "jobs and notebooks on public resources, outside the quotas");
    else if (!job->has_gpus)
        account_add(account, ACCOUNT_WARNING, job->id,
                    "the record does not say how many GPUs this job has, so it is left out; export "
                    "it with `aliyun pai-dlc get-job` or `aliyun pai-dsw get-instance`");
    return job->quota && job->has_gpus;
}

/* A notebook's record may give only the id of its quota, where a job's gives the name too. */
static void share_quota_names(struct dlc_jobs *jobs)
{
    struct intern ids = {0};
    VEC(const char *) names = {0};

    for (struct pai_job *job = jobs->all.items; job < jobs->all.items + jobs->all.count; job++)
        if (job->quota_name && intern_add_text(&ids, job->quota) == names.count)
            vec_push(&names, job->quota_name);
    for (struct pai_job *job = jobs->all.items; job < jobs->all.items + jobs->all.count; job++) {
        uint32_t id = intern_find_text(&ids, job->quota);

        job->quota_name = id < names.count ? names.items[id] : job->quota;
    }
    intern_free(&ids);
    free((void *)names.items);
}

bool pai_history_settle(struct pai_answers *answers, struct account *account, struct interval *span,
                        struct error *error)
{
    struct dlc_jobs *jobs = &answers->jobs;
    size_t kept = 0;

    vec_reserve(&jobs->all, 1);
    if (!pai_add_sessions(answers, account, error))
        return false;
    *span = find_span(answers);
    qsort(jobs->all.items, jobs->all.count, sizeof *jobs->all.items, compare_jobs);
    for (size_t i = 0; i < jobs->all.count; i++)
        if (has_row(&jobs->all.items[i], account))
            jobs->all.items[kept++] = jobs->all.items[i];
    jobs->all.count = kept;
    share_quota_names(jobs);
    return true;
}

const char *pai_job_hardware(const struct pai_job *job, struct arena *arena)
{
    return job->gpu_type ? arena_printf(arena, "%s/%s", job->quota, job->gpu_type) : job->quota;
}

static const char *const headings[] = {
    "name",   "display_name", "module",       "quota",          "quota_name", "hardware", "user",
    "status", "priority",     "gpus",         "workers",        "spot",       "submit",   "start",
    "end",    "max_runtime",  "idle_timeout", "idle_threshold", "cpus",       "memory",   NULL};

/* A job that is still running ends when the export was made. */
static void add_row(const struct dlc_jobs *jobs, const struct pai_job *job, int64_t exported_s,
                    struct memory_table *rows, struct arena *scratch)
{
    const char *cells[COUNT_OF(headings)] = {
        job->id,
        job->name,
        job->is_notebook ? "DSW" : "DLC",
        job->quota,
        job->quota_name,
        pai_job_hardware(job, scratch),
        dlc_user(jobs, job),
        job->status,
        history_number_cell(scratch, job->priority, ""),
        history_gpus_cell(scratch, job->mgpus),
        history_number_cell(scratch, job->workers, ""),
        job->spot,
        history_time_cell(scratch, job->submit_s),
        history_time_cell(scratch, job->start_s),
        history_time_cell(scratch, job->start_s && !job->end_s ? exported_s : job->end_s),
        history_number_cell(scratch, job->max_runtime_min, "m"),
        history_number_cell(scratch, job->idle_timeout_min, "m"),
        history_number_cell(scratch, job->idle_percent, ""),
        history_number_cell(scratch, job->host.microcpus / (CPU_MICROCPUS / 1000), "m"),
        history_number_cell(scratch, job->host.memory_bytes, "B"),
    };

    memory_table_add(rows, job->place, cells);
    arena_clear(scratch);
}

/* `init` gives the whole account. A run repeats only what it says of jobs that have no row. */
bool pai_read_jobs(const struct file_list *files, struct job_history *history, struct error *error)
{
    struct pai_answers answers = {0};
    struct account account = {0};
    struct arena scratch = {0};
    struct interval span;
    bool ok = pai_answers_read(&answers, files, &account, error);
    size_t listed = answers.jobs.all.count;

    ok = ok && pai_history_settle(&answers, &account, &span, error);
    memory_table_add_columns(&history->rows, headings);
    for (size_t i = 0; ok && i < answers.jobs.all.count; i++) {
        add_row(&answers.jobs, &answers.jobs.all.items[i], span.to_s, &history->rows, &scratch);
        listed -= !answers.jobs.all.items[i].is_notebook;
    }
    if (ok && listed > 0)
        vec_push(&history->notes,
                 (struct note){
                     false,
                     arena_printf(
                         &history->rows.arena,
                         "%zu DLC job%s left out, for being outside the quotas or of unknown size",
                         listed, listed == 1 ? " is" : "s are")});
    if (ok && history->rows.all.count == 0)
        ok = error_at(error, (struct place){.file = files->files.items[0].path},
                      "there are no PAI jobs or notebooks of any quota here; export them with "
                      "`aliyun pai-dlc list-jobs`");
    arena_free(&scratch);
    account_clear(&account);
    pai_answers_free(&answers);
    return ok;
}

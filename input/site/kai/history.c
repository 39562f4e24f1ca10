/* The jobs of a KAI cluster as a table, and the scenario's entry that replays that table. */
#include <inttypes.h>
#include <string.h>

#include "base/zone.h"
#include "input/site/history_cells.h"
#include "input/site/kai/importer.h"
#include "input/site/priorities.h"

/* The column `placement` is what decides a job's pools. The entry's `map` translates it. */
static const char *const headings[] = {"name",        "uid",    "pod",     "namespace", "quota",
                                       "placement",   "module", "user",    "status",    "priority",
                                       "preemptible", "gpus",   "workers", "cpus",      "memory",
                                       "submit",      "start",  "end",     NULL};

static const char *placement_of(const struct kai_job *job, struct arena *arena)
{
    return job->pools ? job->pools : arena_printf(arena, "pools of %s", job->queue);
}

static void add_row(const struct kai_job *job, struct memory_table *rows, struct arena *scratch)
{
    const char *cells[COUNT_OF(headings)] = {
        job->name,
        job->id,
        job->pod,
        job->namespace,
        job->queue,
        placement_of(job, scratch),
        module_names[job->module],
        job->user,
        job->status,
        arena_printf(scratch, "%" PRId32, job->priority),
        job->is_preemptible ? "true" : "false",
        history_gpus_cell(scratch, job->amounts.mgpus),
        history_number_cell(scratch, job->workers, ""),
        arena_printf(scratch, "%.16g", (double)job->amounts.host.microcpus / (double)CPU_MICROCPUS),
        arena_printf(scratch, "%" PRId64 "B", job->amounts.host.memory_bytes),
        history_time_cell(scratch, job->submit_s),
        history_time_cell(scratch, job->start_s),
        history_time_cell(scratch, job->end_s),
    };

    memory_table_add(rows, job->place, cells);
    arena_clear(scratch);
}

/* The order of the rows must not depend on the order of the files. */
static int compare_jobs(const void *left, const void *right)
{
    const struct kai_job *a = left, *b = right;

    if (a->submit_s != b->submit_s)
        return a->submit_s < b->submit_s ? -1 : 1;

    int order = strverscmp(a->name, b->name);
    order = order ? order : strcmp(a->queue, b->queue);
    return order ? order : (a->start_s > b->start_s) - (a->start_s < b->start_s);
}

/* `init` gives the whole account. A run repeats only how many jobs could not be sized. */
bool kai_read_history(const struct kai_source *source, const struct file_list *files,
                      struct job_history *history, struct error *error)
{
    struct account account = {0};
    struct kai_cluster cluster = {.account = &account,
                                  .resources.gpu_resource = history->gpu_resource};
    struct arena scratch = {0};
    bool ok = source->read(&cluster, files, error) &&
              (cluster.jobs.count > 0 ||
               error_at(error, (struct place){.file = files->files.items[0].path},
                        "there are no GPU jobs of any queue here; export the job history again"));

    memory_table_add_columns(&history->rows, headings);
    if (ok)
        qsort(cluster.jobs.items, cluster.jobs.count, sizeof *cluster.jobs.items, compare_jobs);
    for (size_t i = 0; ok && i < cluster.jobs.count; i++)
        add_row(&cluster.jobs.items[i], &history->rows, &scratch);
    if (cluster.unsized_jobs > 0)
        vec_push(&history->notes,
                 (struct note){false, arena_printf(&history->rows.arena,
                                                   "jobs that are left out for being of unknown "
                                                   "size: %zu",
                                                   cluster.unsized_jobs)});
    arena_free(&scratch);
    kai_cluster_free(&cluster);
    account_clear(&account);
    return ok;
}

/* What the entry needs to know of all the jobs. */
struct job_survey {
    struct priority_scale priorities;
    struct intern queues, placements;
    struct draft *map; /* the entry's `map` */
    int64_t first_s;
    size_t runs;
    bool has_unknown_queue;
};

static const struct site_quota *quota_of(const struct kai_importer *importer, const char *queue_id)
{
    const struct kai_queue *queue = kai_cluster_find_queue(&importer->cluster, queue_id);

    return queue ? import_find_quota(importer->import, queue->quota_id) : NULL;
}

static void map_placement(const struct kai_importer *importer, const struct kai_job *job,
                          const char *placement, struct draft *map)
{
    uint32_t pools[MAX_POOLS];
    size_t count = kai_pools_of_job(importer, job, pools);

    for (size_t i = 0; i < count; i++)
        draft_text(count > 1 ? draft_list(map, placement) : map, count > 1 ? NULL : placement,
                   kai_pool_name(importer, pools[i]));
}

static void survey_job(struct kai_importer *importer, const struct kai_job *job,
                       struct job_survey *survey, struct arena *scratch)
{
    const struct site_quota *quota = quota_of(importer, job->queue);

    if (!quota && importer->cluster.queues.count > 0) {
        survey->has_unknown_queue = true;
        account_add(importer->account, ACCOUNT_WARNING, job->place.file,
                    "the jobs in %.100s are left out, because no file has that quota; export it "
                    "with %s",
                    job->queue, importer->source->queues_command);
        return;
    }
    survey->first_s = min64(survey->first_s, job->submit_s);
    survey->runs += job->start_s != 0;
    priority_scale_add(&survey->priorities, job->priority, 1);
    if (quota && intern_is_new(&survey->queues, job->queue) && strcmp(quota->name, job->queue) != 0)
        draft_text(draft_map(survey->map, "quota"), job->queue, quota->name);
    if (importer->pool_mgpus.count > 1 &&
        intern_is_new(&survey->placements, placement_of(job, scratch)))
        map_placement(importer, job, placement_of(job, scratch), draft_map(survey->map, "pool"));
    arena_clear(scratch);
}

static void write_entry(struct kai_importer *importer, struct job_survey *survey)
{
    struct import *import = importer->import;
    struct draft *entry =
        import_add_trace(import, &importer->cluster.history_files, import->site->name);

    import_set_span(import, (struct interval){survey->first_s, importer->cluster.exported_s});
    draft_value(entry, "on_preempt", "requeue");
    if (importer->pool_mgpus.count > 1)
        draft_value(draft_map(entry, "columns"), "pool", "placement");
    if (survey->map->first) {
        survey->map->key = "map";
        draft_append(entry, survey->map);
    }
    priority_scale_settle(&survey->priorities, importer->account);
    priority_scale_write_map(&survey->priorities, entry);
    for (size_t i = 0; survey->has_unknown_queue && i < survey->queues.keys.count; i++)
        draft_text(draft_list(draft_map(entry, "where"), "quota"), NULL,
                   survey->queues.keys.items[i].bytes);
    import_add_readings(import, &importer->cluster.reading_files, importer->source->readings_hint);
    account_add(importer->account, ACCOUNT_EXACT, NULL,
                "the jobs' GPUs, pods, CPUs and memory, and whether they are preemptible");
    account_add(importer->account, ACCOUNT_APPROXIMATED, NULL, "%s", importer->source->job_times);
    account_add(importer->account, ACCOUNT_APPROXIMATED, NULL,
                "an evicted job starts again from its beginning, since no export says how often it "
                "writes a checkpoint");
}

void kai_import_history(struct kai_importer *importer)
{
    struct job_survey survey = {.map = draft_create(&importer->import->arena), .first_s = NEVER_S};
    struct arena scratch = {0};
    size_t count = importer->cluster.jobs.count;

    for (size_t i = 0; i < count; i++)
        survey_job(importer, &importer->cluster.jobs.items[i], &survey, &scratch);
    if (survey.runs > 0)
        write_entry(importer, &survey);
    else if (count > 0)
        account_add(importer->account, ACCOUNT_LEFT_OUT, NULL, "jobs that never ran");
    priority_scale_free(&survey.priorities);
    intern_free(&survey.queues);
    intern_free(&survey.placements);
    arena_free(&scratch);
}

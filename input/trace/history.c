#include "input/trace/history.h"

#include <math.h>
#include <string.h>

#include "base/memory_limit.h"
#include "input/host.h"
#include "input/trace/reader/filter.h"
#include "input/trace/reader/lookup.h"
#include "input/trace/reader/row_times.h"
#include "input/trace/reader/window.h"

enum { MAX_ID_BYTES = 256 };
/* The memory that a usual id takes, and how often the memory that is needed is checked. */
enum { ID_BYTES = 96, ROWS_PER_CHECK = 1 << 15 };

/* The same id in two clusters is two jobs. The key that is kept begins with the id and a NUL. */
static uint32_t number_id(struct intern *ids, const char *id, size_t length, const char *cluster)
{
    char key[2 * MAX_ID_BYTES + 1];
    char *end = mempcpy(key, id, length < MAX_ID_BYTES ? length : MAX_ID_BYTES);

    if (cluster) {
        *end++ = '\0';
        end = mempcpy(end, cluster, strnlen(cluster, MAX_ID_BYTES));
    }
    return intern_add(ids, key, (size_t)(end - key));
}

/* Exports that are joined need not all have a column of clusters. A row that names no cluster is
 * taken to be of the first one that is named, so both give NULL.
 */
static const char *other_cluster(struct trace_history *history, const char *cluster)
{
    return cluster && *cluster && intern_add_text(&history->clusters, cluster) > 0 ? cluster : NULL;
}

/* A utilization that the entry or a column gives comes before one that the format can work out. */
static bool wants_readings(const struct trace_reader *reader)
{
    return reader->format->busy_mgpus && !reader_has_default(reader, JOB_UTILIZATION) &&
           !reader_has(reader, JOB_UTILIZATION) &&
           !yaml_get(yaml_get(reader->request->entry, "columns"), "utilization");
}

/* A reading is of a whole GPU, so it says nothing about a job that has only a share of one. */
static bool read_busy_share(struct trace_reader *reader, const struct logged_run *run,
                            double *share)
{
    int64_t busy_mgpus;

    if (run->fate != FATE_USED || run->mgpus % GPU_MGPUS != 0 || !wants_readings(reader) ||
        !reader->format->busy_mgpus(reader, &busy_mgpus))
        return false;
    *share = (double)busy_mgpus / (double)run->mgpus;
    return true;
}

/* The steps of a run follow its row. Each adds its own use of the GPUs, for as long as it lasted.
 */
static void add_step(struct trace_reader *reader, struct logged_run *run, bool *has_step_reading)
{
    double share;

    if (!read_busy_share(reader, run, &share))
        return;

    int64_t length_s = row_likely_duration_s(reader);
    if (length_s != NO_TIME_S && length_s < run->times.duration_s)
        share *= (double)length_s / (double)run->times.duration_s;
    run->busy_share = fmin((*has_step_reading ? run->busy_share : 0) + share, 1);
    run->has_reading = *has_step_reading = true;
}

/* Mark a row that never ran, if its job waited for GPUs until it was cancelled. */
static enum row_fate read_cancelled(struct trace_reader *reader, struct logged_run *run,
                                    struct error *error)
{
    struct job_values values = {0};
    struct row_times times;

    if (!reader->format->was_cancelled(reader, &times) || times.submit == NO_TIME_S ||
        times.end <= row_times_asked(&times) || times.end - times.submit > MAX_TIME_S)
        return FATE_NEVER_RAN;
    lookup_swap_requests(reader);

    enum row_fate fate = lookup_gpus(reader, &values, error);
    lookup_swap_requests(reader);
    if (fate == FATE_USED && job_values_have(&values, JOB_GPUS)) {
        times.duration_s = NO_TIME_S;
        run->times = times;
        run->mgpus = values.of[JOB_GPUS];
        run->was_cancelled = true;
    }
    return fate == FATE_BAD && !reader->skips_bad_rows ? FATE_FAILED : FATE_NEVER_RAN;
}

static enum row_fate read_run(struct trace_reader *reader, struct logged_run *run,
                              struct error *error)
{
    struct job_values values = {0};
    enum row_fate fate = run->fate;

    if (fate == FATE_USED)
        fate = lookup_gpus(reader, &values, error);
    if (fate == FATE_USED)
        fate = row_times_read(reader, &run->times, error);
    if (fate == FATE_NEVER_RAN)
        run->times = row_times_of_request(reader);
    run->mgpus = job_values_or(&values, JOB_GPUS, GPU_MGPUS);
    return fate == FATE_NEVER_RAN && reader->replays_cancelled ? read_cancelled(reader, run, error)
                                                               : fate;
}

/* A row with a fault is left to the second pass, which reports it. `has_step_reading` is about the
 * latest run.
 */
static enum row_fate read_row(struct trace_reader *reader, struct trace_history *history,
                              bool *has_step_reading, struct error *error)
{
    const struct trace_format *format = reader->format;
    struct run_log *log = &history->log;
    struct logged_run run = {.fate = format->screen ? format->screen(reader, error) : FATE_USED,
                             .row = (uint32_t)history->verdicts.count,
                             .group = NO_ID};
    struct run_identity identity = format->identify(reader);

    if (run.fate == FATE_FAILED)
        return FATE_FAILED;
    if (identity.id_length == 0)
        return run.fate == FATE_STEP ? FATE_STEP : FATE_COUNT;
    identity.cluster = other_cluster(history, identity.cluster);
    run.id = number_id(&history->ids, identity.id, identity.id_length, identity.cluster);
    if (run.fate == FATE_STEP) {
        if (log->runs.count > 0 && log->runs.items[log->runs.count - 1].id == run.id)
            add_step(reader, &log->runs.items[log->runs.count - 1], has_step_reading);
        return FATE_STEP;
    }
    run.fate = read_run(reader, &run, error);
    if (run.fate != FATE_USED && run.fate != FATE_NEVER_RAN)
        return run.fate == FATE_FAILED && reader->replays_cancelled ? FATE_FAILED : FATE_COUNT;

    if (identity.group_length > 0)
        run.group =
            number_id(&history->groups, identity.id, identity.group_length, identity.cluster);
    run.owner = identity.owner && *identity.owner
                    ? (uint32_t)hash_bytes(identity.owner, strlen(identity.owner))
                    : 0;
    run.may_run_again = identity.may_run_again;
    run.keeps_progress = identity.keeps_progress;
    run.is_picked = filter_picks(reader);
    run.has_reading = read_busy_share(reader, &run, &run.busy_share);
    run.busy_share = fmin(run.busy_share, 1);
    *has_step_reading = false;
    vec_push(&log->runs, run);
    return run.fate;
}

static bool check_size(const struct trace_reader *reader, const struct trace_history *history,
                       struct error *error)
{
    /* An array that grows may have twice the room that it needs. */
    size_t run_bytes = 2 * (sizeof(struct logged_run) + sizeof(struct joined_job)) + ID_BYTES;
    size_t rows = history->verdicts.count + 1;
    size_t bytes = (history->log.runs.count + ROWS_PER_CHECK) * run_bytes +
                   2 * rows * sizeof(struct row_verdict);
    struct memory_limit limit = memory_limit_find("");

    if (rows > MAX_JOBS)
        return error_at(error, table_row_place(reader->table),
                        "the trace has more than 100 million rows, which is the limit; export a "
                        "shorter time");
    return bytes <= (uint64_t)limit.bytes ||
           error_at(error, table_row_place(reader->table),
                    "joining over %zu rows into jobs needs more than the %.0f MB of memory that "
                    "this process may have (%s); export a shorter time, or give it more memory",
                    rows, (double)limit.bytes / 1e6, limit.source);
}

static bool read_rows(struct trace_reader *reader, struct trace_history *history,
                      struct error *error)
{
    bool has_step_reading = false;
    enum table_step step;

    while ((step = reader_next(reader, reader->table, error)) == TABLE_ROW ||
           step == TABLE_BAD_ROW) {
        enum row_fate fate =
            step == TABLE_ROW ? read_row(reader, history, &has_step_reading, error) : FATE_COUNT;

        if (fate == FATE_FAILED)
            return false;
        if (history->verdicts.count % ROWS_PER_CHECK == ROWS_PER_CHECK - 1 &&
            !check_size(reader, history, error))
            return false;
        vec_push(&history->verdicts, (struct row_verdict){fate, NO_ID});
    }
    return step == TABLE_END;
}

static bool admit_jobs(struct trace_reader *reader, struct run_log *log, struct error *error)
{
    for (uint32_t i = 0; i < log->jobs.count; i++) {
        struct joined_job *job = &log->jobs.items[i];

        if (job->leader == i && job->fate == FATE_USED)
            job->fate = window_admit(reader, &job->recorded, error);
        if (job->fate == FATE_FAILED)
            return false;
    }
    return true;
}

/* If a job is left out, all of its rows are left out for the same reason. */
static void give_verdict(struct trace_reader *reader, struct trace_history *history,
                         const struct logged_run *run)
{
    const struct joined_job *jobs = history->log.jobs.items;
    enum row_fate fate = run->fate;

    if (run->job != NO_ID && jobs[jobs[run->job].leader].fate != FATE_USED)
        fate = jobs[jobs[run->job].leader].fate;
    else if (fate == FATE_NEVER_RAN && !run->is_picked)
        fate = FATE_NOT_WHERE;
    if (fate != FATE_USED && fate != FATE_JOINED && fate != FATE_REPEAT)
        reader->counts.gpu_hours[fate] += gpu_hours_of(run->mgpus, run->times.duration_s);
    history->verdicts.items[run->row] = (struct row_verdict){fate, run->job};
}

bool history_read(struct trace_reader *reader, struct trace_history *history, struct error *error)
{
    if (!table_allow_reopening(reader->table, error) || !read_rows(reader, history, error))
        return false;
    runs_join(&history->log, reader->counts_all_runs);
    if (!admit_jobs(reader, &history->log, error))
        return false;
    for (size_t i = 0; i < history->log.runs.count; i++)
        give_verdict(reader, history, &history->log.runs.items[i]);

    struct table *again = table_reopen(reader->table, error);
    if (!again)
        return false;
    table_close(reader->table);
    memset(reader->format_state, 0, reader->format->state_size);
    reader->table = again;
    return !reader->format->prepare || reader->format->prepare(reader, error);
}

void history_free(struct trace_history *history)
{
    run_log_free(&history->log);
    intern_free(&history->ids);
    intern_free(&history->groups);
    intern_free(&history->clusters);
    free(history->verdicts.items);
}

/* A job that was joined from several rows has, for each of its GPUs, what this row has. */
static void scale_host(struct job_values *values, enum job_field key, int64_t mgpus)
{
    int128 scaled = (int128)job_values_or(values, key, 0) * mgpus / values->of[JOB_GPUS];

    values->of[key] = scaled < MAX_HOST_BYTES ? (int64_t)scaled : MAX_HOST_BYTES;
}

void history_complete_row(struct trace_reader *reader, const struct trace_history *history,
                          const struct joined_job *job, struct job_row *row)
{
    const struct logged_run *run = &history->log.runs.items[job->run];

    if (job_values_or(&row->values, JOB_GPUS, job->recorded.mgpus) != job->recorded.mgpus) {
        scale_host(&row->values, JOB_CPUS, job->recorded.mgpus);
        scale_host(&row->values, JOB_MEMORY, job->recorded.mgpus);
        row->values.of[JOB_GPUS] = job->recorded.mgpus;
    }
    if (job->recorded.was_cancelled)
        job_values_set(&row->values, JOB_CANCEL_AFTER, max64(job->recorded.duration_s, 1));
    if (!job->is_composite && reader->format->add_request && reader_wants_requests(reader))
        reader->format->add_request(reader, &row->values);
    if (job->is_composite) {
        row->values.given &= ~KEY_BIT(JOB_WORKERS);
        if (row->name && strcmp(row->name, history->ids.keys.items[run->id].bytes) == 0) {
            row->name = history->groups.keys.items[run->group].bytes;
            row->name_length = strlen(row->name);
        }
    }
    if (job->measured_gpu_hours > 0) {
        /* It is rounded so that a million jobs need only a thousand profiles. */
        int64_t permille = llround(1000 * job->busy_gpu_hours / job->measured_gpu_hours);

        job_values_set(&row->values, JOB_UTILIZATION, permille * (PPM / 1000));
        reader->counts.measured++;
        reader->counts.has_busy |= permille > 0;
    }
}

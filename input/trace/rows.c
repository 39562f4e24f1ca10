/* The pass that turns each row of a trace into a job, or counts why it is left out. */
#include "input/trace/steps.h"

#include <string.h>

#include "input/trace/history.h"
#include "input/trace/reader/aliases.h"
#include "input/trace/reader/filter.h"
#include "input/trace/reader/lookup.h"
#include "input/trace/reader/row_times.h"
#include "input/trace/reader/window.h"
#include "input/trace/repeats.h"

struct pass {
    struct trace_reader *reader;
    struct trace_history history; /* of a format that identifies its rows */
    struct repeats repeats;       /* of any other */
    struct alias_columns aliases;
    job_keys watched_keys; /* whose empty cells are counted */
    struct job_row row;
    struct interval only_run; /* of a job that is one row */
};

static enum row_fate read_others(struct trace_reader *reader, struct job_row *row,
                                 struct error *error)
{
    enum row_fate fate = FATE_USED;

    for (uint32_t i = 0; fate == FATE_USED && i < reader->other_key_count; i++) {
        enum job_field key = reader->other_keys[i];

        /* Beside a count of GPUs, memory is what the job used, not what it asks for. */
        if (key != JOB_GPU_MEMORY || !job_values_have(&row->values, JOB_GPUS))
            fate = lookup_cell(reader, key, &row->values, error);
    }
    const char *name = reader_text(reader, JOB_NAME);
    row->name = *name && !reader->lookups[JOB_NAME].map ? name : NULL;
    if (row->name)
        row->name_length = reader->table->cells[reader->columns[JOB_NAME]].length;
    return fate;
}

/* Slurm may spread GPUs unevenly over nodes, and shares may add up to more than one GPU. But a
 * job's workers are equal, and each has whole GPUs or less than one.
 */
static void fit_workers(struct job_values *values)
{
    int64_t mgpus = job_values_or(values, JOB_GPUS, GPU_MGPUS);
    int64_t workers = job_values_or(values, JOB_WORKERS, 1);

    if (mgpus % workers == 0 && (mgpus / workers < GPU_MGPUS || mgpus / workers % GPU_MGPUS == 0))
        return;
    values->given &= ~KEY_BIT(JOB_WORKERS);
    if (mgpus > GPU_MGPUS && mgpus % GPU_MGPUS != 0) {
        workers = divide_up(mgpus, GPU_MGPUS);
        job_values_set(values, JOB_WORKERS, workers);
        values->of[JOB_GPUS] -= mgpus % workers;
    }
}

static double row_gpu_hours(const struct job_values *values, int64_t duration_s)
{
    return gpu_hours_of(job_values_or(values, JOB_GPUS, GPU_MGPUS), duration_s) *
           (double)job_values_or(values, JOB_COUNT, 1);
}

/* An empty cell leaves its key at the default, which must not go unnoticed. */
OUT_OF_LINE static void count_empty_cells(struct trace_reader *reader, const struct job_row *row,
                                          job_keys empty_keys)
{
    struct row_counts *counts = &reader->counts;
    job_keys known = row->values.given | reader->request->sink.defaults;
    bool has_size = known & SIZE_KEYS;

    if (job_keys_have(empty_keys, JOB_GPUS) && !has_size && counts->empty_gpus++ == 0)
        counts->first_empty_gpus_line = row->place.line;
    counts->empty_cpus += job_keys_have(empty_keys, JOB_CPUS) && !(known & CPU_KEYS);
    counts->empty_memories += job_keys_have(empty_keys, JOB_MEMORY) && !(known & MEMORY_KEYS);
    counts->empty_submits += job_keys_have(empty_keys, JOB_SUBMIT);
    counts->empty_quotas +=
        job_keys_have(empty_keys, JOB_QUOTA) && !*reader_text(reader, JOB_QUOTA);
}

static enum row_fate place_fault(const struct trace_reader *reader, const struct job_row *row,
                                 struct error *error)
{
    uint32_t column = reader->columns[row->faulty_key];

    error_at(error, column == NO_COLUMN ? row->place : table_place(reader->table, column), "%s",
             error->text);
    return FATE_BAD;
}

/* The row's GPUs and times have been set. `job` is NULL for a job that is one row. */
static enum row_fate add_job(struct pass *pass, const struct joined_job *job, struct error *error)
{
    struct trace_reader *reader = pass->reader;
    const struct job_sink *sink = &reader->request->sink;
    struct job_row *row = &pass->row;
    enum row_fate fate = read_others(reader, row, error);

    if (fate != FATE_USED)
        return fate;
    aliases_read(reader->table, &pass->aliases, &row->aliases);
    if (job)
        history_complete_row(reader, &pass->history, job, row);
    if (reader->has_resource_lists)
        fit_workers(&row->values);
    row->place = table_row_place(reader->table);
    if (!sink->add(sink->context, row, error))
        return place_fault(reader, row, error);
    if (~row->values.given & pass->watched_keys)
        count_empty_cells(reader, row, ~row->values.given & pass->watched_keys);
    if (job && job->recorded.was_cancelled)
        reader->counts.cancelled++;
    else
        reader->counts.gpu_hours[FATE_USED] +=
            row_gpu_hours(&row->values, job_values_or(&row->values, JOB_DURATION, 0));
    return FATE_USED;
}

static enum row_fate add_recorded_job(struct pass *pass, const struct recorded_job *recorded,
                                      const struct joined_job *job, struct error *error)
{
    struct job_row *row = &pass->row;
    uint32_t run_count = recorded->run_count;

    if (recorded->submit != NO_TIME_S)
        job_values_set(&row->values, JOB_SUBMIT, recorded->submit);
    if (recorded->duration_s != NO_TIME_S)
        job_values_set(&row->values, JOB_DURATION, max64(recorded->duration_s, 1));
    row->runs = recorded->runs;
    row->run_count = run_count;
    row->recorded_start = run_count ? recorded->runs[0].from_s : recorded->first_start;
    row->recorded_end = run_count ? recorded->runs[run_count - 1].to_s : NO_TIME_S;
    row->lost_time_s = run_count ? row->recorded_start - recorded->first_start : 0;
    row->carried_rank = recorded->carried_rank;
    row->held_s = recorded->held_s;

    enum row_fate fate = add_job(pass, job, error);
    pass->reader->counts.running += fate == FATE_USED && recorded->is_running;
    pass->reader->counts.carried += fate == FATE_USED && recorded->carried_rank != 0;
    return fate;
}

OUT_OF_LINE static enum row_fate add_timed_row(struct pass *pass, struct error *error)
{
    struct trace_reader *reader = pass->reader;
    struct row_times times;
    enum row_fate fate = row_times_read(reader, &times, error);

    if (fate == FATE_BAD && window_excludes(reader, times.submit))
        return FATE_NOT_WHEN;
    if (fate != FATE_USED)
        return fate;

    struct recorded_job job = {.submit = row_times_asked(&times),
                               .last_submit = times.submit,
                               .first_start = times.start,
                               .duration_s = times.duration_s,
                               .mgpus = job_values_or(&pass->row.values, JOB_GPUS, GPU_MGPUS),
                               .runs = &pass->only_run,
                               .run_count = times.start != NO_TIME_S && times.end != NO_TIME_S,
                               .is_running = times.is_running,
                               .is_before_log = times.is_before_log};
    pass->only_run = (struct interval){times.start, times.end};
    fate = window_admit(reader, &job, error);
    if (fate == FATE_USED)
        return add_recorded_job(pass, &job, NULL, error);
    reader->counts.gpu_hours[fate] += gpu_hours_of(job.mgpus, job.duration_s);
    return fate;
}

/* Count what a row that is left out would have held, as far as its cells can be read. */
OUT_OF_LINE static enum row_fate count_likely_work(struct trace_reader *reader, enum row_fate fate)
{
    struct job_values values = {0};
    struct error ignored;

    if (lookup_gpus(reader, &values, &ignored) == FATE_USED)
        reader->counts.gpu_hours[fate] += row_gpu_hours(&values, row_likely_duration_s(reader));
    return fate;
}

/* A row that is a whole job, or none. */
static enum row_fate read_lone_row(struct pass *pass, struct error *error)
{
    struct trace_reader *reader = pass->reader;
    struct job_row *row = &pass->row;
    enum row_fate fate = reader->format->screen ? reader->format->screen(reader, error) : FATE_USED;
    int64_t submit, duration_s;

    if (fate == FATE_USED && !reader->format->identify && repeats_are_possible(reader) &&
        repeats_include_row(&pass->repeats, reader))
        return FATE_REPEAT;
    if (reader->picks.count > 0 && fate != FATE_STEP && !filter_picks(reader))
        return fate == FATE_USED ? count_likely_work(reader, FATE_NOT_WHERE) : FATE_NOT_WHERE;
    if (fate == FATE_USED)
        fate = lookup_gpus(reader, &row->values, error);
    if (fate != FATE_USED)
        return fate;
    if (!row_times_read_plain(reader, &submit, &duration_s))
        return add_timed_row(pass, error);
    /* No row of such a trace has recorded times, so those are still unset. */
    job_values_set(&row->values, JOB_SUBMIT, submit);
    job_values_set(&row->values, JOB_DURATION, max64(duration_s, 1));
    return add_job(pass, NULL, error);
}

static enum row_fate read_row(struct pass *pass, size_t number, struct error *error)
{
    const struct trace_history *history = &pass->history;

    pass->row.values.given = 0;
    if (number >= history->verdicts.count || history->verdicts.items[number].fate == FATE_COUNT)
        return read_lone_row(pass, error);

    struct row_verdict verdict = history->verdicts.items[number];
    if (verdict.fate != FATE_USED)
        return verdict.fate;

    const struct joined_job *job = &history->log.jobs.items[verdict.job];
    if (job->recorded.was_cancelled)
        lookup_swap_requests(pass->reader);

    enum row_fate fate = lookup_gpus(pass->reader, &pass->row.values, error);
    if (fate == FATE_USED)
        fate = add_recorded_job(pass, &job->recorded, job, error);
    if (job->recorded.was_cancelled)
        lookup_swap_requests(pass->reader);
    return fate;
}

static bool skip_bad_row(struct trace_reader *reader, bool has_cells, struct error *error)
{
    if (reader->counts.rows[FATE_USED] >= MAX_JOBS)
        return false;
    if (!reader->skips_bad_rows) {
        /* A message that names a setting or an export has the better fix. */
        if (!strstr(error->text, " set ") && !strstr(error->text, "export it again"))
            error_append(error, "%sTo leave out such rows, set skip_bad_rows: true",
                         error->text[strlen(error->text) - 1] == '?' ? " " : ". ");
        return false;
    }
    if (reader->counts.rows[FATE_BAD] == 0)
        reader->counts.first_bad = *error;
    if (has_cells)
        count_likely_work(reader, FATE_BAD);
    return true;
}

static bool read_rows(struct pass *pass, struct error *error)
{
    struct trace_reader *reader = pass->reader;

    for (size_t number = 0;; number++) {
        enum table_step step = reader_next(reader, reader->table, error);

        if (step != TABLE_ROW && step != TABLE_BAD_ROW)
            return step == TABLE_END;

        enum row_fate fate = step == TABLE_ROW ? read_row(pass, number, error) : FATE_BAD;
        if (fate == FATE_FAILED ||
            (fate == FATE_BAD && !skip_bad_row(reader, step == TABLE_ROW, error)))
            return false;
        reader->counts.rows[fate]++;
    }
}

/* Keys that have a column, and a default that the user has not chosen. */
static job_keys find_watched_keys(const struct trace_reader *reader)
{
    static const enum job_field keys[] = {JOB_GPUS, JOB_SUBMIT, JOB_QUOTA, JOB_CPUS, JOB_MEMORY};
    job_keys watched = 0;

    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (reader_has(reader, (int)keys[i]) && !reader_has_default(reader, keys[i]))
            watched |= KEY_BIT(keys[i]);
    return watched;
}

bool rows_replay(struct trace_reader *reader, struct error *error)
{
    struct pass pass = {.reader = reader,
                        .watched_keys = find_watched_keys(reader),
                        .aliases = alias_columns_find(reader->table, reader->columns[JOB_NAME]),
                        .row = {.recorded_start = NO_TIME_S, .recorded_end = NO_TIME_S}};
    bool is_read = (!reader->format->identify || history_read(reader, &pass.history, error)) &&
                   read_rows(&pass, error);

    history_free(&pass.history);
    repeats_free(&pass.repeats);
    return is_read;
}

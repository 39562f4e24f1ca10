#include "input/trace/reader/columns.h"

#include <stdio.h>
#include <string.h>

#include "base/suggest.h"

/* Headings that give a field, the likeliest first. Its own name comes before them all. */
static const char *const *const usual[FIELD_COUNT] = {
    [JOB_NAME] = WORDS("job_id", "job_name", "job", "id", "job_number", "workload", "workload_name",
                       "pod", "pod_name", "task_id"),
    [JOB_QUOTA] = WORDS("quota_name", "vc", "virtual_cluster", "tenant", "account", "project",
                        "project_name", "team", "team_name"),
    [JOB_POOL] = WORDS("pool_name", "node_pool", "gpu_pool"),
    [JOB_USER] = WORDS("user_name", "user_id", "owner"),
    [JOB_PRIORITY] = WORDS("prio"),
    [JOB_GPUS] =
        WORDS("num_gpus", "num_gpu", "gpu_num", "gpu_count", "n_gpus", "n_gpu", "number_of_gpus",
              "total_gpus", "allocated_gpus", "gpus_allocated", "alloc_gpus", "requested_gpus",
              "gpus_requested", "req_gpus", "gpu_request", "gpu"),
    [JOB_CPUS] = WORDS("num_cpus", "num_cpu", "cpu_num", "cpu_count", "n_cpus", "total_cpus",
                       "allocated_cpus", "alloc_cpus", "requested_cpus", "req_cpus", "cpu_request"),
    [JOB_MEMORY] =
        WORDS("host_memory", "requested_memory", "req_mem", "memory_request", "mem", "ram"),
    [JOB_WORKERS] = WORDS("num_workers", "worker_count"),
    [JOB_SUBMIT] =
        WORDS("submit_time", "submission_time", "submitted_time", "submitted", "submitted_at",
              "submit_at", "submission", "time_submit", "arrival_time", "arrival", "creation_time",
              "create_time", "created_at", "created", "queued_at", "submit_date", "submission_date",
              "timestamp", "date_time", "time", "date"),
    [JOB_DURATION] = WORDS("run_time", "running_time", "job_duration", "run_duration",
                           "elapsed_raw", "elapsed", "elapsed_time", "execution_time", "exec_time"),
    [JOB_UTILIZATION] = WORDS("gpu_utilization", "gpu_util", "utilisation", "gpu_utilisation",
                              "util", "avg_gpu_util", "avg_gpu_utilization"),
    [FIELD_START] = WORDS("start_time", "started_at", "started", "start_at", "time_start",
                          "begin_time", "start_date"),
    [FIELD_END] =
        WORDS("end_time", "ended_at", "ended", "end_at", "time_end", "finish_time", "finished_at",
              "finished", "finish", "completion_time", "completed_at", "end_date"),
    [FIELD_WAIT] =
        WORDS("wait_time", "waiting_time", "waited", "queue_wait", "queued_wait", "queue_wait_time",
              "queue_time", "queued_time", "queuing_time", "queueing_time", "queue_delay",
              "queuing_delay", "queueing_delay", "pending_time"),
};

/* Headings that give a start and an end only where nothing else gives the duration. */
static const char *const *const last_resort[FIELD_COUNT] = {
    [FIELD_START] = WORDS("scheduled_time", "scheduled_at"),
    [FIELD_END] = WORDS("deletion_time", "deleted_at"),
};

/* Headings that often mean something else. They give a key only if the entry has a `map` for it, or
 * for the quota, if the column names one of the tree's.
 */
static const char *const *const doubtful[FIELD_COUNT] = {
    [JOB_QUOTA] = WORDS("cluster", "group", "group_id", "namespace", "department"),
    [JOB_POOL] = WORDS("partition", "gpu_type", "gpu_model", "gpu_spec"),
    [JOB_MODULE] = WORDS("type", "job_type", "workload_type", "qos"),
    [JOB_PRIORITY] = WORDS("qos", "priority_class", "queue"),
    [JOB_SPOT] = WORDS("qos"),
    [JOB_PREEMPTIBLE] = WORDS("qos"),
};

const char *trace_field_name(int field)
{
    static const char *const others[FIELD_COUNT - FIELD_START] = {"start", "end", "wait",
                                                                  "eligible"};

    return field < JOB_KEY_COUNT ? job_key_names[field] : others[field - FIELD_START];
}

bool trace_field_is_time(int field)
{
    return field == JOB_SUBMIT || field == JOB_DURATION || field >= FIELD_START ||
           (field >= JOB_CHECKPOINT && field <= JOB_MIN_RUNTIME);
}

static bool may_be_guessed(int field)
{
    return field >= JOB_KEY_COUNT || !(NAMED_COLUMN_KEYS & KEY_BIT(field));
}

/* Files of GPU readings have a `memory` column too, so CPUs and memory are no sign of a trace. */
static bool marks_a_trace(int field)
{
    return field >= JOB_KEY_COUNT || !((NAMED_COLUMN_KEYS | OPTIONAL_KEYS) & KEY_BIT(field));
}

bool columns_want(const void *entry, const char *heading)
{
    const struct yaml *named = yaml_get(entry, "columns");

    for (int field = 0; field < FIELD_COUNT; field++) {
        const struct yaml *node = yaml_get(named, trace_field_name(field));

        if ((marks_a_trace(field) && (heading_is(heading, trace_field_name(field)) ||
                                      (usual[field] && heading_is_any(heading, usual[field])))) ||
            (node && node->kind == YAML_SCALAR && heading_is(heading, node->text)))
            return true;
    }
    return false;
}

static bool is_taken(const struct trace_reader *reader, uint32_t column)
{
    for (int field = 0; field < FIELD_COUNT; field++)
        if (reader->columns[field] == column)
            return true;
    return false;
}

static bool take_named(struct trace_reader *reader, const struct yaml *named, struct error *error)
{
    const char *names[FIELD_COUNT];

    for (int field = 0; field < FIELD_COUNT; field++) {
        names[field] = trace_field_name(field);
        reader->columns[field] = NO_COLUMN;
    }
    if (!field_keys(named, names, FIELD_COUNT, error))
        return false;
    for (int field = 0; field < FIELD_COUNT; field++) {
        const struct yaml *node = yaml_get(named, names[field]);
        const char *heading;

        if (!field_is_none(node) && !reader_ignores(reader, field) &&
            (!field_text(node, &heading, error) ||
             !table_require(reader->table, heading, node->place, &reader->columns[field], error)))
            return false;
    }
    return true;
}

static bool has_teams(const struct trace_reader *reader)
{
    const struct intern *quotas = reader->request->sink.quotas;

    return quotas && quotas->keys.count > 1;
}

static bool names_a_quota(struct trace_reader *reader, uint32_t column)
{
    struct error ignored;
    bool is_found = false;

    if ((reader->request->sink.quotas && !has_teams(reader)) ||
        reader_has_default(reader, JOB_QUOTA))
        return false;
    struct table *again = table_reopen(reader->table, &ignored);
    while (again && !is_found && reader_look_ahead(reader, again))
        is_found = reader_knows_quota(reader, again->cells[column]);
    table_close(again);
    return is_found;
}

static bool find_doubtful(struct trace_reader *reader, int field, uint32_t *column,
                          struct error *error)
{
    bool is_mapped = yaml_get(yaml_get(reader->request->entry, "map"), trace_field_name(field));

    if (!doubtful[field] || (!is_mapped && field != JOB_QUOTA))
        return true;
    if (!table_pick(reader->table, doubtful[field], false, column, error))
        return false;
    if (*column != NO_COLUMN && !is_mapped && !names_a_quota(reader, *column))
        *column = NO_COLUMN;
    return true;
}

/* The fields are guessed in order, so the submit and the start are settled before these. */
static bool is_needed(const struct trace_reader *reader, int field)
{
    const struct yaml *named = yaml_get(reader->request->entry, "columns");

    if (reader_ignores(reader, field))
        return false;
    if (field == FIELD_ELIGIBLE)
        return reader->format->headings[field] && !yaml_get(named, "submit");
    return field != FIELD_WAIT || reader_has(reader, FIELD_START) != reader_has(reader, JOB_SUBMIT);
}

static bool is_host_field(int field)
{
    return field < JOB_KEY_COUNT && job_keys_have(HOST_KEYS, (enum job_field)field);
}

/* A column that is headed `memory` may hold readings of the GPU's memory, in percent. So it is
 * taken for host memory only if its heading or any of its values has a unit of size. A value
 * that has none is then an error in its own row.
 */
static bool holds_amounts(struct trace_reader *reader, int field, uint32_t column)
{
    const char *unit = reader->table->columns[column].unit;
    struct error ignored;
    int64_t bytes = 0;
    bool is_size = false;

    if (!job_keys_have(MEMORY_KEYS, (enum job_field)field))
        return strcmp(unit, "%") != 0;
    if (cell_is_unit(unit))
        return value_size_unit_bytes(unit, strlen(unit)) > 0;

    struct table *again = table_reopen(reader->table, &ignored);
    while (!is_size && again && reader_look_ahead(reader, again)) {
        const char *text = again->cells[column].text;

        if (!cell_is_blank(text) && strcmp(text, "0") != 0)
            is_size = value_size(text, &bytes, &ignored) || tres_is_list(text);
    }
    table_close(again);
    return is_size;
}

static bool guess(struct trace_reader *reader, int field, struct error *error)
{
    const char *const *own = field == JOB_MAX_RUNTIME && reader_wants_requests(reader)
                                 ? reader->format->time_limit_headings
                                 : reader->format->headings[field];
    const char *const *lists[] = {own ? own : WORDS(trace_field_name(field)),
                                  own ? NULL : usual[field]};
    uint32_t column = NO_COLUMN;

    if (!is_needed(reader, field))
        return true;
    for (size_t i = 0; i < COUNT_OF(lists) && column == NO_COLUMN; i++)
        if (lists[i] &&
            !table_pick(reader->table, lists[i], trace_field_is_time(field), &column, error))
            return false;
    /* A column that the entry gives to one field is not guessed to be another. */
    if (column != NO_COLUMN && is_taken(reader, column) && field != JOB_USER &&
        field != JOB_QUOTA && field != JOB_NAME && field != FIELD_START &&
        !(own && is_host_field(field)))
        column = NO_COLUMN;
    /* "gpu (%)" and "gpu_mb" are no counts. */
    if (column != NO_COLUMN && field == JOB_GPUS &&
        cell_is_unit(reader->table->columns[column].unit))
        column = NO_COLUMN;
    if (column != NO_COLUMN && !own && is_host_field(field) &&
        !holds_amounts(reader, field, column))
        column = NO_COLUMN;
    if (column == NO_COLUMN && !find_doubtful(reader, field, &column, error))
        return false;
    reader->columns[field] = column;
    return true;
}

static bool gives_duration(const struct trace_reader *reader)
{
    return reader_has(reader, JOB_DURATION) || reader_has_default(reader, JOB_DURATION) ||
           (reader_has(reader, FIELD_END) &&
            (reader_has(reader, FIELD_START) || reader_has(reader, FIELD_WAIT)));
}

static bool guess_last_resort(struct trace_reader *reader, const struct yaml *named,
                              struct error *error)
{
    for (int field = FIELD_END; field >= FIELD_START && !gives_duration(reader); field--)
        if (!reader_has(reader, field) && !yaml_get(named, trace_field_name(field)) &&
            !table_pick(reader->table, last_resort[field], true, &reader->columns[field], error))
            return false;
    return true;
}

static bool refuse_missing(const struct trace_reader *reader, int field, const char *other_fix,
                           struct error *error)
{
    const char *name = trace_field_name(field);

    (void)error_at(error, table_header_place(reader->table), "no column gives the jobs' %s", name);
    table_list_headings(reader->table, name, error);
    if (reader->format->export_hint)
        error_append(error, ". %s", reader->format->export_hint);
    else
        error_append(error, ". Name one with columns: {%s: HEADING}%s", name, other_fix);
    return false;
}

static bool check_needed(const struct trace_reader *reader, struct error *error)
{
    bool has_gpus = reader_has(reader, JOB_GPUS) || reader_has_default(reader, JOB_GPUS);

    if (!gives_duration(reader))
        return refuse_missing(reader, JOB_DURATION, ", or both start and end", error);
    return has_gpus || reader->format->is_generic || refuse_missing(reader, JOB_GPUS, "", error);
}

static bool is_known(const struct trace_reader *reader, enum job_field key)
{
    return reader_has(reader, (int)key) || reader_has_default(reader, key);
}

static void warn_of_missing_host(const struct trace_reader *reader, const struct yaml *named)
{
    static const struct {
        enum job_field total, per_gpu;
        const char *what, *example;
    } resources[] = {{JOB_CPUS, JOB_CPUS_PER_GPU, "CPUs", "8"},
                     {JOB_MEMORY, JOB_MEMORY_PER_GPU, "host memory with its unit", "64GB"}};

    for (size_t i = 0; i < COUNT_OF(resources); i++) {
        enum job_field total = resources[i].total, per_gpu = resources[i].per_gpu;

        if (!reader_ignores(reader, (int)total) && !is_known(reader, total) &&
            !is_known(reader, per_gpu) && !yaml_get(named, job_key_names[total]))
            reader_note(reader, true,
                        "no column gives the %s, so the jobs ask for none; name one with columns: "
                        "{%s: HEADING}, or give the entry `%s: %s`",
                        resources[i].what, job_key_names[total], job_key_names[per_gpu],
                        resources[i].example);
    }
}

/* A column that is passed over leaves its key at the default, which must not go unnoticed. */
static void warn_of_missing(const struct trace_reader *reader, const struct yaml *named)
{
    if (!is_known(reader, JOB_GPUS) && !is_known(reader, JOB_GPU_MEMORY) &&
        !is_known(reader, JOB_TOPOLOGY))
        reader_note(reader, true,
                    "no column gives the GPUs, so each job takes 1; name one with columns: {gpus: "
                    "HEADING}");
    if (!is_known(reader, JOB_SUBMIT) && !reader_has(reader, FIELD_START))
        reader_note(reader, true,
                    "no column gives the submit time, so every job arrives at once; name one with "
                    "columns: {submit: HEADING}");
    if (!is_known(reader, JOB_QUOTA) && !yaml_get(named, "quota") && has_teams(reader))
        reader_note(reader, true,
                    "no column gives the quota, so every job goes to the root; name one with "
                    "columns: {quota: HEADING}");
    for (uint32_t i = 0; reader->format->is_generic && i < reader->table->column_count; i++) {
        struct suggestion likely = {.typed = reader->table->columns[i].name};

        for (int key = 0; key < SHARED_KEY_COUNT && !is_taken(reader, i); key++)
            if (may_be_guessed(key) && !reader_ignores(reader, key) &&
                !is_known(reader, (enum job_field)key) && !yaml_get(named, trace_field_name(key)))
                suggestion_offer(&likely, trace_field_name(key));
        if (likely.best && likely.distance == 1 && strlen(likely.best) > 4)
            reader_note(reader, true, "column \"%s\" is not read; did you mean \"%s\"?",
                        likely.typed, likely.best);
    }
}

bool columns_choose(struct trace_reader *reader, struct error *error)
{
    const struct yaml *named = yaml_get(reader->request->entry, "columns");

    if (!take_named(reader, named, error))
        return false;
    for (int field = 0; field < FIELD_COUNT; field++)
        if (may_be_guessed(field) && !yaml_get(named, trace_field_name(field)) &&
            !guess(reader, field, error))
            return false;
    if (!guess_last_resort(reader, named, error) || !check_needed(reader, error))
        return false;
    warn_of_missing(reader, named);
    warn_of_missing_host(reader, named);
    if (reader_has(reader, JOB_QUOTA))
        snprintf(reader->facts->quota_heading, sizeof reader->facts->quota_heading, "%s",
                 reader->table->columns[reader->columns[JOB_QUOTA]].heading);
    return true;
}

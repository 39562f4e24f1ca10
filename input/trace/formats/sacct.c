/* The output of Slurm's sacct, as a table. */
#include "base/parse/scan.h"
#include "input/trace/formats/formats.h"
#include "input/trace/reader/row_times.h"

#define EXPORT_COMMAND                                                                             \
    "sacct -a -X -D -P -S DATE -o "                                                                \
    "JobID,JobIDRaw,User,Account,Partition,QOS,State,Submit,Eligible,Start,End,Timelimit,NNodes,"  \
    "ReqTRES,AllocTRES"

/* Elapsed is taken as it stands if it is this near to the time from Start to End. */
#define NEGLIGIBLE_S (2 * MINUTE_S)

struct sacct {
    /* Columns, each of which may be NO_COLUMN. */
    uint32_t id, cluster, user, state, allocation, suspended, total_usage, mean_usage, tasks;
    uint32_t request, node_count;
};

static const char *const id_headings[] = {"JobID", "JobIDRaw", NULL};
static const char *const gpu_headings[] = {"AllocTRES", "ReqTRES", "AllocGRES", "GPUs", NULL};

static bool recognizes(const struct table *table)
{
    bool has_id = false;

    for (uint32_t i = 0; i < table->column_count; i++) {
        if (heading_is_any(table->columns[i].heading, WORDS("AllocTRES", "ReqTRES", "AllocGRES")))
            return true;
        has_id |= strcmp(table->columns[i].heading, "JobID") == 0;
    }
    return has_id && table_find(table, "AllocCPUS") != NO_COLUMN;
}

static bool prepare(struct trace_reader *reader, struct error *error)
{
    struct sacct *sacct = reader->format_state;
    const struct table *table = reader->table;

    *sacct = (struct sacct){.cluster = table_find(table, "Cluster"),
                            .user = table_find(table, "User"),
                            .state = table_find(table, "State"),
                            .allocation = table_find(table, "AllocTRES"),
                            .suspended = table_find(table, "Suspended"),
                            .total_usage = table_find(table, "TRESUsageInTot"),
                            .mean_usage = table_find(table, "TRESUsageInAve"),
                            .request = table_find(table, "ReqTRES"),
                            .node_count = table_find(table, "NNodes"),
                            .tasks = table_find(table, "NTasks")};
    return table_pick(table, id_headings, false, &sacct->id, error);
}

static const char *text_of(const struct table *table, uint32_t column)
{
    return column == NO_COLUMN ? "" : table->cells[column].text;
}

/* Does each cell look like what its heading says, as far as that can be told? */
static bool is_lined_up(const struct table *table)
{
    for (uint32_t i = 0; i < table->column_count; i++) {
        const char *heading = table->columns[i].heading, *text = table->cells[i].text;
        bool is_timed =
            heading_is_any(heading, WORDS("Submit", "Start", "End", "Elapsed", "JobID"));

        if (cell_is_blank(text))
            continue;
        if ((is_timed && !is_digit(*text) && !value_is_date(text)) ||
            (strcasestr(heading, "TRES") && !strchr(text, '=') && !tres_is_list(text)))
            return false;
    }
    return true;
}

/* sacct quotes nothing, and users may put a | in these. */
static bool repair(struct table *table)
{
    static const char *const free_texts[] = {"JobName", "Constraints",  "Comment", "SubmitLine",
                                             "WorkDir", "AdminComment", "Extra"};

    for (size_t i = 0; table->extra_cells > 0 && i < COUNT_OF(free_texts); i++) {
        uint32_t column = table_find(table, free_texts[i]);

        if (column != NO_COLUMN && table_absorb(table, column) && is_lined_up(table))
            return true;
    }
    return false;
}

static bool has_state(const struct sacct *sacct, const struct table *table, const char *state)
{
    return value_after_word(text_of(table, sacct->state), state);
}

static bool is_pending(const struct trace_reader *reader, const struct table *table)
{
    return has_state(reader->format_state, table, "PENDING");
}

/* Before Slurm 22.05, a job that was cancelled while it waited has that moment as its start. */
static bool never_ran(const struct trace_reader *reader)
{
    const struct sacct *sacct = reader->format_state;
    const struct table *table = reader->table;
    uint32_t start = reader->columns[FIELD_START], end = reader->columns[FIELD_END];

    /* In a federation, the clusters that did not run a job keep a REVOKED row for it. */
    if (is_pending(reader, table) || has_state(sacct, table, "REVOKED") ||
        (start != NO_COLUMN && cell_is_blank(table->cells[start].text)))
        return true;
    if (sacct->allocation != NO_COLUMN)
        return table->cells[sacct->allocation].length == 0;
    return has_state(sacct, table, "CANCELLED") && start != NO_COLUMN && end != NO_COLUMN &&
           strcmp(table->cells[start].text, table->cells[end].text) == 0;
}

/* A job that never became eligible, as one that was held, did not ask for GPUs. */
static bool was_cancelled(struct trace_reader *reader, struct row_times *times)
{
    *times = row_times_of_request(reader);
    return has_state(reader->format_state, reader->table, "CANCELLED") &&
           (times->eligible != NO_TIME_S || !reader_has(reader, FIELD_ELIGIBLE));
}

/* Without -P, sacct cuts a value to its column's width, and ends it with a +. */
static bool is_cut_short(const struct table *table, uint32_t column)
{
    return column != NO_COLUMN && table->cells[column].length > 0 &&
           table->cells[column].text[table->cells[column].length - 1] == '+';
}

static bool check_whole_cells(struct trace_reader *reader, struct error *error)
{
    const struct table *table = reader->table;

    for (int field = 0; field < FIELD_COUNT; field++) {
        uint32_t column = reader->columns[field];

        if (field != JOB_USER && is_cut_short(table, column))
            return value_error(error, table->cells[column].text,
                               "is cut short, because the export was made without sacct -P; "
                               "export it again with: " EXPORT_COMMAND) ||
                   table_error(error, table, column);
    }
    reader->counts.has_cut_user |= is_cut_short(table, reader->columns[JOB_USER]);
    return true;
}

static enum row_fate screen(struct trace_reader *reader, struct error *error)
{
    const struct sacct *sacct = reader->format_state;

    if (strchr(text_of(reader->table, sacct->id), '.'))
        return FATE_STEP;
    if (never_ran(reader))
        return FATE_NEVER_RAN;
    if (reader->is_fixed_width && !check_whole_cells(reader, error))
        return FATE_BAD;
    if (reader_has(reader, JOB_GPUS) && cell_is_blank(reader_text(reader, JOB_GPUS)))
        return FATE_NO_GPUS;
    return FATE_USED;
}

/* "12_3" is a task of an array, "12+1" a component of a heterogeneous job, and "12.0" a step. */
static struct run_identity identify(const struct trace_reader *reader)
{
    static const char *const interrupted[] = {"PREEMPTED", "REQUEUE", "NODE_FAIL", "BOOT_FAIL"};
    const struct sacct *sacct = reader->format_state;
    const struct table *table = reader->table;
    const char *id = text_of(table, sacct->id);
    size_t digits = count_digits(id);
    struct run_identity identity = {
        .id = id,
        .id_length = strcspn(id, "."),
        .group_length = id[digits] == '+' && is_digit(id[digits + 1]) ? digits : 0,
        .cluster = text_of(table, sacct->cluster),
        .owner = text_of(table, sacct->user),
        /* A job that changes its size goes on in a new row. */
        .keeps_progress = has_state(sacct, table, "RESIZING"),
    };

    identity.may_run_again = identity.keeps_progress || !*text_of(table, sacct->state);
    for (size_t i = 0; !identity.may_run_again && i < COUNT_OF(interrupted); i++)
        identity.may_run_again = has_state(sacct, table, interrupted[i]);
    return identity;
}

/* Clocks are put forward by an hour, in the night before a Sunday. Local times that are read as UTC
 * then seem an hour further apart than they were.
 */
static bool may_be_clock_change(const struct trace_reader *reader, const struct row_times *times)
{
    enum { FIRST_SUNDAY_OF_1970 = 3 };
    int64_t start_s = times->start - DATED_S - FIRST_SUNDAY_OF_1970 * DAY_S;
    int64_t into_week_s = start_s % WEEK_S;

    return !reader->request->zone && times->end - times->start - times->duration_s == HOUR_S &&
           (into_week_s < 4 * HOUR_S || into_week_s + times->end - times->start >= WEEK_S);
}

/* Elapsed leaves out the time for which a job was suspended, but the job keeps its GPUs then. */
static bool add_suspended_time(struct trace_reader *reader, struct row_times *times,
                               struct error *error)
{
    const struct sacct *sacct = reader->format_state;
    int64_t suspended_s;

    if (!cell_is_blank(text_of(reader->table, sacct->suspended))) {
        if (!reader_duration(reader, sacct->suspended, &suspended_s, error))
            return false;
        times->duration_s = min64(times->duration_s + suspended_s, MAX_TIME_S);
    } else if (times->end != NO_TIME_S &&
               times->end - times->start > times->duration_s + NEGLIGIBLE_S &&
               !may_be_clock_change(reader, times)) {
        times->duration_s = NO_TIME_S;
    }
    return true;
}

static enum row_fate adjust_times(struct trace_reader *reader, struct row_times *times,
                                  struct error *error)
{
    /* A running job's Elapsed reaches to when sacct ran, and so past all that the file shows of
     * other jobs.
     */
    if (reader_has(reader, FIELD_END) && times->start != NO_TIME_S && times->end == NO_TIME_S)
        times->duration_s = NO_TIME_S;
    if (times->duration_s == NO_TIME_S ||
        !heading_is_any(reader->table->columns[reader->columns[JOB_DURATION]].heading,
                        WORDS("Elapsed", "ElapsedRaw")))
        return FATE_USED;
    return add_suspended_time(reader, times, error) ? FATE_USED : FATE_BAD;
}

/* TRESUsageInTot is the sum over a step's tasks, and TRESUsageInAve is their mean. */
static bool busy_mgpus(const struct trace_reader *reader, int64_t *mgpus)
{
    const struct sacct *sacct = reader->format_state;
    const char *count = text_of(reader->table, sacct->tasks);
    int64_t tasks;

    if (tres_busy_gpus(text_of(reader->table, sacct->total_usage), mgpus))
        return true;
    if (!take_digits(&count, 1, 7, &tasks) || *count ||
        !tres_busy_gpus(text_of(reader->table, sacct->mean_usage), mgpus))
        return false;
    *mgpus *= tasks;
    return true;
}

static const char *respell(const char *heading, const char *text, struct spelled_value *spelled)
{
    const char *rest = text;
    int64_t number;
    bool is_number = take_digits(&rest, 1, 9, &number);

    if (heading_is_any(heading, WORDS("Timelimit", "TimelimitRaw"))) {
        /* The words are UNLIMITED, Partition_Limit and INVALID. */
        if (is_letter(*text))
            return "none";
        if (is_number && !*rest)
            return spell_value(spelled, "%sm", text);
        if (is_number && strlen(text) == strlen("MM:SS") && *rest == ':')
            return spell_value(spelled, "00:%s", text);
    }
    /* Slurm's units of memory are powers of 1,024. */
    if (heading_is(heading, "ReqMem") && is_number && strchr("KMGTP", text[strlen(text) - 1]))
        return spell_value(spelled, "%siB", text);
    /* A count of 1,024 nodes or CPUs is written as 1K. */
    if (is_number && strcmp(rest, "K") == 0 &&
        heading_is_any(heading, WORDS("NNodes", "AllocNodes", "AllocCPUS", "NCPUS", "ReqCPUS")))
        return spell_value(spelled, "%lld", (long long)number * 1024);
    return text;
}

/* Has the entry left a key to the format? */
static bool is_left_open(const struct trace_reader *reader, enum job_field key)
{
    return !reader_has_default(reader, key) && !reader_has(reader, (int)key) &&
           !yaml_get(yaml_get(reader->request->entry, "columns"), job_key_names[key]);
}

/* What follows an item's name in a list of resources, or "". */
static const char *after_item(const char *list, const char *name)
{
    const char *item = strstr(list, name);

    while (item && item > list && item[-1] != ',')
        item = strstr(item + 1, name);
    return item ? item + strlen(name) : "";
}

/* sacct rounds memory to two decimals, as in 62.87G. The least amount that rounds to it is taken,
 * so that jobs which filled a node still fit on it.
 */
static void undo_rounding(const struct trace_reader *reader, struct job_values *values)
{
    static const char units[] = "KMGTP";
    const char *amount = after_item(reader_text(reader, JOB_MEMORY), "mem=");
    const char *point = amount + count_digits(amount);
    const char *unit =
        *point == '.' && count_digits(point + 1) == 2 && point[3] ? strchr(units, point[3]) : NULL;

    if (unit && job_values_have(values, JOB_MEMORY))
        values->of[JOB_MEMORY] =
            max64(values->of[JOB_MEMORY] - (INT64_C(1024) << 10 * (unit - units)) / 200, 0);
}

/* A job has one worker on each of its nodes, if its GPUs divide evenly among them. One that asked
 * for a type of GPU runs in the pool of that name, if there is one.
 */
static void add_request(struct trace_reader *reader, struct job_values *values)
{
    const struct sacct *sacct = reader->format_state;
    const struct job_sink *sink = &reader->request->sink;
    const char *count = text_of(reader->table, sacct->node_count);
    const char *type = after_item(text_of(reader->table, sacct->request), "gres/gpu:");
    struct spelled_value name;
    struct error ignored;
    int64_t number;

    if (!*count)
        count = after_item(reader_text(reader, JOB_GPUS), "node=");
    if (is_left_open(reader, JOB_WORKERS) && take_digits(&count, 1, 6, &number) && number > 0 &&
        (!*count || *count == ',') &&
        job_values_or(values, JOB_GPUS, 1) % (number * GPU_MGPUS) == 0)
        job_values_set(values, JOB_WORKERS, number);
    if (*type && is_left_open(reader, JOB_POOL) &&
        sink->parse(sink->context, JOB_POOL,
                    spell_value(&name, "%.*s", (int)strcspn(type, "="), type), &number, &ignored))
        job_values_set(values, JOB_POOL, number);
    undo_rounding(reader, values);
}

const struct trace_format sacct_format = {
    .name = "sacct",
    .recognizes = recognizes,
    .headings =
        {
            [JOB_NAME] = WORDS("JobID", "JobIDRaw", "JobName"),
            [JOB_GPUS] = gpu_headings,
            [JOB_CPUS] = WORDS("AllocTRES", "ReqTRES", "AllocCPUS", "NCPUS", "ReqCPUS"),
            [JOB_MEMORY] = WORDS("AllocTRES", "ReqTRES"),
            [JOB_PRIORITY] = NO_WORDS, /* Slurm's runs into the millions */
            [FIELD_ELIGIBLE] = WORDS("Eligible"),
        },
    .export_hint = "Export it with: " EXPORT_COMMAND ". AllocTRES lists GPUs only where slurm.conf "
                   "has AccountingStorageTRES=gres/gpu",
    .reading_source = "gres/gpuutil",
    .has_short_clock = true,
    .has_requeues = true,
    .state_size = sizeof(struct sacct),
    .prepare = prepare,
    .repair = repair,
    .is_pending = is_pending,
    .screen = screen,
    .respell = respell,
    .adjust_times = adjust_times,
    .was_cancelled = was_cancelled,
    .request_heading = "ReqTRES",
    .add_request = add_request,
    .time_limit_headings = WORDS("Timelimit", "TimelimitRaw"),
    .identify = identify,
    .busy_mgpus = busy_mgpus,
};

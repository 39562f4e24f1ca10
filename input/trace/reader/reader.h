/* reader.h - a trace while it is being read: what its formats and the steps of reading share. */
#ifndef INPUT_TRACE_READER_READER_H
#define INPUT_TRACE_READER_READER_H

#include "base/table/table.h"
#include "input/trace/reader/request.h"
#include "input/trace/reader/tres.h"
#include "model/job.h"

/* What a column may give: any job key, or one of these. */
enum { FIELD_START = JOB_KEY_COUNT, FIELD_END, FIELD_WAIT, FIELD_ELIGIBLE, FIELD_COUNT };

/* What happens to a row. Every value but the first two means that it is left out. */
enum row_fate {
    FATE_USED,
    FATE_JOINED, /* its work belongs to the job of another row */
    FATE_STEP,
    FATE_REPEAT,
    FATE_RERUN,
    FATE_NO_GPUS,
    FATE_UNKNOWN_SHARE,
    FATE_NEVER_RAN,
    FATE_BEFORE_LOG,
    FATE_NOT_WHERE,
    FATE_NOT_WHEN,
    FATE_BAD,
    FATE_UNKNOWN_QUOTA,
    FATE_FAILED, /* the fault is not the row's, so no row after it is read */
    FATE_COUNT,
};

/* A row's times as job_time gives them, and its length. Each may be NO_TIME_S. */
struct row_times {
    int64_t submit, eligible, start, end, duration_s;
    bool is_running;    /* it has no end, so `end` is the file's last time */
    bool is_before_log; /* it has no submit or start, so both are the file's first time */
};

/* When the job began to ask for GPUs. Until it is eligible, it is held back by something else. */
static inline int64_t row_times_asked(const struct row_times *times)
{
    if (times->submit == NO_TIME_S || times->eligible <= times->submit)
        return times->submit;
    return times->start == NO_TIME_S ? times->eligible
                                     : max64(times->submit, min64(times->eligible, times->start));
}

/* A job as one or more rows record it. Its times are as those of a row. */
struct recorded_job {
    int64_t submit;      /* when it first asked for GPUs */
    int64_t last_submit; /* when it was last requeued, if it was */
    int64_t first_start, duration_s, mgpus;
    struct interval *runs; /* those that are its work, in order; none if they are not recorded */
    uint32_t run_count;
    int64_t carried_rank; /* as in a job_row: 0, or one of those below */
    int64_t held_s;       /* as in a job_row */
    bool is_running, is_before_log;
    bool was_cancelled; /* before it ran; its duration is then how long it waited */
};

/* The values of `carried_rank`. A waiting job adds its submit time, so that the queue keeps its
 * order. */
enum { CARRIED_RUNNING = 1, CARRIED_WAITING };

/* What tells which rows belong to one job. The texts last until the next row is read. */
struct run_identity {
    const char *id;      /* of the job; for a step, of the job that it belongs to */
    size_t id_length;    /* 0 if the row has no id, and so is a job by itself */
    size_t group_length; /* so much of the id is shared by all the components of a job; or 0 */
    const char *cluster; /* within which the id is used; may be NULL */
    const char *owner;   /* rows with different owners are different jobs; NULL or "" if unknown */
    bool may_run_again;  /* the run was interrupted, so a later row with its id may go on with it */
    bool keeps_progress; /* the next run went on from where this one stopped */
};

struct spelled_value {
    char text[96];
};
/* Returns the text that it writes. */
__attribute__((format(printf, 2, 3))) const char *spell_value(struct spelled_value *spelled,
                                                              const char *format, ...);

struct trace_reader;

/* What is special to one format. Any function may be NULL. A function that returns FATE_BAD or
 * FATE_FAILED also sets `error`. */
struct trace_format {
    const char *name;
    bool (*recognizes)(const struct table *table);
    const char *const *headings[FIELD_COUNT]; /* in place of the usual ones; each ends in NULL */
    const char *unknown;                      /* a cell that counts as empty */
    bool has_short_clock;                     /* a duration may be MM:SS */
    bool is_generic;   /* its headings are anybody's, so a column may be missing or misspelt */
    bool has_requeues; /* each run of a requeued job has a row */
    const char *reading_source; /* what `busy_mgpus` reads, for messages */
    const char *export_hint;    /* for a file that lacks a column or has no job */

    size_t state_size; /* of the reader's `format_state`, which starts as zeroes */
    bool (*prepare)(struct trace_reader *reader, struct error *error);
    /* Repair a row that has too many cells, in this reader of the file or in a second one. */
    bool (*repair)(struct table *table);
    /* Does that reader's current row still wait, so that its start is only a forecast? */
    bool (*is_pending)(const struct trace_reader *reader, const struct table *table);
    /* Decide whether to use a row, before any of its cells is parsed. */
    enum row_fate (*screen)(struct trace_reader *reader, struct error *error);
    /* A cell's text as the parser of job keys knows it, if the format writes it in another way. */
    const char *(*respell)(const char *heading, const char *text, struct spelled_value *spelled);
    /* After its GPUs, and its times, have been read in the usual way. */
    enum row_fate (*adjust_gpus)(struct trace_reader *reader, struct job_values *values,
                                 struct error *error);
    enum row_fate (*adjust_times)(struct trace_reader *reader, struct row_times *times,
                                  struct error *error);
    /* For a row that never ran: was its job cancelled while it waited? If so, this gives its
     * submit, and the time of the cancellation as its end. It needs `identify`.
     */
    bool (*was_cancelled)(struct trace_reader *reader, struct row_times *times);
    const char *request_heading; /* of the column that says what such a job asked for */
    /* Add to a job's values what a scheduler with QOS and partitions needs. It needs `identify`. */
    void (*add_request)(struct trace_reader *reader, struct job_values *values);
    const char *const *time_limit_headings; /* these give `max_runtime` under such a scheduler */
    /* With this, rows are joined into jobs as runs.h describes. */
    struct run_identity (*identify)(const struct trace_reader *reader);
    /* How many GPUs a run or a step kept busy on average, if its row says. It needs `identify`. */
    bool (*busy_mgpus)(const struct trace_reader *reader, int64_t *mgpus);
};

/* What each distinct text of one key's column stands for. */
struct lookup {
    const struct yaml *map; /* the key's `map`, or NULL */
    struct intern mapped;   /* its keys, with their places as ids */
    struct intern texts;
    VEC(int64_t) values;        /* by text */
    struct recent_text *recent; /* in front of those, for texts shorter than a word */
};

/* One column of `where`. */
struct pick {
    uint32_t column;
    const struct yaml *node;
    struct intern values; /* in lower case */
    bool *was_seen;       /* by value */
};

/* For the notes on a trace. */
struct row_counts {
    uint64_t rows[FATE_COUNT];
    double gpu_hours[FATE_COUNT];

    /* Of the rows that are used. */
    uint64_t running, carried, cancelled;
    uint64_t ended, mismatched; /* the last have a duration that is not from start to end */
    uint64_t empty_gpus, empty_submits, empty_quotas, unread_waits;
    uint64_t empty_cpus, empty_memories;
    uint32_t first_empty_gpus_line;
    uint64_t twice_timed; /* which have a local time that could also be after a clock change */
    uint32_t first_twice_timed_line;
    uint64_t measured; /* whose utilization the format gave */
    bool has_busy;     /* one of those is above 0 */

    bool has_cut_user;  /* a column of fixed width was too narrow for a user's name */
    bool has_uncarried; /* a job that was left out had not ended when the window began */
    bool has_no_serial; /* some submit could not be a spreadsheet's day */
    struct error first_bad;
    struct intern unknown_quotas;
    struct place first_unknown_quota;
};

struct trace_reader {
    const struct replay_request *request;
    struct trace_facts *facts;
    struct table *table;
    struct join *join; /* holds the table's rows where they come from several files; else NULL */
    const struct trace_format *format;
    void *format_state;
    struct converted_file *converted; /* its JSON files, as tables */
    bool joins_tables;   /* the rows come from several files, each of which is a table */
    bool is_fixed_width; /* one of its files is */

    bool skips_bad_rows, carries_over, counts_all_runs, replays_cancelled;
    uint32_t request_column; /* with `replays_cancelled`; see lookup_swap_requests */
    struct gpu_shares shares;
    bool has_resource_lists; /* the GPUs come from lists of Slurm's resources */

    uint32_t columns[FIELD_COUNT]; /* or NO_COLUMN */
    struct lookup lookups[JOB_KEY_COUNT];
    enum job_field other_keys[JOB_KEY_COUNT]; /* that have a column, but for the GPUs and times */
    uint32_t other_key_count;

    VEC(struct pick) picks;
    struct moment from, until; /* `at_s` is NO_TIME_S for none */
    struct interval extent; /* from the first submit, or second 0, to the last time of any kind */
    bool has_bounds, has_extent;
    bool has_dates, has_numbers; /* among the submits so far */
    bool has_plain_times;

    struct row_counts counts;
};

/* 0 for a duration of NO_TIME_S. */
static inline double gpu_hours_of(int64_t mgpus, int64_t duration_s)
{
    return (double)mgpus * (double)max64(duration_s, 0) * (1.0 / (double)(GPU_MGPUS * HOUR_S));
}

static inline bool reader_has(const struct trace_reader *reader, int field)
{
    return reader->columns[field] != NO_COLUMN;
}

static inline bool reader_has_default(const struct trace_reader *reader, enum job_field key)
{
    return job_keys_have(reader->request->sink.defaults, key);
}

/* Is this a key, such as `cpus` or `qos`, that the scenario does not count? */
static inline bool reader_ignores(const struct trace_reader *reader, int field)
{
    return field < JOB_KEY_COUNT &&
           job_keys_have(OPTIONAL_KEYS & ~reader->request->sink.optional_keys,
                         (enum job_field)field);
}

/* Does the scenario's scheduler have QOS and partitions? */
static inline bool reader_wants_requests(const struct trace_reader *reader)
{
    return !reader_ignores(reader, JOB_QOS);
}

static inline bool reader_knows_quota(const struct trace_reader *reader, struct cell name)
{
    const struct intern *quotas = reader->request->sink.quotas;

    return quotas ? intern_find(quotas, name.text, name.length) != NO_ID : name.length > 0;
}

/* The text of a field in the current row; "" where there is none. */
static inline const char *reader_text(const struct trace_reader *reader, int field)
{
    if (!reader_has(reader, field))
        return "";

    const char *text = reader->table->cells[reader->columns[field]].text;
    return reader->format->unknown && strcmp(text, reader->format->unknown) == 0 ? "" : text;
}

/* As table_next, for this or a second reader of the file, after the format has repaired the row. */
static inline enum table_step reader_next(const struct trace_reader *reader, struct table *table,
                                          struct error *error)
{
    enum table_step step = table_next(table, error);

    return step == TABLE_BAD_ROW && reader->format->repair && reader->format->repair(table)
               ? TABLE_ROW
               : step;
}

/* A duration in the current row, in any form that the format has. */
bool reader_duration(const struct trace_reader *reader, uint32_t column, int64_t *duration_s,
                     struct error *error);

/* The next row of a second reader of the file that can be read, if there is one. */
bool reader_look_ahead(const struct trace_reader *reader, struct table *again);

__attribute__((format(printf, 3, 4))) void reader_note(const struct trace_reader *reader,
                                                       bool is_warning, const char *format, ...);

#endif

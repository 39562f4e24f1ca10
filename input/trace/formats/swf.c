/* The Standard Workload Format of the Parallel Workloads Archive: 18 numbers a row, and -1 for one
 * that is not known. A processor counts as a GPU.
 */
#include <stdio.h>

#include "base/parse/scan.h"
#include "input/trace/formats/formats.h"
#include "input/trace/reader/row_times.h"

const char swf_header[] = "job submit wait run_time processors cpu_time memory "
                          "requested_processors requested_time requested_memory status user group "
                          "executable queue partition preceding_job think_time";

enum {
    COLUMN_JOB = 0,
    COLUMN_WAIT = 2,
    COLUMN_RUN_TIME = 3,
    COLUMN_PROCESSORS = 4,
    COLUMN_REQUESTED = 7,
    COLUMN_STATUS = 10,
    COLUMN_USER = 11,
    COLUMN_COUNT = 18
};

/* 0 is a job that failed, and 1 a job that completed. */
enum { STATUS_PART = 2, STATUS_LAST_PART_FAILED = 4, STATUS_CANCELLED = 5 };

struct swf {
    int64_t whole_job; /* the number of the last row that was all of a job, plus 1 */
    int64_t last_end_s;
    int64_t shift_s; /* from the first log's second 0 to that of the log that is being read */
};

static bool recognizes(const struct table *table)
{
    return table->is_implied;
}

/* What follows a label in the header's comments, or "". */
static const char *header_value(const char *comments, const char *label)
{
    const char *at = strcasestr(comments, label);

    return at ? at + strlen(label) + strspn(at + strlen(label), " \t") : "";
}

static bool read_origin(const char *comments, int64_t *origin_unix_s)
{
    const char *at = header_value(comments, "UnixStartTime:");

    return take_digits(&at, 1, 10, origin_unix_s);
}

static bool prepare(struct trace_reader *reader, struct error *error)
{
    const char *zone = header_value(reader->table->preamble, "TimeZoneString:");

    if (!reader->table->is_implied)
        return error_at(error, table_header_place(reader->table),
                        "a row of SWF has %d numbers with spaces between; check \"format\"",
                        COLUMN_COUNT);
    read_origin(reader->table->preamble, &reader->facts->origin_unix_s);
    snprintf(reader->facts->zone_name, sizeof reader->facts->zone_name, "%.*s",
             (int)strcspn(zone, " \t\r\n"), zone);
    return true;
}

/* The whole part of a cell's number; -1 if it is negative or no number. */
static int64_t whole_in(const struct table *table, uint32_t column)
{
    const char *text = table->cells[column].text;
    int64_t whole;

    return take_digits(&text, 1, 18, &whole) ? whole : -1;
}

static bool is_part(const struct table *table)
{
    int64_t status = whole_in(table, COLUMN_STATUS);

    return status >= STATUS_PART && status <= STATUS_LAST_PART_FAILED;
}

/* Where logs were joined, each has a header, and counts from its own UnixStartTime. */
static void follow_headers(struct trace_reader *reader)
{
    struct swf *swf = reader->format_state;
    const char *comments = table_take_comments(reader->table);
    int64_t origin_unix_s;

    if (*comments && reader->facts->origin_unix_s != NO_TIME_S &&
        read_origin(comments, &origin_unix_s))
        swf->shift_s = origin_unix_s - reader->facts->origin_unix_s;
}

static enum row_fate screen(struct trace_reader *reader, struct error *error)
{
    struct swf *swf = reader->format_state;
    const struct table *table = reader->table;
    int64_t job = whole_in(table, COLUMN_JOB);

    follow_headers(reader);
    if (swf->shift_s < 0) {
        (void)error_at(error, table_place(table, COLUMN_JOB),
                       "this log begins before the one above it; join the logs in order of their "
                       "UnixStartTime");
        return FATE_FAILED;
    }
    /* A job that was swapped out may have a row for all of it, and then one for each part. */
    if (is_part(table))
        return job + 1 == swf->whole_job ? FATE_STEP : FATE_USED;
    swf->whole_job = job + 1;
    /* A job may be cancelled before it starts. It then has no processors and no run time. */
    return whole_in(table, COLUMN_STATUS) == STATUS_CANCELLED &&
                   whole_in(table, COLUMN_PROCESSORS) <= 0 && whole_in(table, COLUMN_RUN_TIME) <= 0
               ? FATE_NEVER_RAN
               : FATE_USED;
}

static struct run_identity identify(const struct trace_reader *reader)
{
    const struct table *table = reader->table;
    struct cell id = table->cells[COLUMN_JOB];
    bool goes_on = whole_in(table, COLUMN_STATUS) == STATUS_PART;

    return (struct run_identity){
        .id = id.text,
        .id_length = whole_in(table, COLUMN_JOB) < 0 ? 0 : id.length,
        .owner = whole_in(table, COLUMN_USER) < 0 ? NULL : table->cells[COLUMN_USER].text,
        .may_run_again = goes_on,
        .keeps_progress = goes_on};
}

static enum row_fate adjust_gpus(struct trace_reader *reader, struct job_values *values,
                                 struct error *error)
{
    int64_t requested;

    if (job_values_have(values, JOB_GPUS) || !reader_has(reader, JOB_GPUS))
        return FATE_USED;
    if (!value_whole(reader->table->cells[COLUMN_REQUESTED].text, -1, MAX_GPUS, &requested,
                     error) &&
        !table_error(error, reader->table, COLUMN_REQUESTED))
        return FATE_BAD;
    job_values_set(values, JOB_GPUS, max64(requested, 0) * GPU_MGPUS);
    return FATE_USED;
}

static enum row_fate adjust_times(struct trace_reader *reader, struct row_times *times,
                                  struct error *error)
{
    struct swf *swf = reader->format_state;
    bool has_wait = *reader->table->cells[COLUMN_WAIT].text != '-';
    int64_t wait_s = 0;

    if (times->duration_s == NO_TIME_S)
        return FATE_NEVER_RAN;
    if (has_wait && !table_duration(reader->table, COLUMN_WAIT, &wait_s, error))
        return FATE_BAD;
    /* Only a job's first part has a submit. The others wait from the end of the one before. */
    if (times->submit == NO_TIME_S)
        times->submit = swf->last_end_s;
    else
        times->submit += swf->shift_s;
    swf->last_end_s = min64(times->submit + wait_s + times->duration_s, MAX_TIME_S);
    /* Rows that are picked by date go by date. */
    if (reader->facts->origin_unix_s != NO_TIME_S && !job_time_is_dated(times->submit) &&
        (reader->from.is_dated || reader->until.is_dated))
        times->submit = job_time(reader->facts->origin_unix_s + times->submit, true);
    if (has_wait)
        times->start = times->submit + wait_s;
    return FATE_USED;
}

/* The wait of a job that never ran is the time until it was cancelled. */
static bool was_cancelled(struct trace_reader *reader, struct row_times *times)
{
    struct error ignored;

    *times = row_times_of_request(reader);
    times->duration_s = 0;
    if (whole_in(reader->table, COLUMN_STATUS) != STATUS_CANCELLED || times->submit == NO_TIME_S ||
        adjust_times(reader, times, &ignored) != FATE_USED)
        return false;
    times->end = times->start;
    times->start = NO_TIME_S;
    return true;
}

const struct trace_format swf_format = {
    .name = "swf",
    .recognizes = recognizes,
    .headings =
        {[JOB_GPUS] = WORDS("processors"), [JOB_MEMORY] = NO_WORDS, [FIELD_WAIT] = NO_WORDS},
    .unknown = "-1",
    .state_size = sizeof(struct swf),
    .prepare = prepare,
    .screen = screen,
    .adjust_gpus = adjust_gpus,
    .adjust_times = adjust_times,
    .was_cancelled = was_cancelled,
    .request_heading = "requested_processors",
    .identify = identify,
};

#include "input/trace/reader/row_times.h"

#include "base/parse/scan.h"
#include "input/clock_change.h"
#include "input/trace/reader/lookup.h"

/* Rounding alone makes a duration differ this much from its start to its end. */
enum { ROUNDING_S = 2 };

static bool read_moment(struct table *table, uint32_t column, int64_t *time, struct error *error)
{
    struct moment moment;

    if (!table_moment(table, column, &moment, error))
        return false;
    *time = job_time(moment.at_s, moment.is_dated);
    return true;
}

/* For a look ahead or an estimate, in which a cell that cannot be read is just missing. */
static int64_t time_if_any(struct table *table, uint32_t column)
{
    struct moment moment;

    if (column == NO_COLUMN || cell_is_blank(table->cells[column].text) ||
        !table_peek_moment(table, column, &moment) || (moment.is_dated && moment.at_s < DAY_S))
        return NO_TIME_S;
    return job_time(moment.at_s, moment.is_dated);
}

bool find_extent(struct trace_reader *reader, struct error *error)
{
    if (reader->has_extent)
        return true;

    struct table *again = table_reopen(reader->table, error);
    struct interval extent = {INT64_MAX, NO_TIME_S};
    if (!again)
        return false;
    while (reader_look_ahead(reader, again)) {
        int64_t submit = time_if_any(again, reader->columns[JOB_SUBMIT]);
        int64_t end = time_if_any(again, reader->columns[FIELD_END]);
        bool is_pending = reader->format->is_pending && reader->format->is_pending(reader, again);
        int64_t start = is_pending ? NO_TIME_S : time_if_any(again, reader->columns[FIELD_START]);
        int64_t first = submit == NO_TIME_S ? start : submit;

        if (job_time_is_dated(first))
            extent.from_s = min64(extent.from_s, first);
        extent.to_s = max64(max64(extent.to_s, submit), is_pending ? NO_TIME_S : max64(start, end));
    }
    table_close(again);
    extent.from_s = job_time_is_dated(extent.to_s) ? min64(extent.from_s, extent.to_s) : 0;
    reader->extent = extent;
    reader->has_extent = true;
    return true;
}

static bool read_mapped(struct trace_reader *reader, enum job_field key, int64_t *value,
                        struct error *error)
{
    struct job_values values = {0};

    if (lookup_cell(reader, key, &values, error) != FATE_USED)
        return false;
    *value = job_values_have(&values, key) ? values.of[key] : NO_TIME_S;
    return true;
}

static bool read_submit(struct trace_reader *reader, int64_t *submit, struct error *error)
{
    uint32_t column = reader->columns[JOB_SUBMIT];
    const char *text = reader_text(reader, JOB_SUBMIT);

    if (reader->lookups[JOB_SUBMIT].map)
        return read_mapped(reader, JOB_SUBMIT, submit, error);
    if (!*text)
        return true;
    if (!read_moment(reader->table, column, submit, error))
        return false;

    bool is_dated = job_time_is_dated(*submit);
    bool is_number = !is_dated && is_digit(text[reader->table->cells[column].length - 1]);
    if (is_dated ? reader->has_numbers : reader->has_dates && is_number)
        return value_error(error, text, "is %s, unlike the times above it; write them all one way",
                           is_dated ? "a date" : "no date") ||
               table_error(error, reader->table, column);
    /* Times that begin at 0 count from the start, however large they grow. */
    if (is_number && !reader->has_numbers && *submit == 0)
        table_count_from_start(reader->table, column);
    reader->has_dates |= is_dated;
    reader->has_numbers |= is_number;
    reader->counts.has_no_serial |=
        !is_number || *submit < FIRST_LIKELY_SERIAL || *submit > LAST_LIKELY_SERIAL;
    return true;
}

/* A start or an end. Logs write one that never came as a word, as -1, or as second 0 of 1970. */
static bool read_event(struct trace_reader *reader, int field, int64_t submit, int64_t *time,
                       struct error *error)
{
    const char *text = reader_text(reader, field);

    if (!*text || cell_is_blank(text) || strcmp(text, "-1") == 0)
        return true;
    if (!read_moment(reader->table, reader->columns[field], time, error))
        return false;
    if (job_time_is_dated(*time) ? *time < job_time(DAY_S, true)
                                 : *time == 0 && job_time_is_dated(submit))
        *time = NO_TIME_S;
    else if (submit != NO_TIME_S && job_time_is_dated(*time) != job_time_is_dated(submit))
        return value_error(error, text, "and the row's other times must be all dates, or none") ||
               table_error(error, reader->table, reader->columns[field]);
    return true;
}

static bool read_duration(struct trace_reader *reader, int64_t *duration_s, struct error *error)
{
    const char *text = reader_text(reader, JOB_DURATION);

    if (reader->lookups[JOB_DURATION].map)
        return read_mapped(reader, JOB_DURATION, duration_s, error);
    if (!*text || (reader_has(reader, FIELD_START) && cell_is_blank(text)))
        return true;
    return reader_duration(reader, reader->columns[JOB_DURATION], duration_s, error);
}

/* How much later the time in a field could also be, because the clocks went back. */
static int64_t repeat_of(const struct trace_reader *reader, int field, int64_t time)
{
    if (!reader->request->zone || time == NO_TIME_S || !job_time_is_dated(time) ||
        !*reader_text(reader, field))
        return 0;
    return time_repeats_after_s(reader->request->zone, reader_text(reader, field), time - DATED_S);
}

/* A local time that occurs twice is read as the first. If that puts it before `earlier`, it was the
 * second.
 */
static int64_t after_clock_change(const struct trace_reader *reader, int field, int64_t time,
                                  int64_t earlier)
{
    int64_t repeat_s = time < earlier ? repeat_of(reader, field, time) : 0;

    return time + repeat_s >= earlier ? time + repeat_s : time;
}

static void count_twice_timed(struct trace_reader *reader, const struct row_times *times)
{
    struct row_counts *counts = &reader->counts;

    if ((repeat_of(reader, JOB_SUBMIT, times->submit) ||
         repeat_of(reader, FIELD_START, times->start) ||
         repeat_of(reader, FIELD_END, times->end)) &&
        counts->twice_timed++ == 0)
        counts->first_twice_timed_line = reader->table->line;
}

/* A column that was only guessed to hold waits may hold something else, and is then no error. */
static bool read_wait(struct trace_reader *reader, int64_t *wait_s, struct error *error)
{
    const char *text = reader_text(reader, FIELD_WAIT);

    *wait_s = NO_TIME_S;
    if (cell_is_blank(text) || strcmp(text, "-1") == 0 || strcmp(text, "-1.0") == 0)
        return true;

    bool is_read = reader_duration(reader, reader->columns[FIELD_WAIT], wait_s, error);
    if (is_read && *wait_s < FIRST_LIKELY_UNIX_S)
        return true;
    if (yaml_get(yaml_get(reader->request->entry, "columns"), "wait"))
        return is_read;
    *wait_s = NO_TIME_S;
    reader->counts.unread_waits++;
    return true;
}

/* A wait gives whichever of the submit and the start the row lacks. */
static bool use_wait(struct trace_reader *reader, struct row_times *times, struct error *error)
{
    int64_t wait_s;

    if ((times->submit == NO_TIME_S) == (times->start == NO_TIME_S))
        return true;
    if (!read_wait(reader, &wait_s, error))
        return false;
    if (wait_s != NO_TIME_S && times->start == NO_TIME_S)
        times->start = times->submit + wait_s;
    else if (wait_s != NO_TIME_S && !reader_has_default(reader, JOB_SUBMIT))
        times->submit = max64(times->start - wait_s, 0);
    return true;
}

/* Is the end time needed? Without a column of start times, it is needed only if nothing else gives
 * the duration. */
static bool needs_end(const struct trace_reader *reader)
{
    return reader_has(reader, FIELD_START) ||
           (reader_has(reader, FIELD_WAIT) && !reader_has(reader, JOB_DURATION) &&
            !reader_has_default(reader, JOB_DURATION));
}

/* A log leaves the submit and the start empty for a job that was running when the log began. */
static enum row_fate begin_with_log(struct trace_reader *reader, struct row_times *times,
                                    struct error *error)
{
    if (times->submit != NO_TIME_S || !reader_has(reader, JOB_SUBMIT) ||
        !reader_has(reader, FIELD_END) || reader_has_default(reader, JOB_SUBMIT))
        return FATE_NEVER_RAN;
    if (!find_extent(reader, error))
        return reader->carries_over ? FATE_FAILED : FATE_BEFORE_LOG;
    times->submit = times->start = reader->extent.from_s;
    if (times->end != NO_TIME_S && job_time_is_dated(times->end) != job_time_is_dated(times->start))
        return FATE_NEVER_RAN;
    if (times->end != NO_TIME_S)
        times->end = max64(times->end, times->start);
    times->duration_s = NO_TIME_S;
    times->is_before_log = true;
    return FATE_USED;
}

static enum row_fate read_cells(struct trace_reader *reader, struct row_times *times,
                                struct error *error)
{
    if (!read_submit(reader, &times->submit, error) ||
        !read_duration(reader, &times->duration_s, error) ||
        !read_event(reader, FIELD_START, times->submit, &times->start, error) ||
        (reader_has(reader, FIELD_WAIT) && !use_wait(reader, times, error)))
        return FATE_BAD;
    if (needs_end(reader)) {
        if (!read_event(reader, FIELD_END, max64(times->submit, times->start), &times->end, error))
            return FATE_BAD;
        times->start = after_clock_change(reader, FIELD_START, times->start, times->submit);
        times->end = after_clock_change(reader, FIELD_END, times->end, times->start);
        if (times->start == NO_TIME_S && (times->duration_s <= 0 || times->end != NO_TIME_S))
            return begin_with_log(reader, times, error);
    }
    if (!read_event(reader, FIELD_ELIGIBLE, times->submit, &times->eligible, error))
        return FATE_BAD;
    times->eligible = after_clock_change(reader, FIELD_ELIGIBLE, times->eligible, times->submit);
    if (times->submit == NO_TIME_S && !reader_has_default(reader, JOB_SUBMIT))
        times->submit =
            times->eligible == NO_TIME_S ? times->start : min64(times->eligible, times->start);
    return reader->format->adjust_times ? reader->format->adjust_times(reader, times, error)
                                        : FATE_USED;
}

/* A row with a start and no duration lasts to its end, or if it has none, to the file's last time.
 */
static bool find_duration(struct trace_reader *reader, struct row_times *times, struct error *error)
{
    if (times->end == NO_TIME_S) {
        if (reader_has_default(reader, JOB_DURATION) || !reader_has(reader, FIELD_END))
            return true;
        if (!find_extent(reader, error))
            return false;
        times->end = max64(reader->extent.to_s, times->start);
        times->is_running = true;
    }
    times->duration_s = times->end - times->start;
    if (times->duration_s < 0)
        return error_input(error, "it is before the start; if the clocks went back then, set the "
                                  "scenario's \"timezone\"") ||
               table_error(error, reader->table, reader->columns[FIELD_END]);
    if (times->duration_s > MAX_TIME_S)
        return error_input(error, "it is too long after the start; the limit is 100 years") ||
               table_error(error, reader->table, reader->columns[FIELD_END]);
    return true;
}

/* Have the rows so far shown that the submit time and the duration are plain seconds, and that no
 * other time is needed? Then later rows can take row_times_read_plain. */
static bool has_plain_times(const struct trace_reader *reader)
{
    return !reader_has(reader, FIELD_START) && !reader_has(reader, FIELD_WAIT) &&
           !reader_has(reader, FIELD_ELIGIBLE) && reader->has_numbers &&
           reader->counts.has_no_serial && !reader->has_bounds && !reader->format->adjust_times &&
           table_counts_seconds(reader->table, reader->columns[JOB_SUBMIT]) &&
           reader_has(reader, JOB_DURATION) && !reader->lookups[JOB_DURATION].map &&
           !*reader->table->columns[reader->columns[JOB_DURATION]].unit;
}

static struct row_times no_times(void)
{
    return (struct row_times){NO_TIME_S, NO_TIME_S, NO_TIME_S, NO_TIME_S, .duration_s = NO_TIME_S};
}

enum row_fate row_times_read(struct trace_reader *reader, struct row_times *times,
                             struct error *error)
{
    *times = no_times();

    enum row_fate fate = read_cells(reader, times, error);
    if (fate != FATE_USED)
        return fate;
    count_twice_timed(reader, times);
    if (times->start != NO_TIME_S) {
        if (times->duration_s == NO_TIME_S && !find_duration(reader, times, error))
            return FATE_BAD;
        if (times->end != NO_TIME_S) {
            reader->counts.ended++;
            reader->counts.mismatched +=
                llabs(times->end - times->start - times->duration_s) > ROUNDING_S;
        }
        if (times->end < times->start && times->duration_s != NO_TIME_S)
            times->end = times->start + times->duration_s;
    }
    reader->has_plain_times = has_plain_times(reader);
    return FATE_USED;
}

struct row_times row_times_of_request(struct trace_reader *reader)
{
    struct row_times times = no_times();

    times.submit = time_if_any(reader->table, reader->columns[JOB_SUBMIT]);
    times.eligible = time_if_any(reader->table, reader->columns[FIELD_ELIGIBLE]);
    times.end = time_if_any(reader->table, reader->columns[FIELD_END]);
    return times;
}

int64_t row_likely_duration_s(struct trace_reader *reader)
{
    struct error ignored;
    int64_t duration_s = NO_TIME_S;

    if (read_duration(reader, &duration_s, &ignored) && duration_s != NO_TIME_S)
        return duration_s;

    int64_t start = time_if_any(reader->table, reader->columns[FIELD_START]);
    int64_t end = time_if_any(reader->table, reader->columns[FIELD_END]);
    if (start == NO_TIME_S || !reader_has(reader, FIELD_END))
        return NO_TIME_S;
    if (cell_is_blank(reader_text(reader, FIELD_END)) && find_extent(reader, &ignored))
        end = reader->extent.to_s;
    return end >= start && end - start <= MAX_TIME_S ? end - start : NO_TIME_S;
}

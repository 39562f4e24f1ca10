#include "input/series/usage_columns.h"

#include <string.h>

#include "base/parse/scan.h"
#include "input/clock_change.h"
#include "input/series/reading.h"

static const char *const time_headings[] = {
    "time",        "timestamp",      "date_time", "ts",    "t",
    "sample_time", "timestamp_anon", "unix_time", "epoch", "elapsed",
    "seconds",     "minutes",        "hours",     "date",  NULL};

static const char *const gpu_headings[] = {"gpu_utilization",
                                           "utilization_gpu",
                                           "gpu_util",
                                           "gpu_utilisation",
                                           "DCGM_FI_DEV_GPU_UTIL",
                                           "avg_gpu_utilization",
                                           "utilization",
                                           "utilisation",
                                           "util",
                                           "gpu_usage",
                                           "gpu_duty_cycle",
                                           "duty_cycle",
                                           "gpu_load",
                                           "gpu_pct",
                                           "gpu_percent",
                                           "gpu%",
                                           "sm",
                                           "DCGM_FI_PROF_GR_ENGINE_ACTIVE",
                                           "DCGM_FI_PROF_SM_ACTIVE",
                                           "value",
                                           NULL};

/* Not nvidia-smi's utilization.memory: that is how busy the memory's bus is, not how full it is. */
static const char *const memory_headings[] = {"gpu_memory_utilization",
                                              "memory_utilization",
                                              "memory_utilisation",
                                              "gpu_mem_util",
                                              "gpu_memory_util",
                                              "memory_util",
                                              "mem_util",
                                              "gpu_memory",
                                              "memory",
                                              "mem",
                                              NULL};

static const char *const used_headings[] = {"memory_used", "gpu_memory_used", "mem_used",
                                            "DCGM_FI_DEV_FB_USED", NULL};
static const char *const free_headings[] = {"memory_free", "gpu_memory_free", "mem_free",
                                            "DCGM_FI_DEV_FB_FREE", NULL};
static const char *const total_headings[] = {"memory_total", "gpu_memory_total", "mem_total", NULL};

bool usage_is_ratio(const char *metric)
{
    /* In spite of its name, DCGM's share of used memory runs from 0 to 1. */
    return strcasestr(metric, "_ratio") || strcasestr(metric, "DCGM_FI_DEV_FB_USED_PERCENT") ||
           (strcasestr(metric, "DCGM_FI_PROF_") &&
            (strcasestr(metric, "_ACTIVE") || strcasestr(metric, "_OCCUPANCY")));
}

bool usage_columns_want(const char *heading)
{
    return heading_is_any(heading, time_headings) || heading_is_any(heading, gpu_headings) ||
           heading_is_any(heading, memory_headings) || heading_is(heading, "gpu");
}

static bool pick_unless_given(const struct table *table, const char *const *words, bool is_time,
                              uint32_t *column, struct error *error)
{
    return *column != NO_COLUMN || table_pick(table, words, is_time, column, error);
}

static bool is_amount(const struct column *column)
{
    return value_size_unit_bytes(column->unit, strlen(column->unit)) ||
           heading_is_any(column->heading, used_headings);
}

static bool guess_memory(const struct table *table, struct usage_columns *columns,
                         struct error *error)
{
    bool is_given = columns->memory != NO_COLUMN;

    columns->memory_total = columns->memory_free = NO_COLUMN;
    /* Beside `sm`, in nvidia-smi dmon, `mem` is the bus too. */
    if (!is_given && table_find(table, "sm") != NO_COLUMN)
        return true;
    if (!pick_unless_given(table, memory_headings, false, &columns->memory, error) ||
        !pick_unless_given(table, used_headings, false, &columns->memory, error))
        return false;
    if (columns->memory == NO_COLUMN || !is_amount(&table->columns[columns->memory]) ||
        *table->columns[columns->memory].unit == '%')
        return true;
    if (!table_pick(table, total_headings, false, &columns->memory_total, error) ||
        (columns->memory_total == NO_COLUMN &&
         !table_pick(table, free_headings, false, &columns->memory_free, error)))
        return false;
    if (columns->memory_total != NO_COLUMN || columns->memory_free != NO_COLUMN)
        return true;
    if (is_given)
        return error_at(error, table_header_place(table),
                        "\"%s\" is an amount, not a percentage; add a column memory.total",
                        table->columns[columns->memory].heading);
    columns->memory = NO_COLUMN;
    return true;
}

bool usage_columns_guess(const struct table *table, struct usage_columns *columns,
                         struct error *error)
{
    if (!pick_unless_given(table, time_headings, true, &columns->time, error) ||
        !pick_unless_given(table, gpu_headings, false, &columns->gpu, error))
        return false;

    /* With no time, dmon's header begins with "# gpu", and so is taken for a comment. */
    bool is_dmon =
        (table_find(table, "sm") != NO_COLUMN && table_find(table, "gpu") != NO_COLUMN) ||
        (columns->time == NO_COLUMN && strstr(table->preamble, "# gpu "));
    columns->is_of_nvidia_smi = is_dmon || table_find(table, "utilization.gpu") != NO_COLUMN;
    if (columns->time == NO_COLUMN) {
        (void)error_at(error, table_header_place(table),
                       "no column is headed \"time\" or \"timestamp\"");
        table_list_headings(table, "time", error);
        if (columns->is_of_nvidia_smi)
            error_append(error, ". Add %s",
                         is_dmon ? "-o DT to nvidia-smi dmon" : "timestamp to --query-gpu");
        return false;
    }
    if (columns->gpu != NO_COLUMN && !*table->columns[columns->gpu].unit &&
        usage_is_ratio(table->columns[columns->gpu].heading))
        columns->gpu_unit_ppm = PPM;
    return guess_memory(table, columns, error);
}

/* nvidia-smi writes the reason for a missing value in brackets, or else "ERR!". */
static bool is_missing(const char *text)
{
    return (*text == '[' && is_letter(text[1]) && text[strlen(text) - 1] == ']') ||
           strcmp(text, "ERR!") == 0;
}

bool usage_read_share(struct table *table, uint32_t column, int64_t unit_ppm, int32_t *ppm,
                      struct error *error)
{
    *ppm = NO_READING;
    if (column == NO_COLUMN || is_missing(table->cells[column].text))
        return true;
    if (!unit_ppm)
        return reading_of_cell(table, column, ppm, error);

    const char *text = table_number(table, column, error);
    return text && (reading_parse(text, unit_ppm, ppm, error) || table_error(error, table, column));
}

bool usage_read_time(struct table *table, struct usage_columns *columns, struct time_kind *kind,
                     int64_t *at_s, struct error *error)
{
    uint32_t column = columns->time;
    struct moment moment;

    if (!table_moment(table, column, &moment, error))
        return false;
    *at_s = moment.at_s;
    columns->repeat_s =
        moment.is_dated ? time_repeats_after_s(columns->zone, table->cells[column].text, *at_s) : 0;
    columns->has_other_times = columns->has_other_times || moment.is_dated ||
                               moment.at_s >= DAY_S || !strchr(table->cells[column].text, ':');
    return time_kind_accept(kind, moment, error) || table_error(error, table, column);
}

/* In bytes if it or its column has a unit; below 0 if it is blank. */
static bool read_amount(struct table *table, uint32_t column, double *amount, struct error *error)
{
    const char *text = table_number(table, column, error), *unit = table->columns[column].unit;
    int64_t bytes;

    *amount = NO_READING;
    if (!text || cell_is_blank(text) || is_missing(text))
        return text;
    if (strchr("Bbi", text[strlen(text) - 1])) {
        if (!value_size(text, &bytes, error))
            return table_error(error, table, column);
        *amount = (double)bytes;
        return true;
    }
    if (!value_real(text, amount, error))
        return table_error(error, table, column);
    *amount *= (double)max64(1, value_size_unit_bytes(unit, strlen(unit)));
    return true;
}

bool usage_read(struct table *table, const struct usage_columns *columns, struct reading *reading,
                struct error *error)
{
    uint32_t other =
        columns->memory_total == NO_COLUMN ? columns->memory_free : columns->memory_total;
    double used, total;

    if (!usage_read_share(table, columns->gpu, columns->gpu_unit_ppm, &reading->gpu_ppm, error))
        return false;
    if (other == NO_COLUMN)
        return usage_read_share(table, columns->memory, 0, &reading->memory_ppm, error);
    if (!read_amount(table, columns->memory, &used, error) ||
        !read_amount(table, other, &total, error))
        return false;
    if (other == columns->memory_free && total >= 0)
        total += used;
    reading->memory_ppm = total > 0 ? reading_of_share(used / total) : NO_READING;
    return true;
}

#include "input/replicas/load_file.h"

#include <math.h>

#include "base/table/table.h"
#include "input/field.h"

#define MAX_CELL_VALUE 1e15

static const char *const time_headings[] = {"time", "timestamp", "date", "date_time",
                                            "at",   "from",      "day",  NULL};

struct load_row {
    int64_t at_s;
    double value;
    uint32_t line;
};

struct load_file_reader {
    const struct yaml *map;
    const char *heading; /* of the column of loads */
    struct table *table;
    uint32_t time_column, load_column;
    VEC(struct load_row) rows;
    bool is_dated;
    size_t blank_count;
    double largest;
};

static bool wants_heading(const void *context, const char *heading)
{
    const struct load_file_reader *reader = context;

    return heading_is_any(heading, time_headings) || heading_is(heading, reader->heading);
}

/* A table of two columns needs no particular headings. */
static bool find_columns(struct load_file_reader *reader, struct error *error)
{
    const struct yaml *named = yaml_get(reader->map, "column");
    const struct table *table = reader->table;

    if (!table_pick(table, time_headings, true, &reader->time_column, error))
        return false;
    if (reader->time_column == NO_COLUMN)
        reader->time_column = 0;
    reader->load_column = table_find(table, reader->heading);
    if (named && !table_require(table, reader->heading, named->place, &reader->load_column, error))
        return false;
    if (reader->load_column == NO_COLUMN && table->column_count == 2)
        reader->load_column = 1 - reader->time_column;
    if (reader->load_column == reader->time_column)
        return error_at(error, table_header_place(table),
                        "no column gives the times; add one, and head it \"time\"");
    if (reader->load_column != NO_COLUMN)
        return true;
    (void)error_at(error, table_header_place(table), "no column gives the load");
    table_list_headings(table, reader->heading, error);
    error_append(error, ". Name one with `column: HEADING`");
    return false;
}

static bool read_value(struct load_file_reader *reader, double *value, struct error *error)
{
    const char *number = table_number(reader->table, reader->load_column, error);

    if (!number)
        return false;
    if (value_real(number, value, error)) {
        if (*value >= 0 && *value <= MAX_CELL_VALUE)
            return true;
        (void)error_input(error, "%s is %s; correct it, or leave the cell empty", number,
                          *value < 0 ? "below 0" : "too large for a load");
    }
    return table_error(error, reader->table, reader->load_column);
}

static bool read_row(struct load_file_reader *reader, struct error *error)
{
    struct table *table = reader->table;
    struct moment moment;
    double value = 0;

    if (cell_is_blank(table->cells[reader->load_column].text)) {
        reader->blank_count++;
        return true;
    }
    if (!table_moment(table, reader->time_column, &moment, error) ||
        !read_value(reader, &value, error))
        return false;
    if (reader->rows.count > 0 && moment.is_dated != reader->is_dated)
        return error_at(error, table_place(table, reader->time_column),
                        "the times mix dates and durations; write all of them in one way");
    if (reader->rows.count == MAX_SCALING_STEPS)
        return error_at(error, table_place(table, reader->time_column),
                        "a load has at most 5 million rows; average it over longer steps");
    reader->is_dated = moment.is_dated;
    reader->largest = fmax(reader->largest, value);
    vec_push(&reader->rows, (struct load_row){moment.at_s, value, table->line});
    return true;
}

static int compare_rows(const void *left, const void *right)
{
    const struct load_row *a = left, *b = right;

    if (a->at_s != b->at_s)
        return a->at_s < b->at_s ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

static bool read_rows(struct load_file_reader *reader, struct error *error)
{
    enum table_step step;

    while ((step = table_next(reader->table, error)) == TABLE_ROW)
        if (!read_row(reader, error))
            return false;
    if (step != TABLE_END)
        return false;
    if (reader->rows.count == 0)
        return error_at(error, (struct place){.file = reader->table->path},
                        "there is no load below the header; add a row for each time");
    qsort(reader->rows.items, reader->rows.count, sizeof *reader->rows.items, compare_rows);
    return true;
}

/* What one unit of the file is, in replicas. */
static bool read_unit(const struct load_file_reader *reader, double *replicas, struct error *error)
{
    const struct yaml *peak = yaml_get(reader->map, "peak");
    double per_replica = 1, peak_replicas = 0;

    if (!field_not_both(reader->map, "per_replica", "peak", error) ||
        !field_real(yaml_get(reader->map, "per_replica"), 1e-6, MAX_CELL_VALUE, &per_replica,
                    error) ||
        !field_real(peak, 0, MAX_REPLICAS, &peak_replicas, error))
        return false;
    *replicas = peak && reader->largest > 0 ? peak_replicas / reader->largest : 1 / per_replica;
    return reader->largest * *replicas < MAX_REPLICAS + 1 ||
           field_error(error, yaml_get(reader->map, "file"),
                       "its largest load is %.10g replicas, and the limit is 1 million; say how "
                       "much one replica serves with `per_replica`",
                       reader->largest * *replicas);
}

/* Of rows that have the same time, the last holds. Returns how many other values that discards. */
static size_t make_curve(const struct load_file_reader *reader, double unit, struct arena *arena,
                         struct curve *curve)
{
    struct curve_point *points = arena_alloc(arena, reader->rows.count, sizeof *points);
    size_t count = 0, discarded = 0;

    for (size_t i = 0; i < reader->rows.count; i++) {
        const struct load_row *row = &reader->rows.items[i];

        if (i > 0 && row[-1].at_s == row->at_s) {
            discarded += row[-1].value != row->value;
            count--;
        }
        points[count++] = (struct curve_point){row->at_s, llround(row->value * unit * PPM)};
    }
    *curve = (struct curve){CURVE_STEPS, count, points, .is_dated = reader->is_dated};
    return discarded;
}

static bool read_table(struct load *load, struct load_file_reader *reader, struct arena *arena,
                       struct curve *curve, struct error *error)
{
    double unit = 1;

    if (!find_columns(reader, error) || !read_rows(reader, error) ||
        !read_unit(reader, &unit, error))
        return false;

    size_t discarded = make_curve(reader, unit, arena, curve);
    if (discarded > 0)
        load_note(load, true,
                  "%s: %zu %s a time with another load; the last row for each time is used",
                  reader->table->path, discarded, discarded == 1 ? "row repeats" : "rows repeat");
    if (reader->blank_count > 0)
        load_note(load, true, "%s: %zu %s no load; the load of the time before goes on",
                  reader->table->path, reader->blank_count,
                  reader->blank_count == 1 ? "row has" : "rows have");
    return true;
}

struct interval load_file_span(const struct curve *curve)
{
    const struct curve_point *last = &curve->points[curve->count - 1];

    return (struct interval){curve->points[0].at_s,
                             curve->count > 1 ? 2 * last->at_s - last[-1].at_s : NEVER_S};
}

bool load_file_read(struct load *load, const struct yaml *map, struct arena *arena,
                    const char **path, struct curve *curve, struct error *error)
{
    static const char *const keys[] = {"file", "column", "per_replica",
                                       "peak", "repeat", SPELLING_KEYS};
    struct load_file_reader reader = {.map = map, .heading = "load"};
    struct table_options options = {.wants = wants_heading, .context = &reader};
    bool repeats = false;

    if (!field_keys(map, keys, COUNT_OF(keys), error) ||
        !load_path(load, yaml_get(map, "file"), path, error) ||
        !field_text(yaml_get(map, "column"), &reader.heading, error) ||
        !field_bool(yaml_get(map, "repeat"), &repeats, error) ||
        !field_spelling(map, curve->zone, &options.spelling, error))
        return false;
    reader.table = table_open(*path, &options, error);

    bool ok = reader.table ? read_table(load, &reader, arena, curve, error)
                           : field_failed(yaml_get(map, "file"), error);
    if (ok && repeats && curve->count > 1)
        curve->period_s = load_file_span(curve).to_s - curve->points[0].at_s;
    table_close(reader.table);
    free(reader.rows.items);
    return ok;
}

/* A trace that is several files: a list, a folder, or a site's own exports. */
#include <string.h>

#include "base/system/path.h"
#include "input/site_format.h"
#include "input/trace/formats/formats.h"
#include "input/trace/reader/columns.h"
#include "input/trace/steps.h"

struct join {
    struct file_list files;
    struct job_history history;
};

bool join_is_needed(const struct replay_request *request)
{
    const struct yaml *trace = yaml_get(request->entry, "trace");

    return (trace && trace->kind == YAML_LIST) || path_is_folder(request->path) ||
           site_format_find(yaml_get(request->entry, "format"));
}

/* The place of a table's column among those of all the tables. A new heading is added. */
static size_t place_column(struct memory_table *rows, const struct column *column)
{
    const char *heading = *column->unit
                              ? arena_printf(&rows->arena, "%s (%s)", column->name, column->unit)
                              : column->heading;
    size_t index = 0;

    while (index < rows->headings.count && strcasecmp(rows->headings.items[index], heading) != 0)
        index++;
    if (index == rows->headings.count)
        memory_table_add_columns(rows, WORDS(heading));
    return index;
}

/* A number such as 1.500 is settled here, by the file that it is in. */
static bool add_row(struct trace_reader *reader, struct table *table, const size_t *places,
                    const char **cells, struct error *error)
{
    struct memory_table *rows = &reader->join->history.rows;

    for (uint32_t i = 0; i < table->column_count; i++) {
        const char *text = table->cells[i].text;

        if (value_unclear_mark(text) &&
            columns_want(reader->request->entry, table->columns[i].heading))
            text = arena_string(&rows->arena, table_number(table, i, error));
        if (!text)
            return false;
        cells[places[i]] = text;
    }
    memory_table_add(rows, table_row_place(table), cells);
    return true;
}

static bool add_rows(struct trace_reader *reader, struct table *table, const size_t *places,
                     struct error *error)
{
    const char **cells = memory_zeroed(reader->join->history.rows.headings.count, sizeof *cells);
    enum table_step step;

    while ((step = table_next(table, error)) == TABLE_ROW || step == TABLE_BAD_ROW) {
        bool is_cut =
            step == TABLE_ROW || (sacct_format.recognizes(table) && sacct_format.repair(table));

        if (is_cut && add_row(reader, table, places, cells, error))
            continue;
        if (!reader->skips_bad_rows)
            break;
        if (reader->counts.rows[FATE_BAD]++ == 0)
            reader->counts.first_bad = *error;
    }
    free((void *)cells);
    return step == TABLE_END;
}

/* Add the columns of one file's table, or its rows. */
static bool add_table(struct trace_reader *reader, const char *path,
                      const struct table_options *options, bool takes_rows, struct error *error)
{
    struct table *table = trace_open_table(reader, path, options, error);

    if (!table)
        return false;

    size_t *places = memory_zeroed(table->column_count, sizeof *places);
    bool ok = !table->is_implied ||
              error_at(error, (struct place){.file = path},
                       "a file with no header cannot be joined to others; give it an entry of its "
                       "own in `workloads`");

    for (uint32_t i = 0; i < table->column_count; i++)
        places[i] = place_column(&reader->join->history.rows, &table->columns[i]);
    ok = ok && (!takes_rows || add_rows(reader, table, places, error));
    free(places);
    table_close(table);
    return ok;
}

static bool add_tables(struct trace_reader *reader, const struct table_options *options,
                       struct error *error)
{
    const struct file_list *list = &reader->join->files;

    reader->joins_tables = true;
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < list->files.count; i++)
            if (!add_table(reader, list->files.items[i].path, options, pass == 1, error))
                return false;
    return true;
}

bool join_open(struct trace_reader *reader, const struct table_options *options,
               struct error *error)
{
    const struct replay_request *request = reader->request;
    const struct yaml *trace = yaml_get(request->entry, "trace");
    job_history_reader *read_history = site_format_find(yaml_get(request->entry, "format"));
    struct join *join = reader->join = memory_zeroed(1, sizeof *join);

    if (!field_text(yaml_get(request->entry, "gpu_resource"), &join->history.gpu_resource, error))
        return false;
    if (trace ? !file_list_add_node(&join->files, trace, request->scenario_path, error)
              : !file_list_add(&join->files, request->path, error))
        return false;
    if (read_history ? !read_history(&join->files, &join->history, error)
                     : !add_tables(reader, options, error))
        return false;
    for (size_t i = 0; i < join->history.notes.count; i++)
        reader_note(reader, join->history.notes.items[i].is_warning, "%s",
                    join->history.notes.items[i].text);
    reader->table = table_open_memory(&join->history.rows, request->path, options);
    return true;
}

void join_release(struct trace_reader *reader)
{
    if (!reader->join)
        return;
    memory_table_free(&reader->join->history.rows);
    free(reader->join->history.notes.items);
    file_list_free(&reader->join->files);
    free(reader->join);
}

/* The table of one file of a trace, which may be JSON. */
#include "input/trace/steps.h"

#include "input/trace/formats/formats.h"

/* A JSON file, as a table. */
struct converted_file {
    struct converted_file *next;
    const char *path;
    struct memory_table rows;
};

/* A file that is opened twice is converted once. NULL on failure. */
static const struct memory_table *convert(struct trace_reader *reader, const char *path,
                                          struct error *error)
{
    struct converted_file *file = reader->converted;

    while (file && file->path != path)
        file = file->next;
    if (file)
        return &file->rows;
    file = memory_zeroed(1, sizeof *file);
    *file = (struct converted_file){.next = reader->converted, .path = path};
    reader->converted = file;
    return sacct_json_read(reader, path, &file->rows, error) ? &file->rows : NULL;
}

struct table *trace_open_table(struct trace_reader *reader, const char *path,
                               const struct table_options *options, struct error *error)
{
    const struct yaml *trace = yaml_get(reader->request->entry, "trace");
    struct text_file *file = text_open(path, error);

    if (!file && trace)
        field_failed(trace, error);
    if (!file)
        return NULL;
    if (text_is_json(file)) {
        text_close(file);

        const struct memory_table *rows = convert(reader, path, error);
        return rows ? table_open_memory(rows, path, options) : NULL;
    }

    struct table *table = table_open_text(file, path, options, error);
    reader->is_fixed_width |= table && table->is_fixed_width;
    return table;
}

void trace_close_files(struct trace_reader *reader)
{
    for (struct converted_file *file = reader->converted, *next; file; file = next) {
        next = file->next;
        memory_table_free(&file->rows);
        free(file);
    }
}

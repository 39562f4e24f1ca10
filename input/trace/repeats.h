/* repeats.h - the rows that stand twice in a table of jobs, because several exports were joined.
 *
 * Where each export is a file, a job is known by its name, quota, user and submit time, and is
 * taken from the export that knows most about it. A row with no name must agree in every column
 * that is read. Where the exports are in one file, each begins at a header. There a row must have a
 * name, and if it has an end, it must agree in every column that is read.
 *
 * Rows of one export are never compared, since jobs that were submitted together may be alike.
 */
#ifndef INPUT_TRACE_REPEATS_H
#define INPUT_TRACE_REPEATS_H

#include "input/trace/reader/reader.h"

struct kept_export {
    uint32_t number;
    bool has_end;
};

/* For each of some hashes of rows, the export whose rows are kept. */
struct kept_exports {
    struct intern hashes;
    VEC(struct kept_export) by_hash;
};

/* All zeroes is an empty one. */
struct repeats {
    bool is_indexed;
    struct kept_exports rows, jobs;
};

/* A quick test for the current row, which rules out every row of most traces. */
static inline bool repeats_are_possible(const struct trace_reader *reader)
{
    return reader->table->export_number > 0 || reader->joins_tables ||
           reader_has(reader, FIELD_END);
}

/* Is the current row a repeat? The first row that could be one costs another pass over the file. */
bool repeats_include_row(struct repeats *repeats, struct trace_reader *reader);
void repeats_free(struct repeats *repeats);

#endif

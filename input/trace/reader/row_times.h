/* row_times.h - when a row's job was submitted, when it ran, and so for how long. */
#ifndef INPUT_TRACE_READER_ROW_TIMES_H
#define INPUT_TRACE_READER_ROW_TIMES_H

#include "input/trace/reader/reader.h"

/* Read the times of the current row. After a failure, `submit` is still set if it could be read. */
enum row_fate row_times_read(struct trace_reader *reader, struct row_times *times,
                             struct error *error);

/* The quick way for a large and simple trace: whole seconds for the submit and the duration, and no
 * other time. It returns false if the row needs row_times_read.
 */
static inline bool row_times_read_plain(const struct trace_reader *reader, int64_t *submit,
                                        int64_t *duration_s)
{
    const struct cell *cells = reader->table->cells;

    return reader->has_plain_times && cell_is_whole(cells[reader->columns[JOB_SUBMIT]], submit) &&
           cell_is_whole(cells[reader->columns[JOB_DURATION]], duration_s);
}

/* The next two are for a row that is not replayed. A cell that cannot be read gives NO_TIME_S, and
 * no cell changes how later rows are read.
 */

/* For a row that never ran: when it began to ask for GPUs, and when it gave up. */
struct row_times row_times_of_request(struct trace_reader *reader);
int64_t row_likely_duration_s(struct trace_reader *reader);

/* Fill in the reader's `extent`. The first call takes one more pass over the file. */
bool find_extent(struct trace_reader *reader, struct error *error);

#endif

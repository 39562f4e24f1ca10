/* lookup.h - a cell's text to the value of a job key, through the entry's `map`.
 *
 * Most columns hold few distinct texts, so each is worked out once and then found by its hash.
 */
#ifndef INPUT_TRACE_READER_LOOKUP_H
#define INPUT_TRACE_READER_LOOKUP_H

#include "input/trace/reader/reader.h"

/* Read and check the entry's `map`. The columns must have been chosen. */
bool lookups_prepare(struct trace_reader *reader, struct error *error);
void lookups_release(struct trace_reader *reader);

/* Put the key's cell, of the current row, in `values`, unless it is empty. */
enum row_fate lookup_cell(struct trace_reader *reader, enum job_field key,
                          struct job_values *values, struct error *error);

/* The same for the GPUs, as the format has them. A row that has none is left out. */
enum row_fate lookup_gpus(struct trace_reader *reader, struct job_values *values,
                          struct error *error);

/* A job that never ran was granted nothing. After this call, its GPUs, CPUs and memory are looked
 * up in the column of what it asked for. A second call goes back to what jobs were granted.
 */
void lookup_swap_requests(struct trace_reader *reader);

/* Once all rows are read: warn of the first two names, such as "vision" and "VISION", that are
 * likely to be one and were read as two.
 */
void lookup_warn_of_lookalikes(const struct trace_reader *reader, enum job_field key);

#endif

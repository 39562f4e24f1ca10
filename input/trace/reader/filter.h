/* filter.h - the rows that an entry picks with `where`. */
#ifndef INPUT_TRACE_READER_FILTER_H
#define INPUT_TRACE_READER_FILTER_H

#include "input/trace/reader/reader.h"

/* The columns must have been chosen. */
bool filter_prepare(struct trace_reader *reader, struct error *error);
void filter_release(struct trace_reader *reader);

/* Does `where` pick the current row? */
bool filter_picks(struct trace_reader *reader);
/* Warn of each value in `where` that no row had. */
void filter_warn(const struct trace_reader *reader);

#endif

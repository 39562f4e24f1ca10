/* steps.h - the steps of reading a trace, which replay.c puts together. */
#ifndef INPUT_TRACE_STEPS_H
#define INPUT_TRACE_STEPS_H

#include "input/trace/reader/reader.h"

/* The reader must be prepared. It fills in the reader's `counts`. */
bool rows_replay(struct trace_reader *reader, struct error *error);

/* files.c: the table of one file, which may be JSON. */

/* NULL on failure. Close the table before trace_close_files. */
struct table *trace_open_table(struct trace_reader *reader, const char *path,
                               const struct table_options *options, struct error *error);
void trace_close_files(struct trace_reader *reader);

/* join.c: a trace that is several files: a list, a folder, or a site's own exports. */

bool join_is_needed(const struct replay_request *request);

/* Read all of the files into memory, and open the reader's table on them. */
bool join_open(struct trace_reader *reader, const struct table_options *options,
               struct error *error);

void join_release(struct trace_reader *reader);

/* notes.c: what became of the rows and their GPU-hours. */

/* Once all rows are read. It fails if they name quotas that the tree lacks, or none can be read. */
bool notes_give(const struct trace_reader *reader, struct error *error);

#endif

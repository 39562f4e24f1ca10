/* history.h - the first of two passes over a trace whose format can identify its rows.
 *
 * This pass reads each row's id, GPUs and times, joins the rows into jobs, and decides the fate of
 * every row. The second pass reads a job's other keys from the row of its last run.
 */
#ifndef INPUT_TRACE_HISTORY_H
#define INPUT_TRACE_HISTORY_H

#include "input/trace/runs.h"

struct row_verdict {
    enum row_fate fate; /* FATE_COUNT for a row that the second pass must read by itself */
    uint32_t job;       /* for FATE_USED */
};

/* All zeroes is an empty one. */
struct trace_history {
    struct run_log log;
    struct intern ids, groups, clusters;
    VEC(struct row_verdict) verdicts; /* by row */
};

/* Read all the rows, and leave the reader before the first row again. */
bool history_read(struct trace_reader *reader, struct trace_history *history, struct error *error);
void history_free(struct trace_history *history);

/* Add to a row the values that depend on all the rows of its job. Its other keys must have been
 * read. */
void history_complete_row(struct trace_reader *reader, const struct trace_history *history,
                          const struct joined_job *job, struct job_row *row);

#endif

/* window.h - the part of a trace that is replayed, as `from`, `until` and `carry_over` choose it.
 *
 * A job that was submitted before the window, and had not ended when the window began, may be
 * carried over. It is then submitted at the beginning of the window, with the work that it had
 * left.
 */
#ifndef INPUT_TRACE_READER_WINDOW_H
#define INPUT_TRACE_READER_WINDOW_H

#include "input/trace/reader/reader.h"

bool window_prepare(struct trace_reader *reader, struct error *error);

/* FATE_USED if the job is replayed, in which case a job that is carried over has been cut to the
 * window. Otherwise the reason why it is not, and the job is unchanged.
 */
enum row_fate window_admit(struct trace_reader *reader, struct recorded_job *job,
                           struct error *error);

/* Would a job with this submit be left out, whatever its other times? */
bool window_excludes(struct trace_reader *reader, int64_t submit);

#endif

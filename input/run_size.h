/* run_size.h - how large a run will be, so that one that is too large is refused before it begins.
 *
 * The sizes are estimates, and are doubles so that no input can overflow them. docs/limits.md lists
 * the limits.
 */
#ifndef INPUT_RUN_SIZE_H
#define INPUT_RUN_SIZE_H

#include "base/error.h"
#include "model/scenario.h"

/* All zeroes is nothing. */
struct run_size {
    double jobs, name_bytes;
    double queued;       /* the most jobs that are submitted in one second */
    double queued_pools; /* the pools that those jobs list after their first, added up */
    double changes;      /* restarts of jobs, and changes of capacity */
};

/* Refuse a run that needs more memory than the process may have. An error names no file or line. */
bool run_size_check_memory(struct run_size size, struct error *error);

/* The jobs of a scenario whose specs are resolved. It takes linear time. */
struct run_size run_size_of_jobs(const struct scenario *scenario);

/* The scenario's `duration`. If it has none, a low estimate of the time that its jobs take, which
 * needs linear time to find. */
int64_t run_size_length_s(const struct scenario *scenario);

#endif

/* identity.h - what is known of a job that can tell which readings are its own. */
#ifndef INPUT_SERIES_IDENTITY_H
#define INPUT_SERIES_IDENTITY_H

#include <stdbool.h>

#include "base/arena.h"
#include "base/memory.h"
#include "base/units.h"
#include "input/job_row.h"

struct job_identity {
    const char *name, *team; /* each may be "" */
    struct job_aliases aliases;
    struct interval recorded; /* when it really ran; `from_s` is NO_TIME_S if that is unknown */
    bool is_dated;            /* those times count from 1970 */
    /* The parts of that time in which it ran, in order, if it was requeued. Each of their times is
     * `runs_shift_s` too late.
     */
    const struct interval *runs;
    uint32_t run_count;
    int64_t runs_shift_s;
    gpu_time size;
};

/* Jobs that ask for readings. All zeroes is an empty list. */
struct job_identities {
    VEC(struct job_identity) jobs;
    struct arena arena;
};

/* Add a copy of a job, with its texts. */
void job_identities_add(struct job_identities *list, const struct job_identity *job);
void job_identities_free(struct job_identities *list);

/* The identity of a row's job. It borrows the row's texts. */
struct job_identity job_row_identity(const struct job_row *row, const char *name, const char *team);

#endif

/* job_row.h - one job as its source gives it, before any default is filled in. */
#ifndef INPUT_JOB_ROW_H
#define INPUT_JOB_ROW_H

#include "input/job_key.h"

enum job_alias {
    ALIAS_ID,   /* such as Slurm's JobIDRaw, or a uid */
    ALIAS_NAME, /* such as Slurm's JobName, or the owner of a Kueue workload */
    ALIAS_POD,  /* the name of its pod, or the part that all its pods' names begin with */
    ALIAS_COUNT,
};

/* What a monitoring system may call a job, other than its name. Each is NULL or "" if unknown. */
struct job_aliases {
    const char *names[ALIAS_COUNT];
    const char *namespace;
};

struct job_row {
    struct job_values values; /* clear `given` for each row */
    const char *name;         /* in place of JOB_NAME, at no look-up; or NULL. It is copied. */
    size_t name_length;
    /* When the job's work really began and ended, as job_time gives them, or NO_TIME_S. */
    int64_t recorded_start, recorded_end;
    /* The runs between those times, in order, of which a requeued job has several. There may be
     * none. They are borrowed.
     */
    const struct interval *runs;
    uint32_t run_count;
    /* How long before `recorded_start` the job first started, in a run whose work was lost. */
    int64_t lost_time_s;
    /* 0, or for a job that was there when the replay began, its place in the order of such jobs. */
    int64_t carried_rank;
    /* How long its current run had lasted when the replay began. Its `max_runtime` loses that. */
    int64_t held_s;
    struct job_aliases aliases; /* by which its readings are found; they are copied */
    struct place place;
    enum job_field faulty_key; /* after a failure: the key that is most to blame */
};

#endif

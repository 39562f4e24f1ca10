/* runs.h - join the runs that a log records into jobs.
 *
 * A log may have several rows for one job: one for each time that it was requeued, one for each of
 * its components, and the same row again in each export that the job spans. A log may also give one
 * id to several jobs, when its ids start again from 1.
 */
#ifndef INPUT_TRACE_RUNS_H
#define INPUT_TRACE_RUNS_H

#include "input/trace/reader/reader.h"

/* One row that has an id. */
struct logged_run {
    struct row_times times;
    int64_t mgpus;
    double busy_share; /* of its GPU time, if `has_reading` */
    uint32_t row;      /* its place among the table's rows */
    uint32_t id;
    uint32_t owner; /* a hash of the name, or 0 if that is not known */
    uint32_t group; /* or NO_ID */
    uint32_t job;   /* set by runs_join; NO_ID if the row is no part of a job */
    /* FATE_USED or FATE_NEVER_RAN. runs_join leaves FATE_USED on one run of each job. */
    enum row_fate fate;
    bool is_picked; /* by `where` */
    bool may_run_again, keeps_progress;
    bool has_reading;
    bool was_cancelled; /* it never ran, and is to be replayed until its end */
};

struct joined_job {
    struct recorded_job recorded;
    double busy_gpu_hours, measured_gpu_hours;
    uint32_t run;      /* whose row gives the job's other keys */
    uint32_t leader;   /* the job that this is a component of, or else its own number */
    bool is_composite; /* other jobs are components of it */
    enum row_fate fate;
};

/* All zeroes is an empty one. */
struct run_log {
    VEC(struct logged_run) runs;
    VEC(struct joined_job) jobs;
    struct interval *intervals; /* that the jobs point to */
};

/* Sort the runs and fill in the jobs, in O(n log n) time. Unless `counts_all_runs`, only the last
 * run of a job is its work.
 */
void runs_join(struct run_log *log, bool counts_all_runs);
void run_log_free(struct run_log *log);

#endif

/* usage.h - an attempt's progress and utilization at any second.
 *
 * During second k of its work, an attempt reads its profile at the whole part of
 * `progress + k x speed`; a service reads it at the time since its submit, and a replica at the
 * time since its service's submit. Start-up and grace read 0%, and have no memory reading. The
 * engine and the reports both get all of that from here.
 */
#ifndef MODEL_USAGE_H
#define MODEL_USAGE_H

#include "model/record.h"

/* Up to this many repetitions (laps) of a profile, it is quicker to read its steps one by one. */
enum { FEW_LAPS = 32 };

/* An attempt, with what it needs of the scenario looked up. */
struct usage {
    struct interval held, work;
    int64_t mgpus;
    int64_t origin_s;   /* where the profile is read when work begins */
    int64_t speed_ppm;  /* PPM for a service */
    int64_t duration_s; /* where the profile is read when the work is done */
    const struct job_spec *spec;
    const struct profile *profile;
};

struct usage usage_of(const struct scenario *scenario, const struct attempt *attempt);

/* Seconds of an attempt. Multiply `busy_ppm_s` by its `mgpus` to get gpu_time. */
struct usage_totals {
    int64_t held_s;
    int64_t overhead_s; /* start-up and grace */
    int64_t measured_s; /* work that has a reading; the remainder of `held_s` has none */
    int64_t busy_ppm_s;
};

/* It takes O(log steps) at a speed of 1, and otherwise about O(steps), however often they repeat.
 */
struct usage_totals usage_within(const struct usage *usage, struct interval window);

/* The totals of a whole attempt. This is quicker than usage_of followed by usage_within. */
struct usage_totals usage_totals_of(const struct scenario *scenario, const struct attempt *attempt);

/* The reading during a second that the attempt holds. It stays the same before `*until_s`. */
struct reading usage_reading(const struct usage *usage, int64_t at_s, int64_t *until_s);

/* The second by which the work is done, if nothing stops it. */
int64_t usage_done_s(const struct usage *usage);

/* The second at which the job's `idle_timeout` would stop the work, or NEVER_S. */
int64_t usage_idle_stop_s(const struct usage *usage);

/* The progress that the job keeps if it is requeued once the work is over. */
int64_t usage_kept_s(const struct usage *usage);

/* GPUs x the progress that usage_kept_s does not keep, or 0 for a service. It counts as lost only
 * if the attempt is requeued.
 */
gpu_time usage_lost(const struct usage *usage);

/* GPUs x all the progress made, in this attempt and those before it. */
gpu_time usage_progress(const struct usage *usage);

/* The work that the job would still have done on the same GPUs, had it not been stopped. */
struct usage usage_remainder(const struct usage *usage);

#endif

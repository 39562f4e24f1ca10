/* profile.h - utilization over a job's life, as steps with running totals.
 *
 * A profile is indexed by seconds of progress, or for a service by seconds since its submit. Any
 * reading or total takes O(log steps), however many times the profile repeats.
 */
#ifndef MODEL_PROFILE_PROFILE_H
#define MODEL_PROFILE_PROFILE_H

#include <stddef.h>
#include <stdint.h>

#define NO_READING (-1)

/* Shares of the GPUs that a job holds. Either may be NO_READING, which is never read as 0. */
struct reading {
    int32_t gpu_ppm, memory_ppm;
};

struct profile_totals {
    int64_t measured_s; /* seconds that have a GPU reading */
    int64_t busy_ppm_s; /* the sum of those readings */
};

struct profile_step {
    int64_t from_s; /* 0 for the first step, then rising */
    struct reading reading;
    struct profile_totals before; /* filled by profile_make */
};

struct profile {
    const struct profile_step *steps;
    size_t count;     /* at least 1 */
    int64_t period_s; /* it repeats after this long; 0: the last step lasts */
};

/* Fill in the steps' totals. The profile borrows `steps`. */
struct profile profile_make(struct profile_step *steps, size_t count, int64_t period_s);

/* The reading during second `at_s`. `*until_s` gets the end of its step, or NEVER_S. */
struct reading profile_reading(const struct profile *profile, int64_t at_s, int64_t *until_s);

struct profile_totals profile_between(const struct profile *profile, int64_t from_s, int64_t to_s);

#endif

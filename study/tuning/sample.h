/* sample.h - the runs on which a search judges a setting: a seed, or one half of the jobs. */
#ifndef STUDY_TUNING_SAMPLE_H
#define STUDY_TUNING_SAMPLE_H

#include "sim/sim.h"
#include "study/simulation.h"

enum sample_part {
    PART_WHOLE,
    PART_FIRST,  /* the jobs from the middle on are left out of the run, so it never sees them */
    PART_SECOND, /* every job runs, and only those from the middle on are measured */
    PART_FIRST_OF_ALL, /* every job runs, and only those before the middle are measured */
};

struct sample {
    uint64_t seed;
    enum sample_part part;
    uint32_t middle_job; /* the first job of the second half; unused for PART_WHOLE */
};

/* The job that divides the measured jobs into two halves by their submit times. It is NO_ID if
 * either half would have fewer than `least` jobs. `counts` says which jobs count, and NULL counts
 * all.
 */
uint32_t sample_find_middle(const struct scenario *scenario, uint32_t least,
                            bool (*counts)(const struct scenario *scenario, uint32_t job));

/* It points into itself, so it must not be moved or copied. */
struct sample_run {
    struct simulation simulation; /* its scenario is whole, and its record is of `part` */
    struct scenario part;
};

/* Call simulation_end on the run's simulation whether or not this succeeds. */
bool sample_run(struct sample_run *run, const struct subject *subject, struct sample sample,
                const struct sim_options *options, struct error *error);

#endif

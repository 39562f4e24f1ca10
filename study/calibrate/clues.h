/* clues.h - what the recorded starts of a trace suggest about the cluster that made them.
 *
 * A job is taken to have held its GPUs, in its first pool, from its recorded start for its
 * duration.
 */
#ifndef STUDY_CALIBRATE_CLUES_H
#define STUDY_CALIBRATE_CLUES_H

#include "base/intern.h"
#include "model/scenario.h"

/* The recorded use of a quota and those below it in one pool, or of one user in them. */
struct use_clue {
    uint32_t quota;
    uint32_t pool; /* NO_ID for a user, whose use is counted over all pools */
    uint32_t user; /* or NO_ID */
    int64_t peak_mgpus, peak_jobs;
    /* The use just after the start of a job that had waited, which is near any cap: its median and
     * its 90th percentile. They are 0 if no job waited.
     */
    int64_t usual_mgpus, high_mgpus;
    /* The jobs that waited, and whose start at their submit time would have exceeded this peak but
     * no other.
     */
    uint32_t capped_count;
    int64_t waited_s; /* by all its jobs together */
};

struct clues {
    VEC(struct use_clue) uses;
    struct intern keys;
    int64_t interval_s; /* the starts are a multiple of this apart; 1 if they show no interval */
    /* The recorded submits and starts are a multiple of this apart. It divides a minute. */
    int64_t resolution_s;
    int64_t pass_unix_s; /* the last such time that is not after the scenario's start */
};

/* From the first `job_count` jobs. It takes O(n log n) time in them, times the depth of the tree.
 */
struct clues clues_read(const struct scenario *scenario, uint32_t job_count);
void clues_free(struct clues *clues);

/* NULL if no job with a recorded start is there. */
const struct use_clue *clues_of_quota(const struct clues *clues, uint32_t quota, uint32_t pool);

/* A time in which no job started, and by whose end nothing ran though jobs were waiting. */
struct gap {
    int64_t last_start_s, empty_s, end_s;
};

typedef VEC(struct gap) gap_list;

/* Those of the whole trace in which jobs waited beside an empty cluster for `least_s` or more, by
 * time. Release the items with free().
 */
gap_list gaps_find(const struct scenario *scenario, int64_t least_s);

static inline bool job_has_recorded_start(const struct scenario *scenario, uint32_t job)
{
    return scenario->table.recorded_start_s && scenario->table.recorded_start_s[job] != NO_TIME_S;
}

static inline int64_t job_recorded_wait_s(const struct scenario *scenario, uint32_t job)
{
    return max64(0, scenario->table.recorded_start_s[job] - scenario_job(scenario, job)->submit_s);
}

#endif

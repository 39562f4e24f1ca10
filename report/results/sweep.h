/* sweep.h - every combination of some settings, and what came of each.
 *
 * Points count through the combinations, the last axis fastest. Run r is point r / seed_count under
 * seed first_seed + r % seed_count, and belongs to shard r % shard_count.
 */
#ifndef REPORT_RESULTS_SWEEP_H
#define REPORT_RESULTS_SWEEP_H

#include "report/results/provenance.h"
#include "report/results/result.h"

#define MAX_SWEEP_RUNS 1000000

struct axis {
    const char *path;
    const char *const *values; /* each is YAML */
    size_t value_count;
};

struct sweep_design {
    const char *name;
    uint64_t fingerprint; /* of all that decides the figures, the contents of traces included */
    const struct axis *axes;
    size_t axis_count;
    uint64_t first_seed;
    uint32_t seed_count;
    uint32_t shard_count; /* 1 where it is not divided */
    enum grouping grouping;
};

struct sweep_run {
    bool is_done;
    char *problem; /* why it was invalid, or failed; NULL where it has a result */
    struct result result;
};

/* A combination that has a run which is done. */
struct sweep_point {
    struct result_candidate candidate; /* over the seeds that are done */
    const char *problem;               /* that of any of its runs; it then has no figures */
    bool is_unbeaten;                  /* by any other on both figures of the trade-off */
};

static inline bool sweep_point_meets_goals(const struct sweep_point *point)
{
    return !point->problem && !result_first_miss(&point->candidate.figures.mean);
}

/* Two figures, of which less is better. */
struct trade_off {
    enum figure wait, waste;
};

struct sweep {
    struct sweep_design design;
    struct provenance provenance; /* in `arena` */
    struct sweep_run *runs;
    size_t run_count;

    /* Filled by sweep_conclude. */
    struct trade_off trade_off;
    struct sweep_point *points;
    size_t point_count;
    size_t done_count, problem_count; /* of runs, and of points */
    bool has_goals;
    size_t meeting_count; /* of the points that have figures and miss no goal */

    struct arena arena;
};

/* With a copy of the design, and no run done. */
struct sweep *sweep_create(const struct sweep_design *design);
void sweep_destroy(struct sweep *sweep);

size_t sweep_point_count(const struct sweep_design *design);
/* The settings of a point, one for each axis, into room that the caller gives. */
void sweep_settings(const struct sweep_design *design, size_t point, struct setting *settings);
/* "PATH=VALUE PATH=VALUE", in `arena`. */
const char *sweep_point_name(const struct sweep_design *design, size_t point, struct arena *arena);

/* Work out the points, once. A rejected job adds no wait and no waste. So a point can be unbeaten
 * only if it misses no goal, and rejects as few jobs as any other such point. Takes O(n log n)
 * time.
 */
void sweep_conclude(struct sweep *sweep, struct trade_off trade_off);

/* For each shard, whether it has a run that is not done. One more false ends the array. Release the
 * array with free(). */
bool *sweep_missing_shards(const struct sweep *sweep);

#endif

/* metrics.h - allocation and utilization as a real cluster measured them, for `waste --metrics`. */
#ifndef MODEL_METRICS_H
#define MODEL_METRICS_H

#include "model/scenario.h"

struct metric_point {
    int64_t at_s;
    int64_t held_mgpus;     /* 0 or more */
    struct reading reading; /* of the GPUs held; either part may be NO_READING */
};

struct metric_holder {
    const char *name;
    const struct metric_point *points; /* by time, no two at one; none where it has no allocation */
    size_t point_count;
    int64_t step_s; /* the time that each point covers; 0 where that is the file's step */
    bool is_capped; /* a cluster-wide series passed 100%: GPUs are busy outside the accounting */
};

struct metrics {
    const struct metric_holder *holders; /* by name; at least one */
    uint32_t holder_count;
    const int64_t *times_s; /* every time that any point has, rising: the samples; at least one */
    size_t time_count;
    int64_t step_s; /* the median gap between a holder's points; 0 where none has two */
    bool is_dated;  /* times count from 1970, not from an unknown start */
    const struct note *notes;
    uint32_t note_count;
    struct arena arena; /* holds all of the above */
};

#endif

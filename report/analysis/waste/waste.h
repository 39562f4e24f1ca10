/* waste.h - are the GPUs that teams hold computing, and where is held capacity wasted?
 *
 * docs/waste.md gives the method. Every figure here that does not exist is NAN. Utilizations are
 * percentages.
 */
#ifndef REPORT_ANALYSIS_WASTE_WASTE_H
#define REPORT_ANALYSIS_WASTE_WASTE_H

#include <math.h>

#include "base/error.h"
#include "model/metrics.h"
#include "model/record.h"

#define MAX_WASTE_SAMPLES 1000000

enum waste_scope {
    SCOPE_PROJECT,
    SCOPE_DEPARTMENT,
    SCOPE_POOL,
    SCOPE_CLUSTER,
    SCOPE_MODULE,
    SCOPE_USER,
    SCOPE_WORKLOAD,
    SCOPE_COUNT,
};
enum waste_rank { RANK_IDLE, RANK_EFFICIENCY, RANK_COUNT };

enum holder_class {
    CLASS_IDLE,
    CLASS_UNDER_UTILIZED,
    CLASS_WELL_UTILIZED,
    CLASS_LOW_DATA,
    CLASS_UNKNOWN,
    CLASS_COUNT,
};
enum holder_flag {
    HOLDER_IDLE_SINCE,
    HOLDER_BURSTY,
    HOLDER_MEMORY_LOADED,
    HOLDER_FRACTIONAL,
    HOLDER_FLAG_COUNT,
};

extern const char *const scope_names[SCOPE_COUNT];
extern const char *const rank_names[RANK_COUNT];
extern const char *const class_names[CLASS_COUNT];
extern const char *const holder_flag_names[HOLDER_FLAG_COUNT];

/* Start from waste_defaults. */
struct waste_options {
    enum waste_scope scope;
    enum waste_rank rank;
    const char *pool, *holder; /* NULL: all */
    const char *within;        /* a quota: only the jobs in it and below it count. NULL: all */
    int64_t from_s, to_s;      /* or NO_TIME_S */
    int64_t last_s;            /* the window's length, back from `to_s`; or 0 */
    double price;              /* of a GPU-hour, for a real cluster's series; or NAN */
    const char *currency;      /* of that price; or NULL */
    uint32_t sample_count;     /* 0: by the window's length */
    uint32_t max_entities;     /* 0: no limit */
    uint32_t drill_limit;
    size_t ranked_count; /* only so many holders need be in rank order */
    int32_t idle_ppm, well_utilized_ppm;
    bool held_now, idle_now;
    bool keeps_points; /* of each holder, for charts */
};
extern const struct waste_options waste_defaults;

/* What a holder held at one sample. */
struct holder_point {
    int64_t at_s;
    size_t sample; /* its place among the window's samples */
    int64_t held_mgpus, measured_mgpus;
    int64_t busy_mgpus_ppm; /* the sum of measured GPUs x their utilization */
};

struct holder {
    const char *name;
    const char *label; /* for sentences: `name` itself, or for a parent "NAME (own jobs)" */
    uint32_t id;       /* of the quota, pool, module, user or job */
    enum holder_class class;
    uint8_t flags;      /* a set of enum holder_flag */
    bool has_held;      /* in the window; only a holder that was asked for by name may not have */
    bool tail_has_gaps; /* with HOLDER_IDLE_SINCE: some samples since then are missing */
    uint32_t sample_count; /* of those with a reading */
    uint32_t point_count;
    const struct holder_point *points; /* the samples at which it held anything, in order */
    int64_t idle_since_s;              /* or NO_TIME_S */
    int64_t now_mgpus;
    double held_gpus, avg_utilization, p95_utilization;
    double idle_gpus, idle_gpu_hours, exact_idle_gpu_hours, unmeasured_gpu_hours;
    double idle_cost; /* of the exact idle hours, or of the sampled ones where there are none */
    double measured_share; /* of the GPU time that it held, 0 to 1 */
    double quota_gpus;     /* where it is both over its quota and under-used */
};

/* The figures that JSON and CSV give of every holder, in their order. */
#define HOLDER_FIGURE_COUNT 9
extern const char *const holder_figure_names[HOLDER_FIGURE_COUNT];
double holder_figure(const struct holder *holder, size_t figure);

struct idle_job {
    const char *name;
    int64_t mgpus;
    bool is_overhead; /* it reads 0% because it is starting up or in its grace */
};

/* The jobs of one project that are idle now. The first two figures count unlisted jobs too. */
struct idle_project {
    const char *name, *label;
    size_t job_count;
    int64_t mgpus;
    const struct idle_job *listed;
    size_t listed_count;
};

#define NAMED_UNCHECKED 5

struct waste {
    const struct record *record; /* borrowed; NULL for a real cluster's series */
    struct waste_options options;
    struct interval window;
    struct interval covered; /* the part of it that the run or the file covers */
    uint32_t sample_count;
    double step_s;
    int64_t start_unix_s; /* with `zone`, to show times as dates */
    const struct zone *zone;
    bool is_dated;   /* false for series whose times have no known start */
    bool is_metrics; /* from a real cluster's series, which have no exact figures */

    struct holder *holders; /* those checked, in rank order as far as `ranked_count` */
    size_t checked, holding;
    /* The holders that `max_entities` left out, where they are this few. */
    const char *unchecked[NAMED_UNCHECKED], *unchecked_labels[NAMED_UNCHECKED];
    struct idle_project *idle_projects;
    size_t idle_project_count;

    size_t class_counts[CLASS_COUNT];
    /* Totals. UNKNOWN holders are in the last alone. */
    double idle_gpus, idle_gpu_hours, exact_idle_gpu_hours, unmeasured_gpu_hours;
    double idle_kwh; /* that the exact idle hours drew, in the pools that have `power` */
    double idle_cost;
    const char *currency; /* or NULL */

    struct arena arena;
};

/* It borrows names from the record's scenario. An unknown pool or holder, or a window that ends
 * before it begins, is an error. Takes one pass over the attempts.
 */
struct waste *waste_create(const struct record *record, const struct waste_options *options,
                           struct error *error);
/* The same on a real cluster's series, whose times are the samples and stay on the file's clock.
 * They have no scopes, pools or jobs, so those options have no effect. Dates are shown in `zone`.
 */
struct waste *waste_of_metrics(const struct metrics *metrics, const struct zone *zone,
                               const struct waste_options *options, struct error *error);
void waste_destroy(struct waste *waste);

/* The total, which is NAN without prices, and where no holder has a reading. */
static inline double waste_idle_cost(const struct waste *waste)
{
    return waste->checked > 0 && waste->class_counts[CLASS_UNKNOWN] == waste->checked
               ? NAN
               : waste->idle_cost;
}

/* NAN where nothing had a reading. */
double point_utilization(const struct holder_point *point);

/* Of the holders that pass a test, the first `limit` by idle GPUs, whatever the table's order.
 * Gives how many it put in `worst`. Takes time in proportion to the holders times `limit`.
 */
size_t waste_worst(const struct waste *waste, bool (*passes)(const struct holder *holder),
                   const struct holder **worst, size_t limit);

/* The holder with the most idle hours, by the exact figure where there is one, whatever its class.
 * With `passes`, only of the holders that pass it. NULL where none has any. */
const struct holder *waste_most_idle(const struct waste *waste,
                                     bool (*passes)(const struct holder *holder));

/* Is it neither LOW_DATA nor UNKNOWN? */
static inline bool holder_has_verdict(const struct holder *holder)
{
    return holder->class <= CLASS_WELL_UTILIZED;
}

/* Is it IDLE or UNDER_UTILIZED? */
static inline bool holder_is_under_used(const struct holder *holder)
{
    return holder->class <= CLASS_UNDER_UTILIZED;
}

#endif

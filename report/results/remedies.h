/* remedies.h - the single changes that would have started one job sooner, and what each costs. */
#ifndef REPORT_RESULTS_REMEDIES_H
#define REPORT_RESULTS_REMEDIES_H

#include "model/record.h"
#include "report/results/search_effort.h"

/* What a change does to all the other jobs of the run. */
struct side_effects {
    double mean_wait_s;        /* the rise, over the jobs that neither run rejects */
    uint32_t delayed;          /* how many of those jobs wait longer */
    uint32_t worst_quota;      /* whose own jobs' mean wait rises most; NO_ID if none rises */
    double worst_quota_wait_s; /* that rise */
    int64_t evictions;         /* the rise */
    int64_t loops;             /* the rise in eviction loops */
    double lost_gpu_hours;     /* the rise */
    uint32_t unstarted;        /* jobs that started without the change, and do not with it */
    uint32_t stopped;          /* jobs that are stopped early with the change, and not without it */
};

struct remedy {
    const char *words;
    const struct setting *settings;
    size_t setting_count;
    bool is_alternative;   /* a remedy earlier in the list changes the same key */
    struct job_result job; /* with the change */
    struct side_effects others;
};

struct remedies {
    const struct record *record; /* of the run with no change; borrowed */
    uint32_t job;
    VEC(struct remedy) found; /* the best first */
    struct search_effort effort;
    VEC(const char *) kept_evicting; /* in words, the changes whose runs were stopped for that */
    size_t untried;                  /* the changes for which the search had no runs left */
    struct arena arena;
};

/* A job that started at once and never waited afterwards needs no remedy. */
static inline bool job_needs_remedy(const struct job_result *result)
{
    return result->wait_s > 0 || result->first_start_s == NO_TIME_S;
}

#endif

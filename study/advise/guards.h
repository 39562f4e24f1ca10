/* guards.h - what `advise` keeps of each run, and how it checks a setting against guards and goals.
 */
#ifndef STUDY_ADVISE_GUARDS_H
#define STUDY_ADVISE_GUARDS_H

#include "model/goal.h"
#include "report/results/advice.h"
#include "study/tuning/tuner.h"

/* The numbers of one run. The p95 wait of each quota follows them. */
enum run_number {
    RUN_FIGURE, /* the one to minimise */
    RUN_JOBS,
    RUN_EVICTIONS,
    RUN_LOOPS, /* the eviction loops, and the jobs that reached the loop limit; measured or not */
    RUN_LOST_WORK, /* GPU-hours */
    RUN_REJECTED,  /* measured or not */
    RUN_NEVER_STARTED,
    RUN_WORK,         /* busy less lost GPU-hours. Time with no reading counts as busy. */
    RUN_KILLED_WORK,  /* the busy GPU-hours that jobs still wanted when they were stopped */
    RUN_EVICTED_WORK, /* the part of that which evictions ended */
    RUN_SHORTFALL,    /* from the goals; 0 if all are met */
    RUN_MISSED_GOAL,  /* the place of the first goal that is not met */
    RUN_FIRST_P95,
};

/* What a setting is judged by. */
struct standard {
    enum figure figure;
    unsigned lifted_guards;
    struct goal_list goals;
    uint32_t quota_count;
};

static inline size_t standard_width(const struct standard *standard)
{
    return RUN_FIRST_P95 + (size_t)standard->quota_count;
}

void standard_measure(const struct standard *standard, const struct sample_run *run,
                      double *figures);

/* Two settings on the same samples. */
struct pairing {
    const struct standard *standard;
    const double *own, *other;
    uint32_t count;
};

struct pairing pairing_of(const struct standard *standard, const struct tuned *own,
                          const struct tuned *other, uint32_t first, uint32_t end);

/* The mean of a number over the samples, on one side; and the mean of `own` less `other`. */
double pairing_own(struct pairing pairing, size_t number);
double pairing_other(struct pairing pairing, size_t number);
struct mean pairing_change(struct pairing pairing, size_t number);

/* How far `own` breaks a guard against `other`; 0 if it keeps it, or if the guard is lifted. Each
 * difference is counted as worse by `caution` times its margin of error, so that the guard is
 * likely to be kept under other seeds too.
 */
double pairing_excess(struct pairing pairing, enum guard guard, double caution);
/* The set of the guards that it breaks, with no caution. */
unsigned pairing_broken_guards(struct pairing pairing);

/* Under how many of the samples `own` meets every goal. */
uint32_t pairing_count_met(struct pairing pairing);

/* Is a number lower for `own`, by more than `caution` margins? */
bool pairing_falls(struct pairing pairing, size_t number, double caution);
/* Is the figure lower by enough to be worth a change, and by more than `caution` margins? */
bool pairing_is_better(struct pairing pairing, double caution);

#endif

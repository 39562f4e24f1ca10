/* cause.h - what kept a job waiting, summed over all the seconds in which it waited.
 *
 * It is worked out from the story's stretches and the run's attempts, so it is the same code for
 * every scheduler. It takes one pass over the attempts for each pool that the job waited for.
 */
#ifndef REPORT_ANALYSIS_STORY_CAUSE_H
#define REPORT_ANALYSIS_STORY_CAUSE_H

#include "report/analysis/common/top.h"
#include "report/analysis/story/story.h"

#define MOST_HOLDERS 10

/* All the time that one reason cost. The same reason at another quota counts separately. */
struct reason_total {
    const struct wait *wait; /* the first that had this reason */
    int64_t total_s;
};

enum holder_kind { HOLDER_QUOTA, HOLDER_USER, HOLDER_JOB, HOLDER_KIND_COUNT };

/* The job's wait for one pool. Every mean is over the seconds of that wait. */
struct pool_cause {
    uint32_t demand;
    int64_t wait_s;
    VEC(struct reason_total) reasons; /* the longest first */

    uint32_t scope;                        /* the quota that bound it longest; NO_ID: the pool */
    double held_mgpus;                     /* the mean use of the scope */
    struct top holders[HOLDER_KIND_COUNT]; /* in the scope; a weight is a mean in milli-GPUs */

    double own_mgpus, size_mgpus; /* the mean use and the mean size of the job's own quota */
    int64_t below_size_s;         /* that quota used less than its size */
    int64_t had_room_s;           /* it would have stayed within its size with this job too */
};

/* The jobs that were submitted later, and started in a pool while the job waited for that pool. */
struct overtakers {
    uint32_t count, in_own_quota, of_higher_priority;
};

struct cause {
    VEC(struct pool_cause) pools; /* the most wanted first; none if the job never waited */
    struct overtakers overtakers;
};

/* It borrows the story, which must be finished. */
struct cause cause_find(const struct story *story);
void cause_free(struct cause *cause);

#endif

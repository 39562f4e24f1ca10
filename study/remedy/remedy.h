/* remedy.h - replay the likely single changes, and keep those that start one job sooner. */
#ifndef STUDY_REMEDY_REMEDY_H
#define STUDY_REMEDY_REMEDY_H

#include "report/analysis/story/story.h"
#include "report/results/remedies.h"
#include "study/simulation.h"
#include "study/thread_pool.h"

struct remedy_request {
    struct subject subject;
    const struct story *story; /* of the job, in a run of the subject */
    size_t budget;             /* in runs; 0: the default */
    const struct thread_pool *thread_pool;
};

/* Call remedies_free whether or not this succeeds. The result borrows the story's record. */
bool remedies_find(struct remedies *remedies, const struct remedy_request *request,
                   struct error *error);
void remedies_free(struct remedies *remedies);

#endif

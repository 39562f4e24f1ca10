/* sweep.h - run every combination of some settings, saving each as it ends. */
#ifndef STUDY_SWEEP_SWEEP_H
#define STUDY_SWEEP_SWEEP_H

#include "input/named_files.h"
#include "report/results/sweep.h"
#include "study/simulation.h"
#include "study/thread_pool.h"

struct sweep_request {
    struct subject subject;
    const struct axis *axes;
    size_t axis_count;
    uint32_t seed_count;
    enum grouping grouping;
    const char *const *goal_texts;
    size_t goal_count;
    struct goal_list goals; /* empty at first; sweep_prepare reads them, into the sweep's arena */
    bool keeps_jobs;
    uint32_t shard, shard_count; /* 0 and 1 for all of it */
    struct named_files *files;   /* empty at first; sweep_prepare adds those that the runs read */
    /* Called from any thread, if the sweep goes on after a failed save. */
    void (*on_failed_save)(const struct error *error);
};

/* A sweep with no run done. Too many runs, or no combination that is valid, is bad input. `sample`
 * gets a loaded scenario of the sweep, for its notes; end it whether or not this succeeds.
 */
struct sweep *sweep_prepare(struct sweep_request *request, struct simulation *sample,
                            struct error *error);

enum sweep_ending {
    SWEEP_DONE,
    SWEEP_NOT_SAVED,     /* the runs that are done are right, but some of them are not saved */
    SWEEP_INPUT_CHANGED, /* only the runs that were saved can be trusted */
};

/* Do and save those runs of the shard that are not done. With no store, it saves nothing. Any
 * ending but SWEEP_DONE comes with an error. */
enum sweep_ending sweep_perform(struct sweep *sweep, const struct sweep_request *request,
                                struct store *store, const struct thread_pool *thread_pool,
                                struct error *error);

#endif

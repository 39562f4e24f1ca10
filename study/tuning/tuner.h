/* tuner.h - run changed scenarios on a fixed list of samples, within a budget, and remember them.
 *
 * Runs are planned in batches before any of them starts, and a run is stopped only by counts that
 * are the same on every machine. So the results do not depend on the number of threads.
 */
#ifndef STUDY_TUNING_TUNER_H
#define STUDY_TUNING_TUNER_H

#include <signal.h>

#include "base/intern.h"
#include "report/results/search_effort.h"
#include "study/thread_pool.h"
#include "study/tuning/adjustment.h"
#include "study/tuning/sample.h"

/* Why the tuner stopped a run before its end. */
enum run_stop { STOP_NONE, STOP_KEPT_EVICTING, STOP_TOO_LONG };

/* A run that exceeds any of these counts is stopped. */
struct run_limit {
    struct sim_effort effort;
    uint64_t evictions;
};

/* One set of changes to the subject. The tuner owns it. */
struct tuned {
    struct adjustments changes;
    size_t number;         /* in the order of creation, from 0 for the base */
    bool is_void;          /* it is invalid or refused, or one of its runs failed or was stopped */
    enum run_stop stop;    /* of the first of its runs that was stopped */
    bool is_checked;       /* it has been loaded and passed to `admits` */
    uint32_t depth;        /* it has been run on the first so many samples */
    double *figures;       /* `width` numbers for each of those */
    unsigned exhausted_in; /* the latest climb that has tried all of its moves */
};

typedef VEC(struct tuned *) tuned_list;

struct tuning_request {
    struct subject subject;
    const struct sample *samples;
    uint32_t sample_count;
    size_t width;
    /* These two are called on several threads at once. `admits` may be NULL. */
    void (*measure)(void *context, const struct sample_run *run, double *figures);
    bool (*admits)(void *context, const struct subject *subject, const struct scenario *scenario);
    void *context;
    size_t budget; /* in runs */
    const struct thread_pool *thread_pool;
    bool heeds_signals; /* Ctrl-C ends the search, and not the program */
};

struct tuner {
    struct tuning_request request;
    tuned_list all; /* the base first */
    size_t runs;
    bool is_interrupted;
    sigset_t stops; /* the signals that wait until the search is over */
    unsigned climb_count;
    struct run_limit *limits; /* by sample */
    struct intern keys;       /* their ids are the places in `all` */
    struct arena arena;
};

/* Run the base on every sample, whatever the budget. Call tuner_end even if this fails. */
bool tuner_begin(struct tuner *tuner, const struct tuning_request *request, struct error *error);
void tuner_end(struct tuner *tuner);

/* Call it when the search is over. It takes the Ctrl-C that ended the search, if one did, and lets
 * the stop signals act again. So a second Ctrl-C ends the program.
 */
void tuner_release_signals(struct tuner *tuner);

/* The entry for some changes, which must last as long as the tuner. Nothing is run. */
struct tuned *tuner_find(struct tuner *tuner, struct adjustments changes);

/* The subject with those changes. Its settings go in `arena`. */
struct subject tuner_subject(const struct tuner *tuner, const struct tuned *tuned,
                             struct arena *arena);

/* Load each that is not yet checked, and mark it void if it is refused. This takes no budget. */
void tuner_check(struct tuner *tuner, struct tuned *const *list, size_t count);

/* Run each on the first `depth` samples, in the list's order, for as long as `runs` stays within
 * `limit` and the budget.
 */
void tuner_run(struct tuner *tuner, struct tuned *const *list, size_t count, uint32_t depth,
               size_t limit);

struct search_effort tuner_effort(const struct tuner *tuner);

/* The changes as a variant for the subject's file, and so after its own --variant and --set. All of
 * the result is in `arena`.
 */
struct setting_list tuner_variant(const struct tuner *tuner, struct adjustments changes,
                                  struct arena *arena);

static inline bool tuned_has_depth(const struct tuned *tuned, uint32_t depth)
{
    return !tuned->is_void && tuned->depth >= depth;
}

/* How many runs on such a sample take about half a minute of one core. It is worked out from the
 * events of one run, and not from a clock.
 */
bool tuner_default_budget(const struct subject *subject, struct sample sample, size_t *budget,
                          struct error *error);

#endif

/* search.h - the search for the jobs whose eviction would make a request fit.
 *
 * A search removes candidates from the quota's use as it goes, and puts all of them back at its
 * end. classical.c and fair.c each choose the candidates in their own way.
 */
#ifndef POLICY_SCHEDULER_KUEUE_SEARCH_H
#define POLICY_SCHEDULER_KUEUE_SEARCH_H

#include "policy/scheduler/kueue/cache.h"

struct preemption_target {
    struct admitted_job *job;
    enum preemption_reason reason;
};

typedef VEC(struct preemption_target) target_list;

/* What a search keeps for each node. */
struct search_note {
    struct admitted_job *candidate;  /* of a queue: the next to be taken */
    struct admitted_job *set_aside;  /* of a queue: the first that failed the first strategy */
    const struct quota_node *branch; /* of a queue: its ancestor just below the shared one */
    uint64_t open_in;                /* the round in which it may lead to a candidate */
};

struct target_search {
    struct kueue_cache *cache;
    bool omits_evicted; /* this cycle's victims are not candidates */

    /* What is asked. */
    const struct pending_job *job;
    struct cluster_queue *queue;
    const struct flavor_request *request;
    unsigned short_cells;

    target_list targets; /* the answer; empty if no set of victims makes room */

    struct search_note *notes; /* by node */
    queue_list sources;
    struct heap next_sources;
    uint64_t round;
};

struct target_search search_make(struct kueue_cache *cache);
void search_free(struct target_search *search);

/* Fill in `targets` for a request of a queued job, which does not fit in `short_cells`. */
void search_targets(struct target_search *search, const struct pending_job *job,
                    const struct flavor_request *request, unsigned short_cells);

/* Does a policy of the preemptor's queue let it evict this job? */
bool reach_allows(enum reach reach, const struct pending_job *preemptor,
                  const struct admitted_job *victim);

/* The rest is for classical.c and fair.c. */

void search_classically(struct target_search *search);
void search_fairly(struct target_search *search);

/* The candidate of a queue that follows `previous`, or with NULL its first; NULL after its last. */
struct admitted_job *search_next_candidate(const struct target_search *search,
                                           const struct cluster_queue *queue,
                                           const struct admitted_job *previous);

void search_take(struct target_search *search, struct admitted_job *job,
                 enum preemption_reason reason);

/* The request passes `test`. Go from the second-last target to the first, and spare each one
 * without whose eviction it still passes.
 */
void search_spare(struct target_search *search, bool (*test)(const struct target_search *));

/* Count the targets as use again with `sign` 1, or remove them with -1. */
void targets_add_use(const struct preemption_target *targets, size_t count, int64_t sign);

#endif

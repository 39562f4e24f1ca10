/* candidates.h - one list of running jobs, in the order in which a try asks about them.
 *
 * The order is lowest priority, then the victim order, then latest start, then latest in input
 * order. A list only sorts: whether a job on it is taken is for the rules to say, at that job's
 * turn.
 */
#ifndef POLICY_SCHEDULER_NATIVE_CANDIDATES_H
#define POLICY_SCHEDULER_NATIVE_CANDIDATES_H

#include "policy/accel/accel.h"

enum victim_order { VICTIM_YOUNGEST, VICTIM_LEAST_LOST, VICTIM_IDLEST };

/* The lists of a try, in order. */
enum list_kind {
    LIST_SPOT,
    LIST_OWN,    /* of the rule whose try it is */
    LIST_SHARED, /* of the rules that have no tries of their own */
    LIST_KIND_COUNT,
};

struct list_request {
    enum list_kind kind;
    enum victim_order order;
    const struct search *search; /* its `rule` is set only for LIST_OWN */
    /* With an accelerator, jobs that cannot become victims are left off the list. */
    struct accel *accel;
    const struct equivalence_class *job_class;
    const struct quota_state *scope;
    bool may_skip_work; /* it may use the other accelerators, beside the index of victims */
};

struct candidate {
    struct allocation *allocation;
    gpu_time cost; /* by the victim order */
    uint64_t youth;
    unsigned priority;
};

/* All zeroes is an empty list. */
struct candidates {
    const struct list_request *request;
    VEC(struct candidate) sorted;
    size_t next;
    bool is_reading; /* more may come from the reader */
    struct victim_reader reader;
    struct allocation *read_ahead;
    int64_t read_count; /* how many jobs it has looked at, in all its openings */
};

/* With `tenants`, the list has only the jobs on one node, some of them twice in a row. The request
 * must not change while it is read. */
void candidates_open(struct candidates *list, const struct list_request *request,
                     const struct tenants *tenants);

/* NULL at the end. */
struct allocation *candidates_next(struct candidates *list);

void candidates_free(struct candidates *list);

#endif

/* victim_reader.h - read the jobs within some victim bounds from the index, in `youngest` order.
 *
 * That order is lowest priority, then latest start. The quotas' lists are merged only as far as
 * they are read, so the cost follows the number of victims, and not the number of running jobs.
 */
#ifndef POLICY_ACCEL_VICTIM_READER_H
#define POLICY_ACCEL_VICTIM_READER_H

#include "base/heap.h"
#include "policy/accel/preemptible.h"

/* One quota's list. */
struct victim_source {
    const struct preemptible_jobs *jobs;
    kind_set kinds;
    /* The list is dropped once `quota` is no longer over size, seen from `over_size_for`. */
    const struct quota_state *quota, *over_size_for;
};

/* The next job of one kind in one source. */
struct victim_cursor {
    const struct preemptible_job *job;
    const struct victim_source *source;
};

/* All zeroes is an empty reader. */
struct victim_reader {
    const struct preemptible_index *index;
    VEC(struct victim_source) sources;
    kind_set unread;
    VEC(struct victim_cursor) cursors; /* of the priority that is being read */
    struct heap merge;
};

/* Where to read. */
struct victim_reach {
    kind_set kinds[ZONE_COUNT];
    const struct job_key *key;
    const struct quota_state *claimant;
    const struct quota_state
        *scope; /* the job's quota or an ancestor. Nothing outside it is read */
};

void victim_reader_open_spot(struct victim_reader *reader, const struct preemptible_index *index,
                             const struct pool_state *pool);
void victim_reader_open(struct victim_reader *reader, const struct preemptible_index *index,
                        const struct victim_reach *reach);

/* NULL at the end. A job that lies in two zones can come twice in a row. */
struct allocation *victim_reader_next(struct victim_reader *reader);

void victim_reader_free(struct victim_reader *reader);

#endif

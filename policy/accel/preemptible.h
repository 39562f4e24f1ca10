/* preemptible.h - an index of the running jobs that may be evicted now, and their GPUs by kind.
 *
 * An update takes time in proportion to the depth of the job's quota.
 */
#ifndef POLICY_ACCEL_PREEMPTIBLE_H
#define POLICY_ACCEL_PREEMPTIBLE_H

#include "policy/job_kinds.h"

#define SPOT_KIND 0 /* for where kinds of both sorts are mixed. No ordinary job has priority 0 */

struct preemptible_usage {
    kind_set present; /* the kinds whose total is not 0 */
    int64_t mgpus[KIND_COUNT];
};

static inline int64_t usage_sum(const struct preemptible_usage *usage, kind_set kinds)
{
    int64_t mgpus = 0;

    for_each_bit (kind, kinds & usage->present)
        mgpus += usage->mgpus[kind];
    return mgpus;
}

/* The jobs of one kind form a list, in the order of allocation_youth. */
struct preemptible_job {
    struct preemptible_job *older, *younger;
    uint64_t youth;
    struct allocation *allocation; /* NULL while it is not in the index */
    unsigned kind;
    uint64_t survey; /* the last in which its nodes were priced; for node_notes.c */
};

/* The preemptible ordinary jobs of one quota, or the preemptible spot jobs of a pool. */
struct preemptible_jobs {
    uint64_t greatest_youth; /* of all that it has ever had */
    struct preemptible_usage usage;
    struct preemptible_job *youngest[KIND_COUNT];
};

struct quota_victims {
    const struct quota_state *quota;
    struct quota_victims *parent;
    bool is_over_size; /* as `over_size` last counted it */
    bool is_flipped;   /* it is in the `flipped` list */
    /* The lowest quota above it that is not over size, or the root; NULL if it is not over size
     * itself. Only preemptible_next_widened brings this up to date.
     */
    const struct quota_state *over_reach;
    uint32_t over_reach_id; /* its id, or NO_ID; the node index is 4% faster with this copy */
    kind_set armed;         /* whom a rule of its own or of a child can take anywhere below it */
    uint64_t branch_bit; /* its place among its siblings; the 64th and later share the last bit */
    double victim_standing; /* victim_standing_at_most, or NAN until that is next asked */
    struct preemptible_jobs own;
    struct preemptible_usage below; /* of all its descendants */
    /* Of the descendants that are over size, with every quota between them and this one. */
    struct preemptible_usage over_size;
};

struct pool_victims {
    kind_set present;    /* the kinds of job that can run in the pool */
    kind_set threatened; /* those that some rule could take. No others are in the index */
    bool tracks_over_size;
    int64_t least_mgpus; /* of its smallest job */
    int64_t spot_mgpus;  /* the sum of `spot` */
    struct preemptible_jobs spot;
};

struct preemptible_index {
    const struct standings *standings;  /* or NULL */
    struct quota_victims *quotas;       /* by the id of the quota's state */
    struct pool_victims *pools;         /* by pool */
    VEC(struct preemptible_job *) jobs; /* by the allocation's id */
    VEC(struct quota_victims *) flipped, widened;
    struct arena arena;
};

/* It also calls pool_track_tenants for each pool in which a job can be evicted. */
struct preemptible_index preemptible_make(const struct scheduling *scheduling);
void preemptible_free(struct preemptible_index *index);

/* Bring the index up to date with an allocation, and with the use of its quotas. */
void preemptible_update(struct preemptible_index *index, struct allocation *allocation);
/* The same after a change of size or of history. */
void preemptible_update_path(struct preemptible_index *index, const struct quota_state *quota);

static inline bool preemptible_has(const struct preemptible_index *index,
                                   const struct allocation *allocation)
{
    return allocation->id < index->jobs.count && index->jobs.items[allocation->id]->allocation;
}

/* Run a statement for each piece of each job of some kinds in a `struct preemptible_jobs`. */
#define for_each_piece(piece, jobs, kinds)                                                         \
    for_each_bit (kind, (jobs)->usage.present & (kinds))                                           \
        for (const struct preemptible_job *job = (jobs)->youngest[kind]; job; job = job->older)    \
            for (const struct piece *piece = job->allocation->footprint.items,                     \
                                    *end = piece + job->allocation->footprint.count;               \
                 piece < end; piece++)

/* The `branch_bit` of each child of a quota that could lose a job to a branch of this standing. */
uint64_t preemptible_branches_above(const struct preemptible_index *index,
                                    const struct quota_state *quota, double standing);

/* A quota whose `over_reach` has risen since this was last called, or NULL. */
const struct quota_victims *preemptible_next_widened(struct preemptible_index *index);

#endif

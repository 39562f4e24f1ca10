/* cache.h - all that Kueue knows between cycles: its quota, its pending and its admitted jobs. */
#ifndef POLICY_SCHEDULER_KUEUE_CACHE_H
#define POLICY_SCHEDULER_KUEUE_CACHE_H

#include "base/slab.h"
#include "policy/scheduler/kueue/queue.h"

struct admitted_job {
    struct admitted_job *next, *previous; /* of the same priority */
    struct allocation *allocation;
    struct cluster_queue *queue;
    const struct flavor_request *request;
    int64_t order;
    int priority;
    bool is_evicted; /* by an earlier head of this cycle */
};

/* By resource: what the jobs of each priority and of all lower ones use. */
struct use_by_priority {
    int64_t up_to[RESOURCE_COUNT][MAX_PRIORITY + 1];
};

/* The running jobs of one queue in one flavor, in the order in which they are evicted: the lowest
 * priority first, then the latest start, then the latest in the input.
 */
struct admitted_jobs {
    struct use_by_priority use;
    unsigned priorities; /* those that have jobs */
    struct admitted_job *first[MAX_PRIORITY + 1];
};

typedef VEC(struct cluster_queue *) queue_list;

/* A cohort that has no parent, with all below it; or a queue that has no cohort. */
struct cohort_tree {
    queue_list queues;
    bool has_released;     /* quota, since its inadmissible jobs were last made ready */
    bool forbids_eviction; /* a loop was cut short; see loops.h */
};

struct kueue_cache {
    struct cluster *cluster;
    struct acceleration *acceleration;
    struct kueue_bound *bound; /* the accelerator of bound.h, or NULL */
    struct kueue_settings settings;
    struct forest forest;
    struct cohort_tree *trees;             /* by the id of the root */
    struct cluster_queue **queue_of_quota; /* NULL for a cohort that has no jobs */
    struct job_shape **shape_of_spec;      /* each is made when it is first needed */
    struct intern shape_ids;
    VEC(struct job_shape *) shapes;
    VEC(struct admitted_job *) admitted; /* by the id of the allocation */
    size_t admitted_count;
    queue_list ready_queues; /* and perhaps some that no longer have a ready job */
    VEC(struct cohort_tree *) released_trees;
    int64_t cycle; /* the number of the present cycle, or else of the last */
    struct slab pending_slab;
    struct arena arena;
};

void cache_start(struct kueue_cache *cache, struct cluster *cluster,
                 struct acceleration *acceleration);
void cache_free(struct kueue_cache *cache);

struct job_shape *cache_shape_of(struct kueue_cache *cache, const struct job_state *job);
/* NULL if the shape's queue lacks that flavor. */
const struct flavor_option *shape_option(const struct job_shape *shape, uint32_t flavor);

void cache_add_pending(struct kueue_cache *cache, struct job_state *job);
void cache_remove_pending(struct kueue_cache *cache, struct job_state *job);
void cache_add_admitted(struct kueue_cache *cache, struct allocation *allocation);
void cache_remove_admitted(struct kueue_cache *cache, const struct allocation *allocation);

/* Have the next call of cache_requeue_inadmissible cover this tree. */
void cache_note_release(struct kueue_cache *cache, struct cohort_tree *tree);
/* Make every inadmissible job ready in the trees that have released quota. */
void cache_requeue_inadmissible(struct kueue_cache *cache);
/* Drop from `ready_queues` those that have no ready job. */
void cache_list_ready(struct kueue_cache *cache);

/* The first job whose priority is above `priority`, which may be 0; or NULL. */
static inline struct admitted_job *admitted_above(const struct admitted_jobs *jobs, int priority)
{
    unsigned above = jobs->priorities >> (priority + 1) << (priority + 1);

    return above ? jobs->first[lowest_bit(above)] : NULL;
}

static inline struct admitted_job *admitted_after(const struct admitted_jobs *jobs,
                                                  const struct admitted_job *job)
{
    return job->next ? job->next : admitted_above(jobs, job->priority);
}

#endif

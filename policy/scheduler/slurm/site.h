/* site.h - the QOS, partitions and nodes of a run, and what each kind of job asks of them. */
#ifndef POLICY_SCHEDULER_SLURM_SITE_H
#define POLICY_SCHEDULER_SLURM_SITE_H

#include "policy/scheduler/slurm/nodes.h"
#include "policy/scheduler/slurm/settings.h"

#define SLURM_NO_LIMIT (INT64_MAX / 2)

/* By enum slurm_resource: thousandths of a GPU, millionths of a CPU, bytes, and jobs or nodes. */
struct slurm_amounts {
    int64_t of[SLURM_RESOURCE_COUNT];
};

struct qos {
    const struct policy *keys; /* NULL for the QOS of a scenario that lists none */
    const char *name;
    uint32_t id;
    struct slurm_amounts limits[SCOPE_COUNT];
    bool *preempts; /* by QOS; NULL if it evicts nobody */
    bool is_preempted;
};

struct partition {
    const struct policy *keys; /* NULL for the partition of a scenario that lists none */
    const char *name;
    uint32_t id, tier;
    const struct qos *qos; /* or NULL */
    uint64_t **nodes;      /* by pool; NULL where it has none */
    struct slurm_amounts size;
};

/* What a job asks of one of its pools. */
struct request {
    uint32_t id; /* dense, over all shapes */
    struct node_pool *pool;
    const uint64_t *nodes; /* its partition's, there; NULL if they could never hold it */
    struct node_need need;
    struct slurm_amounts amounts; /* the last is 1 job */
    double billing;               /* the usage that one second adds, with its QOS's factor */
};

/* Jobs have one shape if they differ in nothing that decides where they fit or whom they evict. */
struct shape {
    uint32_t id;
    const struct qos *qos;
    const struct partition *partition;
    struct request *requests; /* in the order of the job's demands */
    uint32_t request_count;
    bool may_evict;
    enum preempt_mode as_victim; /* never PREEMPT_AS_CLUSTER */
    uint32_t victim_rank;        /* below SLURM_MAX_ROWS; a lower one is evicted first */
};

/* A job that holds nodes. */
struct running_job {
    struct treap_node by_limit_end, by_victim_order;
    const struct shape *shape;
    const struct request *request;
    struct node_list nodes;
    int64_t limit_end_s; /* its start plus its time limit, or the end of its grace */
    bool is_candidate;   /* it is in its pool's `by_victim_order` */
    bool is_leaving; /* it has been evicted. It is still a candidate, but is not evicted again */
    struct job_state *job;
    const struct job_kind *kind;
    int64_t start_s, charged_s;
};

struct slurm_site {
    const struct scenario *scenario;
    const struct policy *preemption; /* NULL if it is off */
    enum preempt_by preempt_by;
    struct node_pool *pools;
    struct qos *qos;
    struct partition *partitions;
    uint32_t qos_count, partition_count, request_count;
    struct intern shape_ids;
    VEC(struct shape *) shapes;
    struct shape **shape_of_spec; /* each is made when it is first asked for */
    struct arena arena;
};

void slurm_site_start(struct slurm_site *site, const struct cluster *cluster);
void slurm_site_end(struct slurm_site *site);

const struct shape *slurm_site_shape(struct slurm_site *site, const struct job_spec *spec);

/* Is a running job of shape `victim` a candidate for a waiting job of shape `preemptor`? */
static inline bool shape_may_preempt(const struct slurm_site *site, const struct shape *preemptor,
                                     const struct shape *victim)
{
    if (!preemptor->may_evict || victim->as_victim == PREEMPT_NEVER)
        return false;
    return site->preempt_by == PREEMPT_BY_QOS
               ? preemptor->qos->preempts[victim->qos->id]
               : preemptor->partition->tier > victim->partition->tier;
}

static inline bool shape_has_candidate(const struct slurm_site *site, const struct shape *preemptor,
                                       const struct running_job *job)
{
    return job->is_candidate && shape_may_preempt(site, preemptor, job->shape);
}

#endif

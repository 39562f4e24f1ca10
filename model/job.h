/* job.h - the jobs of a scenario.
 *
 * A `job` has only what differs from job to job, and nothing that a policy changes, so variants
 * share one table of them. What jobs have in common is a `job_spec`, which each scenario resolves
 * against its own tree, pools and module defaults.
 */
#ifndef MODEL_JOB_H
#define MODEL_JOB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "model/pool.h"
#include "model/profile/profile.h"
#include "model/quota.h"
#include "model/service.h"

#define MAX_JOBS 100000000

enum spot_use { SPOT_NEVER, SPOT_ALLOWED, SPOT_ONLY };

/* What a job asks of one of its pools. `gpu_memory` and node sizes make it differ between pools.
 * Each demand belongs to one spec.
 */
struct demand {
    uint32_t pool;
    int64_t mgpus;
    struct gang gang;
    struct host host; /* in all; 0 for what nothing in the scenario counts */
};

struct job_spec {
    uint32_t quota;
    uint32_t first_demand, demand_count; /* in the scenario's `demands`, most wanted pool first */
    int32_t idle_threshold_ppm;
    uint8_t priority;
    uint8_t module; /* enum module */
    uint8_t spot;   /* enum spot_use */
    bool preemptible;
    bool requeues;                                       /* on_preempt is `requeue`, not `stop` */
    bool retry_on_failure;                               /* of forming a slice */
    int64_t checkpoint_s, max_runtime_s, idle_timeout_s; /* 0: none */
    int64_t cancel_after_s;                              /* 0: it never gives up */
    int64_t startup_s, grace_s, min_runtime_s;
    const char *topology;        /* of a slice, as "4x8x8"; else NULL */
    const char *qos, *partition; /* as the job names them; else NULL */
};

struct job {
    int64_t submit_s;    /* 0 to MAX_TIME_S */
    uint32_t duration_s; /* 1 to MAX_TIME_S */
    uint32_t spec;       /* in the scenario's `specs` */
    uint32_t profile;    /* in the table's `profiles` */
    uint32_t name;       /* offset in the table's `names` */
    uint32_t user;       /* in the table's `users`, or NO_ID */
    uint32_t input_order;
};

/* A job's id is its place in `jobs`, which is sorted by submit time and then input order. */
struct job_table {
    const struct job *jobs;
    uint32_t count;
    const char *names; /* each ends in a NUL */
    size_t names_size;
    const char *const *users;
    uint32_t user_count;
    const struct profile *profiles;
    uint32_t profile_count;
    /* By job: when its trace says that it started, or NO_TIME_S. NULL where no trace says. */
    const int64_t *recorded_start_s;
    const struct service *services; /* those that have `replicas`, in input order */
    uint32_t service_count;
};

/* The index after the spec's last demand. */
static inline uint32_t spec_demand_end(const struct job_spec *spec)
{
    return spec->first_demand + spec->demand_count;
}

static inline bool spec_is_service(const struct job_spec *spec)
{
    return spec->module == MODULE_EAS;
}

/* When a service ends, whether it runs or not. */
static inline int64_t job_lifetime_end_s(const struct job *job)
{
    return job->submit_s + job->duration_s;
}

/* The place in `services` of the service that a job is a replica of, or NO_ID. It takes
 * O(log services).
 */
uint32_t service_of_job(const struct job_table *table, uint32_t job);

#endif

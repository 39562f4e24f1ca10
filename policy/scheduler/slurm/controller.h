/* controller.h - the state that Slurm's passes share, and the starts and evictions that they order.
 *
 * A pass runs to its end before the engine applies any of its orders. So a start takes its room
 * here at once, while a victim keeps its room until the engine releases it, as in Slurm.
 */
#ifndef POLICY_SCHEDULER_SLURM_CONTROLLER_H
#define POLICY_SCHEDULER_SLURM_CONTROLLER_H

#include "policy/scheduler/slurm/queue.h"
#include "policy/scheduler/slurm/timeline.h"

struct running_jobs {
    struct running_job **items;
    size_t count, room;
};

/* Start `running`; or if that is NULL, evict some of the controller's `victims` for `job`. */
struct order {
    struct job_state *job;
    uint32_t request;
    struct running_job *running;
    size_t first_victim, victim_count;
};

struct controller {
    const struct cluster *cluster;
    struct acceleration *acceleration;
    const struct policy *settings;
    struct slurm_site site;
    struct limits limits;
    struct priorities priorities;
    struct slurm_queue queue;
    uint32_t *start_priorities; /* by job: what it had at its last start */
    struct slab running_slab;
    struct timelines timelines;

    VEC(struct order) orders;
    struct running_jobs victims;
    bool has_put_off_eviction; /* a pass found victims for a job that may not evict yet */

    /* Scratch space. The sets are large enough for any pool. */
    uint32_t word_count;
    uint64_t *usable, *marked;
    struct node_list chosen;
    struct running_jobs removed;
};

void controller_start(struct controller *controller, const struct cluster *cluster,
                      struct acceleration *acceleration);
void controller_end(struct controller *controller);

/* Go through the priority periods up to now. Call it before anything changes in a second. Returns
 * whether there was one.
 */
bool controller_follow_clock(struct controller *controller);

/* Could the job start on one of its requests as far as its partition, its limits and the pool's
 * calendar go?
 */
static inline bool request_is_allowed(const struct job_kind *kind, uint32_t index)
{
    const struct request *request = &kind->shape->requests[index];

    return request->nodes && request->pool->state->is_open &&
           !slurm_limits_excess(&kind->checks[index], &request->amounts).counter;
}

enum standing { STANDING_ALLOWED, STANDING_OVER_LIMIT, STANDING_POOLS_CLOSED };
enum standing kind_standing(const struct job_kind *kind);

/* Set `usable` to the nodes of a request that are up and, unless it is NULL, are in `within`. */
void controller_find_usable(struct controller *controller, const struct request *request,
                            const uint64_t *within);

/* Order the job to start on the `chosen` nodes. */
void controller_start_job(struct controller *controller, struct pending *pending, uint32_t request);
/* Follow a change that the engine has made to a job's allocation. A release frees `running`. */
void controller_update_job(struct controller *controller, struct running_job *running,
                           const struct allocation *allocation);

#endif

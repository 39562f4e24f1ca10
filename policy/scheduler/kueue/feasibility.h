/* feasibility.h - whether a job could ever be admitted in a flavor.
 *
 * Kueue keeps a job that can never fit pending for ever. Here it is rejected, as under the other
 * schedulers, so that it neither blocks a strict queue nor keeps the run from ending.
 */
#ifndef POLICY_SCHEDULER_KUEUE_FEASIBILITY_H
#define POLICY_SCHEDULER_KUEUE_FEASIBILITY_H

#include "policy/scheduler/kueue/cache.h"

/* By node, and then by flavor: the most GPUs that it can have at any time. They are in the cache's
 * arena.
 */
const int64_t *kueue_find_most_mgpus(struct kueue_cache *cache);

/* As `can_ever_run` of scheduler.h. */
bool kueue_can_ever_run(struct kueue_cache *cache, const int64_t *most_mgpus,
                        const struct job_state *job, uint32_t demand, struct rejection *why);

/* An amount of a resource in words, such as "8 GPUs", "0.5 CPUs" or "64 GiB of memory". */
struct resource_words {
    char text[48];
};
struct resource_words kueue_resource_words(size_t resource, int64_t amount);

#endif

/* A quota's use, which counts what its children keep as if they used it. */
#include "tests/naive/world.h"

#include <string.h>

/* A child comes after its parent, so going backwards finishes each child first. A surplus is
 * counted whole, on top of what the child will count for once it is gone.
 */
struct uses uses_of(const struct world *world, const struct naive_pool *state,
                    const struct counts *held)
{
    const struct quota *quotas = world->scenario->quotas;
    uint32_t pool = (uint32_t)(state->config - world->scenario->pools);
    struct uses uses;

    memcpy(uses.mgpus, held->quota, sizeof uses.mgpus);
    for (uint32_t x = world->scenario->quota_count - 1; x != ROOT_QUOTA; x--) {
        int64_t kept_mgpus = quota_kept_mgpus(&quotas[x], pool, state->size_mgpus[x]);
        int64_t counted_mgpus =
            max64(uses.mgpus[x] - held->surplus[x], kept_mgpus) + held->surplus[x];

        uses.mgpus[quotas[x].parent] += counted_mgpus - held->quota[x];
    }
    return uses;
}

struct uses uses_with(const struct world *world, const struct naive_pool *state,
                      const struct counts *held, const struct naive_offer *offer)
{
    struct counts with_it = *held;

    for (uint32_t x = offer->job->spec->quota; x != NO_ID; x = world->scenario->quotas[x].parent)
        with_it.quota[x] += offer->demand->mgpus;
    return uses_of(world, state, &with_it);
}

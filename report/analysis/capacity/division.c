#include "report/analysis/capacity/division.h"

#include <math.h>

#include "report/analysis/common/scheduler_traits.h"

static void add_up_claims(const struct scenario *scenario, uint32_t pool, struct claimant *all)
{
    for (uint32_t id = 0; id < scenario->quota_count; id++) {
        all[id].claim_mgpus = all[id].asked_mgpus;
        all[id].all_held_mgpus = all[id].held_mgpus;
    }
    for (uint32_t id = scenario->quota_count; id-- > 0;) {
        const struct quota *quota = &scenario->quotas[id];
        struct claimant *own = &all[id];
        /* Exempt jobs, and jobs that ran on after a resize, may hold more than the limit. */
        int64_t most_mgpus =
            max64(own->size_mgpus + quota->borrow_mgpus[pool], own->all_held_mgpus);

        own->claim_mgpus = max64(min64(own->claim_mgpus, most_mgpus),
                                 quota_kept_mgpus(quota, pool, own->size_mgpus));
        if (id != ROOT_QUOTA) {
            all[quota->parent].claim_mgpus += own->claim_mgpus;
            all[quota->parent].all_held_mgpus += own->all_held_mgpus;
        }
    }
}

/* Step 1. Returns what is left of the parent's part. */
static double give_sizes(const struct quota *quotas, uint32_t parent, bool has_guarantees,
                         struct claimant *all)
{
    double whole = all[parent].part_mgpus, given = 0;

    for (uint32_t child = parent + 1; child < quotas[parent].end; child = quotas[child].end)
        given += all[child].part_mgpus =
            has_guarantees ? (double)min64(all[child].size_mgpus, all[child].claim_mgpus) : 0;
    if (given <= whole)
        return whole - given;
    for (uint32_t child = parent + 1; child < quotas[parent].end; child = quotas[child].end)
        all[child].part_mgpus *= whole / given;
    return 0;
}

/* Step 3. `level` is what each unit of weight gets. It rises as more children are satisfied. */
static void fill_by_weight(const struct quota *quotas, uint32_t parent, double left,
                           struct claimant *all)
{
    double level = 0;

    for (bool has_risen = true; has_risen;) {
        double weights = 0, spare = left;

        for (uint32_t child = parent + 1; child < quotas[parent].end; child = quotas[child].end) {
            double need = (double)all[child].claim_mgpus - all[child].part_mgpus;

            if (need > level * (double)quotas[child].weight_ppm)
                weights += (double)quotas[child].weight_ppm;
            else
                spare -= need;
        }
        has_risen = weights > 0 && spare / weights > level;
        if (has_risen)
            level = spare / weights;
    }
    for (uint32_t child = parent + 1; child < quotas[parent].end; child = quotas[child].end)
        all[child].part_mgpus =
            fmin((double)all[child].claim_mgpus,
                 all[child].part_mgpus + level * (double)quotas[child].weight_ppm);
}

void division_make(const struct scenario *scenario, uint32_t pool, int64_t usable_mgpus,
                   struct claimant *claimants)
{
    const struct quota *quotas = scenario->quotas;
    bool has_guarantees = !quotas_are_accounts(scenario);

    add_up_claims(scenario, pool, claimants);
    claimants[ROOT_QUOTA].part_mgpus =
        (double)min64(usable_mgpus, claimants[ROOT_QUOTA].claim_mgpus);
    for (uint32_t id = 0; id < scenario->quota_count; id++) {
        double left = give_sizes(quotas, id, has_guarantees, claimants);

        claimants[id].share_mgpus = fmin(left, (double)claimants[id].asked_mgpus);
        if (left > claimants[id].share_mgpus)
            fill_by_weight(quotas, id, left - claimants[id].share_mgpus, claimants);
    }
    for (uint32_t id = scenario->quota_count; id-- > 1;)
        claimants[quotas[id].parent].share_mgpus += claimants[id].share_mgpus;
}

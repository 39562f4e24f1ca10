/* The entries of a quota's `limits`, counted afresh for each question. */
#include "tests/naive/world.h"

#include <string.h>

struct naive_amounts {
    int64_t mgpus, jobs;
    struct host host;
};

static bool lists_user(const struct world *world, const struct quota_limit *limit, uint32_t user)
{
    for (uint32_t i = 0; user != NO_ID && i < limit->user_count; i++)
        if (strcmp(limit->users[i], world->scenario->table.users[user]) == 0)
            return true;
    return limit->user_count == 0;
}

static bool counts_pool(const struct quota_limit *limit, uint32_t pool)
{
    return !limit->pools || limit->pools[pool];
}

static bool counts_job(const struct world *world, const struct quota_limit *limit,
                       const struct naive_job *job, uint32_t pool)
{
    const struct job_spec *spec = job->spec;

    return set_has(limit->priorities, spec->priority) && set_has(limit->modules, spec->module) &&
           (spec->preemptible ? limit->counts_preemptible : limit->counts_non_preemptible) &&
           lists_user(world, limit, job->input->user) && counts_pool(limit, pool) &&
           !(limit->is_per_user && job->input->user == NO_ID);
}

static void add_demand(struct naive_amounts *sum, const struct demand *demand)
{
    sum->mgpus += demand->mgpus;
    sum->jobs++;
    host_add(&sum->host, demand->host, 1);
}

static bool is_too_much(const struct world *world, const struct naive_pool *pools, uint32_t quota,
                        const struct quota_limit *limit, struct naive_amounts sum)
{
    int64_t size_mgpus = 0;

    for (uint32_t pool = 0; pool < world->scenario->pool_count; pool++)
        size_mgpus += counts_pool(limit, pool) ? pools[pool].size_mgpus[quota] : 0;
    if (limit->share_ppm == NO_SHARE ? sum.mgpus > limit->mgpus
                                     : sum.mgpus * PPM > size_mgpus * limit->share_ppm)
        return true;
    return sum.jobs > limit->jobs || !host_fits(sum.host, limit->host);
}

bool cap_is_passed(const struct world *world, uint32_t quota, const struct quota_limit *limit,
                   const struct naive_offer *offer)
{
    struct naive_amounts sum = {0};

    if (!counts_job(world, limit, offer->job, offer->demand->pool))
        return false;
    add_demand(&sum, offer->demand);
    FOR_JOBS (job, world)
        if ((job_holds_gpus(job) || job->phase == PHASE_RESERVED) && !job->is_spot &&
            is_at_or_under(world, quota, job->spec->quota) &&
            counts_job(world, limit, job, job->demand->pool) &&
            (!limit->is_per_user || job->input->user == offer->job->input->user))
            add_demand(&sum, job->demand);
    return is_too_much(world, world->pools, quota, limit, sum);
}

bool caps_leave_out(const struct world *world, const struct naive_offer *offer)
{
    const struct quota *quotas = world->scenario->quotas;

    for (uint32_t x = offer->job->spec->quota; x != NO_ID; x = quotas[x].parent)
        for (uint32_t i = 0; i < quotas[x].limit_count; i++)
            if (cap_is_passed(world, x, &quotas[x].limits[i], offer))
                return true;
    return false;
}

bool cap_allows_alone(const struct world *world, const struct naive_pool *pools, uint32_t quota,
                      const struct quota_limit *limit, const struct naive_offer *offer)
{
    struct naive_amounts alone = {0};

    add_demand(&alone, offer->demand);
    return !counts_job(world, limit, offer->job, offer->demand->pool) ||
           !is_too_much(world, pools, quota, limit, alone);
}

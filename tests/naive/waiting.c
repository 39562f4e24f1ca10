/* The figures of the jobs that wait: GPUs denied, GPUs stranded, and whom a limit held back. */
#include "tests/naive/world.h"

static bool waits_for(const struct world *world, const struct naive_job *job, uint32_t pool)
{
    return job->phase != PHASE_ENDED && !job_holds_gpus(job) &&
           (job->queues_in[pool] || job->is_spot_in[pool]) && job_demand_in(world, job, pool);
}

static struct naive_offer offer_in(const struct world *world, struct naive_job *job, uint32_t pool)
{
    return (struct naive_offer){
        .job = job, .demand = job_demand_in(world, job, pool), .is_spot = job->is_spot_in[pool]};
}

static void count_denied(const struct world *world, uint32_t pool)
{
    struct counts held = counts_held(world, pool);
    int64_t waiting_mgpus[MOST_QUOTAS] = {0};

    FOR_JOBS (job, world)
        if (waits_for(world, job, pool) && job->queues_in[pool])
            for (uint32_t x = job->spec->quota; x != NO_ID; x = world->scenario->quotas[x].parent)
                waiting_mgpus[x] += job_demand_in(world, job, pool)->mgpus;
    for (uint32_t x = 0; x < world->scenario->quota_count; x++) {
        int64_t mgpus =
            min64(waiting_mgpus[x], max64(0, world->pools[pool].size_mgpus[x] - held.quota[x]));

        world->result->record->denied[x] += gpu_time_of(mgpus, 1);
        SEEN_IF(world, denied, mgpus > 0);
    }
}

static void count_stranded(const struct world *world, uint32_t pool, int64_t wanted_mgpus)
{
    struct counts taken = counts_taken(world, pool, NULL);
    int64_t mgpus = 0;

    FOR_JOBS (job, world) {
        if (!waits_for(world, job, pool))
            continue;

        struct naive_offer offer = offer_in(world, job, pool), without_host = offer;
        struct demand gpus_alone = *offer.demand;

        gpus_alone.host = (struct host){0};
        without_host.demand = &gpus_alone;
        if (!offer_fits(world, &offer, &taken, NULL) &&
            offer_fits(world, &without_host, &taken, NULL))
            mgpus += gpus_alone.mgpus;
    }
    world->result->record->pool_times[pool].stranded += gpu_time_of(min64(mgpus, wanted_mgpus), 1);
    SEEN_IF(world, stranded, mgpus > 0);
}

static struct held_back *find_row(struct record *record, struct held_back key)
{
    for (size_t i = 0; i < record->held_back.count; i++) {
        struct held_back *row = &record->held_back.items[i];

        if (row->quota == key.quota && row->limit == key.limit && row->user == key.user)
            return row;
    }
    vec_push(&record->held_back, key);
    return &record->held_back.items[record->held_back.count - 1];
}

static void count_held_back(const struct world *world, const struct naive_offer *offer)
{
    const struct quota *quotas = world->scenario->quotas;

    for (uint32_t x = offer->job->spec->quota; x != NO_ID; x = quotas[x].parent) {
        for (uint32_t i = 0; i < quotas[x].limit_count; i++) {
            if (!cap_is_passed(world, x, &quotas[x].limits[i], offer))
                continue;

            uint32_t user = quotas[x].limits[i].is_per_user ? offer->job->input->user : NO_ID;
            struct held_back *row = find_row(
                world->result->record, (struct held_back){.quota = x, .limit = i, .user = user});

            row->job_s++;
            row->asked += gpu_time_of(offer->demand->mgpus, 1);
            return;
        }
    }
}

void waiting_count_second(const struct world *world, uint32_t pool, int64_t wanted_mgpus)
{
    count_denied(world, pool);
    if (world->pools[pool].host_count > 0)
        count_stranded(world, pool, wanted_mgpus);
    FOR_JOBS (job, world) {
        if (waits_for(world, job, pool) && job->phase == PHASE_QUEUED && job->queues_in[pool]) {
            struct naive_offer offer = offer_in(world, job, pool);

            count_held_back(world, &offer);
        }
    }
}

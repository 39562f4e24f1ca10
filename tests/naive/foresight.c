/* The start and end times that a backfill queue and a reservation predict. */
#include "tests/naive/world.h"

static int64_t end_if_started_s(const struct world *world, const struct naive_job *job,
                                const struct demand *demand, int64_t start_s)
{
    if (job->spec->max_runtime_s)
        return start_s + job->spec->max_runtime_s;
    if (spec_is_service(job->spec))
        return job_lifetime_end_s(job->input);
    return start_s + work_startup_s(world, job, demand) +
           divide_up((job->input->duration_s - job->kept_s) * PPM,
                     world->pools[demand->pool].config->speed_ppm);
}

static int64_t handover_s(const struct world *world, const struct naive_job *preemptor)
{
    int64_t last_s = world->now_s;

    FOR_JOBS (job, world)
        if (job->preemptor == preemptor)
            last_s = max64(last_s, job->leaves_s);
    return last_s;
}

/* NEVER_S for a job that has no room in the pool. */
static int64_t foreseen_end_s(const struct world *world, const struct naive_job *job,
                              const struct foreseen_start *start)
{
    uint32_t pool = start->offer->demand->pool;

    if (job_is_in(job, PHASE_LEAVING, pool))
        return job->leaves_s;
    if (job_is_in(job, PHASE_RESERVED, pool))
        return max64(handover_s(world, job),
                     end_if_started_s(world, job, job->demand, handover_s(world, job)));
    if (!job_is_in(job, PHASE_RUNNING, pool))
        return NEVER_S;

    int64_t end_s = end_if_started_s(world, job, job->demand, job->attempt.start_s);

    if (job->is_spot && start->spot == SPOT_IS_EVICTED)
        return min64(end_s, max64(world->now_s, job->attempt.start_s + job->spec->min_runtime_s));
    return end_s;
}

/* Would the job fit at `at_s`, if the plan, which may be NULL, were carried out now? */
static bool fits_at(const struct world *world, const struct foreseen_start *start, int64_t at_s,
                    const struct naive_plan *plan)
{
    uint32_t pool = start->offer->demand->pool;
    bool is_gone[MOST_JOBS];

    FOR_JOBS (job, world)
        is_gone[job->id] = foreseen_end_s(world, job, start) <= at_s;
    for (size_t i = 0; plan && i < plan->victim_count; i++)
        is_gone[plan->victims[i].job->id] = true;

    struct counts taken = counts_taken(world, pool, is_gone);

    if (plan)
        counts_add(world, pool, &taken, &plan->share, 1);
    return offer_fits(world, start->offer, &taken, NULL);
}

struct foreseen_start foresee_start(const struct world *world, const struct naive_offer *first,
                                    enum foreseen_spot spot)
{
    struct foreseen_start start = {first, spot, NEVER_S};

    if (fits_at(world, &start, world->now_s, NULL))
        start.at_s = world->now_s;
    FOR_JOBS (job, world) {
        int64_t end_s = foreseen_end_s(world, job, &start);

        if (end_s < start.at_s && fits_at(world, &start, end_s, NULL))
            start.at_s = end_s;
    }
    return start;
}

bool cannot_delay(const struct world *world, const struct naive_offer *offer,
                  const struct foreseen_start *start)
{
    struct counts taken = counts_taken(world, offer->demand->pool, NULL);
    struct naive_plan plan;
    bool can_start = plan_without_victims(world, offer, &taken, &plan) ||
                     plan_with_victims(world, offer, &taken, VICTIM_YOUNGEST, &plan);
    bool is_in_time =
        end_if_started_s(world, offer->job, offer->demand, world->now_s) <= start->at_s;
    bool is_beside = can_start && !is_in_time && fits_at(world, start, start->at_s, &plan);

    if (start->spot == SPOT_IS_EVICTED) {
        SEEN_IF(world, protection_let_pass, can_start && (is_in_time || is_beside));
        SEEN_IF(world, protection_held_back, can_start && !is_in_time && !is_beside);
    } else {
        SEEN_IF(world, backfilled_in_time, can_start && is_in_time);
        SEEN_IF(world, backfilled_beside, is_beside);
        SEEN_IF(world, backfill_held_back, can_start && !is_in_time && !is_beside);
    }
    return is_in_time || is_beside;
}

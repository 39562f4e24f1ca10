/* The standings of quotas, the shares of users, and the history of both. */
#include "tests/naive/world.h"

#include <math.h>

#define HISTORY_UNITS (INT64_C(1) << 20)
#define DECAY_UNITS (INT64_C(1) << 48)

static int64_t above_size_mgpus(const struct naive_pool *state, const struct uses *uses,
                                uint32_t quota)
{
    return max64(0, uses->mgpus[quota] - state->size_mgpus[quota]);
}

struct naive_standing standing_of(const struct world *world, uint32_t pool, const struct uses *uses,
                                  uint32_t quota)
{
    const struct naive_pool *state = &world->pools[pool];

    return (struct naive_standing){above_size_mgpus(state, uses, quota) * HISTORY_UNITS +
                                       state->quota_history[quota].mean,
                                   world->scenario->quotas[quota].weight_ppm};
}

int standings_compare(struct naive_standing a, struct naive_standing b)
{
    if (a.weight_ppm == 0 || b.weight_ppm == 0)
        return (a.weight_ppm == 0) - (b.weight_ppm == 0);

    int128 left = (int128)a.amount * b.weight_ppm, right = (int128)b.amount * a.weight_ppm;

    return (left > right) - (left < right);
}

static uint32_t user_of(const struct naive_job *job)
{
    return job->input->user == NO_ID ? MOST_USERS : job->input->user;
}

static bool counts_for_its_user(const struct naive_job *job)
{
    return (job_holds_gpus(job) || job->phase == PHASE_RESERVED) && !job->is_spot;
}

int64_t user_share_of(const struct world *world, const struct naive_job *job, uint32_t pool)
{
    int64_t share = world->pools[pool].user_history[job->spec->quota][user_of(job)].mean;

    FOR_JOBS (other, world)
        if (counts_for_its_user(other) && other->demand->pool == pool &&
            other->spec->quota == job->spec->quota && user_of(other) == user_of(job))
            share += other->demand->mgpus * HISTORY_UNITS;
    return share;
}

static void end_period(const struct settings *settings, struct naive_history *history)
{
    int128 decay = llround(exp2(-(double)settings->period_s / (double)settings->half_life_s) *
                           (double)DECAY_UNITS);
    int64_t mean = history->period_sum * HISTORY_UNITS / settings->period_s;

    *history =
        (struct naive_history){mean + (int64_t)(decay * (history->mean - mean) / DECAY_UNITS), 0};
}

static void count_pool(struct world *world, uint32_t pool)
{
    struct naive_pool *state = &world->pools[pool];
    struct counts settled = counts_settled(world, pool);
    struct uses uses = uses_of(world, state, &settled);

    FOR_JOBS (job, world)
        if (counts_for_its_user(job) && job->demand->pool == pool)
            state->user_history[job->spec->quota][user_of(job)].period_sum += job->demand->mgpus;
    for (uint32_t quota = 0; quota < world->scenario->quota_count; quota++) {
        state->quota_history[quota].period_sum += above_size_mgpus(state, &uses, quota);
        if ((world->now_s + 1) % world->settings.period_s != 0)
            continue;
        end_period(&world->settings, &state->quota_history[quota]);
        for (uint32_t user = 0; user <= MOST_USERS; user++)
            end_period(&world->settings, &state->user_history[quota][user]);
    }
}

void history_count_second(struct world *world)
{
    for (uint32_t pool = 0; world->settings.half_life_s && pool < world->scenario->pool_count;
         pool++)
        count_pool(world, pool);
}

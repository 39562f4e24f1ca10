#include "tests/naive/naive.h"
#include "tests/naive/world.h"

#include <assert.h>

static void create_jobs(struct world *world)
{
    const struct scenario *scenario = world->scenario;

    while (world->job_count < scenario->table.count &&
           scenario_job(scenario, world->job_count)->submit_s < scenario->duration_s)
        world->job_count++;
    assert(world->job_count <= MOST_JOBS);
    world->jobs = memory_zeroed(world->job_count, sizeof *world->jobs);
    world->result->record = record_create(scenario, world->job_count);
    for (uint32_t id = 0; id < world->job_count; id++) {
        struct naive_job *job = &world->jobs[id];

        job->id = id;
        job->evicted_back_s = NO_TIME_S;
        job->slice_state = SLICE_STATE_COUNT;
        job->input = scenario_job(scenario, id);
        job->spec = scenario_spec(scenario, id);
        job->result = &world->result->record->jobs[id];
        job->result->first_start_s = job->result->finish_s = NO_TIME_S;
    }
}

static void change_capacity(struct world *world, struct change_feed *feed)
{
    while (change_feed_next_s(feed) <= world->now_s) {
        struct change change = change_feed_take(feed);

        SEEN_IF(world, quota_resized, change.kind == CHANGE_QUOTA_SIZE);
        if (change.kind == CHANGE_POOL_READY)
            vec_push(&world->result->record->handbacks,
                     (struct handback){change.pool, change.loan, NO_TIME_S});
        naive_pool_apply(&world->pools[change.pool], &change);
    }
    FOR_JOBS (job, world)
        life_meet_capacity(world, job);
    FOR_JOBS (job, world)
        life_take_over_if_clear(world, job);
}

static void admit_and_schedule(struct world *world)
{
    FOR_JOBS (job, world) {
        if (job->phase == PHASE_NOT_SUBMITTED && job->input->submit_s == world->now_s)
            life_arrive(world, job);
        else if (job->phase == PHASE_REQUEUING && job->back_s == world->now_s)
            job->phase = PHASE_QUEUED;
    }
    do
        check_limits(world);
    while (world->now_s % world->settings.interval_s == 0 && schedule_one(world));
}

static void let_second_pass(struct world *world)
{
    ledger_count_second(world);
    ledger_note_handbacks(world);
    check_ledger(world);
    history_count_second(world);
    FOR_JOBS (job, world) {
        if (job_holds_gpus(job))
            work_one_second(world, job);
        else if (job->phase != PHASE_NOT_SUBMITTED && job->phase != PHASE_ENDED)
            job->result->wait_s++;
    }
    world->now_s++;
}

static bool has_work(const struct world *world)
{
    FOR_JOBS (job, world)
        if (job->phase != PHASE_ENDED)
            return true;
    return false;
}

static void run_seconds(struct world *world, int64_t horizon_s)
{
    const struct scenario *scenario = world->scenario;
    struct change_feed *feed = change_feed_create(scenario);

    for (;; let_second_pass(world)) {
        FOR_JOBS (job, world)
            life_end_if_due(world, job);
        if (world->now_s == scenario->duration_s)
            break;
        change_capacity(world, feed);
        ledger_note_capacity(world);
        admit_and_schedule(world);
        FOR_JOBS (job, world)
            slice_watch(world, job);
        if (scenario->duration_s == NEVER_S && (!has_work(world) || world->now_s == horizon_s))
            break;
    }
    ledger_note_handbacks(world);
    change_feed_destroy(feed);
}

struct naive_result naive_run(const struct scenario *scenario, int64_t horizon_s)
{
    struct naive_result result = {0};
    struct world world = {.scenario = scenario, .result = &result};

    assert(scenario->pool_count <= MOST_POOLS && scenario->quota_count <= MOST_QUOTAS);
    assert(scenario->table.user_count <= MOST_USERS);
    settings_read(&world.settings, scenario);
    create_jobs(&world);
    for (uint32_t pool = 0; pool < scenario->pool_count; pool++) {
        world.pools[pool] = naive_pool_when_new(scenario, pool);
        world.pools[pool].is_closed = scenario->pools[pool].calendar != NULL;
    }
    run_seconds(&world, horizon_s);

    result.record->end_s = world.now_s;
    FOR_JOBS (job, &world)
        life_close(&world, job);
    free(world.jobs);
    return result;
}

#include "tests/support/random_record.h"

#include <math.h>

#include "input/cluster/policies.h"
#include "policy/registry.h"
#include "tests/support/unit.h"

enum { POOLS = 2, PROFILES = 5, USERS = 3 };

#define PICK(random, array) (array)[random_below(random, COUNT_OF(array))]

static const int64_t sizes_mgpus[POOLS] = {4000, 2000};
#define SIZED .size_mgpus = sizes_mgpus, .borrow_mgpus = sizes_mgpus
static const struct quota quotas[] = {
    {.name = "root", .parent = NO_ID, .end = 6, .depth = 0, SIZED},
    {.name = "west", .parent = 0, .end = 5, .depth = 1, SIZED},
    {.name = "vision", .parent = 1, .end = 4, .depth = 2, SIZED},
    {.name = "faces", .parent = 2, .end = 4, .depth = 3, SIZED},
    {.name = "speech", .parent = 1, .end = 5, .depth = 2, SIZED},
    {.name = "east", .parent = 0, .end = 6, .depth = 1, SIZED},
};
static const char *const users[USERS] = {"u3", "u1", "u2"};
/* Some repeat, and some differ only late. */
static const char names[] = "a-long-name-2\0a-long-name-1\0b\0a\0c";
static const uint32_t name_offsets[] = {0, 14, 28, 30, 32};

int64_t random_between(struct random *random, int64_t low, int64_t high)
{
    return low + (int64_t)random_below(random, (uint64_t)(high - low + 1));
}

static struct profile draw_profile(struct random *random, struct arena *arena, int64_t longest_s)
{
    /* Many lie on a threshold or beside one. */
    static const int32_t readings_ppm[] = {NO_READING, NO_READING, 0,      0,      20000, 49999,
                                           50000,      499999,     500000, 730000, PPM};
    size_t count = (size_t)random_between(random, 1, 4);
    struct profile_step *steps = arena_alloc(arena, count, sizeof *steps);
    int64_t longest_step_s = random_below(random, 2) ? 5 : longest_s / 3;
    int64_t at_s = 0;

    for (size_t i = 0; i < count; i++) {
        steps[i].from_s = at_s;
        steps[i].reading.gpu_ppm = PICK(random, readings_ppm);
        steps[i].reading.memory_ppm = PICK(random, readings_ppm);
        at_s += random_between(random, 1, longest_step_s);
    }
    return profile_make(steps, count, random_below(random, 2) ? at_s : 0);
}

static void draw_cluster(struct random *random, struct scenario *scenario, int64_t longest_s)
{
    static const int64_t speeds_ppm[] = {PPM, 850000, 2500000};
    struct pool *pools = arena_alloc(&scenario->arena, POOLS, sizeof *pools);
    struct profile *profiles = arena_alloc(&scenario->arena, PROFILES, sizeof *profiles);

    pools[0] = (struct pool){.name = "main", .speed_ppm = PPM};
    pools[1] = (struct pool){.name = "lent", .speed_ppm = PICK(random, speeds_ppm)};
    for (size_t i = 0; i < PROFILES; i++)
        profiles[i] = draw_profile(random, &scenario->arena, longest_s);
    scenario->pools = pools;
    scenario->pool_count = POOLS;
    scenario->quotas = arena_copy(&scenario->arena, quotas, COUNT_OF(quotas), sizeof *quotas);
    for (size_t i = 0; i < COUNT_OF(quotas); i++)
        ((struct quota *)scenario->quotas)[i].queue = registry_list(POLICY_QUEUE).items[0];
    scenario->quota_count = COUNT_OF(quotas);
    scenario->table = (struct job_table){.names = names,
                                         .names_size = sizeof names,
                                         .users = users,
                                         .user_count = USERS,
                                         .profiles = profiles,
                                         .profile_count = PROFILES};
}

static struct job_spec draw_spec(struct random *random, uint32_t job, struct demand *demands)
{
    static const int64_t mgpus[] = {250, 500, 1000, 1000, 2000, 8000};

    for (uint32_t pool = 0; pool < POOLS; pool++) {
        int64_t size_mgpus = PICK(random, mgpus);

        demands[job * POOLS + pool] =
            (struct demand){.pool = pool, .mgpus = size_mgpus, .gang = {1, size_mgpus, 0}};
    }
    return (struct job_spec){.quota = (uint32_t)random_below(random, COUNT_OF(quotas)),
                             .first_demand = job * POOLS,
                             .demand_count = POOLS,
                             .priority = (uint8_t)random_between(random, 1, 9),
                             .module = (uint8_t)random_below(random, MODULE_COUNT),
                             .checkpoint_s = random_between(random, 0, 20)};
}

static void draw_jobs(struct random *random, struct scenario *scenario, int64_t end_s)
{
    uint32_t count = (uint32_t)random_between(random, 0, RANDOM_JOBS);
    struct job *jobs = arena_alloc(&scenario->arena, count, sizeof *jobs);
    struct job_spec *specs = arena_alloc(&scenario->arena, count, sizeof *specs);
    struct demand *demands = arena_alloc(&scenario->arena, count, POOLS * sizeof *demands);
    int64_t submit_s = 0;

    for (uint32_t i = 0; i < count; i++) {
        uint32_t user = (uint32_t)random_between(random, 0, USERS);

        submit_s = min64(end_s - 1, submit_s + random_between(random, 0, end_s / count));
        specs[i] = draw_spec(random, i, demands);
        jobs[i] = (struct job){.submit_s = submit_s,
                               .duration_s = (uint32_t)random_between(random, 1, 3 * end_s),
                               .spec = i,
                               .profile = (uint32_t)random_below(random, PROFILES),
                               .name = PICK(random, name_offsets),
                               .user = user == USERS ? NO_ID : user};
    }
    scenario->table.jobs = jobs;
    scenario->table.count = count;
    scenario->specs = specs;
    scenario->spec_count = count;
    scenario->demands = demands;
    scenario->demand_count = count * POOLS;
}

static struct attempt draw_attempt(struct random *random, const struct record *record, uint32_t job,
                                   int64_t start_s)
{
    int64_t finish_s = min64(record->end_s, start_s + random_between(random, 1, record->end_s));
    int64_t startup_s = min64(finish_s - start_s, max64(0, random_between(random, -9, 9)));
    int64_t grace_s =
        min64(finish_s - start_s - startup_s, max64(0, random_between(random, -9, 5)));
    enum outcome outcome = finish_s == record->end_s && random_below(random, 4)
                               ? OUTCOME_RUNNING
                               : (enum outcome)random_below(random, OUTCOME_RUNNING);
    bool may_requeue = outcome == OUTCOME_PREEMPTED || outcome == OUTCOME_INTERRUPTED;
    const struct job_spec *spec = scenario_spec(record->scenario, job);

    return (struct attempt){
        .start_s = start_s,
        .finish_s = finish_s,
        .startup_s = (uint32_t)startup_s,
        .grace_s = (uint32_t)grace_s,
        .progress_s = spec_is_service(spec) ? 0 : (uint32_t)(spec->checkpoint_s * (start_s % 3)),
        .job = job,
        .demand = spec->first_demand + (uint32_t)random_below(random, POOLS),
        .preempted_by = (uint32_t)random_below(random, record->job_count),
        .rule = (uint8_t)random_below(random, 2),
        .outcome = (uint8_t)outcome,
        .ends_job = outcome != OUTCOME_RUNNING && !(may_requeue && random_below(random, 4)),
    };
}

static void draw_life(struct random *random, struct record *record, uint32_t job)
{
    struct job_result *result = &record->jobs[job];
    int64_t at_s = scenario_job(record->scenario, job)->submit_s;

    *result = (struct job_result){NO_TIME_S, NO_TIME_S, .demand = job * POOLS,
                                  .outcome = OUTCOME_WAITING};
    if (random_below(random, 12) == 0) {
        result->outcome = OUTCOME_REJECTED;
        result->finish_s = at_s;
    }
    while (result->outcome == OUTCOME_WAITING) {
        int64_t wait_s = max64(0, random_between(random, -record->end_s / 4, record->end_s / 2));

        result->wait_s += (uint32_t)min64(wait_s, record->end_s - at_s);
        if (at_s + wait_s >= record->end_s)
            return;

        struct attempt attempt = draw_attempt(random, record, job, at_s + wait_s);
        vec_push(&record->attempts, attempt);
        at_s = attempt.finish_s;
        result->demand = attempt.demand;
        result->preemptions += attempt.outcome == OUTCOME_PREEMPTED;
        if (result->first_start_s == NO_TIME_S)
            result->first_start_s = attempt.start_s;
        if (attempt.ends_job || attempt.outcome == OUTCOME_RUNNING)
            result->outcome = attempt.outcome;
        if (attempt.ends_job)
            result->finish_s = attempt.finish_s;
    }
}

struct random_record random_record_create(struct random *random, int64_t longest_s)
{
    struct scenario *scenario = scenario_create();
    int64_t end_s = random_between(random, 4, longest_s);

    policies_read_scheduler(scenario, NULL, &(struct error){0});
    draw_cluster(random, scenario, longest_s);
    draw_jobs(random, scenario, end_s);
    if (random_below(random, 2))
        scenario->measure = (struct interval){random_between(random, 0, end_s / 3),
                                              random_between(random, end_s / 2, end_s + 9)};

    struct record *record = record_create(scenario, scenario->table.count);
    record->end_s = end_s;
    record->measured =
        (struct interval){scenario->measure.from_s, min64(scenario->measure.to_s, end_s)};
    for (uint32_t job = 0; job < record->job_count; job++)
        draw_life(random, record, job);
    return (struct random_record){scenario, record};
}

void random_record_destroy(struct random_record *made)
{
    record_destroy(made->record);
    scenario_destroy(made->scenario);
}

struct reading plain_profile_reading(const struct profile *profile, int64_t at_s)
{
    size_t step = profile->count - 1;

    while (profile->steps[step].from_s > (profile->period_s ? at_s % profile->period_s : at_s))
        step--;
    return profile->steps[step].reading;
}

int64_t plain_position_ppm_s(const struct scenario *scenario, const struct attempt *attempt,
                             int64_t at_s)
{
    if (scenario_spec(scenario, attempt->job)->module == MODULE_EAS)
        return (at_s - scenario_job(scenario, attempt->job)->submit_s) * PPM;
    return attempt->progress_s * PPM +
           (at_s - attempt->start_s - attempt->startup_s) *
               scenario->pools[scenario->demands[attempt->demand].pool].speed_ppm;
}

struct reading plain_work_reading(const struct scenario *scenario, const struct attempt *attempt,
                                  int64_t at_s)
{
    uint32_t profile = scenario_job(scenario, attempt->job)->profile;

    return plain_profile_reading(&scenario->table.profiles[profile],
                                 plain_position_ppm_s(scenario, attempt, at_s) / PPM);
}

bool plain_holds(const struct attempt *attempt, int64_t at_s)
{
    return attempt->start_s <= at_s && at_s < attempt->finish_s;
}

bool plain_works(const struct attempt *attempt, int64_t at_s)
{
    return attempt->start_s + attempt->startup_s <= at_s &&
           at_s < attempt->finish_s - attempt->grace_s;
}

struct reading plain_reading(const struct scenario *scenario, const struct attempt *attempt,
                             int64_t at_s)
{
    if (plain_works(attempt, at_s))
        return plain_work_reading(scenario, attempt, at_s);
    return (struct reading){0, NO_READING};
}

void figure_check(double got, double want, const char *what)
{
    if (isnan(got) != isnan(want) || fabs(got - want) > 1e-9 * (1e-3 + fabs(want)))
        fail_msg("%s is %.17g, not %.17g", what, got, want);
}

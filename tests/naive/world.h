/* world.h - the naive model's state, and what its files ask of each other. */
#ifndef TESTS_NAIVE_WORLD_H
#define TESTS_NAIVE_WORLD_H

#include "tests/naive/result.h"
#include "tests/naive/settings.h"

enum { MOST_SLOTS = 160, MOST_NODES = 80, MOST_JOBS = 216, MOST_DEPTH = 6, LOOP_LIMIT = 3 };

/* Thousandths of a GPU in one pool, by quota and by slot. A slot is a GPU of a node, a host of a
 * cube, or the whole of a flat pool. A quota's entry is what its jobs and its descendants' jobs
 * hold. A flat pool has its CPUs and memory on node 0.
 */
struct counts {
    int64_t quota[MOST_QUOTAS];
    int64_t surplus[MOST_QUOTAS]; /* the part of `quota` that the handovers under way will free */
    int64_t slot[MOST_SLOTS];
    struct host host[MOST_NODES];
};

/* Each quota's use in one pool: what is held in it, and what its descendants keep beyond that. */
struct uses {
    int64_t mgpus[MOST_QUOTAS];
};

/* A mean of past use, in which each period counts for less than the one after it. */
struct naive_history {
    int64_t mean;       /* in 2^-20 of a thousandth of a GPU */
    int64_t period_sum; /* of this period so far, in thousandths of a GPU-second */
};

/* A quota's fair share, as the exact fraction amount / weight. It is infinite if the weight is 0.
 */
struct naive_standing {
    int64_t amount;
    int64_t weight_ppm;
};

/* A pool as it stands. */
struct naive_pool {
    const struct pool *config;
    uint32_t slot_count, host_count; /* the second is 0 if the pool states no CPUs or memory */
    int64_t slot_mgpus;
    uint32_t first_slot[MOST_SLOTS + 1]; /* by node, and one past the last */
    bool is_closed;
    bool is_down[MOST_SLOTS];     /* by slot */
    bool is_degraded[MOST_SLOTS]; /* by cube */
    int64_t size_mgpus[MOST_QUOTAS];
    int64_t greatest_size_mgpus[MOST_QUOTAS]; /* so far */
    int64_t usable_mgpus;                     /* as last recorded */
    struct naive_history quota_history[MOST_QUOTAS];
    struct naive_history user_history[MOST_QUOTAS]
                                     [MOST_USERS + 1]; /* the last is for jobs with no user */
};

enum phase {
    PHASE_NOT_SUBMITTED,
    PHASE_QUEUED,
    PHASE_REQUEUING, /* out of its queue until `back_s` */
    PHASE_RESERVED,  /* waiting for its victims to leave */
    PHASE_RUNNING,
    PHASE_LEAVING, /* in grace until `leaves_s` */
    PHASE_ENDED,
};

struct naive_job {
    uint32_t id;
    const struct job *input;
    const struct job_spec *spec;
    struct job_result *result;
    enum phase phase;
    bool queues_in[MOST_POOLS], is_spot_in[MOST_POOLS];
    int64_t entered_s, back_s;
    uint32_t attempt_count, upward_starts;
    int64_t upward_start_s; /* the latest of them */
    int64_t
        evicted_back_s; /* when it was back in its queue, if it was last evicted; or NO_TIME_S */
    int64_t kept_s;
    enum slice_state slice_state; /* SLICE_STATE_COUNT until it has one */

    /* The rest is of the attempt that it is making, or has reserved room for. */
    const struct demand *demand;
    bool is_spot, displaces_upward;
    struct counts share;
    struct attempt attempt;
    int64_t progress_ppm, idle_s, fails_s, leaves_s;
    const struct naive_job *preemptor; /* who waits for it to leave, if anybody still does */
};

struct world {
    const struct scenario *scenario;
    struct settings settings;
    int64_t now_s;
    struct naive_pool pools[MOST_POOLS];
    struct naive_job *jobs;
    uint32_t job_count;
    struct naive_result *result;
};

#define FOR_JOBS(job, world)                                                                       \
    for (struct naive_job *job = (world)->jobs; job < (world)->jobs + (world)->job_count; job++)

#define SEEN_IF(world, name, condition) ((world)->result->seen[FEATURE_##name] |= (condition))

/* A waiting job that may be tried in one pool. */
struct naive_offer {
    struct naive_job *job;
    const struct demand *demand;
    bool is_spot, is_behind_first; /* the second only in a backfill queue */
    unsigned levels_borrowed, priority;
    struct naive_standing standings[MOST_DEPTH]; /* under fair share, from the root's child down */
    int64_t user_share;                          /* in a `fair` queue */
};

struct naive_offers {
    struct naive_offer items[MOST_JOBS * MOST_POOLS * 2];
    size_t count;
};

struct naive_victim {
    struct naive_job *job;
    enum rule_kind rule;
};

/* How an offer would start: whom it evicts, and what it then holds. */
struct naive_plan {
    struct naive_victim victims[MOST_JOBS];
    size_t victim_count;
    uint32_t claimant; /* the quota whose size it takes back, or NO_ID */
    bool is_node_by_node;
    struct counts share;
};

static inline bool job_holds_gpus(const struct naive_job *job)
{
    return job->phase == PHASE_RUNNING || job->phase == PHASE_LEAVING;
}

static inline bool job_is_in(const struct naive_job *job, enum phase phase, uint32_t pool)
{
    return job->phase == phase && job->demand->pool == pool;
}

static inline bool job_is_exempt(const struct world *world, const struct naive_job *job)
{
    return set_has(world->settings.quotas[job->spec->quota].rules[RULE_SAME_LEVEL].priorities,
                   job->spec->priority);
}

static inline bool job_is_loop_limited(const struct world *world, const struct naive_job *job)
{
    return job->upward_starts >= LOOP_LIMIT &&
           world->now_s - job->upward_start_s < 4 * HOUR_S << (job->upward_starts - LOOP_LIMIT);
}

/* Is `quota` the quota `top`, or anywhere below it? */
static inline bool is_at_or_under(const struct world *world, uint32_t top, uint32_t quota)
{
    while (quota != top && quota != NO_ID)
        quota = world->scenario->quotas[quota].parent;
    return quota == top;
}

/* NULL if the job does not ask for that pool. */
static inline const struct demand *job_demand_in(const struct world *world,
                                                 const struct naive_job *job, uint32_t pool)
{
    for (uint32_t i = job->spec->first_demand; i < spec_demand_end(job->spec); i++)
        if (world->scenario->demands[i].pool == pool)
            return &world->scenario->demands[i];
    return NULL;
}

/* placement.c */
struct naive_pool naive_pool_when_new(const struct scenario *scenario, uint32_t pool);
void naive_pool_apply(struct naive_pool *state, const struct change *change);
/* Add a gang's workers to `share`, on slots that carry `taken`. False if one finds no place. */
bool naive_pool_place(const struct naive_pool *state, const struct counts *taken,
                      const struct demand *demand, struct counts *share);

/* How many of the gang's workers are placed before the first that finds no place. */
int64_t naive_pool_count_placed(const struct naive_pool *state, const struct counts *taken,
                                const struct demand *demand);

/* lending.c */
struct uses uses_of(const struct world *world, const struct naive_pool *state,
                    const struct counts *held);
/* The same, with the job of an ordinary offer added. */
struct uses uses_with(const struct world *world, const struct naive_pool *state,
                      const struct counts *held, const struct naive_offer *offer);

/* caps.c: the entries of the quotas' `limits`. */
bool cap_is_passed(const struct world *world, uint32_t quota, const struct quota_limit *limit,
                   const struct naive_offer *offer);
bool caps_leave_out(const struct world *world, const struct naive_offer *offer);
/* Would the job be within this limit if it were alone, with these sizes? `pools` is by pool. */
bool cap_allows_alone(const struct world *world, const struct naive_pool *pools, uint32_t quota,
                      const struct quota_limit *limit, const struct naive_offer *offer);

/* fair_share.c */
struct naive_standing standing_of(const struct world *world, uint32_t pool, const struct uses *uses,
                                  uint32_t quota);
/* Negative, 0 or positive. */
int standings_compare(struct naive_standing a, struct naive_standing b);
int64_t user_share_of(const struct world *world, const struct naive_job *job, uint32_t pool);
void history_count_second(struct world *world);

/* room.c */
void counts_add(const struct world *world, uint32_t pool, struct counts *sum,
                const struct counts *part, int sign);
struct counts counts_held(const struct world *world, uint32_t pool);
/* As the pool will be once the handovers under way are done. */
struct counts counts_settled(const struct world *world, uint32_t pool);
/* What limits are checked against. `is_gone`, by job, leaves jobs out; it may be NULL. */
struct counts counts_taken(const struct world *world, uint32_t pool, const bool *is_gone);
/* Would the job raise this quota's use to above its size plus `extra_mgpus`? */
bool offer_takes_over(const struct world *world, const struct naive_offer *offer,
                      const struct counts *taken, uint32_t quota, int64_t extra_mgpus);
bool offer_is_within_limits(const struct world *world, const struct naive_offer *offer,
                            const struct naive_pool *state, const struct counts *taken);
/* `share` may be NULL. */
bool offer_fits(const struct world *world, const struct naive_offer *offer,
                const struct counts *taken, struct counts *share);
bool offer_could_ever_fit(const struct world *world, const struct naive_offer *offer);

/* offers.c: add every offer of this moment, in rank order. `taken` is by pool. */
void offers_list(const struct world *world, const struct counts *taken,
                 struct naive_offers *offers);

/* protection.c: remove the offers of one pool that could delay its protected job. */
void protection_hold_back(const struct world *world, uint32_t pool, const struct counts *taken,
                          struct naive_offers *offers);

/* schedule.c: false if no job can start. */
bool schedule_one(struct world *world);

/* foresight.c */
enum foreseen_spot { SPOT_RUNS_TO_ITS_END, SPOT_IS_EVICTED };
struct foreseen_start {
    const struct naive_offer *offer;
    enum foreseen_spot spot;
    int64_t at_s; /* or NEVER_S */
};
struct foreseen_start foresee_start(const struct world *world, const struct naive_offer *first,
                                    enum foreseen_spot spot);
bool cannot_delay(const struct world *world, const struct naive_offer *offer,
                  const struct foreseen_start *start);

/* eviction/victims.c */
bool plan_without_victims(const struct world *world, const struct naive_offer *offer,
                          const struct counts *taken, struct naive_plan *plan);
bool plan_with_victims(const struct world *world, const struct naive_offer *offer,
                       const struct counts *taken, enum naive_victim_order order,
                       struct naive_plan *plan);
/* "Fits", as the plan's try means it. */
bool plan_fits(const struct world *world, const struct naive_offer *offer,
               const struct naive_plan *plan, const struct counts *taken);

/* work.c */
int64_t work_startup_s(const struct world *world, const struct naive_job *job,
                       const struct demand *demand);
bool work_is_under_way(const struct world *world, const struct naive_job *job);
/* GPU utilization during this second, or NO_READING. */
int32_t work_reading_ppm(const struct world *world, const struct naive_job *job);
void work_one_second(const struct world *world, struct naive_job *job);
int64_t work_kept_s(const struct naive_job *job);
gpu_time work_forgone(const struct world *world, const struct naive_job *job);

/* life.c */
void life_arrive(struct world *world, struct naive_job *job);
void life_carry_out(struct world *world, const struct naive_offer *offer,
                    const struct naive_plan *plan);
void life_end_if_due(struct world *world, struct naive_job *job);
void life_meet_capacity(struct world *world, struct naive_job *job);
void life_take_over_if_clear(struct world *world, struct naive_job *preemptor);
void life_close(struct world *world, struct naive_job *job);

/* slices.c */
/* At the end of each second. */
void slice_watch(const struct world *world, struct naive_job *job);
void slice_fail(const struct world *world, struct naive_job *job, enum slice_state state);
void slice_take_down(const struct world *world, struct naive_job *job);

/* ledger.c */
bool ledger_measures(const struct world *world, int64_t at_s);
void ledger_count_second(const struct world *world);
void ledger_note_capacity(struct world *world);
void ledger_note_handbacks(const struct world *world);

/* waiting.c: the figures of the jobs that wait. */
void waiting_count_second(const struct world *world, uint32_t pool, int64_t wanted_mgpus);

/* invariants.c */
void check_limits(const struct world *world);
void check_plan(const struct world *world, const struct naive_offer *offer,
                const struct naive_plan *plan);
void check_ledger(const struct world *world);

#endif

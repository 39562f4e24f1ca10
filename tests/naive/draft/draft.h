/* draft.h - a random scenario that is being written. */
#ifndef TESTS_NAIVE_DRAFT_DRAFT_H
#define TESTS_NAIVE_DRAFT_DRAFT_H

#include <stdbool.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/random/random.h"
#include "model/pool.h"
#include "sim/timers.h"
#include "tests/naive/genre.h"

enum { DRAFT_POOLS = 3, DRAFT_QUOTAS = 48 };

struct draft_pool {
    enum pool_kind kind;
    int gpus, nodes, largest_node_gpus;
};

/* How common each rule of sharing is in this scenario. */
struct draft_sharing {
    bool has_fair_share;
    int lend_percent, limit_percent, fair_queue_percent, fair_rule_percent;
    int host_percent, user_percent, cancel_percent;
};

/* The sizes that a quota may be given without its children, or its siblings, keeping too much. */
struct draft_sizes {
    int least_gpus, most_gpus;
};

struct random_draft {
    FILE *out;
    struct random random;
    enum genre genre;
    struct draft_pool pools[DRAFT_POOLS]; /* named p0, p1, ... */
    int pool_count;
    int quota_count; /* named q0, q1, ... */
    struct draft_sizes sizes[DRAFT_QUOTAS][DRAFT_POOLS];
    struct draft_sharing sharing;
    bool is_large, has_duration;
    bool is_crowded;      /* many small jobs borrow, and a few big ones wait */
    bool has_every_rule;  /* so that jobs often evict each other */
    bool has_many_faults; /* it also has every rule, and most jobs have grace */
    int span_s;           /* in which jobs arrive */
    int tick_s;           /* most times are a multiple of it */
};

#define put(draft, ...) ((void)fprintf((draft)->out, __VA_ARGS__))
#define one_of(draft, ...)                                                                         \
    ((const char *[]){                                                                             \
        __VA_ARGS__}[between(draft, 1, COUNT_OF(((const char *[]){__VA_ARGS__}))) - 1])

/* No two draws may stand in one expression, since compilers differ on which comes first. */
static inline int between(struct random_draft *draft, int low, int high)
{
    return low + (int)random_below(&draft->random, (uint64_t)high - (uint64_t)low + 1);
}

static inline bool chance(struct random_draft *draft, int percent)
{
    return between(draft, 0, 99) < percent;
}

/* How common something is in this scenario: often absent, sometimes everywhere. */
static inline int draw_percent(struct random_draft *draft, int present_percent)
{
    return chance(draft, present_percent) ? between(draft, 10, 90) : 0;
}

static inline int draw_seconds(struct random_draft *draft, int low_s, int high_s)
{
    int time_s = between(draft, low_s, high_s);
    int rounded_s = time_s - time_s % draft->tick_s;

    return rounded_s < low_s ? time_s : rounded_s;
}

/* For a job's times, which in a long scenario may go once round the engine's wheel. */
static inline int draw_job_seconds(struct random_draft *draft, int low_s, int high_s)
{
    if (draft->genre == GENRE_LONG && chance(draft, 40))
        return (int)WHEEL_S + draw_seconds(draft, -2, high_s / 4);
    return draw_seconds(draft, low_s, high_s);
}

void draft_pools(struct random_draft *draft);
void draft_quotas(struct random_draft *draft);
void draft_events(struct random_draft *draft);
void draft_jobs(struct random_draft *draft);

/* sharing.c. `indent` is that of the quota's keys, and `most_kept_gpus` is NULL for the root.
 */
void draft_sharing_scheduler(struct random_draft *draft);
void draft_sharing_quota(struct random_draft *draft, int indent, const int *gpus,
                         const int *most_kept_gpus);
void draft_sharing_job(struct random_draft *draft);
/* The CPUs and memory of a node with that many GPUs, each key between `before` and `after`. */
void draft_host(struct random_draft *draft, int gpus, const char *before, const char *after_key,
                const char *after);

/* loops.c writes a whole scenario of GENRE_LOOPS. */
void draft_loops(struct random_draft *draft);

#endif

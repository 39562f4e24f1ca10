/* result.h - what a run of the naive model gives, and the features that it used. */
#ifndef TESTS_NAIVE_RESULT_H
#define TESTS_NAIVE_RESULT_H

#include "model/record.h"

/* The features that a run can use. The test of agreement checks that its scenarios use them all. */
#define FEATURES(X)                                                                                \
    X(same_level)                                                                                  \
    X(child_level)                                                                                 \
    X(within_quota)                                                                                \
    X(reclaim)                                                                                     \
    X(spot_evicted)                                                                                \
    X(reclaim_through_parent)                                                                      \
    X(victim_spared)                                                                               \
    X(victim_order_mattered)                                                                       \
    X(start_undone)                                                                                \
    X(loop_limit_reached)                                                                          \
    X(min_runtime_protected)                                                                       \
    X(handover)                                                                                    \
    X(handover_awaited)                                                                            \
    X(handover_dropped)                                                                            \
    X(exempt_over_quota)                                                                           \
    X(borrowed)                                                                                    \
    X(spot_started)                                                                                \
    X(later_pool_used)                                                                             \
    X(balance_widened)                                                                             \
    X(priority_aged)                                                                               \
    X(shortest_overtook)                                                                           \
    X(backfilled_in_time)                                                                          \
    X(backfilled_beside)                                                                           \
    X(backfill_held_back)                                                                          \
    X(fragmented)                                                                                  \
    X(gpu_shared)                                                                                  \
    X(checkpoint_kept)                                                                             \
    X(rejected)                                                                                    \
    X(expired)                                                                                     \
    X(timed_out)                                                                                   \
    X(idle_stopped)                                                                                \
    X(quota_resized)                                                                               \
    X(pool_closed_on_job)                                                                          \
    X(fault_in_startup)                                                                            \
    X(fault_in_work)                                                                               \
    X(fault_in_grace)                                                                              \
    X(sub_slice)                                                                                   \
    X(super_slice)                                                                                 \
    X(degraded_cube_used)                                                                          \
    X(slice_creation_failed)                                                                       \
    X(won_node_by_node)                                                                            \
    X(unmade_claim_refused)                                                                        \
    X(loop_count_reset)                                                                            \
    X(kept_gpus_used)                                                                              \
    X(kept_gpus_blocked)                                                                           \
    X(left_out_by_limit)                                                                           \
    X(rejected_by_limit)                                                                           \
    X(stranded)                                                                                    \
    X(standing_ranked)                                                                             \
    X(history_ranked)                                                                              \
    X(fair_share)                                                                                  \
    X(fair_share_node_by_node)                                                                     \
    X(user_share_ranked)                                                                           \
    X(protection_held_back)                                                                        \
    X(protection_let_pass)                                                                         \
    X(cancelled)                                                                                   \
    X(moved)                                                                                       \
    X(denied)

#define FEATURE_CONSTANT(name) FEATURE_##name,
enum feature { FEATURES(FEATURE_CONSTANT) FEATURE_COUNT };

/* The part of the ledger that the program derives from attempts, here added up second by second. */
struct naive_time {
    gpu_time busy, idle, unmeasured, lost, forgone;
};

struct naive_result {
    struct record *record; /* the caller's; it has what compare.h compares */
    struct naive_time time;

    const char *broken_invariant; /* the first, or NULL */
    bool seen[FEATURE_COUNT];
};

#endif

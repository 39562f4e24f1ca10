/* trial.h - one try of a search for victims: what candidates.c and victims.c share. */
#ifndef TESTS_NAIVE_EVICTION_TRIAL_H
#define TESTS_NAIVE_EVICTION_TRIAL_H

#include "tests/naive/world.h"

/* In the order in which a try goes through them. */
enum list { LIST_SPOT = 1, LIST_RECLAIM = 2, LIST_FAIR_SHARE = 4, LIST_RULES = 8 };

struct naive_trial {
    const struct world *world;
    const struct naive_offer *offer;
    const struct counts *taken, *settled; /* before any victim is gone */
    unsigned lists;
    uint32_t claimant; /* or NO_ID */
    bool is_node_by_node;
    enum naive_victim_order order;
};

/* A job can be on two lists. */
struct naive_candidates {
    struct naive_victim items[2 * MOST_JOBS];
    size_t count;
};

/* All the try's lists, one after the other. */
void candidates_list(const struct naive_trial *trial, struct naive_candidates *candidates);

/* May the candidate be taken at its turn, with the plan's victims so far gone? */
bool candidate_may_go(const struct naive_trial *trial, const struct naive_plan *plan,
                      struct naive_victim candidate);

bool plan_has_victim(const struct naive_plan *plan, const struct naive_job *job);

#endif

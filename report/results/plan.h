/* plan.h - the smallest value that meets every goal, and each value that was tried on the way. */
#ifndef REPORT_RESULTS_PLAN_H
#define REPORT_RESULTS_PLAN_H

#include "model/goal.h"
#include "report/analysis/goals.h"
#include "report/analysis/jobs/unserved.h"
#include "report/results/provenance.h"
#include "report/results/result.h"

/* Of the quotas that have no children, the one that does worst by a goal for the whole run. For a
 * missed goal on some jobs, it is the quota in which they waited longest, and has no value. */
struct worst_quota {
    const char *name; /* NULL for any other goal */
    struct bounds value;
};

/* One value, under every seed. */
struct plan_trial {
    const char *value;   /* as YAML: "12", "90m" */
    double position;     /* the same as a number, in seconds if it is a duration */
    bool is_invalid;     /* its problem is in the input, not in the run */
    const char *problem; /* why it was invalid, or failed; then nothing below is set */
    bool is_met;         /* every goal is met and no job is rejected, under every seed */
    uint32_t seeds_met;
    uint32_t rejected;                      /* under the worst seed, measured or not */
    const char *rejected_quota;             /* of the first of those */
    const struct goal_result *goals;        /* by goal, each under its worst seed */
    const struct worst_quota *worst_quotas; /* the same */
    struct summary summary, margin;         /* the means over seeds, and their margins */
    struct unserved unserved;
    int64_t capacity_mgpus; /* of all pools */
    int64_t allotted_mgpus; /* how much of that the leaves of the tree may use */
};

enum obstacle_kind { OBSTACLE_OTHER, OBSTACLE_REJECTION, OBSTACLE_LIMIT, OBSTACLE_PARTITION };

/* What keeps one job waiting, or rejects it, at the nearest miss of a search with no answer. */
struct obstacle {
    enum obstacle_kind kind;
    const char *text; /* whole sentences; NULL where no job stands for the miss */
};

struct plan_search {
    const char *path; /* that was varied */
    bool is_of_durations;
    const struct goal *goals;
    size_t goal_count;
    const struct plan_trial *trials; /* by rising value */
    size_t trial_count;
    const struct plan_trial *answer; /* NULL: no value meets every goal */
    const struct plan_trial *below;  /* the value just below the answer; NULL where there is none */
    size_t untried_count; /* values below the answer, or in all, that were stepped over */
    /* The least and the greatest of the answers that single seeds give; NULL where none does. */
    const struct plan_trial *best_seed, *worst_seed;
    struct obstacle obstacle;
};

/* The size that one child of the root, or one leaf, needs, with nothing lent to it. */
struct plan_team {
    const char *name;
    uint32_t quota;
    int64_t present_mgpus; /* as the scenario has it */
    int64_t needed_mgpus;  /* the search's answer, or more where it needs more beside the others */
    struct plan_search search;
};

/* For a team whose search has an answer. */
static inline int64_t team_alone_mgpus(const struct plan_team *team)
{
    return (int64_t)team->search.answer->position * GPU_MGPUS;
}

/* What a plan's path changes, in a buyer's terms. */
struct varied {
    enum { VARIED_NOTHING, VARIED_HARDWARE, VARIED_QUOTA, VARIED_SETTING } kind;
    const char *owner;   /* "pool a100", "quota vision"; for a setting it may be NULL */
    const char *unit;    /* "node", "GPU" or "cube"; for a setting, its key in words */
    double present;      /* how many units there are now; NAN where that is not known */
    int64_t other_mgpus; /* of the pools that are not varied */
    bool sizes_cluster;  /* --scale-quotas could follow it */
};

/* What a plan assumes, and what it starts from. */
struct premises {
    double least_scale, most_scale; /* of the workloads */
    bool has_a_trace;               /* or else the demand is only what the scenario says */
    bool has_several_pools;
    size_t change_count;          /* of --set, other than those of the demand */
    double present_cost_per_year; /* of all the capacity; NAN without prices */
};

struct plan {
    const char *name;
    struct provenance provenance;
    uint32_t seed_count;
    /* With a split, this is of all teams at their new sizes together. With a split alone, it has no
     * path and one trial; where a team has no answer, it has no trials.
     */
    struct plan_search search;

    struct varied varied;
    struct premises premises;
    bool scales_quotas;
    bool is_shared; /* its split keeps borrowing, and a team's need is its guarantee */

    /* Where a trace is scaled up and has no `growth`: the same plan with `growth: in_place`. */
    struct plan *in_place;
    /* Where the demand as it was recorded needs more than the answer: its own search. */
    const struct plan_search *unscaled;

    const char *split_pool; /* NULL: no split was asked for */
    struct plan_team *teams;
    size_t team_count;
    const struct setting *split; /* the changes that give each quota its new size */
    size_t split_count;
    /* With an answer: every change that leads to it from the file, those of the command included.
     */
    const struct setting *recipe;
    size_t recipe_count;

    struct arena arena;
};

void plan_destroy(struct plan *plan);

/* Of a plan and its `in_place`, the one that needs more. */
const struct plan *plan_advised(const struct plan *plan);
/* The other of those two; NULL if the plan has no `in_place`. */
const struct plan *plan_not_advised(const struct plan *plan);

/* What its teams need in all; -1 where one of them has no size. */
int64_t plan_needed_mgpus(const struct plan *plan);

/* Is a value invalid because the cluster is smaller than now, while the quotas are not? */
bool plan_could_scale_quotas(const struct plan *plan, const struct plan_trial *trial);
/* Did the pool grow, up to the value that the search ends on, while what the teams may use did not?
 */
bool search_leaves_gpus_unused(const struct plan_search *search);

/* The value just below the answer, or with no answer the highest that has figures, or else the
 * highest. NULL where there is none.
 */
const struct plan_trial *search_nearest_miss(const struct plan_search *search);
/* The place of the first goal that the nearest miss fails; else 0. */
size_t search_deciding_goal(const struct plan_search *search);

#endif

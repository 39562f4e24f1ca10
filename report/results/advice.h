/* advice.h - the policies that `advise` proposes, and what they rest on. */
#ifndef REPORT_RESULTS_ADVICE_H
#define REPORT_RESULTS_ADVICE_H

#include "report/results/comparison.h"
#include "report/results/search_effort.h"

/* What a proposal must not do. A set of guards has bit g for guard g. */
enum guard { GUARD_UNSERVED, GUARD_WORK, GUARD_P95_WAIT, GUARD_EVICTIONS, GUARD_COUNT };
extern const char *const guard_names[GUARD_COUNT]; /* as --allow takes them */

/* The problems that a run can have. */
enum symptom_kind {
    SYMPTOM_FREE_GPUS,      /* GPU-hours that were free while jobs waited */
    SYMPTOM_IDLE_NOTEBOOKS, /* GPU-hours */
    SYMPTOM_STARVED_GANGS,  /* large jobs that waited far longer than most */
    SYMPTOM_FLOOD,          /* one user's percentage of all the jobs */
    SYMPTOM_LOST_WORK,      /* GPU-hours */
    SYMPTOM_DENIED,         /* GPU-hours of guarantees */
    SYMPTOM_COUNT,
};
extern const char *const symptom_names[SYMPTOM_COUNT];

struct symptom {
    double amount;
    double severity;  /* from 0 to 1 */
    const char *name; /* of the user or the quota that it is about, or NULL */
};

#define NOTABLE_SEVERITY 0.1

/* The runs that the search did not use. The reported figures come from them. */
enum held_out {
    HELD_OUT_SEEDS,
    HELD_OUT_TIME,    /* the second half of the jobs */
    HELD_OUT_NOTHING, /* the jobs are not random, and too few to divide */
};

enum role { ROLE_BEST, ROLE_SINGLE, ROLE_FEWEST_EVICTIONS, ROLE_COUNT };
extern const char *const role_names[ROLE_COUNT];

/* Why a proposal needs a change, apart from what that change gains. */
enum need { NEED_NONE, NEED_GUARD, NEED_GOAL, NEED_VALIDITY };

struct proposed_change {
    const char *words;
    const struct setting *settings;
    size_t setting_count;
    struct mean gain; /* the figure with it less the figure without it; NAN if that cannot run */
    enum need need;
    enum guard guard; /* for NEED_GUARD: the one that is broken without it */
};

struct proposal {
    unsigned roles; /* bit r for role r. The first one is its name. */
    const struct compared *compared;
    const struct proposed_change *changes;
    size_t change_count;
    const struct setting *variant; /* with the --variant and --set that it was found under */
    size_t variant_count;
    uint32_t seeds_met;         /* under which it meets every goal */
    const char *export_command; /* that prints it for the target of --for; or NULL */
};

/* A setting that lowers the figure, and that is not proposed because it breaks guards. */
struct passed_over {
    const char *words;
    const struct setting *settings;
    size_t setting_count;
    unsigned broken_guards;
    bool is_of_whole_run; /* it keeps the guards in the second half, so the rest is of the whole */
    /* The figure, the evictions and the lost work with it, less those of the base. They are NAN if
     * its run was stopped because it kept evicting.
     */
    double effect, evictions, lost_gpu_hours;
    bool adds_loops;
};

struct advice {
    enum figure figure; /* that it minimises */
    unsigned lifted_guards;
    const char *target_name, *target_title; /* of --for, or NULL */
    size_t goal_count;
    const char *missed_goal; /* one that the best proposal, or else the base, misses; or NULL */
    uint32_t base_seeds_met;
    struct symptom symptoms[SYMPTOM_COUNT];

    struct search_effort effort;
    enum held_out held_out;
    uint64_t first_seed;
    const char *middle;   /* for HELD_OUT_TIME: the date at which the second half begins */
    size_t refuted_count; /* settings that looked best in the search, and failed on those runs */

    struct comparison_report *comparison; /* of the base and the proposals, on the held-out runs */
    struct proposal proposals[ROLE_COUNT];
    size_t proposal_count;
    struct passed_over passed_over[GUARD_COUNT]; /* each breaks a guard that no earlier one does */
    size_t passed_over_count;
    struct arena arena;
};

void advice_destroy(struct advice *advice);

#endif

/* fair_tree.h - each user's past usage, and the fair-share factor that Fair Tree makes of it.
 *
 * Usage. With d = 1 - 0.693 / half-life, each period of p seconds multiplies all usage by d^p. A
 * job that has run s seconds since it was last charged adds s x d^s x its billing.
 *
 * Factor. Siblings are sorted by (1) shares / usage, largest first, where no usage is infinite,
 * then (2) users before accounts, then (3) their order in the scenario. The tree is walked depth
 * first. Of N users, the first gets N/N, the next (N-1)/N, and so on. A user who ties with the
 * previous sibling repeats the previous factor, but uses up a place. An account that ties passes
 * the tie to its first user.
 *
 * Only +, x and / of doubles are used, in a fixed order, so every machine gets the same result.
 */
#ifndef POLICY_SCHEDULER_SLURM_FAIR_TREE_H
#define POLICY_SCHEDULER_SLURM_FAIR_TREE_H

#include "base/intern.h"
#include "policy/scheduler/slurm/settings.h"

/* An account, or one user in one account. Accounts come first, with the ids of their quotas. */
struct association {
    double shares, usage, level, factor;
    bool is_user, uses_parent;
    VEC(uint32_t) children; /* in the order of the last ranking */
};

struct fair_tree {
    VEC(struct association) associations;
    struct intern user_ids; /* by quota and user, counted from the first id after the accounts */
    uint32_t account_count, user_count;
    double decay;         /* d */
    int64_t owed_decay_s; /* decay changes no ratio, so it is put off until the next charge */
    bool is_ranked;
};

/* The users are those that the quotas list, and those that have jobs. The jobs of an account that
 * have no user count as one more. `half_life_s` is 0 for no decay.
 */
void fair_tree_start(struct fair_tree *tree, const struct scenario *scenario, int64_t half_life_s);
void fair_tree_end(struct fair_tree *tree);

/* The association of one of the scenario's jobs. */
uint32_t fair_tree_find(const struct fair_tree *tree, uint32_t quota, uint32_t user);

void fair_tree_decay(struct fair_tree *tree, int64_t period_s);
void fair_tree_charge(struct fair_tree *tree, uint32_t association, double billing, int64_t ran_s);
/* Give each user the `factor` that follows from the usage. */
void fair_tree_rank(struct fair_tree *tree);

#endif

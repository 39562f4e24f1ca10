/* Which of its candidates a job evicts. */
#include "tests/naive/eviction/trial.h"

#include <string.h>

/* The victims so far, and what is taken without them. */
struct victim_choice {
    struct naive_plan plan;
    struct counts left;
};

bool plan_fits(const struct world *world, const struct naive_offer *offer,
               const struct naive_plan *plan, const struct counts *taken)
{
    return (plan->claimant == NO_ID || !offer_takes_over(world, offer, taken, plan->claimant, 0)) &&
           offer_fits(world, offer, taken, NULL);
}

/* Take a candidate if it may be evicted now. Returns whether it was taken. */
static bool take(const struct naive_trial *trial, struct naive_victim candidate,
                 struct victim_choice *choice)
{
    if (!candidate_may_go(trial, &choice->plan, candidate))
        return false;
    choice->plan.victims[choice->plan.victim_count++] = candidate;
    counts_add(trial->world, trial->offer->demand->pool, &choice->left, &candidate.job->share, -1);
    return true;
}

static bool take_until_it_fits(const struct naive_trial *trial,
                               const struct naive_candidates *candidates,
                               struct victim_choice *choice)
{
    for (size_t i = 0; i < candidates->count; i++)
        if (take(trial, candidates->items[i], choice) &&
            plan_fits(trial->world, trial->offer, &choice->plan, &choice->left))
            return true;
    return false;
}

static const struct naive_pool *pool_of(const struct naive_trial *trial)
{
    return &trial->world->pools[trial->offer->demand->pool];
}

static bool has_worker_on(const struct naive_pool *state, const struct naive_job *job,
                          uint32_t node)
{
    for (uint32_t slot = state->first_slot[node]; slot < state->first_slot[node + 1]; slot++)
        if (job->share.slot[slot] > 0)
            return true;
    return false;
}

/* Take candidates on one node until more than `placed` of the job's workers can be placed. */
static bool clear_node(const struct naive_trial *trial, const struct naive_candidates *candidates,
                       uint32_t node, int64_t placed, struct victim_choice *choice)
{
    for (size_t i = 0; i < candidates->count; i++)
        if (has_worker_on(pool_of(trial), candidates->items[i].job, node) &&
            take(trial, candidates->items[i], choice) &&
            naive_pool_count_placed(pool_of(trial), &choice->left, trial->offer->demand) > placed)
            return true;
    return false;
}

struct harm {
    int64_t top_priority, mgpus;
};

/* Of the victims from number `first` on. */
static struct harm harm_of(const struct naive_plan *plan, size_t first)
{
    struct harm harm = {0};

    for (size_t i = first; i < plan->victim_count; i++) {
        const struct naive_job *job = plan->victims[i].job;

        harm.top_priority = max64(harm.top_priority, job->is_spot ? 0 : job->spec->priority);
        harm.mgpus += job->demand->mgpus;
    }
    return harm;
}

static bool clear_best_node(const struct naive_trial *trial,
                            const struct naive_candidates *candidates, struct victim_choice *choice)
{
    const struct victim_choice before = *choice;
    int64_t placed = naive_pool_count_placed(pool_of(trial), &before.left, trial->offer->demand);
    struct harm least = {INT64_MAX, 0};

    for (uint32_t node = 0; node < pool_of(trial)->config->node_count; node++) {
        struct victim_choice here = before;

        if (!clear_node(trial, candidates, node, placed, &here))
            continue;

        struct harm harm = harm_of(&here.plan, before.plan.victim_count);

        if (harm.top_priority < least.top_priority ||
            (harm.top_priority == least.top_priority && harm.mgpus < least.mgpus)) {
            least = harm;
            *choice = here;
        }
    }
    return least.top_priority != INT64_MAX;
}

static bool take_node_by_node(const struct naive_trial *trial,
                              const struct naive_candidates *candidates,
                              struct victim_choice *choice)
{
    while (
        !naive_pool_place(pool_of(trial), &choice->left, trial->offer->demand, &(struct counts){0}))
        if (!clear_best_node(trial, candidates, choice))
            return false;
    return plan_fits(trial->world, trial->offer, &choice->plan, &choice->left) ||
           take_until_it_fits(trial, candidates, choice);
}

static void spare_the_needless(const struct naive_trial *trial, struct victim_choice *choice)
{
    struct naive_plan *plan = &choice->plan;

    for (size_t i = plan->victim_count; i-- > 0;) {
        struct counts with_it = choice->left;

        counts_add(trial->world, trial->offer->demand->pool, &with_it, &plan->victims[i].job->share,
                   1);
        if (!plan_fits(trial->world, trial->offer, plan, &with_it))
            continue;
        choice->left = with_it;
        plan->victim_count--;
        memmove(&plan->victims[i], &plan->victims[i + 1],
                (plan->victim_count - i) * sizeof plan->victims[0]);
        SEEN_IF(trial->world, victim_spared, true);
    }
}

static bool reclaims_from_somebody(const struct naive_plan *plan)
{
    for (size_t i = 0; i < plan->victim_count; i++)
        if (plan->victims[i].rule == RULE_RECLAIM)
            return true;
    return false;
}

static bool choose(const struct naive_trial *trial, struct naive_plan *plan)
{
    struct victim_choice choice = {
        {.claimant = trial->claimant, .is_node_by_node = trial->is_node_by_node}, *trial->taken};
    struct naive_candidates candidates;

    candidates_list(trial, &candidates);
    if (!(trial->is_node_by_node ? take_node_by_node : take_until_it_fits)(trial, &candidates,
                                                                           &choice))
        return false;
    spare_the_needless(trial, &choice);
    if (trial->claimant != NO_ID && !reclaims_from_somebody(&choice.plan)) {
        SEEN_IF(trial->world, unmade_claim_refused, true);
        return false;
    }
    *plan = choice.plan;
    return offer_fits(trial->world, trial->offer, &choice.left, &plan->share);
}

static bool make_try(struct naive_trial trial, unsigned lists, struct naive_plan *plan)
{
    enum naive_victim_order order = trial.order;
    struct naive_plan again;

    trial.lists = lists;
    trial.order = VICTIM_YOUNGEST;
    if (!choose(&trial, plan))
        return false;
    trial.order = order;
    if (order != VICTIM_YOUNGEST && choose(&trial, &again)) {
        SEEN_IF(trial.world, victim_order_mattered, !plan_has_victim(plan, again.victims[0].job));
        *plan = again;
    }
    return true;
}

static bool may_use(const struct naive_trial *trial, enum rule_kind kind)
{
    const struct job_spec *spec = trial->offer->job->spec;

    return set_has(trial->world->settings.quotas[spec->quota].rules[kind].priorities,
                   spec->priority);
}

static bool try_reclaim(struct naive_trial trial, struct naive_plan *plan)
{
    if (!may_use(&trial, RULE_RECLAIM))
        return false;

    struct uses uses = uses_of(trial.world, pool_of(&trial), trial.taken);

    for (trial.claimant = trial.offer->job->spec->quota; trial.claimant != ROOT_QUOTA;
         trial.claimant = trial.world->scenario->quotas[trial.claimant].parent)
        if (uses.mgpus[trial.claimant] < pool_of(&trial)->size_mgpus[trial.claimant] &&
            make_try(trial, LIST_SPOT | LIST_RECLAIM | LIST_RULES, plan))
            return true;
    return false;
}

static bool try_fair_share(struct naive_trial trial, struct naive_plan *plan)
{
    return trial.world->settings.has_fair_share && may_use(&trial, RULE_FAIR_SHARE) &&
           make_try(trial, LIST_SPOT | LIST_FAIR_SHARE, plan);
}

bool plan_with_victims(const struct world *world, const struct naive_offer *offer,
                       const struct counts *taken, enum naive_victim_order order,
                       struct naive_plan *plan)
{
    struct counts settled = counts_settled(world, offer->demand->pool);
    struct naive_trial trial = {world, offer, taken, &settled, .claimant = NO_ID, .order = order};
    struct naive_trial by_node = trial;
    bool has_nodes = pool_of(&trial)->config->kind == POOL_NODES;

    by_node.is_node_by_node = true;
    return make_try(trial, LIST_SPOT, plan) || try_reclaim(trial, plan) ||
           make_try(trial, LIST_SPOT | LIST_RULES, plan) ||
           (has_nodes && try_reclaim(by_node, plan)) || try_fair_share(trial, plan) ||
           (has_nodes && try_fair_share(by_node, plan));
}

bool plan_without_victims(const struct world *world, const struct naive_offer *offer,
                          const struct counts *taken, struct naive_plan *plan)
{
    plan->victim_count = 0;
    plan->claimant = NO_ID;
    return offer_fits(world, offer, taken, &plan->share);
}

/* Whom a job may evict, and in what order they are asked. */
#include "tests/naive/eviction/trial.h"

static bool may_be_victim(const struct naive_trial *trial, const struct naive_job *job)
{
    const struct naive_job *preemptor = trial->offer->job;

    if (!job_is_in(job, PHASE_RUNNING, trial->offer->demand->pool))
        return false;
    if (!job->is_spot && !job->spec->preemptible)
        return false;
    if (!job->is_spot && job_is_loop_limited(trial->world, preemptor) &&
        job->spec->priority >= preemptor->spec->priority)
        return false;

    bool is_protected = trial->world->now_s - job->attempt.start_s < job->spec->min_runtime_s;

    SEEN_IF(trial->world, min_runtime_protected, is_protected && job->is_spot);
    return !is_protected;
}

/* Is `quota` a child of `parent`, or where `descendants` is set, anywhere below it? */
static bool is_under(const struct world *world, uint32_t parent, uint32_t quota, bool descendants)
{
    uint32_t above = world->scenario->quotas[quota].parent;

    return above != NO_ID && (descendants ? is_at_or_under(world, parent, above) : above == parent);
}

static bool rule_reaches(const struct naive_trial *trial, enum rule_kind kind,
                         const struct naive_job *job)
{
    const struct world *world = trial->world;
    const struct job_spec *own = trial->offer->job->spec, *other = job->spec;
    const struct rule *rule = &world->settings.quotas[own->quota].rules[kind];
    bool is_lower = other->priority < own->priority;
    uint32_t taker = kind == RULE_RECLAIM ? trial->claimant : own->quota;

    if (job->is_spot || !set_has(rule->priorities, own->priority) ||
        !set_has(rule->victim_priorities, other->priority) ||
        !set_has(rule->victim_modules, other->module))
        return false;
    if (kind == RULE_SAME_LEVEL)
        return is_under(world, world->scenario->quotas[own->quota].parent, other->quota,
                        rule->descendants) &&
               !is_at_or_under(world, own->quota, other->quota);
    if (kind == RULE_CHILD_LEVEL)
        return is_under(world, own->quota, other->quota, rule->descendants);
    if (kind == RULE_WITHIN_QUOTA)
        return other->quota == own->quota && is_lower;
    return !is_at_or_under(world, taker, other->quota) &&
           !is_at_or_under(world, other->quota, taker) &&
           (is_lower || !(rule->only_lower || job_is_exempt(world, job)));
}

/* The rule that puts a job on a list, or RULE_KIND_COUNT. */
static enum rule_kind rule_on_list(const struct naive_trial *trial, enum list list,
                                   const struct naive_job *job)
{
    if (!may_be_victim(trial, job))
        return RULE_KIND_COUNT;
    if (list == LIST_SPOT)
        return job->is_spot ? RULE_SPOT : RULE_KIND_COUNT;
    if (list == LIST_RECLAIM)
        return rule_reaches(trial, RULE_RECLAIM, job) ? RULE_RECLAIM : RULE_KIND_COUNT;
    if (list == LIST_FAIR_SHARE)
        return rule_reaches(trial, RULE_FAIR_SHARE, job) ? RULE_FAIR_SHARE : RULE_KIND_COUNT;
    for (enum rule_kind kind = RULE_SAME_LEVEL; kind <= RULE_WITHIN_QUOTA; kind++)
        if (rule_reaches(trial, kind, job))
            return kind;
    return RULE_KIND_COUNT;
}

/* The child of the two quotas' common ancestor that is on the side of `quota`. */
static uint32_t side_of(const struct world *world, uint32_t quota, uint32_t other)
{
    while (!is_at_or_under(world, world->scenario->quotas[quota].parent, other))
        quota = world->scenario->quotas[quota].parent;
    return quota;
}

static struct naive_standing first_standing(const struct naive_trial *trial,
                                            const struct naive_job *job)
{
    const struct world *world = trial->world;
    uint32_t pool = trial->offer->demand->pool;
    struct uses uses = uses_of(world, &world->pools[pool], trial->settled);

    return standing_of(world, pool, &uses,
                       side_of(world, job->spec->quota, trial->offer->job->spec->quota));
}

static int64_t order_key(const struct naive_trial *trial, const struct naive_job *job)
{
    if (trial->order == VICTIM_IDLEST) {
        int32_t reading = work_reading_ppm(trial->world, job);

        return reading == NO_READING ? PPM : reading;
    }
    if (trial->order == VICTIM_YOUNGEST || spec_is_service(job->spec))
        return 0;
    return job->demand->mgpus *
           (job->progress_ppm - (job->spec->requeues ? work_kept_s(job) * PPM : 0));
}

static bool goes_before(const struct naive_trial *trial, enum list list, const struct naive_job *a,
                        const struct naive_job *b)
{
    int by_standing = list == LIST_FAIR_SHARE
                          ? standings_compare(first_standing(trial, a), first_standing(trial, b))
                          : 0;

    if (by_standing != 0)
        return by_standing > 0;
    if (a->spec->priority != b->spec->priority)
        return a->spec->priority < b->spec->priority;
    if (order_key(trial, a) != order_key(trial, b))
        return order_key(trial, a) < order_key(trial, b);
    if (a->attempt.start_s != b->attempt.start_s)
        return a->attempt.start_s > b->attempt.start_s;
    return a->input->input_order > b->input->input_order;
}

static void add_list(const struct naive_trial *trial, enum list list,
                     struct naive_candidates *candidates)
{
    size_t first = candidates->count;

    FOR_JOBS (job, trial->world) {
        struct naive_victim candidate = {job, rule_on_list(trial, list, job)};

        if (candidate.rule == RULE_KIND_COUNT)
            continue;

        size_t at = candidates->count++;

        for (; at > first && goes_before(trial, list, job, candidates->items[at - 1].job); at--)
            candidates->items[at] = candidates->items[at - 1];
        candidates->items[at] = candidate;
    }
}

void candidates_list(const struct naive_trial *trial, struct naive_candidates *candidates)
{
    candidates->count = 0;
    for (unsigned list = LIST_SPOT; list <= LIST_RULES; list *= 2)
        if (trial->lists & list)
            add_list(trial, list, candidates);
}

/* Is every quota over its size, from the victim's up to below the ancestor shared with `taker`? */
static bool is_over_size(const struct naive_trial *trial, const struct counts *held,
                         const struct naive_job *victim, uint32_t taker)
{
    const struct world *world = trial->world;
    const struct naive_pool *state = &world->pools[trial->offer->demand->pool];
    struct uses uses = uses_of(world, state, held);

    for (uint32_t x = victim->spec->quota; !is_at_or_under(world, x, taker);
         x = world->scenario->quotas[x].parent)
        if (uses.mgpus[x] <= state->size_mgpus[x])
            return false;
    return true;
}

static bool is_fair_to_take(const struct naive_trial *trial, struct counts held,
                            const struct naive_job *victim)
{
    const struct world *world = trial->world;
    uint32_t pool = trial->offer->demand->pool, own = trial->offer->job->spec->quota;
    const struct naive_pool *state = &world->pools[pool];
    uint32_t j = side_of(world, own, victim->spec->quota),
             v = side_of(world, victim->spec->quota, own);

    if (!is_over_size(trial, &held, victim, own) || world->scenario->quotas[j].weight_ppm == 0)
        return false;

    struct uses with_job = uses_with(world, state, &held, trial->offer);

    counts_add(world, pool, &held, &victim->share, -1);

    struct uses without_victim = uses_of(world, state, &held);

    if (world->scenario->quotas[v].weight_ppm == 0)
        return without_victim.mgpus[v] >= state->size_mgpus[v];
    return standings_compare(standing_of(world, pool, &without_victim, v),
                             standing_of(world, pool, &with_job, j)) >= 0;
}

bool plan_has_victim(const struct naive_plan *plan, const struct naive_job *job)
{
    for (size_t i = 0; i < plan->victim_count; i++)
        if (plan->victims[i].job == job)
            return true;
    return false;
}

bool candidate_may_go(const struct naive_trial *trial, const struct naive_plan *plan,
                      struct naive_victim candidate)
{
    if (plan_has_victim(plan, candidate.job))
        return false;
    if (candidate.rule != RULE_RECLAIM && candidate.rule != RULE_FAIR_SHARE)
        return true;

    struct counts held = *trial->settled;

    for (size_t i = 0; i < plan->victim_count; i++)
        counts_add(trial->world, trial->offer->demand->pool, &held, &plan->victims[i].job->share,
                   -1);
    if (candidate.rule == RULE_RECLAIM)
        return is_over_size(trial, &held, candidate.job, trial->claimant);
    return is_fair_to_take(trial, held, candidate.job);
}

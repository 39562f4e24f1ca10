#include "study/advise/proof.h"

static struct tuned *base_of(const struct proof *proof)
{
    return proof->tuner.all.items[0];
}

static struct pairing reported(const struct proof *proof, const struct tuned *own,
                               const struct tuned *other)
{
    return pairing_of(proof->standard, own, other, 0, proof->reported_count);
}

static uint32_t seeds_met(const struct proof *proof, const struct tuned *tuned)
{
    return pairing_count_met(reported(proof, tuned, tuned));
}

/* NULL if it cannot be run. */
static struct tuned *run_changes(struct proof *proof, struct adjustments changes)
{
    struct tuned *tuned = tuner_find(&proof->tuner, changes);

    tuner_run(&proof->tuner, &tuned, 1, proof->tuner.request.sample_count, SIZE_MAX);
    return tuned->is_void ? NULL : tuned;
}

static struct tuned *run_without(struct proof *proof, const struct tuned *tuned, size_t change)
{
    return run_changes(proof, adjustments_without(tuned->changes, change, &proof->tuner.arena));
}

unsigned proof_broken_guards(const struct proof *proof, const struct tuned *tuned)
{
    uint32_t count = proof->tuner.request.sample_count;
    unsigned broken = pairing_broken_guards(reported(proof, tuned, base_of(proof)));

    if (count == proof->reported_count)
        return broken;
    return broken | pairing_broken_guards(pairing_of(proof->standard, tuned, base_of(proof),
                                                     proof->reported_count, count));
}

/* A setting passes if it meets goals that the base misses. Otherwise the figure must clearly fall.
 */
static bool passes(const struct proof *proof, const struct tuned *tuned, uint32_t least_met)
{
    if (!tuned || proof_broken_guards(proof, tuned) != 0)
        return false;

    uint32_t met = seeds_met(proof, tuned), base_met = seeds_met(proof, base_of(proof));
    return met >= least_met && met >= base_met &&
           (met > base_met || pairing_is_better(reported(proof, tuned, base_of(proof)), 1));
}

/* Take out each change that gains nothing on these runs, or less than one standard error. */
static struct tuned *without_idle_changes(struct proof *proof, struct tuned *tuned, enum role role)
{
    const double caution = 0.5;

    for (size_t i = tuned->changes.count; i-- > 0;) {
        struct tuned *without = run_without(proof, tuned, i);

        if (passes(proof, without, seeds_met(proof, tuned)) &&
            !pairing_falls(reported(proof, tuned, without), RUN_FIGURE, caution) &&
            !(role == ROLE_FEWEST_EVICTIONS &&
              pairing_falls(reported(proof, tuned, without), RUN_EVICTIONS, caution)))
            return without_idle_changes(proof, without, role);
    }
    return tuned;
}

/* The first finalist that passes. One that meets the goals under every seed comes before one that
 * meets them under most.
 */
static struct tuned *first_to_pass(struct proof *proof, const tuned_list *finalists, enum role role,
                                   size_t *refuted_count)
{
    const uint32_t least_met[] = {proof->reported_count, proof->reported_count / 2 + 1};

    for (size_t k = 0; k < COUNT_OF(least_met); k++) {
        for (*refuted_count = 0; *refuted_count < finalists->count; ++*refuted_count) {
            struct tuned *tuned = run_changes(proof, finalists->items[*refuted_count]->changes);

            if (passes(proof, tuned, least_met[k]))
                return without_idle_changes(proof, tuned, role);
        }
    }
    return NULL;
}

static bool suits_better(const struct proof *proof, enum role role, const struct tuned *one,
                         const struct tuned *other)
{
    if (!one || (role == ROLE_SINGLE && one->changes.count > 1))
        return false;
    if (!other || seeds_met(proof, one) != seeds_met(proof, other))
        return !other || seeds_met(proof, one) > seeds_met(proof, other);

    struct pairing pairing = reported(proof, one, other);
    double evictions = pairing_change(pairing, RUN_EVICTIONS).value;
    if (role == ROLE_FEWEST_EVICTIONS && evictions != 0)
        return evictions < 0;
    return pairing_change(pairing, RUN_FIGURE).value < 0;
}

static struct proposed_change weigh_change(struct proof *proof, const struct tuned *tuned,
                                           size_t place, struct arena *arena)
{
    const struct adjustment *adjustment = &tuned->changes.items[place];
    const struct tuned *without = run_without(proof, tuned, place);
    struct proposed_change change = {
        arena_string(arena, adjustment->words),
        settings_copy(arena, adjustment->settings, adjustment->setting_count),
        adjustment->setting_count, .gain = {NAN, NAN}, .need = NEED_VALIDITY};

    if (!without)
        return change;
    change.gain = pairing_change(reported(proof, tuned, without), RUN_FIGURE);
    change.guard =
        (enum guard)__builtin_ctz(proof_broken_guards(proof, without) | 1U << GUARD_COUNT);
    change.need = change.guard < GUARD_COUNT                            ? NEED_GUARD
                  : seeds_met(proof, without) < seeds_met(proof, tuned) ? NEED_GOAL
                                                                        : NEED_NONE;
    return change;
}

static void propose(struct proof *proof, struct tuned *tuned, enum role role, struct advice *advice)
{
    size_t place = 0;

    while (place < advice->proposal_count && proof->winners[place] != tuned)
        place++;
    if (place == advice->proposal_count) {
        struct proposed_change *changes =
            arena_alloc(&advice->arena, tuned->changes.count, sizeof *changes);
        struct setting_list variant = tuner_variant(&proof->tuner, tuned->changes, &advice->arena);

        for (size_t i = 0; i < tuned->changes.count; i++)
            changes[i] = weigh_change(proof, tuned, i, &advice->arena);
        proof->winners[advice->proposal_count++] = tuned;
        advice->proposals[place] = (struct proposal){.changes = changes,
                                                     .change_count = tuned->changes.count,
                                                     .variant = variant.items,
                                                     .variant_count = variant.count,
                                                     .seeds_met = seeds_met(proof, tuned)};
    }
    advice->proposals[place].roles |= 1U << role;
}

static const char *missed_goal(const struct proof *proof, const struct tuned *tuned)
{
    for (uint32_t sample = 0; sample < proof->reported_count; sample++) {
        const double *figures = tuned->figures + sample * standard_width(proof->standard);

        if (figures[RUN_SHORTFALL] > 0)
            return proof->standard->goals.items[(size_t)figures[RUN_MISSED_GOAL]].text;
    }
    return NULL;
}

/* A finalist that passed for one role may also be the best for another role. */
void proof_check_finalists(struct proof *proof, const struct policy_search *search,
                           struct advice *advice)
{
    struct tuned *passed[ROLE_COUNT];

    for (enum role role = ROLE_COUNT; role-- > 0;)
        passed[role] = first_to_pass(proof, &search->finalists[role], role, &advice->refuted_count);
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        struct tuned *winner = NULL;

        for (enum role other = 0; other < ROLE_COUNT; other++)
            if (suits_better(proof, role, passed[other], winner))
                winner = passed[other];
        if (winner &&
            (role == ROLE_BEST || seeds_met(proof, winner) >= advice->proposals->seeds_met))
            propose(proof, winner, role, advice);
    }
    advice->base_seeds_met = seeds_met(proof, base_of(proof));
    advice->missed_goal = arena_string(
        &advice->arena,
        missed_goal(proof, advice->proposal_count > 0 ? proof->winners[0] : base_of(proof)));
}

#include "study/advise/passed_over.h"

static unsigned guards_named(const struct advice *advice)
{
    unsigned named = 0;

    for (size_t i = 0; i < advice->passed_over_count; i++)
        named |= advice->passed_over[i].broken_guards;
    return named;
}

static void add(struct advice *advice, struct passed_over passed, struct adjustments changes)
{
    struct arena *arena = &advice->arena;

    if ((passed.broken_guards & ~guards_named(advice)) == 0)
        return;

    struct setting_list own = adjustments_settings((struct setting_list){0}, changes, arena);
    passed.settings = settings_copy(arena, own.items, own.count);
    passed.setting_count = own.count;
    passed.words = arena_string(arena, changes.items->words);
    for (size_t i = 1; i < changes.count; i++)
        passed.words = arena_printf(arena, "%s; %s", passed.words, changes.items[i].words);
    advice->passed_over[advice->passed_over_count++] = passed;
}

/* Add a setting of the proof's tuner, if it has been run and only the guards are against it. */
static void offer(const struct proof *proof, const struct tuned *tuned, struct advice *advice)
{
    const struct tuned *base = proof->tuner.all.items[0];
    uint32_t count = proof->tuner.request.sample_count;

    if (tuned->stop == STOP_KEPT_EVICTING && !set_has(advice->lifted_guards, GUARD_EVICTIONS))
        add(advice,
            (struct passed_over){.broken_guards = 1U << GUARD_EVICTIONS,
                                 .effect = NAN,
                                 .evictions = NAN,
                                 .lost_gpu_hours = NAN},
            tuned->changes);
    if (!tuned_has_depth(tuned, count))
        return;

    struct pairing pairing = pairing_of(proof->standard, tuned, base, 0, proof->reported_count);
    struct passed_over passed = {.broken_guards = proof_broken_guards(proof, tuned)};
    if (!pairing_is_better(pairing, 1))
        return;
    passed.is_of_whole_run = passed.broken_guards != pairing_broken_guards(pairing);
    if (passed.is_of_whole_run)
        pairing = pairing_of(proof->standard, tuned, base, proof->reported_count, count);
    passed.effect = pairing_change(pairing, RUN_FIGURE).value;
    passed.evictions = pairing_change(pairing, RUN_EVICTIONS).value;
    passed.lost_gpu_hours = pairing_change(pairing, RUN_LOST_WORK).value;
    passed.adds_loops = pairing_change(pairing, RUN_LOOPS).value > 0;
    add(advice, passed, tuned->changes);
}

/* The search's figure for a setting, less that of the base on the same samples. */
static double effect_in_search(const struct policy_search *search, const struct tuned *tuned)
{
    return pairing_change(
               pairing_of(search->standard, tuned, search->tuner.all.items[0], 0, tuned->depth),
               RUN_FIGURE)
        .value;
}

/* Does it beat the finalist that it would have replaced, or else the base? */
static bool beats_finalist(const struct policy_search *search, const struct tuned *tuned)
{
    const tuned_list *finalists =
        &search->finalists[tuned->changes.count == 1 ? ROLE_SINGLE : ROLE_BEST];
    const struct tuned *rival = finalists->count ? finalists->items[0] : search->tuner.all.items[0];

    return pairing_is_better(
        pairing_of(search->standard, tuned, rival, 0, (uint32_t)min64(tuned->depth, rival->depth)),
        0);
}

/* Of the settings that the search dropped for this guard, the best of those with fewest changes. It
 * is NULL if none of them beats the finalists.
 */
static const struct tuned *best_to_break(const struct policy_search *search, enum guard guard)
{
    const struct tuned *base = search->tuner.all.items[0], *best = NULL;

    for (size_t i = 1; i < search->tuner.all.count; i++) {
        const struct tuned *tuned = search->tuner.all.items[i];

        if (!tuned_has_depth(tuned, search->climb_depth) ||
            pairing_excess(pairing_of(search->standard, tuned, base, 0, tuned->depth), guard, 0) ==
                0 ||
            !beats_finalist(search, tuned))
            continue;
        if (!best || tuned->changes.count < best->changes.count ||
            (tuned->changes.count == best->changes.count &&
             effect_in_search(search, tuned) < effect_in_search(search, best)))
            best = tuned;
    }
    return best;
}

/* The finalists that the held-out runs refused come first, and the simplest of them first. */
void passed_over_list(struct proof *proof, const struct policy_search *search,
                      struct advice *advice)
{
    static const enum role roles[] = {ROLE_SINGLE, ROLE_BEST, ROLE_FEWEST_EVICTIONS};
    struct tuner *tuner = &proof->tuner;

    for (size_t k = 0; k < COUNT_OF(roles); k++) {
        const tuned_list *finalists = &search->finalists[roles[k]];

        for (size_t i = 0; i < finalists->count; i++)
            offer(proof, tuner_find(tuner, finalists->items[i]->changes), advice);
    }
    for (enum guard guard = 0; guard < GUARD_COUNT; guard++) {
        const struct tuned *dropped =
            set_has(guards_named(advice), guard) ? NULL : best_to_break(search, guard);

        if (!dropped)
            continue;

        struct tuned *tuned = tuner_find(tuner, dropped->changes);
        tuner_run(tuner, &tuned, 1, tuner->request.sample_count, SIZE_MAX);
        offer(proof, tuned, advice);
    }
}

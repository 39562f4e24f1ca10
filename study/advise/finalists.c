#include "study/advise/finalists.h"

#include <string.h>

#include "study/advise/symptoms.h"
#include "study/tuning/climb.h"

/* In margins of a 95% interval: about one and a half standard errors. */
#define CAUTION 0.75
#define CHANGE_COST 0.008
#define LETTER_COST 0.0002
/* Gains count for less once the figure is down to this part of the base's. */
#define FLOOR_SHARE 0.03

enum { MOST_CHANGES = 24, TOP_FINALISTS = 3, MOST_FINALISTS = 8, SIMPLIFIED_FINALISTS = 2 };

struct role_search {
    struct policy_search *search;
    enum role role;
};

static struct pairing against_base(const struct policy_search *search, const struct tuned *tuned,
                                   uint32_t depth)
{
    return pairing_of(search->standard, tuned, search->tuner.all.items[0], 0, depth);
}

/* Of two settings that do about as well, the one that is shorter to write is easier to adopt. */
static double cost_of_length(struct adjustments changes)
{
    size_t length = 0;

    for (size_t i = 0; i < changes.count; i++)
        length += strlen(changes.items[i].settings->value) + 4 * changes.items[i].setting_count;
    return LETTER_COST * (double)length;
}

/* A margin from a few samples is too wide to mean much, so an early stage of a race has none. */
static struct score judge(void *context, const struct tuned *tuned, uint32_t depth)
{
    const struct role_search *role_search = context;
    struct pairing pairing = against_base(role_search->search, tuned, depth);
    double caution = depth < role_search->search->climb_depth || depth < 4 ? 0 : CAUTION;
    double base = pairing_other(pairing, RUN_FIGURE);
    struct score score = {
        log(pairing_own(pairing, RUN_FIGURE) / (base > 0 ? base : 1) + FLOOR_SHARE),
        .shortfall = pairing_own(pairing, RUN_SHORTFALL)};

    score.value += cost_of_length(tuned->changes);
    for (enum guard guard = 0; guard < GUARD_COUNT; guard++)
        score.excess += pairing_excess(pairing, guard, caution);
    if (role_search->role != ROLE_FEWEST_EVICTIONS)
        return score;
    if (pairing_other(pairing, RUN_SHORTFALL) == 0 && !pairing_is_better(pairing, 2 * caution))
        score.excess += 1 + fmax(0, score.value);
    score.value += 2 * log1p(10 * pairing_own(pairing, RUN_EVICTIONS));
    return score;
}

static void suggest(void *context, const struct subject *subject, const struct analysis *analysis,
                    struct arena *arena, move_list *moves)
{
    const struct policy_search *search = ((const struct role_search *)context)->search;

    likely_changes(
        &(struct change_query){subject, analysis, search->restrictions, search->base, NULL}, arena,
        moves);
}

/* Only the samples that no climb has used can tell a gain from luck. */
static bool is_beyond_doubt(void *context, const struct tuned *with, const struct tuned *without)
{
    const struct role_search *role_search = context;
    const struct policy_search *search = role_search->search;

    if (search->tuner.request.sample_count < search->climb_depth + 4)
        return true;

    struct pairing pairing = pairing_of(search->standard, with, without, search->climb_depth,
                                        search->tuner.request.sample_count);
    return pairing_falls(pairing, RUN_FIGURE, CAUTION) ||
           (role_search->role == ROLE_FEWEST_EVICTIONS &&
            pairing_falls(pairing, RUN_EVICTIONS, CAUTION));
}

static struct aim aim_of(struct role_search *role_search, uint32_t depth)
{
    return (struct aim){
        judge,       suggest,     is_beyond_doubt,
        role_search, CHANGE_COST, role_search->role == ROLE_SINGLE ? 1 : MOST_CHANGES,
        depth};
}

static bool is_promising(const struct policy_search *search, const struct tuned *tuned)
{
    if (!tuned_has_depth(tuned, 1))
        return false;

    struct pairing pairing = against_base(search, tuned, tuned->depth);
    return pairing_broken_guards(pairing) == 0 &&
           (pairing_is_better(pairing, 0) || pairing_change(pairing, RUN_SHORTFALL).value < 0);
}

static void add_once(tuned_list *list, struct tuned *tuned)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == tuned)
            return;
    vec_push(list, tuned);
}

/* The best few, and then ever simpler ones, which are more likely to help in other runs too. */
static tuned_list shortlist(struct role_search *role_search)
{
    struct aim aim = aim_of(role_search, role_search->search->climb_depth);
    tuned_list ranking = aim_ranking(&role_search->search->tuner, &aim), list = {0};
    size_t fewest = SIZE_MAX;

    for (size_t i = 0; i < ranking.count && list.count < MOST_FINALISTS; i++) {
        struct tuned *tuned = ranking.items[i];

        if ((list.count < TOP_FINALISTS || tuned->changes.count < fewest) &&
            is_promising(role_search->search, tuned)) {
            vec_push(&list, tuned);
            fewest = tuned->changes.count < fewest ? tuned->changes.count : fewest;
        }
    }
    free(ranking.items);
    return list;
}

static tuned_list choose(struct policy_search *search, enum role role, size_t limit)
{
    struct role_search role_search = {search, role};
    struct aim aim = aim_of(&role_search, search->tuner.request.sample_count);
    tuned_list list = shortlist(&role_search), chosen = {0};

    tuner_run(&search->tuner, list.items, list.count, aim.depth, limit);
    aim_sort(&aim, &list);
    for (size_t i = 0; i < list.count && i < SIMPLIFIED_FINALISTS; i++) {
        struct tuned *simple = aim_simplify(&search->tuner, &aim, list.items[i], limit);

        if (is_promising(search, simple))
            add_once(&chosen, simple);
    }
    aim_sort(&aim, &chosen);
    for (size_t i = 0; i < list.count; i++)
        if (is_promising(search, list.items[i]))
            add_once(&chosen, list.items[i]);
    free(list.items);
    return chosen;
}

static void climb_for(struct policy_search *search, enum role role, size_t limit)
{
    struct role_search role_search = {search, role};
    struct aim aim = aim_of(&role_search, search->climb_depth);

    climb(&search->tuner, &aim, limit);
}

/* The run count at which this part of the runs that are left has been used. */
static size_t limit_after(const struct tuner *tuner, double share)
{
    size_t left = tuner->request.budget > tuner->runs ? tuner->request.budget - tuner->runs : 0;

    return tuner->runs + (size_t)(share * (double)left);
}

void finalists_find(struct policy_search *search)
{
    struct tuner *tuner = &search->tuner;
    bool has_seeds = tuner->request.sample_count > 1;
    const tuned_list *best = &search->finalists[ROLE_BEST];

    climb_for(search, ROLE_SINGLE, limit_after(tuner, 0.15));
    climb_for(search, ROLE_BEST, limit_after(tuner, has_seeds ? 0.65 : 0.75));
    search->finalists[ROLE_BEST] = choose(search, ROLE_BEST, limit_after(tuner, 0.6));
    search->finalists[ROLE_SINGLE] = choose(search, ROLE_SINGLE, limit_after(tuner, 0.3));
    if (best->count == 0 || pairing_own(against_base(search, best->items[0], best->items[0]->depth),
                                        RUN_EVICTIONS) == 0)
        return;
    climb_for(search, ROLE_FEWEST_EVICTIONS, limit_after(tuner, has_seeds ? 0.55 : 0.8));
    search->finalists[ROLE_FEWEST_EVICTIONS] = choose(search, ROLE_FEWEST_EVICTIONS, SIZE_MAX);
}

#include "study/tuning/climb.h"

#include <math.h>

#include "base/heap.h"
#include "base/random/random.h"

enum {
    LEAST_ROUNDS = 8,   /* one round takes at most about this part of the runs that are left */
    RACE_FACTOR = 4,    /* each stage keeps one in so many, and runs them on more samples */
    LEAST_KEPT = 4,     /* by a stage */
    MOST_STACKED = 12,  /* moves that are tried together after a race */
    MOST_RERUNS = 4,    /* of one race */
    MOST_PAIRS = 200,   /* in one round */
    MOST_IDLE_PAIRS = 3 /* rounds of pairs in a row that gain nothing */
};

/* The weight of a broken constraint in the merit. The rounds use these values in turn. */
static const double prices[] = {STRICT, 0.3, STRICT, 3};

/* A setting in a race, and the move that led to it. */
struct contestant {
    struct tuned *tuned;
    struct adjustments move;
};

typedef VEC(struct contestant) contestant_list;

struct climber {
    struct tuner *tuner;
    const struct aim *aim;
    size_t limit;
    double price;
    struct random random;
};

static double merit_now(const struct climber *climber, const struct tuned *tuned)
{
    return merit_of_tuned(climber->aim, tuned, climber->aim->depth, climber->price);
}

static struct tuned *find_best(const struct climber *climber)
{
    struct tuned *best = climber->tuner->all.items[0];
    double least = merit_now(climber, best);

    for (size_t i = 1; i < climber->tuner->all.count; i++) {
        struct tuned *tuned = climber->tuner->all.items[i];

        if (!tuned_has_depth(tuned, climber->aim->depth) ||
            tuned->changes.count > climber->aim->most_changes)
            continue;

        double merit = merit_now(climber, tuned);
        if (merit < least) {
            best = tuned;
            least = merit;
        }
    }
    return best;
}

static size_t runs_left(const struct climber *climber)
{
    const struct tuner *tuner = climber->tuner;

    return tuner->is_interrupted || tuner->runs > climber->limit ? 0 : climber->limit - tuner->runs;
}

/* The most likely moves come first. They are shuffled a little so that later rounds try others. */
static move_list list_moves(struct climber *climber, const struct tuned *from)
{
    struct tuner *tuner = climber->tuner;
    struct subject subject = tuner_subject(tuner, from, &tuner->arena);
    struct sample_run run;
    struct error error;
    move_list moves = {0};

    if (sample_run(&run, &subject, tuner->request.samples[0], &(struct sim_options){0}, &error))
        climber->aim->suggest(climber->aim->context, &subject, run.simulation.analysis,
                              &tuner->arena, &moves);
    simulation_end(&run.simulation);
    tuner->runs++;
    for (size_t i = 0; i < moves.count; i++)
        moves.items[i].promise *= 0.5 + random_unit(&climber->random);
    moves_sort(&moves);
    return moves;
}

static void enter(struct climber *climber, contestant_list *contestants, struct adjustments from,
                  struct adjustments move)
{
    struct adjustments changes = adjustments_with(from, move, &climber->tuner->arena);

    if (changes.count <= climber->aim->most_changes)
        vec_push(contestants, (struct contestant){tuner_find(climber->tuner, changes), move});
}

static tuned_list settings_of(const contestant_list *contestants)
{
    tuned_list list = {0};

    for (size_t i = 0; i < contestants->count; i++)
        vec_push(&list, contestants->items[i].tuned);
    return list;
}

/* Keep those that have been run already, which cost nothing, and as many of the others as the round
 * can afford. Tell whether that is all of them.
 */
static bool admit_contestants(struct climber *climber, contestant_list *contestants)
{
    enum { CHECKED_AT_ONCE = 64, LEAST_NEW = 12 };
    size_t runs_each = 1 + climber->aim->depth / RACE_FACTOR, kept = 0, i = 0;
    size_t room = LEAST_NEW + runs_left(climber) / LEAST_ROUNDS / runs_each;
    tuned_list list = settings_of(contestants);
    bool has_all = true;

    for (; i < list.count; i++) {
        if (room > 0 && i % CHECKED_AT_ONCE == 0)
            tuner_check(climber->tuner, list.items + i,
                        (size_t)min64(CHECKED_AT_ONCE, (int64_t)(list.count - i)));
        if (list.items[i]->is_void)
            continue;
        if (list.items[i]->depth == 0 && room == 0) {
            has_all = false;
            continue;
        }
        room -= list.items[i]->depth == 0;
        contestants->items[kept++] = contestants->items[i];
    }
    contestants->count = kept;
    free(list.items);
    return has_all;
}

/* Keep the best `most`, best first. Half are chosen at the round's price and half strictly, and of
 * settings that gave the very same figures only the first is kept.
 */
static void keep_best(struct climber *climber, contestant_list *contestants,
                      const struct tuned *from, uint32_t depth, size_t most)
{
    size_t bytes = depth * climber->tuner->request.width * sizeof(double);
    struct heap orders[2] = {0};
    struct intern seen = {0};
    contestant_list kept = {0};

    intern_add(&seen, from->figures, bytes);
    for (size_t i = 0; i < contestants->count; i++) {
        const struct tuned *tuned = contestants->items[i].tuned;

        for (size_t k = 0; k < COUNT_OF(orders) && tuned_has_depth(tuned, depth); k++)
            heap_push(&orders[k],
                      merit_key(merit_of_tuned(climber->aim, tuned, depth,
                                               k == 0 ? fmin(climber->price, 3) : STRICT)),
                      i);
    }
    for (size_t turn = 0; orders[turn % 2].count > 0 && kept.count < most; turn++) {
        struct contestant contestant = contestants->items[heap_pop(&orders[turn % 2]).value];
        size_t known = seen.keys.count;

        if (intern_add(&seen, contestant.tuned->figures, bytes) == known)
            vec_push(&kept, contestant);
    }
    free(orders[0].items);
    free(orders[1].items);
    intern_free(&seen);
    free(contestants->items);
    *contestants = kept;
}

static void race(struct climber *climber, contestant_list *contestants, const struct tuned *from)
{
    uint32_t last = climber->aim->depth;

    for (uint32_t depth = (last + 7) / 8;; depth = (uint32_t)min64(3 * (int64_t)depth, last)) {
        tuned_list list = settings_of(contestants);

        tuner_run(climber->tuner, list.items, list.count, depth, climber->limit);
        free(list.items);
        keep_best(climber, contestants, from, depth,
                  depth == last ? 2 * (size_t)MOST_STACKED
                                : LEAST_KEPT + contestants->count / RACE_FACTOR);
        if (depth == last)
            return;
    }
}

/* Moves that help in different places often help together, which saves a round for each. */
static void stack_winners(struct climber *climber, const contestant_list *winners,
                          struct tuned *from)
{
    struct tuned *best = from;
    size_t tried = 0;

    for (size_t i = 0; i < winners->count; i++)
        if (merit_now(climber, winners->items[i].tuned) < merit_now(climber, best))
            best = winners->items[i].tuned;
    for (size_t i = 0; i < winners->count && tried < MOST_STACKED; i++) {
        const struct contestant *winner = &winners->items[i];
        struct adjustments changes =
            adjustments_with(best->changes, winner->move, &climber->tuner->arena);

        if (merit_now(climber, winner->tuned) >= merit_now(climber, from) ||
            changes.count > climber->aim->most_changes)
            continue;

        struct tuned *both = tuner_find(climber->tuner, changes);
        tried += both->depth < climber->aim->depth;
        tuner_run(climber->tuner, &both, 1, climber->aim->depth, climber->limit);
        if (tuned_has_depth(both, climber->aim->depth) &&
            merit_now(climber, both) < merit_now(climber, best))
            best = both;
    }
}

/* A setting with a large gain may break a constraint only on later samples. By then it has pushed
 * sound settings with small gains out of the race. So while no sound setting beats the base, the
 * settings that did not finish race again.
 */
static void race_again(struct climber *climber, const contestant_list *all,
                       const struct tuned *from)
{
    struct climber strict = *climber;

    strict.price = STRICT;
    for (int i = 0; i < MOST_RERUNS && find_best(&strict)->number == 0; i++) {
        contestant_list rest = {0};

        for (size_t k = 0; k < all->count; k++)
            if (all->items[k].tuned->depth < climber->aim->depth)
                vec_push(&rest, all->items[k]);
        race(&strict, &rest, from);
        free(rest.items);
    }
}

/* Removals are not raced, since a race drops a setting whose figures are those of its parent. */
static void try_moves(struct climber *climber, struct tuned *from)
{
    move_list moves = list_moves(climber, from);
    contestant_list contestants = {0};

    for (size_t i = 0; i < moves.count; i++)
        enter(climber, &contestants, from->changes, moves.items[i].adds);
    if (admit_contestants(climber, &contestants))
        from->exhausted_in = climber->tuner->climb_count;

    contestant_list winners = {0};
    for (size_t i = 0; i < contestants.count; i++)
        vec_push(&winners, contestants.items[i]);
    race(climber, &winners, from);
    stack_winners(climber, &winners, from);
    free(winners.items);
    race_again(climber, &contestants, from);
    free(run_without_each(climber->tuner, find_best(climber), climber->aim->depth, climber->limit)
             .items);
    free(contestants.items);
    free(moves.items);
}

/* Moves near the start of the list are drawn more often. */
static struct adjustments draw_move(struct climber *climber, const move_list *moves)
{
    double unit = random_unit(&climber->random);

    return moves->items[(size_t)(unit * unit * (double)moves->count)].adds;
}

/* A pair is two moves, or one move in place of a change that the setting has. */
static void try_pairs(struct climber *climber, const struct tuned *from)
{
    struct arena *arena = &climber->tuner->arena;
    move_list moves = list_moves(climber, from);
    contestant_list contestants = {0};

    for (size_t i = 0; i < MOST_PAIRS && moves.count > 0; i++) {
        struct adjustments first =
            i % 2 && from->changes.count > 0
                ? adjustments_without(from->changes,
                                      random_below(&climber->random, from->changes.count), arena)
                : adjustments_with(from->changes, draw_move(climber, &moves), arena);

        enter(climber, &contestants, first, draw_move(climber, &moves));
    }
    admit_contestants(climber, &contestants);
    race(climber, &contestants, from);
    free(contestants.items);
    free(moves.items);
}

void climb(struct tuner *tuner, const struct aim *aim, size_t limit)
{
    uint64_t seed = seed_with_number(tuner->request.samples[0].seed, ++tuner->climb_count);
    struct climber climber = {tuner, aim, limit, .random = random_start(seed)};
    size_t idle_rounds = 0, idle_pairs = 0;

    for (size_t round = 0; runs_left(&climber) > aim->depth && idle_pairs < MOST_IDLE_PAIRS;
         round++) {
        climber.price = idle_rounds < COUNT_OF(prices) ? prices[round % COUNT_OF(prices)] : STRICT;

        struct tuned *from = find_best(&climber);
        if (from->exhausted_in != tuner->climb_count) {
            try_moves(&climber, from);
            idle_rounds = 0;
        } else if (++idle_rounds > COUNT_OF(prices)) {
            if (aim->most_changes < 2)
                return;
            try_pairs(&climber, from);
            idle_pairs = find_best(&climber) == from ? idle_pairs + 1 : 0;
            idle_rounds = 0;
        }
    }
}

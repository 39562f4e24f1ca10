#include "study/plan/search.h"

#include <stdatomic.h>

#define NO_PLACE SIZE_MAX

struct tried_value {
    size_t place;
    struct plan_trial trial;
};

struct searcher {
    const struct search_request *request;
    const struct thread_pool *thread_pool;
    const struct goal *goals;
    struct arena *arena;
    VEC(struct tried_value) tried;
    size_t *seed_answers; /* by seed: the lowest place that met the goals, or NO_PLACE */
};

/* Values that are tried at once, in rising order. */
struct search_round {
    const struct search_request *request;
    VEC(size_t) places;
    bool ends_when_met;
    struct run_result *run_results; /* by value, then seed */
    atomic_uint *seeds_met;         /* by value */
};

static bool evaluate_item(void *context, size_t item)
{
    struct search_round *round = context;
    const struct search_request *request = round->request;
    size_t value = item / request->seed_count;

    round->run_results[item] = request->evaluate(request->context, round->places.items[value],
                                                 (uint32_t)(item % request->seed_count));
    return !(round->run_results[item].is_met && ++round->seeds_met[value] == request->seed_count &&
             round->ends_when_met);
}

static bool evaluate_value(void *context, size_t value)
{
    struct search_round *round = context;
    const struct search_request *request = round->request;
    struct run_result *run_results = &round->run_results[value * request->seed_count];
    bool is_met = true;

    request->evaluate_seeds(request->context, round->places.items[value], run_results);
    for (uint32_t seed = 0; seed < request->seed_count; seed++)
        is_met &= run_results[seed].is_met;
    return !(is_met && round->ends_when_met);
}

static bool keep_trial(struct searcher *searcher, size_t place,
                       const struct run_result *run_results)
{
    const struct search_request *request = searcher->request;
    struct plan_trial trial = {
        .value = arena_string(searcher->arena, range_value(&request->range, place).text),
        .position = range_position(&request->range, place)};

    trial_fill(&trial, run_results, request->seed_count, searcher->goals, searcher->arena);
    vec_push(&searcher->tried, (struct tried_value){place, trial});
    for (uint32_t seed = 0; seed < request->seed_count; seed++)
        if (run_results[seed].is_met && place < searcher->seed_answers[seed])
            searcher->seed_answers[seed] = place;
    return trial.is_met;
}

/* Try a round's values, and free the round. Returns the place that ended it, or NO_PLACE. Results
 * that faster threads produced beyond that place are discarded.
 */
static size_t try_round(struct searcher *searcher, struct search_round *round)
{
    size_t seed_count = searcher->request->seed_count,
           item_count = round->places.count * seed_count;
    size_t met = NO_PLACE;

    round->request = searcher->request;
    round->run_results = memory_zeroed(item_count, sizeof *round->run_results);
    round->seeds_met = memory_zeroed(round->places.count, sizeof *round->seeds_met);
    if (searcher->request->evaluate_seeds)
        thread_pool_run(searcher->thread_pool, round->places.count, evaluate_value, round);
    else
        thread_pool_run(searcher->thread_pool, item_count, evaluate_item, round);
    for (size_t i = 0; i < round->places.count && met == NO_PLACE; i++)
        if (keep_trial(searcher, round->places.items[i], &round->run_results[i * seed_count]) &&
            round->ends_when_met)
            met = round->places.items[i];
    for (size_t i = 0; i < item_count; i++)
        run_result_free(&round->run_results[i]);
    free(round->run_results);
    free(round->seeds_met);
    free(round->places.items);
    return met;
}

/* The first place that meets the goals, from `low` up to but not including `high`. */
static size_t find_lowest(struct searcher *searcher, size_t low, size_t high)
{
    size_t answer = NO_PLACE;

    while (low < high) {
        size_t stride = (high - low - 1) / searcher->request->most_steps + 1;
        struct search_round round = {.ends_when_met = true};

        for (size_t place = low; place < high - 1; place += stride)
            vec_push(&round.places, place);
        vec_push(&round.places, high - 1);

        size_t met = try_round(searcher, &round);
        if (met == NO_PLACE)
            break;
        if (met > low)
            low += (met - low - 1) / stride * stride + 1;
        answer = high = met;
    }
    return answer;
}

/* Try the value just above the answer, and then others up to the highest. */
static void try_above(struct searcher *searcher, size_t answer)
{
    size_t room = searcher->request->range.count - 1 - answer;
    size_t count = room < searcher->request->above_count ? room : searcher->request->above_count;
    struct search_round round = {0};

    for (size_t i = 0; i < count; i++) {
        size_t place = answer + 1 + (i ? (size_t)((int128)(room - 1) * i / (count - 1)) : 0);
        bool is_tried = false;

        for (size_t k = 0; k < searcher->tried.count; k++)
            is_tried |= searcher->tried.items[k].place == place;
        if (!is_tried)
            vec_push(&round.places, place);
    }
    try_round(searcher, &round);
}

static int compare_places(const void *left, const void *right)
{
    const struct tried_value *a = left, *b = right;

    return (a->place > b->place) - (a->place < b->place);
}

static void conclude(struct plan_search *search, const struct searcher *searcher, size_t answer)
{
    struct plan_trial *trials = arena_alloc(searcher->arena, searcher->tried.count, sizeof *trials);
    size_t best = NO_PLACE, worst = 0;

    for (uint32_t seed = 0; seed < searcher->request->seed_count; seed++) {
        best = searcher->seed_answers[seed] < best ? searcher->seed_answers[seed] : best;
        worst = searcher->seed_answers[seed] > worst ? searcher->seed_answers[seed] : worst;
    }
    search->is_of_durations = searcher->request->range.is_duration;
    search->trials = trials;
    search->trial_count = searcher->tried.count;
    search->untried_count = answer == NO_PLACE ? searcher->request->range.count : answer;
    for (size_t i = 0; i < searcher->tried.count; i++) {
        size_t place = searcher->tried.items[i].place;

        trials[i] = searcher->tried.items[i].trial;
        search->untried_count -= place < answer;
        search->answer = place == answer ? &trials[i] : search->answer;
        search->below = place + 1 == answer ? &trials[i] : search->below;
        search->best_seed = place == best ? &trials[i] : search->best_seed;
        search->worst_seed = place == worst ? &trials[i] : search->worst_seed;
    }
}

void search_perform(struct plan_search *search, const struct search_request *request,
                    const struct thread_pool *thread_pool, struct arena *arena)
{
    struct searcher searcher = {
        .request = request, .thread_pool = thread_pool, .goals = search->goals, .arena = arena};

    searcher.seed_answers = memory_zeroed(request->seed_count, sizeof *searcher.seed_answers);
    for (uint32_t seed = 0; seed < request->seed_count; seed++)
        searcher.seed_answers[seed] = NO_PLACE;

    size_t answer = find_lowest(&searcher, 0, request->range.count);
    if (answer != NO_PLACE)
        try_above(&searcher, answer);
    if (searcher.tried.count > 1)
        qsort(searcher.tried.items, searcher.tried.count, sizeof(struct tried_value),
              compare_places);
    conclude(search, &searcher, answer);
    free(searcher.tried.items);
    free(searcher.seed_answers);
}

#include "tests/support/unit.h"

#include <string.h>

#include "study/plan/search.h"

#define NONE (-1)

/* For each seed, one character a value: `y` meets the goals, `-` does not, `!` is invalid. */
static const struct row {
    const char *name;
    const char *seeds[2];
    size_t most_steps;
    int answer, best_seed, worst_seed;
    size_t untried_count;
} rows[] = {
    {"the first value that meets the goals", {"----yyyy"}, 100, 4, 4, 4, 0},
    {"the lowest value", {"yyy"}, 100, 0, 0, 0, 0},
    {"the highest value", {"--y"}, 100, 2, 2, 2, 0},
    {"none", {"-----"}, 100, NONE, NONE, NONE, 0},
    {"an island below a gap, which bisection would miss", {"-y---------yyyy"}, 100, 1, 1, 1, 0},
    {"invalid values are passed", {"!!!-y!"}, 100, 4, 4, 4, 0},
    {"strides end on the exact value", {"-----------------yyyyyyyyyy"}, 3, 17, 17, 17, 12},
    {"strides always try the top", {"----------y"}, 2, 10, 10, 10, 6},
    {"what strides step over is counted", {"-y--------"}, 2, NONE, NONE, NONE, 7},
    {"every seed must meet the goals at once", {"-y-yy", "--y-y"}, 100, 4, 1, 2, 0},
    {"one seed never does", {"-yy", "---"}, 100, NONE, 1, NONE, 0},
};

static struct run_result evaluate(const void *context, size_t place, uint32_t seed)
{
    char mark = ((const struct row *)context)->seeds[seed][place];

    if (mark == '!')
        return run_result_of_problem(&(struct error){ERROR_INPUT, "invalid"});
    return (struct run_result){.is_met = mark == 'y'};
}

static int place_of(const struct plan_trial *trial)
{
    return trial ? (int)trial->position : NONE;
}

static struct plan_search search_row(const struct row *row, uint32_t threads, struct arena *arena)
{
    struct plan_search search = {0};
    const struct search_request request = {
        .range = range_of_wholes(0, (int64_t)strlen(row->seeds[0]) - 1),
        .seed_count = row->seeds[1] ? 2 : 1,
        .most_steps = row->most_steps,
        .above_count = 3,
        .evaluate = evaluate,
        .context = row};

    search_perform(&search, &request, &(struct thread_pool){.threads = threads}, arena);
    return search;
}

static void check_row(void **state)
{
    const struct row *row = *state;
    struct arena arena = {0};
    struct plan_search search = search_row(row, 1, &arena), threaded = search_row(row, 5, &arena);

    assert_int_equal(place_of(search.answer), row->answer);
    assert_int_equal(place_of(search.below), row->answer > 0 ? row->answer - 1 : NONE);
    assert_int_equal(place_of(search.best_seed), row->best_seed);
    assert_int_equal(place_of(search.worst_seed), row->worst_seed);
    assert_int_equal(search.untried_count, row->untried_count);
    assert_int_equal(threaded.trial_count, search.trial_count);
    for (size_t i = 0; i < search.trial_count; i++) {
        assert_string_equal(threaded.trials[i].value, search.trials[i].value);
        assert_true(i == 0 || search.trials[i].position > search.trials[i - 1].position);
    }
    arena_free(&arena);
}

int main(void)
{
    return run_rows(rows, check_row);
}

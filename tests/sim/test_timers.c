/* Timers come due at their own second, on the wheel or beyond it. */
#include "tests/support/unit.h"

#include "base/random/random.h"
#include "sim/timers.h"

enum { TIMER_COUNT = 20000 };

struct timers_case {
    struct timers timers;
    struct random random;
    int64_t due_s[TIMER_COUNT];
    uint32_t set_count, taken_count;
};

/* Within a second or two of a whole number of turns. */
static void set_one(struct timers_case *trial)
{
    int64_t turns = (int64_t)random_below(&trial->random, 3);
    int64_t delay_s = max64(1, turns * WHEEL_S + (int64_t)random_below(&trial->random, 5) - 2);
    uint32_t job = trial->set_count++;

    trial->due_s[job] = trial->timers.now_s + delay_s;
    timers_set(&trial->timers, trial->due_s[job],
               (struct timer){.kind = job % 2 ? TIMER_END : TIMER_RETURN, .job = job});
}

static void take_due(struct timers_case *trial, uint32_t *list, enum timer_kind kind)
{
    for (struct timer timer; timers_take(&trial->timers, list, &timer); trial->taken_count++) {
        assert_int_equal(trial->due_s[timer.job], trial->timers.now_s);
        assert_int_equal(timer.kind, kind);
    }
}

static void each_comes_due_at_its_second(void **state)
{
    (void)state;
    struct timers_case trial = {.timers = timers_make(), .random = random_start(1)};
    struct timers *timers = &trial.timers;

    while (trial.taken_count < TIMER_COUNT) {
        while (trial.set_count < TIMER_COUNT && trial.set_count - trial.taken_count < 8)
            set_one(&trial);
        assert_int_not_equal(timers->next_s, NEVER_S);
        /* An arrival may come first. */
        timers_advance(timers, random_below(&trial.random, 4) ? timers->next_s : timers->now_s + 1);
        take_due(&trial, &timers->due_ends, TIMER_END);
        take_due(&trial, &timers->due_others, TIMER_RETURN);
    }
    assert_int_equal(timers->next_s, NEVER_S);
    timers_free(timers);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_comes_due_at_its_second)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}

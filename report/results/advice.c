#include "report/results/advice.h"

const char *const guard_names[GUARD_COUNT] = {"unserved", "work", "p95_wait", "evictions"};
const char *const symptom_names[SYMPTOM_COUNT] = {
    "free_while_waiting", "idle_notebooks", "starved_gangs", "user_flood", "lost_work", "denied"};
const char *const role_names[ROLE_COUNT] = {"best", "single-change", "fewest-evictions"};

void advice_destroy(struct advice *advice)
{
    if (!advice)
        return;
    comparison_destroy(advice->comparison);
    arena_free(&advice->arena);
    free(advice);
}

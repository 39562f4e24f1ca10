/* The accelerators against the plain pass, on more quotas than the naive model can hold. */
#include <stdio.h>

#include "base/random/random.h"
#include "sim/sim.h"
#include "tests/naive/compare.h"
#include "tests/support/loaded.h"
#include "tests/support/unit.h"

/* A group holds 32 quotas or groups, so above 32 x 32 siblings there are groups of groups. */
enum { SIBLINGS = 1100, JOBS = 700 };

static const struct row {
    const char *name, *top;
    const char *team; /* the keys of every other sibling */
} rows[] = {

    {"borrowers on nodes", "pools: [{name: p, nodes: 30, gpus_per_node: 8}]", "borrow: unlimited"},
    {"siblings that preempt", "pools: [{name: p, gpus: 200}]",
     "borrow: 2, preemption: {same_level: {priority: 8-9, victim_priority: 1-3}}"},
    {"fair share", "pools: [{name: p, gpus: 200}]\nscheduler: {fair_share: on}",
     "borrow: unlimited, weight: 2, preemption: {fair_share: {priority: 8-9}}"},
};

static unsigned draw(struct random *random, unsigned low, unsigned high)
{
    return low + (unsigned)random_below(random, high - low + 1);
}

/* Only a quota that has a job has any state, so each gets one that is soon done or never runs. */
static char *write_scenario(const struct row *row)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    struct random random = random_start(1);

    fprintf(out, "duration: 60\n%s\nquotas:\n- name: all\n  overcommit: true\n  children:\n",
            row->top);
    for (unsigned i = 0; i < SIBLINGS; i++)
        fprintf(out, "  - {name: q%u, gpus: 2, %s}\n", i,
                i % 2 ? row->team : "preemption: {reclaim: {priority: 7-9}}");
    fprintf(out, "workloads:\n");
    for (unsigned i = 0; i < SIBLINGS + JOBS; i++) {
        fprintf(out, "- {quota: q%u", i < SIBLINGS ? i : draw(&random, 0, SIBLINGS - 1));
        fprintf(out, ", submit: %u", i < SIBLINGS ? 60 : draw(&random, 0, 50));
        fprintf(out, ", gpus: %u", draw(&random, 1, i % 10 ? 2 : 4));
        fprintf(out, ", priority: %u", draw(&random, 1, 9));
        fprintf(out, ", duration: %u}\n", draw(&random, 5, 30));
    }
    fclose(out);
    return text;
}

static struct record *run(const struct scenario *scenario, struct acceleration *acceleration)
{
    struct error error;
    struct record *record =
        sim_run(scenario, &(struct sim_options){.acceleration = acceleration}, &error);

    if (!record)
        fail_msg("%s", error.text);
    return record;
}

static void nested_groups_change_no_result(void **state)
{
    char *text = write_scenario(*state);
    struct loaded loaded = loaded_from(text, NULL);
    struct acceleration off = {.mode = ACCEL_OFF};
    struct record *plain = run(loaded.scenario, &off);

    assert_true(plain->attempts.count > JOBS / 2);
    for (size_t i = 0; i < ACCELERATOR_COUNT; i++)
        assert_int_equal(off.fired[i], 0);
    for (int is_checked = 0; is_checked <= 1; is_checked++) {
        struct acceleration acceleration = {.mode = is_checked ? ACCEL_CHECK : ACCEL_ON};
        struct record *record = run(loaded.scenario, &acceleration);

        if (!records_agree(plain, record, &loaded.error))
            fail_msg("%s", loaded.error.text);
        assert_true(acceleration.fired[ACCEL_QUOTA_GROUP] > 0);
        assert_int_equal(acceleration.checked_offers > 0, is_checked);
        record_destroy(record);
    }
    record_destroy(plain);
    loaded_free(&loaded);
    free(text);
}

int main(void)
{
    return run_rows(rows, nested_groups_change_no_result);
}

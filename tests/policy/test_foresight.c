/* Foreseen starts, and what a backfill queue makes of them. */
#include "policy/foresight.h"
#include "policy/scheduler/native/verdict.h"
#include "tests/support/staged.h"
#include "tests/support/unit.h"

#define LAB "quotas: [{name: lab, gpus: 4, queue: backfill, preemption: {within_quota: on}}]\n"
#define JOBS "workloads:\n"
#define JOB(keys) "- {name: " keys "}\n"
#define TWO_NODES(keys) "pools: [{name: p, nodes: 2, gpus_per_node: 2" keys "}]\n" LAB
#define FIRST(gpus) JOB("new, priority: 9, submit: 10, duration: 50, gpus: " gpus)

static const struct start_row {
    const char *name, *yaml;
    enum foreseen_ends ends;
    int64_t start_s;
} start_rows[] = {
    {"a job that fits starts now", LAB JOBS JOB("a, duration: 100") FIRST("3"), FORESEE_OWN_ENDS,
     10},
    {"jobs end in order until there is room",
     LAB JOBS JOB("a, duration: 300") JOB("b, duration: 100") JOB("c, duration: 200") FIRST("3"),
     FORESEE_OWN_ENDS, 200},
    {"a time limit is believed, though the job will end sooner",
     LAB JOBS JOB("a, duration: 100, max_runtime: 500") FIRST("4"), FORESEE_OWN_ENDS, 500},
    {"start-up and the pool's speed count",
     "pools: [{name: p, gpus: 4, speed: 2}]\n" LAB JOBS JOB("a, duration: 101, startup: 7")
         FIRST("4"),
     FORESEE_OWN_ENDS, 58},
    {"an idle timeout is not foreseen",
     LAB JOBS JOB("a, duration: 100, idle_timeout: 20, utilization: 0") FIRST("4"),
     FORESEE_OWN_ENDS, 100},
    {"a gang needs one node, and not GPUs on two",
     TWO_NODES("") JOBS JOB("a, duration: 100") JOB("b, duration: 400") JOB("c, duration: 200")
         JOB("d, duration: 300") FIRST("2"),
     FORESEE_OWN_ENDS, 300},
    {"each worker needs a node",
     TWO_NODES("") JOBS JOB("a, duration: 100") JOB("b, duration: 400") JOB("c, duration: 200")
         FIRST("4"),
     FORESEE_OWN_ENDS, 400},
    {"two workers may share a node",
     TWO_NODES("") JOBS JOB("a, gpus: 2, duration: 100") JOB("b, gpus: 2, duration: 400")
         FIRST("2, workers: 2"),
     FORESEE_OWN_ENDS, 100},
    {"a free GPU is of no use until its node has the CPUs",
     TWO_NODES(", cpus_per_node: 8") JOBS JOB("a, cpus: 1, duration: 100")
         JOB("b, cpus: 7, duration: 300") JOB("c, cpus: 8, duration: 200") FIRST("1, cpus: 2"),
     FORESEE_OWN_ENDS, 200},
    {"a shared GPU is free when its last job ends",
     TWO_NODES("") JOBS JOB("a, gpus: 0.5, duration: 100") JOB("b, gpus: 0.5, duration: 200")
         JOB("c, duration: 300") JOB("d, gpus: 2, duration: 400") FIRST("1"),
     FORESEE_OWN_ENDS, 200},
    {"a fraction needs only a part of a GPU",
     TWO_NODES("") JOBS JOB("a, gpus: 0.5, duration: 100") JOB("b, gpus: 0.5, duration: 200")
         JOB("c, duration: 300") JOB("d, gpus: 2, duration: 400") FIRST("0.5"),
     FORESEE_OWN_ENDS, 100},
    {"a job of another quota makes no room in this one",
     "pools: [{name: p, gpus: 9}]\nquotas: [{name: x, gpus: 2}, {name: y, gpus: 2}]\n" JOBS JOB(
         "a, quota: y, duration: 100") JOB("b, quota: x, duration: 200") FIRST("2, quota: x"),
     FORESEE_OWN_ENDS, 200},
    {"a resize is not foreseen",
     "pools: [{name: p, gpus: 8}]\nevents: [{at: 90, quota: lab, gpus: 8}]\n" LAB JOBS JOB(
         "a, duration: 100") FIRST("8"),
     FORESEE_OWN_ENDS, NEVER_S},
    {"backfill lets a spot job run to its end",
     LAB JOBS JOB("a, duration: 100, spot: only, min_runtime: 30") FIRST("4"), FORESEE_OWN_ENDS,
     100},
    {"a reservation ends it at its min_runtime",
     LAB JOBS JOB("a, duration: 100, spot: only, min_runtime: 30") FIRST("4"), FORESEE_SPOT_EVICTED,
     30},
    {"or now, if that has passed", LAB JOBS JOB("a, duration: 100, spot: only") FIRST("4"),
     FORESEE_SPOT_EVICTED, 10},
};

static void foresees_the_start(void **state)
{
    const struct start_row *row = *state;
    struct staged *staged = staged_create(row->yaml);
    struct foresight *foresight = foresight_create(&staged->policies.scheduling, row->ends);
    const struct pool_state *pool = &staged->cluster->pools[0];

    for (size_t i = 0; i < pool->allocations.count; i++)
        foresight_update(foresight, pool->allocations.items[i]);
    assert_int_equal(foresight_start_s(foresight, staged_entry(staged, "new")->job_class),
                     row->start_s);
    foresight_destroy(foresight);
    staged_destroy(staged);
}

/* The first job, which cannot evict this one, is foreseen to start at second 100. */
#define BUSY LAB JOBS JOB("a, gpus: 2, duration: 100, preemptible: false")
#define BEHIND(keys) JOB("new-behind, priority: 5, submit: 10, " keys)

static const struct backfill_row {
    const char *name, *yaml;
    enum verdict_kind verdict; /* on the job behind the first */
} backfill_rows[] = {
    {"it ends just in time", BUSY FIRST("4") BEHIND("duration: 90"), VERDICT_STARTS},
    {"it ends a second late", BUSY FIRST("4") BEHIND("duration: 91"), VERDICT_HELD_BACK},
    {"its time limit is too long", BUSY FIRST("4") BEHIND("duration: 5, max_runtime: 91"),
     VERDICT_HELD_BACK},
    {"the first fits beside it", BUSY FIRST("3") BEHIND("duration: 999"), VERDICT_STARTS},
    {"the first would not", BUSY FIRST("3") BEHIND("duration: 999, gpus: 2"), VERDICT_HELD_BACK},
    {"it takes only the place of its victim",
     BUSY JOB("b, duration: 60, preemptible: false") JOB("victim, duration: 999") FIRST("3")
         BEHIND("duration: 999"),
     VERDICT_STARTS},
};

static void backfill_gives_its_verdict(void **state)
{
    const struct backfill_row *row = *state;
    struct staged *staged = staged_create(row->yaml);
    struct victim_search search = {.scheduling = &staged->policies.scheduling};
    struct offer offer = offer_of_entry(staged_entry(staged, "new-behind"));
    struct verdict verdict = offer_verdict(&staged->policies, &search, &offer, NULL);

    assert_int_equal(verdict.kind, row->verdict);
    assert_int_equal(verdict.end_s, row->verdict == VERDICT_HELD_BACK ? 100 : NEVER_S);
    victim_search_free(&search);
    staged_destroy(staged);
}

int main(void)
{
    return run_rows(start_rows, foresees_the_start) +
           run_rows(backfill_rows, backfill_gives_its_verdict);
}

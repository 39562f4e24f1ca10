/* The accelerators of the Kueue and Slurm schedulers fire, pass their checks, and change nothing.
 */
#include "sim/sim.h"
#include "tests/naive/compare.h"
#include "tests/support/loaded.h"
#include "tests/support/unit.h"

#define KUEUE                                                                                      \
    "duration: 3h\nscheduler: {kind: kueue}\nquotas:\n"                                            \
    "- {name: x, gpus: 32, borrow: 8, children: [{name: a, gpus: 16}, {name: b, gpus: 16}]}\n"     \
    "- {name: y, gpus: 32, borrow: 8, children: [{name: c, gpus: 16}, {name: d, gpus: 16}]}\n"     \
    "workloads:\n- {name: w, arrivals: {rate: 90/h}, quota: {choice: [a, b, c, d]},\n"             \
    "   gpus: {choice: [1, 2, 4, 8]}, priority: {uniform: [1, 4]}, checkpoint: 1m,\n"              \
    "   duration: {exponential: 20m}}\n"
#define QUEUES(keys)                                                                               \
    "quotas.a.borrow=16\nquotas.b.borrow=16\nquotas.c.borrow=16\nquotas.d.borrow=16\n"             \
    "quotas.*.kueue={within_cluster_queue: lower_priority, " keys "}\n"
#define ANY QUEUES("reclaim_within_cohort: any")
#define CPUS_OF_JOBS "workloads.w.cpus={choice: [1, 8, 30]}"
#define WITH_CPUS                                                                                  \
    QUEUES("reclaim_within_cohort: any, flavors: [{name: default, cpus: 40}]") CPUS_OF_JOBS

#define SLURM                                                                                      \
    "duration: 100m\npools: [{name: gpu, nodes: 64, gpus_per_node: 4}]\nquotas: [{name: lab}]\n"   \
    "scheduler:\n  kind: slurm\n  preemption: on\n  backfill: {max_jobs: 20}\n"                    \
    "  priority: {age: 9000, fair_share: 90}\n"                                                    \
    "  qos: [{name: low}, {name: other}, {name: high, preempt: [low]}]\n"                          \
    "workloads:\n- {name: w, arrivals: {rate: 150/h}, gpus: {choice: [1, 2, 4, 7, 30]},\n"         \
    "   duration: {exponential: 20m}, max_runtime: {choice: [20m, 1h, 3h]},\n"                     \
    "   qos: {choice: [low, other, high]}, user: {choice: [a, b, c]}}\n"

enum {
    SKIPS_CYCLES = 1 << ACCEL_FIT_BOUND,
    SKIPS_HEADS = SKIPS_CYCLES | 1 << ACCEL_INADMISSIBLE,
    SKIPS_SEARCHES = 1 << ACCEL_HOPELESS_TRY,
    ALL_OF_SLURM = 1 << ACCEL_FIT_BOUND | 1 << ACCEL_EQUIVALENCE | 1 << ACCEL_INADMISSIBLE |
                   1 << ACCEL_NODE_INDEX,
};

static const struct row {
    const char *name, *yaml, *settings;
    unsigned fired;
} rows[] = {
    {"kueue", KUEUE, ANY, SKIPS_HEADS},
    {"kueue, fair sharing", KUEUE, ANY "scheduler.fair_sharing=on", SKIPS_HEADS | SKIPS_SEARCHES},
    {"kueue, a strict queue", KUEUE, ANY "quotas.a.queue=fifo", SKIPS_HEADS},
    {"kueue, lending limits", KUEUE, ANY "quotas.a.lend=4\nquotas.y.lend=4", SKIPS_HEADS},
    {"kueue, heads that hold quota", KUEUE,
     QUEUES("reclaim_within_cohort: lower_priority, borrow_within_cohort: on"),
     SKIPS_CYCLES | SKIPS_SEARCHES},
    {"kueue, CPUs", KUEUE, WITH_CPUS, SKIPS_HEADS},
    {"slurm", SLURM, NULL, ALL_OF_SLURM},
    {"slurm, grace and a least run time", SLURM,
     "scheduler.qos.low.grace=2m\nscheduler.qos.low.min_runtime=5m", ALL_OF_SLURM},
    {"slurm, CPUs", SLURM, "pools.gpu.cpus_per_node=32\nworkloads.w.cpus_per_gpu={choice: [2, 8]}",
     ALL_OF_SLURM},
    {"slurm, failures", SLURM, "events=[{pool: gpu, failures: {mtbf: 1d, repair: 1h}}]",
     ALL_OF_SLURM},
    {"slurm, a flat pool", SLURM, "pools=[{name: gpu, gpus: 200}]", ALL_OF_SLURM},
};

static struct record *run(const struct scenario *scenario, struct acceleration *acceleration)
{
    struct error error;
    struct record *record =
        sim_run(scenario, &(struct sim_options){.acceleration = acceleration}, &error);

    if (!record)
        fail_msg("%s", error.text);
    return record;
}

static unsigned which_fired(const struct acceleration *acceleration)
{
    unsigned fired = 0;

    for (unsigned i = 0; i < ACCELERATOR_COUNT; i++)
        fired |= (unsigned)(acceleration->fired[i] > 0) << i;
    return fired;
}

static void they_fire_and_change_nothing(void **state)
{
    const struct row *row = *state;
    struct loaded loaded = loaded_from(row->yaml, row->settings);
    struct acceleration off = {.mode = ACCEL_OFF};
    struct record *plain = run(loaded.scenario, &off);

    assert_int_equal(which_fired(&off), 0);
    for (int is_checked = 0; is_checked <= 1; is_checked++) {
        struct acceleration acceleration = {.mode = is_checked ? ACCEL_CHECK : ACCEL_ON};
        struct record *record = run(loaded.scenario, &acceleration);

        if (!records_agree(plain, record, &loaded.error))
            fail_msg("%s", loaded.error.text);
        assert_int_equal(which_fired(&acceleration) & row->fired, row->fired);
        assert_int_equal(acceleration.checked_offers > 0, is_checked);
        record_destroy(record);
    }
    record_destroy(plain);
    loaded_free(&loaded);
}

int main(void)
{
    return run_rows(rows, they_fire_and_change_nothing);
}

#include "tests/support/unit.h"

#include "study/tuning/sample.h"

/* Only the first replica sees the idle hour. The job `later` is the whole of the second half. */
static const char scenario_text[] =
    "quotas: [{name: a, gpus: 4}]\n"
    "workloads:\n"
    "  - name: chat\n"
    "    quota: a\n"
    "    duration: 3h\n"
    "    utilization: [{for: 1h, gpu: 0}, {for: 2h, gpu: 100}]\n"
    "    replicas: {schedule: [{cron: '0 0 * * *', size: 1}, {cron: '0 1 * * *', size: 2}]}\n"
    "  - {name: later, quota: a, submit: 4h, duration: 1h}\n";

static void the_first_half_reads_replicas_on_the_clock_of_their_service(void **state)
{
    struct error error;
    struct subject subject = {.source = source_open_text("s.yaml", scenario_text, &error)};
    struct sample first_half = {.part = PART_FIRST, .middle_job = 2};
    struct sample_run run;

    (void)state;
    assert_non_null(subject.source);
    if (!sample_run(&run, &subject, first_half, &(struct sim_options){0}, &error))
        fail_msg("%s", error.text);
    assert_int_equal(run.simulation.record->job_count, 2);
    assert_float_equal(run.simulation.analysis->summary.figures[FIGURE_IDLE_GPU_HOURS], 1, 1e-6);
    simulation_end(&run.simulation);
    source_close(subject.source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_half_reads_replicas_on_the_clock_of_their_service),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

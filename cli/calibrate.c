/* calibrate.c - fit a scenario to the waits that its trace recorded, and say how far to trust it.
 */
#include "study/calibrate/calibrate.h"
#include "cli/studies.h"
#include "report/format/study/calibrate/calibration_report.h"
#include "study/moves/restrictions.h"
#include "study/range.h"

static const struct flag flags[] = {
    {"--vary", "PATH=VALUES", "fit only these, as in quotas.cluster.gpus=20..30", true},
    {0},
};

static bool read_axes(struct study *study, struct calibrate_task *task, struct error *error)
{
    struct setting *given;

    if (!settings_read(study->arguments, "--vary", &study->arena, &given, &task->axis_count, error))
        return false;

    struct axis *axes = arena_alloc(&study->arena, task->axis_count, sizeof *axes);
    for (size_t i = 0; i < task->axis_count; i++)
        if (!subject_has_path(&study->subject, given[i].path, error) ||
            !axis_parse(given[i], &study->arena, &axes[i], error))
            return argument_error(error, "--vary");
    task->axes = axes;
    return true;
}

static bool report(const struct arguments *arguments, const struct calibration *calibration,
                   struct error *error)
{
    message_notes(calibration->provenance.notes, calibration->provenance.note_count);
    if (argument_given(arguments, "--json")) {
        struct json_writer json = {.file = stdout};

        json_open_object(&json, NULL);
        calibration_put_json(&json, calibration);
        json_close(&json);
    } else if (!page_file_is_stdout(arguments)) {
        struct terminal terminal = terminal_open(stdout);

        calibration_print(&terminal, calibration, argument_given(arguments, "--all"));
    }
    return page_file_write_calibration(arguments, calibration, error);
}

static bool perform(struct study *study, struct error *error)
{
    struct calibrate_task task = {.subject = study->subject};
    struct calibration *calibration = NULL;
    struct simulation base;

    if (simulation_load(&base, &study->subject, error) && read_axes(study, &task, error) &&
        study_read_budget(study, &task.budget, error)) {
        task.base = base.scenario;
        calibration = calibrate_perform(&task, &study->thread_pool, error);
    }
    progress_clear(&study->progress);

    bool is_done = calibration && report(study->arguments, calibration, error);
    calibration_destroy(calibration);
    simulation_end(&base);
    return is_done;
}

static bool run(const struct arguments *arguments, struct error *error)
{
    return study_run(arguments, perform, error);
}

const struct command calibrate_command = {
    .name = "calibrate",
    .operands = "SCENARIO",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "fit a scenario to a trace's recorded waits, and say how far to trust it",
    .details =
        "It fits what a log does not state: the usable size, outages, queues, the scheduler's "
        "keys, the caps of teams and users, and the scenario's variants. It fits on the first "
        "half of the trace, and reports on the second. Ctrl-C gives the best so far.",
    .example = "calibrate scenario.yaml\n"
               "calibrate scenario.yaml --vary 'quotas.*.queue=fifo,backfill'",
    .flags = {flags, search_flags, scenario_flags, study_report_flags, html_flags, json_flags},
    .run = run,
};

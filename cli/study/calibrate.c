/* calibrate.c - fit a scenario to the waits that its trace recorded, and say how far to trust it.
 */
#include "study/calibrate/calibrate.h"
#include "cli/study/studies.h"
#include "report/format/study/calibrate/calibration_report.h"
#include "study/moves/restrictions.h"
#include "study/range.h"

static const struct flag flags[] = {
    {"--vary", "PATH=VALUES", "fit only these, as in quotas.cluster.gpus=20..30", true},
    {0},
};

static bool read_axes(struct study *study, struct calibrate_request *request, struct error *error)
{
    if (!study_read_axes(study, &request->axes, &request->axis_count, error))
        return false;
    for (size_t i = 0; i < request->axis_count; i++)
        if (!subject_has_path(&study->subject, request->axes[i].path, error))
            return argument_error(error, "--vary");
    return true;
}

static bool report(const struct arguments *arguments, const struct calibration *calibration,
                   struct error *error)
{
    struct printer printer = printer_begin(arguments);
    struct page_file page;

    message_notes(calibration->provenance.notes, calibration->provenance.note_count);
    if (printer.prints_json)
        calibration_put_json(&printer.json, calibration);
    if (printer.prints_text)
        calibration_print(&printer.terminal, calibration, printer.in_full);
    printer_end(&printer);
    if (page_file_open(&page, arguments, error))
        calibration_put_html(page.output.stream, calibration);
    return page_file_close(&page, error);
}

static bool perform(struct study *study, struct error *error)
{
    struct calibrate_request request = {.subject = study->subject};
    struct calibration *calibration = NULL;
    struct simulation base;

    if (simulation_load(&base, &study->subject, error) && read_axes(study, &request, error) &&
        study_read_budget(study, &request.budget, error)) {
        request.base = base.scenario;
        calibration = calibrate_perform(&request, &study->thread_pool, error);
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

#include "study/sweep/sweep.h"

#include <string.h>

#include "base/parse/value.h"
#include "cli/study/sweep_slurm.h"
#include "report/format/study/study_report.h"
#include "report/store/sweeps.h"
#include "study/range.h"

static const struct flag flags[] = {
    {"--vary", "PATH=A,B,C", "values to try, each YAML or a range: 8..16, 10m..1h:10m", true},
    {"--keep-jobs", NULL, "save each run's jobs too, for `waste` and `report`", false},
    {"--no-db", NULL, "save nothing", false},
    {"--shard", "I/N", "do only every Nth run from I, which counts from 0", false},
    {0},
};

static bool read_axes(struct study *study, struct sweep_request *request, struct error *error)
{
    return study_read_axes(study, &request->axes, &request->axis_count, error) &&
           (request->axis_count > 0 ||
            error_input(error,
                        "say what to sweep, as in --vary modules.DSW.idle_timeout=30m,1h,off"));
}

static bool read_shard(const struct arguments *arguments, struct sweep_request *request,
                       struct error *error)
{
    const char *text = argument_text(arguments, "--shard");
    const char *slash = text ? strchr(text, '/') : NULL;
    int64_t shard, count;

    if (!text)
        return true;
    if (!slash || !value_whole(slash + 1, 1, MAX_SWEEP_RUNS, &count, error) ||
        !value_whole(word_printf("%.*s", (int)(slash - text), text).text, 0, count - 1, &shard,
                     error))
        return error_input(error,
                           "--shard: \"%s\" is not I/N with I from 0 to N - 1; of four shards, the "
                           "first is 0/4 and the last 3/4",
                           text);
    request->shard = (uint32_t)shard;
    request->shard_count = (uint32_t)count;
    return true;
}

static size_t count_done(const struct sweep *sweep)
{
    size_t count = 0;

    for (size_t run = 0; run < sweep->run_count; run++)
        count += sweep->runs[run].is_done;
    return count;
}

static void print(const struct arguments *arguments, const struct sweep *sweep, bool is_saved)
{
    struct printer printer = printer_begin(arguments);

    if (printer.prints_json)
        sweep_put_json(&printer.json, sweep);
    if (printer.prints_text)
        sweep_print(&printer.terminal, sweep, printer.in_full);
    if (printer.prints_text && is_saved)
        terminal_paragraph(
            &printer.terminal, STYLE_DIM, "%s of %s are in %s%s.",
            word_count((double)sweep->done_count).text,
            word_counted((double)sweep->run_count, "run").text, database_path(arguments),
            sweep->done_count < sweep->run_count ? "; `quotasim merge` brings the shards together"
                                                 : "");
    printer_end(&printer);
}

static bool sweep_here(struct study *study, const struct sweep_request *request,
                       struct sweep *sweep, struct store *store, struct trade_off trade_off,
                       struct error *error)
{
    size_t saved_count = count_done(sweep);
    struct error save_error;

    if (store && saved_count > 0)
        message_note("%s of %s are saved in %s already, and are not run again",
                     word_count((double)saved_count).text,
                     word_counted((double)sweep->run_count, "run").text,
                     database_path(study->arguments));

    enum sweep_ending ending =
        sweep_perform(sweep, request, store, &study->thread_pool, &save_error);
    progress_clear(&study->progress);
    if (ending == SWEEP_INPUT_CHANGED) {
        *error = save_error;
        return false;
    }
    sweep_conclude(sweep, trade_off);
    sweep_warn_of_problems(sweep);
    print(study->arguments, sweep, store && ending == SWEEP_DONE);

    bool is_reported = sweep_write_page(study->arguments, sweep, error);
    if (ending != SWEEP_DONE)
        return fail_after_report(is_reported, &save_error, error);
    /* A shard has only some of the runs, so it cannot tell. */
    return is_reported &&
           (request->goal_count == 0 || request->shard_count > 1 || sweep->meeting_count > 0 ||
            error_failed(error, "no setting meets every goal"));
}

/* `*store` stays NULL with --no-db. */
static bool resume(const struct arguments *arguments, struct sweep *sweep, struct store **store,
                   struct error *error)
{
    if (argument_given(arguments, "--no-db"))
        return true;
    *store = database_open(arguments, STORE_WRITE, error);
    return *store && store_resume_sweep(*store, sweep, error);
}

static struct sweep *prepare(struct study *study, struct sweep_request *request,
                             struct error *error)
{
    struct simulation sample;

    if (!arguments_exclude(study->arguments, "--no-db", "--shard", error) ||
        !read_axes(study, request, error) || !read_shard(study->arguments, request, error) ||
        !slurm_flags_read(study->arguments, &request->shard_count, error))
        return NULL;

    request->goal_texts = study_flag_values(study, "--goal", &request->goal_count);

    struct sweep *sweep = sweep_prepare(request, &sample, error);
    if (sweep)
        message_notes(sweep->provenance.notes, sweep->provenance.note_count);
    simulation_end(&sample);
    return sweep;
}

static void warn_of_failed_save(const struct error *error)
{
    message_warning("the sweep goes on, but saves no more runs: %s", error->text);
}

/* For Slurm too the sweep is entered in the database, so that its merge is expected there. */
static bool start(struct study *study, const struct sweep_request *request, struct sweep *sweep,
                  struct trade_off trade_off, struct error *error)
{
    bool is_on_slurm = argument_given(study->arguments, "--slurm"), is_done = false;
    struct store *store = NULL;

    if (is_on_slurm && !slurm_fit_shards(study, sweep, error))
        return false;
    if (resume(study->arguments, sweep, &store, error)) {
        is_done = is_on_slurm ? sweep_on_slurm(study, sweep, error)
                              : sweep_here(study, request, sweep, store, trade_off, error);
    } else if (error->kind == ERROR_FAILED && !is_on_slurm && request->shard_count == 1) {
        struct error save_error = *error;

        warn_of_failed_save(&save_error);
        fail_after_report(sweep_here(study, request, sweep, NULL, trade_off, error), &save_error,
                          error);
    }
    store_close(store);
    return is_done;
}

static bool perform(struct study *study, struct error *error)
{
    const struct arguments *arguments = study->arguments;
    struct named_files files = {0};
    struct sweep_request request = {.subject = study->subject,
                                    .seed_count = study->seed_count,
                                    .grouping = study->grouping,
                                    .keeps_jobs = argument_given(arguments, "--keep-jobs"),
                                    .shard_count = 1,
                                    .files = &files,
                                    .on_failed_save = warn_of_failed_save};
    struct trade_off trade_off;
    struct sweep *sweep =
        trade_off_read(arguments, &trade_off, error) ? prepare(study, &request, error) : NULL;
    bool is_done = sweep && start(study, &request, sweep, trade_off, error);

    sweep_destroy(sweep);
    named_files_free(&files);
    return is_done;
}

static bool run(const struct arguments *arguments, struct error *error)
{
    return study_run(arguments, perform, error);
}

const struct command sweep_command = {
    .name = "sweep",
    .operands = "SCENARIO",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "try every combination of some settings, here or on a Slurm cluster",
    .details =
        "It marks the settings that no other beats on both wait and waste. Each run is saved "
        "as it ends, so the same command continues after an interruption. A combination that is "
        "invalid is reported, and does not stop the rest. With --goal, only settings that meet "
        "every goal can be unbeaten, and the exit status is 1 where none does.",
    .example = "sweep cluster.yaml --vary modules.DSW.idle_timeout=1h,off --vary "
               "pools.a100.nodes=12..16\n"
               "sweep cluster.yaml --vary 'workloads.*.scale=1..2:0.1' --seeds 20 --slurm",
    .flags = {flags, goal_flags, scenario_flags, study_flags, grouping_flags, trade_off_flags,
              slurm_flags, database_flags, study_report_flags, html_flags, json_flags},
    .run = run,
};

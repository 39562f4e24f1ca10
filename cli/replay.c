#include "cli/replay.h"

#include "cli/common/messages.h"
#include "cli/common/page_file.h"
#include "cli/common/shared.h"
#include "report/format/run/run_report.h"
#include "report/format/run/run_words.h"
#include "report/format/story/story.h"
#include "report/format/waste/waste_report.h"
#include "sim/sim.h"

/* The report should fit one screen, and a large cluster has more to say besides its tables. */
static const struct row_limit quota_rows = {10, 5}, holder_rows = {10, 6};

const struct flag replay_flags[] = {
    {"--all", NULL, "show every quota and holder, not just a screenful", false},
    {"--name", "NAME", "save the run under this name (default: the scenario's)", false},
    {"--if-version", "N", "save only if N is the name's latest version; 0: it has none", false},
    {"--no-db", NULL, "do not save the run", false},
    {"--timeline", NULL, "also draw a small run as a text chart, and tell its events", false},
    {0},
};

struct run_request {
    const struct arguments *arguments;
    struct save_options save;
    struct store *store;    /* NULL where the run is not saved */
    struct run_entry saved; /* its `run_id` is 0 unless the run has been saved */
    bool has_save_failed;
    struct error save_error;
    struct story *timeline; /* NULL unless it was asked for */
};

static bool read_save_options(const struct arguments *arguments, struct save_options *options,
                              struct error *error)
{
    options->has_if_version = argument_given(arguments, "--if-version");
    return arguments_exclude(arguments, "--no-db", "--if-version", error) &&
           argument_whole(arguments, "--if-version", 0, INT32_MAX, &options->if_version, error);
}

static void show_progress(void *progress, uint32_t done, uint32_t total)
{
    progress_update(progress, done, total);
}

static struct record *simulate(const struct scenario *scenario, struct story *timeline,
                               struct error *error)
{
    struct progress progress = progress_begin("jobs");
    struct sim_options options = {.progress = show_progress,
                                  .context = &progress,
                                  .observer = timeline ? &timeline->observer : NULL};
    struct record *record = sim_run(scenario, &options, error);
    struct prose drain = {0};

    progress_clear(&progress);
    if (record && timeline)
        story_finish(timeline, record);
    if (record)
        say_drain(&drain, record);
    if (drain.text)
        message_warning("%s", drain.text);
    free(drain.text);
    return record;
}

static void print_json(const struct run_request *request, const struct analysis *analysis)
{
    struct json_writer json = {.file = stdout};

    json_open_object(&json, NULL);
    run_put_json(&json, analysis);
    if (request->timeline)
        timeline_put_json(&json, request->timeline);
    if (request->saved.run_id) {
        json_open_object(&json, "saved");
        json_put_text(&json, "database", database_path(request->arguments));
        json_put_integer(&json, "run_id", request->saved.run_id);
        json_put_integer(&json, "version", request->saved.version);
        json_close(&json);
    } else {
        json_put_null(&json, "saved");
    }
    json_close(&json);
}

static void print_text(const struct run_request *request, const struct analysis *analysis)
{
    const struct arguments *arguments = request->arguments;
    bool shows_all = argument_given(arguments, "--all");
    struct terminal terminal = terminal_open(stdout);
    struct prose prose = {0};

    if (request->timeline) {
        timeline_print(&terminal, request->timeline);
        terminal_newline(&terminal);
    }
    run_print(&terminal, analysis, shows_all ? NO_ROW_LIMIT : quota_rows);
    if (request->saved.run_id)
        prose_say(&prose, "Run %lld in %s, as %s@%lld.", (long long)request->saved.run_id,
                  database_path(arguments), request->saved.name, (long long)request->saved.version);
    terminal_item(&terminal, STYLE_BOLD, "Saved", &prose);
    terminal_newline(&terminal);

    if (!request->saved.run_id)
        prose_say(&prose,
                  request->has_save_failed ? "save the run, then:" : "run without --no-db, then:");
    say_command(&prose, "waste");
    say_given_flag(&prose, arguments, "--db");
    waste_print(&terminal, analysis->waste, shows_all ? NO_ROW_LIMIT : holder_rows, prose.text);
    free(prose.text);
}

static bool check_goals(const struct analysis *analysis, struct error *error)
{
    const struct scenario *scenario = analysis->record->scenario;
    bool are_met = true;

    for (uint32_t i = 0; i < scenario->goal_count; i++) {
        const struct goal *goal = &scenario->goals[i];

        if (goal_judge(goal, analysis).is_met)
            continue;
        if (are_met)
            are_met = error_failed(error, "not every goal was met: %s", goal->text);
        else
            error_append(error, "; %s", goal->text);
    }
    return are_met;
}

static bool report(const struct run_request *request, const struct analysis *analysis,
                   struct error *error)
{
    if (argument_given(request->arguments, "--json"))
        print_json(request, analysis);
    else if (!page_file_is_stdout(request->arguments))
        print_text(request, analysis);
    return page_file_write_run(request->arguments, analysis, error) && check_goals(analysis, error);
}

static bool run_scenario(struct run_request *request, const struct scenario *scenario,
                         struct error *error)
{
    struct record *record = simulate(scenario, request->timeline, error);

    if (!record)
        return false;

    struct analysis *analysis = analysis_create(record, WITH_WASTE);
    if (request->store)
        request->has_save_failed = !store_save(request->store, analysis, &request->save,
                                               &request->saved, &request->save_error);

    bool is_done = report(request, analysis, error);
    if (request->has_save_failed)
        is_done = fail_after_report(is_done, &request->save_error, error);
    analysis_destroy(analysis);
    record_destroy(record);
    return is_done;
}

/* Before the run, so that a wrong --db wastes no time. A full disk or a lock does not stop the run,
 * whose report is still of use. A built-in scenario needs no files, so it goes on without the
 * default database, as in a folder that cannot be written.
 */
static bool open_store(struct run_request *request, bool is_built_in, struct error *error)
{
    if (argument_given(request->arguments, "--no-db"))
        return true;
    request->store = database_open(request->arguments, STORE_WRITE, error);
    if (request->store)
        return true;
    if (is_built_in && !argument_given(request->arguments, "--db")) {
        message_warning("the run is not saved: %s", error->text);
        return true;
    }
    request->has_save_failed = true;
    request->save_error = *error;
    return error->kind == ERROR_FAILED;
}

bool replay_scenario(const struct arguments *arguments, const char *path, const char *text,
                     struct error *error)
{
    struct run_request request = {.arguments = arguments};
    struct opened_scenario opened;

    if (!read_save_options(arguments, &request.save, error) || !page_file_check(arguments, error) ||
        !scenario_open(&opened, arguments, path, text, error))
        return false;
    if (argument_given(arguments, "--name"))
        opened.scenario->name = argument_text(arguments, "--name");
    if (argument_given(arguments, "--timeline"))
        request.timeline = story_of_run();

    bool is_done =
        open_store(&request, text != NULL, error) && run_scenario(&request, opened.scenario, error);
    if (request.store)
        store_close(request.store);
    story_destroy(request.timeline);
    scenario_close(&opened);
    return is_done;
}

#include <string.h>

#include "base/suggest.h"
#include "cli/study/studies.h"
#include "report/format/story/service_story.h"
#include "report/format/study/remedy/remedy_report.h"
#include "report/format/words.h"
#include "sim/sim.h"
#include "study/remedy/remedy.h"

static const struct flag explain_flags[] = {
    {"--at", "TIME", "list the running jobs at this time, and why each is evicted or spared",
     false},
    {"--nth", "N", "if several jobs have this name, the Nth to be submitted (default: 1)", false},
    {"--remedy", NULL, "replay single changes, and list those that start the job sooner", false},
    {"--all", NULL, "with --remedy, list every change that helps", false},
    {0},
};

static bool no_such_job(const struct scenario *scenario, const char *name, struct error *error)
{
    struct suggestion suggestion = {.typed = name};
    size_t length = strlen(name);
    const char *first_of_workload = NULL;

    for (uint32_t service = 0; service < scenario->table.service_count; service++)
        suggestion_offer(&suggestion, service_name(scenario, service));
    for (uint32_t job = 0; job < scenario->table.count && !first_of_workload; job++) {
        const char *other = scenario_job_name(scenario, job);

        suggestion_offer(&suggestion, other);
        if (strncmp(other, name, length) == 0 && other[length] == '-')
            first_of_workload = other;
    }
    error_write(error, ERROR_INPUT, (struct place){0}, "no job is named \"%s\"", name);
    if (first_of_workload || suggestion.best)
        error_append(error, "; did you mean \"%s\"?",
                     first_of_workload ? first_of_workload : suggestion.best);
    else if (scenario->table.count > 0)
        error_append(error, "; the scenario has %s, the first named \"%s\"",
                     word_counted(scenario->table.count, "job").text,
                     scenario_job_name(scenario, 0));
    return false;
}

/* What the user asks about: a job, or else a service that has replicas. The other is NO_ID. */
struct job_or_service {
    uint32_t job, service;
    int64_t submit_s;
};

/* Gives how many bear the name. Services come after jobs. */
static int64_t find_named(const struct scenario *scenario, const char *name, int64_t nth,
                          struct job_or_service *found)
{
    int64_t count = 0;

    for (uint32_t job = 0; job < scenario->table.count; job++)
        if (strcmp(scenario_job_name(scenario, job), name) == 0 && ++count == nth)
            *found = (struct job_or_service){job, NO_ID, scenario_job(scenario, job)->submit_s};
    for (uint32_t service = 0; service < scenario->table.service_count; service++)
        if (strcmp(service_name(scenario, service), name) == 0 && ++count == nth)
            *found =
                (struct job_or_service){NO_ID, service, scenario->table.services[service].submit_s};
    return count;
}

static bool find_job_or_service(const struct scenario *scenario, const struct arguments *arguments,
                                struct job_or_service *found, struct error *error)
{
    const char *name = arguments->operands.items[1];
    int64_t nth = 1;

    if (!argument_whole(arguments, "--nth", 1, MAX_JOBS, &nth, error))
        return false;

    int64_t count = find_named(scenario, name, nth, found);
    if (count == 0)
        return no_such_job(scenario, name, error);
    if (count < nth)
        return error_input(error, "--nth: the name \"%s\" belongs to only %s", name,
                           word_counted((double)count, "job").text);
    if (count > 1 && !argument_given(arguments, "--nth"))
        message_note("%s are named \"%s\"; this is the first, and --nth picks another",
                     word_counted((double)count, "job").text, name);
    if (found->submit_s >= scenario->duration_s)
        return error_input(error,
                           "\"%s\" is submitted at %s, and the run ends at %s; to include it, "
                           "raise `duration`",
                           name, word_exact_duration(found->submit_s).text,
                           word_exact_duration(scenario->duration_s).text);
    return true;
}

static bool read_moment(const struct scenario *scenario, const struct arguments *arguments,
                        int64_t *at_s, struct error *error)
{
    *at_s = NO_TIME_S;
    if (!argument_time(arguments, "--at", scenario->zone, scenario->start_unix_s, at_s, error))
        return false;
    if (*at_s != NO_TIME_S && *at_s < 0)
        return error_input(error, "--at: %s is %s before the scenario's start; give a later time",
                           argument_text(arguments, "--at"), word_exact_duration(-*at_s).text);
    return true;
}

struct observed_run {
    struct story *story;
    struct record *record;
};

static bool observe_job(struct observed_run *run, const struct scenario *scenario, uint32_t job,
                        int64_t at_s, struct error *error)
{
    run->story = story_of_job(job, at_s);
    run->record =
        sim_run(scenario, &(struct sim_options){.observer = &run->story->observer}, error);
    if (run->record)
        story_finish(run->story, run->record);
    return run->record != NULL;
}

static void observed_run_free(struct observed_run *run)
{
    story_destroy(run->story);
    record_destroy(run->record);
}

/* A victim asks "why me?", which only its preemptor's search can answer. */
struct job_story {
    struct observed_run own, preemptors;
    const struct story *search;
};

static bool follow_job(struct job_story *told, const struct scenario *scenario, uint32_t job,
                       int64_t at_s, struct error *error)
{
    if (!observe_job(&told->own, scenario, job, at_s, error))
        return false;

    uint32_t preemptor = story_preemptor_at(told->own.story);
    bool ok =
        preemptor == NO_ID || observe_job(&told->preemptors, scenario, preemptor, at_s, error);

    told->search = preemptor == NO_ID ? told->own.story : told->preemptors.story;
    return ok;
}

static void job_story_free(struct job_story *told)
{
    observed_run_free(&told->own);
    observed_run_free(&told->preemptors);
}

/* `remedies` is NULL if none were asked for. */
static void report_job(const struct arguments *arguments, const struct job_story *told,
                       const struct remedies *remedies)
{
    struct terminal terminal = terminal_open(stdout);
    struct json_writer json = {.file = stdout};

    if (argument_given(arguments, "--json")) {
        json_open_object(&json, NULL);
        story_put_members(&json, told->own.story, told->search);
        if (remedies)
            remedies_put_json(&json, remedies);
        else
            json_put_null(&json, "remedy");
        json_close(&json);
        return;
    }
    story_print(&terminal, told->own.story, told->search);
    if (remedies)
        remedies_print(&terminal, remedies, argument_given(arguments, "--all"));
    else if (story_has_long_wait(told->own.story) && !argument_given(arguments, "--at"))
        terminal_line(&terminal, STYLE_DIM,
                      "Add --remedy to look for a change that would have started it sooner.");
}

static bool explain_job(struct study *study, const struct scenario *scenario, uint32_t job,
                        int64_t at_s, struct error *error)
{
    bool seeks_remedy = argument_given(study->arguments, "--remedy");
    struct remedy_request request = {study->subject, .thread_pool = &study->thread_pool};
    struct remedies remedies = {0};
    struct job_story told = {0};
    bool is_done = study_read_budget(study, &request.budget, error) &&
                   follow_job(&told, scenario, job, at_s, error);

    request.story = told.own.story;
    is_done = is_done && (!seeks_remedy || remedies_find(&remedies, &request, error));
    progress_clear(&study->progress);
    if (is_done)
        report_job(study->arguments, &told, seeks_remedy ? &remedies : NULL);
    remedies_free(&remedies);
    job_story_free(&told);
    return is_done;
}

/* A first run shows which replica was missed the most, and a second one follows that replica. */
static bool explain_service(const struct scenario *scenario, uint32_t service, int64_t at_s,
                            bool as_json, struct error *error)
{
    struct record *record = sim_run(scenario, &(struct sim_options){0}, error);

    if (!record)
        return false;

    struct terminal terminal = terminal_open(stdout);
    struct service_results *results = service_results_create(scenario, record, ALL_TIME);
    struct service_story story = {record, results, service, .at_s = at_s};
    struct job_story told = {0};
    uint32_t replica = service_story_replica(&story);
    bool is_done = replica == NO_ID || follow_job(&told, scenario, replica, at_s, error);

    story.replica = told.own.story;
    story.search = told.search;
    if (is_done && as_json)
        service_story_put_json(&(struct json_writer){.file = stdout}, &story);
    else if (is_done)
        service_story_print(&terminal, &story);
    job_story_free(&told);
    service_results_destroy(results);
    record_destroy(record);
    return is_done;
}

static bool explain_named(struct study *study, const struct scenario *scenario, struct error *error)
{
    const struct arguments *arguments = study->arguments;
    struct job_or_service named = {0};
    int64_t at_s = NO_TIME_S;

    message_notes(scenario->notes, scenario->note_count);
    if (!find_job_or_service(scenario, arguments, &named, error) ||
        !read_moment(scenario, arguments, &at_s, error))
        return false;
    if (named.job != NO_ID)
        return explain_job(study, scenario, named.job, at_s, error);
    if (argument_given(arguments, "--remedy"))
        return error_input(error,
                           "--remedy is for one job, and \"%s\" is a service; name one of its "
                           "replicas, such as the one that explain follows without --remedy",
                           service_name(scenario, named.service));
    return explain_service(scenario, named.service, at_s, argument_given(arguments, "--json"),
                           error);
}

static bool perform(struct study *study, struct error *error)
{
    struct simulation base;
    bool is_done = simulation_load(&base, &study->subject, error) &&
                   explain_named(study, base.scenario, error);

    simulation_end(&base);
    return is_done;
}

static bool explain(const struct arguments *arguments, struct error *error)
{
    static const char *const remedy_only[] = {"--budget", "--threads", "--all"};

    for (size_t i = 0; i < COUNT_OF(remedy_only); i++)
        if (argument_given(arguments, remedy_only[i]) && !argument_given(arguments, "--remedy"))
            return error_input(error,
                               "%s has no effect without --remedy; add that, or leave it out",
                               remedy_only[i]);
    return study_run(arguments, perform, error);
}

const struct command explain_command = {
    .name = "explain",
    .operands = "SCENARIO JOB",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "tell one job's story: why it waited, who evicted it, and what that cost",
    .details = "It runs the scenario and asks the engine for its reasons. Nothing is saved.\n"
               "For a wait of an hour or more, it also says who held the GPUs, how many later jobs "
               "overtook this one, and whether its quota was below its size. --remedy gives each "
               "change as a --set, with what it costs the other jobs.\n"
               "JOB may also be the name of a service that has replicas.\n"
               "TIME is a date, or a duration from the scenario's start. Give a second in which "
               "the job waits, evicts or is evicted.",
    .example = "explain cluster.yaml train-3\nexplain cluster.yaml train-3 --at 2h30m\n"
               "explain cluster.yaml train-3 --remedy",
    .flags = {explain_flags, search_flags, scenario_flags, json_flags},
    .run = explain,
};

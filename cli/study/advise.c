/* advise.c - search for a better policy, and report it on runs that the search never saw. */
#include "study/advise/advise.h"
#include "base/parse/value.h"
#include "cli/study/studies.h"
#include "input/expect.h"
#include "report/format/study/advise/advice_report.h"

static const struct flag flags[] = {
    {"--minimize", "FIGURE", "the figure of the summary to make small (default: mean_wait)", false},
    {"--keep", "SETTING", "leave this path as it is, as in 'quotas.*.gpus'", true},
    {"--for", "TARGET",
     "use only the settings that can be exported to pai, slurm, kai, kueue or any (default: the "
     "site that it was imported from)",
     false},
    {"--allow", "GUARD", "lift a guard: unserved, work, p95_wait or evictions", true},
    {"--seeds", "N", "report on N seeds that the search never saw (default: up to 20)", false},
    {0},
};

static bool read_figure(const struct arguments *arguments, enum figure *figure, struct error *error)
{
    int chosen = FIGURE_MEAN_WAIT;

    if (!argument_keyword(arguments, "--minimize", figure_names, SUMMARY_FIGURE_COUNT, &chosen,
                          error))
        return false;
    *figure = (enum figure)chosen;
    return (*figure != FIGURE_JOBS && *figure != FIGURE_COMPLETED) ||
           error_input(error, "--minimize: fewer jobs are no gain; name a figure such as p95_wait");
}

static bool read_lifted_guards(struct study *study, unsigned *lifted, struct error *error)
{
    size_t count;
    const char **names = study_flag_values(study, "--allow", &count);

    for (size_t i = 0; i < count; i++) {
        int guard = 0;

        if (!value_keyword(names[i], guard_names, GUARD_COUNT, &guard, error))
            return argument_error(error, "--allow");
        *lifted |= 1U << guard;
    }
    return true;
}

static bool read_target(struct study *study, struct restrictions *restrictions, struct error *error)
{
    const char *name = argument_text(study->arguments, "--for");
    const struct site *site = site_of_source(study->subject.source);
    const struct export_target *target = site ? site->target : NULL;

    if (name && value_is_word(name, "any"))
        return true;
    if (name && !(target = export_target_find(name, error)))
        return argument_error(error, "--for");
    if (target)
        restrictions_set_target(restrictions, &study->subject, target);
    return true;
}

static bool read_kept(struct study *study, const struct scenario *base,
                      struct restrictions *restrictions, struct error *error)
{
    size_t count;
    const char **paths = study_flag_values(study, "--keep", &count);

    for (size_t i = 0; i < count; i++)
        if (!restrictions_keep(restrictions, &study->subject, base, paths[i], error))
            return argument_error(error, "--keep");
    return true;
}

static bool read_goals(struct study *study, const struct scenario *base, struct goal_list *goals,
                       struct error *error)
{
    size_t count;
    const char **texts = study_flag_values(study, "--goal", &count);

    *goals = (struct goal_list){base->goals, base->goal_count};
    return goals_parse(texts, count, base, &study->arena, goals, error);
}

/* The settings that the command line gave may be beyond the target, as a change of demand is. */
static void add_export_commands(const struct arguments *arguments,
                                const struct restrictions *restrictions, struct advice *advice)
{
    for (size_t i = 0; restrictions->target && i < advice->proposal_count; i++) {
        struct proposal *proposal = &advice->proposals[i];
        struct prose command = {0};

        say_command(&command, "export");
        prose_add(&command, " ");
        prose_add_shell_word(&command, arguments->operands.items[0]);
        prose_add(&command, " --to %s%s", restrictions->target->name,
                  restrictions->given_refusals > 0 ? " --partial" : "");
        for (size_t k = 0; k < proposal->variant_count; k++) {
            prose_add(&command, " --set ");
            prose_add_shell_word(&command,
                                 arena_printf(&advice->arena, "%s=%s", proposal->variant[k].path,
                                              proposal->variant[k].value));
        }
        proposal->export_command = arena_string(&advice->arena, command.text);
        free(command.text);
    }
}

static bool report(const struct arguments *arguments, const struct advice *advice,
                   struct error *error)
{
    const struct provenance *provenance = &advice->comparison->provenance;
    struct printer printer = printer_begin(arguments);
    struct page_file page;

    message_notes(provenance->notes, provenance->note_count);
    if (printer.prints_json)
        advice_put_json(&printer.json, advice);
    if (printer.prints_text)
        advice_print(&printer.terminal, advice, printer.in_full);
    printer_end(&printer);
    if (page_file_open(&page, arguments, error))
        advice_put_html(page.output.stream, advice);
    return page_file_close(&page, error) &&
           (!advice->missed_goal ||
            error_failed(error, "no policy was found that always meets %s", advice->missed_goal));
}

static bool advise(struct study *study, const struct scenario *base,
                   struct restrictions *restrictions, struct error *error)
{
    const struct arguments *arguments = study->arguments;
    struct advise_request request = {
        study->subject,
        base,
        {.quota_count = base->quota_count},
        restrictions,
        .seed_count = argument_given(arguments, "--seeds") ? study->seed_count : 0,
        .grouping = study->grouping};

    if (!read_figure(arguments, &request.standard.figure, error) ||
        !read_lifted_guards(study, &request.standard.lifted_guards, error) ||
        !study_read_budget(study, &request.budget, error) ||
        !read_goals(study, base, &request.standard.goals, error) ||
        !read_target(study, restrictions, error) || !read_kept(study, base, restrictions, error))
        return false;

    struct advice *advice = advise_perform(&request, &study->thread_pool, error);
    progress_clear(&study->progress);
    if (advice)
        add_export_commands(arguments, restrictions, advice);
    if (advice && request.seed_count > 1 && advice->held_out != HELD_OUT_SEEDS)
        message_note("--seeds has no effect, since the jobs are replayed or listed, and not drawn");

    bool is_done = advice && report(arguments, advice, error);
    advice_destroy(advice);
    return is_done;
}

static bool perform(struct study *study, struct error *error)
{
    struct restrictions restrictions = {0};
    struct simulation base;
    bool is_done = simulation_load(&base, &study->subject, error) &&
                   advise(study, base.scenario, &restrictions, error);

    restrictions_free(&restrictions);
    simulation_end(&base);
    return is_done;
}

static bool run(const struct arguments *arguments, struct error *error)
{
    return study_run(arguments, perform, error);
}

const struct command advise_command = {
    .name = "advise",
    .operands = "SCENARIO",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "search for a better policy on the same hardware and the same jobs",
    .details =
        "It varies sizes, borrowing, lending, queues, rules, limits, timeouts and the scheduler's "
        "keys. It gives up to three proposals, with figures from seeds, or a half of the trace, "
        "that its search never saw. Ctrl-C gives the best so far.\n"
        "Four guards hold: no more jobs are rejected or never start (unserved); useful work falls "
        "by at most 1% (work); no quota's p95 wait rises by more than 10% or 10 minutes "
        "(p95_wait); and evictions rise only in proportion to the gain (evictions). The exit "
        "status is 1 if a goal is not met.",
    .example = "advise cluster.yaml\n"
               "advise cluster.yaml --minimize p95_wait --keep 'quotas.*.gpus'\n"
               "advise cluster.yaml --for pai --goal 'priorities.7-9.max_wait<1h'",
    .flags = {flags, goal_flags, search_flags, scenario_flags, grouping_flags, study_report_flags,
              html_flags, json_flags},
    .run = run,
};

#include "study/plan/plan.h"

#include "cli/study/studies.h"
#include "report/format/study/study_report.h"
#include "report/format/study/study_words.h"

static const struct flag flags[] = {
    {"--vary", "PATH=LOW..HIGH", "the setting to search, with :STEP after it if need be", false},
    {"--scale-quotas", NULL, "keep each quota's share of the pool as the pool varies", false},
    {"--split", NULL, "find the smallest size for each child of the root", false},
    {"--shared", NULL, "with --split: keep borrowing and rules, and find each team's guarantee",
     false},
    {"--leaves", NULL, "with --split: size each quota that has no children instead", false},
    {"--pool", "NAME", "the pool to split (default: the one varied, else the first)", false},
    {"--every-value", NULL, "try every value, however wide the range", false},
    {"--db", "FILE", "save the answer's run in this database", false},
    {"--no-db", NULL, NULL, false},
    {0},
};

static bool read_vary(struct study *study, struct plan_request *request, struct error *error)
{
    struct setting *vary;
    size_t count;

    if (!settings_read(study->arguments, "--vary", &study->arena, &vary, &count, error))
        return false;
    if (count == 0)
        return request->splits ||
               error_input(error, "say what to search: --vary PATH=LOW..HIGH, as in "
                                  "pools.a100.nodes=8..32, or --split, or both");
    if (!range_parse(vary->value, &request->range, error))
        return argument_error(error, "--vary");
    request->path = vary->path;
    return !request->tries_every_value ||
           request->range.count <= MAX_SWEEP_RUNS / request->seed_count ||
           error_input(error,
                       "--every-value: that is over %s runs; narrow the range, or give a step",
                       word_count(MAX_SWEEP_RUNS).text);
}

static bool read_request(struct study *study, struct plan_request *request, struct error *error)
{
    const struct arguments *arguments = study->arguments;

    *request =
        (struct plan_request){.subject = study->subject,
                              .range = range_of_wholes(0, 0),
                              .seed_count = study->seed_count,
                              .tries_every_value = argument_given(arguments, "--every-value"),
                              .scales_quotas = argument_given(arguments, "--scale-quotas"),
                              .is_shared = argument_given(arguments, "--shared"),
                              .splits = argument_given(arguments, "--split"),
                              .splits_leaves = argument_given(arguments, "--leaves"),
                              .split_pool = argument_text(arguments, "--pool")};
    request->goals = study_flag_values(study, "--goal", &request->goal_count);
    if ((request->split_pool || request->splits_leaves || request->is_shared) && !request->splits)
        return error_input(
            error,
            "--shared, --leaves and --pool say how to split; add --split, or leave them out");
    if (request->scales_quotas && request->splits)
        return error_input(error, "--scale-quotas keeps the quotas' shares, and --split chooses "
                                  "new ones; give only one of them");
    return read_vary(study, request, error);
}

static bool report(const struct arguments *arguments, const struct plan *plan, struct error *error)
{
    struct printer printer = printer_begin(arguments);
    struct page_file page;

    if (printer.prints_json)
        plan_put_json(&printer.json, plan);
    if (printer.prints_text)
        plan_print(&printer.terminal, plan, printer.in_full);
    printer_end(&printer);
    if (page_file_open(&page, arguments, error))
        plan_put_html(page.output.stream, plan);
    return page_file_close(&page, error);
}

static bool save(struct study *study, const struct plan_request *request, const struct plan *plan,
                 uint64_t first_seed, struct error *error)
{
    if (!plan->search.answer)
        return error_failed(error, "nothing that was tried meets every goal");

    struct subject subject = plan_subject(request, plan, plan->search.answer->value, &study->arena);
    struct store *store;
    bool is_saved = study_open_store(study, &store, error) &&
                    (!store || study_save(study, &subject, first_seed, "the answer", store, error));

    store_close(store);
    return is_saved;
}

static void warn_of_lower_need(struct plan *plan)
{
    struct prose warning = {0};

    plan_add_lower_need(&warning, plan);
    if (warning.text)
        provenance_add_note(&plan->provenance, (struct note){true, warning.text}, &plan->arena);
    free(warning.text);
}

static bool perform(struct study *study, struct error *error)
{
    struct plan_request request;
    struct simulation sample;

    if (!read_request(study, &request, error) || !plan_load_sample(&request, &sample, error))
        return false;
    message_notes(sample.scenario->notes, sample.scenario->note_count);

    struct plan *plan = plan_perform(&request, sample.scenario, &study->thread_pool, error);
    progress_clear(&study->progress);
    if (plan) {
        size_t said_count = sample.scenario->note_count;

        warn_of_lower_need(plan);
        if (plan->provenance.note_count > said_count)
            message_notes(plan->provenance.notes + said_count,
                          plan->provenance.note_count - said_count);
    }

    bool is_done = plan && report(study->arguments, plan, error) &&
                   save(study, &request, plan, sample.scenario->seed, error);
    plan_destroy(plan);
    simulation_end(&sample);
    return is_done;
}

static bool run(const struct arguments *arguments, struct error *error)
{
    return study_run(arguments, perform, error);
}

const struct command plan_command = {
    .name = "plan",
    .operands = "SCENARIO",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "find the smallest size that meets your goals, and each team's share",
    .details =
        "The answer meets every --goal and the scenario's `expect`, with no job rejected, under "
        "every seed. The search goes up from LOW, since more is not always better. The exit "
        "status is 1 if no value meets the goals.",
    .example =
        "plan cluster.yaml --vary pools.a100.nodes=8..32 --goal 'p95_wait<30m'\n"
        "plan cluster.yaml --vary pools.a100.nodes=8..32 --split --shared --goal 'p95_wait<1h'\n"
        "plan cluster.yaml --set 'workloads.*.scale=1.4' --split --goal 'p95_wait<1h'",
    .flags = {flags, goal_flags, scenario_flags, study_flags, study_report_flags, html_flags,
              json_flags},
    .run = run,
};

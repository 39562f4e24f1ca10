#include <string.h>

#include "cli/study/studies.h"
#include "input/expect.h"
#include "report/format/study/study_report.h"
#include "study/compare.h"

static const struct flag flags[] = {
    {"--variant", "NAME", "compare this variant with the base (default: every variant)", true},
    {"--try", "PATH=VALUE", "compare the base with this change; several make one change", true},
    {"--set", "PATH=VALUE", "change a setting on every side", true},
    {"--seed", "N", "the first seed (default: the first scenario's)", false},
    {"--db", "FILE", "save every run in this database", false},
    {"--no-db", NULL, NULL, false},
    {0},
};

typedef VEC(struct compare_case) case_list;

/* A name that is no variant's is left for the loader to refuse. */
static void add_variant(const struct study *study, const char *name, case_list *cases)
{
    struct compare_case added = {.name = name, .subject = study->subject};

    added.subject.options.variant = name;

    const struct variant *variant = subject_variant(&added.subject);
    if (variant) {
        added.settings = variant->settings;
        added.setting_count = variant->setting_count;
    }
    vec_push(cases, added);
}

static bool add_tried_change(struct study *study, case_list *cases, struct error *error)
{
    struct setting *settings;
    size_t count;

    if (!settings_read(study->arguments, "--try", &study->arena, &settings, &count, error))
        return false;
    if (count > 0)
        vec_push(cases,
                 (struct compare_case){
                     "proposal", subject_with(&study->subject, settings, count, &study->arena),
                     settings, count});
    return true;
}

static bool list_variants(struct study *study, case_list *cases, struct error *error)
{
    size_t chosen_count, count;
    const char **chosen = study_flag_values(study, "--variant", &chosen_count);
    const struct variant *variants = source_variants(study->subject.source, &count);

    study->subject.options.variant = NULL;
    vec_push(cases, (struct compare_case){.name = "base", .subject = study->subject});
    for (size_t i = 0; i < chosen_count; i++)
        add_variant(study, chosen[i], cases);
    if (!add_tried_change(study, cases, error))
        return false;
    if (cases->count > 1)
        return true;
    for (size_t i = 0; i < count; i++)
        add_variant(study, variants[i].name, cases);
    if (cases->count == 1 && argument_given(study->arguments, "--set"))
        return error_input(error, "--set changes the base too, so there is nothing to compare; "
                                  "give the change with --try instead");
    return cases->count > 1 ||
           error_input(error,
                       "%s has no variants, so there is nothing to compare; add some, or give a "
                       "change as in --try modules.DSW.idle_timeout=2h, or name a second file",
                       study->arguments->operands.items[0]);
}

/* The file's name alone, unless another file has it too. */
static const char *name_of_file(struct study *study, size_t place)
{
    const struct arguments *arguments = study->arguments;
    const char *path = arguments->operands.items[place], *name = basename(path);
    const char *dot = strrchr(name, '.');

    for (size_t i = 0; i < arguments->operands.count; i++)
        if (i != place && strcmp(basename(arguments->operands.items[i]), name) == 0)
            return path;
    return dot && dot > name ? arena_text(&study->arena, name, (size_t)(dot - name)) : name;
}

static bool list_files(struct study *study, case_list *cases, struct error *error)
{
    const struct arguments *arguments = study->arguments;

    if (argument_given(arguments, "--variant") || argument_given(arguments, "--try"))
        return error_input(error,
                           "--variant and --try compare one file with itself; name only one");
    for (size_t i = 0; i < arguments->operands.count; i++) {
        struct compare_case added = {.name = name_of_file(study, i), .subject = study->subject};

        if (i > 0 && !(added.subject.source = source_open(arguments->operands.items[i], error)))
            return false;
        vec_push(cases, added);
    }
    return true;
}

/* Both are read against the base. */
static bool read_seed_and_goals(struct study *study, struct compare_request *request,
                                struct error *error)
{
    size_t goal_count;
    const char **goals = study_flag_values(study, "--goal", &goal_count);
    struct simulation base;

    if (!simulation_load(&base, &study->subject, error))
        return false;
    request->first_seed = base.scenario->seed;

    bool is_read =
        goals_parse(goals, goal_count, base.scenario, &study->arena, &request->goals, error);
    simulation_end(&base);
    return is_read;
}

/* Does setting the path `later` replace all that the path `earlier` has set? */
static bool path_replaces(const char *later, const char *earlier)
{
    for (;;) {
        size_t length = strcspn(later, "."), earlier_length = strcspn(earlier, ".");

        if (!(length == 1 && later[0] == '*') &&
            (length != earlier_length || strncmp(later, earlier, length) != 0))
            return false;
        if (!later[length] || !earlier[earlier_length])
            return !later[length];
        later += length + 1;
        earlier += earlier_length + 1;
    }
}

/* The report lists what a variant sets, but every --set is applied after that. */
static void warn_of_replaced(const struct compare_case *own_case,
                             struct comparison_report *comparison)
{
    const struct load_options *options = &own_case->subject.options;

    for (size_t i = 0; options->variant && i < own_case->setting_count; i++) {
        for (size_t k = 0; k < options->setting_count; k++) {
            const struct setting *own = &own_case->settings[i], *later = &options->settings[k];

            if (!path_replaces(later->path, own->path) || strcmp(later->value, own->value) == 0)
                continue;

            const char *text = arena_printf(
                &comparison->arena,
                "--set %s replaces %s=%s of the variant %s, since it is applied after the "
                "variant; to change only the base, edit the file",
                later->path, own->path, own->value, own_case->name);
            provenance_add_note(&comparison->provenance, (struct note){true, text},
                                &comparison->arena);
        }
    }
}

static bool report(const struct arguments *arguments, const struct comparison_report *comparison,
                   struct error *error)
{
    struct printer printer = printer_begin(arguments);
    struct page_file page;

    if (printer.prints_json)
        comparison_put_json(&printer.json, comparison);
    if (printer.prints_text)
        comparison_print(&printer.terminal, comparison, printer.in_full);
    printer_end(&printer);
    if (page_file_open(&page, arguments, error))
        comparison_put_html(page.output.stream, comparison);
    return page_file_close(&page, error);
}

/* Each is run again, so that the comparison never has to hold more than a few records. */
static bool save(const struct study *study, const struct compare_request *request,
                 struct error *error)
{
    struct store *store;
    bool is_saved = study_open_store(study, &store, error);

    for (size_t i = 0; store && is_saved && i < request->case_count; i++)
        is_saved = study_save(study, &request->cases[i].subject, request->first_seed,
                              request->cases[i].name, store, error);
    store_close(store);
    return is_saved;
}

static bool compare(struct study *study, const case_list *cases, struct error *error)
{
    struct compare_request request = {cases->items, cases->count, .seed_count = study->seed_count,
                                      .grouping = study->grouping};

    if (!read_seed_and_goals(study, &request, error))
        return false;

    struct comparison_report *comparison = compare_perform(&request, &study->thread_pool, error);
    progress_clear(&study->progress);
    for (size_t i = 0; comparison && i < cases->count; i++)
        warn_of_replaced(&cases->items[i], comparison);
    if (comparison)
        message_notes(comparison->provenance.notes, comparison->provenance.note_count);

    bool is_done = comparison && report(study->arguments, comparison, error) &&
                   save(study, &request, error) &&
                   (compared_meets_goals(comparison_best(comparison)) ||
                    error_failed(error, "no case meets every goal"));
    comparison_destroy(comparison);
    return is_done;
}

static bool perform(struct study *study, struct error *error)
{
    case_list cases = {0};
    bool has_files = study->arguments->operands.count > 1;
    bool is_done = (has_files ? list_files : list_variants)(study, &cases, error) &&
                   compare(study, &cases, error);

    for (size_t i = 1; has_files && i < cases.count; i++)
        source_close(cases.items[i].subject.source);
    free(cases.items);
    return is_done;
}

static bool run(const struct arguments *arguments, struct error *error)
{
    return study_run(arguments, perform, error);
}

const struct command compare_command = {
    .name = "compare",
    .operands = "SCENARIO...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "set policies side by side on the same jobs: who gains, and who pays",
    .details = "One file is compared with each of its variants; of several files, each is compared "
               "with the first. All run under the same seeds. With --seeds, changes are paired by "
               "seed and have 95% intervals. With --goal, the exit status is 1 where no case meets "
               "every goal.",
    .example = "compare cluster.yaml --seeds 10\n"
               "compare cluster.yaml --variant no-same-level --by priority\n"
               "compare cluster.yaml --try modules.DSW.idle_timeout=2h\n"
               "compare today.yaml proposed.yaml",
    .flags = {flags, goal_flags, grouping_flags, study_flags, study_report_flags, html_flags,
              json_flags},
    .run = run,
};

#include "cli/check/findings.h"
#include "cli/common/messages.h"
#include "cli/common/shared.h"

enum { MAX_WARNINGS = 30 };

static const struct flag flags[] = {
    {"--all", NULL, "show every quota, rule and warning, however many there are", false},
    {0},
};

/* A mistake in a variant would otherwise show only when it is run. */
static bool check_variants(const struct arguments *arguments, struct source *source,
                           struct check_findings *findings, struct error *error)
{
    struct arena arena = {0};
    struct load_options options;
    bool ok = load_options_read(arguments, &arena, &options, error);

    if (!options.variant)
        findings->variants = source_variants(source, &findings->variant_count);
    for (size_t i = 0; ok && i < findings->variant_count; i++) {
        options.variant = findings->variants[i].name;

        struct scenario *scenario = source_load(source, &options, error);
        ok = scenario != NULL;
        source_unload(source, scenario);
    }
    arena_free(&arena);
    return ok;
}

static void report(const struct arguments *arguments, const struct check_findings *findings)
{
    bool in_full = argument_given(arguments, "--all");
    size_t count = findings->warnings.count;

    if (argument_given(arguments, "--json")) {
        findings_put_json(findings, &(struct json_writer){.file = stdout});
    } else {
        struct terminal terminal = terminal_open(stdout);

        findings_print(findings, &terminal, in_full);
    }
    fflush(stdout);
    for (size_t i = 0; i < count && (in_full || i < MAX_WARNINGS); i++)
        message_warning("%s", findings->warnings.items[i].text.text);
    if (!in_full && count > MAX_WARNINGS)
        message_note("--all shows the other %zu warnings", count - MAX_WARNINGS);
}

static void free_findings(finding_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].quotas.items);
        free(list->items[i].text.text);
    }
    free(list->items);
}

static bool run(const struct arguments *arguments, struct error *error)
{
    struct opened_scenario opened;

    if (!scenario_open(&opened, arguments, arguments->operands.items[0], NULL, error))
        return false;

    struct check_findings findings = {.scenario = opened.scenario};
    bool is_valid = check_variants(arguments, opened.source, &findings, error);

    if (is_valid) {
        findings_on_rules(&findings);
        findings_on_slurm(&findings);
        findings_on_kueue(&findings);
        findings_on_jobs(&findings);
        findings_on_sharing(&findings);
        findings_on_services(&findings);
        report(arguments, &findings);
    }
    free_findings(&findings.rules);
    free_findings(&findings.sharing);
    free_findings(&findings.warnings);
    free(findings.asked);
    service_results_destroy(findings.services);
    scenario_close(&opened);
    return is_valid;
}

const struct command check_command = {
    .name = "check",
    .operands = "SCENARIO",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "validate a scenario, and say who can preempt whom",
    .details = "It reads the scenario, its files and all its variants, and simulates nothing. It "
               "warns of rules that can never fire, jobs that can never start, guarantees that may "
               "not hold, a lower priority "
               "that is safe while a higher one is not, and evictions upward in priority. "
               "Warnings leave the exit status at 0.",
    .example = "check lab.yaml\n"
               "check lab.yaml --set quotas.vision.preemption.reclaim=on --json",
    .flags = {scenario_flags, flags, json_flags},
    .run = run,
};

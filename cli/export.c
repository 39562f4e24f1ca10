/* export.c - print what a site's administrator applies to get a scenario's policy. */
#include "input/site/export.h"
#include "cli/common/messages.h"
#include "cli/common/shared.h"

static const struct export_target *choose_target(const struct arguments *arguments,
                                                 const struct source *source, struct error *error)
{
    const char *name = argument_text(arguments, "--to");
    const struct site *site = site_of_source(source);

    if (!name && site && site->target)
        return site->target;
    if (!name) {
        (void)error_input(error, "%s was not imported from a site; name the target, as in --to pai",
                          arguments->operands.items[0]);
        return NULL;
    }

    const struct export_target *target = export_target_find(name, error);
    if (!target)
        (void)argument_error(error, "--to");
    return target;
}

static bool print_export(const struct export *export, bool may_be_partial, struct error *error)
{
    size_t refused = export_refusal_count(export);

    for (size_t i = 0; i < export->warnings.count; i++)
        message_warning("%s", export->warnings.items[i]);
    for (size_t i = 0; i < export->settings.count; i++)
        if (export->settings.items[i].refusal)
            message_warning("cannot express %s: %s", export->settings.items[i].path,
                            export->settings.items[i].refusal);
    if (refused > 0 && !may_be_partial)
        return error_failed(error,
                            "%zu setting%s cannot be exported to %s, so nothing is printed; change "
                            "%s, or add --partial to export the rest",
                            refused, refused == 1 ? "" : "s", export->target->title,
                            refused == 1 ? "it" : "them");
    fputs(export->text, stdout);
    return true;
}

static bool run_export(const struct arguments *arguments, struct error *error)
{
    struct export export = {0};
    struct load_options change;
    struct source *source = NULL;

    if (load_options_read(arguments, &export.arena, &change, error))
        source = source_open(arguments->operands.items[0], error);
    if (source)
        export.target = choose_target(arguments, source, error);

    bool is_done = export.target && export_policy(&export, source, &change, error) &&
                   print_export(&export, argument_given(arguments, "--partial"), error);
    export_free(&export);
    source_close(source);
    return is_done;
}

static const struct flag export_flags[] = {
    {"--to", "TARGET", "pai, slurm, kai or kueue (default: the site that it was imported from)",
     false},
    {"--variant", "NAME", "export the change from the base to this variant", false},
    {"--set", "PATH=VALUE", "export this change, as in quotas.vision.gpus=64", true},
    {"--partial", NULL, "leave out the settings that the target cannot express", false},
    {0},
};

const struct command export_command = {
    .name = "export",
    .operands = "SCENARIO",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "print the commands or manifests that give a real cluster a scenario's policy",
    .details =
        "With --variant or --set it prints only the change, and otherwise the whole policy. "
        "It runs nothing and calls no cluster.\n"
        "It names each setting that the target cannot express. Unless --partial is given, it "
        "then prints nothing, and the exit status is 1.",
    .example = "export scenario.yaml --to pai --set quotas.vision.queue=balance",
    .flags = {export_flags},
    .run = run_export,
};

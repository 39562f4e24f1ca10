/* init.c - write a scenario to start from. */
#include <string.h>
#include <unistd.h>

#include "base/system/embedded.h"
#include "base/system/output.h"
#include "base/system/path.h"
#include "cli/common/arguments.h"
#include "cli/common/examples.h"
#include "cli/common/messages.h"
#include "cli/common/shared.h"
#include "cli/lab/template.h"
#include "input/site/import.h"
#include "input/source.h"
#include "report/format/grid.h"
#include "report/format/prose.h"

#define DEFAULT_PATH "scenario.yaml"

static void print_group(const struct terminal *terminal, const struct examples *examples,
                        bool of_labs)
{
    struct grid grid = {.indent = 2};

    terminal_line(terminal, STYLE_BOLD, of_labs ? "Labs" : "Examples");
    grid_column(&grid, ALIGN_LEFT, "");
    grid_column(&grid, ALIGN_LEFT, "");
    for (size_t i = 0; i < examples->count; i++) {
        if ((examples->items[i].answer != NULL) != of_labs)
            continue;
        grid_text(&grid, examples->items[i].name);
        grid_text(&grid, examples->items[i].title);
    }
    grid_print(&grid, terminal);
    terminal_newline(terminal);
}

static bool print_list(const struct examples *examples)
{
    struct terminal terminal = terminal_open(stdout);

    print_group(&terminal, examples, false);
    print_group(&terminal, examples, true);
    terminal_line(&terminal, STYLE_PLAIN, "To get one: quotasim init --example NAME");
    return true;
}

static bool print_answer(const struct examples *examples, const char *name, struct error *error)
{
    const struct example *lab = examples_find(examples, name, error);

    if (!lab)
        return false;
    if (!lab->answer)
        return error_input(error,
                           "%s is not a lab, so it has no answer; its comments say what happens",
                           lab->name);
    fputs(lab->answer, stdout);
    return true;
}

static bool write_scenario(const struct arguments *arguments, const char *path, const char *text,
                           struct error *error)
{
    bool may_replace = argument_given(arguments, "--force");

    if (!output_write_text(path, text, may_replace ? OUTPUT_REPLACE : OUTPUT_NEW, error)) {
        if (!may_replace && access(path, F_OK) == 0 && !path_is_folder(path))
            error_append(error, "; name another, or add --force to replace it");
        return false;
    }
    if (!output_is_stdout(path)) {
        struct terminal terminal = terminal_open(stdout);
        struct prose command = {0};

        say_command(&command, "run ");
        prose_add_shell_word(&command, path);
        terminal_line(&terminal, STYLE_PLAIN, "Wrote %s. Read it, and then: %s", path,
                      command.text);
        free(command.text);
    }
    return true;
}

static const char *chosen_path(const struct arguments *arguments, const char *otherwise)
{
    return arguments->operands.count ? arguments->operands.items[0] : otherwise;
}

static void warn(const char *text)
{
    message_warning("%s", text);
}

static bool read_request(const struct arguments *arguments, struct arena *arena,
                         struct import_request *request, struct error *error)
{
    const char **paths = arena_alloc(arena, arguments->given.count, sizeof *paths);
    struct load_options options;
    size_t cursor = 0;

    if (!load_options_read(arguments, arena, &options, error))
        return false;
    *request = (struct import_request){.paths = paths,
                                       .utilization = argument_text(arguments, "--utilization"),
                                       .scenario_path = chosen_path(arguments, DEFAULT_PATH),
                                       .settings = options.settings,
                                       .setting_count = options.setting_count,
                                       .warn = warn};
    for (const char *path; (path = argument_next(arguments, "--from", &cursor));)
        paths[request->path_count++] = path;
    cursor = 0;
    for (const char *name; (name = argument_next(arguments, "--gpu-resource", &cursor));)
        request->gpu_resource = request->gpu_resource
                                    ? arena_printf(arena, "%s,%s", request->gpu_resource, name)
                                    : name;
    for (size_t i = 0; i <= request->path_count; i++) {
        const char *input = i < request->path_count ? paths[i] : request->utilization;

        if (input && path_is_same_file(request->scenario_path, input))
            return error_input(error, "%s is the input itself; name another file for the scenario",
                               request->scenario_path);
    }
    return true;
}

/* In `--from a.json b.json`, the second export is taken for the scenario's file. The import
 * may fail without it, so this is checked first.
 */
static bool check_target(const struct arguments *arguments, struct error *error)
{
    const char *path = chosen_path(arguments, NULL);

    if (!path || argument_given(arguments, "--force") || output_is_stdout(path) ||
        access(path, F_OK) != 0 || (path_is_pipe(path) && !path_is_folder(path)))
        return true;

    struct source *source = source_open(path, error);
    bool is_scenario = source != NULL;

    source_close(source);
    return is_scenario ||
           error_input(error,
                       "%s exists, and is not a valid scenario. To read it too, write --from "
                       "before it. Otherwise "
                       "name another file for the scenario%s",
                       path, path_is_folder(path) ? "" : ", or add --force to overwrite this one");
}

static bool write_imported(const struct arguments *arguments, struct arena *arena,
                           struct error *error)
{
    struct import_request request;
    struct import import = {.request = &request};

    if (!read_request(arguments, arena, &request, error) || !check_target(arguments, error))
        return false;

    char *text = import_scenario(&import, error);
    const struct note *notes = account_notes(&import.account, arena);

    /* A warning may explain a failure, as that of a missing page explains a missing parent. */
    for (size_t i = 0; i < import.account.entries.count; i++)
        if (text || notes[i].is_warning)
            message_notes(&notes[i], 1);

    bool is_written = text && write_scenario(arguments, request.scenario_path, text, error);
    free(text);
    import_free(&import);
    return is_written;
}

static bool write_example(const struct arguments *arguments, const struct example *example,
                          struct arena *arena, struct error *error)
{
    const char *student = argument_text(arguments, "--student");

    if (student && !example->template)
        return error_input(error,
                           "%s is not a lab, so it is the same for every student; leave out "
                           "--student, or name a lab from `quotasim init --list`",
                           example->name);
    if (student && !student_id_check(student, error))
        return argument_error(error, "--student");
    return write_scenario(
        arguments, chosen_path(arguments, arena_printf(arena, "%s.yaml", example->name)),
        student ? lab_for_student(example, student, arena) : example->text, error);
}

static bool carry_out(const struct arguments *arguments, struct arena *arena, struct error *error)
{
    struct examples examples = examples_list(arena);
    const char *name = argument_text(arguments, "--example");

    if (argument_given(arguments, "--list"))
        return print_list(&examples);
    if (argument_given(arguments, "--answer"))
        return print_answer(&examples, argument_text(arguments, "--answer"), error);
    if (argument_given(arguments, "--from"))
        return write_imported(arguments, arena, error);
    if (!name)
        return write_scenario(arguments, chosen_path(arguments, DEFAULT_PATH),
                              embedded_text("scenarios/starter.yaml"), error);

    const struct example *example = examples_find(&examples, name, error);

    return example && write_example(arguments, example, arena, error);
}

static bool asks_one_thing(const struct arguments *arguments, struct error *error)
{
    static const char *const modes[] = {"--example", "--from", "--list", "--answer"};

    for (size_t i = 0; i < COUNT_OF(modes); i++)
        for (size_t k = i + 1; k < COUNT_OF(modes); k++)
            if (!arguments_exclude(arguments, modes[i], modes[k], error))
                return false;
    if (!argument_given(arguments, "--from") &&
        (argument_given(arguments, "--utilization") || argument_given(arguments, "--set")))
        return error_input(error, "--utilization and --set are about a trace; add --from TRACE");
    if (!argument_given(arguments, "--from") && argument_given(arguments, "--gpu-resource"))
        return error_input(error, "--gpu-resource is about a site's exports; add --from PATH");
    if (!argument_given(arguments, "--example") && argument_given(arguments, "--student"))
        return error_input(error,
                           "--student makes a lab to hand in, and goes only with --example LAB");
    if (arguments->operands.count &&
        (argument_given(arguments, "--list") || argument_given(arguments, "--answer")))
        return error_input(error, "--list and --answer only print; leave out \"%s\"",
                           arguments->operands.items[0]);
    return true;
}

static bool run_init(const struct arguments *arguments, struct error *error)
{
    struct arena arena = {0};
    bool is_done = asks_one_thing(arguments, error) && carry_out(arguments, &arena, error);

    arena_free(&arena);
    return is_done;
}

static const struct flag init_flags[] = {
    {"--example", "NAME", "write a bundled example or lab (default file: NAME.yaml)", false},
    {"--student", "ID", "with --example: a lab with this student's own numbers, for `grade`",
     false},
    {"--from", "PATH", "make it from a cluster's exports: a file, or a folder of them", true},
    {"--gpu-resource", "NAME", "with --from: count this Kubernetes resource as GPUs", true},
    {"--utilization", "FILE", "with --from: join these measurements to its jobs", false},
    {"--set", "KEY=VALUE", "with --from: a key for reading it, as in skip_bad_rows=true", true},
    {"--list", NULL, "list the examples and labs", false},
    {"--answer", "LAB", "print a lab's answer", false},
    {"--force", NULL, "replace the file if it exists", false},
    {0},
};

const struct command init_command = {
    .name = "init",
    .operands = "[FILE]",
    .max_operands = 1,
    .summary = "write a scenario to start from: a template, an example, or one for a cluster",
    .details = "FILE is " DEFAULT_PATH " unless you name it; - prints the scenario instead.",
    .example = "init\ninit --example 2-same-level\ninit --from jobs.csv cluster.yaml\ninit --from "
               "exports/",
    .flags = {init_flags},
    .run = run_init,
};

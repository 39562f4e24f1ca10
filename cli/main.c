/* main.c - find the command, run it, and turn what came of it into the exit status. */
#include <errno.h>
#include <signal.h>
#include <string.h>

#include "base/suggest.h"
#include "base/version.h"
#include "cli/common/arguments.h"
#include "cli/common/messages.h"
#include "cli/help.h"
#include "policy/acceleration.h"

extern const struct command demo_command;
extern const struct command init_command;
extern const struct command check_command;
extern const struct command run_command;
extern const struct command waste_command;
extern const struct command explain_command;
extern const struct command compare_command;
extern const struct command sweep_command;
extern const struct command plan_command;
extern const struct command advise_command;
extern const struct command calibrate_command;
extern const struct command export_command;
extern const struct command report_command;
extern const struct command runs_command;
extern const struct command merge_command;
extern const struct command calendar_command;
extern const struct command grade_command;

const struct command *const commands[] = {
    &demo_command,     &init_command,      &check_command,
    &run_command,      &waste_command,     &explain_command,
    &compare_command,  &sweep_command,     &plan_command,
    &advise_command,   &calibrate_command, &export_command,
    &report_command,   &runs_command,      &merge_command,
    &calendar_command, &grade_command,     NULL,
};

static bool find_command(const char *name, const struct command **found, struct error *error)
{
    struct suggestion suggestion = {.typed = name};

    for (const struct command *const *command = commands; *command; command++) {
        *found = *command;
        if (strcmp((*command)->name, name) == 0)
            return true;
        suggestion_offer(&suggestion, (*command)->name);
    }
    if (strstr(name, ".yaml") || strstr(name, ".yml"))
        return error_input(error, "a command comes first; try quotasim run %s", name);
    if (name[0] == '-')
        return error_input(error, "a command comes before %s; see quotasim --help", name);
    if (suggestion.best)
        return error_input(error, "unknown command \"%s\"; did you mean \"%s\"?", name,
                           suggestion.best);
    return error_input(error, "unknown command \"%s\"; see quotasim --help", name);
}

static bool print_help(const char *name, struct error *error)
{
    struct terminal terminal = terminal_open(stdout);
    const struct command *command;

    if (!name)
        help_print_program(&terminal);
    else if (find_command(name, &command, error))
        help_print_command(&terminal, command);
    else
        return false;
    return true;
}

static bool dispatch(char *const *words, struct error *error)
{
    const char *name = words[0];
    const struct command *command;
    struct arguments arguments;

    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0)
        return print_help(words[1], error);
    if (strcmp(name, "--version") == 0) {
        puts("quotasim " QUOTASIM_VERSION);
        return true;
    }
    if (!find_command(name, &command, error) ||
        !accel_mode_from_environment(&(enum accel_mode){0}, error))
        return false;

    bool is_done =
        arguments_read(&arguments, command, words + 1, error) &&
        (arguments.wants_help ? print_help(name, error) : command->run(&arguments, error));
    arguments_free(&arguments);
    return is_done;
}

static bool finish_output(struct error *error)
{
    errno = 0;
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    return error_failed(error, "cannot write to standard output: %s",
                        errno ? strerror(errno) : "some of it was lost");
}

static int status_of(bool is_done, const struct error *error)
{
    if (is_done)
        return 0;
    message_error(error);
    return (int)error->kind;
}

int main(int count, char **words)
{
    struct error error = {.kind = ERROR_FAILED};

    /* A file that grows past its limit should fail as a full disk does, with a message. */
    signal(SIGXFSZ, SIG_IGN);
    setvbuf(stderr, NULL, _IOLBF, 0);
    if (count < 2) {
        struct terminal terminal = terminal_open(stderr);

        help_print_program(&terminal);
        return ERROR_INPUT;
    }

    struct error output_error;
    bool is_done = dispatch(words + 1, &error);
    int output_status = status_of(finish_output(&output_error), &output_error);
    int status = status_of(is_done, &error);
    return status ? status : output_status;
}

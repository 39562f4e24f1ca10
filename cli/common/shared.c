#include "cli/common/shared.h"

#include <errno.h>
#include <string.h>

#include "base/parse/value.h"
#include "cli/common/messages.h"

const struct flag scenario_flags[] = {
    {"--variant", "NAME", "apply one of the scenario's variants", false},
    {"--set", "PATH=VALUE", "change a setting, as in quotas.vision.gpus=64", true},
    {"--seed", "N", "the seed of the random numbers (default: the scenario's)", false},
    {0},
};

#define DATABASE_FLAG "--db", "FILE", "the database of runs (default: " DEFAULT_DATABASE ")", false

const struct flag database_flags[] = {{DATABASE_FLAG}, {0}};

const struct flag saved_run_flags[] = {
    {"--run", "RUN", "a saved run's id, name or NAME@VERSION (default: the latest)", false},
    {DATABASE_FLAG},
    {0},
};

const struct flag json_flags[] = {
    {"--json", NULL, "print one JSON document, and nothing else", false},
    {0},
};

bool settings_read(const struct arguments *arguments, const char *flag, struct arena *arena,
                   struct setting **settings, size_t *count, struct error *error)
{
    size_t cursor = 0;

    *settings = arena_alloc(arena, arguments->given.count, sizeof **settings);
    *count = 0;
    for (const char *text; (text = argument_next(arguments, flag, &cursor));) {
        const char *equals = strchr(text, '=');

        if (!equals || equals == text)
            return error_input(error,
                               "%s: \"%s\" is not PATH=VALUE; write it like quotas.vision.gpus=64",
                               flag, text);
        (*settings)[(*count)++] =
            (struct setting){arena_text(arena, text, (size_t)(equals - text)), equals + 1};
    }
    return true;
}

bool load_options_read(const struct arguments *arguments, struct arena *arena,
                       struct load_options *options, struct error *error)
{
    const char *seed = argument_text(arguments, "--seed");
    struct setting *settings;
    size_t count;

    if (!settings_read(arguments, "--set", arena, &settings, &count, error))
        return false;
    *options = (struct load_options){.variant = argument_text(arguments, "--variant"),
                                     .settings = settings,
                                     .setting_count = count,
                                     .has_seed = seed != NULL};
    return !seed || value_seed(seed, &options->seed, error) || argument_error(error, "--seed");
}

bool scenario_open(struct opened_scenario *opened, const struct arguments *arguments,
                   const char *path, const char *text, struct error *error)
{
    *opened = (struct opened_scenario){0};
    if (load_options_read(arguments, &opened->arena, &opened->options, error))
        opened->source = text ? source_open_text(path, text, error) : source_open(path, error);
    if (opened->source)
        opened->scenario = source_load(opened->source, &opened->options, error);
    if (!opened->scenario) {
        scenario_close(opened);
        return false;
    }
    message_notes(opened->scenario->notes, opened->scenario->note_count);
    return true;
}

void scenario_close(struct opened_scenario *opened)
{
    if (opened->scenario)
        source_unload(opened->source, opened->scenario);
    if (opened->source)
        source_close(opened->source);
    arena_free(&opened->arena);
}

/* After `make`, the program is build/quotasim and not on the PATH. */
void say_command(struct prose *command, const char *name)
{
    const char *typed = program_invocation_name;

    prose_say(command, "%s", "");
    prose_add_shell_word(command, typed[0] != '/' && strchr(typed, '/') ? typed : "quotasim");
    prose_say(command, "%s", name);
}

void say_given_flag(struct prose *command, const struct arguments *arguments, const char *name)
{
    if (!argument_given(arguments, name))
        return;
    prose_say(command, "%s ", name);
    prose_add_shell_word(command, argument_text(arguments, name));
}

const char *database_path(const struct arguments *arguments)
{
    const char *path = argument_text(arguments, "--db");

    return path ? path : DEFAULT_DATABASE;
}

void database_note_wait(const char *path)
{
    message_note("%s is locked by another program; waiting for up to %d minutes (Ctrl-C stops)",
                 path, STORE_PATIENCE_MINUTES);
}

struct store *database_open(const struct arguments *arguments, enum store_access access,
                            struct error *error)
{
    return store_open(database_path(arguments), access, database_note_wait, error);
}

bool fail_after_report(bool is_reported, const struct error *save_error, struct error *error)
{
    if (!is_reported)
        message_error(error);
    *error = *save_error;
    return false;
}

bool saved_run_open(struct saved_run *run, const struct arguments *arguments, struct error *error)
{
    struct store *store = database_open(arguments, STORE_READ, error);

    if (!store)
        return false;

    bool is_loaded = store_load(store, argument_text(arguments, "--run"), run, error);
    store_close(store);
    return is_loaded;
}

#include "cli/common/arguments.h"

#include <string.h>

#include "base/parse/value.h"
#include "base/suggest.h"

static bool asks_for_help(char *const *words)
{
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0)
            return true;
    return false;
}

static const struct flag *find_flag(const struct command *command, const char *name,
                                    struct error *error)
{
    /* What compare takes with --try, the other commands take with --set. */
    struct suggestion suggestion = {.typed = strcmp(name, "--try") == 0 ? "--set" : name};

    for (size_t i = 0; i < MAX_FLAG_LISTS; i++) {
        for (const struct flag *flag = command->flags[i]; flag && flag->name; flag++) {
            if (strcmp(flag->name, name) == 0)
                return flag;
            if (flag->help)
                suggestion_offer(&suggestion, flag->name);
        }
    }
    error_write(error, ERROR_INPUT, (struct place){0}, "%s has no option %s", command->name, name);
    if (suggestion.best)
        error_append(error, "; did you mean %s?", suggestion.best);
    else
        error_append(error, "; see quotasim %s --help", command->name);
    return NULL;
}

/* Read the flag at `**words`, moving on to its value if that is the next word. */
static bool read_flag(struct arguments *arguments, char *const **words, struct error *error)
{
    const char *equals = strchr(**words, '=');
    const char *value = equals ? equals + 1 : NULL;
    char *name = memory_copy_text(**words);

    name[strcspn(name, "=")] = '\0';
    const struct flag *flag = find_flag(arguments->command, name, error);
    free(name);
    if (!flag)
        return false;
    if (!flag->value && value)
        return error_input(error, "%s takes no value; give it alone", flag->name);
    if (flag->value && !value && (*words)[1] && strncmp((*words)[1], "--", 2) != 0)
        value = *++*words;
    if (flag->value && (!value || !*value))
        return error_input(error, "%s needs a value: %s %s", flag->name, flag->name, flag->value);
    if (flag->value && !flag->repeats && argument_given(arguments, flag->name))
        return error_input(error, "%s is given twice; keep one", flag->name);
    vec_push(&arguments->given, (struct given_flag){flag, value ? value : ""});
    return true;
}

/* `repeating` is a flag that may repeat and has an operand right after its value, or NULL. */
static bool check_operands(const struct arguments *arguments, const struct flag *repeating,
                           struct error *error)
{
    const struct command *command = arguments->command;

    if (arguments->operands.count < command->min_operands)
        return error_input(error, "%s needs %s; see quotasim %s --help", command->name,
                           command->operands, command->name);
    if (arguments->operands.count <= command->max_operands)
        return true;
    error_input(error, "\"%s\" is one word too many: %s takes %s; ",
                arguments->operands.items[command->max_operands], command->name,
                command->operands ? command->operands : "only options");
    if (repeating)
        error_append(error, "write %s before each of its values, or ", repeating->name);
    error_append(error, "see quotasim %s --help", command->name);
    return false;
}

bool arguments_read(struct arguments *arguments, const struct command *command, char *const *words,
                    struct error *error)
{
    const struct flag *repeating = NULL;
    bool reads_flags = true;

    *arguments = (struct arguments){.command = command, .wants_help = asks_for_help(words)};
    if (arguments->wants_help)
        return true;
    for (; *words; words++) {
        if (reads_flags && strcmp(*words, "--") == 0) {
            reads_flags = false;
        } else if (!reads_flags || (*words)[0] != '-' || (*words)[1] == '\0') {
            size_t count = arguments->given.count;

            if (count > 0 && arguments->given.items[count - 1].flag->repeats)
                repeating = arguments->given.items[count - 1].flag;
            vec_push(&arguments->operands, *words);
        } else if (!read_flag(arguments, &words, error)) {
            return false;
        }
    }
    return check_operands(arguments, repeating, error);
}

void arguments_free(struct arguments *arguments)
{
    free(arguments->operands.items);
    free(arguments->given.items);
}

const char *argument_next(const struct arguments *arguments, const char *name, size_t *cursor)
{
    while (*cursor < arguments->given.count) {
        const struct given_flag *given = &arguments->given.items[(*cursor)++];

        if (strcmp(given->flag->name, name) == 0)
            return given->value;
    }
    return NULL;
}

const char *argument_text(const struct arguments *arguments, const char *name)
{
    return argument_next(arguments, name, &(size_t){0});
}

bool argument_given(const struct arguments *arguments, const char *name)
{
    return argument_text(arguments, name) != NULL;
}

bool argument_whole(const struct arguments *arguments, const char *name, int64_t min, int64_t max,
                    int64_t *whole, struct error *error)
{
    const char *text = argument_text(arguments, name);

    return !text || value_whole(text, min, max, whole, error) || argument_error(error, name);
}

bool argument_keyword(const struct arguments *arguments, const char *name, const char *const *words,
                      size_t count, int *index, struct error *error)
{
    const char *text = argument_text(arguments, name);

    return !text || value_keyword(text, words, count, index, error) || argument_error(error, name);
}

bool argument_time(const struct arguments *arguments, const char *name, const struct zone *zone,
                   int64_t start_unix_s, int64_t *time_s, struct error *error)
{
    const char *text = argument_text(arguments, name);
    struct moment moment;

    if (!text)
        return true;
    if (!value_moment(text, zone, &moment, error))
        return argument_error(error, name);
    *time_s = moment_from_start(moment, start_unix_s).from_s;
    return true;
}

bool arguments_exclude(const struct arguments *arguments, const char *name, const char *other,
                       struct error *error)
{
    if (argument_given(arguments, name) && argument_given(arguments, other))
        return error_input(error, "%s and %s do not go together; keep one", name, other);
    return true;
}

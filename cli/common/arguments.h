/* arguments.h - a command line, read against its command's flags.
 *
 * Flags and operands come in any order. A value follows its flag after a space or "=", and "--"
 * ends the flags. All text is borrowed from the command line.
 */
#ifndef CLI_COMMON_ARGUMENTS_H
#define CLI_COMMON_ARGUMENTS_H

#include "base/memory.h"
#include "cli/common/command.h"

struct given_flag {
    const struct flag *flag;
    const char *value; /* "" where it takes none */
};

struct arguments {
    const struct command *command;
    VEC(const char *) operands;
    VEC(struct given_flag) given;
    bool wants_help; /* then nothing else was read */
};

/* `words` ends in NULL. Call arguments_free whether or not this succeeds. */
bool arguments_read(struct arguments *arguments, const struct command *command, char *const *words,
                    struct error *error);
void arguments_free(struct arguments *arguments);

/* Each takes a flag by its name, "--seeds". One that the command lacks was not given. */

bool argument_given(const struct arguments *arguments, const char *name);
/* Its value, or NULL. */
const char *argument_text(const struct arguments *arguments, const char *name);
/* The next value of a flag that repeats, or NULL. Start `*cursor` at 0. */
const char *argument_next(const struct arguments *arguments, const char *name, size_t *cursor);

/* These leave the result alone where the flag was not given, so put the default there first. */
bool argument_whole(const struct arguments *arguments, const char *name, int64_t min, int64_t max,
                    int64_t *whole, struct error *error);
bool argument_keyword(const struct arguments *arguments, const char *name, const char *const *words,
                      size_t count, int *index, struct error *error);
/* A duration or a date, as seconds from `start_unix_s`; negative for a date before it. */
struct zone;
bool argument_time(const struct arguments *arguments, const char *name, const struct zone *zone,
                   int64_t start_unix_s, int64_t *time_s, struct error *error);

/* An error if both flags were given. */
bool arguments_exclude(const struct arguments *arguments, const char *name, const char *other,
                       struct error *error);

/* Put a flag's name before the message of a failure. It is false. */
#define argument_error(error, name) error_input(error, "%s: %s", name, (error)->text)

#endif

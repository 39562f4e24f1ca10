/* command.h - what a command declares. Each has a file of its own, and a line in main.c.
 *
 * main reads the command line against the declaration, answers --help, prints a failure, and turns
 * it into the exit status. It also checks that all of standard output was written.
 */
#ifndef CLI_COMMON_COMMAND_H
#define CLI_COMMON_COMMAND_H

#include <stddef.h>

#include "base/error.h"

struct arguments;

/* A list of flags ends in {0}. */
struct flag {
    const char *name;  /* "--seeds" */
    const char *value; /* "N"; NULL where it takes none */
    const char *help;  /* a phrase, with any default at its end; NULL hides the flag */
    bool repeats;
};

#define MAX_FLAG_LISTS 12
#define ANY_NUMBER SIZE_MAX

struct command {
    const char *name;
    const char *operands; /* "SCENARIO JOB", or NULL */
    size_t min_operands, max_operands;
    const char *summary; /* a phrase of up to 80 columns, for the list of commands */
    const char *details; /* sentences for its own help, or NULL; a line break ends a paragraph */
    const char *example; /* without "quotasim"; one a line, or NULL */
    const struct flag *flags[MAX_FLAG_LISTS];
    /* A goal that was not met is a failure too: error_failed, once the report is printed. */
    bool (*run)(const struct arguments *arguments, struct error *error);
};

/* In the order of the help, and then NULL. */
extern const struct command *const commands[];

#endif

/* examples.h - the scenarios that are built into the program, by name. */
#ifndef CLI_COMMON_EXAMPLES_H
#define CLI_COMMON_EXAMPLES_H

#include "base/arena.h"
#include "base/error.h"

struct example {
    const char *name;  /* its file's, without folder or ending */
    const char *title; /* the first line of its comment */
    const char *text;
    /* These two are NULL unless it is a lab. */
    const char *answer;
    const char *template; /* from which each student's own is made */
};

struct examples {
    struct example *items; /* in order of path, with the labs by number */
    size_t count;
};

struct examples examples_list(struct arena *arena);

/* A lab also goes by its number alone, and by its name without it. An unknown name is an error. */
const struct example *examples_find(const struct examples *examples, const char *name,
                                    struct error *error);

#endif

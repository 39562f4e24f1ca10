/* mutate.h - changes to whole words, values and lines of a text.
 *
 * A change to a few bytes of JSON or YAML is nearly always a syntax error. These changes usually
 * keep the syntax, so they reach the code that reads the values.
 */
#ifndef TESTS_FUZZ_MUTATE_H
#define TESTS_FUZZ_MUTATE_H

#include <stddef.h>

#include "base/random/random.h"

struct fuzz_text {
    char *bytes;
    size_t size, room;
};

/* Make one change. The text stays as it is if the result would not fit in its room. */
void fuzz_mutate(struct fuzz_text *text, struct random *random);

#endif

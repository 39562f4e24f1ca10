/* suggest.h - "did you mean": the known word that a mistyped one is nearest to. */
#ifndef BASE_SUGGEST_H
#define BASE_SUGGEST_H

#include <stddef.h>

#include "base/error.h"

/* Use this if the known words are not in an array. Start from {.typed = text} and offer each word.
 * The struct borrows both of its strings.
 */
struct suggestion {
    const char *typed;
    const char *best; /* NULL while none is near enough; of equals, the first offered */
    size_t distance;
};
void suggestion_offer(struct suggestion *suggestion, const char *word);

/* The nearest of `words`, or NULL. NULL entries are passed over. */
const char *suggest(const char *typed, const char *const *words, size_t count);

/* Add `; did you mean "word"?` to a message, or else `; use a, b or c`. It always returns false, so
 * a caller can write `return error_at(...) || suggest_in_error(...)`.
 */
bool suggest_in_error(struct error *error, const char *typed, const char *const *words,
                      size_t count);

/* Find two names that differ only in letter case or a last full stop, and so may be meant as one.
 */
struct intern;
bool find_twins(const struct intern *names, const char **one, const char **other);
#define TWINS_HINT "\"%s\" and \"%s\" count as two names; spell them alike if they are one"

/* Add `a, b or c` to a message, with `last` for the "or". A long list ends in "and N more". */
void error_append_list(struct error *error, const char *const *words, size_t count,
                       const char *last);
/* Like suggest_in_error, but the known words are the keys of a table. */
bool suggest_name_in_error(struct error *error, const char *typed, const struct intern *names);

/* Add `a, b and c` to a message, where the words are the keys of a table. */
void error_append_names(struct error *error, const struct intern *names);

#endif

/* account.h - the report of an import: what happened to each of a site's settings, and what is
 * wrong with its files.
 *
 * An entry is a sentence and its subjects. Equal sentences make one entry, so a thousand quotas
 * with the same setting take one line. Exports hold secrets: put names and numbers in a sentence,
 * and never the value of a field that is not understood.
 */
#ifndef INPUT_SITE_ACCOUNT_H
#define INPUT_SITE_ACCOUNT_H

#include "base/intern.h"
#include "input/yaml.h"
#include "model/scenario.h"

enum account_kind {
    ACCOUNT_EXACT,
    ACCOUNT_APPROXIMATED, /* the sentence says how */
    ACCOUNT_LEFT_OUT,
    ACCOUNT_READ,    /* what the loader counted in the files */
    ACCOUNT_WARNING, /* the sentence gives the fix, and the subject is usually a file */
    ACCOUNT_KIND_COUNT,
};

enum { ACCOUNT_NAMED_SUBJECTS = 5 };

struct account_entry {
    enum account_kind kind;
    const char *text;
    const char *subjects[ACCOUNT_NAMED_SUBJECTS];
    size_t subject_count; /* including those that are not named */
};

/* All zeroes is an empty account. */
struct account {
    struct intern texts, pairs;
    VEC(struct account_entry) entries;
    struct arena arena;
};

/* `subject` is the quota, job or file that the sentence is about, or NULL. */
__attribute__((format(printf, 4, 5))) void account_add(struct account *account,
                                                       enum account_kind kind, const char *subject,
                                                       const char *format, ...);

/* Name as left out each key of `map` that has a value and is not among `known`, a list that ends in
 * NULL. `prefix` goes before the key, as in "spec.". The values are not shown.
 */
void account_unread_keys(struct account *account, const char *subject, const char *prefix,
                         const struct yaml *map, const char *const *known);

/* The entries in order of kind, as notes for standard error, in `arena`. */
struct note *account_notes(const struct account *account, struct arena *arena);
/* The same as paragraphs for a comment, under a heading for each kind. */
const char *account_paragraphs(const struct account *account, struct arena *arena);

void account_clear(struct account *account);

#endif

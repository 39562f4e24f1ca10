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

/* One copy of an object of a site's configuration. The files may hold several, as when the exports
 * of two days overlap, or a proposed object lies beside the live one. */
struct site_copy {
    const char *kind; /* as in "this quota" */
    const char *id;   /* among those of its kind */
    const char *name, *file;
    const char *version_key; /* a lasting text, or NULL if its kind has no version */
    int64_t version;         /* 0 if it states none */
    uint64_t digest;         /* of its settings */
    bool is_in_every_export; /* so an object with fewer copies than others came or went */
};

/* The copy of an object that is in use. */
struct kept_copy {
    struct site_copy copy;
    size_t count;
    bool others_differ;
};

/* All zeroes is an empty account. */
struct account {
    struct intern texts, pairs, copy_ids;
    VEC(struct account_entry) entries;
    VEC(struct kept_copy) copies; /* by id */
    struct arena arena;
};

/* `subject` is the quota, job or file that the sentence is about, or NULL. */
__attribute__((format(printf, 4, 5))) void account_add(struct account *account,
                                                       enum account_kind kind, const char *subject,
                                                       const char *format, ...);

/* Name as left out each key of `map` that has a value and is not among `known`, a list that ends in
 * NULL. `prefix` goes before the key, as in "spec.". The values are not shown. A `map` that is
 * not a mapping gets a warning.
 */
void account_unread_keys(struct account *account, const char *subject, const char *prefix,
                         const struct yaml *map, const char *const *known);

/* Should this copy be used in place of any earlier one? It should, unless its version is lower. */
bool account_takes_copy(struct account *account, struct site_copy copy);
/* Warn of each object whose copies differ, and say which is used. Call it after the last file. */
void account_note_copies(struct account *account);

/* The entries in order of kind, as notes for standard error, in `arena`. */
struct note *account_notes(const struct account *account, struct arena *arena);
/* The same as paragraphs for a comment, under a heading for each kind. */
const char *account_paragraphs(const struct account *account, struct arena *arena);

void account_clear(struct account *account);

#endif

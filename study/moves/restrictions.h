/* restrictions.h - what a search must leave alone: the paths of `--keep`, and whatever the export
 * to a site cannot carry.
 */
#ifndef STUDY_MOVES_RESTRICTIONS_H
#define STUDY_MOVES_RESTRICTIONS_H

#include "input/site/export.h"
#include "study/simulation.h"

/* A path in two parts, like that of a struct adjustment. */
struct kept_path {
    const char *quota, *key;
};

/* All zeroes restricts nothing. It borrows its text. */
struct restrictions {
    VEC(struct kept_path) kept;
    const struct export_target *target; /* or NULL */
    size_t given_refusals;              /* of the settings that the command line gave */
};

/* It is an error if a path names a quota, a pool or a key that the scenario cannot have. */
bool subject_has_path(const struct subject *subject, const char *path, struct error *error);

/* Fix a path and all that is below it. */
bool restrictions_keep(struct restrictions *restrictions, const struct subject *subject,
                       const struct scenario *scenario, const char *path, struct error *error);
void restrictions_set_target(struct restrictions *restrictions, const struct subject *subject,
                             const struct export_target *target);
void restrictions_free(struct restrictions *restrictions);

/* Would setting this key touch a path that is kept? `quota` is a name, or NULL for none. */
bool restrictions_fix(const struct restrictions *restrictions, const char *quota, const char *key);

/* Can the target carry what the search has changed in a subject? If `refused` is not NULL, it marks
 * by id each quota of `scenario` that has a setting which it cannot. Any thread may call it.
 */
bool restrictions_can_export(const struct restrictions *restrictions, const struct subject *subject,
                             const struct scenario *scenario, bool *refused);

#endif

/* export.h - a scenario's policy as what a site's administrator applies.
 *
 * The settings to export are found in the scenario's YAML, not in the model: those that a variant
 * or --set changes, or with no change, all of the policy. Each one is reported as beyond the target
 * unless the target lists its path. So a key that is added to scenarios is never dropped silently.
 */
#ifndef INPUT_SITE_EXPORT_H
#define INPUT_SITE_EXPORT_H

#include <stdio.h>

#include "base/intern.h"
#include "input/site/site.h"
#include "input/source.h"

/* One value of the YAML. A list, and a size by pool, count as one value. */
struct policy_setting {
    const char *section;      /* the key of the top level */
    const char *owner;        /* the quota, pool or workload that it is in; else NULL */
    const char *key;          /* the rest of its path, which may be "" */
    const char *path;         /* as --set takes it */
    const struct yaml *value; /* NULL if the change removes it, or turns it off */
    const char *refusal;      /* why the target cannot express it; NULL if it can */
};

struct export
{
    const struct export_target *target;
    const struct scenario *base; /* NULL when the whole policy is exported */
    const struct scenario *wanted;
    const struct yaml *tree; /* of `wanted` */
    const struct yaml *site; /* its `site`, if it was imported from such a site; else NULL */
    FILE *out;

    VEC(struct policy_setting) settings;
    VEC(const char *) warnings;
    char *text; /* what the target wrote */
    struct arena arena;
};

struct export_target {
    const char *name;  /* for --to */
    const char *title; /* as its makers spell it */
    /* The paths that `write` carries, in which `*` stands for one name or key, as in
     * "quotas.*.preemption.reclaim.priority". A rule that may be just `on` needs its own path too.
     * "quotas.*.parent" stands for a change that adds, removes or moves a quota. It ends in NULL.
     */
    const char *const *paths;
    /* Write to `out`, and call export_refuse for each value of those paths that it cannot carry. */
    bool (*write)(struct export *export, struct error *error);
};

/* The target with a name, or NULL with an error that lists them. */
const struct export_target *export_target_find(const char *name, struct error *error);

/* Start from an `export` that has only its `target`. Afterwards its `text`, `settings` and
 * `warnings` are valid, until export_free or source_close.
 */
bool export_policy(struct export *export, struct source *source, const struct load_options *change,
                   struct error *error);
size_t export_refusal_count(const struct export *export);
void export_free(struct export *export);

/* For the targets. */

/* Report a setting of a quota, and those below it, as beyond the target. `key` is "" for all of the
 * quota's. `quota` is NULL for another setting, whose key is then its whole path. It is reported
 * even if the YAML does not spell it out, as with a queue that is inherited.
 */
__attribute__((format(printf, 4, 5))) void export_refuse(struct export *export, const char *quota,
                                                         const char *key, const char *format, ...);
/* The same, but only for the settings that the export lists. It says whether there were any. */
bool export_refuse_listed(struct export *export, const char *quota, const char *key,
                          const char *why);
/* Is the root a quota of the file's own, and not one that stands above several, or for none? */
bool export_root_is_written(const struct export *export);
/* Tell the administrator something that does not stop the export. */
__attribute__((format(printf, 2, 3))) void export_warn(struct export *export, const char *format,
                                                       ...);

/* These two are in settings.c. */

/* Add the settings in which the export's tree differs from `base`. If `base` is NULL, add every
 * setting of its policy, which leaves out the hardware, the jobs and the outages.
 */
void export_list_settings(struct export *export, const struct yaml *base);

/* A setting with its path filled in, and no value. */
struct policy_setting policy_setting_make(struct arena *arena, const char *section,
                                          const char *owner, const char *key);

#endif

/* site.h - what a kind of site declares. Each has a folder of its own and a line in registry.c. */
#ifndef INPUT_SITE_SITE_H
#define INPUT_SITE_SITE_H

#include "input/records/records.h"
#include "input/site_format.h"

struct export_target;
struct import;
struct source;

enum { SITE_HEAD_BYTES = 8 * 1024 };

enum claim {
    CLAIM_NONE,
    CLAIM_SHARED, /* the site reads it, but so may another, as with Kubernetes's nodes and pods */
    CLAIM_OWN,    /* only this kind of site exports it */
};

/* Any member but the first two and `import` may be NULL. */
struct site {
    const char *name;  /* as `site.kind` and a `format` spell it */
    const char *title; /* as its makers spell it */
    /* Follows "to export it, " in a message about a file that is missing or not understood. */
    const char *export_hint;

    /* A file is the site's if it claims one of its records, or the first SITE_HEAD_BYTES of its
     * text. */
    const char *const *lists; /* the long lists of its documents, as records.h has them */
    enum claim (*claims_record)(const struct file_record *record);
    enum claim (*claims_text)(const char *head);

    /* Read the files that it claimed, fill in the scenario, and account for every setting. */
    bool (*import)(struct import *import, struct error *error);
    job_history_reader *read_jobs;
    site_readings_reader *read_readings;
    const struct export_target *target; /* two sites may share one */
};

/* The list ends in NULL. */
extern const struct site *const sites[];

/* Give `take` each record of a file. One that was found in a folder is passed over if it is neither
 * JSON nor YAML, or is an answer of Prometheus.
 */
bool site_read_file(const struct site *site, const struct listed_file *file, record_taker *take,
                    void *context, struct error *error);

/* The site that a scenario was imported from, or NULL. */
const struct site *site_of_source(const struct source *source);

#endif

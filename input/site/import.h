/* import.h - a scenario while it is being made from a site's exports, for the sites' importers.
 *
 * `init --from` sorts the files, calls the site's `import`, and then finishes the scenario: it
 * joins any readings to the jobs, makes up workloads if there are none, and loads the result to
 * prove that it runs.
 */
#ifndef INPUT_SITE_IMPORT_H
#define INPUT_SITE_IMPORT_H

#include "input/cluster/pools.h"
#include "input/site/account.h"
#include "input/site/draft.h"
#include "input/site/site.h"

struct import_request {
    const char *const *paths; /* files and folders */
    size_t path_count;
    const char *utilization;        /* a further file of readings, or NULL */
    const char *scenario_path;      /* where the scenario will be saved */
    const char *gpu_resource;       /* the names of accelerators, with commas between; or NULL */
    const struct setting *settings; /* keys for the entry of the job history */
    size_t setting_count;
    void (*warn)(const char *text); /* hears the warnings about jobs that are of no site */
};

/* One quota of the site, in any order. */
struct site_quota {
    const char *id;        /* what the site's other records call it; NULL if that is its name */
    const char *name;      /* as the site has it; import_add_quota makes it unique */
    const char *parent_id; /* NULL or "" for a top-level quota */
    struct place place;    /* where it is defined */
    struct draft *entry;   /* set by import_add_quota: its mapping, which holds its name */
};

struct import {
    const struct import_request *request;
    const struct site *site;
    struct file_list all_files;
    /* These three borrow their paths from `all_files`. */
    struct file_list files;    /* that the site claimed */
    struct file_list tables;   /* job histories in a format of any trace, such as CSV or sacct */
    struct file_list readings; /* utilization in a general format, such as DCGM's */

    struct account account;
    /* The top level. Its keys keep a fixed order, whichever is filled in first. */
    struct draft *scenario;
    struct draft *for_export; /* its `site`, for what an export must take back to the site */
    struct draft *trace;      /* the entry that import_add_trace made, or NULL */
    struct yaml trace_paths;  /* its files, as they are reached from the working folder */
    bool uses_tables;

    struct intern quota_ids, quota_names;
    VEC(struct site_quota) quotas; /* by id */
    struct arena arena;
};

/* Make the scenario for some exports, which the caller frees; NULL on failure. Start from an
 * `import` that has only its `request`. Its account is worth showing even after a failure. Then
 * call import_free.
 */
char *import_scenario(struct import *import, struct error *error);
void import_free(struct import *import);

/* For a message: `opening`, such as "; to export it, ", and then the site's `export_hint`. It is ""
 * if there is none. */
const char *import_hint(struct import *import, const char *opening);

/* The place of an error that is about all the files together, and not about one of them. */
struct place import_place(const struct import *import);

/* Pools. */

/* Write a group of equal nodes into a pool's entry: as the pool's own keys if it is the only group,
 * and otherwise as an item of its `nodes`. CPUs or memory of 0 are left out. */
void import_write_nodes(struct draft *pool, struct node_group group, bool is_only);

/* Quotas. */

/* Add a quota, whose id must be new, and get the mapping for its keys. The texts are copied. */
struct draft *import_add_quota(struct import *import, struct site_quota quota);
/* The quota with an id, or NULL. The pointer lasts until the next quota is added. */
const struct site_quota *import_find_quota(const struct import *import, const char *id);
/* Once all are added, nest them under `quotas`. A parent that is missing, or a cycle, is an error.
 */
bool import_nest_quotas(struct import *import, struct error *error);
/* In place of the above, where there is no configuration: after import_add_trace, give each team of
 * the trace a quota that is sized from its use. `reserved_mgpus` is added to the root.
 */
bool import_quotas_from_use(struct import *import, int64_t reserved_mgpus, struct error *error);

/* Jobs. */

/* Add the workload that refers to the job history, and get it, for keys such as `map`. `format` is
 * the site's name for its own exports, or NULL for tables. Call it once at most.
 */
struct draft *import_add_trace(struct import *import, const struct file_list *files,
                               const char *format);
/* That entry as it stands, with the user's settings and with paths that lead from the working
 * folder, for survey_take or trace_replay. `*path` is its first path. NULL on failure.
 */
const struct yaml *import_trace_entry(struct import *import, const char **path,
                                      struct error *error);
/* Give that entry the readings in some of the site's own files. If there are none of those and no
 * other readings, it warns, and `hint` says how to export some. */
void import_add_readings(struct import *import, const struct file_list *files, const char *hint);
/* Set the scenario's `start` and `measure` to the time that the history covers, in Unix time. It
 * warns if that is too short to judge a policy by.
 */
void import_set_span(struct import *import, struct interval span);

/* Accelerators. */

/* Does a resource, such as nvidia.com/gpu, count as GPUs? `gpu_resource` is the request's. */
bool resource_is_accelerator(const char *resource, const char *gpu_resource);
/* The error for a site with no accelerator. `resources` are those that it has, or NULL. */
bool import_refuse_no_accelerator(const struct import *import, const struct intern *resources,
                                  struct error *error);

#endif

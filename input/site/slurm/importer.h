/* importer.h - what the parts of the Slurm import share. */
#ifndef INPUT_SITE_SLURM_IMPORTER_H
#define INPUT_SITE_SLURM_IMPORTER_H

#include "input/derive/survey.h"
#include "input/site/import.h"
#include "input/site/slurm/entries.h"

#define NOT_SET INT64_C(-1)

struct slurm_node {
    struct slurm_entry *entry;
    uint32_t pool, number; /* `pool` is NO_ID for a node with no GPUs */
    int64_t gpus, cpus, memory_mib;
};

struct slurm_pool {
    const char *name; /* the type of its GPUs */
    uint32_t node_count;
    int64_t gpus;
};

struct slurm_importer {
    struct import *import;
    struct account *account;
    struct slurm_files files;
    struct slurm_entry *settings; /* NULL if no file has any */
    struct trace_survey history;  /* all zeroes if there is none */
    struct draft *scheduler;

    struct intern node_names, pool_names;
    VEC(struct slurm_node) nodes; /* by name */
    VEC(struct slurm_pool) pools; /* by name */
    bool counts_cpus, counts_memory;
    bool enforces_limits, preempts_by_partition;
    struct intern qos_names;

    /* The first bad value. The functions below then go on with their defaults. */
    struct error *error;
    bool has_failed;
};

/* values.c */

/* The field with the first of some keys that the entry has, which then counts as read; or NULL. */
const struct slurm_field *slurm_field(struct slurm_entry *entry, const char *const *keys);
/* The same for a value that is needed in full. It is an error if a narrow column has cut it short.
 */
const struct slurm_field *slurm_whole_field(struct slurm_importer *importer,
                                            struct slurm_entry *entry, const char *const *keys);
/* "" if the entry lacks the key, or has `none`. */
const char *slurm_text(struct slurm_importer *importer, struct slurm_entry *entry, const char *key);
/* These two give NOT_SET for a field that is NULL or unlimited. A time is in Slurm's forms, in
 * which a plain number is minutes. */
int64_t slurm_whole(struct slurm_importer *importer, const struct slurm_field *field);
int64_t slurm_time_s(struct slurm_importer *importer, const struct slurm_field *field);
/* Is a word in a list that has commas between, in any letter case? */
bool slurm_list_has(const char *list, const char *word);
/* Fail with "KEY: VALUE is not ...". */
void slurm_refuse(struct slurm_importer *importer, const struct slurm_field *field,
                  const char *wanted);

/* The items of a field such as "cpu=8,gres/gpu=2", as an entry with the field's place. An item
 * that has no value has "yes". It lasts as long as the files, and is empty if `field` is NULL.
 */
struct slurm_entry *slurm_items(struct slurm_importer *importer, const struct slurm_field *field);
/* An item of a list of resources, with Slurm's K, M, G, T or P. Memory is in MiB. */
int64_t slurm_amount(struct slurm_importer *importer, const struct slurm_field *item);

/* Name as left out each field that has not been read, but for the `harmless` keys, and the values
 * that mean no limit. `prefix` goes before the key.
 */
void slurm_account_unread(struct slurm_importer *importer, const struct slurm_entry *entry,
                          const char *subject, const char *prefix, const char *const *harmless);

/* The steps, in their order. Each but the first reports a failure through `has_failed`. */
bool slurm_import_nodes(struct slurm_importer *importer);
void slurm_import_settings(struct slurm_importer *importer);
void slurm_import_qos(struct slurm_importer *importer);
void slurm_import_partitions(struct slurm_importer *importer);
void slurm_import_accounts(struct slurm_importer *importer);

/* qos.c: the name of a QOS, which is added with no settings if the files lack it. */
const char *slurm_need_qos(struct slurm_importer *importer, const char *name);

#endif

/* importer.h - a PAI site while it is being imported: what the parts of its importer share. */
#ifndef INPUT_SITE_PAI_IMPORTER_H
#define INPUT_SITE_PAI_IMPORTER_H

#include "input/site/account.h"
#include "input/site/draft.h"
#include "input/site/import.h"
#include "input/site/pai/answers.h"

/* The GPUs of one type under one root quota. A root owns its nodes, so roots share no pool. */
struct pai_pool {
    const char *name, *gpu_type;
    uint32_t root;
    int64_t gpu_memory_gb; /* 0 if it is not known */
};

/* What a quota has of one kind of node. */
struct pai_holding {
    const char *key;       /* "Type" or "HyperType"; NULL if the quota names no nodes */
    const char *node_type; /* under that key */
    const char *gpu_type;  /* may be "" */
    int64_t nodes, node_gpus, gpu_memory_gb, mgpus;
    struct host node_host; /* 0 for what no list gives */
    uint32_t pool;         /* NO_ID if it has no GPUs */
};

struct pai_quota {
    const struct yaml *record;
    const char *id, *name;
    uint32_t parent,
        root; /* NO_ID where a parent is missing, and the tree is about to be refused */
    struct pai_holding *holdings;
    uint32_t holding_count;
    int64_t mgpus;
};

struct pai_importer {
    struct import *import;
    struct account *account;
    struct pai_answers answers;
    struct interval span;     /* of the replay, in Unix time */
    struct pai_quota *quotas; /* in the order of the answers' set */
    const uint32_t *quota_order;
    size_t quota_count;
    VEC(struct pai_pool) pools;
};

/* Work out each quota's holdings, and write the pools. It is in hardware.c. */
bool pai_import_hardware(struct pai_importer *importer, struct error *error);

/* Write the pools and the tree, with its rules and what export needs. It is in quotas.c. */
bool pai_import_quotas(struct pai_importer *importer, struct error *error);

/* Write the EAS services. `*mgpus` is the most that they hold together. It is in services.c. */
bool pai_import_services(struct pai_importer *importer, int64_t *mgpus, struct error *error);

/* Say that a file has work in a quota that is not in the tree. */
void pai_warn_of_unknown_quota(struct pai_importer *importer, const char *file, const char *id);

/* A quota's GPUs in one pool. */
int64_t pai_quota_mgpus(const struct pai_quota *quota, uint32_t pool);

/* Write under `key` the pools in which work of a quota may run, and get the first of them. That is
 * the one of `gpu_type` if it has one. `map` may be NULL, and is left alone if there is one pool.
 */
const struct pai_pool *pai_write_pools_of(const struct pai_importer *importer, const char *quota_id,
                                          const char *gpu_type, struct draft *map, const char *key);

/* An EAS service's scheduled scaling, in schedule.c. */

/* Add the answer's lines to `replicas` as its `schedule`, and raise `*most` to their largest size.
 * No key is added if no line can be carried over. `service` is the subject in the account.
 */
bool pai_write_schedule(const struct yaml *cron_scaler, const char *service,
                        struct account *account, struct draft *replicas, int64_t *most,
                        struct error *error);

#endif

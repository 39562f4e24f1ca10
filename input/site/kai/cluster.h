/* cluster.h - a cluster that KAI schedules, as its exports describe it.
 *
 * Run:ai is built on KAI, so the readers of both fill in this one description.
 */
#ifndef INPUT_SITE_KAI_CLUSTER_H
#define INPUT_SITE_KAI_CLUSTER_H

#include "input/file_list.h"
#include "input/site/kai/queue.h"
#include "input/site/kubernetes/nodes.h"

#define KAI_DEFAULT_JOB_PRIORITY 50
#define KAI_LOWEST_UNPREEMPTIBLE_PRIORITY 100

/* Times are Unix times. Whatever is unknown is 0 or NULL. */
struct kai_job {
    const char *name, *id, *namespace, *user, *status;
    const char *pod;   /* the name of its pod, or the part that its pods' names begin with */
    const char *queue; /* the id of a queue, or else of a quota */
    const char *pools; /* the node pools that it asks for, with commas between them */
    struct place place;
    int64_t submit_s, start_s, end_s;
    struct kube_amounts amounts; /* of all its pods together */
    int32_t workers, priority;
    uint8_t module; /* enum module */
    bool is_preemptible;
};

/* What a SchedulingShard says. All zeroes is KAI's default. */
struct kai_shard {
    bool has_no_reclaim, has_no_preemption;
    int64_t half_life_s; /* 0 if past use does not count */
    int64_t preempt_min_s, reclaim_min_s;
};

/* Start with only `account` and `resources.gpu_resource` set. */
struct kai_cluster {
    struct account *account;
    struct kube_resources resources;
    struct kube_nodes nodes;
    struct kai_shard shard; /* all of `shards`, joined */
    struct intern shard_names, queue_ids;
    VEC(struct kai_shard) shards; /* by the id of the name */
    VEC(struct kai_queue) queues; /* by id */
    VEC(struct kai_job) jobs;
    size_t unsized_jobs; /* left out, because their GPUs cannot be counted */
    int64_t exported_s;  /* the last moment of the history */
    /* These two borrow their paths. */
    struct file_list history_files, reading_files;
    struct intern texts;
    struct arena arena;
};

/* A lasting copy of a text that many records share; NULL for "". */
const char *kai_shared_text(struct kai_cluster *cluster, const char *text);

/* Add a queue whose texts last. It replaces an earlier one with the same id. */
void kai_cluster_add_queue(struct kai_cluster *cluster, const struct kai_queue *queue);
/* NULL if there is none, or if `id` is NULL. */
const struct kai_queue *kai_cluster_find_queue(const struct kai_cluster *cluster, const char *id);

/* Read the `quota` (under `quota_key`), `limit` and `overQuotaWeight` of one resource. `unit` is
 * what a 1 in the file stands for. A number that is absent leaves its member as it is.
 */
bool kai_share_read(const struct yaml *map, const char *quota_key, int64_t unit,
                    struct kai_share *share, struct error *error);

/* The share of a GPU that has so much memory, on the named node or else on the node with the
 * smallest GPUs. It is 0 if no node says how much memory its GPUs have.
 */
int64_t kai_memory_mgpus(const struct kai_cluster *cluster, const char *node, int64_t memory_mib);

/* The priority of one of the classes that KAI installs. It returns false for any other name. */
bool kai_builtin_priority(const char *class_name, int32_t *priority);

void kai_cluster_free(struct kai_cluster *cluster);

/* KAI's Queue and SchedulingShard objects, in manifests.c. */

bool kai_read_queue(struct kai_cluster *cluster, const struct yaml *object, struct error *error);
bool kai_read_shard(struct kai_cluster *cluster, const struct yaml *object, struct error *error);

#endif

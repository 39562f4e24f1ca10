/* answers.h - the answers of Run:ai's REST API, read into the description of a KAI cluster. */
#ifndef INPUT_SITE_RUNAI_ANSWERS_H
#define INPUT_SITE_RUNAI_ANSWERS_H

#include "input/site/kai/cluster.h"
#include "input/site/site.h"

#define RUNAI_POOL_LABEL "runai/node-pool"

extern const struct site runai_site;

/* A department or a project becomes one queue for each of its node pools. The queues of a copy
 * that it replaces may remain, with no `pool`. It is in org_units.c. */
bool runai_read_org_unit(struct kai_cluster *cluster, const struct yaml *record, bool is_project,
                         struct error *error);
/* The names in a list, with commas between them; NULL for none. */
const char *runai_join_names(struct kai_cluster *cluster, struct yaml_items names);

/* All zeroes is none. */
struct runai_workloads {
    struct intern ids;
    VEC(struct runai_workload) all; /* by id */
    bool has_deleted;
};

/* These are in workloads.c. Once all are read, the second gives the cluster its jobs. */
bool runai_read_workload(struct runai_workloads *workloads, struct kai_cluster *cluster,
                         const struct yaml *record, struct error *error);
void runai_make_jobs(struct runai_workloads *workloads, struct kai_cluster *cluster);
void runai_workloads_free(struct runai_workloads *workloads);

/* These are in metrics.c. The first gives the workload that an answer is about, or "". */
const char *runai_metrics_subject(const struct yaml *answer, struct arena *arena);
bool runai_metrics_have_utilization(const struct yaml *answer);
site_readings_reader runai_read_readings;

#endif

/* nodes.h - the GPU nodes of a Kubernetes cluster, and the pools that they make. */
#ifndef INPUT_SITE_KUBERNETES_NODES_H
#define INPUT_SITE_KUBERNETES_NODES_H

#include "input/site/account.h"
#include "input/site/draft.h"
#include "input/site/kubernetes/object.h"

struct kube_node {
    const char *name;
    const struct yaml *labels; /* a mapping, which may be empty */
    struct kube_amounts room;  /* its `allocatable`; 0 for a resource that it does not state */
    int64_t gpu_memory_mib;    /* of one GPU; 0 if no label gives it */
    uint32_t pool;             /* for the importer to choose; NO_ID until then */
};

/* All zeroes is none. */
struct kube_nodes {
    struct intern names;
    VEC(struct kube_node) all; /* by the id of the name; a node may have no GPUs */
    struct arena arena;
};

/* Add a Node object. It replaces an earlier one of the same name. */
bool kube_nodes_add(struct kube_nodes *nodes, struct kube_resources *resources,
                    const struct yaml *object, struct account *account, struct error *error);
/* Add a node that another API describes. Its name is copied, and its labels are borrowed. */
void kube_nodes_put(struct kube_nodes *nodes, struct kube_node node, const char *file,
                    struct account *account);
void kube_nodes_free(struct kube_nodes *nodes);

/* The value of a label, or "". */
const char *kube_node_label(const struct kube_node *node, const char *key);

/* The GPUs of the nodes of one pool. */
int64_t kube_nodes_mgpus(const struct kube_nodes *nodes, uint32_t pool);

/* Write into a pool's entry the layout of its nodes, of which at least one has GPUs. Nodes of one
 * size stand together, the largest first. */
void kube_nodes_write(const struct kube_nodes *nodes, uint32_t pool, struct draft *entry);

#endif

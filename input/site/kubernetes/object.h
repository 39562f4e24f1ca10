/* object.h - what all Kubernetes objects have: a kind, metadata, and amounts of resources. */
#ifndef INPUT_SITE_KUBERNETES_OBJECT_H
#define INPUT_SITE_KUBERNETES_OBJECT_H

#include "base/intern.h"
#include "input/records/records.h"
#include "input/site/account.h"
#include "model/host.h"

/* Is a record an object of this kind and API group, in any version? The group of pods and nodes is
 * "". An item of a typed list, such as a PodList, need not state its own kind.
 */
bool kube_is(const struct file_record *record, const char *group, const char *kind);

/* Each of these is "" if the object does not have it. */
const char *kube_name(const struct yaml *object);
const char *kube_namespace(const struct yaml *object);
const char *kube_label(const struct yaml *object, const char *key);
const char *kube_annotation(const struct yaml *object, const char *key);

/* Should an object of the configuration be used in place of any earlier copy of it? The
 * account also gets the unknown keys at its top.
 */
bool kube_takes_copy(struct account *account, const char *kind, const struct yaml *object);
/* Say that objects of this one's kind and API version are not read, if it states a kind. */
void kube_leave_out(struct account *account, const struct yaml *object);

/* Is it a valid name for an object: lower-case letters, digits, "-" and ".", and not too long? */
bool kube_name_is_valid(const char *name);
/* A valid name that is made of the letters and digits of `wanted`; NULL if it has none. */
const char *kube_valid_name(struct arena *arena, const char *wanted, size_t most_bytes);

/* A quantity of 0 or more, such as 8, 500m, 64Gi or 1e3, times `scale`, which is at most a million.
 * `node` may be NULL or null, which leaves the result as it is. The result is at most `max`.
 */
bool kube_quantity(const struct yaml *node, int64_t scale, int64_t max, int64_t *amount,
                   struct error *error);

/* Which resources count as GPUs, and which have been seen. */
struct kube_resources {
    const char *gpu_resource; /* as resource_is_accelerator takes it */
    struct intern names;      /* for import_refuse_no_accelerator; release it with intern_free */
};

struct kube_amounts {
    int64_t mgpus;
    struct host host;
};

/* Read a mapping of resources to quantities, such as a node's `allocatable`. It may be NULL. */
bool kube_amounts_read(struct kube_resources *resources, const struct yaml *map,
                       struct kube_amounts *amounts, struct error *error);

/* What one pod asks for, from the `spec` of a pod or of a pod template. A container's limit stands
 * in for a request that it does not state.
 */
bool kube_pod_requests(struct kube_resources *resources, const struct yaml *spec,
                       struct kube_amounts *amounts, struct error *error);

#endif

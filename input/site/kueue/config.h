/* config.h - Kueue's configuration, as it is read from manifests of v1beta1 or v1beta2. */
#ifndef INPUT_SITE_KUEUE_CONFIG_H
#define INPUT_SITE_KUEUE_CONFIG_H

#include "input/site/import.h"
#include "input/site/kubernetes/nodes.h"
#include "policy/scheduler/kueue/keys.h"

#define KUEUE_GROUP "kueue.x-k8s.io"
#define KUEUE_CONFIG_GROUP "config." KUEUE_GROUP
/* An export writes it on an object whose name in the scenario is not a valid one in Kubernetes. */
#define KUEUE_NAME_ANNOTATION "quotasim/name"

extern const struct site kueue_site;
extern const struct export_target kueue_target;

/* One flavor of a resource group that covers an accelerator. */
struct flavor_quotas {
    const char *flavor;
    const char *accelerator; /* the resource's name */
    struct stated_quota of[RESOURCE_COUNT];
};

/* A ClusterQueue or a Cohort. */
struct kueue_owner {
    const char *name, *parent; /* `parent` is "" if it has none */
    const char *title;         /* its name in the scenario */
    bool is_cohort;
    struct place place;
    int64_t weight_ppm;
    struct queue_policy policy;
    int64_t threshold; /* maxPriorityThreshold, in the site's priorities */
    struct flavor_quotas *flavors;
    uint32_t flavor_count;
    struct draft *kept; /* what only an export needs */
};

struct kueue_flavor {
    const char *name, *title;
    struct draft *spec;
    const char **labels; /* each key of its nodeLabels, and then its value */
    uint32_t label_count;
};

struct local_queue {
    const char *namespace, *name, *cluster_queue;
};

struct priority_class {
    const char *name;
    int64_t value;
    bool is_for_pods;
};

/* Each `intern` gives the places in the list that follows it. Start from one that has `import`. */
struct kueue_config {
    struct import *import;
    struct kube_resources resources;
    struct intern owner_ids;
    VEC(struct kueue_owner) owners;
    struct intern flavor_ids;
    VEC(struct kueue_flavor) flavors;
    struct intern local_ids; /* "namespace/name" */
    VEC(struct local_queue) locals;
    struct intern class_ids;
    VEC(struct priority_class) classes;
    struct kube_nodes nodes;
    bool has_configuration;
    struct kueue_settings settings;
};

enum claim kueue_claims_record(const struct file_record *record);

/* Take a record of any kind. An object replaces an earlier one of its name. */
bool kueue_config_take(struct kueue_config *config, const struct file_record *record,
                       struct error *error);
void kueue_config_free(struct kueue_config *config);

/* The id of a queue or a cohort among the import's quotas. The two kinds may share a name. */
const char *kueue_owner_id(struct arena *arena, const char *name, bool is_cohort);
/* NULL if there is none. The pointer lasts until the next one is put. */
struct kueue_owner *kueue_find_owner(const struct kueue_config *config, const char *name,
                                     bool is_cohort);
void kueue_put_owner(struct kueue_config *config, struct kueue_owner owner);

/* The name that an object has in the scenario. */
const char *kueue_title_of(const struct yaml *object);

/* In owner.c. Read the `spec` of a ClusterQueue or a Cohort. */
bool kueue_read_owner(struct kueue_config *config, const struct yaml *object, bool is_cohort,
                      struct error *error);

#endif

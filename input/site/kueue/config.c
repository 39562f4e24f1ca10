#include "input/site/kueue/config.h"

#include <string.h>

#include "input/records/member.h"

#define MANAGER_CONFIG_KEY "controller_manager_config.yaml"

static bool is_of_kueue(const struct file_record *record)
{
    const struct yaml *owner =
        member(record->node, "apiVersion") || !record->list ? record->node : record->head;
    const char *version = member_text(owner, "apiVersion");

    return strncmp(version, KUEUE_GROUP "/", strlen(KUEUE_GROUP "/")) == 0 ||
           kube_is(record, KUEUE_CONFIG_GROUP, "Configuration");
}

/* Kueue's Configuration as a cluster holds it: as text, in a ConfigMap. */
static const struct yaml *manager_config_of(const struct file_record *record)
{
    const struct yaml *text = yaml_get(member(record->node, "data"), MANAGER_CONFIG_KEY);

    return kube_is(record, "", "ConfigMap") && strstr(member_text(text, ""), KUEUE_CONFIG_GROUP)
               ? text
               : NULL;
}

enum claim kueue_claims_record(const struct file_record *record)
{
    if (is_of_kueue(record) || manager_config_of(record))
        return CLAIM_OWN;
    return kube_is(record, "", "Node") || kube_is(record, "scheduling.k8s.io", "PriorityClass")
               ? CLAIM_SHARED
               : CLAIM_NONE;
}

const char *kueue_title_of(const struct yaml *object)
{
    const char *title = kube_annotation(object, KUEUE_NAME_ANNOTATION);

    return *title ? title : kube_name(object);
}

const char *kueue_owner_id(struct arena *arena, const char *name, bool is_cohort)
{
    return arena_printf(arena, "%s/%s", is_cohort ? "Cohort" : "ClusterQueue", name);
}

struct kueue_owner *kueue_find_owner(const struct kueue_config *config, const char *name,
                                     bool is_cohort)
{
    const char *key = kueue_owner_id(&config->import->arena, name, is_cohort);
    uint32_t id = intern_find_text(&config->owner_ids, key);

    return id == NO_ID ? NULL : &config->owners.items[id];
}

/* Set the item that a key stands for, in a list that goes with an `intern`. */
#define PUT(ids, list, key, ...)                                                                   \
    do {                                                                                           \
        uint32_t place = intern_add_text(ids, key);                                                \
                                                                                                   \
        (list)->count += place == (list)->count;                                                   \
        vec_reserve(list, (list)->count);                                                          \
        (list)->items[place] = (__VA_ARGS__);                                                      \
    } while (0)

void kueue_put_owner(struct kueue_config *config, struct kueue_owner owner)
{
    const char *key = kueue_owner_id(&config->import->arena, owner.name, owner.is_cohort);

    PUT(&config->owner_ids, &config->owners, key, owner);
}

static void read_flavor(struct kueue_config *config, const struct yaml *object)
{
    const char *const *kept = WORDS("nodeLabels", "nodeTaints", "tolerations", "topologyName");
    struct arena *arena = &config->import->arena;
    const struct yaml *spec = member(object, "spec"), *labels = member(spec, "nodeLabels");
    struct kueue_flavor flavor = {arena_string(arena, kube_name(object)),
                                  arena_string(arena, kueue_title_of(object)), draft_create(arena),
                                  NULL, labels && labels->kind == YAML_MAP ? labels->count : 0};

    flavor.labels = arena_alloc(arena, 2 * (size_t)flavor.label_count, sizeof *flavor.labels);
    for (size_t i = 0; i < flavor.label_count; i++) {
        flavor.labels[2 * i] = arena_string(arena, labels->items[i].key);
        flavor.labels[2 * i + 1] = arena_string(arena, member_text(&labels->items[i], ""));
    }
    for (; *kept; kept++)
        if (member(spec, *kept))
            draft_copy(flavor.spec, *kept, member(spec, *kept));
    account_unread_keys(&config->import->account, flavor.name, "a flavor's ", spec,
                        WORDS("nodeLabels", "tolerations"));
    PUT(&config->flavor_ids, &config->flavors, flavor.name, flavor);
}

static void read_local_queue(struct kueue_config *config, const struct yaml *object)
{
    struct arena *arena = &config->import->arena;
    const char *stop = member_text(object, "spec.stopPolicy");
    struct local_queue local = {arena_string(arena, kube_namespace(object)),
                                arena_string(arena, kube_name(object)),
                                arena_string(arena, member_text(object, "spec.clusterQueue"))};
    const char *key = arena_printf(arena, "%s/%s", local.namespace, local.name);

    account_unread_keys(
        &config->import->account, key, "a LocalQueue's ", member(object, "spec"),
        WORDS("clusterQueue", *stop && strcmp(stop, "None") != 0 ? "" : "stopPolicy"));
    PUT(&config->local_ids, &config->locals, key, local);
}

static bool read_class(struct kueue_config *config, const struct yaml *object, bool is_for_pods,
                       struct error *error)
{
    struct priority_class class = {arena_string(&config->import->arena, kube_name(object)), 0,
                                   is_for_pods};

    if (!member_whole(object, "value", INT32_MIN, INT32_MAX, &class.value, error))
        return false;

    uint32_t known = intern_find_text(&config->class_ids, class.name);
    if (!is_for_pods || known == NO_ID || config->classes.items[known].is_for_pods)
        PUT(&config->class_ids, &config->classes, class.name, class);
    return true;
}

static bool read_strategies(const struct yaml *node, enum strategies *strategies,
                            struct error *error)
{
    struct yaml_items list = yaml_as_list(node);
    const char *first = list.count > 0 ? member_text(&list.items[0], "") : "";
    const char *last = list.count > 0 ? member_text(&list.items[list.count - 1], "") : "";
    bool has_final = strcmp(first, "LessThanOrEqualToFinalShare") == 0;
    bool has_initial = strcmp(last, "LessThanInitialShare") == 0;

    *strategies = has_final == has_initial ? STRATEGIES_BOTH
                  : has_final              ? STRATEGIES_FINAL_SHARE
                                           : STRATEGIES_INITIAL_SHARE;
    return list.count == (uint32_t)has_final + (uint32_t)has_initial ||
           member_refuse(node,
                         "LessThanOrEqualToFinalShare, LessThanInitialShare, or both in that order",
                         error);
}

/* In v1beta1, fair sharing has a switch. In v1beta2 it is on if it is there. */
static bool read_configuration(struct kueue_config *config, const struct yaml *object,
                               struct error *error)
{
    const struct yaml *fair = member(object, "fairSharing");

    account_takes_copy(&config->import->account,
                       (struct site_copy){.kind = "setting",
                                          .id = "fairSharing",
                                          .name = "fairSharing",
                                          .file = object->place.file,
                                          .digest = member_digest(fair) + (fair != NULL)});
    config->has_configuration = true;
    config->settings.is_fair = fair && !strstr(member_text(object, "apiVersion"), "v1beta1");
    account_unread_keys(&config->import->account, NULL, "the Configuration's ", object,
                        WORDS("apiVersion", "kind", "metadata", "fairSharing", "namespace",
                              "health", "metrics", "webhook", "leaderElection", "controller",
                              "clientConnection", "internalCertManagement", "pprofBindAddress",
                              "integrations", "manageJobsWithoutQueueName",
                              "managedJobsNamespaceSelector", "objectRetentionPolicies", "tls"));
    account_unread_keys(&config->import->account, NULL, "the Configuration's fairSharing.", fair,
                        WORDS("enable", "preemptionStrategies"));
    return member_bool(fair, "enable", &config->settings.is_fair, error) &&
           read_strategies(member(fair, "preemptionStrategies"), &config->settings.strategies,
                           error);
}

/* The parser's own message could quote the text, so it is not shown. */
static bool read_manager_config(struct kueue_config *config, const struct yaml *text,
                                struct error *error)
{
    const char *label =
        arena_printf(&config->import->arena, "%s:%u", text->place.file, text->place.line);
    const struct yaml *object = yaml_read_value(label, text->text, &config->import->arena, error);

    return object && object->kind == YAML_MAP
               ? read_configuration(config, object, error)
               : member_refuse(text, "Kueue's Configuration in YAML", error);
}

/* The kind of an object that configures Kueue, or NULL. */
static const char *configuring_kind(const struct file_record *record)
{
    static const char *const kinds[] = {"ClusterQueue", "Cohort", "ResourceFlavor", "LocalQueue",
                                        "WorkloadPriorityClass"};

    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kube_is(record, KUEUE_GROUP, kinds[i]))
            return kinds[i];
    return kube_is(record, "scheduling.k8s.io", "PriorityClass") ? "PriorityClass" : NULL;
}

static bool read_object(struct kueue_config *config, const char *kind, const struct yaml *object,
                        struct error *error)
{
    if (!kube_takes_copy(&config->import->account, kind, object))
        return true;
    if (strstr(kind, "PriorityClass"))
        return read_class(config, object, strcmp(kind, "PriorityClass") == 0, error);
    if (strcmp(kind, "ResourceFlavor") == 0)
        read_flavor(config, object);
    else if (strcmp(kind, "LocalQueue") == 0)
        read_local_queue(config, object);
    else
        return kueue_read_owner(config, object, strcmp(kind, "Cohort") == 0, error);
    return true;
}

bool kueue_config_take(struct kueue_config *config, const struct file_record *record,
                       struct error *error)
{
    const struct yaml *object = record->node;
    const char *kind = configuring_kind(record);

    if (kube_is(record, KUEUE_CONFIG_GROUP, "Configuration"))
        return read_configuration(config, object, error);
    if (manager_config_of(record))
        return read_manager_config(config, manager_config_of(record), error);
    if (yaml_get(object, "items"))
        return true;
    if (kueue_claims_record(record) == CLAIM_NONE) {
        kube_leave_out(&config->import->account, object);
        return true;
    }
    if (!*kube_name(object))
        return error_at(error, object->place, "this object has no metadata.name; give it one");
    if (kind)
        return read_object(config, kind, object, error);
    if (kube_is(record, "", "Node"))
        return kube_nodes_add(&config->nodes, &config->resources, object, &config->import->account,
                              error);
    account_add(&config->import->account, ACCOUNT_LEFT_OUT, kube_name(object),
                "objects of the kind %.40s", member_text(object, "kind"));
    return true;
}

void kueue_config_free(struct kueue_config *config)
{
    intern_free(&config->resources.names);
    intern_free(&config->owner_ids);
    intern_free(&config->flavor_ids);
    intern_free(&config->local_ids);
    intern_free(&config->class_ids);
    free(config->owners.items);
    free(config->flavors.items);
    free(config->locals.items);
    free(config->classes.items);
    kube_nodes_free(&config->nodes);
}

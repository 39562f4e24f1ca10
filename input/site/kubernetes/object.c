#include "input/site/kubernetes/object.h"

#include "base/parse/scan.h"
#include "input/host.h"
#include "input/records/member.h"
#include "input/site/import.h"

enum { MOST_NAME_BYTES = 253 };

static bool is_in_group(const char *api_version, const char *group)
{
    const char *slash = strchr(api_version, '/');
    size_t length = slash ? (size_t)(slash - api_version) : 0;

    return *api_version && length == strlen(group) && strncmp(api_version, group, length) == 0;
}

bool kube_is(const struct file_record *record, const char *group, const char *kind)
{
    bool is_stated = member(record->node, "kind") != NULL;
    const struct yaml *owner = is_stated || !record->list ? record->node : record->head;
    const char *stated = member_text(owner, "kind");
    size_t length = strlen(kind);

    return strncmp(stated, kind, length) == 0 &&
           strcmp(stated + length, is_stated ? "" : "List") == 0 &&
           is_in_group(member_text(owner, "apiVersion"), group);
}

const char *kube_name(const struct yaml *object)
{
    return member_text(object, "metadata.name");
}

const char *kube_namespace(const struct yaml *object)
{
    return member_text(object, "metadata.namespace");
}

const char *kube_label(const struct yaml *object, const char *key)
{
    return member_text(yaml_get(member(object, "metadata.labels"), key), "");
}

const char *kube_annotation(const struct yaml *object, const char *key)
{
    return member_text(yaml_get(member(object, "metadata.annotations"), key), "");
}

bool kube_takes_copy(struct account *account, const char *kind, const struct yaml *object)
{
    /* Kubernetes ignores the namespace of the other kinds, which belong to the whole cluster. */
    const char *scope = strcmp(kind, "LocalQueue") == 0 ? kube_namespace(object) : "";
    char name[2 * MOST_NAME_BYTES];
    struct site_copy copy = {.kind = kind,
                             .id = name,
                             .name = name,
                             .file = object->place.file,
                             .version_key = "metadata.generation",
                             .digest = member_digest(member(object, "spec")) +
                                       member_digest(member(object, "value")) +
                                       member_digest(member(object, "metadata.labels"))};
    struct error complaint;

    snprintf(name, sizeof name, "%s%s%s", scope, *scope ? "/" : "", kube_name(object));
    if (!member_whole(object, copy.version_key, 0, INT64_MAX / 2, &copy.version, &complaint))
        account_add(account, ACCOUNT_WARNING, NULL, "%s", complaint.text);
    account_unread_keys(account, name, "the key ", object,
                        WORDS("apiVersion", "kind", "metadata", "spec", "status", "value",
                              "description", "globalDefault", "preemptionPolicy"));
    return account_takes_copy(account, copy);
}

void kube_leave_out(struct account *account, const struct yaml *object)
{
    if (*member_text(object, "kind"))
        account_add(account, ACCOUNT_LEFT_OUT, NULL, "objects of the kind %.60s in %.60s",
                    member_text(object, "kind"), member_text(object, "apiVersion"));
}

bool kube_name_is_valid(const char *name)
{
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-.");

    return length > 0 && length <= MOST_NAME_BYTES && !name[length] && !strchr("-.", name[0]) &&
           !strchr("-.", name[length - 1]) && !strstr(name, "..") && !strstr(name, ".-") &&
           !strstr(name, "-.");
}

const char *kube_valid_name(struct arena *arena, const char *wanted, size_t most_bytes)
{
    char *name = arena_alloc(arena, most_bytes + 1, 1);
    size_t length = 0;

    for (const char *at = wanted; *at && length < most_bytes; at++)
        if (is_letter(*at) || is_digit(*at))
            name[length++] = to_lower(*at);
        else if (length > 0 && name[length - 1] != '-')
            name[length++] = '-';
    if (length > 0 && name[length - 1] == '-')
        name[length - 1] = '\0';
    return length > 0 ? name : NULL;
}

/* Apply a suffix such as "m" or "Gi". It returns false for one that Kubernetes does not have. */
static bool apply_suffix(const char *suffix, struct decimal *number, int *binary_shift)
{
    static const char decimal_suffixes[] = "num kMGTPE", binary_suffixes[] = "KMGTPE";
    const char *decimal = strchr(decimal_suffixes, *suffix);
    const char *binary = strchr(binary_suffixes, *suffix);

    if (!*suffix)
        return true;
    if (decimal && !suffix[1])
        number->exponent += 3 * (int)(decimal - strchr(decimal_suffixes, ' '));
    else if (binary && strcmp(suffix + 1, "i") == 0)
        *binary_shift = 10 * (int)(binary - binary_suffixes + 1);
    else
        return false;
    return true;
}

bool kube_quantity(const struct yaml *node, int64_t scale, int64_t max, int64_t *amount,
                   struct error *error)
{
    const char *text = member_text(node, "");
    struct decimal number;
    int shift = 0;

    if (!member(node, ""))
        return true;
    if (!take_decimal(&text, &number) || (number.is_negative && number.digits > 0) ||
        !apply_suffix(text, &number, &shift))
        return member_refuse(node, "a quantity such as 8, 500m or 64Gi", error);

    bool scale_fits = scale <= INT64_MAX >> shift;
    int128 value = decimal_times(number, scale_fits ? scale << shift : INT64_MAX);
    *amount = value > max ? max : (int64_t)value;
    return true;
}

static bool add_amount(struct kube_resources *resources, const struct yaml *node,
                       struct kube_amounts *amounts, struct error *error)
{
    int64_t amount = 0, *sum = &amounts->mgpus, scale = GPU_MGPUS, max = MAX_GPUS * GPU_MGPUS;

    intern_add_text(&resources->names, node->key);
    if (resource_is_accelerator(node->key, resources->gpu_resource)) {
        /* The values above are those for GPUs. */
    } else if (strcmp(node->key, "cpu") == 0) {
        sum = &amounts->host.microcpus;
        scale = CPU_MICROCPUS;
        max = MAX_CPUS * CPU_MICROCPUS;
    } else if (strcmp(node->key, "memory") == 0) {
        sum = &amounts->host.memory_bytes;
        scale = 1;
        max = MAX_MEMORY_BYTES;
    } else {
        return true;
    }
    if (!kube_quantity(node, scale, max, &amount, error))
        return false;
    *sum = min64(*sum + amount, max);
    return true;
}

/* Add the amounts of `map`, except for the resources that `overriding` has. Either may be NULL. */
static bool add_amounts(struct kube_resources *resources, const struct yaml *map,
                        const struct yaml *overriding, struct kube_amounts *amounts,
                        struct error *error)
{
    if (map && map->kind != YAML_MAP)
        return member_refuse(map, "a mapping of resources to quantities", error);
    for (uint32_t i = 0; map && i < map->count; i++)
        if (!yaml_get(overriding, map->items[i].key) &&
            !add_amount(resources, &map->items[i], amounts, error))
            return false;
    return true;
}

bool kube_amounts_read(struct kube_resources *resources, const struct yaml *map,
                       struct kube_amounts *amounts, struct error *error)
{
    *amounts = (struct kube_amounts){0};
    return add_amounts(resources, map, NULL, amounts, error);
}

static bool add_container(struct kube_resources *resources, const struct yaml *container,
                          struct kube_amounts *amounts, struct error *error)
{
    const struct yaml *requests = member(container, "resources.requests");

    return add_amounts(resources, requests, NULL, amounts, error) &&
           add_amounts(resources, member(container, "resources.limits"), requests, amounts, error);
}

static void raise_to(struct kube_amounts *amounts, struct kube_amounts other)
{
    amounts->mgpus = max64(amounts->mgpus, other.mgpus);
    amounts->host.microcpus = max64(amounts->host.microcpus, other.host.microcpus);
    amounts->host.memory_bytes = max64(amounts->host.memory_bytes, other.host.memory_bytes);
}

/* Init containers run one after another, before the others. A sidecar is an init container that
 * keeps running beside all that start after it.
 */
bool kube_pod_requests(struct kube_resources *resources, const struct yaml *spec,
                       struct kube_amounts *amounts, struct error *error)
{
    struct yaml_items initial = member_items(spec, "initContainers");
    struct yaml_items containers = member_items(spec, "containers");
    struct kube_amounts peak = {0};

    *amounts = (struct kube_amounts){0};
    for (uint32_t i = 0; i < initial.count; i++) {
        struct kube_amounts during = *amounts;

        if (!add_container(resources, &initial.items[i], &during, error))
            return false;
        raise_to(&peak, during);
        if (member_is(&initial.items[i], "restartPolicy", "Always"))
            *amounts = during;
    }
    for (uint32_t i = 0; i < containers.count; i++)
        if (!add_container(resources, &containers.items[i], amounts, error))
            return false;
    raise_to(amounts, peak);
    return add_amounts(resources, member(spec, "overhead"), NULL, amounts, error);
}

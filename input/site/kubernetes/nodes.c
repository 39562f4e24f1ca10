#include "input/site/kubernetes/nodes.h"

#include <inttypes.h>
#include <string.h>

#include "input/records/member.h"
#include "input/site/import.h"

static const struct yaml *copy_labels(struct arena *arena, const struct yaml *labels)
{
    uint32_t count = labels && labels->kind == YAML_MAP ? labels->count : 0;
    struct yaml *items = arena_alloc(arena, count, sizeof *items);
    struct yaml map = {.key = "labels", .items = items, .count = count, .kind = YAML_MAP};

    for (uint32_t i = 0; i < count; i++)
        items[i] = (struct yaml){.key = arena_string(arena, labels->items[i].key),
                                 .text = arena_string(arena, member_text(&labels->items[i], "")),
                                 .is_quoted = true};
    return arena_copy(arena, &map, 1, sizeof map);
}

static bool is_out_of_service(const struct yaml *object)
{
    struct yaml_items conditions = member_items(object, "status.conditions");

    for (uint32_t i = 0; i < conditions.count; i++)
        if (member_is(&conditions.items[i], "type", "Ready") &&
            strcasecmp(member_text(&conditions.items[i], "status"), "True") != 0)
            return true;
    return strcasecmp(member_text(object, "spec.unschedulable"), "true") == 0;
}

void kube_nodes_put(struct kube_nodes *nodes, struct kube_node node, const char *file,
                    struct account *account)
{
    uint32_t id = intern_add_text(&nodes->names, node.name);

    account_takes_copy(account, (struct site_copy){.kind = "node",
                                                   .id = node.name,
                                                   .name = node.name,
                                                   .file = file,
                                                   .digest = (uint64_t)node.room.mgpus,
                                                   .is_in_every_export = node.room.mgpus > 0});
    node.name = nodes->names.keys.items[id].bytes;
    if (id == nodes->all.count)
        vec_push(&nodes->all, node);
    nodes->all.items[id] = node;
}

bool kube_nodes_add(struct kube_nodes *nodes, struct kube_resources *resources,
                    const struct yaml *object, struct account *account, struct error *error)
{
    const struct yaml *room = member(object, "status.allocatable");
    struct kube_node node = {.name = kube_name(object),
                             .labels =
                                 copy_labels(&nodes->arena, member(object, "metadata.labels")),
                             .pool = NO_ID};

    room = room ? room : member(object, "status.capacity");
    if (!kube_amounts_read(resources, room, &node.room, error))
        return false;
    if (node.room.mgpus % GPU_MGPUS != 0 || node.room.mgpus > MAX_NODE_GPUS * GPU_MGPUS)
        return member_refuse(room, "a possible number of GPUs for one node", error);
    if (!value_whole(kube_node_label(&node, "nvidia.com/gpu.memory"), 1, MAX_MEMORY_BYTES >> 20,
                     &node.gpu_memory_mib, error))
        node.gpu_memory_mib = 0;
    if (node.room.mgpus > 0 && is_out_of_service(object))
        account_add(account, ACCOUNT_APPROXIMATED, node.name,
                    "a node that was cordoned or not Ready at the export counts as working");
    kube_nodes_put(nodes, node, object->place.file, account);
    return true;
}

void kube_nodes_free(struct kube_nodes *nodes)
{
    intern_free(&nodes->names);
    free(nodes->all.items);
    arena_free(&nodes->arena);
}

const char *kube_node_label(const struct kube_node *node, const char *key)
{
    return member_text(yaml_get(node->labels, key), "");
}

int64_t kube_nodes_mgpus(const struct kube_nodes *nodes, uint32_t pool)
{
    int64_t mgpus = 0;

    for (size_t i = 0; i < nodes->all.count; i++)
        mgpus += nodes->all.items[i].pool == pool ? nodes->all.items[i].room.mgpus : 0;
    return mgpus;
}

static int compare_rooms(const void *left, const void *right)
{
    const struct kube_amounts *a = left, *b = right;

    if (a->mgpus != b->mgpus)
        return a->mgpus > b->mgpus ? -1 : 1;
    if (a->host.microcpus != b->host.microcpus)
        return a->host.microcpus > b->host.microcpus ? -1 : 1;
    return (a->host.memory_bytes < b->host.memory_bytes) -
           (a->host.memory_bytes > b->host.memory_bytes);
}

void kube_nodes_write(const struct kube_nodes *nodes, uint32_t pool, struct draft *entry)
{
    struct kube_amounts *rooms = memory_zeroed(nodes->all.count, sizeof *rooms);
    int64_t gpu_memory_mib = 0;
    size_t count = 0;

    for (size_t i = 0; i < nodes->all.count; i++) {
        const struct kube_node *node = &nodes->all.items[i];

        if (node->pool != pool || node->room.mgpus == 0)
            continue;
        gpu_memory_mib =
            count == 0 || node->gpu_memory_mib == gpu_memory_mib ? node->gpu_memory_mib : 0;
        rooms[count++] = node->room;
    }
    qsort(rooms, count, sizeof *rooms, compare_rooms);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_rooms(&rooms[first], &rooms[end]) == 0)
            end++;
        import_write_nodes(entry,
                           (struct node_group){(int64_t)(end - first),
                                               rooms[first].mgpus / GPU_MGPUS, rooms[first].host},
                           end - first == count);
    }
    if (gpu_memory_mib > 0)
        draft_bytes(entry, "gpu_memory", gpu_memory_mib << 20);
    free(rooms);
}

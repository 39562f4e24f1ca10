/* The accelerators and the nodes of an import. */
#include <string.h>

#include "base/suggest.h"
#include "input/site/import.h"

bool resource_is_accelerator(const char *resource, const char *gpu_resource)
{
    static const char *const kinds[] = {"gpu", "tpu", "npu", "neuron", "gaudi"};
    const char *slash = strrchr(resource, '/');
    size_t length = strlen(resource);

    for (const char *name = gpu_resource; name; name = strchr(name, ',')) {
        name += *name == ',';
        if (strncmp(name, resource, length) == 0 && (!name[length] || name[length] == ','))
            return true;
    }
    return !gpu_resource &&
           value_find_word(slash ? slash + 1 : resource, kinds, COUNT_OF(kinds)) >= 0;
}

bool import_refuse_no_accelerator(const struct import *import, const struct intern *resources,
                                  struct error *error)
{
    const char *named = import->request->gpu_resource;
    size_t count = resources ? resources->keys.count : 0;

    (void)error_at(error, import_place(import),
                   "this %s site has no %s%s, so there is nothing to simulate", import->site->title,
                   named ? "resource named " : "GPUs or other accelerators", named ? named : "");
    if (count == 0) {
        error_append(error, "; export a site that has some");
        return false;
    }

    error_append(error, ". Its resources are ");
    error_append_names(error, resources);
    error_append(error, "; if one of them is an accelerator, name it with --gpu-resource NAME");
    return false;
}

void import_write_nodes(struct draft *pool, struct node_group group, bool is_only)
{
    struct draft *map = is_only ? pool : draft_row(pool, "nodes");

    draft_whole(map, is_only ? "nodes" : "count", group.count);
    draft_whole(map, is_only ? "gpus_per_node" : "gpus", group.gpus);
    if (group.host.microcpus > 0)
        draft_cpus(map, is_only ? "cpus_per_node" : "cpus", group.host.microcpus);
    if (group.host.memory_bytes > 0)
        draft_bytes(map, is_only ? "memory_per_node" : "memory", group.host.memory_bytes);
}

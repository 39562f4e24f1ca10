#include "policy/scheduler/kueue/feasibility.h"

#define GIB (INT64_C(1) << 30)

static void note_most(const struct forest *forest, int64_t *most_mgpus)
{
    for (uint32_t id = 0; id < forest->node_count; id++)
        for (uint32_t flavor = 0; flavor < forest->scenario->pool_count; flavor++, most_mgpus++)
            *most_mgpus =
                max64(*most_mgpus, node_cell(&forest->nodes[id], flavor, RESOURCE_GPU)->most);
}

const int64_t *kueue_find_most_mgpus(struct kueue_cache *cache)
{
    const struct scenario *scenario = cache->cluster->scenario;
    const struct resize *resizes = scenario->changes.resizes;
    size_t count = scenario->changes.resize_count;
    int64_t *most_mgpus = arena_alloc(
        &cache->arena, (size_t)cache->forest.node_count * scenario->pool_count, sizeof *most_mgpus);

    if (count == 0 || resizes[0].at_s > 0)
        note_most(&cache->forest, most_mgpus);
    if (count == 0)
        return most_mgpus;

    struct arena arena = {0};
    struct forest later = forest_make(scenario, &arena);
    for (size_t i = 0; i < count; i++) {
        forest_resize(&later, resizes[i].quota, resizes[i].pool, resizes[i].size_mgpus);
        if (i + 1 == count || resizes[i + 1].at_s > resizes[i].at_s) {
            forest_settle(&later);
            note_most(&later, most_mgpus);
        }
    }
    arena_free(&arena);
    return most_mgpus;
}

struct resource_words kueue_resource_words(size_t resource, int64_t amount)
{
    static const int64_t units[] = {GPU_MGPUS, CPU_MICROCPUS, GIB};
    static const char *const names[] = {"GPU", "CPU", "GiB of memory"};
    struct resource_words words;

    snprintf(words.text, sizeof words.text, "%.9g %s%s", (double)amount / (double)units[resource],
             names[resource], resource == RESOURCE_MEMORY || amount == units[resource] ? "" : "s");
    return words;
}

static const char *describe_shortage(struct kueue_cache *cache, const struct quota_node *queue,
                                     const struct flavor_request *request, size_t resource,
                                     int64_t most)
{
    const struct scenario *scenario = cache->cluster->scenario;
    const char *also =
        resource == RESOURCE_GPU
            ? ""
            : arena_printf(&cache->arena, "%s, but ",
                           kueue_resource_words(resource, request->amounts[resource]).text);

    return arena_printf(&cache->arena, "%squeue %s can have at most %s of flavor %s", also,
                        scenario->quotas[queue->quota].name,
                        kueue_resource_words(resource, most).text,
                        scenario->pools[request->flavor].name);
}

bool kueue_can_ever_run(struct kueue_cache *cache, const int64_t *most_mgpus,
                        const struct job_state *job, uint32_t demand, struct rejection *why)
{
    const struct scenario *scenario = cache->cluster->scenario;
    const struct job_shape *shape = cache_shape_of(cache, job);
    const struct quota_node *node = shape->queue->node;
    uint32_t flavor = scenario->demands[demand].pool;
    const struct flavor_option *option = shape_option(shape, flavor);
    int64_t limit_mgpus = option ? most_mgpus[(size_t)node->id * scenario->pool_count + flavor] : 0;

    if (why) {
        why->quota = node->quota;
        why->limit_mgpus = limit_mgpus;
    }
    if (!option) {
        if (why)
            why->cause =
                arena_printf(&cache->arena, "queue %s has no flavor %s",
                             scenario->quotas[node->quota].name, scenario->pools[flavor].name);
        return false;
    }
    for_each_bit (resource, option->request.cells) {
        int64_t most =
            resource == RESOURCE_GPU ? limit_mgpus : node_cell(node, flavor, resource)->most;

        if (option->request.amounts[resource] <= most)
            continue;
        if (why)
            why->cause = describe_shortage(cache, node, &option->request, resource, most);
        return false;
    }
    return true;
}

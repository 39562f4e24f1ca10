#include "input/site/kai/cluster.h"

#include <math.h>
#include <string.h>

#include "input/records/member.h"

#define MOST_AMOUNT 1e15

const char *kai_shared_text(struct kai_cluster *cluster, const char *text)
{
    return *text ? intern_copy(&cluster->texts, text) : NULL;
}

void kai_cluster_add_queue(struct kai_cluster *cluster, const struct kai_queue *queue)
{
    uint32_t id = intern_add_text(&cluster->queue_ids, queue->id);

    if (id == cluster->queues.count)
        vec_push(&cluster->queues, *queue);
    cluster->queues.items[id] = *queue;
}

const struct kai_queue *kai_cluster_find_queue(const struct kai_cluster *cluster, const char *id)
{
    uint32_t index = id ? intern_find_text(&cluster->queue_ids, id) : NO_ID;

    return index == NO_ID ? NULL : &cluster->queues.items[index];
}

static bool read_amount(const struct yaml *node, int64_t unit, int64_t *amount, struct error *error)
{
    double number;

    if (!node)
        return true;
    if (!value_real(member_text(node, ""), &number, error) ||
        (number < 0 && number != KAI_UNLIMITED))
        return member_refuse(node, "a number of 0 or more, or -1 for unlimited", error);
    *amount = number < 0 ? KAI_UNLIMITED : llround(fmin(number * (double)unit, MOST_AMOUNT));
    return true;
}

bool kai_share_read(const struct yaml *map, const char *quota_key, int64_t unit,
                    struct kai_share *share, struct error *error)
{
    const struct yaml *weight = member(map, "overQuotaWeight");

    if (map && map->kind != YAML_MAP)
        return member_refuse(map, "a mapping with a quota, a limit and a weight", error);
    if (weight && !value_scaled(member_text(weight, ""), PPM, KAI_MOST_WEIGHT_PPM / PPM,
                                &share->weight_ppm, error))
        return member_refuse(weight, "a number from 0 to 1,000,000", error);
    return read_amount(member(map, quota_key), unit, &share->quota, error) &&
           read_amount(member(map, "limit"), unit, &share->limit, error);
}

/* KAI rounds such a share up to a hundredth of a GPU. */
int64_t kai_memory_mgpus(const struct kai_cluster *cluster, const char *node, int64_t memory_mib)
{
    const struct kube_nodes *nodes = &cluster->nodes;
    uint32_t id = node ? intern_find_text(&nodes->names, node) : NO_ID;
    int64_t gpu_mib = id == NO_ID ? 0 : nodes->all.items[id].gpu_memory_mib;

    for (size_t i = 0, count = gpu_mib ? 0 : nodes->all.count; i < count; i++) {
        int64_t other_mib = nodes->all.items[i].gpu_memory_mib;

        if (other_mib > 0 && (gpu_mib == 0 || other_mib < gpu_mib))
            gpu_mib = other_mib;
    }
    return gpu_mib ? min64(divide_up(memory_mib * 100, gpu_mib), 100) * (GPU_MGPUS / 100) : 0;
}

bool kai_builtin_priority(const char *class_name, int32_t *priority)
{
    static const struct {
        const char *name;
        int32_t priority;
    } classes[] = {{"train", 50}, {"build-preemptible", 75}, {"build", 100}, {"inference", 125}};

    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (strcmp(class_name, classes[i].name) == 0) {
            *priority = classes[i].priority;
            return true;
        }
    }
    return false;
}

void kai_cluster_free(struct kai_cluster *cluster)
{
    intern_free(&cluster->resources.names);
    kube_nodes_free(&cluster->nodes);
    intern_free(&cluster->shard_names);
    free(cluster->shards.items);
    intern_free(&cluster->queue_ids);
    free(cluster->queues.items);
    free(cluster->jobs.items);
    file_list_free(&cluster->history_files);
    file_list_free(&cluster->reading_files);
    intern_free(&cluster->texts);
    arena_free(&cluster->arena);
}

#include "input/jobs/terms.h"

#include <string.h>

#include "input/capacity/topology.h"
#include "input/host.h"
#include "policy/scheduler.h"

static const struct key_range ranges[JOB_KEY_COUNT] = {
    [JOB_PRIORITY] = {MIN_PRIORITY, MAX_PRIORITY},
    [JOB_GPUS] = {1, GPU_MGPUS *MAX_GPUS},
    [JOB_GPU_MEMORY] = {1, MAX_MEMORY_BYTES},
    [JOB_CPUS] = {0, CPU_MICROCPUS *MAX_CPUS},
    [JOB_CPUS_PER_GPU] = {0, CPU_MICROCPUS *MAX_CPUS},
    [JOB_MEMORY] = {0, MAX_HOST_BYTES},
    [JOB_MEMORY_PER_GPU] = {0, MAX_HOST_BYTES},
    [JOB_WORKERS] = {1, MAX_GPUS},
    [JOB_SLICES] = {1, MAX_NODES},
    [JOB_CHECKPOINT] = {1, MAX_TIME_S},
    [JOB_MAX_RUNTIME] = {1, MAX_TIME_S},
    [JOB_CANCEL_AFTER] = {1, MAX_TIME_S},
    [JOB_IDLE_TIMEOUT] = {1, MAX_TIME_S},
    [JOB_STARTUP] = {0, MAX_TIME_S},
    [JOB_GRACE] = {0, MAX_TIME_S},
    [JOB_MIN_RUNTIME] = {0, MAX_TIME_S},
    [JOB_IDLE_THRESHOLD] = {0, PPM},
    [JOB_REPLICAS] = {0, MAX_REPLICAS},
    [JOB_SUBMIT] = {0, MAX_TIME_S},
    [JOB_DURATION] = {1, MAX_TIME_S},
    [JOB_UTILIZATION] = {0, PPM},
    [JOB_COUNT] = {0, MAX_JOBS},
};

struct key_range job_key_range(enum job_field key)
{
    return ranges[key];
}

void job_terms_free(struct job_terms *terms)
{
    intern_free(&terms->names);
    intern_free(&terms->users);
    intern_free(&terms->pool_lists);
    intern_free(&terms->qos_names);
    intern_free(&terms->partition_names);
}

const uint32_t *job_terms_pools(const struct job_terms *terms, int64_t value, uint32_t *count)
{
    const struct intern_key *list = &terms->pool_lists.keys.items[value];

    *count = (uint32_t)(list->length / sizeof(uint32_t));
    return (const uint32_t *)(const void *)list->bytes;
}

struct pool_list {
    uint32_t count, pools[MAX_POOLS];
};

static bool add_pool(const struct load *load, const char *name, struct pool_list *list,
                     struct error *error)
{
    uint32_t pool = load_find_pool(load, name, error);

    if (pool == NO_ID)
        return false;
    for (uint32_t i = 0; i < list->count; i++)
        if (list->pools[i] == pool)
            return error_input(error, "pool \"%s\" is listed twice; keep one", name);
    list->pools[list->count++] = pool;
    return true;
}

static bool keep_pools(struct job_terms *terms, const struct pool_list *list, int64_t *value,
                       struct error *error)
{
    if (list->count == 0)
        return error_input(error, "no pool is listed; name one, or leave the key out");
    *value = intern_add(&terms->pool_lists, list->pools, list->count * sizeof *list->pools);
    return true;
}

/* One name, or several as a table's cell would hold them. */
static bool parse_pools(struct job_terms *terms, const struct load *load, const char *text,
                        int64_t *value, struct error *error)
{
    const char *separators = load_find_pool(load, text, NULL) == NO_ID ? ",;|[] " : "";
    char *names = memory_copy_text(text), *rest = NULL;
    struct pool_list list;
    bool ok = true;

    list.count = 0;
    for (char *name = strtok_r(names, separators, &rest); ok && name;
         name = strtok_r(NULL, separators, &rest))
        ok = add_pool(load, name, &list, error);
    free(names);
    return ok && keep_pools(terms, &list, value, error);
}

static bool read_pools(struct job_terms *terms, const struct load *load, const struct yaml *node,
                       int64_t *value, struct error *error)
{
    struct pool_list list = {0};
    const char *name = "";

    for (uint32_t i = 0; i < node->count; i++) {
        if (!field_text(&node->items[i], &name, error))
            return false;
        if (!add_pool(load, name, &list, error))
            return field_failed(&node->items[i], error);
    }
    return keep_pools(terms, &list, value, error) || field_failed(node, error);
}

static bool parse_word(enum job_field key, const char *text, int64_t *value, struct error *error)
{
    static const char *const spot_uses[] = {
        [SPOT_NEVER] = "never", [SPOT_ALLOWED] = "allowed", [SPOT_ONLY] = "only"};
    static const char *const answers[] = {
        [ON_PREEMPT_REQUEUE] = "requeue", [ON_PREEMPT_STOP] = "stop"};
    int index = 0;
    bool ok = key == JOB_MODULE ? value_keyword(text, module_names, MODULE_COUNT, &index, error)
              : key == JOB_SPOT ? value_keyword(text, spot_uses, COUNT_OF(spot_uses), &index, error)
                                : value_keyword(text, answers, COUNT_OF(answers), &index, error);

    *value = index;
    return ok;
}

static bool parse_truth(const char *text, int64_t *value, struct error *error)
{
    bool truth = false, ok = value_bool(text, &truth, error);

    *value = truth;
    return ok;
}

static bool parse_size(enum job_field key, const char *text, int64_t *value, struct error *error)
{
    if (key == JOB_GPUS ? !value_scaled(text, GPU_MGPUS, MAX_GPUS, value, error)
                        : !value_size(text, value, error))
        return false;
    if (*value > ranges[key].most)
        return error_input(error, "%s is more than any GPU has; write less", text);
    return *value > 0 || error_input(error, "a job cannot ask for 0; write an amount above it");
}

static bool parse_span(enum job_field key, const char *text, int64_t *value, struct error *error)
{
    *value = 0;
    if (value_is_none(text))
        return true;
    if (!value_duration(text, value, error))
        return false;
    return *value >= ranges[key].least ||
           error_input(error, "it cannot be 0; write `none` for no %s, or a duration such as 30m",
                       job_key_names[key]);
}

static bool parse_submit(const struct load *load, const char *text, int64_t *value,
                         struct error *error)
{
    struct moment moment;

    if (!value_moment(text, load->scenario->zone, &moment, error))
        return false;
    *value = job_time(moment.at_s, moment.is_dated);
    return true;
}

static bool parse_duration(const char *text, int64_t *value, struct error *error)
{
    if (!value_duration(text, value, error))
        return false;
    *value = max64(*value, 1);
    return true;
}

static struct intern *names_of(struct job_terms *terms, enum job_field key)
{
    if (job_keys_have(LABEL_KEYS, key))
        return key == JOB_QOS ? &terms->qos_names : &terms->partition_names;
    return key == JOB_NAME ? &terms->names : &terms->users;
}

bool job_value_parse(struct job_terms *terms, const struct load *load, enum job_field key,
                     const char *text, int64_t *value, struct error *error)
{
    switch (key) {
    case JOB_QUOTA:
        return (*value = load_find_quota(load, text, error)) != NO_ID;
    case JOB_POOL:
        return parse_pools(terms, load, text, value, error);
    case JOB_MODULE:
    case JOB_SPOT:
    case JOB_ON_PREEMPT:
        return parse_word(key, text, value, error);
    case JOB_PRIORITY:
    case JOB_WORKERS:
    case JOB_SLICES:
    case JOB_REPLICAS:
    case JOB_COUNT:
        return value_whole(text, ranges[key].least, ranges[key].most, value, error);
    case JOB_GPUS:
    case JOB_GPU_MEMORY:
        return parse_size(key, text, value, error);
    case JOB_CPUS:
    case JOB_CPUS_PER_GPU:
        return host_parse_cpus(text, value, error);
    case JOB_MEMORY:
    case JOB_MEMORY_PER_GPU:
        return host_parse_memory(text, value, error);
    case JOB_TOPOLOGY:
        return topology_parse(text, value, error);
    case JOB_RETRY_ON_FAILURE:
    case JOB_PREEMPTIBLE:
        return parse_truth(text, value, error);
    case JOB_UTILIZATION:
        *value = NO_READING;
        return value_is_none(text) || value_percent(text, value, error);
    case JOB_IDLE_THRESHOLD:
        return value_percent(text, value, error);
    case JOB_NAME:
    case JOB_USER:
    case JOB_QOS:
    case JOB_PARTITION:
        *value = intern_add_text(names_of(terms, key), text);
        return true;
    case JOB_SUBMIT:
        return parse_submit(load, text, value, error);
    case JOB_DURATION:
        return parse_duration(text, value, error);
    default:
        return parse_span(key, text, value, error);
    }
}

bool job_value_read(struct job_terms *terms, const struct load *load, enum job_field key,
                    const struct yaml *node, int64_t *value, struct error *error)
{
    bool may_be_empty = key >= JOB_CHECKPOINT && key <= JOB_IDLE_TIMEOUT;
    const char *text = "";

    if (key == JOB_POOL && node->kind == YAML_LIST)
        return read_pools(terms, load, node, value, error);
    if ((key == JOB_USER || job_keys_have(LABEL_KEYS, key)) && !node->is_quoted &&
        field_is_none(node)) {
        *value = NO_ID;
        return true;
    }
    if (!(may_be_empty && field_is_none(node)) && !field_text(node, &text, error))
        return false;
    return job_value_parse(terms, load, key, text, value, error) || field_failed(node, error);
}

bool job_keys_check_size(const struct yaml *map, struct error *error)
{
    return field_not_both(map, "gpus", "gpu_memory", error) &&
           field_not_both(map, "topology", "gpu_memory", error) &&
           field_not_both(map, "cpus", "cpus_per_gpu", error) &&
           field_not_both(map, "memory", "memory_per_gpu", error);
}

job_keys job_keys_counted(const struct load *load)
{
    return (load->counts_cpus ? CPU_KEYS : 0) | (load->counts_memory ? MEMORY_KEYS : 0) |
           (scheduler_ops_of(load->scenario)->default_pools ? LABEL_KEYS : 0);
}

bool job_row_lacks_duration(struct job_row *row, struct error *error)
{
    row->faulty_key = JOB_DURATION;
    return error_input(error, "\"duration\" is missing; give every job one, as in `duration: 2h`");
}

#include <string.h>

#include "input/jobs/builder.h"
#include "input/trace/replay.h"
#include "input/yaml/draw.h"
#include "model/growth.h"

#define MAX_SCALE 1000000

struct key_reader {
    struct builder *builder;
    enum job_field key;
};

static bool read_value(void *context, const struct yaml *node, int64_t *value, struct error *error)
{
    const struct key_reader *reader = context;
    struct builder *builder = reader->builder;

    if (reader->key == JOB_UTILIZATION)
        return utilization_read(builder->utilization, node, value, error);
    if (reader->key == JOB_REPLICAS)
        return services_read_replicas(builder, node, value, error);
    return job_value_read(&builder->store->terms, builder->load, reader->key, node, value, error);
}

/* A draw gives whole GPUs, unless it has a bound that is a fraction or a mean below one GPU. */
static void draw_whole_gpus(struct distribution *gpus)
{
    bool has_min = gpus->min > job_key_range(JOB_GPUS).least || gpus->kind == DISTRIBUTION_UNIFORM;

    if (gpus->max % GPU_MGPUS == 0 &&
        (has_min ? gpus->min % GPU_MGPUS == 0 : gpus->center >= GPU_MGPUS)) {
        gpus->min = max64(gpus->min, GPU_MGPUS);
        gpus->step = GPU_MGPUS;
    }
}

bool entry_read_key(struct builder *builder, enum job_field key, const struct yaml *node,
                    struct distribution *distribution, struct error *error)
{
    struct key_reader reader = {builder, key};
    struct key_range range = job_key_range(key);
    struct draw_type type = {read_value, &reader, range.least, range.most};
    int64_t value;

    if ((key == JOB_UTILIZATION || key == JOB_REPLICAS) && !draw_is_written(node)) {
        if (!read_value(&reader, node, &value, error))
            return false;
        *distribution = distribution_constant(value);
        return true;
    }
    if (!draw_read(node, &type, &builder->scratch, distribution, error))
        return false;
    if (key == JOB_UTILIZATION)
        distribution->step = UTILIZATION_STEP_PPM;
    if (key == JOB_GPUS && distribution->kind >= DISTRIBUTION_UNIFORM)
        draw_whole_gpus(distribution);
    return true;
}

struct distribution entry_distribution(const struct entry *entry, enum job_field key,
                                       int64_t otherwise)
{
    struct job_values values = job_values_unpack(entry->values);

    if (entry->drawn & KEY_BIT(key))
        return entry->draws[values.of[key]];
    return distribution_constant(job_values_or(&values, key, otherwise));
}

static bool read_job_keys(struct builder *builder, struct entry *entry, struct error *error)
{
    struct distribution draws[JOB_KEY_COUNT];
    int64_t words[JOB_KEY_COUNT];
    size_t count = 0, word_count = 0;

    for (enum job_field key = 0; key < JOB_KEY_COUNT; key++) {
        const struct yaml *node = yaml_get(entry->map, job_key_names[key]);

        if (!node && key == JOB_MODULE && entry->has_replicas)
            draws[count] = distribution_constant(MODULE_EAS);
        else if (!node || (key == JOB_REPLICAS && field_is_none(node)))
            continue;
        else if (!entry_read_key(builder, key, node, &draws[count], error))
            return false;
        entry->values.given |= KEY_BIT(key);
        if (draws[count].kind == DISTRIBUTION_CONSTANT) {
            words[word_count++] = draws[count].center;
        } else {
            words[word_count++] = (int64_t)count++;
            entry->drawn |= KEY_BIT(key);
        }
    }
    entry->values.words = arena_copy(&builder->scratch, words, word_count, sizeof *words);
    entry->draws = arena_copy(&builder->scratch, draws, count, sizeof *draws);
    return true;
}

static bool check_keys(const struct entry *entry, struct error *error)
{
    const char *keys[JOB_KEY_COUNT + TRACE_KEY_COUNT + 4] = {"arrivals", "scale", "growth",
                                                             "trace"};
    size_t count = 4;
    const struct yaml *limit = yaml_get(entry->map, "limit");

    if (limit && entry->kind == ENTRY_GENERATED)
        return error_at(error, yaml_key_place(limit),
                        "\"limit\" is out of place; put it within `arrivals`");
    for (enum job_field key = 0; key < JOB_KEY_COUNT; key++)
        keys[count++] = job_key_names[key];
    for (size_t i = 0; i < TRACE_KEY_COUNT; i++) {
        const struct yaml *node = yaml_get(entry->map, trace_keys[i]);

        if (node && entry->kind != ENTRY_REPLAYED)
            return error_at(error, yaml_key_place(node), "\"%s\" is a key of a `trace`; %s",
                            node->key,
                            strcmp(node->key, "until") == 0 ? "put it within `arrivals`"
                                                            : "add one, or remove this");
        if (entry->kind == ENTRY_REPLAYED && strcmp(trace_keys[i], "trace") != 0)
            keys[count++] = trace_keys[i];
    }
    return field_keys(entry->map, keys, count, error) &&
           field_not_both(entry->map, "trace", "arrivals", error) &&
           job_keys_check_size(entry->map, error);
}

/* The seed of an entry comes from its name. Without a name, it comes from the entry's position
 * among the traces, or among the listed or the generated entries of its quota. So its draws do not
 * change when another entry is edited, its own policy changes, or its file is renamed. */
static bool choose_seed(struct builder *builder, struct entry *entry, struct error *error)
{
    static const char *const keys[] = {"name", "trace", "quota"};
    const struct yaml *node = NULL;

    for (size_t i = 0; !node && i < COUNT_OF(keys); i++)
        if ((node = yaml_get(entry->map, keys[i])) && node->kind != YAML_SCALAR)
            node = NULL;

    const char *key = node ? node->key : "", *text = node ? node->text : "";
    const char *kind = entry->kind == ENTRY_LISTED && strcmp(key, "name") != 0 ? "listed " : "";
    const char *label = arena_printf(&builder->scratch, "%s%s %s", kind, key,
                                     strcmp(key, "trace") == 0 ? "" : text);
    uint32_t id = intern_add_text(&builder->labels, label);

    if (id == builder->label_uses.count)
        vec_push(&builder->label_uses, 0);
    else if (strcmp(key, "name") == 0)
        return field_error(error, node,
                           "there is already a workload named \"%s\"; rename one of them, or use "
                           "`count`",
                           text);
    entry->seed = seed_with_number(seed_with_name(builder->load->scenario->seed, label),
                                   builder->label_uses.items[id]++);
    return true;
}

/* Any entry may have `growth`, so that one change can give it to all. Only a trace uses it. */
static bool read_scale(const struct yaml *map, struct entry *entry, struct error *error)
{
    int growth = GROWTH_SPREAD;

    entry->scale_ppm = PPM;
    if (!field_keyword(yaml_get(map, "growth"), growth_names, GROWTH_COUNT, &growth, error))
        return false;
    entry->grows_in_place = growth == GROWTH_IN_PLACE;
    return field_scaled(yaml_get(map, "scale"), PPM, MAX_SCALE, &entry->scale_ppm, error);
}

bool entry_read(struct builder *builder, const struct yaml *map, struct entry *entry,
                struct error *error)
{
    *entry = (struct entry){.map = map,
                            .kind = yaml_get(map, "trace")      ? ENTRY_REPLAYED
                                    : yaml_get(map, "arrivals") ? ENTRY_GENERATED
                                                                : ENTRY_LISTED};
    entry->has_replicas = !field_is_none(yaml_get(map, "replicas")) ||
                          !field_is_none(yaml_get(yaml_get(map, "columns"), "replicas"));
    return check_keys(entry, error) && choose_seed(builder, entry, error) &&
           read_scale(map, entry, error) && read_job_keys(builder, entry, error);
}

/* The answers of GET /api/v1/workloads/ID/metrics. An answer does not name its workload, so that
 * comes from its file's name, COMMAND.ID.json.
 */
#include <string.h>

#include "input/records/member.h"
#include "input/series/reading.h"
#include "input/site/runai/answers.h"

const char *runai_metrics_subject(const struct yaml *answer, struct arena *arena)
{
    return member_subject(answer, member(answer, "name") ? "name" : "workloadId", arena);
}

static bool is_of_type(const struct yaml *measurement, const char *type)
{
    return member_is(measurement, "type", type);
}

static const struct yaml *find_measurement(const struct yaml *answer, const char *type)
{
    struct yaml_items all = member_items(answer, "measurements");

    for (uint32_t i = 0; i < all.count; i++)
        if (is_of_type(&all.items[i], type) && member_items(&all.items[i], "values").count > 0)
            return &all.items[i];
    return NULL;
}

bool runai_metrics_have_utilization(const struct yaml *answer)
{
    return find_measurement(answer, "GPU_UTILIZATION") != NULL;
}

static bool read_utilization(const struct yaml *measurement, struct site_reading reading,
                             const struct reading_sink *sink, struct error *error)
{
    struct yaml_items points = member_items(measurement, "values");

    for (const struct yaml *point = points.items; point < points.items + points.count; point++) {
        reading.unix_s = 0;
        if (!member_time(point, "timestamp", &reading.unix_s, error))
            return false;
        if (!reading_parse(member_text(point, "value"), sink->unit_ppm, &reading.ppm, error))
            return member_refuse(member(point, "value"), "a percentage", error);
        if (reading.unix_s)
            sink->add(sink->context, &reading);
    }
    return true;
}

/* The memory in use is given in bytes. It is compared with the request at the same time. */
static bool read_memory(const struct yaml *answer, struct site_reading reading,
                        const struct reading_sink *sink, struct error *error)
{
    struct yaml_items used =
        member_items(find_measurement(answer, "GPU_MEMORY_USAGE_BYTES"), "values");
    struct yaml_items asked =
        member_items(find_measurement(answer, "GPU_MEMORY_REQUEST_BYTES"), "values");

    reading.is_of_memory = true;
    for (uint32_t i = 0; i < used.count && i < asked.count; i++) {
        double used_bytes, asked_bytes;
        int64_t asked_s = 0;

        reading.unix_s = 0;
        if (!member_time(&used.items[i], "timestamp", &reading.unix_s, error) ||
            !member_time(&asked.items[i], "timestamp", &asked_s, error))
            return false;
        if (!asked_s || asked_s != reading.unix_s ||
            !value_real(member_text(&used.items[i], "value"), &used_bytes, error) ||
            !value_real(member_text(&asked.items[i], "value"), &asked_bytes, error) ||
            used_bytes < 0 || asked_bytes <= 0)
            continue;
        reading.ppm = (int32_t)(used_bytes < asked_bytes ? used_bytes / asked_bytes * PPM : PPM);
        sink->add(sink->context, &reading);
    }
    return true;
}

/* The values of its labels tell apart the measurements of one workload, such as those of its GPUs.
 */
static const char *describe_labels(const struct yaml *measurement, struct arena *arena)
{
    const struct yaml *labels = member(measurement, "labels");

    return member_text(labels, "pod")[0] || member_text(labels, "gpu")[0]
               ? arena_printf(arena, "%s/%s", member_text(labels, "pod"),
                              member_text(labels, "gpu"))
               : "";
}

static bool take_answer(void *context, const struct file_record *record, struct error *error)
{
    if (record->list || !runai_metrics_have_utilization(record->node))
        return true;

    struct yaml_items all = member_items(record->node, "measurements");
    struct arena arena = {0};
    struct site_reading reading = {.job = runai_metrics_subject(record->node, &arena), .pod = ""};
    bool ok = true;

    for (uint32_t i = 0; ok && *reading.job && i < all.count; i++) {
        if (is_of_type(&all.items[i], "GPU_UTILIZATION")) {
            reading.pod = describe_labels(&all.items[i], &arena);
            ok = read_utilization(&all.items[i], reading, context, error);
        }
    }
    ok = ok && (!*reading.job || read_memory(record->node, reading, context, error));
    arena_free(&arena);
    return ok;
}

bool runai_read_readings(const struct file_list *files, const struct reading_sink *sink,
                         struct error *error)
{
    struct reading_sink context = *sink;

    for (size_t i = 0; i < files->files.count; i++)
        if (!site_read_file(&runai_site, &files->files.items[i], take_answer, &context, error))
            return false;
    return true;
}

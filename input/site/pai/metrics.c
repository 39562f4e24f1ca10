/* An answer does not name its metric, so that comes from its file's name, COMMAND.ID.METRIC.json.
 */

#include "input/series/reading.h"
#include "input/series/track.h"
#include "input/site/pai/answers.h"

enum pai_metric { METRIC_GPU, METRIC_MEMORY, METRIC_OTHER, METRIC_UNNAMED };

static enum pai_metric metric_of(const char *path)
{
    static const char *const others[] = {"CpuCoreUsage", "MemoryUsage", "Network", "Disk"};
    const char *name = basename(path);

    if (strcasestr(name, "GpuCoreUsage"))
        return METRIC_GPU;
    if (strcasestr(name, "GpuMemoryUsage"))
        return METRIC_MEMORY;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (strcasestr(name, others[i]))
            return METRIC_OTHER;
    return METRIC_UNNAMED;
}

static const char *job_of(const struct yaml *answer, struct arena *arena)
{
    return member_subject(answer, member(answer, "InstanceId") ? "InstanceId" : "JobId", arena);
}

bool pai_metrics_are_usable(const struct yaml *answer, struct account *account)
{
    struct yaml_items pods = member_items(answer, "PodMetrics");
    enum pai_metric metric = metric_of(answer->place.file);
    const char *file = answer->place.file;

    if (metric == METRIC_OTHER) {
        account_add(account, ACCOUNT_LEFT_OUT, basename(file), "metrics that are not of the GPUs");
        return false;
    }
    if (metric == METRIC_UNNAMED || !*job_of(answer, &account->arena)) {
        account_add(account, ACCOUNT_WARNING, file,
                    "neither the answer nor the file's name says which job and metric it is of, so "
                    "it is passed over; name it like get-job-metrics.ID.GpuCoreUsage.json");
        return false;
    }
    for (uint32_t i = 0; i < pods.count; i++)
        if (member_items(&pods.items[i], "Metrics").count > 0)
            return true;
    account_add(account, ACCOUNT_WARNING, file,
                "the answer has no readings; PAI gives the last hour unless `get-job-metrics` has "
                "--start-time and --end-time, and it may keep no older ones");
    return false;
}

static bool read_points(const struct yaml *pod, int64_t unit_ppm, struct track *track,
                        struct error *error)
{
    struct yaml_items points = member_items(pod, "Metrics");

    for (uint32_t i = 0; i < points.count; i++) {
        int64_t unix_s = 0;
        int32_t ppm;

        if (!member_time(&points.items[i], "Time", &unix_s, error))
            return false;
        if (!reading_parse(member_text(&points.items[i], "Value"), unit_ppm, &ppm, error))
            return member_refuse(member(&points.items[i], "Value"), "a percentage", error);
        if (unix_s)
            vec_push(track, (struct point){unix_s, ppm});
    }
    track_sort(track);
    return true;
}

/* PAI gives one value for each TimeStep, so a step that is absent has no reading. */
static bool read_pod(const struct yaml *pod, struct site_reading reading,
                     const struct reading_sink *sink, struct error *error)
{
    struct track track = {0};
    bool ok = read_points(pod, sink->unit_ppm, &track, error);
    int64_t step_s = ok ? tracks_median_step_s(&track, 1) : 0;

    reading.pod = member_text(pod, "PodId");
    for (size_t i = 0; ok && i < track.count; i++) {
        reading.unix_s = track.items[i].at_s;
        reading.ppm = (int32_t)track.items[i].value;
        sink->add(sink->context, &reading);
        if (step_s > 0 && i + 1 < track.count &&
            track.items[i + 1].at_s - reading.unix_s >= 2 * step_s) {
            reading.unix_s += step_s;
            reading.ppm = NO_READING;
            sink->add(sink->context, &reading);
        }
    }
    free(track.items);
    return ok;
}

static bool take_answer(void *context, const struct file_record *record, struct error *error)
{
    if (pai_kind_of(record) != PAI_METRICS)
        return true;

    struct yaml_items pods = member_items(record->node, "PodMetrics");
    struct arena arena = {0};
    struct site_reading reading = {.job = job_of(record->node, &arena),
                                   .is_of_memory =
                                       metric_of(record->node->place.file) == METRIC_MEMORY};
    bool ok = true;

    for (uint32_t i = 0; ok && *reading.job && i < pods.count; i++)
        ok = read_pod(&pods.items[i], reading, context, error);
    arena_free(&arena);
    return ok;
}

/* Only the files that are named for a metric of the GPUs are opened. */
bool pai_read_readings(const struct file_list *files, const struct reading_sink *sink,
                       struct error *error)
{
    struct reading_sink context = *sink;

    for (const struct listed_file *file = files->files.items;
         file < files->files.items + files->files.count; file++)
        if (metric_of(file->path) <= METRIC_MEMORY &&
            !site_read_file(&pai_site, file, take_answer, &context, error))
            return false;
    return true;
}

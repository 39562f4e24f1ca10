/* Utilization in the answers to Prometheus range queries, such as one for DCGM's metrics. */
#include <math.h>
#include <string.h>

#include "input/series/gather/prometheus_labels.h"
#include "input/series/json_file.h"
#include "input/series/reading.h"
#include "input/series/usage_columns.h"

/* DCGM writes a reading that it does not have as this, or as a larger number. */
#define DCGM_BLANK 0x7ffffff0

struct metric {
    const char *name;
    enum channel channel;
    bool is_of_whole_gpu; /* it means nothing for a MIG slice */
};

/* Each source takes the first of the GPU metrics in which it has a reading. */
static const struct metric known_metrics[] = {
    {"DCGM_FI_DEV_GPU_UTIL", CHANNEL_GPU, true},
    {"dcgm_gpu_utilization", CHANNEL_GPU, true},
    {"DCGM_FI_PROF_GR_ENGINE_ACTIVE", CHANNEL_GPU, false},
    {"DCGM_FI_PROF_SM_ACTIVE", CHANNEL_GPU, false},
    {"dcgm_fi_prof_gr_engine_active", CHANNEL_GPU, false},
    {"dcgm_fi_prof_sm_active", CHANNEL_GPU, false},
    {"nvidia_smi_utilization_gpu_ratio", CHANNEL_GPU, false},
    {"DCGM_FI_DEV_FB_USED_PERCENT", CHANNEL_MEMORY, false},
    {"DCGM_FI_DEV_FB_USED", CHANNEL_MEMORY_USED, false},
    {"DCGM_FI_DEV_FB_FREE", CHANNEL_MEMORY_FREE, false},
    {"DCGM_FI_DEV_FB_TOTAL", CHANNEL_MEMORY_TOTAL, false},
    {"dcgm_fb_used", CHANNEL_MEMORY_USED, false},
    {"dcgm_fb_free", CHANNEL_MEMORY_FREE, false},
    {"dcgm_fb_total", CHANNEL_MEMORY_TOTAL, false},
};

struct prometheus_answer {
    struct gather *gather;
    json_t *results;            /* of all the file's documents */
    VEC(struct metric) metrics; /* those that are read, the best first */
    int64_t unnamed_unit_ppm;   /* of a query that computes, and so has no metric name */
};

static const char *metric_of(const struct prometheus_answer *answer, size_t index)
{
    return result_label(json_array_get(answer->results, index), "__name__");
}

/* An answer's `errorType` tells whether the query or the server is at fault. */
static const char *advice_for(const json_t *document)
{
    const char *type = json_string_value(json_object_get(document, "errorType"));

    if (type && heading_is_any(type, WORDS("timeout", "canceled", "unavailable", "internal")))
        return "ask again, for a shorter time or with a longer step";
    return "mend the query";
}

static bool add_results(struct prometheus_answer *answer, json_t *document, struct error *error)
{
    struct place place = {.file = answer->gather->path};
    const char *fault = json_string_value(json_object_get(document, "error"));
    json_t *data = json_object_get(document, "data");
    json_t *results =
        json_is_array(document) ? document : json_object_get(data ? data : document, "result");

    if (fault)
        return error_at(error, place, "Prometheus answered \"%.200s\"; %s", fault,
                        advice_for(document));
    bool is_range = json_is_array(results);
    for (size_t i = 0; is_range && i < json_array_size(results); i++)
        is_range = json_is_array(json_object_get(json_array_get(results, i), "values"));
    if (!is_range)
        return error_at(error, place,
                        "this JSON has no list of series with \"values\"; save the answer to "
                        "Prometheus's /api/v1/query_range");
    json_array_extend(answer->results, results);
    return true;
}

static bool has_channel(const struct prometheus_answer *answer, enum channel channel)
{
    for (size_t i = 0; i < answer->metrics.count; i++)
        if (answer->metrics.items[i].channel == channel)
            return true;
    return false;
}

static bool take_named_metric(struct prometheus_answer *answer, const char *key,
                              enum channel channel, struct error *error)
{
    const struct yaml *node = yaml_get(answer->gather->columns, key);

    if (field_is_none(node))
        return true;
    if (!results_have(answer->results, "__name__", node->text))
        return field_error(error, node, "%s has no metric \"%s\"; its first is \"%s\"",
                           answer->gather->path, node->text, metric_of(answer, 0));
    for (size_t i = 0; i < COUNT_OF(known_metrics); i++)
        if (strcmp(known_metrics[i].name, node->text) == 0 &&
            known_metrics[i].channel > CHANNEL_MEMORY)
            channel = known_metrics[i].channel;
    vec_push(&answer->metrics, (struct metric){node->text, channel, false});
    return true;
}

static void take_known_metrics(struct prometheus_answer *answer)
{
    const struct yaml *memory = yaml_get(answer->gather->columns, "memory");
    bool is_gpu_named = has_channel(answer, CHANNEL_GPU);

    for (const struct metric *metric = known_metrics;
         metric < known_metrics + COUNT_OF(known_metrics); metric++) {
        bool is_wanted = metric->channel == CHANNEL_GPU ? !is_gpu_named
                                                        : !has_channel(answer, metric->channel) &&
                                                              !(memory && field_is_none(memory));

        if (is_wanted && results_have(answer->results, "__name__", metric->name))
            vec_push(&answer->metrics, *metric);
    }
}

/* With no known metric, series with no name are read, or else a metric with a likely name. */
static const char *guess_gpu_metric(const struct prometheus_answer *answer)
{
    if (results_have(answer->results, "__name__", ""))
        return "";
    for (size_t i = 0; i < json_array_size(answer->results); i++) {
        const char *name = metric_of(answer, i);

        if (strcasestr(name, "gpu") && strcasestr(name, "util") && !strcasestr(name, "mem") &&
            !strcasestr(name, "coder")) {
            note_list_add(&answer->gather->notes, false,
                          "%s: %.200s is read as the GPU utilization",
                          basename(answer->gather->path), name);
            return name;
        }
    }
    return NULL;
}

static bool choose_metrics(struct prometheus_answer *answer, struct error *error)
{
    if (!take_named_metric(answer, "gpu", CHANNEL_GPU, error) ||
        !take_named_metric(answer, "memory", CHANNEL_MEMORY, error))
        return false;
    take_known_metrics(answer);
    if (has_channel(answer, CHANNEL_GPU) || json_array_size(answer->results) == 0)
        return true;

    const char *guess = guess_gpu_metric(answer);
    if (guess)
        vec_push(&answer->metrics, (struct metric){guess, CHANNEL_GPU, false});
    return guess || error_at(error, (struct place){.file = answer->gather->path},
                             "no metric is known as GPU utilization, and the first is \"%s\"; "
                             "query DCGM_FI_DEV_GPU_UTIL, or name one with columns: {gpu: METRIC}",
                             metric_of(answer, 0));
}

/* A query such as avg(...) drops the metric's name, and with it the unit. Only the values tell. */
static void guess_unnamed_unit(struct prometheus_answer *answer)
{
    struct reading_census census = {0};
    struct json_buffer buffer;
    struct error ignored;
    int32_t ppm;

    for (size_t i = 0; i < json_array_size(answer->results); i++) {
        const json_t *values = json_object_get(json_array_get(answer->results, i), "values");

        for (size_t p = 0; !*metric_of(answer, i) && p < json_array_size(values); p++)
            if (reading_parse(json_as_text(json_array_get(json_array_get(values, p), 1), &buffer),
                              PERCENT_PPM, &ppm, &ignored))
                reading_count(&census, ppm);
    }
    answer->unnamed_unit_ppm = readings_may_be_ratios(&census) ? PPM : PERCENT_PPM;
    if (answer->unnamed_unit_ppm == PPM)
        note_list_add(&answer->gather->notes, true,
                      "%s: the series have no metric name and no value above 1, so they are read "
                      "as shares of 1. Confirm that with `unit: ratio`, or set `unit: percent`",
                      basename(answer->gather->path));
}

static int64_t unit_of(struct prometheus_answer *answer, const struct metric *metric)
{
    struct gather *gather = answer->gather;

    if (metric->channel > CHANNEL_MEMORY)
        return 0;
    if (metric->channel == CHANNEL_GPU && gather->unit_ppm)
        return gather->unit_ppm;
    if (!*metric->name && !answer->unnamed_unit_ppm)
        guess_unnamed_unit(answer);
    if (!*metric->name)
        return answer->unnamed_unit_ppm;
    gather->is_unit_known |=
        metric->channel == CHANNEL_GPU && (metric->is_of_whole_gpu || usage_is_ratio(metric->name));
    return usage_is_ratio(metric->name) ? PPM : PERCENT_PPM;
}

/* A `unit_ppm` of 0 stands for an amount. */
static bool read_value(const json_t *json, int64_t unit_ppm, int64_t *value, struct error *error)
{
    struct json_buffer buffer;
    const char *text = json_as_text(json, &buffer);
    double amount = NO_READING;
    int32_t ppm;

    if (!reading_parse(text, unit_ppm ? unit_ppm : PPM, &ppm, error))
        return false;
    *value = ppm;
    if (!unit_ppm)
        *value = value_real(text, &amount, error) && amount >= 0 && amount < DCGM_BLANK
                     ? llround(amount)
                     : NO_READING;
    return true;
}

static bool read_points(struct gather *gather, const json_t *values, int64_t unit_ppm,
                        struct track *track, struct error *error)
{
    for (size_t i = 0; i < json_array_size(values); i++) {
        const json_t *pair = json_array_get(values, i);
        struct moment moment;
        int64_t value;

        if (!json_as_moment(json_array_get(pair, 0), gather->spelling, &moment, error) ||
            !time_kind_accept(&gather->time_kind, moment, error) ||
            !read_value(json_array_get(pair, 1), unit_ppm, &value, error))
            return error_input(error, "point %zu: %s", i + 1, error->text);
        vec_push(track, (struct point){moment.at_s, value});
    }
    return true;
}

static bool is_mig_slice(const struct series_source *source)
{
    return *source_label(source, "GPU_I_ID") || *source_label(source, "GPU_I_PROFILE");
}

/* A source keeps the first metric in which it has a reading, in this file and in later ones. */
static bool takes_gpu_metric(struct gather *gather, struct series_source *source,
                             const struct metric *metric)
{
    struct track *track = &source->tracks[CHANNEL_GPU];

    if (metric->is_of_whole_gpu && is_mig_slice(source))
        return false;
    if (source->gpu_metric && strcmp(source->gpu_metric, metric->name) == 0)
        return true;
    for (size_t i = 0; i < track->count; i++)
        if (track->items[i].value != NO_READING)
            return false;
    track->count = 0;
    source->gpu_metric = arena_string(&gather->keys.arena, metric->name);
    return true;
}

static bool read_metric(struct prometheus_answer *answer, size_t rank, struct error *error)
{
    const struct metric *metric = &answer->metrics.items[rank];
    struct gather *gather = answer->gather;
    int64_t unit_ppm = unit_of(answer, metric);

    for (size_t i = 0; i < json_array_size(answer->results); i++) {
        const json_t *result = json_array_get(answer->results, i);
        struct series_source *source =
            strcmp(metric->name, metric_of(answer, i)) == 0 ? result_source(gather, result) : NULL;

        if (!source ||
            (metric->channel == CHANNEL_GPU && !takes_gpu_metric(gather, source, metric)))
            continue;
        gather->passed_over -= gather->passed_over > 0;
        if (!read_points(gather, json_object_get(result, "values"), unit_ppm,
                         &source->tracks[metric->channel], error))
            return error_at(error, (struct place){.file = gather->path}, "series %zu, %s", i + 1,
                            error->text);
    }
    return true;
}

static void warn_of_unread_slices(struct gather *gather)
{
    size_t count = 0;

    for (size_t i = 0; i < gather->sources.count; i++) {
        const struct series_source *source = &gather->sources.items[i];

        count += source->tracks[CHANNEL_GPU].count == 0 && is_mig_slice(source);
    }
    if (count > 0)
        note_list_add(&gather->notes, true,
                      "%s: there are no readings for %zu MIG slice%s, since DCGM_FI_DEV_GPU_UTIL "
                      "means nothing for a slice; query DCGM_FI_PROF_GR_ENGINE_ACTIVE too",
                      basename(gather->path), count, count == 1 ? "" : "s");
}

bool gather_prometheus(struct gather *gather, struct text_file *file, struct error *error)
{
    json_t *documents = json_file_read(file, gather->path, error);
    struct prometheus_answer answer = {gather, .results = json_array()};
    bool is_read = documents;

    for (size_t i = 0; is_read && i < json_array_size(documents); i++)
        is_read = add_results(&answer, json_array_get(documents, i), error);
    is_read = is_read && choose_metrics(&answer, error) &&
              results_choose_labels(gather, answer.results, error);
    gather->passed_over += json_array_size(answer.results);
    for (size_t rank = 0; is_read && rank < answer.metrics.count; rank++)
        is_read = read_metric(&answer, rank, error);
    json_note_partial(documents, gather->path, &gather->notes);
    warn_of_unread_slices(gather);
    free(answer.metrics.items);
    json_decref(answer.results);
    json_decref(documents);
    return is_read;
}

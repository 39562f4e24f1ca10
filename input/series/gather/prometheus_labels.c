#include "input/series/gather/prometheus_labels.h"

#include <string.h>

const char *result_label(const json_t *result, const char *label)
{
    const char *value =
        json_string_value(json_object_get(json_object_get(result, "metric"), label));

    return value ? value : "";
}

bool results_have(const json_t *results, const char *label, const char *value)
{
    for (size_t i = 0; i < json_array_size(results); i++) {
        const char *found = result_label(json_array_get(results, i), label);

        if (value ? strcmp(found, value) == 0 : *found != '\0')
            return true;
    }
    return false;
}

static const char *first_label(const json_t *result, const char *const *labels)
{
    for (; *labels; labels++)
        if (*result_label(result, *labels))
            return result_label(result, *labels);
    return "";
}

/* Prometheus gives the exporter's own pod and namespace the labels `pod` and `namespace`. The
 * workload's then get the prefix `exported_`, or in old exporters are `pod_name` and
 * `pod_namespace`.
 */
static const char *namespace_of(const struct gather *gather, const json_t *result)
{
    const struct yaml *named = yaml_get(gather->columns, "namespace");
    const char *own = first_label(result, WORDS("exported_namespace", "pod_namespace"));

    if (named)
        return field_is_none(named) ? "" : result_label(result, named->text);
    if (*own ||
        (*first_label(result, WORDS("exported_pod", "pod_name")) && *result_label(result, "pod")))
        return own;
    return result_label(result, "namespace");
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* The names of a result's labels in order, with NULL after them. The caller frees the list. */
static const char **sorted_labels(const json_t *result)
{
    json_t *labels = json_object_get(result, "metric");
    const char **names = (const char **)memory_zeroed(json_object_size(labels) + 1, sizeof *names);
    size_t count = 0;

    for (void *at = json_object_iter(labels); at; at = json_object_iter_next(labels, at))
        if (strcmp(json_object_iter_key(at), "__name__") != 0)
            names[count++] = json_object_iter_key(at);
    qsort((void *)names, count, sizeof *names, compare_texts);
    return names;
}

struct series_source *result_source(struct gather *gather, const json_t *result)
{
    const char *uuid = first_label(result, WORDS("UUID", "uuid", "gpu_uuid"));
    const char **names = sorted_labels(result);
    char device[128] = "";

    if (*uuid)
        snprintf(device, sizeof device, "%s %s", uuid, result_label(result, "GPU_I_ID"));
    gather_begin(gather, namespace_of(gather, result), device);
    for (const char **name = names; *name; name++)
        gather_label(gather, *name, result_label(result, *name));
    free((void *)names);
    return gather_source(gather);
}

static bool tells_apart(const json_t *results, const char *label)
{
    const char *first = result_label(json_array_get(results, 0), label);

    for (size_t i = 1; i < json_array_size(results); i++)
        if (strcmp(result_label(json_array_get(results, i), label), first) != 0)
            return true;
    return false;
}

/* Does the label ever name something other than the exporter itself? */
static bool names_work(const json_t *results, const char *label)
{
    for (size_t i = 0; i < json_array_size(results); i++) {
        const char *value = result_label(json_array_get(results, i), label);

        if (*value && !strstr(value, "dcgm-exporter"))
            return true;
    }
    return false;
}

/* Add the labels that a site has made up, such as `training_job`. */
static void add_own_labels(struct gather *gather, const json_t *results)
{
    enum { MOST_LABELS = 16 };
    struct intern seen = {0};

    for (size_t i = 0; i < json_array_size(results); i++) {
        const char **names = sorted_labels(json_array_get(results, i));

        for (const char **name = names; *name; name++) {
            if (intern_is_new(&seen, *name) && strcmp(*name, "job") != 0 &&
                gather->naming_labels.count < MOST_LABELS && label_kind_of(*name) != LABEL_OTHER &&
                names_work(results, *name))
                gather_name_by(gather, *name, label_kind_of(*name), true);
        }
        free((void *)names);
    }
    intern_free(&seen);
}

static void guess_labels(struct gather *gather, const json_t *results)
{
    static const char *const of_work[] = {"exported_pod", "hpc_job",     "slurm_job_id", "job_id",
                                          "jobid",        "job_name",    "workload",     "pod_name",
                                          "pod",          "exported_job"};
    /* To Prometheus, `job` is what it scrapes, which is most often the exporter. */
    static const char *const others[] = {"job",      "name", "Hostname",  "hostname",
                                         "instance", "node", OWNER_LABELS};
    static const char *const hints[] = {"job", "name", "app", "pod_uid"};
    bool has_other_pods =
        results_have(results, "exported_pod", NULL) || results_have(results, "pod_name", NULL);

    for (size_t i = 0; i < COUNT_OF(of_work); i++)
        if (names_work(results, of_work[i]))
            gather_name_by(gather, of_work[i], label_kind_of(of_work[i]),
                           !has_other_pods || strcmp(of_work[i], "pod") != 0);
    add_own_labels(gather, results);
    for (size_t i = 0; i < COUNT_OF(others) && gather->naming_labels.count == 0; i++)
        if (tells_apart(results, others[i]))
            gather_name_by(gather, others[i], LABEL_OTHER, true);
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (names_work(results, hints[i]))
            gather_name_by(gather, hints[i], LABEL_OTHER, false);
}

static bool check_named(const struct gather *gather, const json_t *results, const struct yaml *node,
                        const char *example, struct error *error)
{
    return field_is_none(node) || results_have(results, node->text, NULL) ||
           field_error(error, node, "no series in %s has the label \"%s\"; name one such as %s",
                       gather->path, node->text, example);
}

bool results_choose_labels(struct gather *gather, const json_t *results, struct error *error)
{
    const struct yaml *named = yaml_get(gather->columns, "series");

    if (!named)
        guess_labels(gather, results);
    else if (!field_is_none(named))
        gather_name_by(gather, named->text, label_kind_of(named->text), true);
    return check_named(gather, results, named, "pod", error) &&
           check_named(gather, results, yaml_get(gather->columns, "namespace"),
                       "exported_namespace", error);
}

/* source.h - the readings of one GPU, or of one set of labels, and the labels that say whose they
 * are. A series is the mean of some sources. Every format is read into these.
 */
#ifndef INPUT_SERIES_SOURCE_H
#define INPUT_SERIES_SOURCE_H

#include "input/series/track.h"

/* The first two are in millionths. The others are amounts of memory, which give its share. */
enum channel {
    CHANNEL_GPU,
    CHANNEL_MEMORY,
    CHANNEL_MEMORY_USED,
    CHANNEL_MEMORY_FREE,
    CHANNEL_MEMORY_TOTAL,
    CHANNEL_COUNT,
};

struct series_source {
    const char *namespace;  /* or "" */
    const char *device;     /* the same for all sources that watch one GPU; "" if that is unknown */
    const char *labels;     /* a name and a value in turn, each with its NUL, until an empty name */
    const char *gpu_metric; /* the Prometheus metric that gives its GPU readings, or NULL */
    struct track tracks[CHANNEL_COUNT];
    struct interval span; /* in which it has GPU readings; empty if it has none */
};

/* The value of a label, or "". */
const char *source_label(const struct series_source *source, const char *name);
/* The name of the first label that has this value, or NULL. */
const char *source_label_with(const struct series_source *source, const char *value);

static inline bool source_has_readings(const struct series_source *source)
{
    return source->span.to_s > source->span.from_s;
}

enum label_kind {
    LABEL_OTHER, /* its value may be the name of a job, or of anything else */
    LABEL_JOB,   /* its value is the name or the id of a job */
    LABEL_POD,   /* its value is the name of a pod, which begins with the name of its job */
};

/* A label, or a column, that is compared with the names of jobs. */
struct naming_label {
    const char *name;
    enum label_kind kind;
    bool names_series; /* a source belongs to the series that its first such label names */
};

/* Labels that name no job, but say whose GPUs a series is of. Series that differ in one of them
 * must not be averaged as if they were the GPUs of one job.
 */
#define OWNER_LABELS                                                                               \
    "exported_namespace", "pod_namespace", "namespace", "team", "project", "account", "queue",     \
        "user"

/* The kind that a label's name suggests, as `slurm_job_id` and `exported_pod` do. */
enum label_kind label_kind_of(const char *name);

#endif

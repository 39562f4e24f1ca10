/* request.h - which trace to read, where its jobs go, and what comes back. */
#ifndef INPUT_TRACE_READER_REQUEST_H
#define INPUT_TRACE_READER_REQUEST_H

#include "base/intern.h"
#include "input/field.h"
#include "input/job_row.h"

/* Where the jobs go. `parse` and `add` are as job_feed_parse and job_feed_add. */
struct job_sink {
    void *context;
    bool (*parse)(void *context, enum job_field key, const char *text, int64_t *value,
                  struct error *error);
    bool (*add)(void *context, struct job_row *row, struct error *error);

    void (*note)(void *context, bool is_warning, const char *text);
    job_keys defaults;           /* the keys that rows need not give */
    job_keys optional_keys;      /* those of OPTIONAL_KEYS that are read */
    const struct intern *quotas; /* the names in the tree; NULL where any name will do */
};

struct replay_request {
    const char *path; /* of the file, or of the first if the entry's `trace` lists several */
    const struct yaml *entry; /* the workload, whose `trace_keys` are read; may be NULL */
    const struct zone *zone;
    int64_t start_unix_s; /* the scenario's, or NO_TIME_S while the jobs decide it */
    struct job_sink sink;
    const char *scenario_path; /* to which the entry's `trace` is relative; may be NULL */
};

/* What a trace turned out to be. */
struct trace_facts {
    int64_t origin_unix_s; /* the date that an undated trace gives for its second 0, or NO_TIME_S */
    char zone_name[64];    /* the time zone that it names, or "" */
    bool has_requeues;     /* its format records each run of a requeued job */
    char quota_heading[64]; /* of the column that the quotas were read from, or "" */
};

#endif

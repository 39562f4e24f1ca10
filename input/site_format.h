/* site_format.h - a site's own exports as a `format` of a trace, or of a file of readings.
 *
 * The readers of traces and of readings know the sites only through this header, so the sites may
 * use those readers. Its functions are in site/registry.c.
 */
#ifndef INPUT_SITE_FORMAT_H
#define INPUT_SITE_FORMAT_H

#include "base/table/memory_table.h"
#include "input/file_list.h"
#include "model/scenario.h"

/* A site's job history as a table with one row for each job. It is then read as any other trace, so
 * head its columns with job keys, `start` and `end`. Other columns serve `where` and `columns`.
 */
struct job_history {
    const char *gpu_resource; /* given to the reader: the entry's key of that name, or NULL */
    struct memory_table rows;
    VEC(struct note) notes; /* on what has no row, with their texts in the arena of `rows` */
};

/* Join all of the files. One that holds no jobs of the site is passed over. */
typedef bool job_history_reader(const struct file_list *files, struct job_history *history,
                                struct error *error);

/* The reader that a `format` names, or NULL if it names no site's or is NULL. */
job_history_reader *site_format_find(const struct yaml *format);

/* The name of each site's format in turn, from 0; then NULL. */
const char *site_format_name(size_t index);

/* One reading of one pod. The texts last until `add` returns. */
struct site_reading {
    const char *job, *pod; /* `job` is the name in the job history; `pod` may be "" */
    int64_t unix_s;
    int32_t ppm; /* or NO_READING */
    bool is_of_memory;
};

struct reading_sink {
    void *context;
    void (*add)(void *context, const struct site_reading *reading);
    int64_t unit_ppm; /* what a value of 1 stands for */
};

/* Give the sink the readings in all of the files. One that holds none is passed over. */
typedef bool site_readings_reader(const struct file_list *files, const struct reading_sink *sink,
                                  struct error *error);

/* The reader that the `format` of a `utilization` names, or NULL with an error. */
site_readings_reader *site_readings_find(const struct yaml *format, struct error *error);

/* Check a scenario's `site`, which may be NULL. Only its `kind` is the same for every site. */
bool site_check_key(const struct yaml *map, struct error *error);

#endif

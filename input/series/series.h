/* series.h - a file of measured utilization, `{file, ...}`, and the series that are made of it.
 *
 * A set is read once, and entries, scenarios and threads share it.
 */
#ifndef INPUT_SERIES_SERIES_H
#define INPUT_SERIES_SERIES_H

#include "base/error.h"
#include "input/series/notes.h"
#include "input/series/source.h"

struct gather;
struct yaml;

/* The sources that share a name and a namespace. */
struct series {
    const char *name, *namespace; /* each may be "" */
    enum label_kind kind;         /* of the label that gave the name */
    const uint32_t *sources;
    uint32_t source_count;
};

struct series_set {
    const char *path;
    const struct series_source *sources;
    uint32_t source_count;
    const struct naming_label *labels; /* the likeliest first */
    uint32_t label_count;
    const struct series *series; /* by name, and then by namespace */
    uint32_t count;
    bool is_dated;   /* its times count from 1970 */
    bool is_aligned; /* `align: recorded` */
    bool is_of_site; /* it has a `format`, in which each reading names its job */
    const struct note *notes;
    size_t note_count;
};

/* Read the file at `path`, as the mapping `entry` says. It checks all of the mapping's keys. If the
 * mapping names one series, the rows of the others are not read.
 */
struct series_set *series_set_read(const char *path, const struct yaml *entry,
                                   const struct zone *zone, struct error *error);
/* The same for an entry of a scenario. Its `file` may be a list or a folder, which
 * is relative to `scenario_path`, and `path` only names it in messages.
 */
struct series_set *series_set_read_for(const char *scenario_path, const char *path,
                                       const struct yaml *entry, const struct zone *zone,
                                       struct error *error);
void series_set_destroy(struct series_set *set);

/* The names of its series, in the file's order. The caller releases them with intern_free. */
struct intern series_names(const struct series_set *set);

/* Measured utilization that begins at `origin_s` on its file's own clock. */
struct measured {
    struct profile profile;
    int64_t origin_s;
};

/* The mean of some sources, of which there is at least one. It is worked out once, and lasts as
 * long as the set.
 */
struct measured series_blend(const struct series_set *set, const uint32_t *sources, uint32_t count);

/* The readings of a job's recorded runs, one run after the other. The steps are put in `arena`.
 * Takes time in proportion to them.
 */
struct profile series_cut(struct measured measured, const struct interval *runs, size_t run_count,
                          struct arena *arena);

/* What `series: NAME` stands for: the series of that name, or of that "namespace/name", or else the
 * sources with that value in some label. An error names no file or line.
 */
bool series_find(const struct series_set *set, const char *name, struct measured *measured,
                 struct note_list *notes, struct error *error);

/* Add the notes on a set that has just been read. It is in describe.c. */
void series_describe(const struct series_set *set, const struct gather *gather,
                     struct note_list *notes);

#endif

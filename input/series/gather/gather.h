/* gather.h - a utilization file while it is being read, whatever its format.
 *
 * A reader adds the points of each source, and lists the labels that may name a job.
 */
#ifndef INPUT_SERIES_GATHER_GATHER_H
#define INPUT_SERIES_GATHER_GATHER_H

#include "base/table/table.h"
#include "input/field.h"
#include "input/series/notes.h"
#include "input/series/source.h"
#include "input/site_format.h"

struct gather {
    const char *path;
    bool is_table; /* and not JSON */
    struct spelling spelling;
    const struct yaml *columns; /* the entry's, or NULL */
    int64_t unit_ppm;           /* what a GPU reading of 1 means, if the entry says; else 0 */
    const char *only;           /* if not NULL, only sources with a label of this value are read */

    VEC(struct series_source) sources;
    VEC(struct naming_label) naming_labels; /* the likeliest first */
    struct time_kind time_kind;
    size_t passed_over;    /* series of other metrics */
    bool may_read_indexes; /* a column "gpu" is taken as the readings, but may number the GPUs */
    bool may_mix_series;   /* a table may have an unknown column that says whose a reading is */
    bool is_unit_known;    /* the file says whether its readings are percentages or shares of 1 */
    struct note_list notes;

    struct intern keys; /* of the sources */
    VEC(char) key;      /* the one that is being put together */
    bool is_wanted;
};

/* To find or add a source, call gather_begin, gather_label for each label, and gather_source. Equal
 * labels must come in the same order. A label with no value is left out.
 */
void gather_begin(struct gather *gather, const char *namespace, const char *device);
void gather_label(struct gather *gather, const char *name, const char *value);
/* NULL if `only` rules it out. The pointer lasts until the next call. */
struct series_source *gather_source(struct gather *gather);

/* Add to `naming_labels`, unless the label is there. The name is copied. */
void gather_name_by(struct gather *gather, const char *name, enum label_kind kind,
                    bool names_series);

/* The readers. Each closes the file. */
bool gather_table(struct gather *gather, struct text_file *file, struct error *error);
bool gather_prometheus(struct gather *gather, struct text_file *file, struct error *error);
/* The same for the files of a site's own `format`. */
bool gather_site(struct gather *gather, site_readings_reader *read, const struct file_list *files,
                 struct error *error);

void gather_free(struct gather *gather);

#endif

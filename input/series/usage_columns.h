/* usage_columns.h - the columns that every table of measurements has: time, GPU use and memory use.
 */
#ifndef INPUT_SERIES_USAGE_COLUMNS_H
#define INPUT_SERIES_USAGE_COLUMNS_H

#include "base/table/table.h"
#include "input/series/track.h"

struct usage_columns {
    /* Each may be NO_COLUMN. With either of the last two, `memory` is an amount. */
    uint32_t time, gpu, memory, memory_total, memory_free;
    int64_t gpu_unit_ppm;  /* what a reading of 1 stands for; 0 leaves that to the column's unit */
    bool is_of_nvidia_smi; /* the table is a log of its query or of dmon */
    bool has_other_times;  /* some time so far was not a time of day alone, such as 23:58:00 */

    const struct zone *zone;    /* of times that have no offset */
    int64_t repeat_s;           /* how much later the current row's time could also be, or 0 */
    uint32_t first_repeat_line; /* the first row whose time occurs twice in the zone, or 0 */
    uint32_t first_back_line;   /* with no zone, the first that looks like a clock change, or 0 */
};

/* Does the metric of this name count from 0 to 1? */
bool usage_is_ratio(const char *metric);

bool usage_columns_want(const char *heading);

/* Find each of the first three columns that is NO_COLUMN by its usual headings, and fill in the
 * rest. No time is an error. */
bool usage_columns_guess(const struct table *table, struct usage_columns *columns,
                         struct error *error);

/* These read the current row. */
bool usage_read_share(struct table *table, uint32_t column, int64_t unit_ppm, int32_t *ppm,
                      struct error *error);
bool usage_read_time(struct table *table, struct usage_columns *columns, struct time_kind *kind,
                     int64_t *at_s, struct error *error);
bool usage_read(struct table *table, const struct usage_columns *columns, struct reading *reading,
                struct error *error);

#endif

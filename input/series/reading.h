/* reading.h - a measured percentage, which may be no reading at all. */
#ifndef INPUT_SERIES_READING_H
#define INPUT_SERIES_READING_H

#include "base/table/table.h"
#include "model/profile/profile.h"

/* `unit_ppm` is what 1 stands for: PERCENT_PPM, or PPM in a ratio. A blank such as [N/A], and a
 * number outside 0 to 100%, such as DCGM's 2147483632, give NO_READING. An error names no file or
 * line.
 */
bool reading_parse(const char *text, int64_t unit_ppm, int32_t *ppm, struct error *error);
/* The same for a share of 1. */
int32_t reading_of_share(double share);

/* The same for a cell of the current row. A column whose unit is "ratio" or "fraction" counts from
 * 0 to 1, and NO_COLUMN gives NO_READING. */
bool reading_of_cell(struct table *table, uint32_t column, int32_t *ppm, struct error *error);

/* A count of a file's readings. All zeroes is none. */
struct reading_census {
    size_t readings, blanks;
    int64_t total_ppm, most_ppm;
    bool has_fraction;
};
void reading_count(struct reading_census *census, int64_t ppm);

/* Shares of 1 that are read as percentages would make every GPU look idle. */
bool readings_may_be_ratios(const struct reading_census *census);
#define RATIO_HINT                                                                                 \
    "no reading is above 1, and all are read as percentages; if they are shares of 1, end the "    \
    "column's heading with \"(ratio)\""

#endif

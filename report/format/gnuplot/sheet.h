/* sheet.h - one gnuplot chart while it is written: its data, and the settings atop its script.
 *
 * Names go only in the data. The rest of each script is one of this folder's .gp files.
 */
#ifndef REPORT_FORMAT_GNUPLOT_SHEET_H
#define REPORT_FORMAT_GNUPLOT_SHEET_H

#include <stdio.h>

#include "report/analysis/analysis.h"
#include "report/analysis/capacity/series.h"
#include "report/format/chart/scale.h"

struct sheet {
    FILE *data, *script;
    const struct analysis *analysis;
    const struct run_series *series;
    size_t name_width, widest; /* of the names in this row and in any, in columns */
    double longest_bar;
};

/* Begin the data with a comment that gives the run's --variant and --set, if it has any. The script
 * adds them to the heading.
 */
void sheet_state_changes(struct sheet *sheet);

/* Add a name to the data, cut to fit a chart. */
void sheet_name(struct sheet *sheet, const char *name);
void sheet_end_row(struct sheet *sheet);

/* Set the heading, which holds no name, and the picture's size. */
void sheet_frame(struct sheet *sheet, const char *heading, size_t width_px, size_t height_px);

/* Set `end` to the scale's, and mark the bottom axis with at most so many values. */
void sheet_axis(struct sheet *sheet, struct scale scale, size_t most);

/* Each of these writes one chart's data and settings, or gives false where it has nothing to show.
 */
bool sheet_ledger(struct sheet *sheet);
bool sheet_waste(struct sheet *sheet);
bool sheet_waits(struct sheet *sheet);
bool sheet_evictions(struct sheet *sheet);
bool sheet_cluster(struct sheet *sheet);
bool sheet_quotas(struct sheet *sheet);
bool sheet_gantt(struct sheet *sheet);

#endif

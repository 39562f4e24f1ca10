/* tables.h - a run as tidy CSV tables, which docs/reports.md describes. */
#ifndef REPORT_FORMAT_EXPORT_TABLES_H
#define REPORT_FORMAT_EXPORT_TABLES_H

#include "report/analysis/analysis.h"
#include "report/format/export/csv.h"

#define CSV_TABLE_COUNT 14

/* rows.c describes each table. */
struct csv_table {
    const char *name;
    void (*put_rows)(struct csv *csv, const struct analysis *analysis);
    const char *titles;             /* with commas between them */
    const char *const *more_titles; /* that follow those */
    size_t more_count;
};
extern const struct csv_table csv_tables[CSV_TABLE_COUNT];

/* Write every table into `folder`, which is made if need be. One with no rows still has its titles.
 * All the tables are replaced, or none.
 * Where a file of a table's name is no such table, as a trace called jobs.csv, nothing is written.
 * The analysis must have its waste.
 */
bool tables_write(const char *folder, const struct analysis *analysis, struct error *error);

#endif

/* csv.h - write a table for spreadsheets and data frames, cell by cell. Start from {.file = file}.
 *
 * Text is always quoted, and numbers never are. What does not exist is an empty cell.
 */
#ifndef REPORT_FORMAT_EXPORT_CSV_H
#define REPORT_FORMAT_EXPORT_CSV_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct csv {
    FILE *file;
    bool is_in_row;
};

/* Text that a spreadsheet would take for a formula gets a ' before it. NULL gives an empty cell. */
void csv_text(struct csv *csv, const char *text);
/* In as few digits as read back the same. NAN gives an empty cell. */
void csv_number(struct csv *csv, double number);
/* NO_TIME_S, NEVER_S and -NEVER_S give an empty cell. */
void csv_time(struct csv *csv, int64_t time_s);
void csv_end_row(struct csv *csv);

#endif

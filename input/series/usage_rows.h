/* usage_rows.h - the rows of a table of measurements, which is often a log that is still growing.
 */
#ifndef INPUT_SERIES_USAGE_ROWS_H
#define INPUT_SERIES_USAGE_ROWS_H

#include "input/series/notes.h"
#include "input/series/usage_columns.h"

struct row_reader {
    bool (*read)(void *context, struct table *table, struct error *error);
    void *context;
};

/* Give each row to the reader. A last row that was cut short is left out, with a note. */
bool usage_read_rows(struct table *table, const struct usage_columns *columns,
                     struct row_reader reader, struct note_list *notes, struct error *error);

/* The time of the current row, which usage_read_time gave as `at_s`, as the next point of a track.
 * Of a local time that occurs twice, it takes the one that keeps the track in order.
 */
int64_t usage_next_time(const struct table *table, struct usage_columns *columns,
                        const struct track *track, int64_t at_s);

/* Where all times were times of day, add a day each time that the clock goes back past midnight.
 * The tracks are in the order of the file's rows, and their points are changed in place.
 */
void usage_continue_past_midnight(const struct usage_columns *columns, const struct track *tracks,
                                  size_t count, const char *path, struct note_list *notes);

#endif

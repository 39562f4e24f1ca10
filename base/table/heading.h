/* heading.h - a column's heading, and the unit that may stand in it or below it. */
#ifndef BASE_TABLE_HEADING_H
#define BASE_TABLE_HEADING_H

#include "base/arena.h"
#include "base/table/table.h"

/* A cell without the mark that makes a header a comment, so "# job_id" gives job_id. */
const char *heading_uncommented(const char *text);

struct column column_of_heading(struct arena *arena, const char *heading);

/* Give the column the unit that a cell below its heading holds. */
void column_set_unit(struct arena *arena, struct column *column, const char *text);

#endif

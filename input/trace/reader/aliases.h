/* aliases.h - the columns of a trace that help to match its jobs to their readings. */
#ifndef INPUT_TRACE_READER_ALIASES_H
#define INPUT_TRACE_READER_ALIASES_H

#include "base/table/table.h"
#include "input/job_row.h"

/* Each may be NO_COLUMN. */
struct alias_columns {
    uint32_t names[ALIAS_COUNT], namespace;
};

/* `name` is the column that gives the jobs' own names, or NO_COLUMN. */
struct alias_columns alias_columns_find(const struct table *table, uint32_t name);

/* Read the current row. The texts last until the next row is read. */
static inline void aliases_read(const struct table *table, const struct alias_columns *columns,
                                struct job_aliases *aliases)
{
    for (int i = 0; i < ALIAS_COUNT; i++)
        if (columns->names[i] != NO_COLUMN)
            aliases->names[i] = table->cells[columns->names[i]].text;
    if (columns->namespace != NO_COLUMN)
        aliases->namespace = table->cells[columns->namespace].text;
}

#endif

/* split.h - split one row of text into cells. The text is not changed, so it can be split again. */
#ifndef BASE_TABLE_SPLIT_H
#define BASE_TABLE_SPLIT_H

#include "base/memory.h"
#include "base/table/table.h"

struct splitter {
    char separator;   /* a space stands for any run of spaces and tabs */
    const char *rule; /* in a table of fixed widths, the dashes below its header; else NULL */
    bool stops[256];  /* the bytes that end a cell */
    uint32_t width;   /* the cells that a row should have, or 0 */
    uint32_t loose_column, loose_separators; /* so many of them belong to that column's text */
    char *texts;                             /* the caller's, as long as the text and a word more */

    VEC(struct cell) cells;
    uint32_t line_count; /* that the row takes */
};

void splitter_set_separator(struct splitter *splitter, char separator);

/* Split the row that begins at `row`, and return where the next one begins. The text ends in a NUL,
 * at which eight bytes can be read. Unless `is_all`, more text may follow, so the result is NULL
 * for a row that reaches the NUL. */
const char *split_row(struct splitter *splitter, const char *row, bool is_all);

/* Does the line leave a space wherever a rule of dashes and spaces has one? */
bool split_fits_rule(const char *line, const char *rule);

/* Is the current row, which begins at `row`, a comment? */
bool split_is_comment(const struct splitter *splitter, const char *row);
/* Is it empty, or a rule of dashes, or a code fence? */
bool split_is_filler(const struct splitter *splitter);

#endif

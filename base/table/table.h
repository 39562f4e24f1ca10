/* table.h - the one reader of tables, however they were saved.
 *
 * It streams rows from text of any encoding that text.h reads, finds the header and the separator
 * (comma, semicolon, tab, bar, spaces or fixed widths) by itself, and passes over titles, comments,
 * blank rows, rules, a row of units and repeated headers. Reading allocates nothing per row.
 */
#ifndef BASE_TABLE_TABLE_H
#define BASE_TABLE_TABLE_H

#include "base/parse/text.h"
#include "base/parse/value.h"
#include "base/word.h"

#define MAX_ROW_BYTES (1 << 20)
#define NO_COLUMN NO_ID

/* A spreadsheet stores a date as a number of days. These are the numbers for 1970, 2000 and 2050.
 */
enum { SERIAL_OF_1970 = 25569, FIRST_LIKELY_SERIAL = 36526, LAST_LIKELY_SERIAL = 54789 };

/* How a file's values are spelled. All zeroes is UTC, with the rest told from the file. */
struct spelling {
    const struct zone *zone; /* of dates with no offset */
    enum date_order date_order;
    enum decimal_mark decimal_mark;
};

struct table_options {
    struct spelling spelling;
    /* Is this a heading that the caller looks for? The header is the first line with the most of
     * them. Without this, it is the first line that is as wide as those below it.
     */
    bool (*wants)(const void *context, const char *heading);
    const void *context;
    /* For a file of numbers with no header: its headings, with spaces between. */
    const char *implied_header;
};

/* The text has no quotes or outer spaces, and ends in a NUL. It lasts until the next row is read.
 * Eight bytes may always be read at `text`, even if the cell is shorter. */
struct cell {
    const char *text;
    uint32_t length;
    uint32_t offset; /* in the row as it is written */
};

/* The bytes of a cell that has fewer than eight, as one number. */
static inline uint64_t cell_word(struct cell cell)
{
    return word_at(cell.text) & ((UINT64_C(1) << cell.length * 8) - 1);
}

/* Read a cell that consists of one to eight digits. All are converted at once: first in pairs, then
 * in groups of four. */
static inline bool cell_is_whole(struct cell cell, int64_t *whole)
{
    if (cell.length == 0 || cell.length > WORD_BYTES)
        return false;

    uint64_t digits = (word_at(cell.text) ^ EACH_BYTE('0')) << (WORD_BYTES - cell.length) * 8;
    if ((digits | (digits + EACH_BYTE(6))) & EACH_BYTE(0xf0))
        return false;
    digits = (digits * 10 + (digits >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    digits = (digits * 100 + (digits >> 16)) & UINT64_C(0x0000ffff0000ffff);
    *whole = (uint32_t)(digits * 10000 + (digits >> 32));
    return true;
}

/* The length of a cell without a final ".0", which pandas writes after each whole number in a
 * column that has empty cells. */
size_t cell_length_as_whole(struct cell cell);

struct column {
    const char *heading;  /* as it is written */
    const char *name;     /* the heading less a unit in brackets */
    const char *unit;     /* "min" of "Run time (min)", or from a row of units; else "" */
    int64_t time_unit_ns; /* that unit, where it is one of time; else 0 */
};

struct table {
    const char *path;
    const struct column *columns;
    uint32_t column_count;
    const struct cell *cells; /* of the current row, by column */
    uint32_t line;            /* on which that row, or else the header, begins */
    const char *preamble;     /* the lines above the header */
    bool is_implied;          /* the file has no header, and the implied one stands in */
    bool is_fixed_width;      /* a rule below the header marks where each column begins and ends */
    /* Of the current row, from 0, where exports were joined. Each repeated header begins another,
     * and so does each file of a table that is in memory.
     */
    uint32_t export_number;
    uint32_t extra_cells; /* that a bad row has beyond the header's */
    uint32_t marked_line; /* of the last row so far that begins with # or ; yet is read; else 0 */
    uint32_t footer_line; /* of a last row of totals, once that has been passed over; else 0 */
};

/* `path` and the options' pointers are borrowed until table_close. */
struct table *table_open(const char *path, const struct table_options *options,
                         struct error *error);
/* The same for a file that is open and unread, which it takes over. */
struct table *table_open_text(struct text_file *file, const char *path,
                              const struct table_options *options, struct error *error);
/* A second reader of the same table, from its first row. A pipe has none. */
struct table *table_reopen(struct table *table, struct error *error);
/* Let table_reopen work on a pipe too, by reading all of it into memory. Call it before any row is
 * read.
 */
bool table_allow_reopening(struct table *table, struct error *error);
void table_close(struct table *table);

enum table_step {
    TABLE_ROW,
    TABLE_END,
    TABLE_BAD_ROW, /* `error` says why; the next row can still be read */
    TABLE_FAILED,
};
enum table_step table_next(struct table *table, struct error *error);

/* Does the file end within the current row, with no line end after it? */
bool table_ends_in_row(const struct table *table);

/* The comments that were passed over among the rows since the last call, up to 64 KiB of them. The
 * text lasts until the next row is read.
 */
const char *table_take_comments(struct table *table);

/* Move to the next row that can be read, and pass over bad rows. It returns false at the end. */
bool table_next_good(struct table *table);

/* Split the current row again, and take its extra cells as part of this column. This is for a
 * format that does not quote its separator. It returns false if the row is still not as wide as the
 * header. */
bool table_absorb(struct table *table, uint32_t column);

/* A list of headings, the likeliest first. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NO_WORDS ((const char *const[]){NULL})

/* Is the heading this word, as value_is_word has it, with or without a unit? */
bool heading_is(const char *heading, const char *word);
/* The same for any of a list that ends in NULL. */
bool heading_is_any(const char *heading, const char *const *words);
/* The first column with such a heading, or NO_COLUMN. */
uint32_t table_find(const struct table *table, const char *word);
/* The same for the first word of a list that has a column. The list ends in NULL. Unless `is_time`,
 * a column with a unit of time does not match, so gpu_hours is not taken for gpus. A heading that
 * appears twice is an error. */
bool table_pick(const struct table *table, const char *const *words, bool is_time, uint32_t *column,
                struct error *error);
/* The same for a column that the user names at `named_at`: a failure lists the headings. */
bool table_require(const struct table *table, const char *word, struct place named_at,
                   uint32_t *column, struct error *error);

/* Add the headings to a message, and the one that is nearest to `wanted`. It returns false. */
bool table_list_headings(const struct table *table, const char *wanted, struct error *error);

struct place table_header_place(const struct table *table);
/* Where the current row is. */
struct place table_row_place(const struct table *table);
/* Where a cell of the current row is. */
struct place table_place(const struct table *table, uint32_t column);
/* How many spaces were trimmed from the front of that cell. The table must be a file's. */
size_t table_indent(const struct table *table, uint32_t column);
/* Put the cell's place and the heading before the message of a failure. It returns false. */
#define table_error(error, table, column)                                                          \
    value_error_at(error, table_place(table, column), (table)->columns[column].heading)

/* Empty, or a word for "not known": N/A, [N/A], NaN, null, None, Unknown, "-" and their like. */
bool cell_is_blank(const char *text);
/* Is it a unit, such as "min", "[MiB]" or "%"? */
bool cell_is_unit(const char *text);

/* The functions below read a cell of the current row, and their errors give its place. The first
 * ambiguous value, such as 1,500 or 03/04/2026, costs one more pass over the file, to find another
 * value that settles its meaning. */

/* The cell's text, with an ambiguous number such as 1,500 rewritten so that value.h reads it
 * correctly. It is NULL on failure, and lasts until the next call. */
const char *table_number(struct table *table, uint32_t column, struct error *error);
/* A bare number is in the column's unit, else in seconds. */
bool table_duration(struct table *table, uint32_t column, int64_t *seconds, struct error *error);
/* A date or a duration. A number too large to be a likely duration is a Unix time. */
bool table_moment(struct table *table, uint32_t column, struct moment *moment, struct error *error);
/* The same for a row that the caller leaves out. What this finds out about the column's numbers
 * does not change how table_moment reads them.
 */
bool table_peek_moment(struct table *table, uint32_t column, struct moment *moment);
/* Declare that the column's plain numbers are not dates, unless one has already been read as a
 * date. */
void table_count_from_start(struct table *table, uint32_t column);
/* Has table_moment found that the column's bare numbers are seconds from the start? */
bool table_counts_seconds(const struct table *table, uint32_t column);

#endif

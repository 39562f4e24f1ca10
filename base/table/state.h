/* state.h - what a table keeps beside the part that callers see. */
#ifndef BASE_TABLE_STATE_H
#define BASE_TABLE_STATE_H

#include "base/arena.h"
#include "base/parse/text.h"

#include "base/table/split.h"

/* What the bare numbers in a column of times count from. */
enum origin { ORIGIN_UNKNOWN, ORIGIN_START, ORIGIN_UNIX, ORIGIN_SPREADSHEET, ORIGIN_PACKED_DAY };

/* What has been found out about a column's values, each part when it is first needed. */
struct column_style {
    enum origin origin;
    bool is_undated; /* the caller has said so */
    int64_t unit_ns;
    enum decimal_mark decimal_mark;
};

struct table_state {
    struct table table; /* first, so that one pointer serves for both */
    struct table_options options;
    struct text_file *file;
    const struct memory_table *rows; /* in place of the file, or NULL */
    struct arena arena;

    char *buffer;
    size_t room;                  /* in it, and in the splitter's `texts` */
    const char *row, *next, *end; /* in `buffer`: the current row, the next one, and the NUL */
    bool is_all;                  /* nothing follows `end` */
    bool holds_all;               /* the buffer has the whole text, from its first byte */
    VEC(char) comments;
    uint32_t header_line, next_line;
    uint32_t skipped_count; /* of lines that held no data */
    struct splitter splitter;

    struct column *columns;
    uint32_t least_width;   /* columns up to the last that has a heading */
    char first_heading_end; /* its last character, which tells most rows from a second header */
    struct column_style *styles, *peeked_styles; /* the last is NULL until it is needed */
    bool has_sought_marks, has_sought_order;
    char number[64]; /* the last that table_number spelled anew */
};

static inline struct table_state *table_state(struct table *table)
{
    return (struct table_state *)table;
}

/* Find the header of a table whose text is unread, and take its columns. */
bool table_read_header(struct table_state *state, struct error *error);

/* table_next for a table that has `rows`. */
enum table_step table_next_stored(struct table_state *state);

#endif

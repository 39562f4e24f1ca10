/* report_table.h - one description of a table, from which the terminal, a page and JSON draw it.
 *
 * A column says how to make its cell for any row. A page shows every column, so it never has less
 * than the terminal. Add the columns, then the rows that there is room for, and then call one of
 * report_table_print, report_table_put_json and page_table (html/page.h), each of which releases
 * it. On a phone, a page shows the columns that fit from the left, and the rest on request.
 */
#ifndef REPORT_FORMAT_REPORT_TABLE_H
#define REPORT_FORMAT_REPORT_TABLE_H

#include "base/arena.h"
#include "report/format/grid.h"
#include "report/format/json.h"
#include "report/format/words.h"

/* Where the terminal puts a cell's note. A page puts it below, in small print. */
enum note_place { NOTE_ON_PAGE_ONLY, NOTE_BEFORE, NOTE_AFTER };

/* All zeroes is an empty cell. Its text must last until the table is drawn. */
struct report_cell {
    const char *text;
    const char *note;
    enum note_place note_place;
    enum style style;
    /* A page shows this word in a frame after the text, with this class of page.css. */
    const char *badge, *badge_class;
    const char *brief;     /* if set, the terminal shows this alone */
    double number;         /* what JSON gives for a column that is aligned right; a bar's length */
    const char *key_class; /* a page puts a square of this class's colour before the text */
};

struct report_row {
    size_t id;      /* what the cells look up in the table's subject */
    unsigned depth; /* in a tree */
    bool is_folded; /* a page hides it until the reader asks for it */
};

/* Which cell is wanted. */
struct cell_place {
    const void *subject;
    size_t id, row_number; /* the row's id, and its place in the table from 1 */
    const struct report_column *column;
    struct arena *arena; /* for the cell's text */
};

struct report_column {
    const char *title;
    enum alignment alignment;
    bool is_page_only; /* the terminal has no room for it */
    bool is_leading;   /* it holds the answer, so a page puts it straight after the first column */
    struct report_cell (*cell)(const struct cell_place *at);
    size_t item;             /* for `cell`, where it serves several columns: which goal or case */
    enum figure figure;      /* likewise */
    const char *short_title; /* on the terminal; NULL: the title */
    const void *data;        /* for `cell` or `draw`, where the subject is not enough */
    const char *key;         /* in JSON; NULL: it is left out there */
    /* If it is not 0, a page shows the cell and then its title in small print, within the column of
     * this number. Columns count from 1. */
    size_t below;
    /* If set, a page draws each cell's number as a bar, in this class of page.css or in the cell's
     * `key_class`. The terminal leaves the column out. */
    const char *bar_class;
    /* In place of `cell`, for a page only: write a whole <td>, such as a small chart. */
    void (*draw)(FILE *file, const struct cell_place *at);
};

struct report_table {
    const void *subject;
    unsigned indent;   /* of a tree on the terminal, for each level; 0 where it is no tree */
    bool has_capitals; /* its titles begin with one on the terminal */
    VEC(struct report_column) columns;
    VEC(struct report_row) rows;
    struct arena arena;
};

void report_table_add(struct report_table *table, struct report_column column);
void report_table_add_all(struct report_table *table, const struct report_column *columns,
                          size_t count);
/* Add the rows whose ids are 0 to `count` - 1. */
void report_table_add_rows(struct report_table *table, size_t count);

/* A column in which every cell is empty is left out. */
void report_table_print(struct report_table *table, const struct terminal *terminal);
/* An array that has an object for each row. `more`, unless NULL, adds members to each. */
void report_table_put_json(struct report_table *table, struct json_writer *json, const char *key,
                           void (*more)(struct json_writer *json, const void *subject, size_t id));

/* For the code that draws a table. */
struct cell_place report_table_place(struct report_table *table, size_t row, size_t column);
void report_table_free(struct report_table *table);

/* For the code that describes a table: a cell with a copy of a word, or of a prose. The prose is
 * emptied. */
struct report_cell cell_of_word(const struct cell_place *at, struct word word);
struct report_cell cell_of_prose(const struct cell_place *at, struct prose *prose);
/* The same as cell_of_word, with the number for JSON. */
struct report_cell cell_of_number(const struct cell_place *at, struct word word, double number);

#endif

/* page.h - the parts of a self-contained HTML page: its frame, sections, figures and tables.
 *
 * Formats are those of markup.h, and a `style` is a class of page.css.
 */
#ifndef REPORT_FORMAT_HTML_PAGE_H
#define REPORT_FORMAT_HTML_PAGE_H

#include <stdbool.h>

#include "model/scenario.h"
#include "report/format/html/markup.h"
#include "report/format/prose.h"
#include "report/format/report_table.h"
#include "report/format/words.h"

/* A longer table is cut, so that a page stays small. */
#define MAX_LISTING_ROWS 1500
/* The rows after these are folded away until the reader asks for them. */
#define OPEN_LISTING_ROWS 25

/* `kind` stands above the title, and `subtitle` below it. */
MARKUP_PRINTF(4)
void page_open(FILE *file, const char *kind, const char *title, const char *subtitle, ...);
void page_close(FILE *file);

/* Write what every page says first, straight after page_open. The opening is left empty. */
void page_opening(FILE *file, struct opening *opening);

/* End the section that is open, and begin the next. The first, for the verdict, opens itself. */
void page_section(FILE *file, const char *id, const char *title);
MARKUP_PRINTF(3) void page_paragraph(FILE *file, const char *style, const char *format, ...);
/* A paragraph, unless the prose is empty. It is left empty. */
void page_prose(FILE *file, const char *style, struct prose *prose);
/* The same, with a word in the margin. */
void page_item(FILE *file, const char *label, struct prose *prose);

/* A row of large figures. One that has no label is left out. */
struct tile {
    const char *label;
    struct word value, detail;
};
void page_tiles(FILE *file, const struct tile *tiles, size_t count);

/* What a colour or a shape stands for. One that has no label is left out. */
struct key {
    const char *style, *label;
};
void page_legend(FILE *file, const struct key *keys, size_t count);

/* The class that gives the rule of this name its colour, which follows from its place among the
 * scenario's rules. */
struct word page_rule_class(const struct scenario *scenario, const char *name);

/* Draw up to MAX_LISTING_ROWS rows of a table, and release it. */
void page_table(FILE *file, const char *id, struct report_table *table);
/* The same for a table that may be long. It folds away the rows after OPEN_LISTING_ROWS. If the
 * `row_count` rows of the whole list are too many for a page, it says `where` they all are.
 */
void page_long_table(FILE *file, const char *id, struct report_table *table, size_t row_count,
                     const char *where);
/* Fold away the rows after the first `open_count`. */
void page_fold_rows(struct report_table *table, size_t open_count);

/* If there were more rows than a table has room for, say so, and `where` the rest are. */
void listing_note_cut(FILE *file, size_t most_rows, size_t row_count, const char *where);

static inline size_t listing_shown_rows(size_t row_count)
{
    return row_count < MAX_LISTING_ROWS ? row_count : MAX_LISTING_ROWS;
}

#endif

/* page_table.c - draw a report_table on a page. */
#include <math.h>
#include <string.h>

#include "base/units.h"
#include "report/format/html/page.h"
#include "report/format/html/plot.h"

enum { DEEPEST_INDENT = 8 };

static const char *const style_classes[STYLE_COUNT] = {[STYLE_BOLD] = "strong",
                                                       [STYLE_DIM] = "faint",
                                                       [STYLE_WARN] = "strong",
                                                       [STYLE_BAD] = "missed"};

static struct report_cell cell_at(struct report_table *table, size_t row, size_t column)
{
    struct cell_place at = report_table_place(table, row, column);

    return at.column->cell(&at);
}

static bool has_content(struct report_table *table, size_t column)
{
    if (column == 0 || table->columns.items[column].draw)
        return true;
    for (size_t row = 0; row < table->rows.count; row++) {
        struct report_cell cell = cell_at(table, row, column);

        if (cell.text || cell.badge || (table->columns.items[column].bar_class && cell.number > 0))
            return true;
    }
    return false;
}

/* The columns that have a place of their own, in the page's order. Gives how many there are. */
static size_t order_columns(struct report_table *table, size_t *order)
{
    size_t count = 0;

    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < table->columns.count; i++) {
            const struct report_column *column = &table->columns.items[i];
            bool is_early = i == 0 || column->is_leading;

            if (is_early == (pass == 0) && !column->below && has_content(table, i))
                order[count++] = i;
        }
    }
    return count;
}

static void put_content(FILE *file, struct report_table *table, size_t row, size_t column,
                        struct report_cell cell)
{
    const char *style = cell.badge ? NULL : style_classes[cell.style];
    enum alignment alignment = table->columns.items[column].alignment;

    if (cell.text && column > 0 && (alignment == ALIGN_NAME || alignment == ALIGN_WRAP))
        style = alignment == ALIGN_NAME ? "name" : "remark";
    if (cell.key_class)
        markup(file, "<i class='key %s'></i>", cell.key_class);
    if (cell.text && style)
        markup(file, "<span class='%s'>%s</span>", style, cell.text);
    else if (cell.text)
        markup(file, "%s", cell.text);
    if (cell.badge)
        markup(file, "%s<span class='badge %s'>%s</span>", cell.text ? " " : "", cell.badge_class,
               cell.badge);
    if (cell.note)
        markup(file, "<small>%s</small>", cell.note);
    for (size_t i = 0; i < table->columns.count; i++) {
        const struct report_column *other = &table->columns.items[i];
        struct report_cell small =
            other->below == column + 1 ? cell_at(table, row, i) : (struct report_cell){0};

        if (small.text)
            markup(file, "<small>%s%s%s</small>", small.text, *other->title ? " " : "",
                   other->title);
    }
}

/* HTML lets a row end where the next begins. */
static void put_heading(FILE *file, struct report_table *table, size_t row)
{
    const struct report_row *own = &table->rows.items[row];

    markup(file, own->is_folded ? "\n<tr class='folded'><th>" : "\n<tr><th>");
    if (table->indent)
        markup(file, "<div class='branch' style='--depth:%d'>",
               (int)min64(own->depth, DEEPEST_INDENT));
    else
        markup(file, "<div>");
    put_content(file, table, row, 0, cell_at(table, row, 0));
    markup(file, "</div></th>");
}

/* A title may wrap between words and after the dots of a path, but not at the hyphen of "GPU-h". */
static void put_title(FILE *file, struct report_table *table, size_t column)
{
    const struct report_column *own = &table->columns.items[column];

    markup(file, column == 0 || own->alignment != ALIGN_RIGHT ? "<th class='text'>" : "<th>");
    for (const char *rest = own->title; *rest;) {
        size_t length = strcspn(rest, " .");
        char end = rest[length];

        markup(file, "<span>%s</span>", arena_text(&table->arena, rest, length + (end == '.')));
        markup(file, end == '.' ? "<wbr>" : " ");
        rest += length + (end != '\0');
    }
    markup(file, "</th>");
}

/* The number that fills a cell of a column of bars. */
static double longest_bar(struct report_table *table, size_t column)
{
    double most = 0;

    for (size_t row = 0; row < table->rows.count && table->columns.items[column].bar_class; row++)
        most = fmax(most, cell_at(table, row, column).number);
    return most;
}

static void put_bar(FILE *file, const struct cell_place *at, double most)
{
    struct report_cell cell = at->column->cell(at);
    struct plot strip = strip_open(file, (struct scale){.high = most}, "bar");

    if (cell.number > 0)
        plot_box(&strip, cell.key_class ? cell.key_class : at->column->bar_class,
                 (struct plot_point){0, 0}, (struct plot_point){cell.number, 1}, NULL);
    strip_close(&strip);
}

static void put_cell(FILE *file, struct report_table *table, size_t row, size_t column,
                     double longest)
{
    struct cell_place at = report_table_place(table, row, column);

    if (at.column->draw) {
        at.column->draw(file, &at);
        return;
    }
    if (at.column->bar_class) {
        put_bar(file, &at, longest);
        return;
    }
    markup(file, at.column->alignment == ALIGN_RIGHT ? "<td>" : "<td class='text'>");
    put_content(file, table, row, column, at.column->cell(&at));
    markup(file, "</td>");
}

void page_fold_rows(struct report_table *table, size_t open_count)
{
    for (size_t row = open_count; row < table->rows.count; row++)
        table->rows.items[row].is_folded = true;
}

void page_table(FILE *file, const char *id, struct report_table *table)
{
    size_t *order = arena_alloc(&table->arena, table->columns.count, sizeof *order);

    table->rows.count = listing_shown_rows(table->rows.count);

    size_t count = order_columns(table, order);
    double *longest_bars = arena_alloc(&table->arena, count, sizeof *longest_bars);

    markup(file, "<div class='scroll'><table id='%s'><thead><tr>", id);
    for (size_t i = 0; i < count; i++) {
        put_title(file, table, order[i]);
        longest_bars[i] = longest_bar(table, order[i]);
    }
    markup(file, "</tr></thead><tbody>");
    for (size_t row = 0; row < table->rows.count; row++) {
        put_heading(file, table, row);
        for (size_t i = 1; i < count; i++)
            put_cell(file, table, row, order[i], longest_bars[i]);
    }
    markup(file, "\n</tbody></table></div>\n");
    report_table_free(table);
}

void page_long_table(FILE *file, const char *id, struct report_table *table, size_t row_count,
                     const char *where)
{
    page_fold_rows(table, OPEN_LISTING_ROWS);
    page_table(file, id, table);
    listing_note_cut(file, MAX_LISTING_ROWS, row_count, where);
}

#include "report/format/grid.h"

#include <assert.h>
#include <string.h>

#include "report/format/prose.h"

enum { GAP = 2, NAME_WIDTH = 36, LEAST_NAME_WIDTH = 10 };

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

void grid_column(struct grid *grid, enum alignment alignment, const char *title)
{
    assert(grid->cells.count == grid->columns.count);
    vec_push(&grid->columns, (struct grid_column){.alignment = alignment});
    vec_push(&grid->cells, (struct grid_cell){memory_copy_text(title), STYLE_DIM});
    grid->has_titles |= *title != '\0';
}

static void cut_to_width(char **text, size_t width)
{
    struct prose cut = {0};

    if (!*text || terminal_width_of(*text) <= width)
        return;
    prose_add(&cut, "%.*s…", (int)terminal_fitting(*text, width - 1), *text);
    free(*text);
    *text = cut.text;
}

void grid_cell(struct grid *grid, enum style style, const char *format, ...)
{
    assert(grid->columns.count > 0);
    struct grid_column *column = &grid->columns.items[grid->cells.count % grid->columns.count];
    struct prose cell = {0};
    va_list arguments;

    va_start(arguments, format);
    prose_add_arguments(&cell, format, arguments);
    va_end(arguments);
    if (column->alignment == ALIGN_NAME)
        cut_to_width(&cell.text, NAME_WIDTH);
    column->width = larger(column->width, terminal_width_of(cell.text));
    vec_push(&grid->cells, (struct grid_cell){cell.text, style});
}

void grid_text(struct grid *grid, const char *text)
{
    grid_cell(grid, STYLE_PLAIN, "%s", text);
}

/* A text that has too little room beside the other columns goes on the next line, below the second
 * column. */
static void print_wrapped(const struct grid *grid, const struct grid_cell *cell, size_t position,
                          size_t spaces, const struct terminal *terminal)
{
    if (position > terminal->width / 2 &&
        position + terminal_width_of(cell->text) > terminal->width) {
        spaces = position = grid->indent + grid->columns.items[0].width + GAP;
        terminal_newline(terminal);
    }
    fprintf(terminal->file, "%*s", (int)spaces, "");
    terminal_hanging(terminal, cell->style, position, cell->text);
}

/* Spaces are written only once some text follows them, so that no line ends in a space. */
static void print_row(const struct grid *grid, const struct grid_cell *cells,
                      const struct terminal *terminal)
{
    size_t spaces = grid->indent;
    size_t position = grid->indent;

    for (size_t i = 0; i < grid->columns.count; i++) {
        const struct grid_column *column = &grid->columns.items[i];

        if (column->width == 0)
            continue;
        size_t padding = column->width - terminal_width_of(cells[i].text);
        size_t before = column->alignment == ALIGN_RIGHT ? padding : 0;

        if (column->alignment == ALIGN_WRAP && *cells[i].text) {
            print_wrapped(grid, &cells[i], position, spaces, terminal);
            return;
        }
        if (*cells[i].text) {
            fprintf(terminal->file, "%*s", (int)(spaces + before), "");
            terminal_write(terminal, cells[i].style, "%s", cells[i].text);
            spaces = padding - before + GAP;
        } else {
            spaces += padding + GAP;
        }
        position += column->width + GAP;
    }
    terminal_newline(terminal);
}

/* By how much the table is wider than the window, without any column that wraps. It is 0 if the
 * output is not a terminal. */
static size_t excess_width(const struct grid *grid, const struct terminal *terminal)
{
    size_t width = grid->indent;

    for (size_t i = 0; i < grid->columns.count; i++) {
        const struct grid_column *column = &grid->columns.items[i];

        if (column->width > 0 && column->alignment != ALIGN_WRAP)
            width += larger(column->width, terminal_width_of(grid->cells.items[i].text)) + GAP;
    }
    return terminal->is_interactive && width > terminal->width + GAP ? width - terminal->width - GAP
                                                                     : 0;
}

/* Move all but the last word of each title to a row above. Gives whether any moved. */
static bool fold_titles(struct grid *grid, struct grid_cell *upper)
{
    bool has_folded = false;

    for (size_t i = 0; i < grid->columns.count; i++) {
        struct grid_column *column = &grid->columns.items[i];
        char **title = &grid->cells.items[i].text;
        char *space = column->width > 0 ? strrchr(*title, ' ') : NULL;

        upper[i] = (struct grid_cell){space ? *title : memory_copy_text(""), STYLE_DIM};
        if (!space)
            continue;
        *space = '\0';
        *title = memory_copy_text(space + 1);
        column->width = larger(column->width, terminal_width_of(upper[i].text));
        has_folded = true;
    }
    return has_folded;
}

static void widen_to_titles(struct grid *grid)
{
    for (size_t i = 0; i < grid->columns.count; i++) {
        struct grid_column *column = &grid->columns.items[i];

        if (column->width > 0)
            column->width = larger(column->width, terminal_width_of(grid->cells.items[i].text));
    }
}

static void narrow_names(struct grid *grid, struct grid_cell *upper,
                         const struct terminal *terminal)
{
    for (size_t i = 0; i < grid->columns.count; i++) {
        struct grid_column *column = &grid->columns.items[i];
        size_t excess = excess_width(grid, terminal);

        if (column->alignment != ALIGN_NAME || column->width <= LEAST_NAME_WIDTH || excess == 0)
            continue;
        column->width = larger(column->width, LEAST_NAME_WIDTH + excess) - excess;
        cut_to_width(&upper[i].text, column->width);
        for (size_t cell = i; cell < grid->cells.count; cell += grid->columns.count)
            cut_to_width(&grid->cells.items[cell].text, column->width);
    }
}

static void free_cells(struct grid_cell *cells, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(cells[i].text);
    free(cells);
}

/* In a window that is too narrow, the titles fold first, and then the names are cut. */
static void print_titles(struct grid *grid, const struct terminal *terminal)
{
    struct grid_cell *upper = memory_zeroed(grid->columns.count, sizeof *upper);
    bool has_upper = excess_width(grid, terminal) > 0 && fold_titles(grid, upper);

    widen_to_titles(grid);
    narrow_names(grid, upper, terminal);
    if (has_upper)
        print_row(grid, upper, terminal);
    print_row(grid, grid->cells.items, terminal);
    free_cells(upper, grid->columns.count);
}

void grid_print(struct grid *grid, const struct terminal *terminal)
{
    size_t column_count = grid->columns.count;

    assert(column_count > 0 && grid->cells.count % column_count == 0);
    if (grid->has_titles && grid->cells.count > column_count)
        print_titles(grid, terminal);
    for (size_t i = column_count; i < grid->cells.count; i += column_count)
        print_row(grid, &grid->cells.items[i], terminal);

    free_cells(grid->cells.items, grid->cells.count);
    free(grid->columns.items);
    *grid = (struct grid){0};
}

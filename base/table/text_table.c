/* The rows of a table that is read from text. */
#include "base/table/table.h"

#include "base/parse/scan.h"
#include "base/table/heading.h"
#include "base/table/memory_table.h"
#include "base/table/sniff.h"
#include "base/table/state.h"

/* Reads are small, so that a row is still in the processor's cache when it is split. */
enum { READ_BYTES = 32 * 1024, LOW_WATER_BYTES = 4096 };
enum { MAX_COMMENT_BYTES = 64 * 1024 };

static bool refuse_long_row(const struct table_state *state, struct error *error)
{
    return error_at(error, ((struct place){state->table.path, state->next_line, 0}),
                    "the row is longer than the limit of 1 MiB; look for a missing line end or an "
                    "unclosed quote");
}

static bool is_only_empty_rows(const char *text)
{
    return text[strspn(text, "\r\n\t ,;|`")] == '\0';
}

/* Move the unread text to the front of the buffer, and read some more after it. */
static bool read_more(struct table_state *state, struct error *error)
{
    size_t kept = (size_t)(state->end - state->next), length;

    if (kept > MAX_ROW_BYTES + strlen("\r"))
        return refuse_long_row(state, error);
    memmove(state->buffer, state->next, kept);
    if (kept + READ_BYTES + WORD_BYTES > state->room) {
        state->buffer = memory_grow(state->buffer, &state->room, kept + READ_BYTES + WORD_BYTES, 1);
        state->splitter.texts = memory_resize(state->splitter.texts, state->room, 1);
    }
    state->next = state->end = state->buffer;
    if (!text_read(state->file, state->buffer + kept, READ_BYTES, &length, error))
        return false;
    memset(state->buffer + kept + length, 0, WORD_BYTES);
    state->end = state->buffer + kept + length;
    state->is_all = length < READ_BYTES;
    return true;
}

static bool has_longest_row(const struct table_state *state)
{
    return state->is_all || state->end - state->next > MAX_ROW_BYTES;
}

/* Read more, and read on through empty rows, so that a row of totals above them is known to be the
 * last row. */
OUT_OF_LINE static bool refill(struct table_state *state, struct error *error)
{
    do {
        if (!read_more(state, error))
            return false;
    } while (!has_longest_row(state) && is_only_empty_rows(state->end - LOW_WATER_BYTES / 2));
    return true;
}

/* Split the next row into cells, even if it is blank or a comment. */
static inline enum table_step next_line(struct table_state *state, struct error *error)
{
    const char *after;

    /* Read before the buffer is empty, so that `is_all` is set by the time of the last row. */
    if (!state->is_all && state->end - state->next < LOW_WATER_BYTES && !refill(state, error))
        return TABLE_FAILED;
    while (!(after = split_row(&state->splitter, state->next, state->is_all)))
        if (!refill(state, error))
            return TABLE_FAILED;
    if (after == state->next)
        return TABLE_END;
    if (after - state->next > MAX_ROW_BYTES + 2 && !refuse_long_row(state, error))
        return TABLE_FAILED;
    state->row = state->next;
    state->next = after;
    state->table.cells = state->splitter.cells.items;
    state->table.line = state->next_line;
    state->next_line += state->splitter.line_count;
    return TABLE_ROW;
}

static void take_headings(struct table_state *state)
{
    const struct cell *cells = state->splitter.cells.items;
    uint32_t count = (uint32_t)state->splitter.cells.count;

    state->columns = arena_alloc(&state->arena, count, sizeof *state->columns);
    state->styles = arena_alloc(&state->arena, count, sizeof *state->styles);
    for (uint32_t i = 0; i < count; i++) {
        state->columns[i] = column_of_heading(&state->arena, heading_uncommented(cells[i].text));
        if (cells[i].length > 0)
            state->least_width = i + 1;
    }
    state->first_heading_end = cells[0].text[cells[0].length - (cells[0].length > 0)];
    state->table.columns = state->columns;
    state->table.column_count = state->splitter.width = count;
}

/* Pass over the line below the header if it gives the columns' units. */
static void take_units(struct table_state *state)
{
    const struct splitter *splitter = &state->splitter;
    const char *after = split_row(&state->splitter, state->next, state->is_all);
    bool has_unit = false;

    if (!after || splitter->cells.count != splitter->width)
        return;
    for (uint32_t i = 0; i < splitter->width; i++) {
        if (is_digit(*splitter->cells.items[i].text))
            return;
        has_unit |= cell_is_unit(splitter->cells.items[i].text);
    }
    if (!has_unit)
        return;
    for (uint32_t i = 0; i < splitter->width; i++)
        if (!cell_is_blank(splitter->cells.items[i].text))
            column_set_unit(&state->arena, &state->columns[i], splitter->cells.items[i].text);
    state->next = after;
    state->next_line += splitter->line_count;
}

/* One read is enough for most files. The others are read as far as the longest header can go. */
static bool find_layout(struct table_state *state, struct sniffed_layout *layout,
                        struct error *error)
{
    if (!state->is_all && !refill(state, error))
        return false;
    *layout = sniff_layout(&state->splitter, state->buffer, state->is_all, &state->options);
    if (has_longest_row(state) || state->end - layout->sample_end >= LOW_WATER_BYTES)
        return true;
    while (!has_longest_row(state))
        if (!read_more(state, error))
            return false;
    *layout = sniff_layout(&state->splitter, state->buffer, state->is_all, &state->options);
    return true;
}

bool table_read_header(struct table_state *state, struct error *error)
{
    struct sniffed_layout layout;

    if (!find_layout(state, &layout, error))
        return false;
    if (!layout.first_row && !state->is_all)
        return refuse_long_row(state, error);
    if (!layout.first_row)
        return error_at(error, (struct place){.file = state->table.path},
                        "the file is empty; it needs a header and rows");

    state->table.preamble =
        arena_text(&state->arena, state->buffer, (size_t)(layout.first_row - state->buffer));
    state->table.is_implied = layout.is_implied;
    state->table.line = state->header_line = state->next_line = layout.line;
    state->next = layout.first_row;
    splitter_set_separator(&state->splitter, layout.separator);
    if (layout.rule) {
        state->table.is_fixed_width = true;
        state->splitter.rule = arena_text(&state->arena, layout.rule, strcspn(layout.rule, "\r\n"));
    }
    if (layout.is_implied)
        split_row(&state->splitter, state->options.implied_header, true);
    else if (next_line(state, error) == TABLE_FAILED)
        return false;
    take_headings(state);
    take_units(state);
    return true;
}

struct table *table_open_text(struct text_file *file, const char *path,
                              const struct table_options *options, struct error *error)
{
    struct table_state *state = memory_zeroed(1, sizeof *state);

    state->table.path = path;
    state->options = options ? *options : (struct table_options){0};
    state->file = file;
    state->row = state->next = state->end = state->buffer = memory_zeroed(1, 1);
    state->next_line = 1;
    if (table_read_header(state, error))
        return &state->table;
    table_close(&state->table);
    return NULL;
}

struct table *table_open(const char *path, const struct table_options *options, struct error *error)
{
    struct text_file *file = text_open(path, error);

    return file ? table_open_text(file, path, options, error) : NULL;
}

void table_close(struct table *table)
{
    struct table_state *state = table_state(table);

    if (!state)
        return;
    text_close(state->file);
    arena_free(&state->arena);
    free(state->buffer);
    free(state->comments.items);
    free(state->splitter.texts);
    free(state->splitter.cells.items);
    free(state);
}

OUT_OF_LINE static bool repeats_header(struct table_state *state)
{
    if (state->splitter.cells.count < state->least_width)
        return false;
    for (uint32_t i = 0; i < state->least_width; i++)
        if (strcmp(heading_uncommented(state->table.cells[i].text), state->columns[i].heading) != 0)
            return false;
    state->table.export_number++;
    return true;
}

OUT_OF_LINE static void keep_comment(struct table_state *state)
{
    size_t length = (size_t)(state->next - state->row);

    if (state->comments.count + length >= MAX_COMMENT_BYTES)
        return;
    vec_reserve(&state->comments, state->comments.count + length + 1);
    *(char *)mempcpy(state->comments.items + state->comments.count, state->row, length) = '\0';
    state->comments.count += length;
}

const char *table_take_comments(struct table *table)
{
    struct table_state *state = table_state(table);
    const char *comments = state->comments.count > 0 ? state->comments.items : "";

    state->comments.count = 0;
    return comments;
}

/* A last row of sums, or the count with which psql ends. */
static bool is_footer(const struct table_state *state)
{
    static const char *const words[] = {"total", "totals", "total:", "sum", "grand_total"};
    const char *first = state->table.cells[0].text;

    if (!state->is_all || !is_only_empty_rows(state->next))
        return false;
    return value_find_word(first, words, COUNT_OF(words)) >= 0 ||
           (*first == '(' && state->splitter.cells.count <= 2 && strstr(state->row, " row"));
}

static bool is_no_data(struct table_state *state)
{
    const struct cell *first = state->table.cells;

    if (is_digit(*first->text) || is_letter(*first->text)) {
        if (first->text[first->length - 1] == state->first_heading_end && repeats_header(state))
            return true;
    } else if (split_is_filler(&state->splitter) || repeats_header(state)) {
        return true;
    } else if (split_is_comment(&state->splitter, state->row)) {
        keep_comment(state);
        return true;
    } else if (*first->text == *state->row && first->length > 0 && strchr("#;", *state->row)) {
        state->table.marked_line = state->table.line;
    }
    if (!is_footer(state))
        return false;
    state->table.footer_line = state->table.line;
    return true;
}

/* A row may have extra cells at its end if they are empty. It may lack the last columns if those
 * have no heading. */
OUT_OF_LINE static bool check_width(struct table_state *state, struct error *error)
{
    struct splitter *splitter = &state->splitter;
    size_t count = splitter->cells.count;
    bool is_wide = false;

    state->table.extra_cells = count > splitter->width ? (uint32_t)count - splitter->width : 0;
    for (size_t i = state->least_width; i < count; i++)
        is_wide |= i >= splitter->width && splitter->cells.items[i].length > 0;
    is_wide |= count > splitter->width && state->least_width < splitter->width &&
               splitter->cells.items[state->least_width].length > 0;
    if (is_wide || count < state->least_width)
        return error_at(error, ((struct place){state->table.path, state->table.line, 0}),
                        "the row has %zu cell%s, and the header on line %u has %u; %s", count,
                        count == 1 ? "" : "s", state->header_line, splitter->width,
                        is_wide ? "put quotes round a cell that holds the separator"
                                : "give each column a cell, which may be empty");
    while (splitter->cells.count < splitter->width)
        vec_push(&splitter->cells, (struct cell){.text = state->end});
    state->table.cells = splitter->cells.items;
    return true;
}

/* A spreadsheet may end in a million empty rows, and some files have a blank line after each row.
 */
OUT_OF_LINE static bool count_skipped_line(struct table_state *state, struct error *error)
{
    enum { MAX_SKIPPED_LINES = 5000000 };

    return ++state->skipped_count <= MAX_SKIPPED_LINES ||
           state->skipped_count / 9 <= state->next_line / 10 ||
           error_at(error, ((struct place){state->table.path, state->table.line, 0}),
                    "more than 5 million lines are blank, comments or repeated headers, which is "
                    "the limit; remove them");
}

enum table_step table_next(struct table *table, struct error *error)
{
    struct table_state *state = table_state(table);
    enum table_step step;

    if (state->rows)
        return table_next_stored(state);
    while ((step = next_line(state, error)) == TABLE_ROW && is_no_data(state))
        if (!count_skipped_line(state, error))
            return TABLE_FAILED;
    if (step != TABLE_ROW)
        return step;
    if (state->splitter.cells.count != table->column_count && !check_width(state, error))
        return TABLE_BAD_ROW;
    return TABLE_ROW;
}

bool table_ends_in_row(const struct table *table)
{
    const struct table_state *state = (const struct table_state *)table;

    return state->is_all && state->next == state->end && state->end > state->row &&
           state->end[-1] != '\n' && state->end[-1] != '\r';
}

bool table_next_good(struct table *table)
{
    struct error ignored;
    enum table_step step;

    while ((step = table_next(table, &ignored)) == TABLE_BAD_ROW)
        continue;
    return step == TABLE_ROW;
}

bool table_absorb(struct table *table, uint32_t column)
{
    struct splitter *splitter = &table_state(table)->splitter;

    splitter->loose_column = column;
    splitter->loose_separators = table->extra_cells;
    split_row(splitter, table_state(table)->row, true);
    splitter->loose_separators = 0;
    table->cells = splitter->cells.items;
    return splitter->cells.count == table->column_count;
}

struct place table_header_place(const struct table *table)
{
    return (struct place){table->path, ((const struct table_state *)table)->header_line, 0};
}

struct place table_row_place(const struct table *table)
{
    const struct table_state *state = (const struct table_state *)table;

    return state->rows ? state->rows->all.items[table->line - 1].place
                       : (struct place){table->path, table->line, 0};
}

struct place table_place(const struct table *table, uint32_t column)
{
    const struct table_state *state = (const struct table_state *)table;

    if (state->rows)
        return table_row_place(table);
    return place_after((struct place){table->path, table->line, 1}, state->row,
                       table->cells[column].offset);
}

size_t table_indent(const struct table *table, uint32_t column)
{
    const char *row = ((const struct table_state *)table)->row;
    size_t from = table->cells[column].offset;

    /* The offset of a cell of fixed width is that of its column. Any other is that of its text. */
    while (!table->is_fixed_width && from > 0 && row[from - 1] == ' ')
        from--;
    return strspn(row + from, " ");
}

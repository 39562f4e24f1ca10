/* Numbers in cells: blanks, decimal marks and units. */
#include "base/parse/scan.h"
#include "base/table/state.h"

bool cell_is_blank(const char *text)
{
    static const char *const words[] = {"n/a",
                                        "[n/a]",
                                        "#n/a",
                                        "na",
                                        "<na>",
                                        "nan",
                                        "nat",
                                        "null",
                                        "\\n",
                                        "none",
                                        "(null)",
                                        "unknown",
                                        "-",
                                        "--",
                                        "\u2014",
                                        "[not supported]",
                                        "[unknown error]",
                                        "[insufficient permissions]",
                                        "[gpu is lost]",
                                        "[gpu requires reset]"};

    if (is_digit(*text))
        return false;
    size_t length = strlen(text);
    for (size_t i = 0; length > 0 && i < COUNT_OF(words); i++)
        if (letters_are(text, length, words[i]))
            return true;
    return length == 0;
}

size_t cell_length_as_whole(struct cell cell)
{
    size_t digits = count_digits(cell.text);

    return digits > 0 && strcmp(cell.text + digits, ".0") == 0 ? digits : cell.length;
}

static bool is_wanted(const struct table_state *state, uint32_t column)
{
    const struct table_options *options = &state->options;

    return !options->wants || options->wants(options->context, state->columns[column].heading);
}

/* Give each column the decimal mark that its own cells prove, else the one that all the wanted
 * columns agree on. Others may hold lists such as "0,1".
 */
static void seek_decimal_marks(struct table_state *state)
{
    uint32_t count = state->table.column_count;
    unsigned *seen = memory_zeroed(count, sizeof *seen); /* sets of marks */
    unsigned in_wanted = 0;
    struct error ignored;
    struct table *again = table_reopen(&state->table, &ignored);

    while (again && again->column_count == count && table_next_good(again))
        for (uint32_t i = 0; i < count; i++)
            seen[i] |= value_decimal_mark(again->cells[i].text);
    table_close(again);
    for (uint32_t i = 0; i < count; i++)
        in_wanted |= is_wanted(state, i) ? seen[i] : 0;
    for (uint32_t i = 0; i < count; i++) {
        unsigned marks = seen[i] ? seen[i] : in_wanted;

        state->styles[i].decimal_mark = marks < DECIMAL_MARK_COUNT ? marks : DECIMAL_UNKNOWN;
    }
    free(seen);
    state->has_sought_marks = true;
}

static enum decimal_mark decimal_mark_of(struct table_state *state, uint32_t column, char unclear)
{
    bool is_comma_separated = state->splitter.separator == ',';

    if (state->options.spelling.decimal_mark)
        return state->options.spelling.decimal_mark;
    if (is_comma_separated && state->row[state->table.cells[column].offset] != '"')
        return DECIMAL_POINT;
    if (!state->has_sought_marks)
        seek_decimal_marks(state);
    if (state->styles[column].decimal_mark)
        return state->styles[column].decimal_mark;
    /* Spreadsheets separate cells with semicolons in the countries where a point separates
     * thousands. */
    bool is_point = is_comma_separated || (unclear == '.' && state->splitter.separator != ';');
    return is_point ? DECIMAL_POINT : DECIMAL_UNKNOWN;
}

const char *table_number(struct table *table, uint32_t column, struct error *error)
{
    struct table_state *state = table_state(table);
    struct cell cell = table->cells[column];
    const char *unclear = value_unclear_mark(cell.text);

    if (!unclear || cell.length >= sizeof state->number)
        return cell.text;

    enum decimal_mark mark = decimal_mark_of(state, column, *unclear);
    if (!mark) {
        (void)error_input(
            error,
            "\"%s\" is ambiguous: its mark could be decimal or between thousands, and no other "
            "number in the file tells which; set decimal_mark to comma or point",
            cell.text);
        (void)table_error(error, table, column);
        return NULL;
    }
    size_t length = (size_t)(unclear - cell.text);
    memcpy(state->number, cell.text, length);
    if ((*unclear == ',') == (mark == DECIMAL_COMMA))
        state->number[length++] = '.';
    memcpy(state->number + length, unclear + 1, strlen(unclear));
    return state->number;
}

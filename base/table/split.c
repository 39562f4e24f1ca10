#include "base/table/split.h"

#include "base/parse/scan.h"

void splitter_set_separator(struct splitter *splitter, char separator)
{
    splitter->separator = separator;
    memset(splitter->stops, false, sizeof splitter->stops);
    splitter->stops[0] = splitter->stops['\n'] = splitter->stops['\r'] = true;
    splitter->stops[(unsigned char)separator] = true;
    splitter->stops['\t'] |= separator == ' ';
}

static bool is_padding(const struct splitter *splitter, char c)
{
    return c == ' ' || (c == '\t' && splitter->separator != '\t');
}

static const char *skip_padding(const struct splitter *splitter, const char *at)
{
    while (is_padding(splitter, *at))
        at++;
    return at;
}

static bool is_line_end(const char *at)
{
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

/* The quote that closes the cell opened at `open`, or the NUL if the text ends first. It is NULL if
 * the opening quote is an ordinary character. That is so if the closing quote is in the middle of a
 * cell, or if the first line is already a full row and the quotes would swallow another. */
static const char *find_closing_quote(const struct splitter *splitter, const char *open)
{
    uint32_t separators = 0;
    bool ends_full_row = false, is_first_line = true;
    const char *at = open + 1;

    for (; *at && (*at != '"' || at[1] == '"'); at += *at == '"' ? 2 : 1) {
        separators += *at == splitter->separator;
        if (is_first_line && is_line_end(at)) {
            is_first_line = false;
            ends_full_row = splitter->cells.count + separators + 1 == splitter->width;
        }
        if (ends_full_row && separators + 1 >= splitter->width)
            return NULL;
    }
    if (*at == '\0' || splitter->stops[(unsigned char)at[1]])
        return at;
    return splitter->stops[(unsigned char)*skip_padding(splitter, at + 1)] ? at : NULL;
}

static char *copy_quoted(struct splitter *splitter, const char *open, const char *close, char *out)
{
    for (const char *at = open + 1; at < close; at += *at == '"' ? 2 : 1) {
        splitter->line_count += is_line_end(at);
        *out++ = *at;
    }
    return out;
}

static char *copy_plain(const struct splitter *splitter, const char **from, char *restrict out)
{
    const char *at = *from;

    while (!splitter->stops[(unsigned char)*at])
        *out++ = *at++;
    *from = at;
    return out;
}

static char *copy_loose(const struct splitter *splitter, const char **at, char *out)
{
    for (uint32_t i = 0; i < splitter->loose_separators && **at == splitter->separator; i++) {
        *out++ = *(*at)++;
        out = copy_plain(splitter, at, out);
    }
    return out;
}

/* The bytes of a blank at either end of a text: white space, a no-break space or a byte-order
 * mark, which joining two files leaves.
 */
static size_t blank_length(const char *first, const char *end, bool at_end)
{
    static const char *const blanks[] = {" ", "\t", "\n", "\r", "\x1a", "\u00a0", "\ufeff"};

    for (size_t i = 0; i < COUNT_OF(blanks); i++) {
        size_t length = strlen(blanks[i]);

        if (length <= (size_t)(end - first) &&
            memcmp(at_end ? end - length : first, blanks[i], length) == 0)
            return length;
    }
    return 0;
}

static bool is_visible_ascii(char c)
{
    return (signed char)c > ' ';
}

static struct cell trimmed_cell(char *first, char *end, ptrdiff_t offset)
{
    if (first < end && !(is_visible_ascii(*first) && is_visible_ascii(end[-1]))) {
        for (size_t length; (length = blank_length(first, end, false));)
            first += length;
        for (size_t length; (length = blank_length(first, end, true));)
            end -= length;
    }
    *end = '\0';
    return (struct cell){first, (uint32_t)(end - first), (uint32_t)offset};
}

/* Step from the end of a cell to the beginning of the next, if the row has one. */
static bool take_separator(const struct splitter *splitter, const char **at)
{
    if (splitter->separator != ' ')
        return take_char(at, splitter->separator);
    *at = skip_padding(splitter, *at);
    return !splitter->stops[(unsigned char)**at];
}

OUT_OF_LINE static const char *split_any(struct splitter *splitter, const char *row, bool is_all)
{
    const char *at = row;
    char *out = splitter->texts;

    splitter->cells.count = 0;
    do {
        const char *first = at = skip_padding(splitter, at);
        const char *close = *at == '"' ? find_closing_quote(splitter, at) : NULL;
        char *end;

        if (close && !*close && !is_all)
            return NULL;
        if (close && *close) {
            end = copy_quoted(splitter, at, close, out);
            at = skip_padding(splitter, close + 1);
        } else {
            end = copy_plain(splitter, &at, out);
            if (splitter->loose_separators && splitter->cells.count == splitter->loose_column)
                end = copy_loose(splitter, &at, end);
        }
        vec_push(&splitter->cells, trimmed_cell(out, end, first - row));
        out = end + 1;
    } while (take_separator(splitter, &at));

    take_char(&at, '\r');
    return take_char(&at, '\n') || *at || is_all ? at : NULL;
}

/* The high bit of each byte that is the separator, a quote, a blank, a control character or not
 * ASCII, and perhaps of others.
 */
static uint64_t special_bytes(uint64_t word, uint64_t separators)
{
    return (((word ^ separators) - EACH_BYTE(1)) | (word - EACH_BYTE('"' + 1)) | word) &
           EACH_BYTE(0x80);
}

static bool is_clean(char c, char separator)
{
    return (signed char)c > '"' && c != separator;
}

/* The fast way to split a row that has nothing to unquote or trim, eight bytes at a time. It
 * returns NULL for any other row. */
static const char *split_clean(struct splitter *splitter, const char *row)
{
    const char separator = splitter->separator;
    const uint64_t separators = EACH_BYTE((unsigned char)separator);
    struct cell *cell = splitter->cells.items, *last = cell + splitter->cells.room - 1;
    char *texts = splitter->texts;

    for (size_t first = 0, word = 0;; word += WORD_BYTES) {
        uint64_t left = special_bytes(word_at(row + word), separators);

        memcpy(texts + word, row + word, WORD_BYTES);
        for (; left; left &= left - 1) {
            size_t at = word + (unsigned)__builtin_ctzll(left) / 8;
            struct cell found = {texts + first, (uint32_t)(at - first), (uint32_t)first};

            if (row[at] == separator && cell < last) {
                texts[at] = '\0';
                *cell++ = found;
                first = at + 1;
            } else if (row[at] == '\n' || (row[at] == '\r' && row[at + 1] == '\n')) {
                texts[at] = '\0';
                *cell++ = found;
                splitter->cells.count = (size_t)(cell - splitter->cells.items);
                return row + at + 1 + (row[at] == '\r');
            } else if (!is_clean(row[at + (row[at] == ' ' && at > first)], separator)) {
                return NULL;
            }
        }
    }
}

bool split_fits_rule(const char *line, const char *rule)
{
    size_t length = strcspn(line, "\r\n"), rule_length = strcspn(rule, "\r\n");

    for (size_t i = 0; i < length; i++)
        if (line[i] == '\t' || (line[i] != ' ' && (i >= rule_length || rule[i] == ' ')))
            return false;
    return true;
}

/* Cut a row of `length` bytes where the rule has its gaps. */
static void split_by_rule(struct splitter *splitter, const char *row, size_t length)
{
    const char *rule = splitter->rule;

    splitter->cells.count = 0;
    for (size_t first = strspn(rule, " "), end; rule[first];
         first = end + strspn(rule + end, " ")) {
        end = first + strspn(rule + first, "-");

        size_t from = first < length ? first : length, to = end < length ? end : length;
        char *text = memcpy(splitter->texts + from, row + from, to - from);
        vec_push(&splitter->cells, trimmed_cell(text, text + (to - from), (ptrdiff_t)from));
    }
}

/* Split a row of fixed widths, whose cells may be empty or contain spaces. A row that does not line
 * up with the dashes is split at its spaces instead. So is a short row that has a word for every
 * column. */
static const char *split_fixed(struct splitter *splitter, const char *row, bool is_all)
{
    const char *next = split_any(splitter, row, is_all);
    size_t length = strcspn(row, "\r\n");
    const char *last_gap = splitter->rule + strlen(splitter->rule);

    while (last_gap[-1] == ' ')
        last_gap--;
    while (last_gap[-1] == '-')
        last_gap--;
    if (next && splitter->line_count == 1 && *row != '#' && split_fits_rule(row, splitter->rule) &&
        (length > (size_t)(last_gap - splitter->rule) || splitter->cells.count != splitter->width))
        split_by_rule(splitter, row, length);
    return next;
}

const char *split_row(struct splitter *splitter, const char *row, bool is_all)
{
    bool may_be_clean =
        splitter->separator != ' ' && !splitter->loose_separators && splitter->cells.room;
    const char *next = may_be_clean ? split_clean(splitter, row) : NULL;

    splitter->line_count = 1;
    return next             ? next
           : splitter->rule ? split_fixed(splitter, row, is_all)
                            : split_any(splitter, row, is_all);
}

bool split_is_comment(const struct splitter *splitter, const char *row)
{
    const char *at = skip_padding(splitter, row);

    if (*at == splitter->separator)
        return false;

    size_t mark = *at == '#' || *at == ';' ? 1 : *at == '/' && at[1] == '/' ? 2 : 0;
    if (mark == 0 || splitter->separator == ' ' || splitter->cells.count != splitter->width)
        return mark > 0;
    /* In a full row, "#12" and "; x" are names. */
    return *at != ';' && (is_space(at[mark]) || at[mark] == '#');
}

bool split_is_filler(const struct splitter *splitter)
{
    if (strncmp(splitter->cells.items[0].text, "```", 3) == 0)
        return true;
    for (size_t i = 0; i < splitter->cells.count; i++) {
        struct cell cell = splitter->cells.items[i];

        if (strspn(cell.text, "-=+: ") < cell.length)
            return false;
    }
    return true;
}

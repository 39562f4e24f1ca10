#include "base/table/heading.h"

#include "base/memory.h"
#include "base/parse/scan.h"
#include "base/suggest.h"

#define JOINTS " _-./,"

const char *heading_uncommented(const char *text)
{
    const char *after = skip_spaces(text + strspn(text, "#;"));

    return *after ? after : text;
}

static bool is_unit(const char *word, size_t length)
{
    return value_time_unit_ns(word, length) ||
           (length > 1 && value_size_unit_bytes(word, length)) || letters_are(word, length, "%") ||
           letters_are(word, length, "pct") || letters_are(word, length, "percent") ||
           letters_are(word, length, "utc");
}

static bool is_capital(char c)
{
    return c != to_lower(c);
}

/* Where the unit of a heading begins, with its bracket; else the heading's end. */
static const char *find_unit(const char *heading)
{
    const char *end = heading + strlen(heading);
    const char *bracket = strpbrk(heading, "([");

    if (bracket && bracket > heading && strchr(")]", end[-1]))
        return bracket;
    for (const char *at = heading; at < end; at++) {
        /* A heading that is all unit, such as "hours", is one only if it is a whole word. */
        bool begins_word = at == heading ? end - at > 2
                                         : strchr(JOINTS, at[-1]) || *at == '%' ||
                                               (is_capital(*at) && !is_capital(at[-1]));

        if (begins_word && is_unit(at, (size_t)(end - at)))
            return at;
    }
    return end;
}

static const char *skip_bracket(const char *text)
{
    text += strspn(text, "([ ");
    return strncmp(text, "in ", 3) == 0 ? text + 3 : text;
}

static size_t unit_length(const char *unit)
{
    size_t length = strcspn(unit, ")]");

    while (length > 0 && unit[length - 1] == ' ')
        length--;
    return length;
}

bool cell_is_unit(const char *text)
{
    return is_unit(skip_bracket(text), unit_length(skip_bracket(text)));
}

void column_set_unit(struct arena *arena, struct column *column, const char *text)
{
    const char *unit = skip_bracket(text);

    column->unit = arena_text(arena, unit, unit_length(unit));
    column->time_unit_ns = value_time_unit_ns(unit, unit_length(unit));
}

struct column column_of_heading(struct arena *arena, const char *heading)
{
    const char *unit = find_unit(heading);
    size_t length = *unit == '(' || *unit == '[' ? (size_t)(unit - heading) : strlen(heading);

    while (length > 0 && heading[length - 1] == ' ')
        length--;
    struct column column = {.heading = arena_string(arena, heading),
                            .name = arena_text(arena, heading, length)};
    column_set_unit(arena, &column, unit);
    return column;
}

bool heading_is(const char *heading, const char *word)
{
    const char *rest = value_after_word(heading, word);

    if (!rest)
        return false;
    rest += strspn(rest, JOINTS ":");
    if (strncmp(rest, "in", 2) == 0 && rest[2] && strchr(JOINTS, rest[2]))
        rest += 3;
    return *rest == '\0' || rest == find_unit(heading);
}

bool heading_is_any(const char *heading, const char *const *words)
{
    while (*words && !heading_is(heading, *words))
        words++;
    return *words;
}

static uint32_t find_from(const struct table *table, uint32_t first, const char *word,
                          bool may_be_time)
{
    for (uint32_t i = first; i < table->column_count; i++)
        if (heading_is(table->columns[i].heading, word) &&
            (may_be_time || !table->columns[i].time_unit_ns))
            return i;
    return NO_COLUMN;
}

uint32_t table_find(const struct table *table, const char *word)
{
    return find_from(table, 0, word, true);
}

/* If a heading appears twice, it is not clear which column is meant. */
static bool check_single(const struct table *table, uint32_t column, struct error *error)
{
    const char *heading = table->columns[column].heading;

    for (uint32_t i = column + 1; i < table->column_count; i++)
        if (strcmp(table->columns[i].heading, heading) == 0)
            return error_at(error, table_header_place(table),
                            "columns %u and %u are both headed \"%s\"; rename or remove one",
                            column + 1, i + 1, heading);
    return true;
}

bool table_pick(const struct table *table, const char *const *words, bool is_time, uint32_t *column,
                struct error *error)
{
    for (*column = NO_COLUMN; *words && *column == NO_COLUMN; words++)
        *column = find_from(table, 0, *words, is_time);
    return *column == NO_COLUMN || check_single(table, *column, error);
}

bool table_list_headings(const struct table *table, const char *wanted, struct error *error)
{
    const char **headings = memory_zeroed(table->column_count, sizeof *headings);

    for (uint32_t i = 0; i < table->column_count; i++)
        headings[i] = *table->columns[i].heading ? table->columns[i].heading : NULL;
    const char *likely = suggest(wanted, headings, table->column_count);
    if (likely)
        error_append(error, "; did you mean \"%s\"?", likely);
    error_append(error, "%s columns are ", likely ? " The" : "; the");
    error_append_list(error, headings, table->column_count, "and");
    free(headings);
    return false;
}

bool table_require(const struct table *table, const char *word, struct place named_at,
                   uint32_t *column, struct error *error)
{
    *column = NO_COLUMN;
    for (uint32_t i = table->column_count; i-- > 0;)
        if (strcmp(table->columns[i].heading, word) == 0)
            *column = i;
    if (*column == NO_COLUMN)
        *column = table_find(table, word);
    if (*column != NO_COLUMN)
        return check_single(table, *column, error);
    return error_at(error, named_at, "%s has no column \"%s\"", table->path, word) ||
           table_list_headings(table, word, error);
}

#include "input/yaml/syntax.h"

#include "base/memory.h"

static const struct {
    const char *complaint, *fix;
} fixes[] = {
    {"scanning an alias", "a value that begins with * needs quotes, so quote it: \"*/5 * * * *\""},
    {"cannot start any token", "quote a value that begins with %, @ or `, and remove any ``` line"},
    {"mapping values are not allowed", "line this key up with its neighbours, check that the line "
                                       "above has its colon, or quote a value that holds \": \""},
    {"could not find expected ':'", "write key: value, with a space after the colon"},
    {"a block mapping", "line this up with the keys above it, and close any quote or bracket"},
    {"a block collection", "line this up with the items above it, each of which begins with -"},
    {"a flow mapping", "put a comma between its entries, and close it with }"},
    {"a flow sequence", "put a comma between its items, and close it with ]"},
    {"escape", "put 'single quotes' round text that holds a backslash"},
    {"hexdecimal", "put 'single quotes' round text that holds a backslash"},
    {"a quoted scalar", "close the quote"},
    {"control characters", "remove it"},
};

void syntax_open(struct syntax *syntax, const char *file, const char *text, bool has_lines)
{
    *syntax = (struct syntax){.file = file, .text = text, .has_lines = has_lines};
    yaml_parser_initialize(&syntax->parser);
    yaml_parser_set_input_string(&syntax->parser, (const unsigned char *)text, strlen(text));
}

void syntax_close(struct syntax *syntax)
{
    yaml_event_delete(&syntax->event);
    yaml_parser_delete(&syntax->parser);
}

static struct place place_of_mark(const struct syntax *syntax, yaml_mark_t mark)
{
    if (!syntax->has_lines)
        return (struct place){.file = syntax->file};
    return (struct place){syntax->file, (uint32_t)mark.line + 1, (uint32_t)mark.column + 1};
}

struct place syntax_place(const struct syntax *syntax)
{
    return place_of_mark(syntax, syntax->event.start_mark);
}

static bool is_indented_with_tab(const char *text, uint32_t line)
{
    for (; line > 1 && text; line--)
        if ((text = strchr(text, '\n')))
            text++;
    return text && text[strspn(text, " ")] == '\t';
}

static const char *find_fix(const char *complaint)
{
    for (size_t i = 0; i < COUNT_OF(fixes); i++)
        if (strstr(complaint, fixes[i].complaint))
            return fixes[i].fix;
    return "check the indentation, quotes and brackets here";
}

static bool explain(const struct syntax *syntax, struct error *error)
{
    const yaml_parser_t *parser = &syntax->parser;
    /* A bad character is known only by its offset. */
    struct place place =
        parser->error == YAML_READER_ERROR
            ? place_after((struct place){syntax->file, 1, 1}, syntax->text, parser->problem_offset)
            : place_of_mark(syntax, parser->problem_mark);

    if (parser->error == YAML_MEMORY_ERROR)
        return error_failed(error, "out of memory");
    if (parser->error == YAML_SCANNER_ERROR && is_indented_with_tab(syntax->text, place.line))
        return error_at(error, place, "a tab cannot indent YAML; use spaces");

    error_write(error, ERROR_INPUT, (struct place){0}, "%s", parser->problem);
    if (parser->context)
        error_append(error, " %s", parser->context);
    if (parser->context && parser->context_mark.line != parser->problem_mark.line)
        error_append(error, " that begins on line %zu", parser->context_mark.line + 1);
    return error_at(error, place, "not valid YAML: %s; %s", error->text, find_fix(error->text));
}

bool syntax_next(struct syntax *syntax, struct error *error)
{
    yaml_event_delete(&syntax->event);
    return yaml_parser_parse(&syntax->parser, &syntax->event) || explain(syntax, error);
}

#include "report/format/prose.h"

#include <assert.h>
#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

void prose_add_arguments(struct prose *prose, const char *format, va_list arguments)
{
    va_list copy;

    va_copy(copy, arguments);
    int length = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    assert(length >= 0);

    size_t wanted = prose->length + (size_t)length + 1;
    if (!prose->text || wanted > prose->room)
        prose->text = memory_grow(prose->text, &prose->room, wanted, 1);
    vsnprintf(prose->text + prose->length, (size_t)length + 1, format, arguments);
    prose->length += (size_t)length;
}

void prose_add(struct prose *prose, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    prose_add_arguments(prose, format, arguments);
    va_end(arguments);
}

void prose_say(struct prose *prose, const char *format, ...)
{
    va_list arguments;

    prose_add(prose, "%s", prose->length > 0 ? " " : "");
    va_start(arguments, format);
    prose_add_arguments(prose, format, arguments);
    va_end(arguments);
}

void prose_clear(struct prose *prose)
{
    free(prose->text);
    *prose = (struct prose){0};
}

void prose_say_opening(struct prose *prose, struct opening *opening)
{
    struct prose *parts[] = {&opening->finding, &opening->worth, &opening->basis};

    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i]->length > 0)
            prose_say(prose, "%s", parts[i]->text);
        prose_clear(parts[i]);
    }
}

const char *list_joint(size_t index, size_t count)
{
    if (index == 0)
        return "";
    return index + 1 == count ? " and " : ", ";
}

static bool is_plain_to_a_shell(const char *word)
{
    for (const char *next = word; *next; next++)
        if (!isalnum((unsigned char)*next) && !strchr("_-+=.,:/@%", *next))
            return false;
    return *word != '\0';
}

void prose_add_shell_word(struct prose *prose, const char *word)
{
    if (is_plain_to_a_shell(word)) {
        prose_add(prose, "%s", word);
        return;
    }
    prose_add(prose, "'");
    for (; *word; word++)
        prose_add(prose, *word == '\'' ? "'\\%c'" : "%c", *word);
    prose_add(prose, "'");
}

void prose_add_yaml_text(struct prose *prose, const char *text)
{
    bool is_plain = isalpha((unsigned char)*text);

    for (const char *at = text; *at; at++)
        is_plain &= isalnum((unsigned char)*at) || strchr("_-.*", *at);
    if (is_plain) {
        prose_add(prose, "%s", text);
        return;
    }
    prose_add(prose, "\"");
    for (; *text; text++)
        if (iscntrl((unsigned char)*text))
            prose_add(prose, "\\x%02x", (unsigned)*text);
        else
            prose_add(prose, strchr("\"\\", *text) ? "\\%c" : "%c", *text);
    prose_add(prose, "\"");
}

#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 2, 0))) static void append(struct error *error, const char *format,
                                                         va_list arguments)
{
    size_t length = strlen(error->text);
    size_t room = sizeof error->text - length;

    if ((size_t)vsnprintf(error->text + length, room, format, arguments) >= room)
        memcpy(error->text + sizeof error->text - sizeof "...", "...", sizeof "...");
}

void error_append(struct error *error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    append(error, format, arguments);
    va_end(arguments);
}

struct place place_after(struct place place, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        place.line += text[i] == '\n';
        place.column = text[i] == '\n' ? 1 : place.column + ((text[i] & 0xc0) != 0x80);
    }
    return place;
}

static void append_place(struct error *error, struct place place)
{
    error_append(error, "%s:", place.file);
    if (place.line)
        error_append(error, "%u:", place.line);
    if (place.line && place.column)
        error_append(error, "%u:", place.column);
    error_append(error, " ");
}

void error_write(struct error *error, enum error_kind kind, struct place place, const char *format,
                 ...)
{
    /* The message is built in a second struct, so that it may quote the old one. */
    struct error fresh = {.kind = kind};
    va_list arguments;

    if (place.file)
        append_place(&fresh, place);
    va_start(arguments, format);
    append(&fresh, format, arguments);
    va_end(arguments);
    *error = fresh;
}

#include "input/series/notes.h"

#include <stdarg.h>
#include <string.h>

#include "base/error.h"

void note_list_add(struct note_list *list, bool is_warning, const char *format, ...)
{
    char text[sizeof(struct error)];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    uint32_t id = intern_add_text(&list->texts, text);
    if (id == list->notes.count)
        vec_push(&list->notes, (struct note){is_warning, list->texts.keys.items[id].bytes});
}

void note_list_explain(const struct note_list *list, struct error *error)
{
    for (size_t i = 0; i < list->notes.count; i++)
        if (list->notes.items[i].is_warning)
            error_append(error, ". %s", list->notes.items[i].text);
}

void note_list_free(struct note_list *list)
{
    free(list->notes.items);
    intern_free(&list->texts);
}

/* notes.h - what the user is told about a file of measurements. */
#ifndef INPUT_SERIES_NOTES_H
#define INPUT_SERIES_NOTES_H

#include "base/error.h"
#include "base/intern.h"
#include "model/scenario.h"

/* All zeroes is an empty list. */
struct note_list {
    VEC(struct note) notes;
    struct intern texts;
};

/* Add a note, unless the list already has one with the same text. */
__attribute__((format(printf, 3, 4))) void note_list_add(struct note_list *list, bool is_warning,
                                                         const char *format, ...);
/* Add the warnings to the message of a failure, which they may explain. */
void note_list_explain(const struct note_list *list, struct error *error);
void note_list_free(struct note_list *list);

#endif

/* text.h - a text file as UTF-8, however it was saved.
 *
 * It undoes gzip, byte-order marks, UTF-16, UTF-32 and Windows-1252, and leaves line ends alone. A
 * cut-off or binary file is an error, so the text never holds a NUL.
 */
#ifndef BASE_PARSE_TEXT_H
#define BASE_PARSE_TEXT_H

#include <stddef.h>

#include "base/error.h"

/* `path` is borrowed until text_close. */
struct text_file *text_open(const char *path, struct error *error);
void text_close(struct text_file *file);

/* Read the next bytes, `room` at most. `*length` is less than `room` only at the end. */
bool text_read(struct text_file *file, char *bytes, size_t room, size_t *length,
               struct error *error);

/* Does an unread file begin as JSON does, after any comments? */
bool text_is_json(const struct text_file *file);

/* The rest of the file with a NUL after it, which the caller frees; NULL on failure. `length` may
 * be NULL. */
char *text_read_all(struct text_file *file, size_t max_bytes, size_t *length, struct error *error);
/* The same for all of the file at `path`. */
char *text_load(const char *path, size_t max_bytes, size_t *length, struct error *error);

#endif

/* json_file.h - a file of JSON, and the times and numbers in it. */
#ifndef INPUT_SERIES_JSON_FILE_H
#define INPUT_SERIES_JSON_FILE_H

#include <jansson.h>

#include "base/table/table.h"
#include "input/series/notes.h"

#define MAX_JSON_BYTES ((size_t)256 << 20)

/* An array of the file's documents, since answers are often saved one after another; NULL on
 * failure. It closes the file. Release the array with json_decref.
 */
json_t *json_file_read(struct text_file *file, const char *path, struct error *error);

/* Warn of whatever the documents say is missing from them, at any depth: Prometheus's `warnings`,
 * VictoriaMetrics's `isPartial`, and Run:ai's `seriesTruncated` and `partialData`.
 */
void json_note_partial(json_t *documents, const char *path, struct note_list *notes);

/* The member whose key is the earliest of `words`, as value_is_word has it; or NULL. */
json_t *json_member(json_t *object, const char *const *words);

/* A string, or a number spelled out, or "" for null or nothing. It is in `value` or in `buffer`. */
struct json_buffer {
    char text[32];
};
const char *json_as_text(const json_t *value, struct json_buffer *buffer);

/* A date, a Unix time in any usual unit, or seconds from a start. An error names no file or line.
 */
bool json_as_moment(const json_t *value, struct spelling spelling, struct moment *moment,
                    struct error *error);

#endif

/* json.h - write one JSON document as it is worked out. Start from {.file = stdout}.
 *
 * `key` names a member of an object, and is NULL in an array or for the document itself. Output is
 * valid UTF-8 whatever the text holds. The caller checks the file for errors at the end.
 */
#ifndef REPORT_FORMAT_JSON_H
#define REPORT_FORMAT_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "report/format/prose.h"

struct json_writer {
    FILE *file;
    bool is_compact; /* no line breaks or indents */
    unsigned depth;  /* under 64 */
    uint64_t arrays; /* bit d: what is open at depth d is an array */
    bool has_members;
};

void json_open_object(struct json_writer *json, const char *key);
void json_open_array(struct json_writer *json, const char *key);
/* Close what was opened last. */
void json_close(struct json_writer *json);

/* NULL is null. `<` is escaped, so that the document is safe inside a page's <script>. */
void json_put_text(struct json_writer *json, const char *key, const char *text);
/* The same, and it empties `prose`. */
void json_put_prose(struct json_writer *json, const char *key, struct prose *prose);
/* With as few digits as read back the same. NAN and infinities are null. */
void json_put_number(struct json_writer *json, const char *key, double number);
void json_put_integer(struct json_writer *json, const char *key, int64_t number);
void json_put_unsigned(struct json_writer *json, const char *key, uint64_t number);
/* NO_TIME_S, NEVER_S and -NEVER_S are null. */
void json_put_time(struct json_writer *json, const char *key, int64_t time_s);
void json_put_bool(struct json_writer *json, const char *key, bool value);
void json_put_null(struct json_writer *json, const char *key);

/* An array of the names of a set, which has bit i for name i. */
void json_put_names(struct json_writer *json, const char *key, unsigned set,
                    const char *const *names, size_t count);

#endif

/* json_scanner.h - parse JSON from a file, one value at a time, into trees that know their places.
 *
 * Jansson is not used here because it cannot stream, and its errors quote the text of the file.
 */
#ifndef INPUT_RECORDS_JSON_SCANNER_H
#define INPUT_RECORDS_JSON_SCANNER_H

#include "base/memory.h"
#include "base/parse/text.h"
#include "input/yaml.h"

struct json_scanner {
    const char *path;
    struct text_file *file;
    char *buffer;
    const char *at, *end; /* in `buffer`, which has a NUL at `end` */
    bool is_drained, has_failed;
    struct error read_error; /* if `has_failed` */
    uint32_t line;
    int64_t line_start; /* where the line begins, as an offset from `buffer` that may be negative */
    size_t node_count;  /* in the value that is being read */
    VEC(char) text;
    VEC(struct yaml) stack; /* the items of the lists and objects that are still open */
};

/* The scanner takes over `file`. */
void json_scanner_open(struct json_scanner *scanner, struct text_file *file, const char *path);
void json_scanner_close(struct json_scanner *scanner);

/* The next character after any spaces, without taking it; NUL at the end of the file. */
char json_peek(struct json_scanner *scanner);
/* Take the next character if it is `wanted`. */
bool json_take(struct json_scanner *scanner, char wanted);
/* Pass over any lines of comments, which may stand between documents. */
void json_skip_comments(struct json_scanner *scanner);
struct place json_place(const struct json_scanner *scanner);

/* Say that `expected` is not what comes next, or that the file ends too early. It returns false. */
bool json_refuse(struct json_scanner *scanner, const char *expected, struct error *error);

/* Read a member's key and its colon, and begin `member` with them. */
bool json_read_key(struct json_scanner *scanner, struct arena *arena, struct yaml *member,
                   struct error *error);
/* Read one whole value into `node`, whose key is already set. */
bool json_read_value(struct json_scanner *scanner, struct arena *arena, struct yaml *node,
                     struct error *error);

#endif

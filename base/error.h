/* error.h - why something could not be done, in words for the user.
 *
 * The caller owns the struct. A function that can fail takes it last and returns false or NULL,
 * most simply with `return error_at(error, place, ...)`. A message gives the cause, then the fix.
 * Bad input is an error; a bug asserts.
 */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The values are the program's exit statuses. */
enum error_kind { ERROR_FAILED = 1, ERROR_INPUT = 2 };

struct error {
    enum error_kind kind;
    char text[2048];
};

/* Where something was written. A line or column of 0 is unknown, and is left out of messages. */
struct place {
    const char *file;
    uint32_t line, column;
};

/* The place that is `length` bytes into a UTF-8 text that begins at `place`. */
struct place place_after(struct place place, const char *text, size_t length);

__attribute__((format(printf, 4, 5), cold)) void
error_write(struct error *error, enum error_kind kind, struct place place, const char *format, ...);

/* Add to the end of a message. */
__attribute__((format(printf, 2, 3))) void error_append(struct error *error, const char *format,
                                                        ...);

/* These are macros so that the static analyser sees that each is false. */

/* Bad input: "file:line:column: message". */
#define error_at(error, place, ...) (error_write(error, ERROR_INPUT, place, __VA_ARGS__), failure())
/* Bad usage, or bad input that has no place. */
#define error_input(error, ...) error_at(error, (struct place){0}, __VA_ARGS__)
/* Good input, but the work failed. */
#define error_failed(error, ...)                                                                   \
    (error_write(error, ERROR_FAILED, (struct place){0}, __VA_ARGS__), failure())

static inline bool failure(void)
{
    return false;
}

#endif

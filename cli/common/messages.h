/* messages.h - what goes to standard error: notes, warnings, errors and progress. */
#ifndef CLI_COMMON_MESSAGES_H
#define CLI_COMMON_MESSAGES_H

#include "base/error.h"
#include "model/scenario.h"

__attribute__((format(printf, 1, 2))) void message_note(const char *format, ...);
__attribute__((format(printf, 1, 2))) void message_warning(const char *format, ...);
void message_notes(const struct note *notes, size_t count);
void message_error(const struct error *error);

/* How far long work has come, with the time that it still needs. It says nothing for the first
 * second. On a terminal it then rewrites one line; elsewhere it adds a line every ten seconds.
 */
struct progress {
    const char *things; /* "jobs" */
    double began_s, next_s;
    bool is_on_screen;
};

struct progress progress_begin(const char *things);
/* Cheap enough to call thousands of times a second, from one thread at a time. */
void progress_update(struct progress *progress, uint64_t done, uint64_t total);
/* Take the line off the screen. Updates may go on afterwards. */
void progress_clear(struct progress *progress);

#endif

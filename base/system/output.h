/* output.h - write a file whole, or not at all.
 *
 * The bytes go to a temporary file beside the real one, which takes its place only when all of them
 * are on the disk. So write to `stream` without checking: output_commit reports any failure.
 *
 * A file that is replaced keeps its permissions, and a symbolic link keeps pointing at it. What
 * cannot be replaced (a pipe, a device, "-" or /dev/stdout) is written directly. No output may be a
 * SQLite database or its journal, by any path or link.
 */
#ifndef BASE_SYSTEM_OUTPUT_H
#define BASE_SYSTEM_OUTPUT_H

#include <stdio.h>

#include "base/arena.h"
#include "base/error.h"

enum output_flag {
    OUTPUT_REPLACE = 0,
    OUTPUT_NEW = 1,        /* refuse a file that exists, as bad input */
    OUTPUT_EXECUTABLE = 2, /* a script */
};

struct output {
    FILE *stream;
    const char *path;      /* as the user gave it */
    const char *target;    /* with symbolic links followed */
    const char *temporary; /* NULL where the stream is the file itself */
    unsigned flags;
    struct arena arena;
};

/* `flags` is a set of output_flag. After success, call one of the next two functions. */
bool output_open(struct output *output, const char *path, unsigned flags, struct error *error);
/* Put the file in place. On failure, what was there before is untouched. */
bool output_commit(struct output *output, struct error *error);
void output_abandon(struct output *output);
/* The first half of a commit: close the stream, and make sure that its bytes are on the disk. */
bool output_finish_writing(struct output *output, struct error *error);

/* Open, write and commit a file whose whole text is already in memory. */
bool output_write_text(const char *path, const char *text, unsigned flags, struct error *error);

/* Make a folder, and any above it that are missing. It may exist already. */
bool output_make_folder(const char *path, struct error *error);

/* Every function here that writes makes this check. Make it too before removing an old output. */
bool output_check_not_database(const char *path, struct error *error);

/* Is there a regular file at `path` that begins with `opening`? */
bool output_begins_with(const char *path, const char *opening);
/* Is there a file at `path` that has something in it, and does not begin with `opening`? */
bool output_holds_other(const char *path, const char *opening);

/* Would output to this path go to standard output? */
bool output_is_stdout(const char *path);

#endif

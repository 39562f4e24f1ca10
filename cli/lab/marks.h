/* marks.h - mark the predictions in a file that a student handed in.
 *
 * Only the lab's name, the student's id and the predictions are taken from the file. The scenario
 * that is run is made again from the first two, so nothing in the file is run or opened.
 */
#ifndef CLI_LAB_MARKS_H
#define CLI_LAB_MARKS_H

#include "base/memory.h"
#include "cli/common/examples.h"

struct marks {
    const char *path;
    const char *student, *lab; /* NULL if the file could not be marked */
    uint32_t questions, answered, right;
    VEC(const char *) missed; /* the questions that are blank or wrong; release it with free() */
    const char *note;         /* why it could not be marked, or what else the marker should know */
};

/* `path` is borrowed, and the other texts go in `arena`. */
struct marks marks_of_file(const char *path, const struct examples *examples, struct arena *arena);

void marks_add_note(struct marks *marks, const char *note, struct arena *arena);

#endif

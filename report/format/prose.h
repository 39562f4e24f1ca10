/* prose.h - text that is put together piece by piece. All zeroes is empty; free(prose.text). */
#ifndef REPORT_FORMAT_PROSE_H
#define REPORT_FORMAT_PROSE_H

#include <stdarg.h>
#include <stdlib.h>

struct prose {
    char *text; /* NULL until something is added */
    size_t length, room;
};

/* How an answer begins. Each part is one plain sentence with no path or flag in it, and may be
 * empty. */
struct opening {
    struct prose finding; /* what is wrong, or what to choose */
    struct prose worth;   /* what that is worth, or what to do about it */
    struct prose basis;   /* the assumptions behind both */
};

__attribute__((format(printf, 2, 3))) void prose_add(struct prose *prose, const char *format, ...);
__attribute__((format(printf, 2, 0))) void
prose_add_arguments(struct prose *prose, const char *format, va_list arguments);

/* Add a space, unless the text is empty, and then a sentence or the start of one. */
__attribute__((format(printf, 2, 3))) void prose_say(struct prose *prose, const char *format, ...);

/* Release the text, and leave the prose empty. */
void prose_clear(struct prose *prose);

/* Add the parts of an opening as one paragraph, and leave the opening empty. */
void prose_say_opening(struct prose *prose, struct opening *opening);

/* What goes before item `index` of `count` in "a, b and c". */
const char *list_joint(size_t index, size_t count);

/* Add one word of a command, quoted if a shell would not take it as it stands. */
void prose_add_shell_word(struct prose *prose, const char *word);

/* Add text as one YAML scalar, quoted unless it is a plain word. */
void prose_add_yaml_text(struct prose *prose, const char *text);

#endif

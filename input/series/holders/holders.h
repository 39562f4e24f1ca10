/* holders.h - the series of a metrics file while it is being read, whatever its format. */
#ifndef INPUT_SERIES_HOLDERS_HOLDERS_H
#define INPUT_SERIES_HOLDERS_HOLDERS_H

#include "base/intern.h"
#include "base/table/table.h"
#include "input/series/notes.h"
#include "input/series/track.h"

/* The holder of a file that names none. */
#define WHOLE_CLUSTER "cluster"

/* The first two are in thousandths of a GPU, and the others in millionths. */
enum quantity { QUANTITY_HELD, QUANTITY_TOTAL, QUANTITY_GPU, QUANTITY_MEMORY, QUANTITY_COUNT };

/* Which GPUs the percentages of a Run:ai answer are over. */
enum holder_scope {
    HOLDER_SCOPE_UNSAID,
    HOLDER_SCOPE_OWN,     /* those that the holder has */
    HOLDER_SCOPE_EITHER,  /* all GPUs if there is a total, and otherwise its own */
    HOLDER_SCOPE_CLUSTER, /* all GPUs, so it needs a total */
};

struct holder_tracks {
    struct track of[QUANTITY_COUNT]; /* with a total, the percentages are of all GPUs */
    enum holder_scope scope;
    int64_t step_s;       /* between the samples of its first REST answer, or 0 */
    bool has_other_steps; /* a later answer's differ from that by over a tenth */
};

struct unnamed_holder {
    const char *group; /* such as a node pool, or "" */
    struct holder_tracks tracks;
    size_t answer_count;
};

struct holders {
    const char *path;
    struct spelling spelling;
    struct intern names;
    VEC(struct holder_tracks) tracks; /* by name */
    VEC(struct unnamed_holder) unnamed;
    struct time_kind time_kind;
    bool is_table; /* and not JSON */
    struct note_list notes;
};

/* It lasts until the next call. */
struct holder_tracks *holders_find(struct holders *holders, const char *name);

/* These copy the points of `tracks`. */
void holder_tracks_append(struct holder_tracks *own, const struct holder_tracks *tracks);
void holders_add(struct holders *holders, const char *name, const struct holder_tracks *tracks);
/* The points join the first unnamed holder of the same group that they do not contradict. */
void holders_add_unnamed(struct holders *holders, const char *group, struct holder_tracks *tracks);
/* After the last of those, make up a name for each unnamed holder, and add it to the others. */
void holders_name_unnamed(struct holders *holders);

/* A number of GPUs, or NO_READING for a blank. An error names no file or line. */
bool holders_parse_gpus(const char *text, int64_t *mgpus, struct error *error);

/* The readers. Each closes the file. */
bool holders_read_table(struct holders *holders, struct text_file *file, struct error *error);
bool holders_read_json(struct holders *holders, struct text_file *file, struct error *error);

void holders_free(struct holders *holders);

#endif

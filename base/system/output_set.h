/* output_set.h - write several files that belong together, so that all are replaced or none is.
 *
 * Every file is written to the disk under a temporary name first. Then each is renamed into place,
 * and if one of those renames fails, the earlier ones are undone. Ctrl-C waits until the files are
 * all old or all new. Only kill -9 or a power cut between two renames can leave a mixture.
 */
#ifndef BASE_SYSTEM_OUTPUT_SET_H
#define BASE_SYSTEM_OUTPUT_SET_H

#include "base/memory.h"
#include "base/system/output.h"
#include "base/system/stop_signals.h"

struct output_set {
    VEC(struct output) files;
    sigset_t deferred;
};

/* End the set with one of the last two functions in this file. */
struct output_set output_set_begin(void);

/* The stream of one more file, or NULL on failure. */
FILE *output_set_add(struct output_set *set, const char *path, struct error *error);

bool output_set_commit(struct output_set *set, struct error *error);
void output_set_abandon(struct output_set *set);

#endif

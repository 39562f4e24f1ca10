/* folder.h - one input of the fuzzer as several files in a temporary folder.
 *
 * A line `==> NAME <==` begins a file, so `tail -v -n +1 FILE...` makes such an input.
 */
#ifndef TESTS_FUZZ_FOLDER_H
#define TESTS_FUZZ_FOLDER_H

#include "base/arena.h"
#include "base/memory.h"

struct fuzz_folder {
    const char *path;
    const char *scenario_path; /* in the folder; no file has this name */
    const char *preface;       /* the text before the first file */
    VEC(const char *) files;
    struct arena arena;
};

/* The folder is made in $TMPDIR, or else in /tmp. */
struct fuzz_folder fuzz_folder_create(const char *text, size_t size);
void fuzz_folder_destroy(struct fuzz_folder *folder);

#endif

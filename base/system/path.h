/* path.h - where a path leads, even if there is no file there yet. */
#ifndef BASE_SYSTEM_PATH_H
#define BASE_SYSTEM_PATH_H

#include <stdbool.h>

#include "base/arena.h"

/* How many bytes of a path are its folder, with the last slash. */
int path_folder_length(const char *path);

/* The path of `name`, which is absolute or is relative to the folder of `file`. */
const char *path_beside(struct arena *arena, const char *file, const char *name);

/* Follow the last part of a path for as long as it is a symbolic link. */
const char *path_follow_links(struct arena *arena, const char *path);

/* Do two paths name one existing file or folder? */
bool path_is_same_file(const char *path, const char *other);

/* Do two paths name the same file, or would they after a file is created at either path? */
bool path_is_same_place(const char *path, const char *other);

/* Is it a pipe, or something else that can be read only once? */
bool path_is_pipe(const char *path);

bool path_is_folder(const char *path);

#endif

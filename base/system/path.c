#include "base/system/path.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

int path_folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? (int)(slash - path) + 1 : 0;
}

const char *path_beside(struct arena *arena, const char *file, const char *name)
{
    return arena_printf(arena, "%.*s%s", *name == '/' ? 0 : path_folder_length(file), file, name);
}

const char *path_follow_links(struct arena *arena, const char *path)
{
    char next[PATH_MAX];

    for (int i = 0; i < MAX_LINKS; i++) {
        ssize_t length = readlink(path, next, sizeof next);

        if (length <= 0)
            break;
        path = path_beside(arena, path, arena_text(arena, next, (size_t)length));
    }
    return path;
}

bool path_is_same_file(const char *path, const char *other)
{
    struct stat a, b;

    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

bool path_is_same_place(const char *path, const char *other)
{
    struct arena arena = {0};
    const char *a = path_follow_links(&arena, path), *b = path_follow_links(&arena, other);
    int a_folder = path_folder_length(a), b_folder = path_folder_length(b);
    bool is_same =
        path_is_same_file(a, b) || (strcmp(a + a_folder, b + b_folder) == 0 &&
                                    path_is_same_file(arena_printf(&arena, "%.*s.", a_folder, a),
                                                      arena_printf(&arena, "%.*s.", b_folder, b)));

    arena_free(&arena);
    return is_same;
}

bool path_is_pipe(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

bool path_is_folder(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

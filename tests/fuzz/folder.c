#include "tests/fuzz/folder.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define MARK "==> "

enum { MOST_NAME_BYTES = 100 };

static void require(bool is_done, const char *path)
{
    if (!is_done) {
        perror(path);
        abort();
    }
}

static const char *next_line(const char *at, const char *end)
{
    const char *newline = memchr(at, '\n', (size_t)(end - at));

    return newline ? newline + 1 : end;
}

static const char *next_heading(const char *line, const char *end)
{
    while (line < end && strncmp(line, MARK, strlen(MARK)) != 0)
        line = next_line(line, end);
    return line;
}

/* A name has no slash and does not begin with a dot, so the file is always in the folder. */
static const char *path_of(struct fuzz_folder *folder, const char *name)
{
    int length = 0;

    while (length < MOST_NAME_BYTES &&
           (isalnum((unsigned char)name[length]) ||
            (length > 0 && name[length] && strchr("._-", name[length]))))
        length++;
    return arena_printf(&folder->arena, "%s/%.*s%s", folder->path, length, name,
                        length > 0 ? "" : "unnamed");
}

static void add_file(struct fuzz_folder *folder, const char *path, const char *from, const char *to)
{
    FILE *file = fopen(path, "wbe");

    require(file, path);
    fwrite(from, 1, (size_t)(to - from), file);
    require(fclose(file) == 0, path);
    vec_push(&folder->files, path);
}

struct fuzz_folder fuzz_folder_create(const char *text, size_t size)
{
    const char *parent = getenv("TMPDIR"), *end = text + size, *heading = next_heading(text, end);
    struct fuzz_folder folder = {0};
    char *path = arena_printf(&folder.arena, "%s/quotasim-fuzz-XXXXXX", parent ? parent : "/tmp");

    require(mkdtemp(path), path);
    folder.path = path;
    folder.scenario_path = arena_printf(&folder.arena, "%s/_scenario.yaml", path);
    folder.preface = arena_text(&folder.arena, text, (size_t)(heading - text));
    while (heading < end) {
        const char *file = path_of(&folder, heading + strlen(MARK));
        const char *content = next_line(heading, end);

        heading = next_heading(content, end);
        add_file(&folder, file, content, heading);
    }
    return folder;
}

void fuzz_folder_destroy(struct fuzz_folder *folder)
{
    /* A name may be listed twice, so only the removal of the folder must succeed. */
    for (size_t i = 0; i < folder->files.count; i++)
        unlink(folder->files.items[i]);
    require(rmdir(folder->path) == 0, folder->path);
    free((void *)folder->files.items);
    arena_free(&folder->arena);
}

#include "base/system/sqlite_file.h"

#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "base/system/path.h"

static const char *const endings[] = {"", "-journal", "-wal", "-shm"};

static bool is_database(const char *path)
{
    char start[sizeof SQLITE_FILE_MAGIC];
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;

    if (!file)
        return false;

    bool has_magic = fread(start, 1, sizeof start, file) == sizeof start &&
                     memcmp(start, SQLITE_FILE_MAGIC, sizeof start) == 0;
    fclose(file);
    return has_magic;
}

static bool is_named_after_database(struct arena *arena, const char *path)
{
    size_t length = strlen(path);

    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        size_t ending = strlen(endings[i]);

        if (length > ending && strcmp(path + length - ending, endings[i]) == 0 &&
            is_database(arena_text(arena, path, length - ending)))
            return true;
    }
    return false;
}

bool sqlite_file_is_any(const char *path)
{
    struct arena arena = {0};
    bool is_found = is_named_after_database(&arena, path) ||
                    is_named_after_database(&arena, path_follow_links(&arena, path));

    arena_free(&arena);
    return is_found;
}

bool sqlite_file_is_of(const char *database, const char *path)
{
    struct arena arena = {0};
    const char *real = path_follow_links(&arena, database);
    bool is_found = false;

    for (size_t i = 0; i < COUNT_OF(endings); i++)
        is_found |= path_is_same_place(arena_printf(&arena, "%s%s", real, endings[i]), path);
    arena_free(&arena);
    return is_found;
}

#include "input/named_files.h"

#include <string.h>
#include <sys/stat.h>

#include "base/random/random.h"
#include "base/system/output.h"
#include "base/system/path.h"
#include "base/system/sqlite_file.h"
#include "base/units.h"
#include "input/file_list.h"

struct named_file {
    const char *path;
    uint64_t stamp, hash;
};

/* A number that changes whenever the file is written or replaced. It is 0 where there is no regular
 * file. A pipe can be read only once, so that is left to the loader.
 */
static uint64_t stamp_of(const char *path)
{
    struct stat status;

    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return 0;

    const int64_t facts[] = {(int64_t)status.st_ino, status.st_size,        status.st_mtim.tv_sec,
                             status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    return hash_bytes(facts, sizeof facts) | 1;
}

static struct named_file read_file(const char *path)
{
    struct named_file named = {.path = path, .stamp = stamp_of(path)};
    FILE *file = named.stamp ? fopen(path, "rbe") : NULL;
    char bytes[64 * 1024];

    if (!file)
        return named;
    for (size_t size = sizeof bytes; size == sizeof bytes && !feof(file) && !ferror(file);) {
        size = fread(bytes, 1, sizeof bytes, file);
        named.hash = seed_with_number(named.hash, hash_bytes(bytes, size));
    }
    fclose(file);
    return named;
}

static void add_file(struct named_files *files, const char *path, const char *name)
{
    struct named_file file = read_file(arena_string(&files->arena, path));

    vec_push(&files->files, file);
    files->fingerprint = seed_with_number(seed_with_name(files->fingerprint, name), file.hash);
}

/* The program's own database and its redirected report may be in the folder too. */
static void add_folder(struct named_files *files, const char *folder)
{
    struct file_list list = {0};
    struct error error;

    file_list_add(&list, folder, &error);
    for (size_t i = 0; i < list.files.count; i++) {
        const char *path = list.files.items[i].path;

        if (!sqlite_file_is_any(path) && !output_is_stdout(path))
            add_file(files, path, path + strlen(folder));
    }
    file_list_free(&list);
}

static bool is_path_key(const char *key)
{
    return strcmp(key, "trace") == 0 || strcmp(key, "file") == 0;
}

static void add_value(struct named_files *files, const char *key, const char *name)
{
    bool is_path = is_path_key(key);

    if (!name[0] || (!is_path && !strpbrk(name, "./")) ||
        intern_find_text(&files->names, name) != NO_ID)
        return;

    const char *path = path_beside(&files->arena, files->scenario_path, name);
    if (!is_path && (stamp_of(path) == 0 || sqlite_file_is_any(path)))
        return;
    intern_add_text(&files->names, name);
    if (path_is_folder(path))
        add_folder(files, path);
    else
        add_file(files, path, name);
}

/* The items of a list stand under the list's key. */
static void add_node(struct named_files *files, const char *key, const struct yaml *node)
{
    if (node->kind == YAML_SCALAR)
        add_value(files, key, node->text);
    for (uint32_t i = 0; i < node->count; i++)
        add_node(files, node->kind == YAML_MAP ? node->items[i].key : key, &node->items[i]);
}

void named_files_add(struct named_files *files, const struct yaml *node)
{
    add_node(files, node->key, node);
}

/* The last part of a setting's path that is not an index: "trace" in workloads.0.trace.1. */
static const char *last_key(struct arena *arena, const char *path)
{
    const char *key = "";

    for (char *rest = arena_string(arena, path); rest;) {
        const char *part = strsep(&rest, ".");

        if (part[strspn(part, "0123456789*")] != '\0')
            key = part;
    }
    return key;
}

void named_files_add_setting(struct named_files *files, struct setting setting)
{
    struct arena arena = {0};
    struct error error;
    const char *key = last_key(&arena, setting.path);
    /* An axis may have a million plain numbers, which are not worth parsing. */
    bool may_name_a_file = is_path_key(key) || strpbrk(setting.value, "./:");
    const struct yaml *value =
        may_name_a_file ? yaml_read_value(setting.path, setting.value, &arena, &error) : NULL;

    if (value)
        add_node(files, key, value);
    arena_free(&arena);
}

const char *named_files_find_changed(struct named_files *files)
{
    for (size_t i = 0; i < files->files.count; i++) {
        struct named_file *file = &files->files.items[i];

        if (stamp_of(file->path) == file->stamp)
            continue;

        struct named_file now = read_file(file->path);
        if (now.hash != file->hash)
            return file->path;
        *file = now;
    }
    return NULL;
}

void named_files_free(struct named_files *files)
{
    intern_free(&files->names);
    free(files->files.items);
    arena_free(&files->arena);
    *files = (struct named_files){0};
}

#include "input/file_list.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/system/output.h"
#include "base/system/path.h"
#include "input/field.h"

static bool add_path(struct file_list *list, const char *path, const char *folder,
                     struct error *error);

static bool refuse_path(const char *path, struct error *error)
{
    return error_input(error, "cannot open %s: %s", path, strerror(errno));
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int compare_entries(const struct dirent **left, const struct dirent **right)
{
    return strverscmp((*left)->d_name, (*right)->d_name);
}

static bool add_folder(struct file_list *list, const char *path, const char *folder,
                       struct error *error)
{
    const char *slash = path[strlen(path) - 1] == '/' ? "" : "/";
    struct dirent **entries;
    int count = scandir(path, &entries, is_visible, compare_entries);
    bool ok = true;

    if (count < 0)
        return refuse_path(path, error);
    for (int i = 0; i < count; i++) {
        const char *inner = arena_printf(&list->arena, "%s%s%s", path, slash, entries[i]->d_name);

        ok = ok && add_path(list, inner, folder, error);
        free(entries[i]);
    }
    free((void *)entries);
    return ok;
}

static bool add_path(struct file_list *list, const char *path, const char *folder,
                     struct error *error)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return refuse_path(path, error);

    /* This also ends a loop of symbolic links. */
    const uint64_t identity[] = {status.st_dev, status.st_ino};
    size_t known = list->identities.keys.count;
    if (intern_add(&list->identities, identity, sizeof identity) < known)
        return true;
    if (S_ISDIR(status.st_mode))
        return add_folder(list, path, folder ? folder : path, error);
    if (!folder || S_ISREG(status.st_mode))
        vec_push(&list->files, (struct listed_file){path, folder});
    return true;
}

bool file_list_add(struct file_list *list, const char *path, struct error *error)
{
    return add_path(list, arena_string(&list->arena, path), NULL, error);
}

bool file_list_add_node(struct file_list *list, const struct yaml *node, const char *scenario_path,
                        struct error *error)
{
    struct yaml_items paths = yaml_as_list(node);

    for (uint32_t i = 0; i < paths.count; i++) {
        const char *path = "";

        if (!field_text(&paths.items[i], &path, error))
            return false;
        if (scenario_path)
            path = path_beside(&list->arena, scenario_path, path);
        if (!file_list_add(list, path, error))
            return field_failed(&paths.items[i], error);
    }
    return list->files.count > 0 ||
           field_error(error, node, "there is no file here; name a file, or a folder that has one");
}

void file_list_free(struct file_list *list)
{
    free(list->files.items);
    intern_free(&list->identities);
    arena_free(&list->arena);
    *list = (struct file_list){0};
}

/* The whole path of the folder that holds a file, ending in a slash; NULL if there is none. */
static const char *real_folder(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    char *real = realpath(slash ? arena_text(arena, path, (size_t)(slash - path) + 1) : ".", NULL);
    const char *folder = real ? arena_printf(arena, "%s/", strcmp(real, "/") ? real : "") : NULL;

    free(real);
    return folder;
}

const char *path_from_scenario(struct arena *arena, const char *scenario_path, const char *path)
{
    if (*path == '/' || !strchr(scenario_path, '/') || output_is_stdout(scenario_path))
        return path;

    const char *from = real_folder(arena, scenario_path), *to = real_folder(arena, path);
    size_t shared = 0;

    if (!from || !to)
        return path;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/')
            shared = i + 1;

    const char *way = arena_printf(arena, "%s%s", to + shared, basename(path));

    for (const char *at = from + shared; (at = strchr(at, '/')); at++)
        way = arena_printf(arena, "../%s", way);
    return *way ? way : ".";
}

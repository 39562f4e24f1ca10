/* file_list.h - the files that some paths name, where a path may be a folder. */
#ifndef INPUT_FILE_LIST_H
#define INPUT_FILE_LIST_H

#include "base/intern.h"
#include "input/yaml.h"

struct listed_file {
    const char *path;
    const char *folder; /* the named folder in or below which it was found; NULL if it was named */
};

/* All zeroes is an empty list. It owns its paths. */
struct file_list {
    VEC(struct listed_file) files;
    struct intern identities;
    struct arena arena;
};

/* Add a file, or the files in and below a folder in order of name, without the hidden ones. A file
 * that is in the list already is not added again.
 */
bool file_list_add(struct file_list *list, const char *path, struct error *error);
/* The same for a path or a list of paths in a scenario. They are relative to the scenario's file,
 * `scenario_path`, or to the working folder if that is NULL.
 */
bool file_list_add_node(struct file_list *list, const struct yaml *node, const char *scenario_path,
                        struct error *error);
void file_list_free(struct file_list *list);

/* How a scenario that is saved at `scenario_path` must write `path`, since the paths in a scenario
 * are relative to its own folder.
 */
const char *path_from_scenario(struct arena *arena, const char *scenario_path, const char *path);

#endif

#include "base/system/output_set.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

struct output_set output_set_begin(void)
{
    return (struct output_set){.deferred = stop_signals_defer()};
}

static bool check_not_stopped(const struct output_set *set, struct error *error)
{
    return !stop_signals_are_pending(&set->deferred) ||
           error_failed(error, "interrupted; no file was replaced");
}

FILE *output_set_add(struct output_set *set, const char *path, struct error *error)
{
    struct output file;

    if (!check_not_stopped(set, error) || !output_open(&file, path, OUTPUT_REPLACE, error))
        return NULL;
    vec_push(&set->files, file);
    return file.stream;
}

/* Put a file in place. `*old` gets the name under which the file that was there is kept, or stays
 * NULL if there was none. A hard link keeps it without a moment in which the name is missing.
 */
static bool replace(struct output *file, const char **old, struct error *error)
{
    if (!file->temporary)
        return true;

    const char *aside = arena_printf(&file->arena, "%s.old", file->temporary);
    if (link(file->target, aside) == 0 || (errno != ENOENT && rename(file->target, aside) == 0))
        *old = aside;
    if ((*old || errno == ENOENT) && rename(file->temporary, file->target) == 0) {
        file->temporary = NULL;
        return true;
    }
    return error_failed(error, "cannot replace %s: %s", file->path, strerror(errno));
}

static void restore(const struct output *file, const char **old, struct error *error)
{
    bool is_new = file->target && !file->temporary;

    if (*old && rename(*old, file->target) != 0) {
        error_append(error, "; the old %s is kept as %s", file->path, *old);
        *old = NULL;
    } else if (!*old && is_new) {
        unlink(file->target);
    }
}

bool output_set_commit(struct output_set *set, struct error *error)
{
    const char **old = memory_zeroed(set->files.count, sizeof *old);
    size_t tried = 0;
    bool ok = true;

    for (size_t i = 0; ok && i < set->files.count; i++)
        ok = output_finish_writing(&set->files.items[i], error);
    ok = ok && check_not_stopped(set, error);
    for (; ok && tried < set->files.count; tried++)
        ok = replace(&set->files.items[tried], &old[tried], error);
    while (tried-- > 0) {
        if (!ok)
            restore(&set->files.items[tried], &old[tried], error);
        if (old[tried])
            unlink(old[tried]);
    }
    free(old);
    output_set_abandon(set);
    return ok;
}

void output_set_abandon(struct output_set *set)
{
    for (size_t i = 0; i < set->files.count; i++)
        output_abandon(&set->files.items[i]);
    free(set->files.items);
    stop_signals_resume(&set->deferred);
}

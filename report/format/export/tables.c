#include "report/format/export/tables.h"

#include <string.h>

#include "base/system/output_set.h"

/* How summary.csv begins, in every release. */
#define SUMMARY_OPENING "scenario,variant,start_date,end,measure_from,measure_to"

static const char *titles_of(struct arena *arena, const struct csv_table *layout)
{
    const char *titles = layout->titles;

    for (size_t i = 0; i < layout->more_count; i++)
        titles = arena_printf(arena, "%s,%s", titles, layout->more_titles[i]);
    return titles;
}

/* An earlier release wrote the same table with only the first so many of today's columns. A trace
 * could have such a heading too, so it counts only in a folder that has a summary.csv of ours.
 */
static bool is_older_table(struct arena *arena, const char *folder, const char *path,
                           const char *titles)
{
    if (!output_begins_with(arena_printf(arena, "%s/summary.csv", folder), SUMMARY_OPENING))
        return false;
    for (const char *comma = titles; (comma = strchr(comma + 1, ','));)
        if (output_begins_with(path, arena_printf(arena, "%.*s\n", (int)(comma - titles), titles)))
            return true;
    return false;
}

static bool add_table(struct output_set *set, const char *folder, const struct csv_table *layout,
                      const struct analysis *analysis, struct error *error)
{
    struct arena arena = {0};
    const char *path = arena_printf(&arena, "%s/%s.csv", folder, layout->name);
    const char *titles = titles_of(&arena, layout);
    FILE *file = output_set_add(set, path, error);
    bool ok = file != NULL;

    if (ok && output_holds_other(path, titles) && !is_older_table(&arena, folder, path, titles))
        ok = error_input(
            error, "%s exists and is not one of quotasim's tables; move it, or name another folder",
            path);
    if (ok) {
        fprintf(file, "%s\n", titles);
        layout->put_rows(&(struct csv){.file = file}, analysis);
    }
    arena_free(&arena);
    return ok;
}

bool tables_write(const char *folder, const struct analysis *analysis, struct error *error)
{
    if (!output_make_folder(folder, error))
        return false;

    struct output_set set = output_set_begin();
    for (size_t i = 0; i < CSV_TABLE_COUNT; i++) {
        if (!add_table(&set, folder, &csv_tables[i], analysis, error)) {
            output_set_abandon(&set);
            return false;
        }
    }
    return output_set_commit(&set, error);
}

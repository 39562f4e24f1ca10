/* The sources that `series: NAME` stands for. */
#include <string.h>

#include "base/suggest.h"
#include "input/series/series.h"

typedef VEC(uint32_t) source_list;

static uint32_t first_named(const struct series_set *set, const char *name)
{
    uint32_t low = 0, high = set->count;

    while (low < high) {
        uint32_t middle = low + (high - low) / 2;

        if (strcmp(set->series[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* `namespace` ends in a slash, or is NULL for any. Returns the number of series that were added. */
static size_t add_named(const struct series_set *set, const char *namespace, const char *name,
                        source_list *found)
{
    size_t count = 0, length = namespace ? strcspn(namespace, "/") : 0;

    for (const struct series *series = set->series + first_named(set, name);
         series < set->series + set->count && strcmp(series->name, name) == 0; series++) {
        if (namespace && (strlen(series->namespace) != length ||
                          strncmp(series->namespace, namespace, length) != 0))
            continue;
        for (uint32_t i = 0; i < series->source_count; i++)
            vec_push(found, series->sources[i]);
        count++;
    }
    return count;
}

/* A label that names jobs is preferred to any other that has this value. */
static const char *label_with(const struct series_set *set, const char *value)
{
    const char *label = NULL;

    for (uint32_t i = 0; i < set->label_count; i++)
        for (uint32_t id = 0; id < set->source_count; id++)
            if (strcmp(source_label(&set->sources[id], set->labels[i].name), value) == 0)
                return set->labels[i].name;
    for (uint32_t id = 0; id < set->source_count && !label; id++)
        label = source_label_with(&set->sources[id], value);
    return label;
}

static void add_labelled(const struct series_set *set, const char *value, source_list *found)
{
    const char *label = label_with(set, value);

    for (uint32_t id = 0; label && id < set->source_count; id++)
        if (strcmp(source_label(&set->sources[id], label), value) == 0)
            vec_push(found, id);
}

static bool refuse(const struct series_set *set, const char *name, struct error *error)
{
    struct intern names = series_names(set);

    (void)error_input(error, "%s has no series \"%s\"", set->path, name);
    if (names.keys.count > 0)
        suggest_name_in_error(error, name, &names);
    else
        error_append(error, "; say what names its series with columns: {series: HEADING}");
    intern_free(&names);
    return false;
}

bool series_find(const struct series_set *set, const char *name, struct measured *measured,
                 struct note_list *notes, struct error *error)
{
    source_list found = {0};

    if (!*name)
        return refuse(set, name, error);
    if (add_named(set, NULL, name, &found) > 1)
        note_list_add(notes, true,
                      "%s: several namespaces have a series \"%s\", and their mean is taken; to "
                      "take one, write `series: %s/%s`",
                      basename(set->path), name,
                      set->sources[found.items[found.count - 1]].namespace, name);
    if (found.count == 0 && strchr(name, '/'))
        add_named(set, name, strchr(name, '/') + 1, &found);
    if (found.count == 0)
        add_labelled(set, name, &found);
    if (found.count > 0)
        *measured = series_blend(set, found.items, (uint32_t)found.count);
    free(found.items);
    return found.count > 0 || refuse(set, name, error);
}

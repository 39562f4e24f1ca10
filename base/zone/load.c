/* From a zone's name to its file, and to a suggestion where there is none. */
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/suggest.h"
#include "base/zone/table.h"

enum { MAX_FILE_SIZE = 1 << 16 }; /* the largest in tzdata is 4 KB */

typedef VEC(const char *) name_list;

static FILE *open_in_tzdata(const char *name)
{
    const char *folder = getenv("TZDIR");
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%s/%s", folder && *folder ? folder : "/usr/share/zoneinfo", name);
    return fopen(path, "rbe");
}

/* The folder also holds files such as "localtime", which differ from machine to machine. */
static bool could_be_zone(const char *name)
{
    return name[0] >= 'A' && name[0] <= 'Z' && !strchr(name, '.');
}

static const struct zone *read_zone(struct arena *arena, const char *name)
{
    FILE *file = could_be_zone(name) ? open_in_tzdata(name) : NULL;

    if (!file)
        return NULL;
    unsigned char *bytes = memory_zeroed(MAX_FILE_SIZE, 1);
    size_t size = fread(bytes, 1, MAX_FILE_SIZE, file);
    struct zone *zone = NULL;
    era_list eras = {0};
    int64_t cycle_unix_s;

    if (tzif_read(bytes, size, &eras, &cycle_unix_s)) {
        zone = arena_alloc(arena, 1, sizeof *zone);
        *zone = (struct zone){arena_string(arena, name),
                              arena_copy(arena, eras.items, eras.count, sizeof *eras.items),
                              eras.count, cycle_unix_s};
    }
    free(eras.items);
    free(bytes);
    fclose(file);
    return zone;
}

/* tzdata.zi names each zone as "Z NAME ..." and each of its other names as "L TARGET NAME". */
static name_list list_zones(struct arena *arena)
{
    FILE *file = open_in_tzdata("tzdata.zi");
    name_list names = {0};
    char line[256], name[sizeof line];

    if (!file)
        return names;
    while (fgets(line, sizeof line, file))
        if (sscanf(line, "Z %255s", name) == 1 || sscanf(line, "L %*s %255s", name) == 1)
            vec_push(&names, arena_string(arena, name));
    fclose(file);
    return names;
}

static const char *find_name(const name_list *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (strcasecmp(names->items[i], name) == 0)
            return names->items[i];
    return NULL;
}

/* No name is suggested for an offset or for a few letters, because it could be badly wrong:
 * Etc/GMT+4 is four hours behind UTC, and PST differs from EST by one letter. */
static bool refuse_name(const name_list *names, const char *name, struct place place,
                        struct error *error)
{
    if (names->count == 0)
        return error_at(error, place, "cannot find time zone \"%s\"; install the tzdata package",
                        name);
    const char *likely = suggest(name, names->items, names->count);

    if (likely && strchr(likely, '/') && !strpbrk(name, "+0123456789"))
        return error_at(error, place, "unknown time zone \"%s\"; did you mean \"%s\"?", name,
                        likely);
    return error_at(error, place,
                    "unknown time zone \"%s\"; write UTC or an IANA name, as Europe/Paris or "
                    "America/New_York",
                    name);
}

bool zone_load(struct arena *arena, const char *name, struct place place, const struct zone **zone,
               struct error *error)
{
    *zone = NULL;
    if (strcasecmp(name, "UTC") == 0 || (*zone = read_zone(arena, name)))
        return true;

    struct arena scratch = {0};
    name_list names = list_zones(&scratch);
    const char *listed = find_name(&names, name);

    if (!listed)
        refuse_name(&names, name, place, error);
    else if (!(*zone = read_zone(arena, listed)))
        error_at(error, place,
                 "the file of time zone \"%s\" is missing or damaged; reinstall tzdata", listed);
    free(names.items);
    arena_free(&scratch);
    return *zone != NULL;
}

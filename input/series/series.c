#include "input/series/series.h"

#include <pthread.h>
#include <string.h>

#include "base/system/path.h"
#include "input/field.h"
#include "input/series/blend.h"
#include "input/series/gather/gather.h"

/* The blends that have been asked for, by their lists of sources. */
struct blend_cache {
    pthread_mutex_t lock;
    struct intern keys;
    VEC(struct measured) blends;
    struct blend blend;
    bool repeats;
    struct arena arena;
};

struct whole_set {
    struct series_set set; /* first, so that one pointer serves for both */
    struct gather gather;
    struct blend_cache *cache;
    struct note_list notes;
    struct arena arena;
};

static bool read_columns(const struct yaml *columns, struct error *error)
{
    static const char *const keys[] = {"time", "gpu", "memory", "series", "namespace"};
    const char *heading;

    if (!field_keys(columns, keys, COUNT_OF(keys), error))
        return false;
    for (uint32_t i = 0; columns && i < columns->count; i++)
        if (!field_is_none(&columns->items[i]) && !field_text(&columns->items[i], &heading, error))
            return false;
    return true;
}

static bool read_options(const struct yaml *entry, struct whole_set *whole, struct error *error)
{
    static const char *const keys[] = {"file",  "series", "repeat", "max_gap",    "columns",
                                       "align", "unit",   "format", SPELLING_KEYS};
    static const char *const alignments[] = {"start", "recorded"};
    static const char *const units[] = {"percent", "ratio"};
    struct gather *gather = &whole->gather;
    struct blend_cache *cache = whole->cache;
    int alignment = 0, unit = -1;

    gather->columns = yaml_get(entry, "columns");
    if (!field_keys(entry, keys, COUNT_OF(keys), error) || !read_columns(gather->columns, error) ||
        !field_text(yaml_get(entry, "series"), &gather->only, error) ||
        !field_bool(yaml_get(entry, "repeat"), &cache->repeats, error) ||
        !field_duration(yaml_get(entry, "max_gap"), 1, &cache->blend.max_gap_s, error) ||
        !field_keyword(yaml_get(entry, "align"), alignments, 2, &alignment, error) ||
        !field_keyword(yaml_get(entry, "unit"), units, 2, &unit, error))
        return false;
    whole->set.is_aligned = alignment;
    whole->set.is_of_site = yaml_get(entry, "format") != NULL;
    if (unit >= 0)
        gather->unit_ppm = unit ? PPM : PERCENT_PPM;
    if (gather->only && value_is_word(gather->only, "any"))
        gather->only = NULL;
    if (whole->set.is_aligned && cache->repeats)
        return field_error(error, yaml_get(entry, "repeat"),
                           "readings that keep their recorded times cannot repeat; leave out "
                           "this or \"align\"");
    return true;
}

static bool gather_file(const struct yaml *entry, struct gather *gather, struct error *error)
{
    struct text_file *file = text_open(gather->path, error);

    if (!file)
        return yaml_get(entry, "file") && field_failed(yaml_get(entry, "file"), error);
    gather->is_table = !text_is_json(file);
    return (gather->is_table ? gather_table : gather_prometheus)(gather, file, error);
}

/* The files' sources are joined by their labels. The gather's path names each file while it is
 * read. */
static bool gather_several(const struct yaml *entry, const char *scenario_path,
                           struct gather *gather, struct error *error)
{
    const struct yaml *format = yaml_get(entry, "format");
    site_readings_reader *read = format ? site_readings_find(format, error) : NULL;
    const char *label = gather->path;
    struct file_list list = {0};
    bool is_read = (read || !format) &&
                   file_list_add_node(&list, yaml_get(entry, "file"), scenario_path, error) &&
                   (!read || gather_site(gather, read, &list, error));

    for (size_t i = 0; is_read && !read && i < list.files.count; i++) {
        gather->path = list.files.items[i].path;
        is_read = gather_file(entry, gather, error);
    }
    gather->path = label;
    file_list_free(&list);
    return is_read;
}

static bool read_file(const struct yaml *entry, const char *scenario_path, struct gather *gather,
                      struct error *error)
{
    const struct yaml *file = yaml_get(entry, "file");
    bool is_several = file && (yaml_get(entry, "format") || file->kind == YAML_LIST ||
                               path_is_folder(gather->path));

    if (is_several ? !gather_several(entry, scenario_path, gather, error)
                   : !gather_file(entry, gather, error))
        return false;
    if (gather->sources.count > 0)
        return true;
    (void)error_at(error, (struct place){.file = gather->path},
                   "it holds no readings; export it again, for a time when the GPUs were watched");
    note_list_explain(&gather->notes, error);
    return false;
}

/* Sort every track, so that the order of the rows changes nothing, and find each source's span. */
static void put_in_order(struct gather *gather, struct blend *blend)
{
    struct track *gpus = memory_zeroed(gather->sources.count, sizeof *gpus);

    for (size_t i = 0; i < gather->sources.count; i++) {
        for (int channel = 0; channel < CHANNEL_COUNT; channel++)
            track_sort(&gather->sources.items[i].tracks[channel]);
        gpus[i] = gather->sources.items[i].tracks[CHANNEL_GPU];
    }
    blend->lone_step_s = max64(1, tracks_median_step_s(gpus, gather->sources.count));
    for (size_t i = 0; i < gather->sources.count; i++)
        gather->sources.items[i].span = track_span(&gpus[i], blend->lone_step_s);
    free(gpus);
}

static int compare_series(const void *left, const void *right)
{
    const struct series *a = left, *b = right;
    int order = strcmp(a->name, b->name);

    return order ? order : strcmp(a->namespace, b->namespace);
}

/* The name of a source's series. It returns false if it has no point, or if it has no name where
 * others have one, as a GPU that no job holds.
 */
static bool name_source(const struct series_set *set, const struct series_source *source,
                        struct series *series)
{
    bool has_points = false, needs_name = false;

    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        has_points |= source->tracks[channel].count > 0;
    *series = (struct series){.name = "", .namespace = ""};
    for (uint32_t i = 0; i < set->label_count && !*series->name; i++) {
        if (set->labels[i].names_series) {
            needs_name = true;
            series->name = source_label(source, set->labels[i].name);
            series->namespace = source->namespace;
            series->kind = set->labels[i].kind;
        }
    }
    return has_points && (*series->name || !needs_name);
}

static void make_series(struct whole_set *whole)
{
    struct series_set *set = &whole->set;
    struct member {
        struct series series; /* first, for compare_series */
        uint32_t source;
    } *members = memory_zeroed(set->source_count, sizeof *members);
    struct series *all = arena_alloc(&whole->arena, set->source_count, sizeof *all);
    uint32_t *ids = arena_alloc(&whole->arena, set->source_count, sizeof *ids);
    uint32_t count = 0;

    for (uint32_t id = 0; id < set->source_count; id++) {
        members[count].source = id;
        count += name_source(set, &set->sources[id], &members[count].series);
    }
    qsort(members, count, sizeof *members, compare_series);
    for (uint32_t i = 0; i < count; i++) {
        ids[i] = members[i].source;
        if (i == 0 || compare_series(&members[i - 1], &members[i]) != 0) {
            all[set->count] = members[i].series;
            all[set->count++].sources = &ids[i];
        }
        all[set->count - 1].source_count++;
    }
    set->series = all;
    free(members);
}

struct intern series_names(const struct series_set *set)
{
    struct intern names = {0};
    struct series series;

    for (uint32_t id = 0; id < set->source_count; id++)
        if (name_source(set, &set->sources[id], &series) && *series.name)
            intern_add_text(&names, series.name);
    return names;
}

struct series_set *series_set_read(const char *path, const struct yaml *entry,
                                   const struct zone *zone, struct error *error)
{
    return series_set_read_for(NULL, path, entry, zone, error);
}

struct series_set *series_set_read_for(const char *scenario_path, const char *path,
                                       const struct yaml *entry, const struct zone *zone,
                                       struct error *error)
{
    struct whole_set *whole = memory_zeroed(1, sizeof *whole);
    struct series_set *set = &whole->set;
    struct gather *gather = &whole->gather;

    set->path = gather->path = arena_string(&whole->arena, path);
    whole->cache = memory_zeroed(1, sizeof *whole->cache);
    pthread_mutex_init(&whole->cache->lock, NULL);
    if (!read_options(entry, whole, error) ||
        !field_spelling(entry, zone, &gather->spelling, error) ||
        !read_file(entry, scenario_path, gather, error)) {
        series_set_destroy(set);
        return NULL;
    }
    put_in_order(gather, &whole->cache->blend);
    set->sources = gather->sources.items;
    set->source_count = (uint32_t)gather->sources.count;
    set->labels = gather->naming_labels.items;
    set->label_count = (uint32_t)gather->naming_labels.count;
    set->is_dated = gather->time_kind.is_dated;
    make_series(whole);
    series_describe(set, gather, &whole->notes);
    set->notes = whole->notes.notes.items;
    set->note_count = whole->notes.notes.count;
    return set;
}

void series_set_destroy(struct series_set *set)
{
    struct whole_set *whole = (struct whole_set *)set;

    if (!whole)
        return;
    pthread_mutex_destroy(&whole->cache->lock);
    intern_free(&whole->cache->keys);
    free(whole->cache->blends.items);
    blend_free(&whole->cache->blend);
    arena_free(&whole->cache->arena);
    free(whole->cache);
    gather_free(&whole->gather);
    note_list_free(&whole->notes);
    arena_free(&whole->arena);
    free(whole);
}

/* The blend's steps from their first second on. */
static struct measured keep_blend(struct blend_cache *cache)
{
    size_t count = cache->blend.steps.count;
    struct profile_step *steps =
        arena_copy(&cache->arena, cache->blend.steps.items, count, sizeof *steps);
    int64_t origin_s = steps[0].from_s;

    for (size_t i = 0; i < count; i++)
        steps[i].from_s -= origin_s;
    return (struct measured){cache->repeats && count > 1
                                 ? profile_make(steps, count - 1, steps[count - 1].from_s)
                                 : profile_make(steps, count, 0),
                             origin_s};
}

struct measured series_blend(const struct series_set *set, const uint32_t *sources, uint32_t count)
{
    struct blend_cache *cache = ((const struct whole_set *)set)->cache;

    pthread_mutex_lock(&cache->lock);
    uint32_t id = intern_add(&cache->keys, sources, count * sizeof *sources);
    if (id == cache->blends.count) {
        blend_sources(&cache->blend, set->sources, sources, count);
        vec_push(&cache->blends, keep_blend(cache));
    }
    struct measured measured = cache->blends.items[id];
    pthread_mutex_unlock(&cache->lock);
    return measured;
}

struct profile series_cut(struct measured measured, const struct interval *runs, size_t run_count,
                          struct arena *arena)
{
    static const struct reading none = {NO_READING, NO_READING};
    VEC(struct profile_step) steps = {0};
    int64_t done_s = 0;

    for (const struct interval *run = runs; run < runs + run_count; run++) {
        int64_t from_s = run->from_s - measured.origin_s, to_s = run->to_s - measured.origin_s;

        for (int64_t at_s = from_s, until_s = 0; at_s < to_s; at_s = until_s) {
            struct profile_step step = {.from_s = done_s + at_s - from_s, .reading = none};

            if (at_s >= 0)
                step.reading = profile_reading(&measured.profile, at_s, &until_s);
            vec_push(&steps, step);
        }
        done_s += max64(0, to_s - from_s);
    }
    vec_push(&steps, (struct profile_step){.from_s = done_s, .reading = none});

    struct profile profile = profile_make(
        arena_copy(arena, steps.items, steps.count, sizeof *steps.items), steps.count, 0);
    free(steps.items);
    return profile;
}

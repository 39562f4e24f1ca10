#include "input/series/metrics_file.h"

#include <string.h>

#include "base/suggest.h"
#include "base/zone.h"
#include "input/series/holders/holders.h"
#include "input/series/reading.h"

/* Keep one point for each time that has a value. Exports that overlap repeat their points. Two
 * different values for one time are an error, because it is not known whether to add them up or to
 * choose one. */
static bool keep_distinct(const struct holders *holders, const char *name, struct track *track,
                          size_t *repeats, struct error *error)
{
    size_t kept = 0;

    track_sort(track);
    for (size_t i = 0; i < track->count; i++) {
        struct point point = track->items[i];
        bool is_repeat = kept > 0 && track->items[kept - 1].at_s == point.at_s;

        if (is_repeat && track->items[kept - 1].value != point.value)
            return error_at(error, (struct place){.file = holders->path},
                            "\"%s\" has two different values at %s; give each holder one row a "
                            "time, under a column headed \"holder\"",
                            name,
                            date_format(holders->time_kind.is_dated ? holders->spelling.zone : NULL,
                                        point.at_s,
                                        holders->time_kind.is_dated ? DATE_SECOND : "day %j, %T")
                                .text);
        *repeats += is_repeat;
        if (!is_repeat && point.value != NO_READING)
            track->items[kept++] = point;
    }
    track->count = kept;
    return true;
}

/* The track's value at a time, or NO_READING. Times are asked for in order. */
static int64_t take_value(struct track *rest, int64_t at_s)
{
    for (; rest->count > 0 && rest->items->at_s < at_s; rest->count--)
        rest->items++;
    return rest->count > 0 && rest->items->at_s == at_s ? rest->items->value : NO_READING;
}

/* Convert a mean over all GPUs to a mean over the allocated ones. The result may be above 100%. */
static int64_t of_held(int64_t ppm, int64_t held_mgpus, int64_t total_mgpus)
{
    if (ppm == NO_READING || total_mgpus == NO_READING)
        return NO_READING;
    if (held_mgpus == 0)
        return ppm > 0 ? INT64_MAX : NO_READING;
    return (ppm * total_mgpus + held_mgpus / 2) / held_mgpus;
}

static struct metric_holder join_tracks(struct arena *arena, const char *name,
                                        struct holder_tracks rest)
{
    const struct track *held = &rest.of[QUANTITY_HELD];
    struct metric_point *points = arena_alloc(arena, held->count, sizeof *points);
    struct metric_holder holder = {arena_string(arena, name), points, held->count,
                                   .is_capped = false};

    for (size_t i = 0; i < held->count; i++) {
        struct point point = held->items[i];
        int64_t gpu_ppm = take_value(&rest.of[QUANTITY_GPU], point.at_s);
        int64_t memory_ppm = take_value(&rest.of[QUANTITY_MEMORY], point.at_s);

        if (rest.of[QUANTITY_TOTAL].room > 0) {
            int64_t total_mgpus = take_value(&rest.of[QUANTITY_TOTAL], point.at_s);

            gpu_ppm = of_held(gpu_ppm, point.value, total_mgpus);
            memory_ppm = of_held(memory_ppm, point.value, total_mgpus);
            holder.is_capped |= gpu_ppm > PPM;
        }
        points[i] =
            (struct metric_point){point.at_s,
                                  point.value,
                                  {(int32_t)min64(gpu_ppm, PPM), (int32_t)min64(memory_ppm, PPM)}};
    }
    return holder;
}

static int compare_holders(const void *left, const void *right)
{
    return strcmp(((const struct metric_holder *)left)->name,
                  ((const struct metric_holder *)right)->name);
}

static void find_times(const struct holders *holders, struct metrics *metrics)
{
    struct track *held = memory_zeroed(holders->tracks.count, sizeof *held);
    struct track distinct = {0};
    struct intern seen = {0};

    for (size_t i = 0; i < holders->tracks.count; i++) {
        held[i] = holders->tracks.items[i].of[QUANTITY_HELD];
        for (size_t p = 0; p < held[i].count; p++)
            if (intern_add(&seen, &held[i].items[p].at_s, sizeof(int64_t)) == distinct.count)
                vec_push(&distinct, held[i].items[p]);
    }
    track_sort(&distinct);
    int64_t *times_s = arena_alloc(&metrics->arena, distinct.count, sizeof *times_s);
    for (size_t i = 0; i < distinct.count; i++)
        times_s[i] = distinct.items[i].at_s;
    metrics->times_s = times_s;
    metrics->time_count = distinct.count;
    metrics->step_s = tracks_median_step_s(held, holders->tracks.count);
    intern_free(&seen);
    free(distinct.items);
    free(held);
}

static void note_holder(struct holders *holders, const struct metric_holder *holder,
                        const struct holder_tracks *tracks)
{
    bool is_joined = false, has_held = holder->point_count == 0;

    for (size_t i = 0; i < holder->point_count; i++) {
        is_joined |= holder->points[i].reading.gpu_ppm != NO_READING;
        has_held |= holder->points[i].held_mgpus > 0;
    }
    if (has_held && !is_joined && tracks->of[QUANTITY_GPU].count > 0)
        note_list_add(&holders->notes, true,
                      "%s: its utilization is not used, since it has no allocation at the same "
                      "times; export both for the same groups and times",
                      holder->name);
    if (tracks->has_other_steps)
        note_list_add(&holders->notes, true,
                      "%s: its answers have samples of different lengths, so its hours are not "
                      "right; export equal spans of time, with equal numbers of samples",
                      holder->name);
    if (holder->is_capped)
        note_list_add(&holders->notes, true,
                      "%s: over the GPUs allocated, utilization passes 100%% and is capped: GPUs "
                      "are busy outside the accounting",
                      holder->name);
}

static void write_notes(struct metrics *metrics, struct holders *holders, size_t repeats)
{
    const char *path = holders->path, *one, *other;
    struct note_list *list = &holders->notes;
    struct reading_census census = {0};

    for (const struct metric_holder *holder = metrics->holders;
         holder < metrics->holders + metrics->holder_count; holder++)
        for (size_t i = 0; i < holder->point_count; i++)
            reading_count(&census, holder->points[i].reading.gpu_ppm);
    if (repeats > 0)
        note_list_add(list, true, "%s: %zu points repeat others, and count once", path, repeats);
    if (readings_may_be_ratios(&census))
        note_list_add(list, true, "%s: %s", path,
                      holders->is_table
                          ? RATIO_HINT
                          : "no reading is above 1, and all are read as percentages, as "
                            "Run:ai gives them; if they are shares of 1, multiply them by 100");
    if (find_twins(&holders->names, &one, &other))
        note_list_add(list, true, "%s: " TWINS_HINT, path, one, other);

    struct note *notes = arena_alloc(&metrics->arena, list->notes.count, sizeof *notes);
    for (size_t i = 0; i < list->notes.count; i++)
        notes[i] = (struct note){list->notes.items[i].is_warning,
                                 arena_string(&metrics->arena, list->notes.items[i].text)};
    metrics->notes = notes;
    metrics->note_count = (uint32_t)list->notes.count;
}

static bool assemble(struct holders *holders, struct metrics *metrics, struct error *error)
{
    size_t count = holders->tracks.count, repeats[QUANTITY_COUNT] = {0};
    struct metric_holder *joined = arena_alloc(&metrics->arena, count, sizeof *joined);

    for (size_t i = 0; i < count; i++) {
        const char *name = holders->names.keys.items[i].bytes;

        for (int quantity = 0; quantity < QUANTITY_COUNT; quantity++)
            if (!keep_distinct(holders, name, &holders->tracks.items[i].of[quantity],
                               &repeats[quantity], error))
                return false;
        joined[i] = join_tracks(&metrics->arena, name, holders->tracks.items[i]);
        joined[i].step_s = holders->tracks.items[i].step_s;
        note_holder(holders, &joined[i], &holders->tracks.items[i]);
    }
    qsort(joined, count, sizeof *joined, compare_holders);
    metrics->holders = joined;
    metrics->holder_count = (uint32_t)count;
    metrics->is_dated = holders->time_kind.is_dated;
    find_times(holders, metrics);
    if (metrics->time_count == 0)
        return error_at(error, (struct place){.file = holders->path},
                        "it gives no allocation at any time; export it again");
    if (metrics->times_s[metrics->time_count - 1] - metrics->times_s[0] > MAX_TIME_S)
        return error_at(error, (struct place){.file = holders->path},
                        "its times span more than the limit of 100 years; look for a wrong year");
    write_notes(metrics, holders, repeats[QUANTITY_HELD]);
    return true;
}

bool metrics_read(const char *path, struct spelling spelling, struct metrics *metrics,
                  struct error *error)
{
    struct holders holders = {.path = path, .spelling = spelling};
    struct text_file *file = text_open(path, error);

    *metrics = (struct metrics){0};
    holders.is_table = file && !text_is_json(file);

    bool is_read =
        file &&
        (holders.is_table ? holders_read_table : holders_read_json)(&holders, file, error) &&
        assemble(&holders, metrics, error);
    if (!is_read && holders.is_table)
        note_list_explain(&holders.notes, error);
    holders_free(&holders);
    if (!is_read)
        arena_free(&metrics->arena);
    return is_read;
}

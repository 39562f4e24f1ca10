/* What the user is told about a file of readings: its size, and what may be wrong with it. */
#include "input/series/series.h"

#include "base/suggest.h"
#include "input/series/gather/gather.h"
#include "input/series/reading.h"
#include <string.h>

/* Prometheus may repeat a series' last value for this long after the next job has begun. */
#define LOOKBACK_S (5 * MINUTE_S)

struct gpu_user {
    const struct series_source *source;
    const struct series *series;
};

static int compare_users(const void *left, const void *right)
{
    const struct series_source *a = ((const struct gpu_user *)left)->source;
    const struct series_source *b = ((const struct gpu_user *)right)->source;
    int order = strcmp(a->device, b->device);

    return order ? order : (a->span.from_s > b->span.from_s) - (a->span.from_s < b->span.from_s);
}

/* Do two sorted tracks have a run of points at the same times that is longer than the lookback? */
static bool are_simultaneous(const struct track *one, const struct track *other)
{
    int64_t since_s = NO_TIME_S;

    for (size_t i = 0, j = 0; i < one->count && j < other->count;) {
        int64_t at_s = one->items[i].at_s, other_s = other->items[j].at_s;

        if (at_s != other_s)
            since_s = NO_TIME_S;
        else if (since_s == NO_TIME_S)
            since_s = at_s;
        else if (at_s - since_s > LOOKBACK_S)
            return true;
        i += at_s <= other_s;
        j += other_s <= at_s;
    }
    return false;
}

/* With time slicing or Slurm's shards, an exporter gives each job the reading of the whole GPU. */
static void note_shared_gpus(const struct series_set *set, struct note_list *notes)
{
    VEC(struct gpu_user) users = {0};

    for (const struct series *series = set->series; series < set->series + set->count; series++) {
        for (uint32_t i = 0; series->kind != LABEL_OTHER && i < series->source_count; i++) {
            const struct series_source *source = &set->sources[series->sources[i]];

            if (*source->device && source_has_readings(source))
                vec_push(&users, (struct gpu_user){source, series});
        }
    }
    if (users.count > 0)
        qsort(users.items, users.count, sizeof *users.items, compare_users);

    /* Each is compared with the user of its GPU that began before it and ends last. */
    for (size_t i = 1, before = 0; i < users.count; i++) {
        struct gpu_user one = users.items[before], other = users.items[i];
        bool is_same_gpu = strcmp(one.source->device, other.source->device) == 0;

        if (is_same_gpu && one.series != other.series &&
            one.source->span.to_s > other.source->span.from_s &&
            are_simultaneous(&one.source->tracks[CHANNEL_GPU],
                             &other.source->tracks[CHANNEL_GPU])) {
            note_list_add(
                notes, true,
                "%s: some series, such as \"%.100s\" and \"%.100s\", share a GPU, so their "
                "readings may be those of the whole GPU and not their own",
                basename(set->path), one.series->name, other.series->name);
            break;
        }
        if (!is_same_gpu || other.source->span.to_s > one.source->span.to_s)
            before = i;
    }
    free(users.items);
}

static struct reading_census take_census(const struct series_set *set, size_t *source_count)
{
    struct reading_census census = {0};

    for (const struct series *series = set->series; series < set->series + set->count; series++) {
        *source_count += series->source_count;
        for (uint32_t i = 0; i < series->source_count; i++) {
            const struct track *track = &set->sources[series->sources[i]].tracks[CHANNEL_GPU];

            for (size_t p = 0; p < track->count; p++)
                reading_count(&census, track->items[p].value);
        }
    }
    return census;
}

static bool has_two_readings_at_once(const struct series_set *set)
{
    for (uint32_t id = 0; id < set->source_count; id++) {
        const struct track *track = &set->sources[id].tracks[CHANNEL_GPU];

        for (size_t i = 1; i < track->count; i++) {
            struct point before = track->items[i - 1], point = track->items[i];

            if (point.at_s == before.at_s && point.value != before.value &&
                before.value != NO_READING)
                return true;
        }
    }
    return false;
}

/* Add what may be wrong with the readings. It returns whether there was anything. */
static bool append_doubts(struct error *words, const struct series_set *set,
                          const struct gather *gather, const struct reading_census *census)
{
    enum { LAST_LIKELY_INDEX = 7 };
    struct intern names = series_names(set);
    size_t length = strlen(words->text);
    const char *one, *other;

    if (readings_may_be_ratios(census) && !gather->is_unit_known && !gather->unit_ppm)
        error_append(words,
                     "; no reading is above 1, and all are read as percentages; if they "
                     "are shares of 1, set `unit: ratio`%s",
                     gather->is_table ? ", or end the column's heading with \"(ratio)\"" : "");
    if (gather->may_read_indexes && census->most_ppm > 0 && !census->has_fraction &&
        census->most_ppm <= LAST_LIKELY_INDEX * PERCENT_PPM)
        error_append(words,
                     "; column \"gpu\" is read as percentages, but may number the GPUs; name "
                     "the column of readings with columns: {gpu: HEADING}");
    if (gather->may_mix_series && set->label_count == 0 && has_two_readings_at_once(set))
        error_append(words,
                     "; rows with the same time are averaged, since no column is known to name a "
                     "job; if one does, name it with columns: {series: HEADING}");
    if (find_twins(&names, &one, &other))
        error_append(words, "; " TWINS_HINT, one, other);
    intern_free(&names);
    return strlen(words->text) > length;
}

void series_describe(const struct series_set *set, const struct gather *gather,
                     struct note_list *notes)
{
    size_t named = 0;
    struct reading_census census = take_census(set, &named);
    size_t left_out = gather->passed_over + set->source_count - named;
    struct error words = {0};

    error_append(&words, "%s: %zu reading%s in %u series", basename(gather->path), census.readings,
                 census.readings == 1 ? "" : "s", set->count);
    if (census.readings > 0)
        error_append(&words, ", mean %.2f%%",
                     (double)census.total_ppm / (double)census.readings / PERCENT_PPM);
    if (census.blanks > 0)
        error_append(&words, "; %zu blank or outside 0 to 100, and so no reading", census.blanks);
    if (left_out > 0)
        error_append(&words, "; %zu series of other metrics or of no workload left out", left_out);

    bool is_warning = append_doubts(&words, set, gather, &census) || census.readings == 0;
    note_list_add(notes, is_warning, "%s", words.text);
    for (size_t i = 0; i < gather->notes.notes.count; i++)
        note_list_add(notes, gather->notes.notes.items[i].is_warning, "%s",
                      gather->notes.notes.items[i].text);
    note_shared_gpus(set, notes);
}

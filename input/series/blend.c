#include "input/series/blend.h"

#include <string.h>

enum { USUAL_GAP_STEPS = 5 };

struct blend_cursor {
    const struct point *next, *end;
    int64_t value; /* that holds now */
    int64_t step_s, max_gap_s;
    enum channel channel;
};

/* The sums and the number of the tracks that have a reading now. */
struct channel_sums {
    int64_t totals[CHANNEL_COUNT], counts[CHANNEL_COUNT];
};

static void add_track(struct blend *blend, const struct track *track, enum channel channel)
{
    if (track->count == 0)
        return;

    int64_t step_s = tracks_median_step_s(track, 1);
    step_s = step_s ? step_s : blend->lone_step_s;
    heap_push(&blend->changes, track->items[0].at_s, blend->cursors.count);
    vec_push(&blend->cursors,
             (struct blend_cursor){track->items, track->items + track->count, NO_READING, step_s,
                                   blend->max_gap_s ? blend->max_gap_s : USUAL_GAP_STEPS * step_s,
                                   channel});
}

static int64_t mean(int64_t total, int64_t count)
{
    return count ? (total + count / 2) / count : NO_READING;
}

/* Move on to the value that holds from `now_s`, and give when it next changes, or NEVER_S. */
static int64_t advance(struct blend_cursor *cursor, int64_t now_s)
{
    const struct point *first = cursor->next;
    int64_t total = 0, count = 0;

    for (; cursor->next < cursor->end && cursor->next->at_s == now_s; cursor->next++) {
        total += max64(cursor->next->value, 0);
        count += cursor->next->value != NO_READING;
    }
    cursor->value = mean(total, count);

    int64_t next_s = cursor->next < cursor->end ? cursor->next->at_s : NEVER_S;
    if (cursor->next == first || next_s - now_s <= cursor->max_gap_s)
        return next_s;
    return min64(next_s, now_s + cursor->step_s);
}

static void count_in(struct channel_sums *sums, const struct blend_cursor *cursor, int sign)
{
    if (cursor->value != NO_READING) {
        sums->totals[cursor->channel] += sign * cursor->value;
        sums->counts[cursor->channel] += sign;
    }
}

static struct reading reading_now(const struct channel_sums *sums)
{
    int64_t memory_ppm = mean(sums->totals[CHANNEL_MEMORY], sums->counts[CHANNEL_MEMORY]);
    int64_t used = mean(sums->totals[CHANNEL_MEMORY_USED], sums->counts[CHANNEL_MEMORY_USED]);
    int64_t unused = mean(sums->totals[CHANNEL_MEMORY_FREE], sums->counts[CHANNEL_MEMORY_FREE]);
    int64_t total = mean(sums->totals[CHANNEL_MEMORY_TOTAL], sums->counts[CHANNEL_MEMORY_TOTAL]);

    total = unused == NO_READING ? total : used + unused;
    if (memory_ppm == NO_READING && used != NO_READING && total >= used)
        memory_ppm = mean(used * PPM, total);
    return (struct reading){(int32_t)mean(sums->totals[CHANNEL_GPU], sums->counts[CHANNEL_GPU]),
                            (int32_t)memory_ppm};
}

static bool differs_from_last(const struct blend *blend, struct reading reading)
{
    if (blend->steps.count == 0)
        return true;

    struct reading last = blend->steps.items[blend->steps.count - 1].reading;
    return last.gpu_ppm != reading.gpu_ppm || last.memory_ppm != reading.memory_ppm;
}

static void take_steps(struct blend *blend)
{
    struct channel_sums sums = {0};

    blend->steps.count = 0;
    while (blend->changes.count > 0) {
        struct heap_item change = heap_pop(&blend->changes);
        struct blend_cursor *cursor = &blend->cursors.items[change.value];

        count_in(&sums, cursor, -1);
        int64_t next_s = advance(cursor, change.key);
        count_in(&sums, cursor, 1);
        if (next_s != NEVER_S)
            heap_push(&blend->changes, next_s, change.value);
        if (blend->changes.count > 0 && blend->changes.items[0].key == change.key)
            continue;

        struct reading reading = reading_now(&sums);
        if (blend->changes.count == 0 || differs_from_last(blend, reading))
            vec_push(&blend->steps,
                     (struct profile_step){.from_s = change.key, .reading = reading});
    }
    blend->cursors.count = 0;
}

static int compare_devices(const void *left, const void *right)
{
    return strcmp(((const struct series_source *)left)->device,
                  ((const struct series_source *)right)->device);
}

/* Two Prometheus servers, or two containers of one pod, may each give a series for the same GPU. */
static void add_device(struct blend *blend, const struct series_source *sources, size_t count)
{
    for (enum channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        struct track track = sources->tracks[channel];

        if (count > 1) {
            track = (struct track){0};
            for (const struct series_source *source = sources; source < sources + count; source++)
                track_append(&track, &source->tracks[channel]);
            track_sort(&track);
            vec_push(&blend->joined, track);
        }
        add_track(blend, &track, channel);
    }
}

void blend_sources(struct blend *blend, const struct series_source *all, const uint32_t *ids,
                   uint32_t count)
{
    struct series_source *sources = memory_zeroed(count, sizeof *sources);

    for (uint32_t i = 0; i < count; i++)
        sources[i] = all[ids[i]];
    qsort(sources, count, sizeof *sources, compare_devices);
    for (uint32_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && *sources[first].device &&
               compare_devices(&sources[first], &sources[end]) == 0)
            end++;
        add_device(blend, &sources[first], end - first);
    }
    take_steps(blend);
    if (blend->steps.count == 0)
        vec_push(&blend->steps, (struct profile_step){.reading = {NO_READING, NO_READING}});
    while (blend->joined.count > 0)
        free(blend->joined.items[--blend->joined.count].items);
    free(sources);
}

void blend_free(struct blend *blend)
{
    free(blend->joined.items);
    free(blend->steps.items);
    free(blend->cursors.items);
    free(blend->changes.items);
}

#include "input/series/holders/holders.h"

#include <math.h>
#include <string.h>

#include "model/pool.h"

struct holder_tracks *holders_find(struct holders *holders, const char *name)
{
    uint32_t id = intern_add_text(&holders->names, name);

    if (id == holders->tracks.count)
        vec_push(&holders->tracks, (struct holder_tracks){0});
    return &holders->tracks.items[id];
}

void holder_tracks_append(struct holder_tracks *own, const struct holder_tracks *tracks)
{
    for (int quantity = 0; quantity < QUANTITY_COUNT; quantity++)
        track_append(&own->of[quantity], &tracks->of[quantity]);
    own->step_s = own->step_s ? own->step_s : tracks->step_s;
    own->has_other_steps |=
        tracks->has_other_steps ||
        (tracks->step_s && llabs(tracks->step_s - own->step_s) * 10 > own->step_s);
    own->scope = tracks->scope > own->scope ? tracks->scope : own->scope;
}

void holders_add(struct holders *holders, const char *name, const struct holder_tracks *tracks)
{
    holder_tracks_append(holders_find(holders, name), tracks);
}

bool holders_parse_gpus(const char *text, int64_t *mgpus, struct error *error)
{
    double gpus;

    *mgpus = NO_READING;
    if (cell_is_blank(text) || value_scaled(text, GPU_MGPUS, MAX_GPUS, mgpus, error))
        return true;
    /* An average over a step may be a sliver of a GPU, or just below 0. */
    *mgpus = 0;
    return value_real(text, &gpus, error) && fabs(gpus) * GPU_MGPUS < 1;
}

static void free_tracks(struct holder_tracks *tracks)
{
    for (int quantity = 0; quantity < QUANTITY_COUNT; quantity++)
        free(tracks->of[quantity].items);
}

void holders_free(struct holders *holders)
{
    for (size_t i = 0; i < holders->tracks.count; i++)
        free_tracks(&holders->tracks.items[i]);
    for (size_t i = 0; i < holders->unnamed.count; i++)
        free_tracks(&holders->unnamed.items[i].tracks);
    free(holders->unnamed.items);
    note_list_free(&holders->notes);
    free(holders->tracks.items);
    intern_free(&holders->names);
}

#include "input/series/gather/gather.h"

#include <string.h>

/* Each reading in a site's own exports names its job, under this label. */
#define JOB_LABEL "job_id"

static void add_to_key(struct gather *gather, const char *text)
{
    size_t size = strlen(text) + 1;

    vec_reserve(&gather->key, gather->key.count + size);
    memcpy(gather->key.items + gather->key.count, text, size);
    gather->key.count += size;
}

void gather_begin(struct gather *gather, const char *namespace, const char *device)
{
    gather->key.count = 0;
    gather->is_wanted = !gather->only;
    add_to_key(gather, namespace);
    add_to_key(gather, device);
}

void gather_label(struct gather *gather, const char *name, const char *value)
{
    if (!*name || !*value)
        return;
    add_to_key(gather, name);
    add_to_key(gather, value);
    gather->is_wanted |= gather->only && strcmp(gather->only, value) == 0;
}

struct series_source *gather_source(struct gather *gather)
{
    if (!gather->is_wanted)
        return NULL;

    uint32_t id = intern_add(&gather->keys, gather->key.items, gather->key.count);
    if (id == gather->sources.count) {
        const char *namespace = gather->keys.keys.items[id].bytes;
        const char *device = namespace + strlen(namespace) + 1;

        vec_push(&gather->sources,
                 (struct series_source){namespace, device, .labels = device + strlen(device) + 1});
    }
    return &gather->sources.items[id];
}

void gather_name_by(struct gather *gather, const char *name, enum label_kind kind,
                    bool names_series)
{
    for (size_t i = 0; i < gather->naming_labels.count; i++)
        if (strcmp(gather->naming_labels.items[i].name, name) == 0)
            return;
    vec_push(&gather->naming_labels,
             (struct naming_label){arena_string(&gather->keys.arena, name), kind, names_series});
}

static void add_reading(void *context, const struct site_reading *reading)
{
    struct gather *gather = context;

    gather_begin(gather, "", "");
    gather_label(gather, JOB_LABEL, reading->job);
    gather_label(gather, "pod", reading->pod);

    struct series_source *source = gather_source(gather);
    if (source)
        vec_push(&source->tracks[reading->is_of_memory ? CHANNEL_MEMORY : CHANNEL_GPU],
                 (struct point){reading->unix_s, reading->ppm});
}

bool gather_site(struct gather *gather, site_readings_reader *read, const struct file_list *files,
                 struct error *error)
{
    gather->time_kind = (struct time_kind){.is_known = true, .is_dated = true};
    gather_name_by(gather, JOB_LABEL, LABEL_JOB, true);
    return read(files,
                &(struct reading_sink){gather, add_reading,
                                       gather->unit_ppm ? gather->unit_ppm : PERCENT_PPM},
                error);
}

void gather_free(struct gather *gather)
{
    for (size_t i = 0; i < gather->sources.count; i++)
        for (int channel = 0; channel < CHANNEL_COUNT; channel++)
            free(gather->sources.items[i].tracks[channel].items);
    free(gather->sources.items);
    free(gather->naming_labels.items);
    free(gather->key.items);
    intern_free(&gather->keys);
    note_list_free(&gather->notes);
}

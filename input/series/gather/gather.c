#include "input/series/gather/gather.h"

#include <string.h>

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

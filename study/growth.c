#include "study/growth.h"

#include <math.h>

#include "base/parse/value.h"
#include "input/yaml.h"

static struct yaml_items workloads_of(const struct subject *subject, struct arena *arena)
{
    return yaml_as_list(yaml_get(subject_tree(subject, arena), "workloads"));
}

/* It is 1 for a value that the loader will refuse. */
static double scale_of(const struct yaml *entry)
{
    const struct yaml *node = yaml_get(entry, "scale");
    double scale;

    return node && node->kind == YAML_SCALAR && value_real(node->text, &scale, &(struct error){0})
               ? scale
               : 1;
}

static double scale_of_trace(const struct yaml *entry)
{
    return yaml_get(entry, "trace") ? scale_of(entry) : 1;
}

void subject_scale_range(const struct subject *subject, double *least, double *most)
{
    struct arena arena = {0};
    struct yaml_items entries = workloads_of(subject, &arena);

    *least = *most = entries.count > 0 ? scale_of(entries.items) : 1;
    for (uint32_t i = 1; i < entries.count; i++) {
        *least = fmin(*least, scale_of(&entries.items[i]));
        *most = fmax(*most, scale_of(&entries.items[i]));
    }
    arena_free(&arena);
}

bool subject_has_a_trace(const struct subject *subject)
{
    struct arena arena = {0};
    struct yaml_items entries = workloads_of(subject, &arena);
    uint32_t at = 0;

    while (at < entries.count && !yaml_get(&entries.items[at], "trace"))
        at++;
    arena_free(&arena);
    return at < entries.count;
}

bool subject_scales_a_trace(const struct subject *subject)
{
    struct arena arena = {0};
    struct yaml_items entries = workloads_of(subject, &arena);
    bool is_scaled = false;

    for (uint32_t i = 0; i < entries.count; i++)
        is_scaled |= scale_of_trace(&entries.items[i]) != 1;
    arena_free(&arena);
    return is_scaled;
}

/* By the entry's name where it has one, which is easier to read and outlasts an edit. */
static const char *path_of(struct yaml_items entries, uint32_t place, const char *key,
                           struct arena *arena)
{
    const struct yaml *name = yaml_get(&entries.items[place], "name");

    return name && name->kind == YAML_SCALAR
               ? arena_printf(arena, "workloads.%s.%s", name->text, key)
               : arena_printf(arena, "workloads.%u.%s", place, key);
}

const struct setting *growth_settings(const struct subject *subject, enum growth growth,
                                      size_t *count, struct arena *arena)
{
    struct yaml_items entries = workloads_of(subject, arena);
    struct setting *settings = arena_alloc(arena, entries.count, sizeof *settings);

    *count = 0;
    for (uint32_t i = 0; i < entries.count; i++)
        if (scale_of_trace(&entries.items[i]) > 1 && !yaml_get(&entries.items[i], "growth"))
            settings[(*count)++] =
                (struct setting){path_of(entries, i, "growth", arena), growth_names[growth]};
    return settings;
}

const struct setting *unscaling_settings(const struct subject *subject, size_t *count,
                                         struct arena *arena)
{
    struct yaml_items entries = workloads_of(subject, arena);
    struct setting *settings = arena_alloc(arena, entries.count, sizeof *settings);

    *count = 0;
    for (uint32_t i = 0; i < entries.count; i++)
        if (scale_of_trace(&entries.items[i]) > 1)
            settings[(*count)++] = (struct setting){path_of(entries, i, "scale", arena), "1"};
    return settings;
}

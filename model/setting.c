#include "model/setting.h"
#include "base/intern.h"
#include <string.h>

const struct setting *settings_copy(struct arena *arena, const struct setting *settings,
                                    size_t count)
{
    struct setting *copies = arena_alloc(arena, count, sizeof *copies);

    for (size_t i = 0; i < count; i++)
        copies[i] = (struct setting){arena_string(arena, settings[i].path),
                                     arena_string(arena, settings[i].value)};
    return copies;
}

const struct setting *settings_in_effect(struct arena *arena, const struct setting *settings,
                                         size_t *count)
{
    struct setting *kept = arena_alloc(arena, *count, sizeof *kept);
    struct intern paths = {0};
    size_t first = *count;

    for (size_t i = *count; i-- > 0;)
        if (intern_add(&paths, settings[i].path, strlen(settings[i].path)) == *count - first)
            kept[--first] = settings[i];
    intern_free(&paths);
    *count -= first;
    return settings_copy(arena, kept + first, *count);
}

/* setting.h - one change to a scenario, as a variant, `--set` or `--vary` makes it. */
#ifndef MODEL_SETTING_H
#define MODEL_SETTING_H

#include "base/arena.h"

/* PATH=VALUE. The value is YAML. */
struct setting {
    const char *path, *value;
};

/* A copy of some settings and of their text. */
const struct setting *settings_copy(struct arena *arena, const struct setting *settings,
                                    size_t count);

/* The same, but without any setting whose path a later one has too. It updates `*count`. */
const struct setting *settings_in_effect(struct arena *arena, const struct setting *settings,
                                         size_t *count);

#endif

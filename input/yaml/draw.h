/* draw.h - a value that may be drawn: `choice`, `uniform`, `exponential` or `lognormal`. */
#ifndef INPUT_YAML_DRAW_H
#define INPUT_YAML_DRAW_H

#include "base/random/distribution.h"
#include "input/field.h"

/* How to read one value of the kind that is drawn. */
struct draw_type {
    bool (*read)(void *context, const struct yaml *node, int64_t *value, struct error *error);
    void *context;
    int64_t least, most; /* of a number. `most` is 0 for anything that can only be chosen. */
};

bool draw_is_written(const struct yaml *node);

/* A draw, or else one value as a constant. Choices go in `arena`. Draws are in steps of 1. */
bool draw_read(const struct yaml *node, const struct draw_type *type, struct arena *arena,
               struct distribution *distribution, struct error *error);

/* The same for a duration of `min_s` or more. */
bool draw_read_duration(const struct yaml *node, int64_t min_s, struct arena *arena,
                        struct distribution *distribution, struct error *error);

#endif

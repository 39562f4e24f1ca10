/* field.h - typed values out of a YAML tree, with errors that give place, key, cause and fix.
 *
 * Given NULL, a getter succeeds and leaves the default that is already in its result, so an
 * optional key reads as: field_duration(yaml_get(map, "prepare"), 0, &prepare_s, error).
 */
#ifndef INPUT_FIELD_H
#define INPUT_FIELD_H

#include "base/parse/value.h"
#include "input/yaml.h"

/* "file:line:column: key: message". It returns false. */
#define field_error(error, node, ...) (error_input(error, __VA_ARGS__), field_failed(node, error))

/* Put a node's place and key before the message of a failure, such as one of value.h. */
static inline bool field_failed(const struct yaml *node, struct error *error)
{
    return value_error_at(error, node->place, node->key);
}

/* A mapping, or null, which counts as an empty one. */
bool field_map(const struct yaml *node, struct error *error);
/* The same, with no key that is not among `keys`. */
bool field_keys(const struct yaml *map, const char *const *keys, size_t count, struct error *error);
/* The value under `key`, or NULL with an error that shows `key: example`. */
const struct yaml *field_required(const struct yaml *map, const char *key, const char *example,
                                  struct error *error);
/* An error if the mapping has both keys. */
bool field_not_both(const struct yaml *map, const char *one, const char *other,
                    struct error *error);

/* A scalar that is not empty. The text is the tree's. */
bool field_text(const struct yaml *node, const char **text, struct error *error);
/* Text that may be left empty, which is as if it were left out. */
bool field_remark(const struct yaml *node, const char **text, struct error *error);
bool field_bool(const struct yaml *node, bool *truth, struct error *error);
bool field_keyword(const struct yaml *node, const char *const *words, size_t count, int *index,
                   struct error *error);

/* These take what their namesakes in value.h do. */
bool field_whole(const struct yaml *node, int64_t min, int64_t max, int64_t *whole,
                 struct error *error);
bool field_seed(const struct yaml *node, uint64_t *seed, struct error *error);
bool field_scaled(const struct yaml *node, int64_t scale, int64_t max, int64_t *scaled,
                  struct error *error);
bool field_real(const struct yaml *node, double min, double max, double *real, struct error *error);
bool field_percent(const struct yaml *node, int64_t *ppm, struct error *error);
bool field_duration(const struct yaml *node, int64_t min_s, int64_t *seconds, struct error *error);
bool field_rate(const struct yaml *node, double *per_second, struct error *error);
bool field_size(const struct yaml *node, int64_t *bytes, struct error *error);
bool field_moment(const struct yaml *node, const struct zone *zone, struct moment *moment,
                  struct error *error);

/* The keys that say how the dates and numbers of a table are written. `entry` is the mapping that
 * names the table, or NULL. */
#define SPELLING_KEYS "date_order", "decimal_mark"
struct spelling;
bool field_spelling(const struct yaml *entry, const struct zone *zone, struct spelling *spelling,
                    struct error *error);

/* Is it absent, empty, `none` or `off`? */
bool field_is_none(const struct yaml *node);

#endif

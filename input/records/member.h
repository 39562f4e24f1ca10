/* member.h - typed values out of a record of a site's export.
 *
 * A path is keys with dots between them, such as "spec.parentQueue". For a key that has a dot in
 * it, use yaml_get. A member that is absent, null or "" leaves the result as it is. A number or a
 * truth value may be written as text. An error gives the place and the key, and never the value.
 */
#ifndef INPUT_RECORDS_MEMBER_H
#define INPUT_RECORDS_MEMBER_H

#include "base/parse/value.h"
#include "input/yaml.h"

/* The node at a path, which may be "" for `map` itself. NULL if it is absent, null or "". A key
 * that is not there as it is written is also sought with its first letter in the other case.
 */
const struct yaml *member(const struct yaml *map, const char *path);
/* The text of a scalar; "" for anything else. */
const char *member_text(const struct yaml *map, const char *path);
/* The same for the first of two paths that is there. */
const char *member_either(const struct yaml *map, const char *path, const char *other_path);
/* Is the member's text exactly this? */
bool member_is(const struct yaml *map, const char *path, const char *text);
/* The items of a list; a single value counts as a list of one. */
struct yaml_items member_items(const struct yaml *map, const char *path);

bool member_bool(const struct yaml *map, const char *path, bool *truth, struct error *error);
bool member_whole(const struct yaml *map, const char *path, int64_t min, int64_t max,
                  int64_t *whole, struct error *error);
/* A number of GPUs, 0 or more, in thousandths. */
bool member_gpus(const struct yaml *map, const char *path, int64_t *mgpus, struct error *error);
/* A date, which is in UTC unless it has an offset, or a Unix time in any usual unit. A time of 0 or
 * before 1971 stands for an event that has not happened, and counts as absent.
 */
bool member_time(const struct yaml *map, const char *path, int64_t *unix_s, struct error *error);

/* What an answer is about: its member `key`, or else the ID in its file's name, which is
 * COMMAND.ID[.METRIC].json. It is "" if neither says.
 */
const char *member_subject(const struct yaml *answer, const char *key, struct arena *arena);

/* A hash of a node's value, in which the order of keys does not count. It is 0 for NULL, null, ""
 * and an empty mapping or list, and a member with such a value counts as absent.
 */
uint64_t member_digest(const struct yaml *node);

/* Say that a node is not `expected`, such as "a date". It returns false. */
bool member_refuse(const struct yaml *node, const char *expected, struct error *error);

/* Does a key's name suggest that its value is a secret, such as a token or an environment? */
bool key_may_be_secret(const char *key);

#endif

/* load.h - a scenario while it is being loaded: what the readers of its parts share.
 *
 * The parts are read in this order, and each may use those before it:
 *
 *   1. seed, timezone and duration;  2. pools;  3. quotas;  4. listed and replayed jobs;
 *   5. the start, where the jobs decide it;  6. generated jobs;  7. calendars, events and the rest.
 *
 * The YAML tree outlives the scenario, so the scenario may point at its text. Like those of
 * field.h, the getters here leave their result alone when the node is NULL.
 */
#ifndef INPUT_LOAD_H
#define INPUT_LOAD_H

#include "base/intern.h"
#include "input/field.h"
#include "model/scenario.h"

/* A percentage may be above 100, because a quota may borrow or be overcommitted. */
#define MOST_SIZE_PERCENT 1000

struct load {
    struct scenario *scenario;
    const char *path;                      /* of the scenario file */
    bool has_start;                        /* `start_unix_s` is settled */
    struct intern quota_names, pool_names; /* their ids are the scenario's */
    /* A resource is counted once a pool or a quota states an amount of it. Otherwise no job asks
     * for any, and a trace's columns for it are not read. Both are settled before the jobs are
     * read.
     */
    bool counts_cpus, counts_memory;
    VEC(struct note) notes;
};

/* Tell the user something about the input. */
__attribute__((format(printf, 3, 4))) void load_note(struct load *load, bool is_warning,
                                                     const char *format, ...);

/* The id of a name, in constant time. If there is none, it returns NO_ID, with an error that
 * suggests a name and has no place. `error` may be NULL, which makes a failed look-up cheap. */
uint32_t load_find_quota(const struct load *load, const char *name, struct error *error);
uint32_t load_find_pool(const struct load *load, const char *name, struct error *error);

bool load_quota(const struct load *load, const struct yaml *node, uint32_t *quota,
                struct error *error);
bool load_pool(const struct load *load, const struct yaml *node, uint32_t *pool,
               struct error *error);

/* A file's name, which is relative to the scenario file, as a path in the scenario's arena. Its key
 * should be `file` or `trace`, which named_files.h looks for. */
bool load_path(struct load *load, const struct yaml *node, const char **path, struct error *error);

/* The same where `node` may be a list of files. `*path` then only names them in messages. */
bool load_paths(struct load *load, const struct yaml *node, const char **path, struct error *error);

/* A duration or a date, as seconds from the start, which must be settled. It may be negative. */
bool load_time(const struct load *load, const struct yaml *node, int64_t *at_s,
               struct error *error);
/* The same for an `until`, in which a date alone includes its whole day. */
bool load_until(const struct load *load, const struct yaml *node, int64_t *at_s,
                struct error *error);

/* A quota's `gpus`: a number, a percentage of `whole_mgpus`, or a mapping of pools to those, in
 * which "*" is every pool that is not named. Both arrays go by pool. A pool that a mapping leaves
 * out keeps what `mgpus` held. A percentage is an error where `whole_mgpus` is NULL.
 */
bool load_sizes(const struct load *load, const struct yaml *node, const int64_t *whole_mgpus,
                int64_t *mgpus, struct error *error);
/* The same for its `borrow`, which may also be `unlimited` or `none`. */
bool load_borrowing(const struct load *load, const struct yaml *node, const int64_t *whole_mgpus,
                    int64_t *mgpus, struct error *error);

/* A quota's `lend`, as `lend_ppm` and `lend_mgpus` of struct quota have it. A percentage stays a
 * share, so that it follows a resize. A pool that is left out lends all.
 */
bool load_lending(const struct load *load, const struct yaml *node, int64_t *ppm, int64_t *mgpus,
                  struct error *error);

/* Check a total against the limit on a cluster's GPUs. An error points at `node`. */
bool load_check_total(const struct yaml *node, int64_t mgpus, struct error *error);

#endif

/* resize.h - give a scenario's quotas new sizes, and write the changes that lead to them.
 *
 * An amount that the scenario writes as a number is scaled as if it had been written as a
 * percentage. So `borrow` keeps its share of the parent. `lend`, the GPUs, CPUs and memory of
 * `limits`, and the sizes that events give keep their share of the quota. Percentages stay as they
 * are.
 */
#ifndef STUDY_PLAN_RESIZE_H
#define STUDY_PLAN_RESIZE_H

#include "input/yaml.h"
#include "study/simulation.h"

/* A scenario as it stands, and how its quotas are written. It never changes, so threads share it.
 */
struct written_tree {
    const struct subject *subject;
    const struct scenario *base;
    const struct yaml *top;
    const struct yaml **quotas; /* by quota; NULL for a root that is implied */
};

/* `base` is the subject, loaded. The tree borrows both, and its other parts go in `arena`. */
struct written_tree written_tree_of(const struct subject *subject, const struct scenario *base,
                                    struct arena *arena);

/* Does this path give the size of a pool, or of the root? */
bool path_sizes_cluster(const char *path, const struct scenario *base);

/* Do its events read sizes of quotas from a file? Those cannot be scaled. */
bool written_tree_has_size_file(const struct written_tree *tree);

/* New sizes for the quotas. All of it is in `arena`. */
struct layout {
    const struct written_tree *tree;
    int64_t *pool_mgpus;   /* by pool */
    int64_t **sizes_mgpus; /* by pool, then quota; NULL for a pool in which nothing changes */
    bool *is_chosen;       /* by quota: layout_choose gave it its size */
    struct arena *arena;
};

/* The sizes with which every quota keeps its share, rounded down to whole GPUs, once `change` is
 * made. The change may have no path, or one that sizes nothing. */
bool layout_scale(struct layout *layout, const struct written_tree *tree, struct setting change,
                  struct arena *arena, struct error *error);

int64_t layout_size_mgpus(const struct layout *layout, uint32_t quota, uint32_t pool);
/* How far a quota below the root may go over its size. */
int64_t layout_borrow_mgpus(const struct layout *layout, uint32_t quota, uint32_t pool);

/* Give a quota a size. The quotas below it keep their shares of it. */
void layout_choose(struct layout *layout, uint32_t quota, uint32_t pool, int64_t mgpus);

/* The changes that lead from the scenario to the layout, in `arena`. */
const struct setting *layout_settings(const struct layout *layout, size_t *count,
                                      struct arena *arena);

/* Only resize.c and resize_settings.c use the rest. */

struct ratio {
    int64_t after, before;
};

/* Rounded down, and to whole GPUs if it was whole. It stays as it is where `before` is 0. */
int64_t ratio_apply(struct ratio ratio, int64_t mgpus);
struct ratio layout_ratio(const struct layout *layout, uint32_t quota, uint32_t pool);

/* What a size, which may be a mapping of pools, gives for one pool; or NULL. */
const struct yaml *amount_in_pool(const struct yaml *size, const struct pool *pool);
/* False for NULL, a percentage, or a word such as `unlimited`. */
bool amount_is_number(const struct yaml *amount, int64_t *mgpus);
/* The size that a quota has under its parent's new size, if it stays as it is written. */
int64_t layout_written_mgpus(const struct layout *layout, uint32_t quota, uint32_t pool);

#endif

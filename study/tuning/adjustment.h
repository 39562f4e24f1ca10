/* adjustment.h - the changes that a search makes to a scenario, and the moves that it can try. */
#ifndef STUDY_TUNING_ADJUSTMENT_H
#define STUDY_TUNING_ADJUSTMENT_H

#include <stdbool.h>

#include "base/memory.h"
#include "model/setting.h"

#define EVERY_QUOTA "*"

/* One change, as a person would count it. It can take several settings: GPUs that move from one
 * quota to another are one change.
 */
struct adjustment {
    const char *quota; /* the name of the quota that it is about, EVERY_QUOTA, or NULL for none */
    const char *key;   /* the rest of the path, or a label where it has no single path */
    const char *words; /* what to do, with no path in it: "let vision borrow without limit" */
    const struct setting *settings;
    size_t setting_count;
};

/* They are applied in order. All zeroes is no change. */
struct adjustments {
    const struct adjustment *items;
    size_t count;
};

/* One step of a search. Most moves are a single adjustment. */
struct move {
    struct adjustments adds;
    double promise; /* how likely it is to help, from 0 to about 1 */
};

typedef VEC(struct move) move_list;

/* The results of these functions are in `arena`, and borrow from the arguments. */

/* `list` and then `adds`. An addition replaces the earlier adjustments that it overwrites. */
struct adjustments adjustments_with(struct adjustments list, struct adjustments adds,
                                    struct arena *arena);
struct adjustments adjustments_without(struct adjustments list, size_t place, struct arena *arena);

struct setting_list {
    const struct setting *items;
    size_t count;
};

/* Copies of the settings of `first`, and then of `list`. Of two with one path, the later stays. */
struct setting_list adjustments_settings(struct setting_list first, struct adjustments list,
                                         struct arena *arena);

/* Put the most promising first. Moves of equal promise keep their order. */
void moves_sort(move_list *moves);

#endif

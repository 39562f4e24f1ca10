/* aim.h - what a search looks for: how it scores settings, ranks them and simplifies them. */
#ifndef STUDY_TUNING_AIM_H
#define STUDY_TUNING_AIM_H

#include "study/tuning/tuner.h"

/* Lower is better in each. A setting is called sound if its `excess` and `shortfall` are 0. */
struct score {
    double value;     /* 0.01 should be about 1% */
    double excess;    /* how far it breaks constraints that must be kept */
    double shortfall; /* how far it misses goals, which may be impossible to meet */
};

struct aim {
    /* The score of a setting on the first `depth` samples. */
    struct score (*judge)(void *context, const struct tuned *tuned, uint32_t depth);
    /* Add the moves to try from a setting, given one run of it. Their text goes in `arena`. */
    void (*suggest)(void *context, const struct subject *subject, const struct analysis *analysis,
                    struct arena *arena, move_list *moves);
    /* Optional. Two sound settings differ by one change. Is its gain too large to be chance? */
    bool (*is_beyond_doubt)(void *context, const struct tuned *with, const struct tuned *without);
    void *context;
    double change_cost; /* the part of the value that each change must gain */
    size_t most_changes;
    uint32_t depth;
};

/* The price of a broken constraint at which every sound setting comes before any other. */
#define STRICT 1e4

/* The merit of a setting is one number for its score and for the cost of its changes. Lower is
 * better. `price` is the weight of its excess and its shortfall. */
double merit_of_tuned(const struct aim *aim, const struct tuned *tuned, uint32_t depth,
                      double price);
/* A merit as the key of a heap. */
int64_t merit_key(double merit);

/* Run a setting without each of its changes in turn. Release the items with free(). */
tuned_list run_without_each(struct tuner *tuner, const struct tuned *tuned, uint32_t depth,
                            size_t limit);

/* Put the best first, sound ones before any other. All must have been run on some samples, and
 * those that lack the aim's depth come last.
 */
void aim_sort(const struct aim *aim, tuned_list *list);

/* Every setting that has been run and that suits the aim, in that order. The base is among them. */
tuned_list aim_ranking(const struct tuner *tuner, const struct aim *aim);

/* Take out changes, one by one, until each remaining change gains more than `change_cost`. */
struct tuned *aim_simplify(struct tuner *tuner, const struct aim *aim, struct tuned *tuned,
                           size_t limit);

#endif

/* holders.h - the steps of a waste analysis that are the same for a run and for measured series.
 *
 * Call them in this order, and holder_judge once for each holder that was chosen.
 */
#ifndef REPORT_ANALYSIS_WASTE_HOLDERS_H
#define REPORT_ANALYSIS_WASTE_HOLDERS_H

#include "report/analysis/common/attempt_usage.h"
#include "report/analysis/waste/waste.h"

/* A copy of `blank`, which has its options and its clock, with the window added. That is `usual`
 * unless the options say otherwise, and then `whole` supplies the ends that they leave out.
 */
struct waste *waste_open(const struct waste *blank, struct interval usual, struct interval whole,
                         struct error *error);

struct holder_candidate {
    const char *name; /* NULL where the id is no holder's */
    bool has_held;    /* in the window */
    int64_t now_mgpus;
    bool is_parent; /* it stands for the own jobs of a quota that has children */
};

/* Everything that could be a holder, by id. */
struct holder_list {
    uint32_t count;
    struct holder_candidate (*candidate)(const void *context, uint32_t id);
    const void *context;
};

/* Fill in which holders are checked, and of each the name, the id and what it holds now. */
bool holders_choose(struct waste *waste, const struct holder_list *list, struct error *error);

/* What is known of a holder besides its points. */
struct evidence {
    struct held_time time; /* over the whole window */
    bool has_reading;      /* start-up and grace aside */
    bool is_fractional;
    double idle_cost; /* of a run's holder: at the prices of the pools, or NAN */
    int64_t step_s;   /* that each of its samples stands for; 0 where that is the analysis's step */
    int128 memory_mgpus, memory_mgpus_ppm; /* over the samples that have a memory reading */
};

/* Add some GPUs, with their reading, to a holder's point. */
void point_add(struct holder_point *point, struct evidence *evidence, int64_t mgpus,
               struct reading reading);

/* Work out the figures, class and flags of a holder that has its points, and add to the totals. The
 * points are only borrowed. */
void holder_judge(struct waste *waste, struct holder *holder, const struct evidence *evidence);

void holders_rank(struct waste *waste);

/* Bring the first `count` holders of an order to the front, in that order. For a few, as one
 * screen shows, that takes a single pass.
 */
void holders_sort(struct waste *waste, size_t count, int (*compare)(const void *, const void *));

/* The last key of every order. */
int holders_compare_names(const struct holder *a, const struct holder *b);

#endif

/* waste_words.h - the waste analysis in sentences, for the terminal and pages alike.
 *
 * Each adds to `prose`, or adds nothing where there is nothing to say. `shown` is how many of the
 * holders the reader has in a table. No sentence guesses why a holder is idle.
 */
#ifndef REPORT_FORMAT_WASTE_WASTE_WORDS_H
#define REPORT_FORMAT_WASTE_WASTE_WORDS_H

#include "report/analysis/waste/waste.h"
#include "report/format/prose.h"
#include "report/format/words.h"

void say_biggest_waste(struct prose *prose, const struct waste *waste);
/* Phrases for a table's last column: whether the holder is a parent's own jobs, its flags, and its
 * quota if it is over that. */
void say_holder_notes(struct prose *prose, const struct waste *waste, const struct holder *holder);
void say_idle_project(struct prose *prose, const struct idle_project *project);
void say_waste_totals(struct prose *prose, const struct waste *waste, size_t shown);
void say_coverage(struct prose *prose, const struct waste *waste, size_t shown);
/* The options of the `waste` command that would look closer. False where all is well. */
bool say_next_options(struct prose *prose, const struct waste *waste);

/* "≈1,976" */
struct word word_sampled_hours(double gpu_hours);
/* Do sampled and exact hours differ by over 10% of the exact ones? */
bool hours_disagree(double sampled, double exact);
/* With fewer than 20 samples the p95 is the highest one, so reports call it the peak. */
static inline bool p95_is_peak(uint32_t sample_count)
{
    return sample_count > 0 && sample_count < 20;
}

#endif

/* side_effects.h - compare two runs of the same jobs, job by job, leaving one job out. */
#ifndef STUDY_REMEDY_SIDE_EFFECTS_H
#define STUDY_REMEDY_SIDE_EFFECTS_H

#include "report/results/remedies.h"

struct side_effects side_effects_of(const struct record *base, const struct record *changed,
                                    uint32_t left_out);

#endif

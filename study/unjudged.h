/* unjudged.h - the goals under `expect` that a study which judges only --goal leaves out. */
#ifndef STUDY_UNJUDGED_H
#define STUDY_UNJUDGED_H

#include "model/goal.h"
#include "report/results/provenance.h"

/* Add a note that names them, since a case that "meets every goal" may still fail in `run`. A study
 * with no goals makes no such claim, and gets no note. */
void note_unjudged_goals(struct provenance *provenance, struct goal_list judged,
                         const struct scenario *base, struct arena *arena);

#endif

/* symptoms.h - the problems of a run, and the changes of policy that are likely to help. */
#ifndef STUDY_ADVISE_SYMPTOMS_H
#define STUDY_ADVISE_SYMPTOMS_H

#include "report/results/advice.h"
#include "study/moves/restrictions.h"
#include "study/tuning/adjustment.h"

/* The names are borrowed from the run's scenario. It takes linear time in the jobs and attempts. */
void symptoms_read(const struct analysis *analysis, struct symptom symptoms[SYMPTOM_COUNT]);

struct change_query {
    const struct subject *subject;
    const struct analysis *analysis; /* of a run of it */
    /* Any of the rest may be NULL. */
    const struct restrictions *restrictions;
    const struct scenario *base; /* if the subject is itself a proposal: what it was made from */
    const double
        *concerns; /* by quota, from 0 to 1: whom to help. The default follows from the waits. */
};

/* Add the likely changes to `moves`, the most likely first. A move that has one adjustment is a
 * single change. None has been loaded, so some are invalid and some change nothing. Their text is
 * in `arena`.
 */
void likely_changes(const struct change_query *query, struct arena *arena, move_list *moves);

#endif

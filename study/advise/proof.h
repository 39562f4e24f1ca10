/* proof.h - test the finalists on runs that the search never saw, and keep those that pass.
 *
 * The test can reject a finalist, or take a change out of it. It never adds or alters a change.
 */
#ifndef STUDY_ADVISE_PROOF_H
#define STUDY_ADVISE_PROOF_H

#include "study/advise/finalists.h"

struct proof {
    struct tuner tuner;
    const struct standard *standard;
    /* The figures come from the first so many samples. Any other is the whole run of a trace, in
     * which the guards must also be kept.
     */
    uint32_t reported_count;
    struct tuned *winners[ROLE_COUNT]; /* by the place of the advice's proposal */
};

/* The set of the guards that a setting of the proof's tuner breaks, in any of its samples. */
unsigned proof_broken_guards(const struct proof *proof, const struct tuned *tuned);

/* Once the tuner has begun, fill in the advice's proposals, except for their `compared`. */
void proof_check_finalists(struct proof *proof, const struct policy_search *search,
                           struct advice *advice);

#endif

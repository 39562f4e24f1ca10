/* passed_over.h - the settings that `advise` would have proposed if there were no guards. */
#ifndef STUDY_ADVISE_PASSED_OVER_H
#define STUDY_ADVISE_PASSED_OVER_H

#include "study/advise/proof.h"

/* Once the proposals are known, fill in the advice's `passed_over`. It runs at most one more
 * setting for each guard on the held-out samples.
 */
void passed_over_list(struct proof *proof, const struct policy_search *search,
                      struct advice *advice);

#endif

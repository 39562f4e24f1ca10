/* failed_tries.h - remember the claims that could not place their job.
 *
 * A gang's claim often has enough candidates on enough nodes, and still fails, because the first
 * victim brings its quota back to its size. No bound can foresee that. But the try fails again in
 * the same way until a borrower, one of those nodes, or the number of free slots changes.
 */
#ifndef POLICY_ACCEL_FAILED_TRIES_H
#define POLICY_ACCEL_FAILED_TRIES_H

#include "policy/accel/fit_classes.h"

/* A try has taken all that it could, and the job could still not be placed. */
void failed_tries_note(struct fit_classes *fits, struct fit_class *fit, struct bound_basis basis,
                       const struct victim_try *plan);

/* Would the try fail as it did before, whether or not it is made node by node? */
bool failed_tries_include(struct fit_class *fit, struct bound_basis basis,
                          const struct victim_try *plan);

#endif

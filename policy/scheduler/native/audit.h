/* audit.h - QUOTASIM_ACCEL=check: give what the accelerators filtered out to the plain test.
 *
 * After each pass it checks that the plain search chooses the same victims, that the limits leave
 * out the same classes, and that no better-ranked offer could have started.
 *
 * The last costs a search for every waiting job in every pass, which on a large backlog would take
 * days. So a run has a budget of plain tests, which small runs never use up. Beyond it, each pass
 * tests a few more classes, in turn, and their searches read the index of preemptible jobs. The
 * victims of every start are still chosen again, and of some starts without that index.
 */
#ifndef POLICY_SCHEDULER_NATIVE_AUDIT_H
#define POLICY_SCHEDULER_NATIVE_AUDIT_H

#include "policy/scheduler/native/verdict.h"

struct audit *audit_create(const struct policies *policies, struct accel *accel,
                           struct acceleration *acceleration, enum victim_order order);
void audit_destroy(struct audit *audit);

/* `chosen` is the offer that the pass starts by evicting `victims`, or NULL if it starts none.
 * `direct` is the job that would have started without a pass, or NULL. A disagreement is written to
 * the run's `acceleration`.
 */
void audit_pass(struct audit *audit, const struct offer *chosen, const struct victims *victims,
                const struct job_state *direct);

#endif

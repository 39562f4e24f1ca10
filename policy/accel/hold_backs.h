/* hold_backs.h - notice when an offer that was held back might no longer be.
 *
 * A queue or a limit holds offers back for the sake of one waiting job. While that job and the pool
 * stay the same, so does its answer.
 */
#ifndef POLICY_ACCEL_HOLD_BACKS_H
#define POLICY_ACCEL_HOLD_BACKS_H

#include "policy/waiting.h"

/* `limits` must not move. */
struct hold_backs *hold_backs_create(const struct cluster *cluster, const struct instances *limits);
void hold_backs_destroy(struct hold_backs *self);

/* Each of these says whether something has changed since it was last asked the same. */

/* An ordinary class's queue has another first job, or offers other jobs behind it. */
bool hold_backs_queue_has_changed(struct hold_backs *self,
                                  const struct equivalence_class *job_class);

/* Some limit holds back the pool's offers for another job. */
bool hold_backs_limits_have_changed(struct hold_backs *self, const struct pool_state *pool);

#endif

/* accel.h - the accelerators: indexes that let a scheduling pass skip hopeless work.
 *
 * They only filter. Whatever they let through still gets the plain test, and they name no policy: a
 * policy opts in through an optional hook, and without that hook nothing of it is filtered.
 * QUOTASIM_ACCEL=off runs without them, and =check tests what they filter out.
 */
#ifndef POLICY_ACCEL_ACCEL_H
#define POLICY_ACCEL_ACCEL_H

#include "policy/accel/node_index.h"
#include "policy/accel/victim_reader.h"
#include "policy/acceleration.h"
#include "policy/waiting.h"

/* With `has_hold_backs`, one waiting job can decide whether another may start. */
struct accel *accel_create(const struct scheduling *scheduling, struct acceleration *acceleration,
                           bool has_hold_backs);
void accel_destroy(struct accel *accel);

/* Tell them of every change. */
void accel_allocation_changed(struct accel *accel, struct allocation *allocation);
void accel_capacity_changed(struct accel *accel, const struct change *change);
void accel_queue_changed(struct accel *accel, const struct pool_state *pool);
/* Time alone has changed some policy's answer. */
void accel_time_changed(struct accel *accel);

/* True only if no offer can start. It may be false although none can. */
bool accel_nothing_can_start(struct accel *accel);

/* One pass: open it, read classes, and if none of them starts, say so. */
void accel_open_pass(struct accel *accel);
/* The next class that might have an offer that can start, whose offer_bound may be `horizon` or
 * less; or NULL. Spot classes come only with NO_HORIZON.
 */
struct equivalence_class *accel_next_class(struct accel *accel, int64_t horizon);
void accel_nothing_started(struct accel *accel);

/* A class that is read may stand for a group of classes, which rank after it and have the same
 * victims. If its first entry finds room but does not start, read the others, or those of them that
 * have an entry whose `end` is no greater than some value. The last is followed by NULL.
 */
bool accel_leads_group(const struct accel *accel, const struct queue_entry *entry);
struct equivalence_class *accel_next_in_group(const struct accel *accel,
                                              const struct equivalence_class *job_class,
                                              int64_t greatest_end);

/* A class is bounded if its queue and its rules have opted in. If its first offer finds no room,
 * neither do the others. */
bool accel_class_is_bounded(const struct accel *accel, const struct equivalence_class *job_class);
void accel_class_has_no_room(struct accel *accel, const struct equivalence_class *job_class);
bool accel_class_is_known_to_fail(const struct accel *accel,
                                  const struct equivalence_class *job_class);
/* True only if it fits with nobody evicted. */
bool accel_class_is_known_to_fit(const struct accel *accel,
                                 const struct equivalence_class *job_class);

/* The rest is for a search for victims on behalf of a bounded class. */

/* False if a try is sure to fail. */
bool accel_try_may_succeed(struct accel *accel, const struct equivalence_class *job_class,
                           const struct victim_try *plan);

bool accel_has_spot_jobs(const struct accel *accel, const struct job_key *key);

/* Open a reader on a superset of the spot jobs that could help; or of the candidates of
 * `search->rule`, or if that is NULL of the rules that have no tries of their own.
 */
void accel_read_spot_jobs(struct accel *accel, const struct job_key *key,
                          struct victim_reader *reader);
void accel_read_candidates(struct accel *accel, const struct equivalence_class *job_class,
                           const struct search *search, const struct quota_state *scope,
                           struct victim_reader *reader);

/* Add the nodes on which a try that may succeed might make room for one more of the job's workers
 * of some size. Some come twice. No what-if may be under way.
 */
void accel_survey_nodes(struct accel *accel, const struct equivalence_class *job_class,
                        const struct victim_try *plan, int64_t worker_mgpus, node_leads *leads);

/* The try has dropped one of them, because its borrower is no longer over size. */
void accel_note_spent_node(struct accel *accel);

/* The highest quota in which a job is short of room, or the root if it cannot be placed. Victims
 * outside it would all be spared in the end, so they need not be read.
 */
const struct quota_state *accel_search_scope(const struct job_key *key);

#endif

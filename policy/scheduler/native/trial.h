/* trial.h - one try of a search for victims, while it is being made.
 *
 * A try takes candidates until the job fits: first spot jobs, then those of the rule whose try it
 * is, then those on the list that the other rules share. It then goes back through them, last
 * first, and spares each one that the job can do without.
 */
#ifndef POLICY_SCHEDULER_NATIVE_TRIAL_H
#define POLICY_SCHEDULER_NATIVE_TRIAL_H

#include "policy/scheduler.h"
#include "policy/scheduler/native/candidates.h"

/* What a search made of one running job. */
struct victim_mark {
    enum fate fate;
    uint8_t rule;
};

struct trial {
    struct victim_try plan;
    struct search search, shared_search; /* with and without the rule whose try it is */
    struct list_request request;
    struct candidates *list;
    struct victims *taken;
    struct victim_mark *marks; /* by the allocation's `index`, or NULL */
};

/* The number by which an attempt names a rule, or with NULL the eviction of a spot job. */
uint8_t rule_number(const struct policy *rule);

/* Open one of the try's lists in `list`, or with `tenants` only its part on one node. Returns false
 * if the try has no such list. */
bool trial_open_list(struct trial *trial, enum list_kind kind, const struct tenants *tenants);

/* Give a candidate its turn. Returns whether a rule takes it, and if so fills in the victim. */
bool trial_judge(const struct trial *trial, enum list_kind kind, struct allocation *candidate,
                 struct victim *victim);

/* Remove a victim in the what-if, and add it to `taken`. */
void trial_take(struct trial *trial, struct victim victim);

/* Would the try be won if the job could be placed? */
bool trial_lacks_only_placement(const struct trial *trial);
bool trial_is_won(const struct trial *trial);

/* Go through the lists from the top until the try is won. Returns whether it is. */
bool trial_take_until_won(struct trial *trial);

/* Put back the victims that the job can do without. The others stay removed. */
void trial_spare(struct trial *trial);

#endif

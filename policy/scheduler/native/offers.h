/* offers.h - the offers of one pass, in rank order.
 *
 * The plain list has every job that its queue offers. With the accelerators, offers join the list
 * only when they might start and their turn might have come.
 */
#ifndef POLICY_SCHEDULER_NATIVE_OFFERS_H
#define POLICY_SCHEDULER_NATIVE_OFFERS_H

#include "policy/scheduler/native/verdict.h"

/* Zero it, and set the first three. */
struct offers {
    const struct policies *policies;
    struct accel *accel; /* or NULL */
    struct acceleration *acceleration;
    VEC(struct offer) heap;
};

void offers_open(struct offers *offers);

/* The best-ranked offer that has not had its turn. Returns false if there is none. */
bool offers_next(struct offers *offers, struct offer *offer);

/* An offer that is not in the list, such as the one that was read last, cannot start. */
void offers_note_refusal(struct offers *offers, const struct offer *offer, struct verdict verdict);

#endif

/* timers.h - when to look at a job again.
 *
 * A timer is never cancelled: whoever takes it checks that it still applies. Within a second, those
 * of TIMER_END come first, and the order is otherwise one that no result depends on.
 *
 * Those of the next few hours lie on a wheel with a list for each second, so they cost the
 * same however many there are. Later ones wait in a heap.
 */
#ifndef SIM_TIMERS_H
#define SIM_TIMERS_H

#include <stdbool.h>

#include "base/bitset.h"
#include "base/heap.h"
#include "base/units.h"

#define WHEEL_S (INT64_C(1) << 14)

enum timer_kind {
    TIMER_END,         /* of an attempt, of a service's life, or of a job's patience */
    TIMER_RETURN,      /* to the queue */
    TIMER_PREEMPTIBLE, /* its `min_runtime` is over */
    TIMER_ACTIVATED,   /* its slice has formed */
};

struct timer {
    enum timer_kind kind;
    uint32_t job;
    uint32_t next;                       /* in its list; 0 ends it */
    const struct allocation *allocation; /* whose end it is, or NULL. Only a hint for prefetching */
};

struct timers {
    int64_t now_s, next_s;
    uint32_t *wheel; /* by second, round and round: the first of its list */
    struct bitset used_seconds;
    VEC(struct timer) timers;
    uint32_t spare;
    struct heap later;
    uint32_t due_others; /* a list of this second's, but for TIMER_END */
    uint32_t due_ends;
};

struct timers timers_make(void);
void timers_free(struct timers *timers);

/* Set a timer for a later second. `next_s` is the time of the earliest timer, or NEVER_S. */
void timers_set(struct timers *timers, int64_t at_s, struct timer timer);

/* Advance to a second no later than `next_s`, and fill the two lists of timers that are due. */
void timers_advance(struct timers *timers, int64_t now_s);

/* The first of the list of timers at `next_s`, or 0 if they are not on the wheel. */
static inline uint32_t timers_peek(const struct timers *timers)
{
    return timers->wheel[(uint64_t)timers->next_s % WHEEL_S];
}

/* The same for the next second after that one which has timers on the wheel. */
static inline uint32_t timers_peek_further(const struct timers *timers)
{
    uint64_t spoke = bitset_next(&timers->used_seconds, ((uint64_t)timers->next_s + 1) % WHEEL_S);

    return spoke == BITSET_NONE ? 0 : timers->wheel[spoke];
}

/* Take the first timer from one of those lists; false if it is empty. */
static inline bool timers_take(struct timers *timers, uint32_t *list, struct timer *timer)
{
    uint32_t first = *list;

    if (first == 0)
        return false;
    *timer = timers->timers.items[first];
    *list = timer->next;
    timers->timers.items[first].next = timers->spare;
    timers->spare = first;
    return true;
}

#endif

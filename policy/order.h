/* order.h - offers, and the interface of an order, which ranks them. */
#ifndef POLICY_ORDER_H
#define POLICY_ORDER_H

#include "policy/waiting.h"

/* A queue entry that its queue offers to the scheduler, at one moment. */
struct offer {
    struct queue_entry *entry;
    const struct job_key *key;
    unsigned borrowed_levels; /* in how many quotas it would have to borrow */
    int64_t queue_term;       /* what its queue adds to the rank; usually 0 */
    int64_t fixed_rank;       /* entry_fixed_rank */
};

struct order_ops {
    struct policy_spec spec;
    struct policy_hooks hooks; /* a run has the first order in the registry that it uses */
    /* Negative if `a` is tried before `b`, and positive if after. Both are ordinary offers. If
     * their quota, size and `is_exempt` are the same, it must answer as offers_compare_by_priority
     * does. */
    int (*compare)(const struct policy_instance *self, const struct offer *a,
                   const struct offer *b);
    /* Optional, for the accelerators: every offer whose offer_bound is above the result ranks after
     * this offer. Without it, every offer that might start is ranked before any is tried.
     */
    int64_t (*horizon)(const struct policy_instance *self, const struct offer *offer);
};

#define PREFERENCE_BITS 10
#define RANKS_PER_PRIORITY (INT64_C(1) << (JOB_ID_BITS + PREFERENCE_BITS))
#define RANKS_PER_LEVEL (16 * RANKS_PER_PRIORITY)
#define NO_HORIZON INT64_MAX
_Static_assert(MAX_POOLS <= 1 << PREFERENCE_BITS, "a pool's place must fit its bits");

/* The part of a rank that does not depend on the cluster's state, least first: highest priority,
 * earliest submit, input order, and the pool's place in the job's list.
 */
static inline int64_t fixed_rank_of(const struct job_key *key, int64_t job, uint32_t preference)
{
    return (MAX_PRIORITY - key->queue_priority) * RANKS_PER_PRIORITY +
           (job << PREFERENCE_BITS | preference);
}

static inline int64_t entry_fixed_rank(const struct queue_entry *entry)
{
    int64_t job = (int64_t)(entry->in_class.key & ((UINT64_C(1) << JOB_ID_BITS) - 1));

    return fixed_rank_of(&entry->job_class->key, job, entry->preference);
}

/* The number by which the accelerators sort offers. */
static inline int64_t offer_bound(const struct offer *offer)
{
    return offer->borrowed_levels * RANKS_PER_LEVEL + offer->fixed_rank;
}

static inline int compare_numbers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

/* How every order ends: highest priority, lowest queue term, and then the fixed rank. */
static inline int offers_compare_by_priority(const struct offer *a, const struct offer *b)
{
    if (a->key->queue_priority == b->key->queue_priority && a->queue_term != b->queue_term)
        return compare_numbers(a->queue_term, b->queue_term);
    return compare_numbers(a->fixed_rank, b->fixed_rank);
}

/* The horizon of an offer that is ranked by its borrowed levels, and then as above. */
static inline int64_t offer_horizon_by_priority(const struct offer *offer)
{
    return offer_bound(offer) | (offer->queue_term > 0 ? RANKS_PER_PRIORITY - 1 : 0);
}

/* The offer of an entry, as the cluster stands now. */
struct offer offer_of_entry(struct queue_entry *entry);

/* The same for a job that has no entry yet. */
struct offer offer_of_key(const struct queue *queue, const struct job_key *key, int64_t fixed_rank);

/* The whole rank: ordinary offers by the run's order, and then spot offers by priority. */
int offers_compare(const struct scheduling *scheduling, const struct offer *a,
                   const struct offer *b);

int64_t offer_horizon(const struct scheduling *scheduling, const struct offer *offer);

#endif

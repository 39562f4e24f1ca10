/* fit_bound.h - a quick test that some offers cannot start, from totals alone.
 *
 * A bound begins at an offer's own quota and climbs to the root. At each quota it subtracts all
 * that the offer's rules could evict there, and compares what the offer still needs with the
 * quota's room. At the root it is also compared with what is free in the pool. It is optimistic: an
 * offer that it rules out cannot start, and no offer ranks better than it says. The bounds that
 * stand at one quota can be joined into one that holds for them all.
 */
#ifndef POLICY_ACCEL_FIT_BOUND_H
#define POLICY_ACCEL_FIT_BOUND_H

#include "policy/accel/node_index.h"
#include "policy/acceleration.h"
#include "policy/order.h"

/* The best case of one or more offers of a quota, whatever the state of the cluster. */
struct offer_summary {
    int64_t fixed_rank, mgpus, slots;
    kind_set victims[ZONE_COUNT];
};

static inline void offer_summary_join(struct offer_summary *sum, const struct offer_summary *other)
{
    sum->fixed_rank = min64(sum->fixed_rank, other->fixed_rank);
    sum->mgpus = min64(sum->mgpus, other->mgpus);
    sum->slots = min64(sum->slots, other->slots);
    for (size_t zone = 0; zone < ZONE_COUNT; zone++)
        sum->victims[zone] |= other->victims[zone];
}

/* What the bounds of one size class in one pool are worked out from. */
struct bound_basis {
    const struct preemptible_index *index;
    struct node_index *nodes;
    struct acceleration *acceleration;
    const struct size_class *size;
    /* Optional. All the offers are of this quota. The count at each quota above it then leaves out
     * the victims that were counted lower down.
     */
    const struct quota_state *own;
    /* Optional. Only this quota may be the claimant for ZONE_CLAIMED, and it must be. */
    const struct quota_state *claimant;
    /* Optional. In place of counting slots, survey every node that has a gain. */
    struct node_survey *survey;
    /* The question is not likely to come again, so the node index is not to learn a new query. */
    bool is_asked_once;
    bool is_kept; /* the bound goes into the bound tree, which must hear when its slots may rise */
    /* Optional. The try takes all the borrowers of these kinds, in `youngest` order. */
    kind_set taken_in_order;
};

struct fit_bound {
    int64_t rank;         /* no offer_bound is less */
    int64_t mgpus;        /* the job's size */
    int64_t victim_mgpus; /* all that it could evict so far */
    int64_t need_mgpus;   /* its size, less that */
    int64_t claim_mgpus;  /* the same for a claim, which evicts no borrower inside its claimant */
    int64_t kept_mgpus;   /* how much of that need the kept GPUs of the quotas below could meet */
    int64_t slots;        /* how many it needs, less those that it could gain by evicting so far */
    kind_set siblings;    /* whom it could evict anywhere under the next quota */
    kind_set over_size;   /* whom it could evict in branches that are over size */
    kind_set claimable;   /* the same, once it has passed a quota within whose size it could fit */
    kind_set over_share;  /* the same, in the branches whose standing is high enough */
    double standing;      /* of the quota that it has just left, with the job; for `over_share` */
};

static inline void fit_bound_join(struct fit_bound *bound, const struct fit_bound *other)
{
    bound->rank = min64(bound->rank, other->rank);
    bound->mgpus = min64(bound->mgpus, other->mgpus);
    bound->victim_mgpus = max64(bound->victim_mgpus, other->victim_mgpus);
    bound->need_mgpus = min64(bound->need_mgpus, other->need_mgpus);
    bound->claim_mgpus = min64(bound->claim_mgpus, other->claim_mgpus);
    bound->kept_mgpus = max64(bound->kept_mgpus, other->kept_mgpus);
    bound->slots = min64(bound->slots, other->slots);
    bound->siblings |= other->siblings;
    bound->over_size |= other->over_size;
    bound->claimable |= other->claimable;
    bound->over_share |= other->over_share;
    bound->standing = other->standing < bound->standing ? other->standing : bound->standing;
}

static inline bool fit_bound_equals(const struct fit_bound *a, const struct fit_bound *b)
{
    return a->rank == b->rank && a->mgpus == b->mgpus && a->victim_mgpus == b->victim_mgpus &&
           a->need_mgpus == b->need_mgpus && a->claim_mgpus == b->claim_mgpus &&
           a->kept_mgpus == b->kept_mgpus && a->slots == b->slots && a->siblings == b->siblings &&
           a->over_size == b->over_size && a->claimable == b->claimable &&
           a->over_share == b->over_share && a->standing == b->standing;
}

/* These return false if none of the offers can start. The node index must have been refreshed. */

/* The bound of offers as it leaves their own quota. */
bool fit_bound_begin(struct fit_bound *bound, const struct bound_basis *basis,
                     const struct quota_state *own, const struct offer_summary *offers,
                     bool is_exempt);

/* Climb from a child through a quota. */
bool fit_bound_cross(struct fit_bound *bound, const struct bound_basis *basis,
                     const struct quota_state *quota);

/* Climb through a quota and all those above it. `quota` may be NULL. */
bool fit_bound_climb(struct fit_bound *bound, const struct bound_basis *basis,
                     const struct quota_state *quota);

#endif

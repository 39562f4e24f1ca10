/* acceleration.h - whether a run uses the accelerators, and how often each of them saved work. */
#ifndef POLICY_ACCELERATION_H
#define POLICY_ACCELERATION_H

#include "base/error.h"

enum accel_mode {
    ACCEL_ON,
    ACCEL_OFF,   /* only the plain scheduling pass */
    ACCEL_CHECK, /* as ACCEL_ON, but what they filter out is also given to the plain test */
};

enum accelerator {
    ACCEL_DIRECT_START, /* a job started without entering its queue */
    ACCEL_EQUIVALENCE,  /* the jobs behind a failed one of the same class were not tested */
    ACCEL_FIT_BOUND,    /* the offers of a subtree were skipped, since none could fit */
    ACCEL_QUOTA_GROUP,  /* the same, for a group of groups of many sibling quotas */
    ACCEL_NODE_INDEX,   /* the same, since their victims lie too scattered to free a node */
    ACCEL_INADMISSIBLE, /* a class was not tested again, since nothing had changed for it */
    ACCEL_LARGER_GANGS, /* a quota's gangs were read only up to the first size that cannot start */
    ACCEL_HELD_BACK,    /* an offer was found to be held back before it was ranked */
    ACCEL_VICTIM_INDEX, /* candidates were read from the index, and not from the whole pool */
    ACCEL_HOPELESS_TRY, /* a try was not made, since its candidates could not be enough */
    ACCEL_FEW_NODES,    /* a try node by node looked only at the nodes that it might win */
    ACCEL_SPENT_NODE,   /* it dropped a node whose borrower had got back to its size */
    ACCELERATOR_COUNT,
};

struct acceleration {
    enum accel_mode mode;
    uint64_t fired[ACCELERATOR_COUNT];
    uint64_t checked_offers; /* under ACCEL_CHECK */
    /* Under ACCEL_CHECK: the first disagreement. The engine then stops the run. */
    bool has_failed;
    struct error error;
};

/* Count that an accelerator has ruled something out, and return false. */
static inline bool ruled_out_by(struct acceleration *acceleration, enum accelerator accelerator)
{
    acceleration->fired[accelerator]++;
    return false;
}

/* Read QUOTASIM_ACCEL. It is `on` if it is not set, and any unknown value is a usage error. */
bool accel_mode_from_environment(enum accel_mode *mode, struct error *error);

#endif

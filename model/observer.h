/* observer.h - callbacks that receive the engine's decisions and their reasons during a run.
 *
 * A run with no observer computes none of this. A callback's arguments are valid only in that call.
 */
#ifndef MODEL_OBSERVER_H
#define MODEL_OBSERVER_H

#include "model/record.h"

enum event_kind {
    EVENT_ARRIVED,
    EVENT_STARTED,   /* `attempt`, whose `finish_s` is the end that it would have if left alone */
    EVENT_EVICTED,   /* `attempt` must go, `by` a job under a `rule`; it ends after its grace */
    EVENT_UNDONE,    /* the same, but `attempt` began in this second, and so is not recorded */
    EVENT_RESERVED,  /* the job has the room for `demand`, and starts once its victims have left */
    EVENT_CANCELLED, /* that room went down or closed, so the job is back in its queue */
    EVENT_LEFT,      /* `attempt` is over, and is as the record has it */
    EVENT_RETURNED,  /* the job is back in its queue, after its requeue delay or an undone start */
    EVENT_ENDED,     /* the job is over, and its result is in the record. Rejected ones end too. */
};

struct event {
    int64_t at_s;
    enum event_kind kind;
    uint32_t job;
    const struct attempt *attempt;
    uint32_t demand, by;
    uint8_t rule;
};

/* Why a job has no GPUs. The main reason is the first one in this list that applies. */
enum wait_kind {
    WAIT_REQUEUE_DELAY, /* `until_s` */
    WAIT_VICTIMS_GRACE, /* `until_s`; `count` of its victims are still there */
    WAIT_POOL_CLOSED,
    WAIT_POLICY,   /* a reason of one policy's own: see `reason` */
    WAIT_INTERVAL, /* it could start, but the scheduler, of `interval_s`, next runs at `until_s` */
    WAIT_BEHIND,   /* its queue does not offer it: `count` jobs are ahead, `head` first */
    WAIT_WOULD_DELAY, /* backfill: it would delay `head`, whose start is foreseen at `until_s` */
    WAIT_HANDOVER,    /* it will fit once the handovers under way are done */
    WAIT_QUOTA_FULL,  /* the lowest such `quota`: `used_mgpus` of `limit_mgpus` */
    WAIT_POOL_FULL,   /* only `free_mgpus`; `down_mgpus` are out of service */
    WAIT_FRAGMENTED,  /* `free_mgpus` are enough, but one node has at most `largest_mgpus` */
    WAIT_HOST_FULL,   /* the free GPUs would fit it, but their nodes lack its CPUs or memory */
};

/* From WAIT_QUOTA_FULL on: why eviction did not make room. */
enum no_victims {
    NO_VICTIMS_NO_RULE,    /* it has no rule at its priority, and no spot job runs */
    NO_VICTIMS_ELIGIBLE,   /* it has, but no running job is a candidate */
    NO_VICTIMS_NOT_ENOUGH, /* its candidates hold `candidate_mgpus`, and it would still not fit */
};

/* Counting stops at this many jobs, so that an event does not cost more in a longer queue. */
#define MOST_COUNTED_AHEAD 100

/* A figure that goes with a policy's own reason. */
struct wait_figure {
    const char *key; /* in JSON; NULL where the slot is not used */
    double value;
};

struct wait {
    int64_t at_s;
    enum wait_kind kind;
    uint32_t demand; /* the pool that this is about, and the size there */
    bool is_spot;    /* the job runs in that pool only as a spot job */
    int64_t until_s, interval_s;
    uint32_t head, count;
    uint32_t quota;
    int64_t used_mgpus, limit_mgpus, short_mgpus;
    int64_t free_mgpus, down_mgpus, largest_mgpus;
    enum no_victims no_victims;
    int64_t candidate_mgpus;

    /* For WAIT_POLICY. `head` and `quota` are each NO_ID, or the job and the quota concerned. */
    const char *reason; /* one word, for JSON */
    char text[256];     /* follows "waits: ". If `until_s` is not 0, " at TIME" is added to it */
    struct wait_figure figures[3];
};

/* Set the wait to a WAIT_POLICY that does not yet name a job or a quota. */
__attribute__((format(printf, 3, 4))) void wait_set_reason(struct wait *wait, const char *reason,
                                                           const char *format, ...);

/* What happened to a running job when another job searched for victims. The values are ordered from
 * furthest from eviction to nearest. If several rules reach a job, the nearest is reported.
 */
enum fate {
    FATE_NO_RULE,            /* no rule of the preemptor's quota reaches the job's quota */
    FATE_PREEMPTOR_PRIORITY, /* the rule is not for the preemptor's priority */
    FATE_VICTIM_PRIORITY,    /* not in the rule's `victim_priority` */
    FATE_MODULE,
    FATE_NOT_LOWER,  /* the rule takes only lower priorities */
    FATE_EXEMPT,     /* the rule takes an exempt job only for a higher priority */
    FATE_LOOP_LIMIT, /* the preemptor may no longer evict upward */
    FATE_NO_CLAIM,   /* of the preemptor's quotas that do not contain the job, none is under size */
    FATE_NOT_OVER,   /* a quota on the job's path is not, or no longer, over its size */
    FATE_CONDITION,  /* any other condition of the rule's own does not hold */
    FATE_NOT_PREEMPTIBLE,
    FATE_IN_HANDOVER,
    FATE_MIN_RUNTIME, /* `until_s` */
    FATE_NOT_OFFERED, /* a candidate, but the preemptor did not get to look: see its wait */
    FATE_NOT_ENOUGH,  /* a candidate, but all of them together would not make room */
    FATE_NOT_REACHED, /* a candidate, but there was room before its turn came */
    FATE_SPARED,      /* taken, then spared, since the others made room without it */
    FATE_EVICTED,
};

struct appraisal {
    const struct attempt *attempt;
    enum fate fate;
    uint8_t rule;          /* unless FATE_NO_RULE */
    const char *condition; /* the words for FATE_CONDITION */
    int64_t until_s;
};

/* Any callback may be NULL. */
struct observer {
    void *context;
    void (*event)(void *context, const struct event *event); /* of every job */

    uint32_t job; /* the one that the rest is about */
    /* At the end of every second in which anything happened and the job has no GPUs, once for
     * each pool that it waits for, most wanted first. What it says is true until the next call.
     */
    void (*wait)(void *context, const struct wait *wait);
    /* Once for each running job in those pools, if the job waits at the end of second
     * `candidates_at_s`; or in its pool, if it evicts in that second.
     */
    void (*candidate)(void *context, const struct appraisal *candidate);
    int64_t candidates_at_s;
};

#endif

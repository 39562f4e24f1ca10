/* change.h - capacity and quota sizes over time: what a scenario plans, and a feed of the changes.
 *
 * Calendars and failures go on for ever, so the feed works them out as it is read. It depends on
 * the scenario's capacity and seed alone, and so is the same under every policy.
 */
#ifndef MODEL_CHANGE_H
#define MODEL_CHANGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct scenario;

struct resize {
    int64_t at_s; /* 0 or later */
    uint32_t quota, pool;
    int64_t size_mgpus;
};

struct change_plan {
    const struct resize *resizes; /* by time; of two in one second, the later wins */
    size_t resize_count;
    const struct outage *outages;
    size_t outage_count;
    const struct failure_process *failures;
    size_t failure_count;
};

/* One stretch for which a calendar lends its pool. Jobs may run from `ready_s` to `stop_s`. Where
 * the margins leave no time the two are equal, and the feed gives both changes in that second.
 */
struct loan {
    int64_t opens_s, ready_s, stop_s, closes_s; /* negative before the run; NEVER_S if endless */
};

/* The state of one node or cube. A node is up or down as a whole, as host 0. */
struct node_health {
    uint16_t down_hosts;       /* bit h: host h has failed or is in maintenance */
    uint16_t incomplete_hosts; /* bit h: host h is not provisioned */
    bool degraded;
};

static inline unsigned health_unusable_hosts(struct node_health health)
{
    return health.down_hosts | health.incomplete_hosts;
}

enum change_kind {
    CHANGE_QUOTA_SIZE, /* `quota`, `size_mgpus` */
    CHANGE_POOL_READY, /* `loan`. A pool with a calendar is closed until its first loan. */
    CHANGE_POOL_STOP,  /* `loan` */
    CHANGE_NODE,       /* `node`, `health`: its whole new state, at most once a second */
};

struct change {
    int64_t at_s;
    enum change_kind kind;
    uint32_t pool;
    uint32_t quota, node;
    int64_t size_mgpus;
    struct loan loan;
    struct node_health health;
};

struct change_feed *change_feed_create(const struct scenario *scenario);
void change_feed_destroy(struct change_feed *feed);

/* The time of the next change, or NEVER_S. A change that began earlier is given at second 0. */
int64_t change_feed_next_s(const struct change_feed *feed);
struct change change_feed_take(struct change_feed *feed);

/* No loan opens and no host fails from this second on: the scenario's end, or 100 years. */
int64_t change_horizon_s(const struct scenario *scenario);

/* The last second that the scenario names in a change, outage or calendar. After it there are only
 * recurring windows and random failures.
 */
int64_t change_last_dated_s(const struct scenario *scenario);

#endif

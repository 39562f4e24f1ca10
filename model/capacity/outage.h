/* outage.h - nodes and hosts that are out of use, as planned or at random, and their health.
 *
 * Outages may overlap: a host is back once the last of those on it is over.
 */
#ifndef MODEL_CAPACITY_OUTAGE_H
#define MODEL_CAPACITY_OUTAGE_H

#include "base/random/distribution.h"
#include "base/units.h"
#include "model/change.h"

/* The same hosts in each of a run of nodes or cubes. A node of GPUs is one host. */
struct host_range {
    uint32_t pool;
    uint32_t first_node, node_count;
    uint16_t hosts; /* bit h for host h */
};

enum outage_kind { OUTAGE_DOWN, OUTAGE_INCOMPLETE, OUTAGE_DEGRADED, OUTAGE_KIND_COUNT };
extern const char *const outage_names[OUTAGE_KIND_COUNT];

struct outage {
    struct host_range where;
    enum outage_kind kind;
    struct interval when; /* not empty. It may begin before second 0, and end at NEVER_S. */
    const char *reason;   /* or NULL */
};

/* Each host is up for an exponential time, is then down for a random repair time, and so on. Its
 * draws depend on `seed`, its own number and the time alone, so no other host or event changes
 * them.
 */
struct failure_process {
    struct host_range where;
    struct interval when; /* in which hosts fail */
    uint64_t seed;
    int64_t mtbf_s;
    struct distribution repair_s;
};

/* The CHANGE_NODE part of a change feed. Each change takes O(log hosts). */
struct health_feed *health_feed_create(const struct scenario *scenario);
void health_feed_destroy(struct health_feed *feed);

/* The next change, or NULL. It lasts until health_feed_skip moves on. */
const struct change *health_feed_peek(const struct health_feed *feed);
void health_feed_skip(struct health_feed *feed);

#endif

/* standings.h - how far each quota has had more than its share, for fair share.
 *
 * A quota's standing is (its use above its size + its history of that) / its weight. It is infinite
 * for a weight of 0. Use counts the handovers under way as done.
 */
#ifndef POLICY_STANDINGS_H
#define POLICY_STANDINGS_H

#include "base/history.h"
#include "model/state/accounting.h"
#include "model/state/cluster.h"

struct standings {
    const struct cluster *cluster;
    struct decay decay;
    struct history *histories; /* by the id of the quota's state */
    int64_t changed_s;
};

/* An exact fraction. */
struct standing {
    int64_t excess; /* in HISTORY_UNIT x mgpus */
    int64_t weight_ppm;
};

#define ZERO_STANDING ((struct standing){0, 1})

static inline int standings_compare(struct standing a, struct standing b)
{
    if (a.weight_ppm == 0 || b.weight_ppm == 0)
        return (a.weight_ppm == 0) - (b.weight_ppm == 0);

    int128 left = (int128)a.excess * b.weight_ppm, right = (int128)b.excess * a.weight_ppm;
    return (left > right) - (left < right);
}

/* A quota's standing if its use changed by `mgpus`. */
static inline struct standing standing_of(const struct standings *standings,
                                          const struct quota_state *quota, int64_t mgpus)
{
    int64_t over_mgpus = max64(0, quota->settled_mgpus + mgpus - quota->size_mgpus);
    int64_t past = history_past(&standings->histories[quota->id], &standings->decay,
                                standings->cluster->now_s);

    return (struct standing){over_mgpus * HISTORY_UNIT + past, quota->config->weight_ppm};
}

/* A quota's standing as it was before any what-if that is under way. */
static inline struct standing standing_before_what_if(const struct standings *standings,
                                                      const struct quota_state *quota)
{
    struct history *history = &standings->histories[quota->id];
    int64_t past = history_past(history, &standings->decay, standings->cluster->now_s);

    return (struct standing){history->amount * HISTORY_UNIT + past, quota->config->weight_ppm};
}

/* The use or the size of this quota, and so of those above it, may have changed. */
static inline void standings_update(struct standings *standings, const struct quota_state *quota)
{
    standings->changed_s = standings->cluster->now_s;
    for (; quota; quota = quota->parent)
        history_set(&standings->histories[quota->id], &standings->decay, standings->changed_s,
                    max64(0, quota_excess_mgpus(quota)));
}

#endif

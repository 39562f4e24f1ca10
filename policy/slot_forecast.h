/* slot_forecast.h - count the workers that would fit on a pool's nodes as jobs end.
 *
 * It gives what releasing those jobs in a what-if would give, but leaves the placement alone, which
 * is several times as quick. It knows only whole GPUs.
 */
#ifndef POLICY_SLOT_FORECAST_H
#define POLICY_SLOT_FORECAST_H

#include "model/state/cluster.h"

/* All zeroes is ready to begin. */
struct slot_forecast {
    const struct placement *placement;
    int64_t gpus;        /* of a worker */
    struct host host;    /* likewise */
    int64_t lacking;     /* how many more workers must fit */
    uint64_t generation; /* rises at each beginning */
    VEC(struct forecast_node) nodes;
};

/* Returns false unless the pool has nodes, and the demand's workers are equal and of whole GPUs. */
bool slot_forecast_begin(struct slot_forecast *self, const struct pool_state *pool,
                         const struct demand *demand);

/* Count a footprint as free. Returns false if it has a part of a GPU. The forecast is then void. */
bool slot_forecast_release(struct slot_forecast *self, const struct footprint *footprint);

void slot_forecast_free(struct slot_forecast *self);

#endif

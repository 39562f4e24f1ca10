#include "sim/lookahead.h"

#include "base/prefetch.h"

#define STRIDE 3     /* arrivals, between one link and the next */
#define MOST_ENDS 16 /* of one second */

void lookahead_arrivals(const struct engine *engine)
{
    const struct scenario *scenario = engine->scenario;
    uint32_t job = engine->arrived_count;

    if (job + 4 * STRIDE >= engine->record->job_count)
        return;
    prefetch(scenario_job(scenario, job + 4 * STRIDE), 1);
    prefetch(&engine->record->jobs[job + STRIDE], 1);
    if (scenario->spec_count < 64)
        return;
    prefetch(scenario_spec(scenario, job + 3 * STRIDE), offsetof(struct job_spec, topology));

    uint32_t demand = scenario_spec(scenario, job + 2 * STRIDE)->first_demand;
    prefetch(&scenario->demands[demand], sizeof(struct demand));
    prefetch(&engine->cluster->quota_of_demand[demand], 1);
    if (engine->scheduler->ops->prefetch_demand)
        engine->scheduler->ops->prefetch_demand(engine->scheduler, demand);
    demand = scenario_spec(scenario, job + STRIDE)->first_demand;
    prefetch(engine->cluster->quota_of_demand[demand], sizeof(struct quota_state));
}

static void fetch_allocation(const struct engine *engine, const struct timer *timer)
{
    prefetch(timer->allocation, offsetof(struct allocation, handover));
    prefetch(&engine->cluster->jobs[timer->job], 1);
    prefetch(&engine->record->jobs[timer->job], 1);
    prefetch(scenario_job(engine->scenario, timer->job), 1);
}

/* The allocation may since have gone back to its slab, where it is still safe to read. */
static void fetch_links(const struct engine *engine, const struct timer *timer)
{
    const struct allocation *allocation = timer->allocation;

    prefetch(allocation->job, sizeof *allocation->job);
    prefetch(allocation->footprint.items, 1);
    prefetch(allocation->quota, sizeof *allocation->quota);
    prefetch(allocation->demand, 1);
    prefetch(scenario_spec(engine->scenario, timer->job), 1);
}

static inline void fetch_next_ends(const struct engine *engine, uint32_t id,
                                   void (*fetch_one)(const struct engine *, const struct timer *))
{
    for (int count = 0; id && count < MOST_ENDS; count++) {
        const struct timer *timer = &engine->timers.timers.items[id];

        if (timer->allocation)
            fetch_one(engine, timer);
        id = timer->next;
    }
}

void lookahead_ends(const struct engine *engine)
{
    fetch_next_ends(engine, timers_peek_further(&engine->timers), fetch_allocation);
    fetch_next_ends(engine, timers_peek(&engine->timers), fetch_links);
}

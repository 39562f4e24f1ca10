#include "policy/scheduler/slurm/forecast.h"

#include <string.h>

#include "policy/scheduler/accel_check.h"
#include "policy/scheduler/slurm/preempt.h"

enum { FIRST_BATCH_S = 30 };

/* Slurm rounds the time since 1970. */
static int64_t round_down_s(const struct controller *controller, int64_t at_s, int64_t step_s)
{
    return at_s - ((at_s + controller->site.scenario->start_unix_s) % step_s + step_s) % step_s;
}

struct interval forecast_reserved_span(const struct controller *controller, int64_t start_s,
                                       int64_t limit_s)
{
    int64_t step_s =
        policy_number(slurm_group(controller->settings, SLURM_BACKFILL), BACKFILL_RESOLUTION);
    int64_t from_s = round_down_s(controller, start_s, step_s);

    return (struct interval){
        from_s, max64(round_down_s(controller, start_s + limit_s, step_s), from_s + step_s)};
}

/* The time that step 2 calls B. */
static int64_t batch_base_s(const struct controller *controller, int64_t first_end_s)
{
    return round_down_s(controller, first_end_s, FIRST_BATCH_S) + FIRST_BATCH_S;
}

/* Step 2's batches. It gives up as soon as the start is known to be after `latest_s`. */
static int64_t end_of_batches_s(struct controller *controller, const struct shape *shape,
                                struct node_pool *pool, int64_t latest_s)
{
    int64_t base_s = NO_TIME_S, reach_s = FIRST_BATCH_S, last_end_s = NEVER_S;

    for (struct treap_node *node = pool->by_limit_end.first; node; node = treap_next(node)) {
        const struct running_job *running = owner_of(node, struct running_job, by_limit_end);

        if (shape_has_candidate(&controller->site, shape, running))
            continue;
        if (base_s != NO_TIME_S && running->limit_end_s > base_s + reach_s && trial_fits(pool))
            break;
        if (running->limit_end_s > latest_s && !trial_fits(pool))
            return NEVER_S;
        if (!trial_remove(pool, &running->request->need, &running->nodes))
            continue;
        last_end_s = running->limit_end_s;
        if (base_s == NO_TIME_S)
            base_s = batch_base_s(controller, last_end_s);
        while (last_end_s > base_s + reach_s)
            reach_s *= 2;
    }
    return trial_fits(pool) ? max64(last_end_s, controller->cluster->now_s + 1) : NEVER_S;
}

/* Step 2, on the controller's `usable` nodes. The pool's trial then has the nodes with room. */
static struct forecast find_start_plainly(struct controller *controller, const struct shape *shape,
                                          const struct request *request, struct interval between)
{
    trial_begin(request->pool, &request->need, controller->usable);
    if (trial_fits(request->pool))
        return (struct forecast){.start_s = between.from_s};
    if (preempt_remove_candidates(controller, shape, request->pool, true))
        return (struct forecast){between.from_s, .needs_victims = true};
    return (struct forecast){
        .start_s = max64(end_of_batches_s(controller, shape, request->pool, between.to_s),
                         between.from_s)};
}

/* It answers as find_start_plainly does, except for a start after the end of `between`. */
static struct forecast find_start_quickly(const struct controller *controller,
                                          const struct shape *shape, const struct request *request,
                                          const struct request_timelines *timelines,
                                          struct interval between)
{
    const uint64_t *usable = controller->usable;
    const struct treap_node *first = request->pool->by_limit_end.first;

    for (int64_t at_s = ROOM_NOW_S; at_s <= ROOM_NOW_S + shape->may_evict; at_s++)
        if (timelines_fit(timelines, usable, at_s)) {
            timelines_set_trial(timelines, usable, at_s);
            return (struct forecast){between.from_s, .needs_victims = at_s != ROOM_NOW_S};
        }
    /* If no job ends in time, as where there are no time limits, no timeline need be sorted. */
    if (!first || (int64_t)(first->key >> JOB_ID_BITS) > between.to_s)
        return (struct forecast){.start_s = NEVER_S};

    int64_t fit_s = timelines_first_fit_s(timelines, usable), reach_s = FIRST_BATCH_S;
    if (fit_s > between.to_s)
        return (struct forecast){.start_s = NEVER_S};

    int64_t base_s = batch_base_s(controller, timelines_first_end_s(timelines, usable));
    while (fit_s > base_s + reach_s)
        reach_s *= 2;

    int64_t end_s = timelines_last_end_s(timelines, usable, base_s + reach_s);
    if (end_s <= between.to_s)
        timelines_set_trial(timelines, usable, end_s);
    return (struct forecast){
        .start_s = max64(max64(end_s, controller->cluster->now_s + 1), between.from_s)};
}

/* `timelines` may be NULL. */
static struct forecast find_forecast(struct controller *controller, const struct node_plan *plan,
                                     const struct pending *pending, const struct request *request,
                                     const struct request_timelines *timelines,
                                     const uint64_t *nodes)
{
    const struct shape *shape = pending->kind->shape;
    int64_t now_s = controller->cluster->now_s, limit_s = pending->limit_s;

    for (int64_t from_s = now_s; from_s <= plan->end_s;) {
        int64_t later_s = node_plan_find_usable(
            plan, nodes, (struct interval){from_s, from_s + limit_s}, controller->usable);
        struct interval between = {from_s, min64(later_s, plan->end_s)};
        struct forecast found =
            timelines ? find_start_quickly(controller, shape, request, timelines, between)
                      : find_start_plainly(controller, shape, request, between);

        if (found.start_s > between.to_s) {
            from_s = later_s;
            continue;
        }
        trial_choose(request->pool, &controller->chosen);
        if (found.start_s == now_s ||
            !node_plan_collides(plan, &controller->chosen,
                                forecast_reserved_span(controller, found.start_s, limit_s)))
            return found;
        from_s = max64(found.start_s, from_s + 1);
    }
    controller->chosen.count = 0;
    return (struct forecast){.start_s = NEVER_S};
}

static uint64_t hash_of_chosen(const struct controller *controller)
{
    const struct node_list *chosen = &controller->chosen;

    return chosen->count > 0 ? hash_bytes(chosen->items, chosen->count * sizeof *chosen->items) : 0;
}

struct forecast forecast_start(struct controller *controller, const struct node_plan *plan,
                               const struct pending *pending, uint32_t request, uint64_t *nodes)
{
    const struct shape *shape = pending->kind->shape;
    const struct request *asked = &shape->requests[request];
    const struct request_timelines *timelines = timelines_of(&controller->timelines, shape, asked);

    controller_find_usable(controller, asked, NULL);
    memcpy(nodes, controller->usable, plan->word_count * sizeof *nodes);

    struct forecast found = find_forecast(controller, plan, pending, asked, timelines, nodes);
    controller->acceleration->fired[ACCEL_NODE_INDEX] += timelines != NULL;
    if (timelines && controller->acceleration->mode == ACCEL_CHECK) {
        uint64_t hash = hash_of_chosen(controller);
        struct forecast plain = find_forecast(controller, plan, pending, asked, NULL, nodes);

        accel_check(controller->acceleration, controller->cluster,
                    plain.start_s == found.start_s && plain.needs_victims == found.needs_victims &&
                        hash == hash_of_chosen(controller),
                    pending->job,
                    "has another forecast from the timelines than from the plain test");
    }
    return found;
}

#include "policy/scheduler/slurm/backfill.h"

#include <string.h>

#include "policy/scheduler/accel_check.h"
#include "policy/scheduler/slurm/forecast.h"
#include "policy/scheduler/slurm/preempt.h"

void backfill_start(struct backfill *backfill, struct controller *controller)
{
    struct slurm_site *site = &controller->site;
    struct arena *arena = &site->arena;

    *backfill = (struct backfill){
        .controller = controller,
        .keys = slurm_group(controller->settings, SLURM_BACKFILL),

        .plans = arena_alloc(arena, site->scenario->pool_count, sizeof *backfill->plans),
        .nodes = arena_alloc(arena, controller->word_count, sizeof *backfill->nodes),
        .tested_of_user =
            arena_alloc(arena, site->scenario->table.user_count + 1, sizeof(struct pass_note)),
        .tested_of_partition = arena_alloc(arena, site->partition_count, sizeof(struct pass_note)),
        .watched_start_s = NO_TIME_S};
}

void backfill_end(struct backfill *backfill)
{
    for (uint32_t id = 0; id < backfill->controller->site.scenario->pool_count; id++)
        node_plan_free(&backfill->plans[id]);
    free(backfill->put_off.items);
    free(backfill->hopeless_limits_s.items);
}

static int64_t *note_of_pass(const struct backfill *backfill, struct pass_note *note,
                             int64_t initial)
{
    if (note->pass != backfill->pass)
        *note = (struct pass_note){backfill->pass, initial};
    return &note->number;
}

static struct node_plan *plan_of(const struct backfill *backfill, const struct request *request)
{
    return &backfill->plans[request->pool->state->id];
}

/* Returns the request with the best forecast. The controller is left with that one's nodes. */
static uint32_t forecast_best(struct backfill *backfill, const struct pending *pending,
                              struct forecast *best)
{
    const struct shape *shape = pending->kind->shape;
    struct controller *controller = backfill->controller;
    uint32_t chosen = 0, last = 0;

    *best = (struct forecast){.start_s = NEVER_S};
    for (uint32_t i = 0; i < shape->request_count; i++) {
        if (!request_is_allowed(pending->kind, i))
            continue;

        struct forecast found = forecast_start(controller, plan_of(backfill, &shape->requests[i]),
                                               pending, last = i, backfill->nodes);
        if (found.start_s < best->start_s ||
            (found.start_s == best->start_s && best->needs_victims && !found.needs_victims)) {
            *best = found;
            chosen = i;
        }
    }
    if (best->start_s != NEVER_S && chosen != last)
        forecast_start(controller, plan_of(backfill, &shape->requests[chosen]), pending, chosen,
                       backfill->nodes);
    return chosen;
}

/* Start a job, or reserve nodes for it. Returns whether its start is now. */
static bool plan_job(struct backfill *backfill, struct pending *pending)
{
    struct controller *controller = backfill->controller;
    struct forecast found;
    uint32_t request = forecast_best(backfill, pending, &found);
    bool is_now = found.start_s == controller->cluster->now_s;

    if (pending->job == backfill->watched)
        backfill->watched_start_s = found.start_s;
    if (found.start_s == NEVER_S)
        return false;
    if (is_now && !found.needs_victims) {
        controller_start_job(controller, pending, request);
        return true;
    }
    if (is_now)
        preempt_for(controller, pending, request);
    node_plan_reserve(plan_of(backfill, &pending->kind->shape->requests[request]),
                      &controller->chosen,
                      forecast_reserved_span(controller, found.start_s, pending->limit_s));
    return is_now;
}

static bool fits_on_usable(struct controller *controller, const struct shape *shape,
                           const struct request *request)
{
    const struct request_timelines *timelines =
        timelines_of(&controller->timelines, shape, request);

    if (timelines)
        return timelines_fit(timelines, controller->usable, ROOM_AFTER_EVICTION_S);
    trial_begin(request->pool, &request->need, controller->usable);
    return preempt_remove_candidates(controller, shape, request->pool, false);
}

/* Could a request start now, with the reservations so far? A refusal holds for the rest of the
 * pass, and for any longer time limit.
 */
static bool request_may_start(struct backfill *backfill, const struct pending *pending,
                              const struct request *request)
{
    struct controller *controller = backfill->controller;
    int64_t now_s = controller->cluster->now_s;

    while (backfill->hopeless_limits_s.count <= request->id)
        vec_push(&backfill->hopeless_limits_s, (struct pass_note){0});

    int64_t *hopeless_s =
        note_of_pass(backfill, &backfill->hopeless_limits_s.items[request->id], NEVER_S);
    if (pending->limit_s >= *hopeless_s) {
        controller->acceleration->fired[ACCEL_EQUIVALENCE]++;
        return false;
    }
    controller_find_usable(controller, request, NULL);
    if (!fits_on_usable(controller, pending->kind->shape, request)) {
        *hopeless_s = 0;
        return false;
    }
    backfill->is_idle = false;
    memcpy(backfill->nodes, controller->usable, request->pool->word_count * sizeof(uint64_t));
    node_plan_find_usable(plan_of(backfill, request), backfill->nodes,
                          (struct interval){now_s, now_s + pending->limit_s}, controller->usable);
    if (fits_on_usable(controller, pending->kind->shape, request))
        return true;
    *hopeless_s = pending->limit_s;
    return false;
}

static bool may_start(struct backfill *backfill, const struct pending *pending)
{
    const struct shape *shape = pending->kind->shape;

    for (uint32_t i = 0; i < shape->request_count; i++)
        if (request_is_allowed(pending->kind, i) &&
            request_may_start(backfill, pending, &shape->requests[i]))
            return true;
    backfill->controller->acceleration->fired[ACCEL_FIT_BOUND]++;
    return false;
}

/* The accelerated test. It makes the forecasts that were put off only while this job may start. */
static void test_lazily(struct backfill *backfill, struct pending *pending)
{
    while (pending->job == backfill->watched || may_start(backfill, pending)) {
        if (backfill->planned_count == backfill->put_off.count) {
            plan_job(backfill, pending);
            return;
        }
        plan_job(backfill, backfill->put_off.items[backfill->planned_count++]);
    }
    vec_push(&backfill->put_off, pending);
}

static void test_plainly(struct backfill *backfill, struct pending *pending)
{
    struct controller *controller = backfill->controller;
    bool is_filtered =
        controller->acceleration->mode == ACCEL_CHECK && !may_start(backfill, pending);
    bool starts = plan_job(backfill, pending);

    if (is_filtered)
        accel_check(controller->acceleration, controller->cluster, !starts, pending->job,
                    "could have started by backfill, but was filtered out");
}

/* Count a job as tested and return true, unless a limit or a cap on tests skips it. */
static bool takes_a_turn(struct backfill *backfill, const struct job_kind *kind)
{
    const struct controller *controller = backfill->controller;
    uint32_t user = kind->user == NO_ID ? controller->site.scenario->table.user_count : kind->user;
    int64_t *of_user = note_of_pass(backfill, &backfill->tested_of_user[user], 0);
    int64_t *of_partition =
        note_of_pass(backfill, &backfill->tested_of_partition[kind->shape->partition->id], 0);
    enum standing standing = kind_standing(kind);

    if (standing == STANDING_OVER_LIMIT && policy_number(controller->settings, SLURM_LIMITS_BLOCK))
        *of_partition = INT64_MAX;
    if (standing != STANDING_ALLOWED ||
        *of_user >= slurm_number_or(backfill->keys, BACKFILL_MAX_JOBS_PER_USER, INT64_MAX) ||
        *of_partition >=
            slurm_number_or(backfill->keys, BACKFILL_MAX_JOBS_PER_PARTITION, INT64_MAX))
        return false;
    ++*of_user;
    ++*of_partition;
    return true;
}

void backfill_run(struct backfill *backfill)
{
    struct controller *controller = backfill->controller;
    int64_t now_s = controller->cluster->now_s;
    struct interval window = {now_s, now_s + policy_number(backfill->keys, BACKFILL_WINDOW)};
    int64_t turns = policy_number(backfill->keys, BACKFILL_MAX_JOBS);
    enum accel_mode mode = controller->acceleration->mode;
    struct pending *pending;

    backfill->pass++;
    backfill->put_off.count = backfill->planned_count = 0;
    backfill->is_idle = mode != ACCEL_OFF;
    backfill->watched_start_s = NO_TIME_S;
    for (uint32_t id = 0; id < controller->site.scenario->pool_count; id++)
        node_plan_clear(&backfill->plans[id], controller->site.pools[id].word_count, window);
    slurm_queue_begin_walk(&controller->queue);
    while (turns > 0 && (pending = slurm_queue_next(&controller->queue))) {
        if (!takes_a_turn(backfill, pending->kind)) {
            slurm_queue_skip_class(&controller->queue);
            continue;
        }
        turns--;
        (mode == ACCEL_ON ? test_lazily : test_plainly)(backfill, pending);
    }
}

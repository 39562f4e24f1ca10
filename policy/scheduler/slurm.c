/* The scheduler that decides as Slurm 22.05 does. docs/slurm.md states its rules.
 *
 * This file says when each pass runs, and hands the passes' orders to the engine:
 *   - the main pass reads the whole queue at each multiple of `interval`;
 *   - it reads the first `queue_depth` jobs when a job ends or nodes return;
 *   - it does the same after a submission, but no sooner than `submit_delay` after the last such
 *     pass;
 *   - the backfill pass runs at each multiple of its own interval, after the main pass.
 * The multiples count from the controller's start. A pass that could only repeat the last one is
 * left out.
 */
#include <string.h>

#include "policy/scheduler/accel_check.h"
#include "policy/scheduler/slurm/main_pass.h"
#include "policy/scheduler/slurm/reasons.h"

struct pass_timer {
    int64_t interval_s; /* 0 if its pass is turned off */
    int64_t last_s;
    bool is_needed; /* its next pass may do something that the last did not */
};

struct slurm {
    struct scheduler scheduler;
    struct controller controller;
    struct main_pass main_pass;
    struct backfill backfill;
    struct feasibility *feasibility; /* by demand */

    struct pass_timer full_timer, backfill_timer;
    int64_t event_pass_s, last_event_pass_s;

    size_t next_order;
    struct victims victims;
    struct footprint footprint;
    struct running_job *starting; /* the job of the last decision, until it has an allocation */
    VEC(struct running_job *) running_jobs; /* by the id of the allocation */
    char refusal[REFUSAL_BYTES];
};

static int64_t now_s_of(const struct slurm *self)
{
    return self->controller.cluster->now_s;
}

static void note_change(struct slurm *self)
{
    controller_follow_clock(&self->controller);
    self->full_timer.is_needed = true;
    self->backfill_timer.is_needed = true;
}

/* The first second, from `from_s` on, at which a timer's pass runs. */
static int64_t timer_due_s(const struct slurm *self, const struct pass_timer *timer, int64_t from_s)
{
    int64_t uptime_s = policy_number(self->controller.settings, SLURM_UPTIME);

    if (timer->interval_s == 0 ||
        (!timer->is_needed && self->controller.acceleration->mode == ACCEL_ON))
        return NEVER_S;
    from_s = max64(from_s, timer->last_s + 1);
    return divide_up(from_s + uptime_s, timer->interval_s) * timer->interval_s - uptime_s;
}

/* After an idle pass, the accelerator leaves out the timer's passes until something changes. */
static void finish_timer(struct slurm *self, struct pass_timer *timer, bool is_idle)
{
    const struct controller *controller = &self->controller;
    struct acceleration *acceleration = controller->acceleration;

    if (acceleration->mode == ACCEL_CHECK && !timer->is_needed && controller->orders.count > 0)
        accel_check(acceleration, controller->cluster, false, controller->orders.items[0].job,
                    "started or evicted in a pass that would have been left out");
    timer->last_s = now_s_of(self);
    timer->is_needed = !is_idle;
    acceleration->fired[ACCEL_INADMISSIBLE] += is_idle && acceleration->mode != ACCEL_OFF;
}

/* Returns false if no pass is due. */
static bool run_a_pass(struct slurm *self)
{
    struct controller *controller = &self->controller;
    int64_t now_s = now_s_of(self);
    bool is_event_due = self->event_pass_s <= now_s;

    if (controller_follow_clock(controller))
        note_change(self);
    if (is_event_due) {
        self->event_pass_s = NEVER_S;
        self->last_event_pass_s = now_s;
    }
    if (controller->queue.job_count == 0)
        return false;
    slurm_limits_refresh(&controller->limits);
    if (timer_due_s(self, &self->full_timer, now_s) == now_s) {
        controller->has_put_off_eviction = false;
        main_pass_run(&self->main_pass, WHOLE_QUEUE);
        finish_timer(self, &self->full_timer, !controller->has_put_off_eviction);
    } else if (is_event_due) {
        main_pass_run(&self->main_pass, policy_number(controller->settings, SLURM_QUEUE_DEPTH));
    } else if (timer_due_s(self, &self->backfill_timer, now_s) == now_s) {
        backfill_run(&self->backfill);
        finish_timer(self, &self->backfill_timer, self->backfill.is_idle);
    } else {
        return false;
    }
    return true;
}

static void hand_over(struct slurm *self, const struct order *order, struct decision *decision)
{
    *decision = (struct decision){.job = order->job,
                                  .demand = order->job->spec->first_demand + order->request,
                                  .only_evicts = !order->running,
                                  .victims = &self->victims};
    self->starting = order->running;
    self->victims.count = 0;
    for (size_t i = 0; i < order->victim_count; i++) {
        const struct running_job *victim = self->controller.victims.items[order->first_victim + i];

        vec_push(&self->victims,
                 (struct victim){.allocation = victim->job->allocation,
                                 .rule = (uint8_t)self->controller.site.preempt_by,
                                 .is_cancelled = victim->shape->as_victim == PREEMPT_CANCEL});
    }
    if (order->running && order->running->request->pool->state->config->kind == POOL_NODES) {
        const struct request *request = order->running->request;

        nodes_take_units(request->pool, &request->need, &order->running->nodes, &self->footprint);
        decision->footprint = &self->footprint;
    }
}

static bool decide(struct scheduler *scheduler, struct decision *decision)
{
    struct slurm *self = (struct slurm *)scheduler;
    struct controller *controller = &self->controller;

    while (self->next_order == controller->orders.count) {
        self->next_order = controller->orders.count = controller->victims.count = 0;
        if (!run_a_pass(self))
            return false;
    }
    hand_over(self, &controller->orders.items[self->next_order++], decision);
    return true;
}

static int64_t next_wake_s(struct scheduler *scheduler)
{
    const struct slurm *self = (struct slurm *)scheduler;
    int64_t from_s = now_s_of(self) + 1;

    if (self->controller.queue.job_count == 0)
        return NEVER_S;
    return min64(min64(self->event_pass_s, self->controller.priorities.next_period_s),
                 min64(timer_due_s(self, &self->full_timer, from_s),
                       timer_due_s(self, &self->backfill_timer, from_s)));
}

static bool can_ever_run(struct scheduler *scheduler, const struct job_state *job, uint32_t demand,
                         struct rejection *why)
{
    struct slurm *self = (struct slurm *)scheduler;

    if (!slurm_explain_refusal(&self->controller, job, demand, &self->feasibility[demand],
                               self->refusal))
        return true;
    if (why) {
        why->quota = NO_ID;
        why->cause = self->refusal;
    }
    return false;
}

/* A requeued job that becomes eligible causes no pass. */
static void job_queued(struct scheduler *scheduler, struct job_state *job)
{
    struct slurm *self = (struct slurm *)scheduler;
    struct controller *controller = &self->controller;
    int64_t delay_s = policy_number(controller->settings, SLURM_SUBMIT_DELAY);

    note_change(self);
    slurm_queue_add(&controller->queue, job, controller->start_priorities[job->id]);
    if (job->attempt_count == 0)
        self->event_pass_s =
            min64(self->event_pass_s, max64(now_s_of(self), self->last_event_pass_s + delay_s));
}

static void job_dequeued(struct scheduler *scheduler, struct job_state *job)
{
    struct slurm *self = (struct slurm *)scheduler;

    note_change(self);
    slurm_queue_remove(&self->controller.queue, job->queued);
    if (self->controller.queue.job_count == 0)
        self->event_pass_s = NEVER_S;
    if (job == self->backfill.watched)
        self->backfill.watched = NULL;
}

static void allocation_changed(struct scheduler *scheduler, struct allocation *allocation)
{
    struct slurm *self = (struct slurm *)scheduler;

    note_change(self);
    if (allocation->is_new) {
        vec_reserve(&self->running_jobs, (size_t)allocation->id + 1);
        self->running_jobs.items[allocation->id] = self->starting;
    }
    controller_update_job(&self->controller, self->running_jobs.items[allocation->id], allocation);
    if (allocation->state == ALLOCATION_RELEASED)
        self->event_pass_s = now_s_of(self);
}

static void capacity_changed(struct scheduler *scheduler, const struct change *change)
{
    struct slurm *self = (struct slurm *)scheduler;

    note_change(self);
    if (change->kind == CHANGE_QUOTA_SIZE)
        slurm_limits_resize(&self->controller.limits, change);
    else
        self->event_pass_s = now_s_of(self);
    if (change->kind == CHANGE_NODE)
        nodes_put(self->controller.site.pools[change->pool].is_up, change->node,
                  !health_unusable_hosts(change->health));
}

static void explain_wait(struct scheduler *scheduler, const struct job_state *job,
                         bool with_candidates, const struct observer *observer)
{
    struct slurm *self = (struct slurm *)scheduler;
    const struct pending *pending = job->queued;

    if (self->backfill.watched != job)
        self->backfill.watched_start_s = NO_TIME_S;
    self->backfill.watched = job;
    for (uint32_t i = 0; i < job->spec->demand_count; i++) {
        if (!can_ever_run(scheduler, job, job->spec->first_demand + i, NULL))
            continue;

        struct wait wait = slurm_explain_wait(&self->backfill, pending, i);
        bool has_looked = wait.reason && strcmp(wait.reason, "Resources") == 0;

        observer->wait(observer->context, &wait);
        if (with_candidates)
            slurm_explain_victims(&self->controller, pending->kind->shape, i, NULL,
                                  has_looked ? FATE_NOT_ENOUGH : FATE_NOT_OFFERED, observer);
    }
}

static void explain_victims(struct scheduler *scheduler, const struct decision *decision,
                            const struct observer *observer)
{
    const struct pending *pending = decision->job->queued;

    slurm_explain_victims(&((struct slurm *)scheduler)->controller, pending->kind->shape,
                          decision->demand - decision->job->spec->first_demand, decision->victims,
                          FATE_NOT_REACHED, observer);
}

static struct scheduler *create(struct cluster *cluster, struct acceleration *acceleration)
{
    const struct policy *settings = slurm_settings(cluster->scenario);
    struct slurm *self = memory_zeroed(1, sizeof *self);

    self->scheduler.requeue_delay_s = policy_number(settings, SLURM_REQUEUE_DELAY);
    controller_start(&self->controller, cluster, acceleration);
    main_pass_start(&self->main_pass, &self->controller);
    backfill_start(&self->backfill, &self->controller);
    self->feasibility = feasibility_create(cluster);
    self->full_timer = (struct pass_timer){policy_number(settings, SLURM_INTERVAL), .last_s = -1};
    self->backfill_timer = (struct pass_timer){
        slurm_number_or(self->backfill.keys, BACKFILL_INTERVAL, 0), .last_s = -1};
    self->event_pass_s = NEVER_S;
    self->last_event_pass_s = -NEVER_S;
    return &self->scheduler;
}

static void destroy(struct scheduler *scheduler, struct record *record)
{
    struct slurm *self = (struct slurm *)scheduler;

    (void)record;
    backfill_end(&self->backfill);
    controller_end(&self->controller);
    free(self->feasibility);
    free(self->victims.items);
    footprint_free(&self->footprint);
    free(self->running_jobs.items);
    free(self);
}

static const char *const rule_names[] = {
    [PREEMPT_BY_QOS] = "qos", [PREEMPT_BY_PARTITION] = "partition_prio"};

const struct scheduler_ops slurm_scheduler = {
    .spec = {.name = "slurm",
             .sentence = "Slurm's scheduler: one queue by priority, limits, backfill and "
                         "preemption by QOS or partition.",
             POLICY_PARAMS(slurm_params)},
    .quota_spec = &slurm_account_spec,
    .honours = &slurm_honoured_keys,
    .default_pools = slurm_default_pools,
    .usable_nodes = slurm_usable_nodes,
    .complete_spec = slurm_complete_spec,
    .validate = slurm_validate,
    .quotas_are_accounts = true,
    .rule_names = rule_names,
    .rule_name_count = COUNT_OF(rule_names),
    .create = create,
    .destroy = destroy,
    .can_ever_run = can_ever_run,
    .job_queued = job_queued,
    .job_dequeued = job_dequeued,
    .allocation_changed = allocation_changed,
    .capacity_changed = capacity_changed,
    .decide = decide,
    .next_wake_s = next_wake_s,
    .explain_wait = explain_wait,
    .explain_victims = explain_victims,
};

/* quotasim's own scheduler, with PAI's queues and preemption rules. docs/scheduling.md states its
 * rules, and the function `schedule` below is one pass over them.
 */
#include "base/prefetch.h"
#include "policy/scheduler/native/audit.h"
#include "policy/scheduler/native/newcomers.h"
#include "policy/scheduler/native/offers.h"
#include "policy/scheduler/native/reasons.h"

enum { VICTIM_ORDER, REQUEUE_DELAY, INTERVAL };

static const char *const victim_orders[] = {
    [VICTIM_YOUNGEST] = "youngest", [VICTIM_LEAST_LOST] = "least_lost", [VICTIM_IDLEST] = "idlest"};

static const struct param_spec params[] = {
    [VICTIM_ORDER] = {"victim_order", PARAM_KEYWORD, VICTIM_YOUNGEST, PARAM_WORDS(victim_orders),
                      .help = "Which job of a priority is evicted first."},
    [REQUEUE_DELAY] = {"requeue_delay", PARAM_DURATION, 1, .min = 1,
                       .help = "How long an evicted job stays out of its queue.",
                       .role = PARAM_IS_FACT},
    [INTERVAL] = {"interval", PARAM_DURATION, 1, .min = 1,
                  .help = "Jobs start only at multiples of this.", .role = PARAM_IS_FACT,
                  .tries = "[1s, 10s, 30s, 1m, 5m]"},
};

struct native {
    struct scheduler scheduler;
    enum victim_order victim_order;
    int64_t interval_s;
    struct cluster *cluster;
    struct acceleration *acceleration;
    struct policies policies;
    struct accel *accel; /* NULL for the plain pass */
    struct audit *audit; /* NULL unless the accelerators are checked */
    struct enqueuer enqueuer;
    struct newcomers newcomers;
    struct offers offers;
    struct victim_search search;
    struct queue_entry *chosen; /* by the last pass */

    bool needs_pass;        /* something has changed since the last pass that started nothing */
    int64_t policies_due_s; /* when time alone next changes a policy's answer */
};

/* One pass: find the best-ranked offer that can start. Its victims are left in `search`. */
static bool schedule(struct native *self, struct offer *offer)
{
    /* 1. Leave out of their queues the jobs that would pass a limit. */
    if (self->policies.has_leave_outs)
        enqueuer_apply_limits(&self->enqueuer);
    /* 2. List the jobs that the queues offer, and rank them. */
    offers_open(&self->offers);
    /* 3. Take the first that fits or finds victims, and that no queue or limit holds back. */
    while (offers_next(&self->offers, offer)) {
        struct verdict verdict = offer_verdict(&self->policies, &self->search, offer, NULL);

        if (verdict.kind == VERDICT_STARTS) {
            /* 4. Choose its victims again, in the scenario's victim order. */
            victims_reorder(&self->search, self->victim_order);
            return true;
        }
        offers_note_refusal(&self->offers, offer, verdict);
    }
    return false;
}

/* A victim that started in this very second has done no work, so its start is taken back. */
static void make_decision(struct native *self, struct decision *decision)
{
    struct victims *victims = &self->search.chosen;
    const struct instances *limits = &self->policies.limits;

    for (size_t i = 0; i < victims->count; i++)
        victims->items[i].is_undone =
            victims->items[i].allocation->attempt.start_s == self->cluster->now_s;
    for (size_t i = 0; i < limits->count; i++)
        if (limit_ops_of(limits->items[i])->job_chosen)
            limit_ops_of(limits->items[i])->job_chosen(limits->items[i], decision->job, victims);
    decision->victims = victims;
}

static void follow_the_clock(struct native *self)
{
    if (enqueuer_next_move_s(&self->enqueuer) <= self->cluster->now_s) {
        enqueuer_move_due(&self->enqueuer);
        self->needs_pass = true;
    }
    if (self->policies_due_s <= self->cluster->now_s) {
        self->policies_due_s = NEVER_S;
        self->needs_pass = true;
        if (self->accel)
            accel_time_changed(self->accel);
    }
}

/* `direct` is the job that would have started directly if there were no audit, or NULL. */
OUT_OF_LINE static bool decide_by_pass(struct native *self, const struct job_state *direct,
                                       struct decision *decision)
{
    struct offer offer;

    self->needs_pass = schedule(self, &offer);
    if (self->audit)
        audit_pass(self->audit, self->needs_pass ? &offer : NULL, &self->search.chosen, direct);
    if (!self->needs_pass)
        return false;
    self->chosen = offer.entry;
    *decision = (struct decision){
        .job = offer.entry->job, .demand = offer.entry->demand, .is_spot = offer.key->is_spot};
    make_decision(self, decision);
    return true;
}

static bool decide(struct scheduler *scheduler, struct decision *decision)
{
    struct native *self = (struct native *)scheduler;

    if (self->newcomers.count == 0 && self->policies.scheduling.waiting->entry_count == 0)
        return false;
    follow_the_clock(self);

    bool is_due = self->interval_s == 1 || self->cluster->now_s % self->interval_s == 0;
    struct job_state *job =
        is_due && self->newcomers.count > 0 ? newcomers_choose(&self->newcomers) : NULL;
    if (job && !self->audit) {
        *decision = (struct decision){.job = job, .demand = job->first_demand};
        self->search.chosen.count = 0;
        self->acceleration->fired[ACCEL_DIRECT_START]++;
        make_decision(self, decision);
        return true;
    }
    newcomers_enqueue(&self->newcomers);
    if (!is_due && self->policies.has_leave_outs) /* so that the limits know whom they hold back */
        enqueuer_apply_limits(&self->enqueuer);
    return is_due && decide_by_pass(self, job, decision);
}

static int64_t next_pass_s(const struct native *self)
{
    return (self->cluster->now_s / self->interval_s + 1) * self->interval_s;
}

static int64_t next_wake_s(struct scheduler *scheduler)
{
    struct native *self = (struct native *)scheduler;

    if (self->policies.timed.count > 0)
        self->policies_due_s = min64(self->policies_due_s, policies_next_change_s(&self->policies));
    if (self->policies.scheduling.waiting->entry_count == 0)
        return NEVER_S;
    return min64(min64(self->policies_due_s, enqueuer_next_move_s(&self->enqueuer)),
                 self->needs_pass ? next_pass_s(self) : NEVER_S);
}

static bool can_ever_run(struct scheduler *scheduler, const struct job_state *job, uint32_t demand,
                         struct rejection *why)
{
    const struct enqueuer *enqueuer = &((struct native *)scheduler)->enqueuer;

    return enqueuer->demands[demand].allows_spot || enqueuer_may_queue(enqueuer, job, demand, why);
}

static bool is_spot_only(struct scheduler *scheduler, const struct job_state *job, uint32_t demand)
{
    return !enqueuer_may_queue(&((struct native *)scheduler)->enqueuer, job, demand, NULL);
}

static void prefetch_demand(const struct scheduler *scheduler, uint32_t demand)
{
    prefetch(&((const struct native *)scheduler)->enqueuer.demands[demand],
             sizeof(struct demand_note));
}

static void job_queued(struct scheduler *scheduler, struct job_state *job)
{
    struct native *self = (struct native *)scheduler;

    self->needs_pass = true;
    newcomers_add(&self->newcomers, job);
}

static void job_dequeued(struct scheduler *scheduler, struct job_state *job)
{
    struct native *self = (struct native *)scheduler;

    self->needs_pass = true;
    newcomers_remove(&self->newcomers, job);
}

static void allocation_changed(struct scheduler *scheduler, struct allocation *allocation)
{
    struct native *self = (struct native *)scheduler;

    self->needs_pass = true;
    policies_allocation_changed(&self->policies, allocation);
    if (self->accel)
        accel_allocation_changed(self->accel, allocation);
}

static void capacity_changed(struct scheduler *scheduler, const struct change *change)
{
    struct native *self = (struct native *)scheduler;

    self->needs_pass = true;
    policies_capacity_changed(&self->policies, change);
    if (self->accel)
        accel_capacity_changed(self->accel, change);
}

/* Where a job has both kinds of entry for a pool, the ordinary one gives the reason. */
static void explain_wait(struct scheduler *scheduler, const struct job_state *job,
                         bool with_candidates, const struct observer *observer)
{
    struct native *self = (struct native *)scheduler;
    uint32_t told = NO_ID;

    for (struct queue_entry *entry = job_entries(job); entry; entry = entry->next) {
        if (entry->demand == told)
            continue;
        told = entry->demand;

        struct wait wait = reasons_for_wait(&self->policies, &self->search, entry);
        wait.at_s = self->cluster->now_s;
        if (wait.kind == WAIT_INTERVAL) {
            wait.until_s = next_pass_s(self);
            wait.interval_s = self->interval_s;
        }
        observer->wait(observer->context, &wait);
        if (with_candidates)
            reasons_for_victims(&self->policies, entry,
                                !wait.is_spot && wait.kind >= WAIT_QUOTA_FULL, self->victim_order,
                                observer);
    }
}

static void explain_victims(struct scheduler *scheduler, const struct decision *decision,
                            const struct observer *observer)
{
    const struct native *self = (struct native *)scheduler;

    (void)decision;
    reasons_for_victims(&self->policies, self->chosen, true, self->victim_order, observer);
}

static struct scheduler *create(struct cluster *cluster, struct acceleration *acceleration)
{
    const struct policy *settings = &cluster->scenario->scheduler.items[0];
    struct native *self = memory_zeroed(1, sizeof *self);
    struct policies *policies = &self->policies;

    self->scheduler.requeue_delay_s = policy_number(settings, REQUEUE_DELAY);
    self->victim_order = (enum victim_order)policy_number(settings, VICTIM_ORDER);
    self->interval_s = policy_number(settings, INTERVAL);
    self->cluster = cluster;
    self->acceleration = acceleration;
    self->policies_due_s = NEVER_S;
    policies_start(policies, cluster);
    if (acceleration->mode != ACCEL_OFF)
        self->accel = accel_create(&policies->scheduling, acceleration, policies->has_hold_backs);
    if (acceleration->mode == ACCEL_CHECK)
        self->audit = audit_create(policies, self->accel, acceleration, self->victim_order);
    self->enqueuer = enqueuer_make(policies, self->accel);
    self->newcomers.enqueuer = &self->enqueuer;
    if (self->accel && !policies->has_hold_backs && !policies->has_leave_outs)
        self->newcomers.most = MOST_NEWCOMERS;
    self->offers =
        (struct offers){.policies = policies, .accel = self->accel, .acceleration = acceleration};
    self->search =
        (struct victim_search){.scheduling = &policies->scheduling, .accel = self->accel};
    return &self->scheduler;
}

static void destroy(struct scheduler *scheduler, struct record *record)
{
    struct native *self = (struct native *)scheduler;

    victim_search_free(&self->search);
    free(self->offers.heap.items);
    enqueuer_free(&self->enqueuer);
    audit_destroy(self->audit);
    accel_destroy(self->accel);
    policies_end(&self->policies, record);
    free(self);
}

const struct scheduler_ops native_scheduler = {
    .spec = {.name = "native",
             .sentence = "quotasim's own scheduler, with PAI's queues and preemption rules.",
             POLICY_PARAMS(params)},
    .uses_registered_policies = true,
    .rule_names = (const char *const[]){"spot"},
    .rule_name_count = 1,
    .create = create,
    .destroy = destroy,
    .can_ever_run = can_ever_run,
    .is_spot_only = is_spot_only,
    .prefetch_demand = prefetch_demand,
    .job_queued = job_queued,
    .job_dequeued = job_dequeued,
    .allocation_changed = allocation_changed,
    .capacity_changed = capacity_changed,
    .decide = decide,
    .next_wake_s = next_wake_s,
    .explain_wait = explain_wait,
    .explain_victims = explain_victims,
};

#include "policy/scheduler/native/enqueue.h"

#include <string.h>

#include "policy/feasibility.h"

/* The ids of lists of pools. Jobs that ask for the same in the same pools can share a class. */
static uint32_t pool_list_of(const struct cluster *cluster, const struct job_spec *spec,
                             struct intern *lists)
{
    if (spec->demand_count == 1)
        return 0;
    return 1 + intern_add(lists, &cluster->shape_of_demand[spec->first_demand],
                          spec->demand_count * sizeof *cluster->shape_of_demand);
}

static void note_spec(struct enqueuer *self, const struct job_spec *spec, struct intern *lists)
{
    const struct cluster *cluster = self->policies->scheduling.cluster;
    uint32_t pool_list = pool_list_of(cluster, spec, lists);

    for (uint32_t d = spec->first_demand; d < spec_demand_end(spec); d++) {
        self->demands[d] = (struct demand_note){
            .key = job_key_of_demand(cluster, spec, d),
            .ordinary_until_s = feasible_as_ordinary_until_s(&self->feasibility[d], spec),
            .allows_spot = feasible_as_spot(&self->feasibility[d], spec),
        };
        self->demands[d].key.pool_list = pool_list;
    }
}

struct enqueuer enqueuer_make(struct policies *policies, struct accel *accel)
{
    const struct scenario *scenario = policies->scheduling.cluster->scenario;
    struct enqueuer self = {.policies = policies,
                            .accel = accel,
                            .feasibility = feasibility_create(policies->scheduling.cluster),
                            .demands = memory_zeroed(scenario->demand_count, sizeof *self.demands)};
    struct intern lists = {0};

    for (uint32_t s = 0; s < scenario->spec_count; s++)
        note_spec(&self, &scenario->specs[s], &lists);
    intern_free(&lists);
    return self;
}

void enqueuer_free(struct enqueuer *self)
{
    free(self->feasibility);
    free(self->demands);
    free(self->moves.items);
}

bool enqueuer_may_queue(const struct enqueuer *self, const struct job_state *job, uint32_t demand,
                        struct rejection *why)
{
    const struct instances *limits = &self->policies->limits;

    if (job->input->submit_s >= self->demands[demand].ordinary_until_s) {
        if (why) {
            why->quota = self->feasibility[demand].quota;
            why->limit_mgpus = self->feasibility[demand].limit_mgpus;
            why->cause = self->feasibility[demand].cause;
        }
        return false;
    }
    for (size_t i = 0; i < limits->count; i++)
        if (limit_ops_of(limits->items[i])->can_ever_run &&
            !limit_ops_of(limits->items[i])->can_ever_run(limits->items[i], job, demand, why))
            return false;
    return true;
}

struct queue_place enqueuer_describe(const struct enqueuer *self, const struct job_state *job,
                                     uint32_t demand)
{
    struct queue_place place = {.key = self->demands[demand].key, .until_s = NEVER_S};
    const struct instances *describers = &self->policies->describers;
    struct policy_instance *queue =
        self->policies->scheduling.waiting->queues[place.key.quota->id].policy;

    if (queue->hooks->describe)
        queue->hooks->describe(queue, job, &place);
    for (size_t i = 0; i < describers->count; i++)
        describers->items[i]->hooks->describe(describers->items[i], job, &place);
    return place;
}

static struct equivalence_class *class_of(struct enqueuer *self, uint32_t demand,
                                          const struct job_key *key)
{
    struct equivalence_class **last = &self->demands[demand].last_class;

    if (!*last || memcmp(&(*last)->key, key, sizeof *key) != 0)
        *last = waiting_class(self->policies->scheduling.waiting, key);
    return *last;
}

static void note_class_changed(struct enqueuer *self, const struct equivalence_class *job_class)
{
    const struct instances *limits = &self->policies->limits;

    for (size_t i = 0; i < limits->count && !job_class->key.is_spot; i++)
        if (limit_ops_of(limits->items[i])->class_changed)
            limit_ops_of(limits->items[i])->class_changed(limits->items[i], job_class);
    if (self->accel)
        accel_queue_changed(self->accel, job_class->key.quota->pool);
}

static void add_entry(struct enqueuer *self, struct job_state *job, uint32_t demand,
                      const struct queue_place *place)
{
    struct waiting *waiting = self->policies->scheduling.waiting;
    struct equivalence_class *job_class = class_of(self, demand, &place->key);

    if (self->policies->has_leave_outs && !job_class->entries.root)
        waiting_set_left_out(waiting, job_class,
                             policies_leave_out(self->policies, job_class, NULL));
    waiting_add(waiting, job_class, job, demand, place);
    note_class_changed(self, job_class);
}

/* A spot offer ranks by the priority that the job has in its queues, if it stands in any. */
static void add_spot_entry(struct enqueuer *self, struct job_state *job, uint32_t demand,
                           uint8_t queue_priority)
{
    const struct job_key *key = &self->demands[demand].key;
    struct queue_place place = {.key = {.quota = key->quota->pool->root,
                                        .demand = key->demand,
                                        .mgpus = key->mgpus,
                                        .priority = key->priority,
                                        .queue_priority = queue_priority,
                                        .is_spot = true},
                                .until_s = NEVER_S};

    add_entry(self, job, demand, &place);
}

static uint8_t queue_priority_of(const struct enqueuer *self, const struct job_state *job)
{
    for (uint32_t d = job->first_demand; d < spec_demand_end(job->spec); d++)
        if (enqueuer_may_queue(self, job, d, NULL))
            return enqueuer_describe(self, job, d).key.queue_priority;
    return job->spec->priority;
}

void enqueuer_add(struct enqueuer *self, struct job_state *job)
{
    uint8_t spot_priority = job->spec->spot == SPOT_NEVER ? 0 : queue_priority_of(self, job);
    int64_t until_s = NEVER_S;

    for (uint32_t d = spec_demand_end(job->spec); d-- > job->first_demand;) {
        if (self->demands[d].allows_spot)
            add_spot_entry(self, job, d, spot_priority);
        if (enqueuer_may_queue(self, job, d, NULL)) {
            struct queue_place place = enqueuer_describe(self, job, d);

            add_entry(self, job, d, &place);
            until_s = min64(until_s, place.until_s);
        }
    }
    job_entries(job)->until_s = until_s;
    if (until_s != NEVER_S)
        heap_push(&self->moves, until_s, job->id);
}

void enqueuer_remove(struct enqueuer *self, struct job_state *job)
{
    while (job_entries(job))
        note_class_changed(self, waiting_remove(self->policies->scheduling.waiting, job));
}

/* A move is never cancelled, so each is checked against the job when it comes due. */
void enqueuer_move_due(struct enqueuer *self)
{
    const struct cluster *cluster = self->policies->scheduling.cluster;

    while (enqueuer_next_move_s(self) <= cluster->now_s) {
        struct heap_item move = heap_pop(&self->moves);
        struct job_state *job = cluster->jobs[move.value];

        if (job && job_entries(job) && job_entries(job)->until_s == move.key) {
            enqueuer_remove(self, job);
            enqueuer_add(self, job);
        }
    }
}

int64_t enqueuer_next_move_s(const struct enqueuer *self)
{
    return self->moves.count > 0 ? self->moves.items[0].key : NEVER_S;
}

static void apply_limits_to(struct enqueuer *self, struct equivalence_class *job_class)
{
    if (job_class->entries.root)
        waiting_set_left_out(self->policies->scheduling.waiting, job_class,
                             policies_leave_out(self->policies, job_class, NULL));
}

void enqueuer_apply_limits(struct enqueuer *self)
{
    const struct waiting *waiting = self->policies->scheduling.waiting;
    const struct instances *limits = &self->policies->limits;
    bool asks_all = !self->accel;

    for (size_t i = 0; i < limits->count; i++) {
        const struct limit_ops *ops = limit_ops_of(limits->items[i]);

        asks_all |= ops->leaves_out && !ops->next_changed_class;
        for (struct equivalence_class *job_class;
             ops->next_changed_class && (job_class = ops->next_changed_class(limits->items[i]));)
            apply_limits_to(self, job_class);
    }
    for (size_t id = 0; asks_all && id < waiting->classes.count; id++)
        apply_limits_to(self, waiting->classes.items[id]);
}

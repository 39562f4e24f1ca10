#include "policy/scheduler/native/newcomers.h"

void newcomers_enqueue(struct newcomers *self)
{
    for (size_t i = 0; i < self->count; i++)
        enqueuer_add(self->enqueuer, self->jobs[i]);
    self->count = 0;
}

/* In an ordered queue, a new job can change which of the older ones are offered. */
static bool has_ordered_entries(const struct newcomers *self, const struct job_state *job)
{
    const struct waiting *waiting = self->enqueuer->policies->scheduling.waiting;

    return waiting->entry_count > 0 &&
           waiting->queues[self->enqueuer->demands[job->first_demand].key.quota->id].classes.root;
}

void newcomers_add(struct newcomers *self, struct job_state *job)
{
    if (self->count < self->most && job->spec->demand_count == 1 &&
        !has_ordered_entries(self, job) &&
        enqueuer_may_queue(self->enqueuer, job, job->first_demand, NULL)) {
        self->jobs[self->count++] = job;
        return;
    }
    newcomers_enqueue(self);
    enqueuer_add(self->enqueuer, job);
}

void newcomers_remove(struct newcomers *self, struct job_state *job)
{
    size_t at = 0;

    if (job_entries(job)) {
        enqueuer_remove(self->enqueuer, job);
        return;
    }
    while (self->jobs[at] != job)
        at++;
    self->jobs[at] = self->jobs[--self->count];
}

/* Fill in where a job would stand, and return the offer that it would make from there. */
static struct offer offer_of_job(const struct newcomers *self, const struct job_state *job,
                                 struct queue_place *place)
{
    const struct waiting *waiting = self->enqueuer->policies->scheduling.waiting;

    *place = enqueuer_describe(self->enqueuer, job, job->first_demand);
    return offer_of_key(&waiting->queues[place->key.quota->id], &place->key,
                        fixed_rank_of(&place->key, job->id, 0));
}

/* The best-ranked of them, or NULL if another comes before it in an ordered queue. */
OUT_OF_LINE static struct job_state *best_of_several(const struct newcomers *self)
{
    const struct scheduling *scheduling = &self->enqueuer->policies->scheduling;
    struct queue_place places[MOST_NEWCOMERS];
    struct offer best_offer = offer_of_job(self, self->jobs[0], &places[0]);
    size_t best = 0, count = self->count;

    for (size_t i = 1; i < count; i++) {
        struct offer offer = offer_of_job(self, self->jobs[i], &places[i]);

        if (offers_compare(scheduling, &offer, &best_offer) < 0) {
            best_offer = offer;
            best = i;
        }
    }

    const struct quota_state *quota = places[best].key.quota;
    uint64_t best_place = place_in_queue(&places[best], self->jobs[best]);
    for (size_t i = 0; scheduling->waiting->queues[quota->id].is_ordered && i < count; i++)
        if (places[i].key.quota == quota && place_in_queue(&places[i], self->jobs[i]) < best_place)
            return NULL;
    return self->jobs[best];
}

struct job_state *newcomers_choose(const struct newcomers *self)
{
    const struct waiting *waiting = self->enqueuer->policies->scheduling.waiting;
    struct job_state *job = self->count == 1 ? self->jobs[0] : best_of_several(self);

    if (!job || !fit_now(&self->enqueuer->demands[job->first_demand].key))
        return NULL;
    return waiting->entry_count == 0 || accel_nothing_can_start(self->enqueuer->accel) ? job : NULL;
}

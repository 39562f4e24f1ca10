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

/* The best-ranked of them, or NULL if another comes before it in an ordered queue. */
OUT_OF_LINE static struct job_state *best_of_several(const struct newcomers *self)
{
    const struct scheduling *scheduling = &self->enqueuer->policies->scheduling;
    struct queue_place places[MOST_NEWCOMERS];
    struct offer best_offer = {0};
    size_t best = 0;

    for (size_t i = 0; i < self->count; i++) {
        const struct job_state *job = self->jobs[i];

        places[i] = enqueuer_describe(self->enqueuer, job, job->first_demand);

        struct offer offer =
            offer_of_key(&scheduling->waiting->queues[places[i].key.quota->id], &places[i].key,
                         fixed_rank_of(&places[i].key, job->id, 0));
        if (i == 0 || offers_compare(scheduling, &offer, &best_offer) < 0) {
            best_offer = offer;
            best = i;
        }
    }
    for (size_t i = 0;
         scheduling->waiting->queues[best_offer.key->quota->id].is_ordered && i < self->count; i++)
        if (places[i].key.quota == best_offer.key->quota &&
            place_in_queue(&places[i], self->jobs[i]) <
                place_in_queue(&places[best], self->jobs[best]))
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

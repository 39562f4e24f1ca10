#include "policy/order.h"

#include "policy/fit.h"
#include "policy/queue_ops.h"

static const struct order_ops *order_of(const struct scheduling *scheduling)
{
    return (const struct order_ops *)scheduling->order->settings->spec;
}

struct offer offer_of_key(const struct queue *queue, const struct job_key *key, int64_t fixed_rank)
{
    struct offer offer = {
        .key = key, .borrowed_levels = fit_borrowed_levels(key), .fixed_rank = fixed_rank};

    if (queue->ops && queue->ops->rank_term)
        offer.queue_term = queue->ops->rank_term(queue->policy, key);
    return offer;
}

struct offer offer_of_entry(struct queue_entry *entry)
{
    struct offer offer =
        offer_of_key(entry->job_class->queue, &entry->job_class->key, entry_fixed_rank(entry));

    offer.entry = entry;
    return offer;
}

int offers_compare(const struct scheduling *scheduling, const struct offer *a,
                   const struct offer *b)
{
    if (a->key->is_spot != b->key->is_spot)
        return a->key->is_spot ? 1 : -1;
    if (a->key->is_spot)
        return offers_compare_by_priority(a, b);
    return order_of(scheduling)->compare(scheduling->order, a, b);
}

int64_t offer_horizon(const struct scheduling *scheduling, const struct offer *offer)
{
    if (offer->key->is_spot || !order_of(scheduling)->horizon)
        return NO_HORIZON;
    return order_of(scheduling)->horizon(scheduling->order, offer);
}

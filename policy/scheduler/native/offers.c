#include "policy/scheduler/native/offers.h"

#include "policy/foresight.h"

static bool ranks_before(const struct offers *offers, const struct offer *a, const struct offer *b)
{
    return offers_compare(&offers->policies->scheduling, a, b) < 0;
}

static void push(struct offers *offers, struct offer offer)
{
    size_t at = offers->heap.count;

    vec_push(&offers->heap, offer);
    for (; at > 0 && ranks_before(offers, &offer, &offers->heap.items[(at - 1) / 2]);
         at = (at - 1) / 2)
        offers->heap.items[at] = offers->heap.items[(at - 1) / 2];
    offers->heap.items[at] = offer;
}

static struct offer pop(struct offers *offers)
{
    struct offer *items = offers->heap.items;
    struct offer best = items[0], last = items[--offers->heap.count];
    size_t count = offers->heap.count, at = 0;

    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && ranks_before(offers, &items[child + 1], &items[child]);
        if (!ranks_before(offers, &items[child], &last))
            break;
        items[at] = items[child];
    }
    items[at] = last;
    return best;
}

static void push_all_offered(struct offers *offers, const struct equivalence_class *job_class)
{
    for (struct queue_entry *entry = class_first(job_class); entry && entry_is_offered(entry);
         entry = entry_next_in_class(entry))
        push(offers, offer_of_entry(entry));
}

void offers_open(struct offers *offers)
{
    const struct waiting *waiting = offers->policies->scheduling.waiting;

    offers->heap.count = 0;
    if (offers->accel) {
        accel_open_pass(offers->accel);
        return;
    }
    for (size_t id = 0; id < waiting->classes.count; id++)
        push_all_offered(offers, waiting->classes.items[id]);
}

/* Many offers that fit may be held back to keep room for one waiting job. It is quicker to find
 * that out than to rank them.
 */
static void push_unless_held_back(struct offers *offers, struct queue_entry *entry)
{
    static const struct victims nobody;
    struct offer offer = offer_of_entry(entry);
    struct verdict verdict = {VERDICT_HELD_BACK, NEVER_S};

    if (offers->policies->has_hold_backs &&
        accel_class_is_known_to_fit(offers->accel, entry->job_class))
        verdict.end_s = policies_hold_back(offers->policies, &offer, &nobody, NULL);
    if (verdict.end_s == NEVER_S) {
        push(offers, offer);
        return;
    }
    offers->acceleration->fired[ACCEL_HELD_BACK]++;
    offers_note_refusal(offers, &offer, verdict);
}

/* Take from the accelerators every class that might rank before the best offer so far. */
static void take_from_accel(struct offers *offers)
{
    while (offers->accel) {
        int64_t horizon = offers->heap.count > 0
                              ? offer_horizon(&offers->policies->scheduling, &offers->heap.items[0])
                              : NO_HORIZON;
        const struct equivalence_class *job_class = accel_next_class(offers->accel, horizon);

        if (!job_class)
            return;
        if (accel_class_is_bounded(offers->accel, job_class))
            push_unless_held_back(offers, class_first(job_class));
        else
            push_all_offered(offers, job_class);
    }
}

bool offers_next(struct offers *offers, struct offer *offer)
{
    for (take_from_accel(offers); offers->heap.count > 0; take_from_accel(offers)) {
        *offer = pop(offers);
        if (!offers->accel || !accel_class_is_known_to_fail(offers->accel, offer->entry->job_class))
            return true;
    }
    if (offers->accel)
        accel_nothing_started(offers->accel);
    return false;
}

/* Add the first job of a class, from `entry` on, to which a verdict on an earlier job might not
 * apply.
 */
static void push_first_that_may_differ(struct offers *offers, struct queue_entry *entry,
                                       struct verdict verdict)
{
    if (entry && verdict.kind == VERDICT_HELD_BACK)
        entry = foresight_first_ending_by(entry, offers->policies->scheduling.cluster->now_s,
                                          verdict.end_s);
    if (entry && entry_is_offered(entry))
        push(offers, offer_of_entry(entry));
}

static void push_rest_of_group(struct offers *offers, const struct equivalence_class *job_class,
                               struct verdict verdict)
{
    int64_t greatest_end = INT64_MAX;

    if (verdict.kind == VERDICT_HELD_BACK && job_class->key.end_kind != END_UNKNOWN)
        greatest_end = class_greatest_end(job_class, offers->policies->scheduling.cluster->now_s,
                                          verdict.end_s);
    while ((job_class = accel_next_in_group(offers->accel, job_class, greatest_end)))
        push_first_that_may_differ(offers, class_first(job_class), verdict);
}

void offers_note_refusal(struct offers *offers, const struct offer *offer, struct verdict verdict)
{
    const struct equivalence_class *job_class = offer->entry->job_class;

    if (!offers->accel || !accel_class_is_bounded(offers->accel, job_class))
        return;
    if (verdict.kind == VERDICT_NO_ROOM || verdict.kind == VERDICT_AWAITS_HANDOVER) {
        accel_class_has_no_room(offers->accel, job_class);
        offers->acceleration->fired[ACCEL_EQUIVALENCE] +=
            job_class->entries.first != job_class->entries.last;
        return;
    }
    /* The next job of the class may still start here: it may end sooner, or its queue may not offer
     * it in the other pool. */
    if (job_class->queue->is_ordered || offers->policies->has_hold_backs)
        push_first_that_may_differ(offers, entry_next_in_class(offer->entry), verdict);
    if (accel_leads_group(offers->accel, offer->entry))
        push_rest_of_group(offers, job_class, verdict);
}

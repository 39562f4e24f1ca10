#include "policy/scheduler/kueue/skip.h"

#include "policy/scheduler/accel_check.h"
#include "policy/scheduler/kueue/bound.h"
#include "policy/scheduler/kueue/plan.h"

/* A strict queue offers the same head in every cycle. */
static size_t count_offered(const struct cluster_queue *queue)
{
    return queue->policy.is_strict ? 1 : queue_ready_count(queue);
}

/* Count a queue's next shapes that are sure to fail, up to one more than `least`, or give SIZE_MAX
 * if all are. A failed scan clears a bookmark, so nothing is skipped in a queue that has one.
 *
 * The closer and slower test is used where it could let more cycles be skipped. In the cycle after
 * those, it is used only for a head that may be left out, and whose queue has no `cohort_note`,
 * since the quick test is loose there.
 */
static size_t count_hopeless(struct kueue_bound *bound, struct cluster_queue *queue, size_t least)
{
    size_t first = queue->inadmissible_count, at = first, offered = count_offered(queue);
    size_t end = first + (offered <= least ? offered : least + 1);

    if (queue->bookmark_count > 0)
        return 0;
    while (
        (at = bound_find_chance(bound, queue, at, end)) < end &&
        (at - first < least || (!queue->cohort_note && queue->policy.within_cohort == REACH_ANY)) &&
        bound_rules_out_shape(bound, queue->slots.items[at].shape))
        at++;
    return at - first == offered ? SIZE_MAX : at - first;
}

size_t skip_count_cycles(const struct kueue_cache *cache)
{
    size_t least = SIZE_MAX, longest = 1;

    for (size_t i = 0; i < cache->ready_queues.count; i++) {
        struct cluster_queue *queue = cache->ready_queues.items[i];

        queue->hopeless_count = count_hopeless(cache->bound, queue, least);
        least = queue->hopeless_count < least ? queue->hopeless_count : least;
        longest = count_offered(queue) > longest ? count_offered(queue) : longest;
    }
    return least < longest ? least : longest - 1;
}

/* Under ACCEL_CHECK, the bound stops no search, so this is the plain test. */
static void check_that_they_fail(struct target_search *search, const struct cluster_queue *queue,
                                 size_t count)
{
    for (size_t at = 0; at < count && at < count_offered(queue); at++) {
        const struct job_shape *shape = queue->slots.items[queue->inadmissible_count + at].shape;
        const struct pending_job *head = shape_head(shape);
        struct flavor_plan plan =
            plan_job(search, head, shape->options, shape->options + shape->option_count);

        accel_check(search->cache->acceleration, search->cache->cluster,
                    plan.rank.mode <= MODE_BLOCKED && search->targets.count == 0, head->job,
                    "could have had quota, but was filtered out");
    }
}

/* Does the queue still have a head after so many cycles? */
static bool has_head(const struct cluster_queue *queue, size_t cycles)
{
    return queue->policy.is_strict | (queue_ready_count(queue) > cycles);
}

/* Is that head sure to fail, and to hold no quota? */
static bool fails_idly(const struct cluster_queue *queue, size_t cycles)
{
    return (queue->policy.within_cohort == REACH_ANY) & (queue->hopeless_count > cycles);
}

/* Under fair sharing, a head that fails still has a part in the order of the others. So it is left
 * out only if there is at most one other.
 */
static bool may_leave_heads_out(const struct kueue_cache *cache, size_t cycles)
{
    size_t others = 0;

    for (size_t i = 0; cache->settings.is_fair && i < cache->ready_queues.count && others < 2; i++)
        others += has_head(cache->ready_queues.items[i], cycles) &&
                  !fails_idly(cache->ready_queues.items[i], cycles);
    return others < 2;
}

bool skip_to_next_heads(struct target_search *search, size_t cycles, queue_list *offering)
{
    struct kueue_cache *cache = search->cache;
    bool may_leave_out = may_leave_heads_out(cache, cycles), has_set_aside = false;
    size_t count = 0, left_out = 0;

    vec_reserve(offering, cache->ready_queues.count);
    for (size_t i = 0; i < cache->ready_queues.count; i++) {
        struct cluster_queue *queue = cache->ready_queues.items[i];
        bool offers = has_head(queue, cycles);
        bool is_left_out = offers & may_leave_out & fails_idly(queue, cycles);
        size_t passed = offers ? cycles + is_left_out : queue_ready_count(queue);

        if (cache->acceleration->mode == ACCEL_CHECK)
            check_that_they_fail(search, queue, passed);
        queue->inadmissible_count += queue->policy.is_strict ? 0 : passed;
        has_set_aside |= is_left_out & !queue->policy.is_strict;
        left_out += is_left_out;
        offering->items[count] = queue;
        count += offers & !is_left_out;
    }
    offering->count = count;
    cache->cycle += (int64_t)cycles;
    cache->acceleration->fired[ACCEL_FIT_BOUND] += cycles;
    cache->acceleration->fired[ACCEL_INADMISSIBLE] += left_out;
    return has_set_aside;
}

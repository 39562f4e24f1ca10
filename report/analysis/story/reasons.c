#include "report/analysis/story/reasons.h"

/* A wait is reported step by step if it has no more than this many reasons. Otherwise the reasons
 * that recur, or differ only in detail, are joined.
 */
enum { MOST_DETAILED = 6 };

static int64_t length_s(const struct stretch *stretch)
{
    return stretch->to_s - stretch->wait.at_s;
}

static bool goes_with(const struct reason *reason, const struct wait *wait, bool in_detail)
{
    const struct wait *told = &reason->longest->wait;

    if (told->demand != wait->demand || !wait_has_same_reason(told, wait))
        return false;
    return !in_detail || (reason->span.to_s == wait->at_s && told->no_victims == wait->no_victims &&
                          (wait->kind != WAIT_BEHIND || told->head == wait->head));
}

static void add_stretch(struct reasons *reasons, size_t first, const struct stretch *stretch,
                        bool in_detail)
{
    for (size_t i = first; i < reasons->count; i++) {
        struct reason *reason = &reasons->items[i];

        if (!goes_with(reason, &stretch->wait, in_detail))
            continue;
        reason->has_varied |= !wait_says_the_same(&reason->longest->wait, &stretch->wait);
        reason->span.to_s = stretch->to_s;
        reason->total_s += length_s(stretch);
        if (length_s(stretch) > length_s(reason->longest))
            reason->longest = stretch;
        return;
    }
    vec_push(reasons, (struct reason){
                          stretch, {stretch->wait.at_s, stretch->to_s}, length_s(stretch), false});
}

static bool add_wait(struct reasons *reasons, const struct stretch *stretches, size_t count,
                     bool in_detail)
{
    size_t first = reasons->count;

    for (size_t i = 0; i < count; i++) {
        if (length_s(&stretches[i]) > 0)
            add_stretch(reasons, first, &stretches[i], in_detail);
        if (in_detail && reasons->count - first > MOST_DETAILED) {
            reasons->count = first;
            return false;
        }
    }
    return true;
}

struct reasons reasons_gather(const struct story *story)
{
    const struct stretch *stretches = story->stretches.items;
    struct reasons reasons = {0};

    for (size_t from = 0, to = 0; from < story->stretches.count; from = to) {
        while (to < story->stretches.count &&
               stretches[to].events_before == stretches[from].events_before)
            to++;
        if (!add_wait(&reasons, stretches + from, to - from, true))
            add_wait(&reasons, stretches + from, to - from, false);
    }
    return reasons;
}

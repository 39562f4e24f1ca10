#include "report/analysis/jobs/denials.h"

#include "report/analysis/common/scheduler_traits.h"

#define NAMED_QUOTAS 20

struct top most_denied_quotas(const struct record *record)
{
    const struct quota *quotas = record->scenario->quotas;
    struct top top = {.most = NAMED_QUOTAS};

    for (uint32_t id = 1; record_has_denied_time(record) && id < quotas[ROOT_QUOTA].end; id++) {
        gpu_time below = 0;

        for (uint32_t child = id + 1; child < quotas[id].end; child = quotas[child].end)
            below += record->denied[child];
        if (record->denied[id] > below)
            top_offer(&top, id, gpu_time_hours(record->denied[id]));
    }
    return top;
}

static int compare_held_back(const void *left, const void *right)
{
    const struct held_back *a = left, *b = right;

    if (a->asked != b->asked)
        return a->asked > b->asked ? -1 : 1;
    if (a->quota != b->quota)
        return a->quota < b->quota ? -1 : 1;
    if (a->limit != b->limit)
        return a->limit < b->limit ? -1 : 1;
    return (a->user > b->user) - (a->user < b->user);
}

struct held_back *held_back_in_order(const struct record *record)
{
    struct held_back *all = memory_zeroed(record->held_back.count, sizeof *all);

    for (size_t i = 0; i < record->held_back.count; i++)
        all[i] = record->held_back.items[i];
    if (record->held_back.count > 0)
        qsort(all, record->held_back.count, sizeof *all, compare_held_back);
    return all;
}

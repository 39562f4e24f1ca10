#include "input/capacity/events.h"

#include "input/capacity/kept.h"
#include "input/capacity/outages.h"
#include "input/capacity/resizes.h"
#include "input/capacity/targets.h"
#include "input/field.h"

/* A misspelt key is the likely cause, so look for one first. */
static bool refuse_event(const struct yaml *event, struct error *error)
{
    static const char *const keys[] = {"at",         "until",    "quota",     "gpus",
                                       "file",       "down",     "failures",  "reason",
                                       "incomplete", "degraded", TARGET_KEYS, SPELLING_KEYS};

    if (event->kind == YAML_MAP && !field_keys(event, keys, COUNT_OF(keys), error))
        return false;
    return field_error(error, event,
                       "this does not say what happens; give it quota and gpus, file, down, "
                       "incomplete, degraded or failures");
}

static bool read_event(struct load *load, const struct yaml *event, resize_list *resizes,
                       struct outage_plan *plan, struct error *error)
{
    if (yaml_get(event, "file"))
        return resizes_read_file(load, event, resizes, error);
    if (yaml_get(event, "quota"))
        return resizes_read(load, event, resizes, error);
    if (yaml_get(event, "failures"))
        return outages_read_failures(load, event, plan, error);
    for (enum outage_kind kind = 0; kind < OUTAGE_KIND_COUNT; kind++)
        if (yaml_get(event, outage_names[kind]))
            return outages_read(load, event, kind, plan, error);
    return refuse_event(event, error);
}

static void keep_outages(struct scenario *scenario, const struct outage_plan *plan)
{
    struct change_plan *changes = &scenario->changes;

    changes->outage_count = plan->outages.count;
    changes->outages = arena_copy(&scenario->arena, plan->outages.items, plan->outages.count,
                                  sizeof *changes->outages);
    changes->failure_count = plan->failures.count;
    changes->failures = arena_copy(&scenario->arena, plan->failures.items, plan->failures.count,
                                   sizeof *changes->failures);
}

/* `ends` goes by event: the number of resizes that had been written by the end of it. */
static bool check_kept(const struct scenario *scenario, struct yaml_items events,
                       const resize_list *written, const size_t *ends, struct error *error)
{
    struct kept_excess excess;
    uint32_t blamed = 0;

    if (written->count == 0 || kept_check(scenario, &excess, error))
        return true;
    for (uint32_t event = 0, i = 0; event < events.count; event++)
        for (; i < ends[event]; i++) {
            const struct resize *resize = &written->items[i];

            if (max64(resize->at_s, 0) == excess.cause->at_s &&
                resize->quota == excess.cause->quota && resize->pool == excess.cause->pool)
                blamed = event;
        }
    return field_failed(&events.items[blamed], error);
}

bool events_read(struct load *load, const struct yaml *node, struct error *error)
{
    struct yaml_items events = yaml_as_list(node);
    struct outage_plan plan = {0};
    resize_list resizes = {0};
    size_t *ends = memory_zeroed(events.count, sizeof *ends);
    bool ok = true;

    for (uint32_t i = 0; ok && i < events.count; i++) {
        ok = read_event(load, &events.items[i], &resizes, &plan, error);
        ends[i] = resizes.count;
    }
    if (ok) {
        resizes_settle(load, &resizes);
        keep_outages(load->scenario, &plan);
        ok = check_kept(load->scenario, events, &resizes, ends, error);
    }
    free(ends);
    free(resizes.items);
    free(plan.outages.items);
    free(plan.failures.items);
    return ok;
}

/* The moves that the descriptions of the queues and of the scheduler give. */
#include <string.h>

#include "policy/registry.h"
#include "policy/scheduler.h"
#include "study/moves/families.h"
#include "study/moves/param_values.h"

/* Does every quota there that has jobs of its own use this queue? */
static bool all_use(const struct move_maker *maker, uint32_t place, const struct policy_spec *queue)
{
    if (place != IN_EVERY_QUOTA)
        return !maker->quotas[place].priorities || maker->scenario->quotas[place].queue == queue;
    for (uint32_t id = 0; id < maker->scenario->quota_count; id++)
        if (!all_use(maker, id, queue))
            return false;
    return true;
}

void moves_of_queues(struct move_maker *maker, double promise)
{
    struct policy_specs queues = registry_list(POLICY_QUEUE);

    for (size_t i = 0; i < maker->place_count; i++) {
        uint32_t place = maker->places[i];

        for (size_t k = 0; k < queues.count; k++)
            if (!all_use(maker, place, queues.items[k]))
                maker_add(maker, place, promise,
                          maker_set(maker, place, "queue", queues.items[k]->name,
                                    "give %s the %s queue", maker_name(maker, place),
                                    queues.items[k]->name));
    }
}

/* Where the keys of one policy are in the scenario. */
struct key_location {
    uint32_t place;
    const char *path;  /* before the key */
    const char *title; /* the same in words: "the scheduler's" */
    double promise;
};

static void vary_policy(struct move_maker *maker, struct key_location location,
                        const struct policy_spec *spec, const struct param_value *values);

/* Setting a key of a group that is off also turns the group on. */
static void vary_parts(struct move_maker *maker, struct key_location location,
                       const struct param_spec *param, struct policy_list parts)
{
    location.path = arena_printf(maker->arena, "%s.%s", location.path, param->key);
    location.title = arena_printf(maker->arena, "%s %s", location.title, param->key);
    location.promise *= 0.6;
    if (param->type == PARAM_GROUP)
        vary_policy(maker, location, param->group, parts.count > 0 ? parts.items->values : NULL);
    for (uint32_t row = 0; param->type == PARAM_TABLE && row < parts.count; row++) {
        struct key_location own = location;

        own.path = arena_printf(maker->arena, "%s.%u", location.path, row);
        own.title = arena_printf(maker->arena, "%s %s", location.title, parts.items[row].name);
        vary_policy(maker, own, param->group, parts.items[row].values);
    }
}

/* With no `values`, each key has its default. */
static void vary_policy(struct move_maker *maker, struct key_location location,
                        const struct policy_spec *spec, const struct param_value *values)
{
    for (size_t i = 0; i < spec->param_count; i++) {
        const struct param_spec *param = &spec->params[i];
        struct param_value present =
            values ? values[i] : (struct param_value){.number = param->initial};
        struct value_list tries = param_values(maker, param, &present);
        const char *key = arena_printf(maker->arena, "%s.%s", location.path, param->key);

        for (size_t k = 0; k < tries.count; k++)
            maker_add(maker, location.place, location.promise,
                      maker_set(maker, location.place, key, tries.items[k], "set %s %s to %s",
                                location.title, param->key, tries.items[k]));
        if (param->group && (param->role == PARAM_IS_CHOICE ||
                             (param->role == PARAM_IS_FACT && maker->varies_facts)))
            vary_parts(maker, location, param, present.items);
    }
}

static bool is_unused_queue(const struct scenario *scenario, const struct policy_spec *spec)
{
    for (uint32_t id = 0; id < scenario->quota_count; id++)
        if (scenario->quotas[id].queue == spec)
            return false;
    return registry_find(POLICY_QUEUE, spec->name) == spec;
}

void moves_of_scheduler(struct move_maker *maker, double promise)
{
    const struct scenario *scenario = maker->scenario;
    const struct scheduler_ops *ops = scheduler_ops_of(scenario);

    for (uint32_t i = 0; i < scenario->scheduler.count; i++) {
        const struct policy *part = &scenario->scheduler.items[i];

        if (!is_unused_queue(scenario, part->spec))
            vary_policy(maker,
                        (struct key_location){AT_THE_TOP, "scheduler", "the scheduler's", promise},
                        part->spec, part->values);
    }
    for (size_t i = 0; ops->quota_spec && i < maker->place_count; i++) {
        uint32_t place = maker->places[i];
        const char *title = arena_printf(maker->arena, "%s's", maker_name(maker, place));
        uint32_t quota = place == IN_EVERY_QUOTA ? scenario->quota_count - 1 : place;

        vary_policy(maker, (struct key_location){place, ops->spec.name, title, promise},
                    ops->quota_spec, scenario->quotas[quota].own.values);
    }
}

/* The moves of the keys that every quota has: borrowing, lending, weights, limits and timeouts. */
#include <inttypes.h>
#include <string.h>

#include "base/parse/value.h"
#include "study/moves/families.h"

struct adjustment adjustment_of_free_borrowing(const struct move_maker *maker)
{
    return maker_set(maker, IN_EVERY_QUOTA, "borrow", "unlimited",
                     "let every quota borrow without limit");
}

static void vary_borrow(struct move_maker *maker, uint32_t place, double promise)
{
    static const char *const shares[] = {"50%", "25%", "10%"};
    const char *name = maker_name(maker, place);

    maker_add(maker, place, 1.5 * promise,
              maker_set(maker, place, "borrow", "unlimited", "let %s borrow without limit", name));
    for (size_t i = 0; i < COUNT_OF(shares); i++)
        maker_add(maker, place, 0.7 * promise,
                  maker_set(maker, place, "borrow", shares[i],
                            "let %s borrow up to %s of its parent's GPUs", name, shares[i]));
    if (maker->has_borrowing)
        maker_add(maker, place, 0.7 * promise,
                  maker_set(maker, place, "borrow", "0", "let %s borrow nothing", name));
}

static void vary_lend(struct move_maker *maker, uint32_t place, double promise)
{
    static const char *const shares[] = {"0%", "50%", "75%", "100%"};
    /* A limit on lending can also help a quota whose jobs do not wait now. */
    uint32_t concern = place == IN_EVERY_QUOTA ? place : AT_THE_TOP;

    for (size_t i = 0; i < COUNT_OF(shares) - !maker_written(maker, place, "lend"); i++)
        maker_add(maker, concern, promise,
                  maker_set(maker, place, "lend", shares[i], "let %s lend %s of its GPUs",
                            maker_name(maker, place), shares[i]));
}

static void vary_weight(struct move_maker *maker, uint32_t quota, double promise)
{
    double present = (double)maker->scenario->quotas[quota].weight_ppm / (double)PPM;
    const double weights[] = {present > 0 ? 4 * present : 1, present / 4};

    for (size_t i = 0; i < COUNT_OF(weights); i++) {
        const char *text = arena_printf(maker->arena, "%.4g", weights[i]);

        maker_add(maker, quota, promise,
                  maker_set(maker, quota, "weight", text, "give %s a weight of %s",
                            maker_name(maker, quota), text));
    }
}

void moves_of_borrowing(struct move_maker *maker, double promise)
{
    for (size_t i = 0; i < maker->place_count; i++) {
        uint32_t place = maker->places[i];

        if (place == ROOT_QUOTA)
            continue;
        vary_borrow(maker, place, promise);
        if (maker->has_borrowing || maker->quotas[ROOT_QUOTA].priorities)
            vary_lend(maker, place, 0.3 * promise);
        if (place != IN_EVERY_QUOTA)
            vary_weight(maker, place, (maker->has_borrowing ? 0.3 : 0.1) * promise);
    }
}

struct adjustment adjustment_of_limit(const struct move_maker *maker, uint32_t place,
                                      const char *text, const char *words)
{
    const char *list = maker_list_with(maker, maker_written(maker, place, "limits"), NO_ID, text);

    return maker_set(maker, place, "limits", list,
                     maker_written(maker, place, "limits") ? "%s, beside its other limits" : "%s",
                     words);
}

static void vary_cap(struct move_maker *maker, uint32_t quota, uint32_t number, const char *key,
                     double promise)
{
    static const double times[] = {0.5, 0.75, 1.5, 2};
    const struct yaml *limits = maker_written(maker, quota, "limits");
    const struct yaml *limit = &yaml_as_list(limits).items[number], *cap = yaml_get(limit, key);

    for (size_t i = 0; cap && cap->kind == YAML_SCALAR && i < COUNT_OF(times); i++) {
        const char *text =
            arena_printf(maker->arena, "%.0f%s", ceil(strtod(cap->text, NULL) * times[i]),
                         value_is_percent(cap->text) ? "%" : "");
        const char *changed = maker_mapping_with(maker, limit, key, text);

        maker_add(maker, quota, promise,
                  maker_set(maker, quota, "limits", maker_list_with(maker, limits, number, changed),
                            "change the limits of %s", maker_name(maker, quota)));
    }
}

void moves_of_present_limits(struct move_maker *maker, double promise)
{
    for (size_t i = 0; i < maker->place_count; i++) {
        uint32_t quota = maker->places[i];
        uint32_t count = quota == IN_EVERY_QUOTA ? 0 : maker->scenario->quotas[quota].limit_count;

        for (uint32_t number = 0; number < count; number++) {
            const char *rest =
                maker_list_with(maker, maker_written(maker, quota, "limits"), number, NULL);

            maker_add(maker, quota, promise,
                      maker_set(maker, quota, "limits", rest, "remove a limit of %s",
                                maker_name(maker, quota)));
            vary_cap(maker, quota, number, "gpus", promise);
            vary_cap(maker, quota, number, "jobs", promise);
        }
    }
}

static void add_limit(struct move_maker *maker, uint32_t quota, double promise, const char *text,
                      const char *words)
{
    maker_add(maker, quota, promise,
              adjustment_of_limit(
                  maker, quota, text,
                  arena_printf(maker->arena, "%s in %s", words, maker_name(maker, quota))));
}

/* A cap below the largest job would reject that job. */
static void cap_users(struct move_maker *maker, uint32_t quota, double promise)
{
    static const double shares[] = {0.25, 0.5, 0.75, 0.9};
    double size = mgpus_to_gpus(scenario_quota_mgpus(maker->scenario, quota));

    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        const char *cap = maker_gpus(maker, max64((int64_t)(size * shares[i]) * GPU_MGPUS,
                                                  maker->quotas[quota].largest_mgpus));

        add_limit(maker, quota, promise, arena_printf(maker->arena, "{per: user, gpus: %s}", cap),
                  arena_printf(maker->arena, "cap each user at %s GPUs", cap));
    }
    for (int jobs = 2; jobs <= 8; jobs *= 2)
        add_limit(maker, quota, promise / 2,
                  arena_printf(maker->arena, "{per: user, jobs: %d}", jobs),
                  arena_printf(maker->arena, "cap each user at %d running jobs", jobs));
}

void moves_of_new_limits(struct move_maker *maker, double promise)
{
    const struct scenario *scenario = maker->scenario;
    bool has_non_preemptible = false;

    for (uint32_t i = 0; i < scenario->spec_count; i++)
        has_non_preemptible |= !scenario->specs[i].preemptible;
    for (size_t i = 0; i < maker->place_count; i++) {
        uint32_t quota = maker->places[i];

        if (quota == IN_EVERY_QUOTA)
            continue;
        if (scenario->table.user_count > 1)
            cap_users(maker, quota, promise);
        if (maker->has_borrowing && has_non_preemptible)
            add_limit(maker, quota, promise, "{gpus: 100%, preemptible: false}",
                      "let only preemptible jobs borrow");
        if (maker->has_borrowing && set_has(maker->quotas[quota].modules, MODULE_DSW))
            add_limit(maker, quota, promise / 2, "{gpus: 100%, modules: [DSW]}",
                      "keep notebooks from borrowing");
    }
}

static void vary_timeout(struct move_maker *maker, uint32_t place, enum module module,
                         double promise)
{
    static const char *const lengths[] = {"10m", "30m", "1h", "2h", "4h", "12h"};
    const char *jobs = module == MODULE_DSW ? "notebooks" : "training jobs";
    const char *key = arena_printf(maker->arena, "modules.%s.idle_timeout", module_names[module]);
    const char *where =
        place == AT_THE_TOP ? "" : arena_printf(maker->arena, " in %s", maker_name(maker, place));

    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        maker_add(maker, place, promise,
                  maker_set(maker, place, key, lengths[i], "stop %s%s that are idle for %s", jobs,
                            where, lengths[i]));
    maker_add(maker, place, promise / 2,
              maker_set(maker, place, key, "off", "never stop idle %s%s", jobs, where));
}

/* A service is idle between requests, so it gets no timeout. A quota gets a timeout of its own
 * only where it has defaults that would hide the one at the top.
 */
void moves_of_idle_timeouts(struct move_maker *maker, double promise)
{
    for (enum module module = MODULE_DLC; module <= MODULE_DSW; module++) {
        double own = module == MODULE_DSW ? promise : promise / 3;

        if (!set_has(maker->modules, module))
            continue;
        vary_timeout(maker, AT_THE_TOP, module, own);
        for (size_t i = 0; i < maker->place_count; i++)
            if (maker->places[i] != IN_EVERY_QUOTA &&
                (maker_written(maker, maker->places[i], "modules") ||
                 (module == MODULE_DSW &&
                  set_has(maker->quotas[maker->places[i]].modules, module))))
                vary_timeout(maker, maker->places[i], module, own / 2);
    }
}

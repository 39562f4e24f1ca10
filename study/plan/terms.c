/* What a plan varies and assumes, in the terms of someone who buys hardware. */
#include "study/plan/request.h"

#include <string.h>

#include "input/edit.h"
#include "report/analysis/common/money.h"
#include "study/growth.h"
#include "study/plan/resize.h"

/* What follows "LIST.NAME." in a path; NULL where it begins otherwise. */
static const char *key_of(const char *path, const char *list, const char *name)
{
    const char *rest = path_after(path, list);

    return rest ? path_after(rest, name) : NULL;
}

static bool key_is(const char *key, const char *word)
{
    return key && strcmp(key, word) == 0;
}

static bool describe_pool(struct varied *varied, const char *path, const struct scenario *scenario,
                          struct arena *arena)
{
    for (const struct pool *pool = scenario->pools; pool < scenario->pools + scenario->pool_count;
         pool++) {
        const char *key = key_of(path, "pools", pool->name);

        if (!key && scenario->pool_count == 1)
            key = key_of(path, "pools", "*") ? key_of(path, "pools", "*")
                                             : key_of(path, "pools", "0");
        if (!key_is(key, "gpus") && !key_is(key, "nodes") && !key_is(key, "cubes"))
            continue;
        *varied = (struct varied){
            VARIED_HARDWARE,
            scenario->pool_count > 1 ? arena_printf(arena, "pool %s", pool->name) : "the cluster",
            key_is(key, "gpus")    ? "GPU"
            : key_is(key, "nodes") ? "node"
                                   : "cube",
            key_is(key, "gpus") ? mgpus_to_gpus(pool->mgpus) : pool->node_count,
            .other_mgpus = scenario_capacity_mgpus(scenario) - pool->mgpus};
        return true;
    }
    return false;
}

/* Where the scenario lists no pools, its root is the hardware. */
static bool describe_quota(struct varied *varied, const char *path, const struct scenario *scenario,
                           bool has_pools, struct arena *arena)
{
    for (uint32_t id = 0; id < scenario->quota_count; id++) {
        const struct quota *quota = &scenario->quotas[id];
        const char *key = key_of(path, "quotas", quota->name);
        const char *pool_name = key ? path_after(key, "gpus") : NULL;
        uint32_t pool = pool_name && *pool_name ? scenario_find_pool(scenario, pool_name) : 0;

        if (!pool_name || pool == NO_ID)
            continue;
        *varied = (struct varied){VARIED_QUOTA, arena_printf(arena, "quota %s", quota->name), "GPU",
                                  .present = mgpus_to_gpus(quota->size_mgpus[pool])};
        if (scenario->pool_count > 1 && *pool_name)
            varied->owner = arena_printf(arena, "%s in pool %s", varied->owner, pool_name);
        if (id == ROOT_QUOTA && !has_pools) {
            varied->kind = VARIED_HARDWARE;
            varied->owner = "the cluster";
        }
        return true;
    }
    return false;
}

/* "modules.DSW.idle_timeout" is the "idle timeout" of "DSW". */
static struct varied describe_setting(const char *path, struct arena *arena)
{
    char *words = arena_string(arena, path), *key = strrchr(words, '.');
    const char *owner = NULL;

    if (key) {
        *key++ = '\0';
        owner = strrchr(words, '.') ? strrchr(words, '.') + 1 : NULL;
    } else {
        key = words;
    }
    for (char *at = key; (at = strchr(at, '_'));)
        *at = ' ';
    if (owner && owner[strspn(owner, "*0123456789")] == '\0')
        owner = NULL;
    return (struct varied){VARIED_SETTING, owner, key, .present = NAN};
}

/* "quotas.vision.borrow.t4" is the "borrow" of "vision in pool t4". */
static bool describe_by_pool(struct varied *varied, const char *path,
                             const struct scenario *scenario, struct arena *arena)
{
    static const char *const keys[] = {"gpus", "borrow", "lend"};

    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *key = arena_printf(arena, ".%s.", keys[i]), *found = strstr(path, key);
        const char *pool = found ? found + strlen(key) : NULL;

        if (!pool || (!key_is(pool, "*") && scenario_find_pool(scenario, pool) == NO_ID))
            continue;
        *varied = describe_setting(arena_text(arena, path, (size_t)(pool - 1 - path)), arena);
        if (!key_is(pool, "*"))
            varied->owner = varied->owner
                                ? arena_printf(arena, "%s in pool %s", varied->owner, pool)
                                : arena_printf(arena, "pool %s", pool);
        return true;
    }
    return false;
}

static struct varied describe_path(const struct plan_request *request,
                                   const struct scenario *scenario, struct arena *arena)
{
    const struct yaml *top = subject_tree(&request->subject, arena);
    bool has_pools = yaml_as_list(yaml_get(top, "pools")).count > 0;
    bool is_plain_number = !request->range.is_duration && !request->range.suffix[0];
    struct varied varied;
    bool is_size =
        is_plain_number && (describe_pool(&varied, request->path, scenario, arena) ||
                            describe_quota(&varied, request->path, scenario, has_pools, arena));

    if (!is_size && !describe_by_pool(&varied, request->path, scenario, arena))
        varied = describe_setting(request->path, arena);
    varied.sizes_cluster = path_sizes_cluster(request->path, scenario);
    return varied;
}

static double cost_per_year(const struct scenario *scenario)
{
    struct cost cost = {.is_unknown = !scenario_has_prices(scenario)};

    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        cost_add_time(&cost, &scenario->pools[pool],
                      gpu_time_of(scenario->pools[pool].mgpus, YEAR_S));
    return cost_amount(cost);
}

static size_t count_changes_of_policy(const struct load_options *options)
{
    size_t count = 0;

    for (size_t i = 0; i < options->setting_count; i++) {
        const char *key = strrchr(options->settings[i].path, '.');

        count += !key_is(key, ".scale") && !key_is(key, ".growth") && !key_is(key, ".price") &&
                 !key_is(options->settings[i].path, "currency");
    }
    return count;
}

/* A scenario may be valid only once the plan gives it a value. Then nothing is known of "now". */
void plan_describe_terms(struct plan *plan, const struct plan_request *request,
                         const struct scenario *sample)
{
    struct simulation present;
    bool is_known = simulation_load(&present, &request->subject, &(struct error){0});

    if (request->path)
        plan->varied = describe_path(request, is_known ? present.scenario : sample, &plan->arena);
    if (!is_known)
        plan->varied.present = NAN;
    plan->premises.change_count = count_changes_of_policy(&request->subject.options);
    plan->premises.present_cost_per_year = is_known ? cost_per_year(present.scenario) : NAN;
    plan->premises.has_several_pools = sample->pool_count > 1;
    plan->premises.has_a_trace = subject_has_a_trace(&request->subject);
    subject_scale_range(&request->subject, &plan->premises.least_scale, &plan->premises.most_scale);
    simulation_end(&present);
}

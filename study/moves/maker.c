#include "study/moves/maker.h"

#include <inttypes.h>
#include <string.h>

#include "input/cluster/quotas.h"
#include "report/analysis/common/top.h"
#include "report/format/prose.h"

/* A key that cannot be set with `*` is spelt out for each quota, but only in a tree this small. */
enum { MOST_SPELT_OUT = 200 };

static void note_jobs_and_borrowing(struct move_maker *maker)
{
    const struct scenario *scenario = maker->scenario;

    for (const struct job_spec *spec = scenario->specs;
         spec < scenario->specs + scenario->spec_count; spec++) {
        struct quota_facts *facts = &maker->quotas[spec->quota];

        maker->priorities |= facts->priorities |= 1U << spec->priority;
        maker->modules |= facts->modules |= 1U << spec->module;
        if (spec->demand_count > 0)
            facts->largest_mgpus =
                max64(facts->largest_mgpus, scenario->demands[spec->first_demand].mgpus);
    }
    for (uint32_t id = scenario->quota_count; id-- > 1;) {
        const struct quota *quota = &scenario->quotas[id];
        int64_t *largest_mgpus = &maker->quotas[quota->parent].largest_mgpus;

        *largest_mgpus = max64(*largest_mgpus, maker->quotas[id].largest_mgpus);
        maker->has_borrowing |= quota->exempt_priorities != 0;
        for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
            maker->has_borrowing |= quota->borrow_mgpus[pool] > 0;
    }
}

/* A quota is of concern if it has much of all the waiting, or if its few jobs wait long. */
static double concern_of(const struct analysis *analysis, uint32_t quota)
{
    const double *own = analysis->quotas[quota].figures, *all = analysis->summary.figures;
    double ratio = own[FIGURE_MEAN_WAIT] / all[FIGURE_MEAN_WAIT];

    return ratio > 0 ? fmax(ratio * own[FIGURE_JOBS] / all[FIGURE_JOBS], fmin(ratio, 3) / 6) : 0;
}

void maker_open(struct move_maker *maker, const double *concerns)
{
    const struct scenario *scenario = maker->scenario = maker->analysis->record->scenario;
    static const struct restrictions none;
    struct top top = {.most = MOST_PLACES};

    if (!maker->restrictions)
        maker->restrictions = &none;
    maker->tree = subject_tree(maker->subject, maker->arena);
    maker->quotas = memory_zeroed(scenario->quota_count, sizeof *maker->quotas);

    const struct yaml **mappings = quota_mappings(maker->tree, scenario->quota_count, maker->arena);
    note_jobs_and_borrowing(maker);
    for (uint32_t id = 0; id < scenario->quota_count; id++) {
        maker->quotas[id].node = mappings[id];
        maker->quotas[id].concern = concerns ? concerns[id] : concern_of(maker->analysis, id);
        if (maker->quotas[id].largest_mgpus > 0)
            top_offer(&top, id, maker->quotas[id].concern);
    }
    if (scenario->quota_count > 1)
        maker->places[maker->place_count++] = IN_EVERY_QUOTA;
    for (size_t i = 0; i < top.count; i++)
        maker->places[maker->place_count++] = (uint32_t)top.items[i].id;
}

void maker_close(struct move_maker *maker)
{
    free(maker->quotas);
}

const char *maker_name(const struct move_maker *maker, uint32_t place)
{
    return place == IN_EVERY_QUOTA ? "every quota" : maker->scenario->quotas[place].name;
}

/* For IN_EVERY_QUOTA, the last quota represents all of them. */
const struct yaml *maker_written(const struct move_maker *maker, uint32_t place, const char *key)
{
    if (place == IN_EVERY_QUOTA)
        place = maker->scenario->quota_count - 1;
    return yaml_get(place == AT_THE_TOP ? maker->tree : maker->quotas[place].node, key);
}

/* A queue is inherited, so it is fixed wherever one below it is. */
static bool is_fixed(const struct move_maker *maker, uint32_t quota, const char *key)
{
    const struct quota *quotas = maker->scenario->quotas;
    uint32_t end = strcmp(key, "queue") == 0 ? quotas[quota].end : quota + 1;

    for (uint32_t id = quota; maker->restrictions->kept.count > 0 && id < end; id++)
        if (restrictions_fix(maker->restrictions, quotas[id].name, key))
            return true;
    return false;
}

static struct setting quota_setting(const struct move_maker *maker, const char *quota,
                                    const char *key, const char *value)
{
    return (struct setting){arena_printf(maker->arena, "quotas.%s.%s", quota, key), value};
}

/* Mark the quotas in which a setting for all of them is not allowed, and count them. */
static uint32_t find_barred(const struct move_maker *maker, const char *key, struct setting for_all,
                            bool *barred)
{
    struct arena arena = {0};
    struct subject changed = subject_with(maker->subject, &for_all, 1, &arena);
    uint32_t count = 0;

    restrictions_can_export(maker->restrictions, &changed, maker->scenario, barred);
    for (uint32_t id = 0; id < maker->scenario->quota_count; id++)
        count += barred[id] |= is_fixed(maker, id, key);
    arena_free(&arena);
    return count;
}

static void set_in_every_quota(const struct move_maker *maker, struct adjustment *adjustment,
                               const char *value)
{
    const struct scenario *scenario = maker->scenario;
    struct setting for_all = quota_setting(maker, EVERY_QUOTA, adjustment->key, value);
    bool *barred = memory_zeroed(scenario->quota_count, sizeof *barred);
    VEC(struct setting) settings = {0};

    if (find_barred(maker, adjustment->key, for_all, barred) == 0) {
        vec_push(&settings, for_all);
    } else if (scenario->quota_count <= MOST_SPELT_OUT) {
        adjustment->words =
            arena_printf(maker->arena, "%s, where that is allowed", adjustment->words);
        for (uint32_t id = 0; id < scenario->quota_count; id++)
            if (!barred[id] && maker->quotas[id].largest_mgpus > 0 &&
                (id != ROOT_QUOTA || maker->quotas[id].priorities))
                vec_push(&settings,
                         quota_setting(maker, scenario->quotas[id].name, adjustment->key, value));
    }
    adjustment->settings = arena_copy(maker->arena, settings.items, settings.count, sizeof for_all);
    adjustment->setting_count = settings.count;
    free(settings.items);
    free(barred);
}

struct adjustment maker_set(const struct move_maker *maker, uint32_t place, const char *key,
                            const char *value, const char *words, ...)
{
    struct adjustment adjustment = {.key = key};
    struct setting setting = {key, value};
    va_list arguments;

    va_start(arguments, words);
    adjustment.words = arena_vprintf(maker->arena, words, arguments);
    va_end(arguments);
    if (place == IN_EVERY_QUOTA) {
        adjustment.quota = EVERY_QUOTA;
        set_in_every_quota(maker, &adjustment, value);
        return adjustment;
    }
    if (place != AT_THE_TOP) {
        adjustment.quota = arena_string(maker->arena, maker_name(maker, place));
        setting = quota_setting(maker, adjustment.quota, key, value);
    }
    adjustment.settings = arena_copy(maker->arena, &setting, 1, sizeof setting);
    adjustment.setting_count = place == AT_THE_TOP
                                   ? !restrictions_fix(maker->restrictions, NULL, key)
                                   : !is_fixed(maker, place, key);
    return adjustment;
}

void maker_add_all(struct move_maker *maker, uint32_t place, double promise,
                   const struct adjustment *adjustments, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (adjustments[i].setting_count == 0)
            return;
    if (place < IN_EVERY_QUOTA && maker->scenario->quota_count > 1)
        promise *= 0.15 + 0.7 * fmin(maker->quotas[place].concern, 1);
    vec_push(
        maker->moves,
        (struct move){{arena_copy(maker->arena, adjustments, count, sizeof *adjustments), count},
                      promise});
}

void maker_add(struct move_maker *maker, uint32_t place, double promise,
               struct adjustment adjustment)
{
    maker_add_all(maker, place, promise, &adjustment, 1);
}

const char *maker_text(const struct move_maker *maker, const struct yaml *node)
{
    char *written = node ? yaml_write(node) : NULL;
    const char *text = written ? arena_string(maker->arena, written) : "";

    free(written);
    return text;
}

const char *maker_mapping_with(const struct move_maker *maker, const struct yaml *node,
                               const char *key, const char *value)
{
    struct prose text = {0};

    for (uint32_t i = 0; node && node->kind == YAML_MAP && i < node->count; i++) {
        const struct yaml *item = &node->items[i];

        prose_add(&text, ", %s: %s", item->key,
                  strcmp(item->key, key) == 0 ? value : maker_text(maker, item));
    }
    if (!yaml_get(node, key))
        prose_add(&text, ", %s: %s", key, value);

    const char *mapping = arena_printf(maker->arena, "{%s}", text.text + strlen(", "));
    free(text.text);
    return mapping;
}

const char *maker_list_with(const struct move_maker *maker, const struct yaml *node, uint32_t place,
                            const char *item)
{
    struct yaml_items items =
        node && field_is_none(node) ? (struct yaml_items){0} : yaml_as_list(node);
    struct prose text = {0};

    for (uint32_t i = 0; i < items.count; i++)
        if (i != place || item)
            prose_add(&text, ", %s", i == place ? item : maker_text(maker, &items.items[i]));
    if (item && place >= items.count)
        prose_add(&text, ", %s", item);

    const char *list =
        arena_printf(maker->arena, "[%s]", text.text ? text.text + strlen(", ") : "");
    free(text.text);
    return list;
}

const char *maker_gpus(const struct move_maker *maker, int64_t mgpus)
{
    return arena_printf(maker->arena, "%.12g", mgpus_to_gpus(mgpus));
}

const char *maker_pool_key(const struct move_maker *maker, const char *key, uint32_t pool)
{
    if (maker->scenario->pool_count == 1)
        return key;
    return arena_printf(maker->arena, "%s.%s", key, maker->scenario->pools[pool].name);
}

#include "input/top.h"

#include <string.h>

#include "base/suggest.h"
#include "input/capacity/change_limits.h"
#include "input/capacity/events.h"
#include "input/capacity/windows.h"
#include "input/cluster/honoured.h"
#include "input/cluster/policies.h"
#include "input/cluster/pools.h"
#include "input/cluster/quotas.h"
#include "input/expect.h"
#include "input/jobs/specs.h"
#include "input/site_format.h"

#define FORMAT_VERSION 1

bool top_refuse_file(struct place place, const char *what, struct error *error)
{
    return error_at(
        error, place,
        "%s; a scenario has `quotas:` and `workloads:`. `quotasim init` writes one to "
        "start from, and `quotasim init --from PATH` makes one from a cluster's exports "
        "or manifests",
        what);
}

/* Has it several keys, of which none is a scenario's, and not all are misspellings of those? */
static bool is_other_document(const struct yaml *top, const char *const *keys, size_t count)
{
    uint32_t strange = 0;

    for (size_t i = 0; i < count; i++)
        if (yaml_get(top, keys[i]))
            return false;
    for (uint32_t i = 0; i < top->count; i++)
        strange += !suggest(top->items[i].key, keys, count);
    return top->count > 1 && strange > 0;
}

bool top_check_keys(const struct yaml *top, struct error *error)
{
    static const char *const keys[] = {"version", "name",      "start",  "timezone",  "duration",
                                       "measure", "seed",      "pools",  "scheduler", "modules",
                                       "quotas",  "workloads", "events", "variants",  "expect",
                                       "site",    "currency",  "lab"};
    static const char *const lab_keys[] = {"name", "student"};
    const struct yaml *node = yaml_get(top, "version");
    int64_t version = FORMAT_VERSION;

    if (top->kind != YAML_MAP || is_other_document(top, keys, COUNT_OF(keys)))
        return top_refuse_file(
            top->place, yaml_is_null(top) ? "the file is empty" : "this is not a scenario", error);
    /* Before the keys, since a later format has keys that this one does not know. */
    if (!field_whole(node, 1, INT32_MAX, &version, error))
        return false;
    if (version != FORMAT_VERSION)
        return field_error(error, node, "this quotasim reads version %d only; get a newer one",
                           FORMAT_VERSION);
    return field_keys(top, keys, COUNT_OF(keys), error) &&
           field_keys(yaml_get(top, "lab"), lab_keys, COUNT_OF(lab_keys), error) &&
           site_check_key(yaml_get(top, "site"), error);
}

static bool read_start(struct load *load, const struct yaml *node, struct error *error)
{
    const char *text = NULL;
    struct moment moment;

    if (!field_text(node, &text, error))
        return false;
    if (!text)
        return true;
    if (!value_date(text, load->scenario->zone, DATE_ORDER_UNKNOWN, &moment, error))
        return field_failed(node, error);
    load->scenario->start_unix_s = moment.at_s;
    load->has_start = true;
    return true;
}

static bool read_currency(const struct yaml *node, const char **currency, struct error *error)
{
    return field_remark(node, currency, error) &&
           (!*currency || strlen(*currency) <= MAX_CURRENCY_BYTES ||
            field_error(error, node, "this is too long; write a short label, such as EUR"));
}

static bool read_basics(struct load *load, const struct yaml *top, struct error *error)
{
    struct scenario *scenario = load->scenario;
    const struct yaml *duration = yaml_get(top, "duration");

    return field_text(yaml_get(top, "name"), &scenario->name, error) &&
           read_currency(yaml_get(top, "currency"), &scenario->currency, error) &&
           field_seed(yaml_get(top, "seed"), &scenario->seed, error) &&
           windows_read_zone(load, yaml_get(top, "timezone"), &scenario->zone, error) &&
           read_start(load, yaml_get(top, "start"), error) &&
           (field_is_none(duration) || field_duration(duration, 1, &scenario->duration_s, error));
}

static bool read_measure(struct load *load, const struct yaml *map, struct error *error)
{
    static const char *const keys[] = {"from", "to"};
    struct scenario *scenario = load->scenario;
    struct interval *measure = &scenario->measure;

    if (field_is_none(map))
        return true;
    if (!field_keys(map, keys, COUNT_OF(keys), error) ||
        !load_time(load, yaml_get(map, "from"), &measure->from_s, error) ||
        !load_time(load, yaml_get(map, "to"), &measure->to_s, error))
        return false;
    if (measure->to_s <= 0)
        return field_error(error, map, "it ends before the run begins, at %s; move `to` later",
                           date_rfc3339(scenario->zone, scenario->start_unix_s).text);
    if (measure->to_s <= measure->from_s)
        return field_error(error, map, "`to` is not after `from`; move it later");
    if (measure->from_s >= scenario->duration_s)
        return field_error(error, map,
                           "it begins after the run's `duration` is over; move `from` earlier, or "
                           "make the run longer");
    measure->from_s = max64(measure->from_s, 0);
    return true;
}

static bool read_tree_and_jobs(struct load *load, const struct yaml *top, struct pool *pools,
                               struct job_cache *cache, const char *workload_changes,
                               struct error *error)
{
    bool has_pools = yaml_as_list(yaml_get(top, "pools")).count > 0;
    const struct yaml **quota_modules = quotas_read(load, top, has_pools ? NULL : pools, error);
    const struct job_store *store = NULL;
    struct modules modules = {0};

    if (quota_modules &&
        modules_read(load, yaml_get(top, "modules"), quota_modules, &modules, error))
        store = job_cache_take(cache, load, &modules, yaml_get(top, "workloads"), workload_changes,
                               error);

    bool ok = store && specs_resolve(load, &modules, store, error) &&
              honoured_check(load, top, store, error);
    modules_free(&modules);
    free(quota_modules);
    return ok;
}

bool top_read(struct load *load, const struct yaml *top, const uint64_t *seed,
              struct job_cache *cache, const char *workload_changes, struct error *error)
{
    struct scenario *scenario = load->scenario;

    if (!top_check_keys(top, error) || !read_basics(load, top, error) ||
        !policies_read_scheduler(scenario, yaml_get(top, "scheduler"), error))
        return false;
    if (seed)
        scenario->seed = *seed;

    struct pool *pools = pools_read(load, yaml_get(top, "pools"), error);
    return pools && read_tree_and_jobs(load, top, pools, cache, workload_changes, error) &&
           pools_read_calendars(load, yaml_get(top, "pools"), pools, error) &&
           events_read(load, yaml_get(top, "events"), error) &&
           change_limits_check(load, top, error) &&
           read_measure(load, yaml_get(top, "measure"), error) &&
           expect_read(load, yaml_get(top, "expect"), error);
}

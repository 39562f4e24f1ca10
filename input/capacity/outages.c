#include "input/capacity/outages.h"

#include "base/random/random.h"
#include "input/capacity/targets.h"
#include "input/yaml/draw.h"

#define MAX_FAILURES 100000000

static bool read_when(const struct load *load, const struct yaml *event, const struct yaml *length,
                      struct interval *when, struct error *error)
{
    const struct yaml *at = field_required(event, "at", "5d", error);
    int64_t length_s = 0;

    if (!at || !load_time(load, at, &when->from_s, error))
        return false;
    when->to_s = NEVER_S;
    if (length->kind == YAML_SCALAR && value_is_word(length->text, "forever"))
        return true;
    if (!field_duration(length, 1, &length_s, error))
        return false;
    when->to_s = when->from_s + length_s;
    return true;
}

static bool check_kind(const struct yaml *event, enum outage_kind kind, const struct pool *pool,
                       struct error *error)
{
    if (kind != OUTAGE_DOWN && pool->kind != POOL_CUBES)
        return field_error(error, yaml_get(event, outage_names[kind]),
                           "pool \"%s\" is no TPU pool, so its nodes are only up or down; write "
                           "down in place of this",
                           pool->name);
    if (kind == OUTAGE_DEGRADED && yaml_get(event, "hosts"))
        return field_error(error, yaml_get(event, "hosts"),
                           "only a whole cube is degraded; leave hosts out, or write down");
    return true;
}

bool outages_read(struct load *load, const struct yaml *event, enum outage_kind kind,
                  struct outage_plan *plan, struct error *error)
{
    const char *const keys[] = {"at", TARGET_KEYS, outage_names[kind], "reason"};
    struct outage outage = {.kind = kind};
    struct targets targets;

    if (!field_keys(event, keys, COUNT_OF(keys), error) ||
        !targets_read(load, event, &targets, error) ||
        !check_kind(event, kind, &load->scenario->pools[targets.ranges[0].pool], error) ||
        !read_when(load, event, yaml_get(event, outage_names[kind]), &outage.when, error) ||
        !field_remark(yaml_get(event, "reason"), &outage.reason, error))
        return false;
    for (size_t i = 0; i < targets.count; i++) {
        outage.where = targets.ranges[i];
        vec_push(&plan->outages, outage);
    }
    return true;
}

static bool read_period(const struct load *load, const struct yaml *event, struct interval *when,
                        struct error *error)
{
    const struct yaml *until = yaml_get(event, "until");

    *when = (struct interval){0, NEVER_S};
    if (!load_time(load, yaml_get(event, "at"), &when->from_s, error) ||
        !load_until(load, until, &when->to_s, error))
        return false;
    return !until || when->from_s < when->to_s ||
           field_error(error, until, "%s is not after the failures begin; write a later until",
                       until->text);
}

static bool read_rates(struct load *load, const struct yaml *map, struct failure_process *process,
                       struct error *error)
{
    static const char *const keys[] = {"mtbf", "repair"};

    return field_keys(map, keys, COUNT_OF(keys), error) &&
           field_required(map, "mtbf", "90d", error) &&
           field_required(map, "repair", "{exponential: 4h}", error) &&
           field_duration(yaml_get(map, "mtbf"), 1, &process->mtbf_s, error) &&
           draw_read_duration(yaml_get(map, "repair"), 1, &load->scenario->arena,
                              &process->repair_s, error);
}

/* A run with no `duration` is counted as a year. */
static bool check_volume(const struct scenario *scenario, const struct yaml *event,
                         const struct failure_process *process, struct targets targets,
                         struct error *error)
{
    struct interval run = {0, scenario->duration_s < NEVER_S ? scenario->duration_s : 365 * DAY_S};
    int64_t hosts = 0;

    for (size_t i = 0; i < targets.count; i++)
        hosts +=
            (int64_t)targets.ranges[i].node_count * __builtin_popcount(targets.ranges[i].hosts);
    return hosts * interval_overlap_s(run, process->when) / process->mtbf_s <= MAX_FAILURES ||
           field_error(error, yaml_get(yaml_get(event, "failures"), "mtbf"),
                       "this would give over 100 million failures; write the mean time between "
                       "the failures of one node, with its unit, as 90d");
}

/* The seed depends on the pool's name, so that an event of another pool does not change the
 * failures of this one. */
static uint64_t take_seed(const struct scenario *scenario, uint32_t pool, uint64_t *last_seeds)
{
    uint64_t first =
        seed_with_name(seed_with_name(scenario->seed, "failures"), scenario->pools[pool].name);

    return last_seeds[pool] = last_seeds[pool] ? seed_with_number(last_seeds[pool], 1) : first;
}

bool outages_read_failures(struct load *load, const struct yaml *event, struct outage_plan *plan,
                           struct error *error)
{
    static const char *const keys[] = {"at", "until", TARGET_KEYS, "failures", "reason"};
    struct failure_process process = {0};
    struct targets targets;

    if (!field_keys(event, keys, COUNT_OF(keys), error) ||
        !targets_read(load, event, &targets, error) ||
        !read_period(load, event, &process.when, error) ||
        !read_rates(load, yaml_get(event, "failures"), &process, error) ||
        !check_volume(load->scenario, event, &process, targets, error))
        return false;
    process.seed = take_seed(load->scenario, targets.ranges[0].pool, plan->last_seeds);
    for (size_t i = 0; i < targets.count; i++) {
        process.where = targets.ranges[i];
        vec_push(&plan->failures, process);
    }
    return true;
}

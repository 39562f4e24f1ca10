#include <inttypes.h>
#include <math.h>

#include "input/capacity/windows.h"
#include "input/replicas/load_file.h"
#include "input/replicas/scaler.h"

#define MAX_SCHEDULE_LINES 2000

static bool read_amount(const struct yaml *node, int64_t *load_ppm, struct error *error)
{
    return field_scaled(node, PPM, MAX_REPLICAS, load_ppm, error);
}

/* With a `peak` the list holds weights, and without one it holds the loads themselves. */
static bool read_hourly(const struct yaml *map, struct arena *arena, struct curve *curve,
                        struct error *error)
{
    static const char *const keys[] = {"peak", "hourly", "file"};
    const struct yaml *list, *peak = yaml_get(map, "peak");
    double weights[DAY_HOURS], largest = 0;
    int64_t peak_ppm = 0;

    if (!field_keys(map, keys, COUNT_OF(keys), error) || !read_amount(peak, &peak_ppm, error) ||
        !(list = field_required(map, "hourly", "[24 weights]", error)))
        return false;
    if (!windows_read_hours(list, peak ? MAX_HOUR_WEIGHT : MAX_REPLICAS, weights, error))
        return false;
    for (int hour = 0; hour < DAY_HOURS; hour++)
        largest = fmax(largest, weights[hour]);
    if (largest == 0)
        return field_error(error, list, "every weight is 0; raise one, or write `load: 0`");

    struct curve_point *points = arena_alloc(arena, DAY_HOURS, sizeof *points);
    for (int hour = 0; hour < DAY_HOURS; hour++)
        points[hour] = (struct curve_point){
            hour * HOUR_S,
            llround(peak ? weights[hour] / largest * (double)peak_ppm : weights[hour] * PPM)};
    *curve = (struct curve){CURVE_HOURLY, DAY_HOURS, points, .zone = curve->zone};
    return true;
}

static bool read_step(const struct yaml *map, bool is_last, struct curve_point *point,
                      int64_t *at_s, struct error *error)
{
    static const char *const keys[] = {"for", "load"};

    if (map->kind != YAML_MAP)
        return field_error(error, map,
                           "this is no step; write {for: 6h, load: 4}, or put a load for each "
                           "hour of the day under `hourly`");
    point->at_s = *at_s;
    return field_keys(map, keys, COUNT_OF(keys), error) &&
           field_required(map, "load", "4", error) &&
           read_amount(yaml_get(map, "load"), &point->value_ppm, error) &&
           windows_read_step(map, is_last, at_s, error);
}

static bool read_steps(const struct yaml *list, struct arena *arena, struct curve *curve,
                       struct error *error)
{
    struct curve_point *points = arena_alloc(arena, list->count, sizeof *points);

    if (list->count == 0)
        return field_error(error, list,
                           "there are no steps; write [{for: 6h, load: 4}, {for: 18h, load: 1}]");
    *curve = (struct curve){.kind = CURVE_STEPS, .count = list->count, .points = points};
    for (uint32_t i = 0; i < list->count; i++)
        if (!read_step(&list->items[i], i + 1 == list->count, &points[i], &curve->period_s, error))
            return false;
    return true;
}

static bool read_load(struct load *load, const struct yaml *node, struct arena *arena,
                      struct scaler *scaler, struct error *error)
{
    if (node->kind == YAML_LIST)
        return read_steps(node, arena, &scaler->curve, error);
    if (yaml_get(node, "file"))
        return load_file_read(load, node, arena, &scaler->path, &scaler->curve, error);
    if (node->kind == YAML_MAP)
        return read_hourly(node, arena, &scaler->curve, error);

    struct curve_point *steady = arena_alloc(arena, 1, sizeof *steady);
    scaler->curve = (struct curve){.kind = CURVE_STEPS, .count = 1, .points = steady};
    return read_amount(node, &steady->value_ppm, error);
}

static bool read_line(const struct yaml *map, struct schedule_line *line, struct error *error)
{
    static const char *const keys[] = {"cron", "size"};

    return field_keys(map, keys, COUNT_OF(keys), error) &&
           field_required(map, "cron", "\"0 9 * * 1-5\"", error) &&
           field_required(map, "size", "4", error) &&
           windows_read_cron(yaml_get(map, "cron"), &line->cron, error) &&
           field_whole(yaml_get(map, "size"), 0, MAX_REPLICAS, &line->size, error);
}

static bool read_schedule(const struct yaml *node, struct arena *arena, struct curve *curve,
                          struct error *error)
{
    struct yaml_items list = yaml_as_list(node);

    if (list.count == 0)
        return field_error(error, node,
                           "there are no lines; write [{cron: \"0 9 * * *\", size: 4}, {cron: "
                           "\"0 21 * * *\", size: 1}]");
    if (list.count > MAX_SCHEDULE_LINES)
        return field_error(error, node,
                           "a schedule has at most 2,000 lines; join some, or give a `load` from "
                           "a file");

    struct schedule_line *lines = arena_alloc(arena, list.count, sizeof *lines);
    *curve = (struct curve){CURVE_SCHEDULE, list.count, .lines = lines, .zone = curve->zone};
    for (uint32_t i = 0; i < list.count; i++)
        if (!read_line(&list.items[i], &lines[i], error))
            return false;
    return true;
}

/* A change can take a key away by setting it to `none`. */
static const struct yaml *stated(const struct yaml *map, const char *key)
{
    const struct yaml *node = yaml_get(map, key);

    return field_is_none(node) ? NULL : node;
}

static bool read_rule(const struct yaml *map, struct scaling_rule *rule, struct error *error)
{
    const struct yaml *target = stated(map, "target");

    rule->min = rule->kind == SCALING_LOAD ? 1 : 0;
    rule->target_ppm = PPM;
    if (!field_whole(stated(map, "min"), 0, MAX_REPLICAS, &rule->min, error) ||
        !field_whole(stated(map, "max"), 1, MAX_REPLICAS, &rule->max, error) ||
        !field_percent(target, &rule->target_ppm, error) ||
        !field_duration(stated(map, "scale_down_after"), 0, &rule->scale_down_after_s, error))
        return false;
    if (rule->target_ppm < PERCENT_PPM)
        return field_error(error, target,
                           "%s is below 1%%; write the utilization to aim for as a percentage, "
                           "such as 70",
                           target->text);
    return rule->max == 0 || rule->min <= rule->max ||
           field_error(error, yaml_get(map, "max"),
                       "%" PRId64 " is less than `min`, which is %" PRId64
                       "; raise `max`, or lower `min`",
                       rule->max, rule->min);
}

bool scaler_read(struct load *load, const struct yaml *map, struct arena *arena,
                 struct scaler *scaler, struct error *error)
{
    static const char *const keys[] = {"min",  "max",      "target",  "scale_down_after",
                                       "load", "schedule", "timezone"};
    const struct yaml *demand = stated(map, "load"), *schedule = stated(map, "schedule");

    *scaler = (struct scaler){.rule.kind = demand ? SCALING_LOAD : SCALING_SCHEDULE,
                              .curve.zone = load->scenario->zone};
    if (!field_keys(map, keys, COUNT_OF(keys), error) ||
        (demand && schedule && !field_not_both(map, "load", "schedule", error)))
        return false;
    if (!demand && !schedule)
        return field_error(error, map,
                           "say what the number follows: add a `load` or a `schedule`, or write a "
                           "fixed number, as in `replicas: 2`");
    if (!read_rule(map, &scaler->rule, error) ||
        !windows_read_zone(load, stated(map, "timezone"), &scaler->curve.zone, error))
        return false;
    if (demand)
        return read_load(load, demand, arena, scaler, error);
    if (stated(map, "target"))
        load_note(load, true, "`target` has no effect on replicas that follow a `schedule`");
    return read_schedule(schedule, arena, &scaler->curve, error);
}

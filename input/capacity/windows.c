#include "input/capacity/windows.h"

bool windows_read_zone(struct load *load, const struct yaml *node, const struct zone **zone,
                       struct error *error)
{
    const char *name = NULL;

    if (!node)
        return true;
    return field_text(node, &name, error) &&
           (zone_load(&load->scenario->arena, name, (struct place){0}, zone, error) ||
            field_failed(node, error));
}

bool windows_read_cron(const struct yaml *node, struct cron *cron, struct error *error)
{
    const char *line = NULL;

    if (!node)
        return true;
    return field_text(node, &line, error) &&
           (cron_parse(line, cron, error) || field_failed(node, error));
}

bool windows_read_hours(const struct yaml *list, double most, double weights[DAY_HOURS],
                        struct error *error)
{
    if (list->kind != YAML_LIST || list->count != DAY_HOURS)
        return field_error(error, list,
                           "expected 24 weights, one for each hour from midnight, but there are %u",
                           list->kind == YAML_LIST ? list->count : 1);
    for (int hour = 0; hour < DAY_HOURS; hour++)
        if (!field_real(&list->items[hour], 0, most, &weights[hour], error))
            return false;
    return true;
}

bool windows_read_time(const struct load *load, const struct yaml *node, const struct zone *zone,
                       struct interval *named, struct error *error)
{
    struct moment moment = {0};

    if (!node)
        return true;
    if (!field_moment(node, zone, &moment, error))
        return false;
    *named = moment_from_start(moment, load->scenario->start_unix_s);
    return true;
}

static const struct yaml *length_node(const struct yaml *map)
{
    const struct yaml *minutes = yaml_get(map, "duration_minutes");

    return minutes ? minutes : yaml_get(map, "duration");
}

static bool read_length(const struct yaml *map, int64_t *length_s, struct error *error)
{
    const struct yaml *minutes = yaml_get(map, "duration_minutes");

    if (!minutes) {
        const struct yaml *duration = field_required(map, "duration", "9h", error);

        return duration && field_duration(duration, 1, length_s, error);
    }
    if (!field_not_both(map, "duration", "duration_minutes", error) ||
        !field_scaled(minutes, MINUTE_S, MAX_TIME_S / MINUTE_S, length_s, error))
        return false;
    return *length_s > 0 ||
           field_error(error, minutes, "a window cannot be empty; write 1 or more");
}

static bool read_end(const struct load *load, const struct yaml *map, const struct zone *zone,
                     struct interval *span, struct error *error)
{
    const struct yaml *end = field_required(map, "end", "2026-04-06T06:00", error);
    struct interval named = {0};

    if (!end || !windows_read_time(load, end, zone, &named, error))
        return false;
    span->to_s = named.from_s;
    if (span->to_s > span->from_s)
        return true;
    return field_error(error, end, "%s is not after its start, %s; write a later end%s", end->text,
                       yaml_get(map, "start")->text,
                       named.to_s > span->from_s ? " (a date alone is its day's first second)"
                                                 : "");
}

bool windows_read_span(const struct load *load, const struct yaml *map, const struct zone *zone,
                       struct interval *span, struct error *error)
{
    const struct yaml *start = field_required(map, "start", "2026-04-04T20:00", error);
    const struct yaml *length = length_node(map);
    int64_t length_s = 0;

    if (!start || !windows_read_time(load, start, zone, span, error))
        return false;
    if (!length)
        return read_end(load, map, zone, span, error);
    if (!field_not_both(map, "end", length->key, error) || !read_length(map, &length_s, error))
        return false;
    span->to_s = span->from_s + length_s;
    return true;
}

static bool read_recurring(const struct yaml *map, struct recurring_window *window,
                           struct error *error)
{
    struct cron opens = {0};
    int64_t length_s = 0;

    if (!field_not_both(map, "cron", "start", error) ||
        !field_not_both(map, "cron", "end", error) ||
        !windows_read_cron(yaml_get(map, "cron"), &opens, error) ||
        !read_length(map, &length_s, error))
        return false;
    *window = recurring_window_make(opens, length_s);
    return true;
}

static bool check_window(const struct yaml *map, struct error *error)
{
    static const char *const keys[] = {"cron", "duration", "duration_minutes", "start", "end"};

    if (map->kind == YAML_MAP && !field_keys(map, keys, COUNT_OF(keys), error))
        return false;
    return yaml_get(map, "cron") || yaml_get(map, "start") ||
           field_error(error, map,
                       "this is no window; write {cron: \"0 22 * * 1-5\", duration: 9h} or "
                       "{start: 2026-04-04T20:00, end: 2026-04-06T06:00}");
}

bool windows_read(struct load *load, const struct yaml *node, const struct zone *zone,
                  struct timetable *timetable, struct error *error)
{
    struct arena *arena = &load->scenario->arena;
    struct yaml_items list = yaml_as_list(node);
    size_t recurring_count = 0, dated_count = 0;

    if (!node)
        return true;
    struct recurring_window *recurring = arena_alloc(arena, list.count, sizeof *recurring);
    struct interval *dated = arena_alloc(arena, list.count, sizeof *dated);

    for (const struct yaml *map = list.items; map < list.items + list.count; map++) {
        if (!check_window(map, error))
            return false;
        if (yaml_get(map, "cron")
                ? !read_recurring(map, &recurring[recurring_count++], error)
                : !windows_read_span(load, map, zone, &dated[dated_count++], error))
            return false;
    }
    *timetable = (struct timetable){zone, load->scenario->start_unix_s, recurring, recurring_count,
                                    interval_set_make(dated, dated_count)};
    return true;
}

bool windows_read_step(const struct yaml *map, bool is_last, int64_t *at_s, struct error *error)
{
    const struct yaml *length = yaml_get(map, "for");
    int64_t length_s = 0;

    if (!field_duration(length, 1, &length_s, error))
        return false;
    if (!length && !is_last)
        return field_error(error, map, "only the last step may last; give this one a `for`");
    *at_s = length ? *at_s + length_s : 0;
    return *at_s <= MAX_TIME_S ||
           field_error(error, map, "the steps add up to more than 100 years; shorten them");
}

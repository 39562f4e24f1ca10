#include "base/memory.h"
#include "model/capacity/calendar.h"
#include "model/capacity/outage.h"
#include "report/format/calendar/calendar_report.h"

struct named_time {
    const char *key;
    int64_t at_s;
};

static void put_dates(struct json_writer *json, const char *key, const struct zone *zone,
                      int64_t start_unix_s, const struct named_time *times, size_t count)
{
    json_open_object(json, key);
    for (size_t i = 0; i < count; i++)
        json_put_text(json, times[i].key,
                      llabs(times[i].at_s) < NEVER_S
                          ? date_rfc3339(zone, start_unix_s + times[i].at_s).text
                          : NULL);
    json_close(json);
}

/* As seconds from the start, then as local dates and as dates in UTC. */
static void put_times(struct json_writer *json, const struct zone *zone, int64_t start_unix_s,
                      const struct named_time *times, size_t count)
{
    for (size_t i = 0; i < count; i++)
        json_put_time(json, times[i].key, times[i].at_s);
    put_dates(json, "local", zone, start_unix_s, times, count);
    put_dates(json, "utc", NULL, start_unix_s, times, count);
}

static void put_span(struct json_writer *json, const struct zone *zone, int64_t start_unix_s,
                     struct interval span)
{
    struct named_time times[] = {{"start", span.from_s}, {"end", span.to_s}};

    put_times(json, zone, start_unix_s, times, COUNT_OF(times));
}

static void put_loans(struct json_writer *json, const struct calendar *calendar,
                      int64_t start_unix_s, struct interval period)
{
    struct loan_cursor cursor = calendar_loans(calendar, period);

    json_open_array(json, "intervals");
    for (struct loan loan; calendar_next_loan(&cursor, &loan);) {
        struct named_time times[] = {{"opens", loan.opens_s},
                                     {"ready", loan.ready_s},
                                     {"must_stop", loan.stop_s},
                                     {"closes", loan.closes_s}};

        json_open_object(json, NULL);
        put_times(json, calendar->windows.zone, start_unix_s, times, COUNT_OF(times));
        json_close(json);
    }
    json_close(json);
}

static void put_exceptions(struct json_writer *json, const struct calendar *calendar,
                           int64_t start_unix_s, struct interval period)
{
    json_open_array(json, "exceptions");
    for (size_t i = 0; i < calendar->exception_count; i++) {
        const struct calendar_exception *exception = &calendar->exceptions[i];

        if (interval_overlap_s(exception->when, period) == 0)
            continue;
        json_open_object(json, NULL);
        put_span(json, calendar->windows.zone, start_unix_s, exception->when);
        json_put_text(json, "reason", exception->reason);
        json_put_text(json, "approved_by", exception->approved_by);
        json_close(json);
    }
    json_close(json);
}

static void put_pool(struct json_writer *json, const struct pool *pool, int64_t start_unix_s,
                     struct interval period)
{
    struct calendar_totals totals = calendar_totals(pool->calendar, period);

    json_open_object(json, NULL);
    json_put_text(json, "name", pool->name);
    json_put_text(json, "timezone", zone_name(pool->calendar->windows.zone));
    json_put_number(json, "gpus", mgpus_to_gpus(pool->mgpus));
    json_put_number(json, "promised_hours", (double)totals.promised_s / (double)HOUR_S);
    json_put_number(json, "usable_hours", (double)totals.usable_s / (double)HOUR_S);
    json_put_number(json, "excepted_hours", (double)totals.excepted_s / (double)HOUR_S);
    put_loans(json, pool->calendar, start_unix_s, period);
    put_exceptions(json, pool->calendar, start_unix_s, period);
    json_close(json);
}

static void put_outage(struct json_writer *json, const struct scenario *scenario,
                       const struct outage *outage)
{
    const struct pool *pool = &scenario->pools[outage->where.pool];

    json_open_object(json, NULL);
    put_span(json, scenario->zone, scenario->start_unix_s, outage->when);
    json_put_text(json, "pool", pool->name);
    json_put_integer(json, "first_node", outage->where.first_node);
    json_put_integer(json, "node_count", outage->where.node_count);
    json_open_array(json, "hosts");
    for (unsigned host = 0; pool->kind == POOL_CUBES && host < CUBE_HOSTS; host++)
        if (set_has(outage->where.hosts, host))
            json_put_integer(json, NULL, host);
    json_close(json);
    json_put_text(json, "state", outage_names[outage->kind]);
    json_put_text(json, "reason", outage->reason);
    json_close(json);
}

void calendars_put_json(struct json_writer *json, const struct scenario *scenario,
                        struct interval period)
{
    json_put_text(json, "name", scenario->name);
    json_put_time(json, "from", period.from_s);
    json_put_time(json, "to", period.to_s);
    json_open_array(json, "pools");
    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        if (scenario->pools[pool].calendar)
            put_pool(json, &scenario->pools[pool], scenario->start_unix_s, period);
    json_close(json);
    json_open_array(json, "outages");
    for (size_t i = 0; i < scenario->changes.outage_count; i++)
        if (interval_overlap_s(scenario->changes.outages[i].when, period) > 0)
            put_outage(json, scenario, &scenario->changes.outages[i]);
    json_close(json);
}

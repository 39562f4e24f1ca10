#include "input/jobs/arrivals.h"

#include <math.h>

/* Windows that touch may go on without end, so the search looks only this far ahead at a time. */
#define LOOK_AHEAD_S (30 * DAY_S)
#define MAX_HOURS 1e8
#define CRON_SAMPLE_S (365 * DAY_S)

static bool read_hours(const struct yaml *list, struct arrivals *arrivals, struct error *error)
{
    double total = 0;

    if (!windows_read_hours(list, MAX_HOUR_WEIGHT, arrivals->hours, error))
        return false;
    for (int hour = 0; hour < DAY_HOURS; hour++)
        total += arrivals->hours[hour];
    if (total == 0)
        return field_error(error, list, "every weight is 0; raise one, or set the rate to 0");
    for (int hour = 0; hour < DAY_HOURS; hour++)
        arrivals->hours[hour] = arrivals->hours[hour] / total * DAY_HOURS;
    arrivals->has_hours = true;
    return true;
}

static bool read_rate(struct load *load, const struct yaml *map, double scale,
                      struct arrivals *arrivals, struct error *error)
{
    const struct yaml *during = yaml_get(map, "during"), *hourly = yaml_get(map, "hourly");

    if (!field_rate(yaml_get(map, "rate"), &arrivals->per_second, error) ||
        !field_not_both(map, "during", "hourly", error))
        return false;
    if ((arrivals->per_second *= scale) > MAX_JOBS)
        return field_error(error, yaml_get(map, "rate"),
                           "that is more than 100 million jobs a second; lower it");
    arrivals->has_windows = !field_is_none(during);
    if (arrivals->has_windows)
        return windows_read(load, during, load->scenario->zone, &arrivals->windows, error);
    return field_is_none(hourly) || read_hours(hourly, arrivals, error);
}

static bool read_pattern(struct load *load, const struct yaml *map, double scale,
                         struct arrivals *arrivals, struct error *error)
{
    const struct yaml *cron = yaml_get(map, "cron"), *every = yaml_get(map, "every");
    const struct yaml *shape = yaml_get(map, yaml_get(map, "during") ? "during" : "hourly");

    if (!field_not_both(map, "rate", "cron", error) ||
        !field_not_both(map, "rate", "every", error) ||
        !field_not_both(map, "cron", "every", error))
        return false;
    if (yaml_get(map, "rate"))
        return read_rate(load, map, scale, arrivals, error);
    if (!cron && !every)
        return field_error(error, map,
                           "say when jobs arrive: {rate: 12/h}, {cron: \"0 2 * * *\"} or {every: "
                           "20m}");
    if (shape)
        return field_error(error, shape, "this shapes a `rate`; remove it, or write a rate");
    arrivals->kind = cron ? ARRIVE_BY_CRON : ARRIVE_EVERY;
    return windows_read_cron(cron, &arrivals->cron, error) &&
           field_duration(every, 1, &arrivals->every_s, error);
}

/* The time after which no job can arrive, whatever the limit is. */
static int64_t natural_end_s(const struct arrivals *arrivals)
{
    struct interval_set dated = arrivals->windows.dated;

    if (arrivals_have_rate(arrivals) && arrivals->per_second == 0)
        return 0;
    if (arrivals->has_windows && arrivals->windows.recurring_count == 0)
        return dated.count ? min64(dated.items[dated.count - 1].to_s, MAX_TIME_S) : 0;
    return MAX_TIME_S + 1;
}

static bool read_end(const struct load *load, const struct yaml *map, struct arrivals *arrivals,
                     struct error *error)
{
    const struct yaml *until = yaml_get(map, "until"), *limit = yaml_get(map, "limit");
    int64_t until_s = NEVER_S;

    if ((!field_is_none(until) && !load_until(load, until, &until_s, error)) ||
        (!field_is_none(limit) && !field_whole(limit, 0, MAX_JOBS, &arrivals->limit, error)))
        return false;
    if (until_s <= arrivals->span.from_s)
        return field_error(error, until,
                           "%s is not after the time at which the entry begins; move it later",
                           until->text);
    until_s = min64(until_s, load->scenario->duration_s);
    if (until_s == NEVER_S && field_is_none(limit))
        return field_error(error, map,
                           "these would never end; add an `until` or a `limit`, or give the "
                           "scenario a `duration`");
    arrivals->span.to_s = min64(until_s, natural_end_s(arrivals));
    return true;
}

bool arrivals_read(struct load *load, const struct yaml *map, int64_t begin_s, double scale,
                   uint64_t seed, struct arrivals *arrivals, struct error *error)
{
    static const char *const keys[] = {"rate",  "during", "hourly", "cron",
                                       "every", "until",  "limit"};

    *arrivals = (struct arrivals){
        .span = {begin_s, begin_s},
        .limit = INT64_MAX,
        .windows = {.zone = load->scenario->zone, .origin_unix_s = load->scenario->start_unix_s},
        .random = random_start(seed),
        .stretch = {begin_s, begin_s},
        .now_s = (double)begin_s,
    };
    return field_keys(map, keys, COUNT_OF(keys), error) &&
           read_pattern(load, map, scale, arrivals, error) && read_end(load, map, arrivals, error);
}

/* Move on to the next stretch of one rate. False at the span's end. */
static bool next_stretch(struct arrivals *arrivals)
{
    struct interval stretch = {arrivals->stretch.to_s, arrivals->span.to_s};

    if (stretch.from_s >= stretch.to_s)
        return false;
    arrivals->stretch_per_second = arrivals->per_second;
    if (arrivals->has_windows) {
        stretch.to_s = min64(stretch.to_s, stretch.from_s + LOOK_AHEAD_S);
        stretch = timetable_next(&arrivals->windows, stretch);
    } else if (arrivals->has_hours) {
        int64_t local_s = zone_to_local_s(arrivals->windows.zone,
                                          arrivals->windows.origin_unix_s + stretch.from_s);
        int64_t of_day_s = local_s - civil_midnight_s(local_s);

        stretch.to_s = min64(stretch.to_s, stretch.from_s + HOUR_S - of_day_s % HOUR_S);
        arrivals->stretch_per_second *= arrivals->hours[of_day_s / HOUR_S];
    }
    arrivals->stretch = stretch;
    arrivals->now_s = (double)stretch.from_s;
    return true;
}

static double expected_in_stretch(const struct arrivals *arrivals)
{
    return ((double)arrivals->stretch.to_s - arrivals->now_s) * arrivals->stretch_per_second;
}

/* A Poisson process of changing rate is one of rate 1, in time that is stretched to match. An
 * arrival belongs to the second that it falls in, so that none is rounded out of its window.
 */
static int64_t next_at_rate_s(struct arrivals *arrivals)
{
    double gap = random_exponential(&arrivals->random, 1);

    while (gap >= expected_in_stretch(arrivals)) {
        gap -= expected_in_stretch(arrivals);
        if (!next_stretch(arrivals))
            return NEVER_S;
    }
    arrivals->now_s += gap / arrivals->stretch_per_second;
    return min64((int64_t)arrivals->now_s, arrivals->stretch.to_s - 1);
}

int64_t arrivals_next_s(struct arrivals *arrivals)
{
    const struct timetable *clock = &arrivals->windows;
    int64_t at_s = arrivals->stretch.to_s;

    if (arrivals_have_rate(arrivals))
        return next_at_rate_s(arrivals);
    if (arrivals->kind == ARRIVE_BY_CRON)
        at_s = cron_next_unix_s(&arrivals->cron, clock->zone, clock->origin_unix_s + at_s) -
               clock->origin_unix_s;
    arrivals->stretch.to_s = at_s + (arrivals->kind == ARRIVE_EVERY ? arrivals->every_s : 1);
    return at_s < arrivals->span.to_s ? at_s : NEVER_S;
}

/* Counting every firing of a century would take seconds, so one year is counted and multiplied. */
static double expected_by_cron(struct arrivals *trial, double enough)
{
    int64_t length_s = trial->span.to_s - trial->span.from_s;
    int64_t sample_s = min64(length_s, CRON_SAMPLE_S);
    double count = 0;

    trial->span.to_s = trial->span.from_s + sample_s;
    while (count < enough && arrivals_next_s(trial) != NEVER_S)
        count++;
    return count > 0 ? count * (double)length_s / (double)sample_s : 0;
}

double arrivals_expected(const struct arrivals *arrivals, double enough)
{
    struct arrivals trial = *arrivals;
    double expected = 0;

    if (trial.kind == ARRIVE_EVERY)
        return (double)divide_up(max64(trial.span.to_s - trial.span.from_s, 0), trial.every_s);
    if (trial.kind == ARRIVE_BY_CRON)
        return expected_by_cron(&trial, enough);
    while (expected < enough && next_stretch(&trial))
        expected += expected_in_stretch(&trial);
    return expected;
}

bool arrivals_check_size(const struct arrivals *arrivals, double jobs_each, double *hours,
                         struct error *error)
{
    struct timetable_size rate = {.open_s = 1};
    double length_s = (double)max64(arrivals->span.to_s - arrivals->span.from_s, 0);

    if (arrivals->has_windows)
        rate = timetable_size_per_second(&arrivals->windows, arrivals->span);

    double jobs_per_second = arrivals->per_second * rate.open_s * jobs_each;
    if (jobs_per_second > 0)
        length_s = fmin(length_s, (double)arrivals->limit / jobs_per_second);
    if (arrivals->has_hours && (*hours += length_s / HOUR_S) > MAX_HOURS)
        return error_input(error, "the entries with `hourly` cover more than 100 million hours in "
                                  "all, which is the limit; join some, or shorten the run");
    return timetable_size_check((struct timetable_size){.intervals = rate.intervals * length_s,
                                                        .steps = rate.steps * length_s},
                                error);
}

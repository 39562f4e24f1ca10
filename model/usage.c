#include "model/usage.h"

#include "model/profile/laps.h"

/* How old a replica's service was when the replica was submitted. All replicas of a service read
 * one profile, on the service's clock.
 */
static int64_t service_age_s(const struct job_table *table, uint32_t job)
{
    uint32_t service = service_of_job(table, job);

    return service == NO_ID ? 0 : table->jobs[job].submit_s - table->services[service].submit_s;
}

struct usage usage_of(const struct scenario *scenario, const struct attempt *attempt)
{
    const struct job *job = scenario_job(scenario, attempt->job);
    const struct job_spec *spec = &scenario->specs[job->spec];
    const struct demand *demand = &scenario->demands[attempt->demand];
    int64_t work_from_s = attempt->start_s + attempt->startup_s;
    bool is_service = spec_is_service(spec);
    int64_t age_s = is_service ? service_age_s(&scenario->table, attempt->job) : 0;

    return (struct usage){
        .held = {attempt->start_s, attempt->finish_s},
        .work = {work_from_s, attempt->finish_s - attempt->grace_s},
        .mgpus = demand->mgpus,
        .origin_s = is_service ? age_s + work_from_s - job->submit_s : attempt->progress_s,
        .speed_ppm = is_service ? PPM : scenario->pools[demand->pool].speed_ppm,
        .duration_s = age_s + job->duration_s,
        .spec = spec,
        .profile = &scenario->table.profiles[job->profile],
    };
}

/* Where the profile stands when second `at_s` begins, in millionths of a second. */
static int64_t position_ppm_s(const struct usage *usage, int64_t at_s)
{
    return usage->origin_s * PPM + (at_s - usage->work.from_s) * usage->speed_ppm;
}

/* The first second that begins at or past a position in the profile. */
static int64_t time_of(const struct usage *usage, int64_t position_s)
{
    int64_t ahead_s = position_s - usage->origin_s;

    if (usage->speed_ppm == PPM)
        return usage->work.from_s + ahead_s;
    return usage->work.from_s + divide_up(ahead_s * PPM, usage->speed_ppm);
}

static struct reading work_reading(const struct usage *usage, int64_t at_s, int64_t *until_s)
{
    int64_t step_end_s;
    struct reading reading =
        profile_reading(usage->profile, position_ppm_s(usage, at_s) / PPM, &step_end_s);

    *until_s = usage->work.to_s;
    if (step_end_s != NEVER_S)
        *until_s = min64(*until_s, time_of(usage, step_end_s));
    return reading;
}

struct reading usage_reading(const struct usage *usage, int64_t at_s, int64_t *until_s)
{
    if (at_s >= usage->work.from_s && at_s < usage->work.to_s)
        return work_reading(usage, at_s, until_s);
    *until_s = at_s < usage->work.from_s ? usage->work.from_s : usage->held.to_s;
    return (struct reading){.gpu_ppm = 0, .memory_ppm = NO_READING};
}

static struct profile_laps laps_between(const struct usage *usage, int64_t from_s, int64_t to_s)
{
    return (struct profile_laps){usage->profile, position_ppm_s(usage, from_s), usage->speed_ppm,
                                 to_s - from_s};
}

/* How often the profile repeats in so many seconds of work. */
static int64_t count_laps(const struct usage *usage, int64_t length_s)
{
    int64_t period_s = usage->profile->period_s;

    return period_s ? (int64_t)((int128)length_s * usage->speed_ppm / PPM / period_s) : 0;
}

static struct profile_totals work_between(const struct usage *usage, int64_t from_s, int64_t to_s)
{
    int64_t shift_s = usage->origin_s - usage->work.from_s;
    struct profile_totals totals = {0};

    if (usage->speed_ppm == PPM)
        return profile_between(usage->profile, from_s + shift_s, to_s + shift_s);
    if (count_laps(usage, to_s - from_s) > FEW_LAPS)
        return profile_laps_totals(laps_between(usage, from_s, to_s));
    for (int64_t at_s = from_s, until_s; at_s < to_s; at_s = until_s) {
        struct reading reading = work_reading(usage, at_s, &until_s);
        int64_t length_s = min64(until_s, to_s) - at_s;

        if (reading.gpu_ppm != NO_READING) {
            totals.measured_s += length_s;
            totals.busy_ppm_s += length_s * reading.gpu_ppm;
        }
    }
    return totals;
}

struct usage_totals usage_within(const struct usage *usage, struct interval window)
{
    int64_t from_s = max64(max64(usage->work.from_s, usage->held.from_s), window.from_s);
    int64_t to_s = min64(usage->work.to_s, window.to_s);
    int64_t held_s = interval_overlap_s(usage->held, window);

    if (from_s >= to_s)
        return (struct usage_totals){.held_s = held_s, .overhead_s = held_s};

    struct profile_totals work = work_between(usage, from_s, to_s);
    return (struct usage_totals){held_s, held_s - (to_s - from_s), work.measured_s,
                                 work.busy_ppm_s};
}

__attribute__((flatten)) struct usage_totals usage_totals_of(const struct scenario *scenario,
                                                             const struct attempt *attempt)
{
    struct usage usage = usage_of(scenario, attempt);

    return usage_within(&usage, usage.held);
}

int64_t usage_done_s(const struct usage *usage)
{
    return time_of(usage, usage->duration_s);
}

/* Is the work so long that it is quicker not to go through the laps? */
static bool has_many_laps(const struct usage *usage)
{
    const struct profile *profile = usage->profile;
    int64_t laps = count_laps(usage, usage->work.to_s - usage->work.from_s);

    return laps > FEW_LAPS && (usage->speed_ppm < PPM ||
                               laps / FEW_LAPS > profile->period_s / (int64_t)profile->count);
}

static int64_t idle_stop_over_laps_s(const struct usage *usage)
{
    int64_t timeout_s = usage->spec->idle_timeout_s;
    int64_t first_s = profile_laps_first_idle_s(
        laps_between(usage, usage->work.from_s, usage->work.to_s - timeout_s + 1),
        usage->spec->idle_threshold_ppm, timeout_s);

    return first_s == NEVER_S ? NEVER_S : usage->work.from_s + first_s + timeout_s;
}

int64_t usage_idle_stop_s(const struct usage *usage)
{
    const struct job_spec *spec = usage->spec;
    int64_t idle_from_s = usage->work.from_s;

    if (spec->idle_timeout_s == 0)
        return NEVER_S;
    if (usage->speed_ppm != PPM && has_many_laps(usage))
        return idle_stop_over_laps_s(usage);

    /* At a speed of 1, every lap of the profile is the same. So if the first lap is wholly idle,
     * all are, and no later idle stretch is longer than one that begins in the first lap.
     */
    int64_t period_s = usage->speed_ppm == PPM ? usage->profile->period_s : 0;
    int64_t lap_end_s = period_s ? usage->work.from_s + period_s : NEVER_S;

    for (int64_t at_s = idle_from_s, until_s; at_s < usage->work.to_s; at_s = until_s) {
        struct reading reading = work_reading(usage, at_s, &until_s);
        int64_t stop_s = idle_from_s + spec->idle_timeout_s;
        bool is_always_idle = idle_from_s == usage->work.from_s && until_s >= lap_end_s;

        if (reading.gpu_ppm == NO_READING || reading.gpu_ppm >= spec->idle_threshold_ppm)
            idle_from_s = until_s;
        else if (stop_s <= until_s || is_always_idle)
            return stop_s <= usage->work.to_s ? stop_s : NEVER_S;
        if (idle_from_s > lap_end_s)
            break;
    }
    return NEVER_S;
}

int64_t usage_kept_s(const struct usage *usage)
{
    int64_t checkpoint_s = usage->spec->checkpoint_s;

    if (checkpoint_s == 0 || spec_is_service(usage->spec))
        return 0;
    return position_ppm_s(usage, usage->work.to_s) / PPM / checkpoint_s * checkpoint_s;
}

gpu_time usage_progress(const struct usage *usage)
{
    return (gpu_time)usage->mgpus * position_ppm_s(usage, usage->work.to_s);
}

gpu_time usage_lost(const struct usage *usage)
{
    if (spec_is_service(usage->spec))
        return 0;
    return usage_progress(usage) - gpu_time_of(usage->mgpus, usage_kept_s(usage));
}

/* The profile is read from `work.from_s`, so that stays, and `held` alone marks the new beginning.
 */
struct usage usage_remainder(const struct usage *usage)
{
    struct usage rest = *usage;

    rest.work.to_s = max64(usage->work.to_s, usage_done_s(usage));
    rest.held = (struct interval){usage->work.to_s, rest.work.to_s};
    return rest;
}

#include "model/profile/profile.h"

#include <assert.h>

#include "base/units.h"

/* The totals up to `at_s`, which is within `step` or at its end. */
static struct profile_totals totals_through(const struct profile_step *step, int64_t at_s)
{
    struct profile_totals totals = step->before;

    if (step->reading.gpu_ppm != NO_READING) {
        totals.measured_s += at_s - step->from_s;
        totals.busy_ppm_s += (at_s - step->from_s) * step->reading.gpu_ppm;
    }
    return totals;
}

struct profile profile_make(struct profile_step *steps, size_t count, int64_t period_s)
{
    assert(count > 0 && steps[0].from_s == 0);
    assert(period_s == 0 || period_s > steps[count - 1].from_s);

    steps[0].before = (struct profile_totals){0};
    for (size_t i = 1; i < count; i++) {
        assert(steps[i].from_s > steps[i - 1].from_s);
        steps[i].before = totals_through(&steps[i - 1], steps[i].from_s);
    }
    return (struct profile){steps, count, count > 1 ? period_s : 0};
}

static const struct profile_step *step_at(const struct profile *profile, int64_t at_s)
{
    const struct profile_step *step = profile->steps;

    for (size_t count = profile->count; count > 1; count -= count / 2)
        step += step[count / 2].from_s <= at_s ? count / 2 : 0;
    return step;
}

struct reading profile_reading(const struct profile *profile, int64_t at_s, int64_t *until_s)
{
    int64_t lap_s = profile->period_s ? at_s - at_s % profile->period_s : 0;
    const struct profile_step *step = step_at(profile, at_s - lap_s);

    if (step + 1 < profile->steps + profile->count)
        *until_s = lap_s + step[1].from_s;
    else
        *until_s = profile->period_s ? lap_s + profile->period_s : NEVER_S;
    return step->reading;
}

static struct profile_totals totals_before(const struct profile *profile, int64_t at_s)
{
    if (profile->period_s == 0 || at_s < profile->period_s)
        return totals_through(step_at(profile, at_s), at_s);

    int64_t laps = at_s / profile->period_s;
    int64_t rest_s = at_s % profile->period_s;
    struct profile_totals lap =
        totals_through(&profile->steps[profile->count - 1], profile->period_s);
    struct profile_totals rest = totals_through(step_at(profile, rest_s), rest_s);

    return (struct profile_totals){laps * lap.measured_s + rest.measured_s,
                                   laps * lap.busy_ppm_s + rest.busy_ppm_s};
}

struct profile_totals profile_between(const struct profile *profile, int64_t from_s, int64_t to_s)
{
    struct profile_totals totals = totals_before(profile, to_s);

    if (from_s > 0) {
        struct profile_totals earlier = totals_before(profile, from_s);

        totals.measured_s -= earlier.measured_s;
        totals.busy_ppm_s -= earlier.busy_ppm_s;
    }
    return totals;
}

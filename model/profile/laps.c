/* A second's *phase* is its position within the lap, in millionths of a second. The phases of the
 * seconds are an arithmetic progression modulo the lap, and the first two functions answer
 * questions about such a progression by steps like those of Euclid's algorithm. Ranges of phases
 * are held as intervals.
 */
#include "model/profile/laps.h"

#include "base/calendar/timetable.h"
#include "base/memory.h"

/* The sum of floor((start + k x stride) / modulus) for k from 0 to count - 1. It is the number of
 * lattice points below a line, which can also be counted with the axes swapped.
 */
static int128 floor_sum(int128 count, int128 modulus, int128 stride, int128 start)
{
    int128 sum = count * (count - 1) / 2 * (stride / modulus) + count * (start / modulus);
    int128 top = stride % modulus * count + start % modulus;

    return top < modulus ? sum
                         : sum + floor_sum(top / modulus, stride % modulus, modulus, top % modulus);
}

/* The least k for which (k x stride) mod modulus is from `low` to `high`, or -1. Both `stride` and
 * `high` are below `modulus`.
 */
static int64_t first_multiple_within(int64_t stride, int64_t modulus, int64_t low, int64_t high)
{
    if (low == 0)
        return 0;
    if (stride == 0)
        return -1;
    if (divide_up(low, stride) * stride <= high)
        return divide_up(low, stride);

    /* The range lies between two multiples. Find after how many laps it holds one. */
    int64_t laps = first_multiple_within(modulus % stride, stride, stride - high % stride,
                                         stride - low % stride);
    return laps < 0 ? -1 : (int64_t)(((int128)laps * modulus + low + stride - 1) / stride);
}

static struct interval phases_of_step(const struct profile *profile, size_t step)
{
    int64_t to_s = step + 1 < profile->count ? profile->steps[step + 1].from_s : profile->period_s;

    return (struct interval){profile->steps[step].from_s * PPM, to_s * PPM};
}

struct profile_totals profile_laps_totals(struct profile_laps laps)
{
    const struct profile *profile = laps.profile;
    int64_t lap = profile->period_s * PPM, start = laps.start_ppm_s % lap + lap;
    int128 before = floor_sum(laps.length_s, lap, laps.speed_ppm, start);
    struct profile_totals totals = {0};

    /* Moving every position back by x takes 1 from the sum for each phase that is below x. */
    for (size_t step = 0; step < profile->count; step++) {
        int32_t gpu_ppm = profile->steps[step].reading.gpu_ppm;
        int128 after = floor_sum(laps.length_s, lap, laps.speed_ppm,
                                 start - phases_of_step(profile, step).to_s);

        if (gpu_ppm != NO_READING) {
            totals.measured_s += (int64_t)(before - after);
            totals.busy_ppm_s += (int64_t)(before - after) * gpu_ppm;
        }
        before = after;
    }
    return totals;
}

typedef VEC(struct interval) range_list;

/* Add a range, moved back by `shift` around the lap. */
static void add_shifted(range_list *ranges, struct interval range, int64_t shift, int64_t lap)
{
    int64_t from = (range.from_s + lap - shift) % lap, to = from + range.to_s - range.from_s;

    vec_push(ranges, (struct interval){from, min64(to, lap)});
    if (to > lap)
        vec_push(ranges, (struct interval){0, to - lap});
}

/* The phases from which one of the next `timeout_s` seconds is not idle, counted from the phase of
 * second 0. Each round doubles the number of seconds that are looked at.
 */
static range_list find_blocked(struct profile_laps laps, int32_t threshold_ppm, int64_t timeout_s)
{
    int64_t lap = laps.profile->period_s * PPM;
    range_list blocked = {0};

    vec_reserve(&blocked, 1);
    for (size_t step = 0; step < laps.profile->count; step++) {
        int32_t gpu_ppm = laps.profile->steps[step].reading.gpu_ppm;

        if (gpu_ppm == NO_READING || gpu_ppm >= threshold_ppm)
            add_shifted(&blocked, phases_of_step(laps.profile, step), laps.start_ppm_s % lap, lap);
    }
    for (int64_t seen_s = 1, more_s;; seen_s += more_s) {
        blocked.count = interval_set_make(blocked.items, blocked.count).count;
        if ((more_s = min64(seen_s, timeout_s - seen_s)) == 0)
            return blocked;
        for (size_t i = blocked.count; i-- > 0;)
            add_shifted(&blocked, blocked.items[i], more_s * laps.speed_ppm % lap, lap);
    }
}

int64_t profile_laps_first_idle_s(struct profile_laps laps, int32_t threshold_ppm,
                                  int64_t timeout_s)
{
    int64_t lap = laps.profile->period_s * PPM, first_s = NEVER_S;
    range_list blocked = find_blocked(laps, threshold_ppm, timeout_s);

    for (size_t i = 0; i <= blocked.count; i++) {
        int64_t low = i > 0 ? blocked.items[i - 1].to_s : 0;
        int64_t high = (i < blocked.count ? blocked.items[i].from_s : lap) - 1;
        int64_t at_s =
            low > high ? -1 : first_multiple_within(laps.speed_ppm % lap, lap, low, high);

        if (at_s >= 0 && at_s < laps.length_s)
            first_s = min64(first_s, at_s);
    }
    free(blocked.items);
    return first_s;
}

/* metrics.c - the waste analysis of series from a real cluster. Each point stands for one step. */
#include <math.h>

#include "report/analysis/waste/holders.h"

struct metrics_window {
    const struct metrics *metrics;
    struct waste *waste;
    const int64_t *times_s; /* those in the window */
    size_t time_count;
    int64_t step_s; /* at least 1 */
};

/* A holder's points within the window. */
static const struct metric_point *points_of(const struct metrics_window *series, uint32_t id,
                                            size_t *count)
{
    const struct metric_holder *holder = &series->metrics->holders[id];
    size_t first = 0;
    size_t end = holder->point_count;

    while (first < end && holder->points[first].at_s < series->waste->window.from_s)
        first++;
    while (end > first && holder->points[end - 1].at_s >= series->waste->window.to_s)
        end--;
    *count = end - first;
    return *count ? holder->points + first : NULL;
}

/* The time that each of a holder's points stands for; 0 where that is unknown. */
static int64_t step_of(const struct metrics *metrics, uint32_t id)
{
    return metrics->holders[id].step_s ? metrics->holders[id].step_s : metrics->step_s;
}

static struct holder_candidate candidate_of(const void *context, uint32_t id)
{
    const struct metrics_window *series = context;
    struct holder_candidate candidate = {.name = series->metrics->holders[id].name};
    size_t count;
    const struct metric_point *points = points_of(series, id, &count);

    for (size_t i = 0; i < count; i++)
        candidate.has_held |= points[i].held_mgpus > 0;
    if (count > 0 && points[count - 1].at_s + max64(1, step_of(series->metrics, id)) >
                         series->times_s[series->time_count - 1])
        candidate.now_mgpus = points[count - 1].held_mgpus;
    return candidate;
}

/* Every time is a sample, unless holders were read at different moments of the same steps. */
static uint32_t count_samples(const struct metrics_window *series)
{
    if (series->time_count == 0)
        return 0;

    int64_t most =
        (series->times_s[series->time_count - 1] - series->times_s[0]) / series->step_s + 1;
    for (uint32_t id = 0; id < series->metrics->holder_count; id++) {
        size_t count;

        points_of(series, id, &count);
        most = max64(most, (int64_t)count);
    }
    return (uint32_t)min64(most, (int64_t)series->time_count);
}

static size_t sample_at(const struct metrics_window *series, int64_t at_s)
{
    size_t sample = 0;

    if (series->time_count > series->waste->sample_count)
        return (size_t)((at_s - series->times_s[0]) / series->step_s);
    for (size_t count = series->time_count; count > 1; count -= count / 2)
        sample += series->times_s[sample + count / 2] <= at_s ? count / 2 : 0;
    return sample;
}

static void judge_series(const struct metrics_window *series, struct holder *holder)
{
    size_t count;
    const struct metric_point *read = points_of(series, holder->id, &count);
    int64_t step_s = step_of(series->metrics, holder->id);
    struct holder_point *points = memory_zeroed(count, sizeof *points);
    struct evidence evidence = {.is_fractional = holder->now_mgpus % GPU_MGPUS != 0,
                                .step_s = step_s};

    for (size_t i = 0; i < count; i++) {
        if (read[i].held_mgpus == 0)
            continue;
        struct holder_point *point = &points[holder->point_count++];

        *point =
            (struct holder_point){.at_s = read[i].at_s, .sample = sample_at(series, read[i].at_s)};
        point_add(point, &evidence, read[i].held_mgpus, read[i].reading);
        evidence.has_reading |= point->measured_mgpus > 0;
        evidence.time.held += gpu_time_of(point->held_mgpus, step_s);
        evidence.time.unmeasured += gpu_time_of(point->held_mgpus - point->measured_mgpus, step_s);
    }
    holder->points = points;
    holder_judge(series->waste, holder, &evidence);
    free(points);
}

static void cut_times_to_window(struct metrics_window *series)
{
    struct interval window = series->waste->window;

    for (; series->time_count > 0 && series->times_s[0] < window.from_s; series->time_count--)
        series->times_s++;
    while (series->time_count > 0 && series->times_s[series->time_count - 1] >= window.to_s)
        series->time_count--;
}

struct waste *waste_of_metrics(const struct metrics *metrics, const struct zone *zone,
                               const struct waste_options *options, struct error *error)
{
    int64_t step_s = max64(1, metrics->step_s);
    struct interval whole = {metrics->times_s[0],
                             metrics->times_s[metrics->time_count - 1] + step_s};
    struct waste blank = {.options = *options, .zone = zone, .is_dated = metrics->is_dated};
    struct waste *waste = waste_open(&blank, whole, whole, error);
    struct metrics_window series = {metrics, waste, metrics->times_s, metrics->time_count, step_s};

    if (!waste)
        return NULL;
    cut_times_to_window(&series);
    waste->sample_count = count_samples(&series);
    waste->step_s = metrics->step_s ? (double)metrics->step_s : NAN;
    waste->is_metrics = true;
    waste->exact_idle_gpu_hours = NAN;
    if (!holders_choose(waste, &(struct holder_list){metrics->holder_count, candidate_of, &series},
                        error)) {
        waste_destroy(waste);
        return NULL;
    }
    for (size_t i = 0; i < waste->checked; i++)
        judge_series(&series, &waste->holders[i]);
    holders_rank(waste);
    return waste;
}

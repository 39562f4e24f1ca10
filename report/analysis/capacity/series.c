#include "report/analysis/capacity/series.h"

#include "base/heap.h"
#include "report/analysis/common/attempt_usage.h"
#include "report/analysis/common/job_figures.h"

enum { MOST_STEPS = 1000, LEAST_STEPS = 10, MOST_POINTS = 2000000 };

enum measure { HELD, BUSY, UNMEASURED, WAITING, MEASURE_COUNT };

/* How much more GPU time a step has than the one before it. That way a stretch at one rate costs
 * the same however many steps it crosses.
 */
struct rise {
    gpu_time by[MEASURE_COUNT];
};

struct series_builder {
    struct run_series *series;
    enum series_detail detail;
    uint32_t *lines;    /* by demand, of those that have jobs */
    bool *waits_again;  /* by job: it also waited after its first start */
    struct rise *rises; /* by line, then step, with two spare steps */
};

/* By demand: did a job hold it, or wait for it? */
static bool *mark_demands(const struct record *record)
{
    bool *is_used = memory_zeroed(record->scenario->demand_count, sizeof *is_used);

    for (size_t i = 0; i < record->attempts.count; i++)
        is_used[record->attempts.items[i].demand] = true;
    for (uint32_t job = 0; job < record->job_count; job++)
        if (record->jobs[job].wait_s > 0)
            is_used[record->jobs[job].demand] = true;
    return is_used;
}

/* The demands that have jobs, each under a key that orders them by quota and then pool. */
static struct heap order_demands(const struct record *record)
{
    const struct scenario *scenario = record->scenario;
    bool *is_used = mark_demands(record);
    struct heap order = {0};

    for (uint32_t id = 0; id < scenario->spec_count; id++) {
        const struct job_spec *spec = &scenario->specs[id];
        int64_t first_key = (int64_t)spec->quota * scenario->pool_count;

        for (uint32_t i = spec->first_demand; i < spec_demand_end(spec); i++)
            if (is_used[i])
                heap_push(&order, first_key + scenario->demands[i].pool, i);
    }
    free(is_used);
    return order;
}

static void list_lines(struct series_builder *builder)
{
    uint32_t pool_count = builder->series->record->scenario->pool_count;
    struct heap order = order_demands(builder->series->record);
    VEC(struct series_line) lines = {0};

    for (int64_t last_key = -1; order.count > 0;) {
        struct heap_item next = heap_pop(&order);

        if (next.key != last_key)
            vec_push(&lines, (struct series_line){.quota = (uint32_t)(next.key / pool_count),
                                                  .pool = (uint32_t)(next.key % pool_count)});
        builder->lines[next.value] = (uint32_t)lines.count - 1;
        last_key = next.key;
    }
    builder->series->lines = lines.items;
    builder->series->line_count = lines.count;
    free(order.items);
}

static struct rise *rises_of(const struct series_builder *builder, uint32_t demand)
{
    return builder->rises + builder->lines[demand] * (builder->series->step_count + 2);
}

/* From `at_s` on, each second adds `rate` more. */
static void add_rate(struct rise *rises, int64_t step_s, int64_t at_s, enum measure measure,
                     int64_t rate)
{
    struct rise *rise = rises + at_s / step_s;
    int64_t before_s = at_s % step_s;

    rise[0].by[measure] += (gpu_time)rate * (step_s - before_s);
    rise[1].by[measure] += (gpu_time)rate * before_s;
}

/* The part of a stretch that lies in the series' span, in seconds from the start of that span. */
static struct interval within_span(const struct run_series *series, struct interval stretch)
{
    struct interval span = series->span;

    return (struct interval){max64(stretch.from_s, span.from_s) - span.from_s,
                             min64(stretch.to_s, span.to_s) - span.from_s};
}

static void add_stretch(const struct series_builder *builder, uint32_t demand,
                        struct interval stretch, enum measure measure, int64_t rate)
{
    struct run_series *series = builder->series;
    struct interval part = within_span(series, stretch);

    if (part.from_s >= part.to_s)
        return;
    add_rate(rises_of(builder, demand), series->step_s, part.from_s, measure, rate);
    add_rate(rises_of(builder, demand), series->step_s, part.to_s, measure, -rate);
    if (builder->detail == WITH_PEAKS && (measure == HELD || measure == WAITING))
        level_log_add(measure == HELD ? &series->held : &series->waiting, builder->lines[demand],
                      part, rate / PPM);
}

static void add_within_step(struct rise *rise, const struct usage *usage, struct interval part)
{
    struct held_time time = {0};

    held_time_add(&time, usage->mgpus, usage_within(usage, part));
    rise[0].by[BUSY] += time.busy;
    rise[1].by[BUSY] -= time.busy;
    rise[0].by[UNMEASURED] += time.unmeasured;
    rise[1].by[UNMEASURED] -= time.unmeasured;
}

/* At each point, add either one reading or one step of the series, whichever lasts longer. */
static void add_work(const struct series_builder *builder, uint32_t demand,
                     const struct usage *usage)
{
    struct interval span = builder->series->span;
    int64_t step_s = builder->series->step_s, end_s = min64(usage->work.to_s, span.to_s);

    for (int64_t at_s = max64(usage->work.from_s, span.from_s), until_s; at_s < end_s;
         at_s = until_s) {
        int64_t step = (at_s - span.from_s) / step_s;
        int64_t step_end_s = min64(span.from_s + (step + 1) * step_s, span.to_s);
        struct reading reading = {0};

        until_s = at_s;
        if (step_end_s < end_s)
            reading = usage_reading(usage, at_s, &until_s);
        if (until_s <= step_end_s) {
            until_s = step_end_s;
            add_within_step(rises_of(builder, demand) + step, usage,
                            (struct interval){at_s, until_s});
        } else if (reading.gpu_ppm == NO_READING) {
            add_stretch(builder, demand, (struct interval){at_s, until_s}, UNMEASURED,
                        usage->mgpus * PPM);
        } else {
            add_stretch(builder, demand, (struct interval){at_s, until_s}, BUSY,
                        usage->mgpus * reading.gpu_ppm);
        }
    }
}

static void add_waiting(const struct series_builder *builder, uint32_t job, struct interval stretch,
                        int64_t sign)
{
    const struct record *record = builder->series->record;
    uint32_t demand = record->jobs[job].demand;

    add_stretch(builder, demand, stretch, WAITING,
                sign * record->scenario->demands[demand].mgpus * PPM);
}

/* Most jobs wait only before they start. For any other job, its whole life is added as waiting, and
 * add_attempts subtracts its attempts. */
static void add_jobs(const struct series_builder *builder)
{
    const struct record *record = builder->series->record;

    for (uint32_t job = 0; job < record->job_count; job++) {
        const struct job_result *result = &record->jobs[job];

        if (result->wait_s == 0)
            continue;

        int64_t submit_s = scenario_job(record->scenario, job)->submit_s;
        struct interval wait = {submit_s, submit_s + result->wait_s};

        if (result->first_start_s != NO_TIME_S && result->first_start_s < wait.to_s) {
            builder->waits_again[job] = true;
            wait.to_s = job_until_s(record, job);
        }
        add_waiting(builder, job, wait, 1);
    }
}

static void add_attempts(const struct series_builder *builder)
{
    const struct record *record = builder->series->record;

    for (size_t i = 0; i < record->attempts.count; i++) {
        const struct attempt *attempt = &record->attempts.items[i];
        struct usage usage = usage_of(record->scenario, attempt);

        attempt_usage_prefetch(record, i);
        add_stretch(builder, attempt->demand, usage.held, HELD, usage.mgpus * PPM);
        add_work(builder, attempt->demand, &usage);
        if (builder->waits_again[attempt->job])
            add_waiting(builder, attempt->job, usage.held, -1);
    }
}

static void fill_points(const struct run_series *series, const struct rise *rises,
                        struct series_point *points)
{
    gpu_time sums[MEASURE_COUNT] = {0};

    for (size_t step = 0; step < series->step_count; step++) {
        int64_t left_s = series->span.to_s - series->span.from_s - (int64_t)step * series->step_s;
        double one_gpu = (double)gpu_time_of(GPU_MGPUS, min64(series->step_s, left_s));

        for (size_t measure = 0; measure < MEASURE_COUNT; measure++)
            sums[measure] += rises[step].by[measure];
        points[step] = (struct series_point){
            (double)sums[HELD] / one_gpu, (double)sums[BUSY] / one_gpu,
            (double)sums[UNMEASURED] / one_gpu, (double)sums[WAITING] / one_gpu};
    }
}

int64_t series_round_step_s(struct interval span, size_t most_steps)
{
    static const int64_t steps_s[] = {1,      2,          5,          10,         15,         30,
                                      60,     120,        300,        600,        900,        1800,
                                      HOUR_S, 2 * HOUR_S, 4 * HOUR_S, 6 * HOUR_S, 12 * HOUR_S};
    int64_t least_s = divide_up(span.to_s - span.from_s, (int64_t)most_steps);

    for (size_t i = 0; i < COUNT_OF(steps_s); i++)
        if (steps_s[i] >= least_s)
            return steps_s[i];
    return DAY_S * divide_up(least_s, DAY_S);
}

static int64_t exact_step_s(struct interval span, size_t most_steps)
{
    return max64(1, divide_up(span.to_s - span.from_s, (int64_t)most_steps));
}

static struct run_series *build(const struct record *record, struct interval span,
                                size_t most_steps, enum series_detail detail,
                                int64_t (*choose_step_s)(struct interval span, size_t most_steps))
{
    struct run_series *series = memory_zeroed(1, sizeof *series);
    struct series_builder builder = {
        .series = series,
        .detail = detail,
        .lines = memory_zeroed(record->scenario->demand_count, sizeof *builder.lines),
        .waits_again = memory_zeroed(record->job_count, sizeof *builder.waits_again),
    };

    series->record = record;
    series->span = span;
    list_lines(&builder);

    int64_t affordable = MOST_POINTS / max64(1, (int64_t)series->line_count);
    int64_t wanted = max64(LEAST_STEPS, min64((int64_t)most_steps, affordable));
    series->step_s = choose_step_s(span, (size_t)wanted);
    series->step_count = (size_t)divide_up(span.to_s - span.from_s, series->step_s);
    series->points = memory_zeroed(series->line_count * series->step_count, sizeof *series->points);
    builder.rises =
        memory_zeroed(series->line_count * (series->step_count + 2), sizeof *builder.rises);

    add_jobs(&builder);
    add_attempts(&builder);
    for (size_t line = 0; line < series->line_count; line++) {
        struct series_point *points = series->points + line * series->step_count;

        fill_points(series, builder.rises + line * (series->step_count + 2), points);
        series->lines[line].points = points;
    }
    free(builder.rises);
    free(builder.lines);
    free(builder.waits_again);
    level_log_sort(&series->held);
    level_log_sort(&series->waiting);
    return series;
}

struct run_series *series_create(const struct record *record)
{
    return build(record, (struct interval){0, record->end_s}, MOST_STEPS, MEANS_ONLY, exact_step_s);
}

struct run_series *series_create_within(const struct record *record, struct interval span,
                                        size_t most_steps, enum series_detail detail)
{
    return build(record, span, most_steps, detail, series_round_step_s);
}

void series_destroy(struct run_series *series)
{
    if (!series)
        return;
    free(series->lines);
    free(series->points);
    free(series->held.changes.items);
    free(series->waiting.changes.items);
    free(series);
}

bool series_line_is_in(const struct run_series *series, size_t line, uint32_t quota, uint32_t pool)
{
    return quota_contains(series->record->scenario->quotas, quota, series->lines[line].quota) &&
           (pool == NO_ID || series->lines[line].pool == pool);
}

void series_peaks(const struct run_series *series, uint32_t quota, uint32_t pool, double *held_gpus,
                  double *waiting_gpus)
{
    bool *is_counted = memory_zeroed(series->line_count, sizeof *is_counted);

    for (size_t line = 0; line < series->line_count; line++)
        is_counted[line] = series_line_is_in(series, line, quota, pool);
    level_log_peaks(&series->held, is_counted, series->step_s, series->step_count, held_gpus);
    level_log_peaks(&series->waiting, is_counted, series->step_s, series->step_count, waiting_gpus);
    free(is_counted);
}

struct series_point *series_sum(const struct run_series *series, uint32_t quota, uint32_t pool)
{
    struct series_point *sums = memory_zeroed(series->step_count, sizeof *sums);

    for (size_t i = 0; i < series->line_count; i++) {
        const struct series_line *line = &series->lines[i];

        if (!series_line_is_in(series, i, quota, pool))
            continue;
        for (size_t step = 0; step < series->step_count; step++) {
            sums[step].held_gpus += line->points[step].held_gpus;
            sums[step].busy_gpus += line->points[step].busy_gpus;
            sums[step].unmeasured_gpus += line->points[step].unmeasured_gpus;
            sums[step].waiting_gpus += line->points[step].waiting_gpus;
        }
    }
    return sums;
}
